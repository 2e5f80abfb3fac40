// SPDX-License-Identifier: GPL-2.0-only
/* Semaphore and event operations. */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include "compat.h"
#include "ioctl.h"

/* A batch up to this size needs no allocation */
#define SMALL_BATCH 64

#define READING_CODES (BIT(NEURON_TPB_SEM_GET) | BIT(NEURON_TPB_EVENT_GET))

static const u16 sem_registers[8] = {
	[NEURON_TPB_SEM_GET] = NEURON_TPB_EVT_SEM_GET,
	[NEURON_TPB_SEM_SET] = NEURON_TPB_EVT_SEM_SET,
	[NEURON_TPB_SEM_INC] = NEURON_TPB_EVT_SEM_INC,
	[NEURON_TPB_SEM_DEC] = NEURON_TPB_EVT_SEM_DEC,
	[NEURON_TPB_EVENT_GET] = NEURON_TPB_EVT_SEM_EVENT,
	[NEURON_TPB_EVENT_SET] = NEURON_TPB_EVT_SEM_EVENT,
};

static __always_inline enum neuron_tpb_reason tpb_sem_check(const struct neuron_tpb_sem_op *op)
{
	if (op->index >= NEURON_TPB_SEMAPHORES)
		return NEURON_TPB_WHY_INDEX;
	if (op->code >= NEURON_TPB_EVENT_SET && (op->code > NEURON_TPB_EVENT_SET || op->value > 1))
		return NEURON_TPB_WHY_VALUE;
	return NEURON_TPB_WHY_NONE;
}

static bool tpb_sem_reads(const struct neuron_tpb_sem_op *op)
{
	return READING_CODES & BIT(op->code);
}

/* The operation has been checked; the masks only bound speculation. */
static __always_inline int tpb_sem_apply(struct tpb_core *core, struct neuron_tpb_sem_op *op)
{
	u32 reg = sem_registers[op->code % ARRAY_SIZE(sem_registers)] +
		  op->index % NEURON_TPB_SEMAPHORES * sizeof(u32);

	if (tpb_sem_reads(op)) {
		op->value = tpb_read(&core->evt_sem, reg);
		return tpb_core_check_read(core, op->value);
	}

	core->sems_written = true;
	tpb_write(&core->evt_sem, reg, op->value);
	return 0;
}

int tpb_ioctl_sem(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_sem_op *op = &((struct neuron_tpb_sem *)arg)->op;
	enum neuron_tpb_reason reason = tpb_sem_check(op);
	struct neuron_tpb_sem __user *user = call->user;
	struct tpb_core *core = call->core;
	int err;

	if (reason)
		return tpb_refuse(&call->why, reason);

	err = tpb_call_enter(call);
	if (err)
		return err;
	err = tpb_sem_apply(core, op);
	tpb_gate_leave(core);

	if (!err && tpb_sem_reads(op))
		return put_user(op->value, &user->op.value);
	return err;
}

static int tpb_sem_run_batch(struct tpb_call *call, struct neuron_tpb_sem_op *ops, u32 count,
			     void __user *user)
{
	struct neuron_tpb_sem_op *op, *end = ops + count;
	struct tpb_core *core = call->core;
	size_t size = count * sizeof(*ops);
	u32 codes = 0;
	int err;

	if (!size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if (copy_from_user(ops, user, size))
		return -EFAULT;

	for (op = ops; op < end; op++) {
		enum neuron_tpb_reason reason = tpb_sem_check(op);

		if (reason) {
			call->why.item = op - ops;
			return tpb_refuse(&call->why, reason);
		}
		codes |= BIT(op->code);
	}
	/* Find out before the first write that the results have nowhere to go. */
	if (codes & READING_CODES && codes & ~READING_CODES && copy_to_user(user, ops, size))
		return -EFAULT;

	err = tpb_call_enter(call);
	if (err)
		return err;
	for (op = ops; op < end && !err; op++)
		err = tpb_sem_apply(core, op);
	tpb_gate_leave(core);

	if (!err && codes & READING_CODES && copy_to_user(user, ops, size))
		return -EFAULT;
	return err;
}

int tpb_ioctl_sem_batch(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_sem_op small[SMALL_BATCH] __uninitialized;
	const struct neuron_tpb_sem_batch *batch = arg;
	struct neuron_tpb_sem_op *ops = small;
	int err;

	if (batch->count > NEURON_TPB_MAX_SEM_OPS)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if (batch->count > ARRAY_SIZE(small))
		ops = kvmalloc_array(batch->count, sizeof(*ops), GFP_KERNEL_ACCOUNT);
	if (!ops)
		return -ENOMEM;

	err = tpb_sem_run_batch(call, ops, batch->count, u64_to_user_ptr(batch->ops));
	if (ops != small)
		kvfree(ops);
	return err;
}

static int tpb_sem_reached(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_sem_wait *wait = arg;
	struct neuron_tpb_sem_op get = { .code = NEURON_TPB_SEM_GET, .index = wait->index };
	int err = tpb_sem_apply(call->core, &get);

	if (err)
		return err;
	if (get.value < wait->value)
		return TPB_PENDING;
	wait->value = get.value;
	return 0;
}

int tpb_ioctl_sem_wait(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_sem_wait *wait = arg;

	if (wait->index >= NEURON_TPB_SEMAPHORES)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	return tpb_gate_poll(call, tpb_sem_reached, wait, wait->timeout_ns, TASK_INTERRUPTIBLE);
}
