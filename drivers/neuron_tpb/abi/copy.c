// SPDX-License-Identifier: GPL-2.0-only
/* The calls that copy and fill: making jobs of them, and reporting their end. */

#include <linux/uaccess.h>

#include "abi/copy.h"

/* Gives the reason for an error of a job, or of pinning its memory. */
int tpb_copy_explain(struct tpb_call *call, int err)
{
	if (err && READ_ONCE(call->file->ended))
		return -ENODEV;
	if (err == -EFAULT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_USER_MEMORY);
	if (err == -EDQUOT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_MEMLOCK);
	call->why.reason = tpb_copies_reason(err);
	return err;
}

/* Enters the gate with all of @pinning mapped. Abandons that if it cannot, or if @err is set. */
int tpb_copy_enter_mapped(struct tpb_call *call, struct tpb_pinning *pinning, int err)
{
	while (!err) {
		int more;

		err = tpb_call_enter(call);
		if (err)
			break;
		more = tpb_pinning_map_step(pinning);
		if (!more)
			return 0;
		tpb_gate_leave(call->core);

		if (more < 0)
			err = more;
		else if (tpb_host_must_yield(pinning->deaf_until))
			err = -ERESTARTSYS;
		cond_resched();
	}
	tpb_pinning_abandon(pinning, err);
	return err;
}

/* A queued call pins and maps all of the caller's memory that it names, and is charged for it. */
static int tpb_copy_enter_to_queue(struct tpb_call *call, struct tpb_job *job)
{
	struct tpb_pinning pinning;
	int err = 0;

	tpb_pinning_begin(&pinning, &call->file->claim->copies.pinner, call->core);
	for (const struct tpb_job_op *op = job->ops; op < job->ops + job->count && !err; op++) {
		const struct tpb_end *end = tpb_op_user_end(op);

		if (end)
			err = tpb_pinning_add(&pinning, end->addr, op->size, end == &op->to);
		if (err)
			call->why.item = op - job->ops;
	}

	err = tpb_copy_enter_mapped(call, &pinning, tpb_copy_explain(call, err));
	if (!err)
		list_splice(&pinning.mapped, &job->pins);
	return err;
}

/*
 * With its first step pinned, a small copy passes the gate only once. A failure comes again in its
 * turn. But while an earlier call waits, the source may still be written, and so change its page.
 */
static int tpb_copy_enter_to_block(struct tpb_call *call, struct tpb_job *job)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	int err;

	if (list_empty_careful(&copies->waiting))
		tpb_job_pin_step(job, &job->pins, &copies->pinner);
	err = tpb_call_enter(call);
	if (err)
		tpb_hosts_unpin(&job->pins);
	return err;
}

/* Fetches and checks the operations that are still to do, and enters the gate. */
static int tpb_copy_prepare(struct tpb_call *call, const struct neuron_tpb_copy *copy,
			    struct tpb_job *job)
{
	const struct neuron_tpb_copy_op __user *ops = u64_to_user_ptr(copy->ops);

	job->offset = copy->done_bytes;
	job->record = copy->hdr.flags & NEURON_TPB_COPY_RECORD;
	for (u32 i = copy->done; i < copy->count; i++) {
		int err = tpb_copy_fetch(call, job, ops + i);

		if (err) {
			call->why.item = i;
			return err;
		}
	}

	if (!job->has_user_end)
		return tpb_call_enter(call);
	return copy->hdr.flags & NEURON_TPB_COPY_QUEUE ? tpb_copy_enter_to_queue(call, job) :
							 tpb_copy_enter_to_block(call, job);
}

/* The checks that need the gate. They take references to buffers and registered memory. */
static int tpb_copy_admit(struct tpb_call *call, const struct neuron_tpb_copy *copy,
			  struct tpb_job *job)
{
	struct tpb_claim *claim = call->file->claim;

	if (claim->copies.error)
		return tpb_copy_explain(call, claim->copies.error);

	for (u32 i = 0; i < job->count; i++) {
		enum neuron_tpb_reason reason = tpb_copy_resolve(claim, &job->ops[i]);

		if (reason) {
			call->why.item = copy->done + i;
			return tpb_refuse(&call->why, reason);
		}
	}
	if (copy->hdr.flags & NEURON_TPB_COPY_QUEUE &&
	    claim->copies.queued_ops + job->count > NEURON_TPB_MAX_QUEUED_OPS)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_QUEUE_FULL);
	return 0;
}

