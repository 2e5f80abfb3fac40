// SPDX-License-Identifier: GPL-2.0-only
/* Checking one operation of a call that copies, and finding its ends. */

#include <linux/uaccess.h>

#include "abi/copy.h"
#include "compat.h"

static bool tpb_place_is_zero(const struct neuron_tpb_place *place)
{
	return !(place->space | place->index | place->offset);
}

static bool tpb_copy_fits(u64 offset, u64 size, u64 length)
{
	return offset <= length && size <= length - offset;
}

static inline enum neuron_tpb_reason tpb_place_check(const struct tpb_core *core,
						     const struct neuron_tpb_place *place, u64 size)
{
	if (place->space > NEURON_TPB_SPACE_SBUF)
		return NEURON_TPB_WHY_VALUE;
	if (place->space == NEURON_TPB_SPACE_HOST || place->space == NEURON_TPB_SPACE_HBM)
		return NEURON_TPB_WHY_NONE;
	if (place->index)
		return NEURON_TPB_WHY_RESERVED;
	if (place->space == NEURON_TPB_SPACE_SBUF &&
	    (place->offset >= TPB_SBUF_SIZE ||
	     !tpb_copy_fits(place->offset % TPB_SBUF_PITCH, size, core->arch->sbuf_partition_size)))
		return NEURON_TPB_WHY_RANGE;
	return NEURON_TPB_WHY_NONE;
}

/* What can be told from the operation alone */
static enum neuron_tpb_reason tpb_copy_check(const struct tpb_core *core,
					     const struct neuron_tpb_copy_op *op)
{
	enum neuron_tpb_reason reason;

	switch (op->kind) {
	case NEURON_TPB_COPY_BYTES:
		if (op->semaphore || op->value)
			return NEURON_TPB_WHY_RESERVED;
		break;
	case NEURON_TPB_COPY_FILL:
		if (op->semaphore || !tpb_place_is_zero(&op->from))
			return NEURON_TPB_WHY_RESERVED;
		if (op->value > U8_MAX)
			return NEURON_TPB_WHY_VALUE;
		break;
	case NEURON_TPB_COPY_SEM_ADD:
	case NEURON_TPB_COPY_SEM_WAIT:
		if (op->size || !tpb_place_is_zero(&op->to) || !tpb_place_is_zero(&op->from))
			return NEURON_TPB_WHY_RESERVED;
		return op->semaphore < NEURON_TPB_SEMAPHORES ? NEURON_TPB_WHY_NONE :
							       NEURON_TPB_WHY_INDEX;
	default:
		return NEURON_TPB_WHY_VALUE;
	}

	reason = tpb_place_check(core, &op->to, op->size) ?:
			 tpb_place_check(core, &op->from, op->size);
	if (!reason && op->to.space < NEURON_TPB_SPACE_HBM && op->from.space < NEURON_TPB_SPACE_HBM)
		return NEURON_TPB_WHY_COPY_ENDS;
	return reason;
}

static struct tpb_end tpb_end_of(const struct neuron_tpb_place *place)
{
	u64 addr = place->offset;

	if (place->space == NEURON_TPB_SPACE_USER)
		addr = untagged_addr(addr);
	return (struct tpb_end){ .addr = addr, .space = place->space, .index = place->index };
}

/* Adds the caller's next operation to the job. Its ends are still offsets. */
int tpb_copy_fetch(struct tpb_call *call, struct tpb_job *job,
		   const struct neuron_tpb_copy_op __user *user)
{
	struct tpb_job_op *op = &job->ops[job->count];
	u64 offset = job->count ? 0 : job->offset;
	struct neuron_tpb_copy_op given __uninitialized;
	enum neuron_tpb_reason reason;
	const struct tpb_end *end;

	if (tpb_get_words(&given, user, sizeof(given)))
		return -EFAULT;
	reason = tpb_copy_check(call->core, &given);
	if (reason)
		return tpb_refuse(&call->why, reason);
	if (offset && offset >= given.size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);

	op->kind = given.kind;
	op->semaphore = given.semaphore % NEURON_TPB_SEMAPHORES; /* bounds speculation */
	op->value = given.value;
	op->size = given.size;
	op->to = tpb_end_of(&given.to);
	op->from = tpb_end_of(&given.from);
	end = tpb_op_user_end(op);
	if (end) {
		if (!tpb_host_range_ok(end->addr, op->size, end == &op->to))
			return tpb_refuse(&call->why, NEURON_TPB_WHY_USER_MEMORY);
		job->has_user_end = true;
	}
	job->count++;
	return 0;
}

/* Takes a reference to what an end lies in, and makes its offset an address. */
static __always_inline enum neuron_tpb_reason tpb_end_resolve(struct tpb_claim *claim,
							      struct tpb_end *end, u64 size)
{
	enum neuron_tpb_reason reason;
	struct tpb_buffer *buffer;
	u64 start, length;

	switch (end->space) {
	case NEURON_TPB_SPACE_HOST:
		end->host = xa_load(&claim->copies.hosts, end->index);
		if (!end->host)
			return NEURON_TPB_WHY_INDEX;
		end->host->users++;
		start = end->host->addr;
		length = end->host->size;
		break;
	case NEURON_TPB_SPACE_HBM:
		reason = tpb_buffers_find(&claim->buffers, end->index, &buffer);
		if (reason)
			return reason;
		end->buffer = tpb_buffer_get(buffer);
		start = buffer->addr;
		length = buffer->size;
		break;
	case NEURON_TPB_SPACE_SBUF:
		end->addr += claim->core->soc;
		return NEURON_TPB_WHY_NONE;
	default:
		return NEURON_TPB_WHY_NONE;
	}

	if (!tpb_copy_fits(end->addr, size, length))
		return NEURON_TPB_WHY_RANGE;
	end->addr += start;
	return NEURON_TPB_WHY_NONE;
}

/* The checks that need the gate */
enum neuron_tpb_reason tpb_copy_resolve(struct tpb_claim *claim, struct tpb_job_op *op)
{
	enum neuron_tpb_reason reason = tpb_end_resolve(claim, &op->to, op->size) ?:
						tpb_end_resolve(claim, &op->from, op->size);

	if (reason)
		return reason;
	if (op->to.space == NEURON_TPB_SPACE_HOST && !(op->to.host->flags & TPB_HOST_WRITABLE))
		return NEURON_TPB_WHY_READ_ONLY;
	/* By address, since two imports can be the same memory. */
	if (tpb_end_on_chip(&op->to) && tpb_end_on_chip(&op->from) &&
	    op->to.addr < op->from.addr + op->size && op->from.addr < op->to.addr + op->size)
		return NEURON_TPB_WHY_COPY_OVERLAP;
	return NEURON_TPB_WHY_NONE;
}
