// SPDX-License-Identifier: GPL-2.0-only
/* Remembering the deadlines of calls that the kernel is about to restart. */

#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "abi/deadline.h"

/**
 * struct tpb_restart - a timed call that was interrupted; each thread has at most one in a file
 * @node: in the file's list
 * @thread: the caller
 * @user: its argument
 * @timeout_ns: the time that it allowed
 * @deadline: when that is over
 */
struct tpb_restart {
	struct hlist_node node;
	struct pid *thread;
	void __user *user;
	u64 timeout_ns;
	u64 deadline;
};

static void tpb_restart_free(struct tpb_restart *restart)
{
	hlist_del(&restart->node);
	put_pid(restart->thread);
	kfree(restart);
}

void tpb_deadlines_free(struct tpb_file *file)
{
	struct tpb_restart *restart;
	struct hlist_node *next;

	hlist_for_each_entry_safe(restart, next, &file->restarts, node)
		tpb_restart_free(restart);
}

/* An interruption fills in hdr.why like any failure, so an argument built afresh differs there. */
static bool tpb_is_restart(const struct tpb_restart *restart, const struct tpb_call *call,
			   const struct neuron_tpb_hdr *hdr, u64 timeout_ns)
{
	return restart->user == call->user && restart->timeout_ns == timeout_ns &&
	       hdr->why.part == NEURON_TPB_NONE;
}

/* Also drops what threads have left that have exited. */
static void tpb_deadline_recall(struct tpb_call *call, const struct neuron_tpb_hdr *hdr,
				u64 timeout_ns)
{
	struct tpb_restart *restart;
	struct hlist_node *next;

	guard(mutex)(&call->core->gate);
	hlist_for_each_entry_safe(restart, next, &call->file->restarts, node) {
		bool ours = restart->thread == task_pid(current);

		if (ours && tpb_is_restart(restart, call, hdr, timeout_ns))
			call->deadline = restart->deadline;
		if (ours || !pid_has_task(restart->thread, PIDTYPE_PID))
			tpb_restart_free(restart);
	}
}

static bool tpb_handler_will_run(void)
{
	struct sighand_struct *sighand = unrcu_pointer(current->sighand);
	bool handled = false;
	sigset_t pending;

	/* A debugger may withhold the signal. */
	if (current->ptrace)
		return false;

	spin_lock_irq(&sighand->siglock);
	sigorsets(&pending, &current->pending.signal, &current->signal->shared_pending.signal);
	sigandnsets(&pending, &pending, &current->blocked);
	for (int signal = 1; signal <= _NSIG && !handled; signal++) {
		__sighandler_t handler = sighand->action[signal - 1].sa.sa_handler;

		handled = sigismember(&pending, signal) && handler != SIG_DFL && handler != SIG_IGN;
	}
	spin_unlock_irq(&sighand->siglock);
	return handled;
}

/* Returns the interrupted call's result. */
static int tpb_deadline_remember(struct tpb_call *call, u64 timeout_ns)
{
	struct tpb_restart *restart;

	if (tpb_handler_will_run())
		return -EINTR;
	restart = kmalloc(sizeof(*restart), GFP_KERNEL_ACCOUNT);
	if (!restart)
		return -EINTR;

	restart->thread = get_task_pid(current, PIDTYPE_PID);
	restart->user = call->user;
	restart->timeout_ns = timeout_ns;
	restart->deadline = call->deadline;

	guard(mutex)(&call->core->gate);
	hlist_add_head(&restart->node, &call->file->restarts);
	return -ERESTARTNOHAND;
}

/**
 * tpb_call_timed() - run a handler whose waits, also those for a reset, end at the call's deadline
 * @call: the call
 * @handler: returns -ERESTARTSYS if it is interrupted
 * @arg: the call's argument
 * @timeout_ns: the time that the caller allows
 *
 * Return: the result of @handler. A signal handler makes that -EINTR, even with SA_RESTART.
 */
int tpb_call_timed(struct tpb_call *call, tpb_handler *handler, void *arg, u64 timeout_ns)
{
	u64 now = ktime_get_ns();
	int err;

	call->deadline = now + min_t(u64, timeout_ns, KTIME_MAX - now);
	/* Only this thread can have added an entry that concerns it. */
	if (unlikely(!hlist_empty(&call->file->restarts)))
		tpb_deadline_recall(call, arg, timeout_ns);

	err = handler(call, arg);
	return err == -ERESTARTSYS ? tpb_deadline_remember(call, timeout_ns) : err;
}
