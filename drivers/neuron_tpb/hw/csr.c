// SPDX-License-Identifier: GPL-2.0-only
/* Reading, describing and restoring registers from their table. */

#include <linux/nospec.h>
#include <linux/uaccess.h>

#include "abi/ioctl.h"
#include "hw/csr.h"
#include "hw/regs.h"

/* The room that a caller has who does not tell its capacity */
#define FIRST_FIELD_CAPACITY 12

/* Inside the gate. Returns 0 or -ENODEV. */
int tpb_csr_read(const struct tpb_engine *engine, const struct tpb_csr *csr, u32 first, u32 count,
		 u32 *values)
{
	for (u32 i = 0; i < count; i++)
		values[i] = tpb_read(&engine->regs,
				     csr->offset + (first + i) * csr->bundle->stride);
	return tpb_link_error(engine->regs.link);
}

/* In the table's order, which takes the windows' valid bits before the rest of them. */
void tpb_csr_restore(struct tpb_engine *engine)
{
	const struct tpb_csr_table *table = engine->core->arch->csrs;

	for (const struct tpb_csr *csr = table->csrs; csr < table->csrs + table->count; csr++) {
		if (!(csr->flags & TPB_CSR_RESTORED) ||
		    (csr->flags & TPB_CSR_POOL_ONLY && !tpb_engine_has_q7s(engine)))
			continue;
		for (u32 i = 0; i < csr->bundle->count; i++)
			tpb_write(&engine->regs, csr->offset + i * csr->bundle->stride, csr->reset);
	}

	/* Of this register only one bit is ours. */
	if (tpb_core_has(engine->core, NEURON_TPB_FEATURE_CAM))
		tpb_update(&engine->regs, TPB_DECODE_CONTROL, TPB_DECODE_DISABLE, 0);
}

static const struct tpb_csr *tpb_csr_by_number(const struct tpb_core *core, u32 number)
{
	const struct tpb_csr_table *table = core->arch->csrs;

	return number < table->count ? &table->csrs[array_index_nospec(number, table->count)] :
				       NULL;
}

int tpb_ioctl_csr_describe(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_csr_describe *reply = arg;
	struct neuron_tpb_csr_field __user *fields = u64_to_user_ptr(reply->fields);
	const struct tpb_csr *csr = tpb_csr_by_number(call->core, reply->csr);
	u32 capacity = reply->capacity ?: FIRST_FIELD_CAPACITY;
	u32 i;

	if (reply->reserved2)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	if (!csr)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);

	for (i = 0; csr->fields[i].name; i++) {
		struct neuron_tpb_csr_field field = { .mask = csr->fields[i].mask };

		strscpy(field.name, csr->fields[i].name, sizeof(field.name));
		if (fields && i < capacity && copy_to_user(&fields[i], &field, sizeof(field)))
			return -EFAULT;
	}

	reply->field_count = i;
	reply->count = csr->bundle->count;
	reply->reset = csr->reset;
	reply->properties = csr->flags & TPB_CSR_PUBLIC_FLAGS;
	strscpy_pad(reply->bundle, csr->bundle->name, sizeof(reply->bundle));
	strscpy_pad(reply->name, csr->attr.name, sizeof(reply->name));
	return 0;
}

int tpb_ioctl_csr_read(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_csr_read *read = arg;
	const struct tpb_csr *csr = tpb_csr_by_number(call->core, read->csr);
	u32 values[TPB_CSR_MAX_COUNT];
	int err;

	if (!csr || csr->flags & NEURON_TPB_CSR_SIDE_EFFECT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	if (!read->count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if ((u64)read->first + read->count > csr->bundle->count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RANGE);

	err = tpb_call_enter(call);
	if (err)
		return err;
	err = tpb_csr_read(call->engine, csr, read->first, read->count, values);
	tpb_gate_leave(call->core);

	if (!err && copy_to_user(u64_to_user_ptr(read->values), values, read->count * sizeof(u32)))
		return -EFAULT;
	return err;
}