/* Enters the gate with a job that has passed all checks, or else takes back what that holds. */
static int tpb_copy_enter(struct tpb_call *call, const struct neuron_tpb_copy *copy,
			  struct tpb_job *job)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	int err = tpb_copy_prepare(call, copy, job);

	if (err)
		return err;
	err = tpb_copy_admit(call, copy, job);
	if (err) {
		tpb_job_let_go(job, call->core, &copies->spent, &copies->kept);
		tpb_copies_leave(copies);
	}
	return err;
}

static inline int tpb_copy_put_progress(struct neuron_tpb_copy __user *user, u32 done,
					u64 done_bytes)
{
	if (!user_write_access_begin(user, sizeof(*user)))
		return -EFAULT;
	unsafe_put_user(done, &user->done, fault);
	unsafe_put_user(done_bytes, &user->done_bytes, fault);
	user_write_access_end();
	return 0;
fault:
	user_write_access_end();
	return -EFAULT;
}

/* These two are entered inside the gate, and leave it. They free the job or pass it on. */
static int tpb_copy_queue(struct tpb_call *call, struct tpb_job *job)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	struct neuron_tpb_copy __user *user = call->user;
	u64 ticket = tpb_copies_queue(copies, job);

	tpb_copies_leave(copies);
	return put_user(ticket, &user->ticket);
}

static int tpb_copy_block(struct tpb_call *call, const struct neuron_tpb_copy *copy,
			  struct tpb_job *job)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	int err = tpb_copies_perform(copies, job, !(copy->hdr.flags & NEURON_TPB_COPY_UNORDERED));
	bool stopped = copies->error; /* by an earlier call, so no operation here is at fault */
	u64 done_bytes = 0;
	u32 done = 0;

	tpb_copies_leave(copies);
	if (err)
		return err;

	if (job->error)
		err = tpb_copy_explain(call, job->error);
	if (err == -ERESTARTSYS) {
		done = copy->done + job->next;
		done_bytes = job->offset;
	} else if (err == -EFAULT || (err == -ESTALE && !stopped)) {
		call->why.item = copy->done + job->next;
	}
	tpb_job_free(job, &copies->spare);

	if (done == copy->done && done_bytes == copy->done_bytes)
		return err;
	return tpb_copy_put_progress(call->user, done, done_bytes) ?: err;
}

static int tpb_copy_check_call(struct tpb_call *call, const struct neuron_tpb_copy *copy)
{
	bool queued = copy->hdr.flags & NEURON_TPB_COPY_QUEUE;

	if (copy->hdr.flags & (queued ? NEURON_TPB_COPY_UNORDERED : NEURON_TPB_COPY_RECORD))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_FLAGS);
	if (!copy->count || copy->count > NEURON_TPB_MAX_COPY_OPS)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if (queued && (copy->done || copy->done_bytes))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	if (copy->done >= copy->count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);
	if (copy->hdr.flags & NEURON_TPB_COPY_RECORD && !tpb_file_ring(call->file))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_NO_RING);

	/* Find out before anything is done that the ticket or the progress has nowhere to go. */
	return tpb_copy_put_progress(call->user, copy->done, copy->done_bytes);
}

int tpb_ioctl_copy(struct tpb_call *call, void *arg)
{
	struct tpb_job **spare = &call->file->claim->copies.spare;
	const struct neuron_tpb_copy *copy = arg;
	int err = tpb_copy_check_call(call, copy);
	struct tpb_job *job;

	if (err)
		return err;
	job = tpb_job_alloc(copy->count - copy->done, spare);
	if (!job)
		return -ENOMEM;

	err = tpb_copy_enter(call, copy, job);
	if (err) {
		tpb_job_free(job, spare);
		return err;
	}
	return copy->hdr.flags & NEURON_TPB_COPY_QUEUE ? tpb_copy_queue(call, job) :
							 tpb_copy_block(call, copy, job);
}

static int tpb_copy_await(struct tpb_call *call, void *arg)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	struct neuron_tpb_copy_wait __user *user = call->user;
	const struct neuron_tpb_copy_wait *wait = arg;
	u64 ticket = wait->ticket;
	int err = tpb_call_enter(call);

	if (err)
		return err;
	if (ticket > copies->issued) {
		tpb_gate_leave(call->core);
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	}

	if (!ticket && copies->issued > copies->before_reset)
		ticket = copies->issued;
	tpb_call_allow_spin(call, wait->spin_ns);
	err = tpb_copies_wait(copies, ticket, call->spin_end, call->deadline);
	tpb_copies_leave(copies);
	if (!wait->ticket && put_user(ticket, &user->last))
		return -EFAULT;
	return tpb_copy_explain(call, err);
}

int tpb_ioctl_copy_wait(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_copy_wait *wait = arg;

	return tpb_call_timed(call, tpb_copy_await, arg, wait->timeout_ns);
}
