// SPDX-License-Identifier: GPL-2.0-only
/* The rest of an engine's register file: plain settings, each checked and then written. */

#include <linux/bitfield.h>

#include "abi/ioctl.h"
#include "compat.h"
#include "hw/regs.h"

#define CAM_SEARCH_FIELDS                                                           \
	(TPB_CAM_SEARCH_BYTE(0) | TPB_CAM_SEARCH_BYTE(1) | TPB_CAM_SEARCH_BYTE(2) | \
	 TPB_CAM_SEARCH_BYTE(3))

static u32 tpb_tensor_pair(const u16 *values)
{
	return FIELD_PREP(TPB_TENSOR_FIRST, values[0]) | FIELD_PREP(TPB_TENSOR_SECOND, values[1]);
}

int tpb_ioctl_tensor_set(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_tensor_set *set = arg;
	u32 base = set->index * TPB_TENSOR_STRIDE;

	if (set->index >= TPB_TENSOR_COUNT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);

	tpb_engine_write(call->engine, base + TPB_TENSOR_DIM(0), tpb_tensor_pair(&set->step[0]));
	tpb_engine_write(call->engine, base + TPB_TENSOR_DIM(1), tpb_tensor_pair(&set->step[2]));
	tpb_engine_write(call->engine, base + TPB_TENSOR_DIM(2), tpb_tensor_pair(&set->count[0]));
	tpb_engine_write(call->engine, base + TPB_TENSOR_DIM(3), tpb_tensor_pair(&set->count[2]));
	return 0;
}

int tpb_ioctl_lr_set(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_lr_set *set = arg;

	if (set->index >= TPB_LR_COUNT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	/* Running firmware may take the value and clear the register. */
	if (tpb_engine_released(call->engine))
		tpb_write_once(&call->engine->regs, TPB_LR(set->index), set->value);
	else
		tpb_engine_write(call->engine, TPB_LR(set->index), set->value);
	return 0;
}

static int tpb_config_check(struct tpb_call *call, const struct neuron_tpb_config *config)
{
	const struct {
		u32 flag;
		u32 value;
		u32 bits;
		u32 needs_parts;
	} settings[] = {
		{ NEURON_TPB_CONFIG_NX_INTERRUPTS, config->nx_interrupts, TPB_NX_INTR_ENABLES },
		{ NEURON_TPB_CONFIG_Q7_INTERRUPTS, config->q7_interrupts, U32_MAX, TPB_Q7_PARTS },
		{ NEURON_TPB_CONFIG_Q7_NOTIFY, config->q7_notify, TPB_ALL_Q7S, TPB_Q7_PARTS },
		{ NEURON_TPB_CONFIG_TIMESTAMP_STEP, config->timestamp_step,
		  TPB_TIMESTAMP_STEP_VALUE },
		{ NEURON_TPB_CONFIG_CAM_SEARCH, get_unaligned_le32(config->cam_search),
		  CAM_SEARCH_FIELDS, TPB_CAM_PARTS },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(settings); i++) {
		bool chosen = config->hdr.flags & settings[i].flag;

		if (chosen && settings[i].needs_parts & ~call->engine->has_parts)
			return tpb_refuse(&call->why, NEURON_TPB_WHY_NOT_ON_ENGINE);
		if (!chosen && settings[i].value)
			return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
		if (settings[i].value & ~settings[i].bits)
			return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);
	}

	if (config->hdr.flags & NEURON_TPB_CONFIG_CAM_SEARCH)
		return tpb_call_needs_stopped(call);
	return 0;
}

int tpb_ioctl_config(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_config *config = arg;
	struct tpb_engine *engine = call->engine;
	int err = tpb_config_check(call, config);
	u32 flags = config->hdr.flags;

	if (err)
		return err;

	if (flags & NEURON_TPB_CONFIG_NX_INTERRUPTS)
		tpb_engine_write(engine, TPB_NX_INTR_CTRL, config->nx_interrupts);
	if (flags & NEURON_TPB_CONFIG_Q7_INTERRUPTS)
		tpb_engine_write(engine, TPB_Q7_INTR_CTRL, config->q7_interrupts);
	if (flags & NEURON_TPB_CONFIG_Q7_NOTIFY) {
		call->core->events.q7_muted = TPB_ALL_Q7S & ~config->q7_notify;
		tpb_watch_route_q7s(call->core);
	}
	if (flags & NEURON_TPB_CONFIG_TIMESTAMP_STEP)
		tpb_engine_write(engine, TPB_TIMESTAMP_STEP, config->timestamp_step);
	if (flags & NEURON_TPB_CONFIG_CAM_SEARCH)
		tpb_engine_write(engine, TPB_CAM_SEARCH, get_unaligned_le32(config->cam_search));
	return 0;
}

int tpb_ioctl_atomic(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_atomic *atomic = arg;
	u32 reg = TPB_ATOMIC(atomic->array) + atomic->index * TPB_ATOMIC_STRIDE;

	if (atomic->array > NEURON_TPB_ATOMIC_ADD_IF_ZERO)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);
	if (atomic->index >= TPB_ATOMIC_COUNT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);

	/* Nobody knows what an access does, so it is not repeated, and only a reset undoes it. */
	call->core->dirt.exposed = true;
	if (atomic->hdr.flags & NEURON_TPB_ATOMIC_WRITE) {
		tpb_write_once(&call->engine->regs, reg, atomic->value);
		return 0;
	}
	atomic->value = tpb_peek(&call->engine->regs, reg);
	return atomic->value == U32_MAX ? tpb_link_check(&call->core->link) : 0;
}
