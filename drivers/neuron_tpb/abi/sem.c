// SPDX-License-Identifier: GPL-2.0-only
/* Semaphore and event operations. */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include "abi/ioctl.h"
#include "compat.h"

/* A batch up to this size needs no allocation */
#define SMALL_BATCH 64
/* A wait that ends within these is not worth starting the queue for */
#define SHORT_WAIT_READS 4

#define READS  BIT(0)
#define WRITES BIT(1)

static const struct {
	u16 reg;
	u8 access;
} sem_codes[8] = {
	[NEURON_TPB_SEM_GET] = { NEURON_TPB_EVT_SEM_GET, READS },
	[NEURON_TPB_SEM_SET] = { NEURON_TPB_EVT_SEM_SET, WRITES },
	[NEURON_TPB_SEM_INC] = { NEURON_TPB_EVT_SEM_INC, WRITES },
	[NEURON_TPB_SEM_DEC] = { NEURON_TPB_EVT_SEM_DEC, WRITES },
	[NEURON_TPB_EVENT_GET] = { NEURON_TPB_EVT_SEM_EVENT, READS },
	[NEURON_TPB_EVENT_SET] = { NEURON_TPB_EVT_SEM_EVENT, WRITES },
};

static enum neuron_tpb_reason tpb_sem_check(const struct neuron_tpb_sem_op *op)
{
	if (op->index >= NEURON_TPB_SEMAPHORES)
		return NEURON_TPB_WHY_INDEX;
	if (op->code >= NEURON_TPB_EVENT_SET && (op->code > NEURON_TPB_EVENT_SET || op->value > 1))
		return NEURON_TPB_WHY_VALUE;
	return NEURON_TPB_WHY_NONE;
}

/* For an operation that has been checked; here and below, the modulo only bounds speculation. */
static u8 tpb_sem_access(const struct neuron_tpb_sem_op *op)
{
	return sem_codes[op->code % ARRAY_SIZE(sem_codes)].access;
}

static __always_inline void tpb_sem_apply(const struct tpb_block *regs,
					  struct neuron_tpb_sem_op *op)
{
	u32 reg = sem_codes[op->code % ARRAY_SIZE(sem_codes)].reg +
		  op->index % NEURON_TPB_SEMAPHORES * sizeof(u32);

	if (tpb_sem_access(op) == READS)
		op->value = tpb_read(regs, reg);
	else
		tpb_post(regs, reg, op->value);
}

/* Each write notifies and may wake firmware, so none can be repeated; see tpb_write_once(). */
static inline void tpb_sem_note_writes(struct tpb_core *core)
{
	core->dirt.sems = true;
	tpb_link_check(&core->link);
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
	tpb_sem_apply(&core->evt_sem, op);
	if (tpb_sem_access(op) == READS)
		return tpb_call_leave(call, 0) ?: put_user(op->value, &user->op.value);
	tpb_sem_note_writes(core);
	return tpb_call_leave(call, 0);
}

/* Writes a byte of each page back, to learn whether all of them can be written. */
static int tpb_sem_probe_results(u8 __user *user, const u8 *ops, size_t size)
{
	for (size_t at = 0; at < size; at += PAGE_SIZE - offset_in_page(user + at))
		if (put_user(ops[at], user + at))
			return -EFAULT;
	return 0;
}

static int tpb_sem_run_batch(struct tpb_call *call, struct neuron_tpb_sem_op *ops, u32 count,
			     void __user *user)
{
	struct neuron_tpb_sem_op *op, *end = ops + count;
	struct tpb_core *core = call->core;
	const struct tpb_block regs = core->evt_sem;
	size_t size = count * sizeof(*ops);
	u8 access = 0;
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
		access |= tpb_sem_access(op);
	}
	/* Find out before the first write that the results have nowhere to go. */
	if (access & READS && tpb_sem_probe_results(user, (u8 *)ops, size))
		return -EFAULT;

	err = tpb_call_enter(call);
	if (err)
		return err;
	for (op = ops; op < end; op++)
		tpb_sem_apply(&regs, op);
	if (access & WRITES)
		tpb_sem_note_writes(core);
	err = tpb_call_leave(call, 0);

	if (!err && access & READS && copy_to_user(user, ops, size))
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

/* A wait for a semaphore */
struct tpb_sem_waiter {
	struct neuron_tpb_sem_wait *wait; /* the call's argument */
	unsigned int reads; /* how often it has read the semaphore with the queue off */
};

static int tpb_sem_arrived(struct tpb_call *call, void *arg)
{
	struct tpb_sem_waiter *waiter = arg;
	struct neuron_tpb_sem_wait *wait = waiter->wait;
	struct neuron_tpb_sem_op get = { .code = NEURON_TPB_SEM_GET, .index = wait->index };
	struct tpb_core *core = call->core;
	bool watched = (core->events.queue_on || ++waiter->reads > SHORT_WAIT_READS) &&
		       tpb_watch_semaphores(core);

	tpb_sem_apply(&core->evt_sem, &get);
	if (get.value < wait->value)
		return watched ? TPB_PENDING_RECORD : TPB_PENDING;
	wait->value = get.value;
	return 0;
}

static int tpb_sem_await(struct tpb_call *call, void *arg)
{
	struct tpb_sem_waiter waiter = { .wait = arg };

	tpb_call_allow_spin(call, waiter.wait->spin_ns);
	return tpb_call_poll(call, tpb_sem_arrived, &waiter, call->deadline, TASK_INTERRUPTIBLE);
}

int tpb_ioctl_sem_wait(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_sem_wait *wait = arg;

	if (wait->index >= NEURON_TPB_SEMAPHORES)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	return tpb_call_timed(call, tpb_sem_await, wait, wait->timeout_ns);
}
