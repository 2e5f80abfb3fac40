// SPDX-License-Identifier: GPL-2.0-only
/* Breakpoints, and the processors' DRAM. */

#include "abi/ioctl.h"
#include "core/load.h"
#include "hw/run.h"

#define ALL_BREAKS (TPB_ADDR_BREAK(0) | TPB_ADDR_BREAK(1) | TPB_COUNT_BREAK(0) | TPB_COUNT_BREAK(1))

static enum neuron_tpb_reason tpb_break_check(const struct neuron_tpb_break_set *set)
{
	if ((set->arm | set->disarm) & ~ALL_BREAKS || set->arm & set->disarm)
		return NEURON_TPB_WHY_FLAGS;

	for (unsigned int n = 0; n < TPB_BREAK_UNITS; n++) {
		bool counts = set->arm & TPB_COUNT_BREAK(n);

		if ((!(set->arm & TPB_ADDR_BREAK(n)) && set->addr[n]) ||
		    (!counts && (set->opcode[n] || set->mask[n] || set->count[n])))
			return NEURON_TPB_WHY_RESERVED;
		if (!IS_ALIGNED(set->addr[n], NEURON_TPB_INSTRUCTION_SIZE))
			return NEURON_TPB_WHY_ALIGNMENT;
		if (counts && !set->count[n])
			return NEURON_TPB_WHY_COUNT;
		/* It could never match. */
		if (set->opcode[n] & ~set->mask[n])
			return NEURON_TPB_WHY_VALUE;
	}
	return NEURON_TPB_WHY_NONE;
}

int tpb_ioctl_break_set(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_break_set *set = arg;
	enum neuron_tpb_reason reason = tpb_break_check(set);
	int err;

	err = reason ? tpb_refuse(&call->why, reason) : tpb_call_needs_stopped(call);
	if (!err)
		tpb_run_set_breaks(call->engine, set);
	return err;
}

static enum neuron_tpb_part tpb_mem_part(const struct neuron_tpb_mem *mem)
{
	return mem->hdr.flags & NEURON_TPB_MEM_Q7 ? NEURON_TPB_PART_Q7_DRAM :
						    NEURON_TPB_PART_NX_DRAM;
}

static int tpb_mem_check(struct tpb_call *call, const struct neuron_tpb_mem *mem)
{
	enum neuron_tpb_part part = tpb_mem_part(mem);
	struct neuron_tpb_why *why = &call->why;

	why->part = part;
	if (!(call->engine->has_parts & BIT(part)))
		return tpb_refuse(why, NEURON_TPB_WHY_NOT_ON_ENGINE);
	if (mem->q7 && part != NEURON_TPB_PART_Q7_DRAM)
		return tpb_refuse(why, NEURON_TPB_WHY_RESERVED);
	if (mem->q7 >= NEURON_TPB_Q7S)
		return tpb_refuse(why, NEURON_TPB_WHY_INDEX);
	if (!mem->length)
		return tpb_refuse(why, NEURON_TPB_WHY_COUNT);
	if (!IS_ALIGNED(mem->offset | mem->length, sizeof(u32)))
		return tpb_refuse(why, NEURON_TPB_WHY_ALIGNMENT);
	if ((u64)mem->offset + mem->length > call->core->arch->part_size[part])
		return tpb_refuse(why, NEURON_TPB_WHY_RANGE);
	return 0;
}

static int tpb_mem_move(struct tpb_call *call, const struct neuron_tpb_mem *mem,
			struct tpb_parcel *parcel)
{
	enum neuron_tpb_part part = tpb_mem_part(mem);
	struct tpb_engine *engine = call->engine;
	struct tpb_core *core = call->core;
	int err = tpb_call_enter(call);

	if (err)
		return err;
	if (!parcel->inbound)
		engine->parts[part].dirty = max(engine->parts[part].dirty,
						mem->offset + mem->length);
	err = tpb_parcel_move(core, parcel,
			      tpb_part_addr(core, engine, part, mem->q7) + mem->offset,
			      tpb_part_path(part), tpb_engine_released(engine));
	return tpb_call_leave(call, tpb_copy_result(&call->why, tpb_parcels_finish(core, err)));
}

static int tpb_mem_copy(struct tpb_call *call, const struct neuron_tpb_mem *mem, bool inbound)
{
	void __user *user = u64_to_user_ptr(mem->data);
	int err = tpb_mem_check(call, mem);
	struct tpb_parcel *parcel;

	if (err)
		return err;
	parcel = tpb_parcel_from_user(user, mem->length, inbound);
	if (IS_ERR(parcel))
		return PTR_ERR(parcel);

	err = tpb_mem_move(call, mem, parcel);
	if (!err && inbound)
		err = tpb_parcel_deliver(parcel, user);
	tpb_parcel_put(parcel);
	return err;
}

int tpb_ioctl_mem_read(struct tpb_call *call, void *arg)
{
	return tpb_mem_copy(call, arg, true);
}

int tpb_ioctl_mem_write(struct tpb_call *call, void *arg)
{
	return tpb_mem_copy(call, arg, false);
}
