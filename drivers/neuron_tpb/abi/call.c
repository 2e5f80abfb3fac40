// SPDX-License-Identifier: GPL-2.0-only
/* What handlers share: entering the gate, common refusals, and waiting. */

#include <linux/hrtimer.h>
#include <linux/sched/signal.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "abi/ioctl.h"
#include "hw/run.h"

#define FIRST_PAUSE_NS (10 * NSEC_PER_USEC)
#define LAST_PAUSE_NS  (10 * NSEC_PER_MSEC)
/* A wait first sleeps before this age, even if it has spun */
#define YOUNG_NS (2 * NEURON_TPB_MAX_SPIN_NS)

/**
 * DOC: Deadlines
 *
 * A stop, the freezer or a debugger interrupts a wait, and the kernel then repeats the system call
 * with the same argument. The time left cannot go into that argument, which the caller may use
 * again, nor into a restart block, whose function would outlive the module. So the file remembers
 * the deadline for the thread. It forgets it if a signal handler is about to end the call, or if
 * the thread's next timed call is a different one.
 */

/* A timed call that was interrupted; each thread has at most one in a file */
struct tpb_restart {
	struct hlist_node node; /* in the file's list */
	struct pid *thread; /* the caller */
	void __user *user; /* its argument */
	u64 timeout_ns; /* the time that it allowed */
	u64 deadline; /* when that is over */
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

int tpb_call_needs_stopped(struct tpb_call *call)
{
	struct tpb_engine *engine = call->engine;
	int err = tpb_watch_engine(call->core, engine);

	if (err || !tpb_run_active(engine))
		return err;
	return tpb_refuse(&call->why, engine->run == NEURON_TPB_RUN_HUNG ? NEURON_TPB_WHY_HUNG :
									   NEURON_TPB_WHY_RUNNING);
}

/* One turn of a wait that spins. Returns false once it is time to sleep instead. */
bool tpb_call_spin(struct tpb_call *call)
{
	if (!call->spin_end || ktime_get_ns() >= call->spin_end || signal_pending(current))
		return false;
	cond_resched();
	cpu_relax();
	tpb_events_glance(&call->core->events);
	if (call->file->claim)
		tpb_copies_glance(&call->file->claim->copies);
	return true;
}

/* Spins until the core has had a record since its count was @records, or for one turn. */
static void tpb_call_spin_for(struct tpb_call *call, bool record, u64 records)
{
	while (tpb_call_spin(call) && record && READ_ONCE(call->core->counters.records) == records)
		;
}

/* How long a wait of that age may sleep. A record ends the sleep, if the wait can count on one. */
static u64 tpb_call_pause_ns(struct tpb_core *core, bool by_record, u64 age_ns)
{
	if (!by_record)
		return clamp_t(u64, age_ns / 4, FIRST_PAUSE_NS, LAST_PAUSE_NS);
	if (age_ns < YOUNG_NS)
		tpb_poller_hasten(&core->events);
	return LAST_PAUSE_NS;
}

/* Sleeps for @pause_ns, or until the core has had a record since its count was @records. */
static void tpb_call_pause(struct tpb_core *core, u64 records, u64 pause_ns, unsigned int state)
{
	ktime_t pause = ns_to_ktime(pause_ns);
	DEFINE_WAIT(entry);

	prepare_to_wait(&core->events.stream.activity, &entry, state);
	if (READ_ONCE(core->counters.records) == records)
		schedule_hrtimeout_range(&pause, pause_ns / 4, HRTIMER_MODE_REL);
	finish_wait(&core->events.stream.activity, &entry);
}

/**
 * tpb_call_poll() - repeat a check inside the gate, less and less often, and sleep outside it
 * @call: the call that waits
 * @check: returns %TPB_PENDING, %TPB_PENDING_RECORD, or the result
 * @arg: for @check
 * @deadline: when to give up, in ktime_get_ns(), after a last check
 * @sleep_state: %TASK_INTERRUPTIBLE or %TASK_KILLABLE
 *
 * Return: the result of @check, -ETIMEDOUT, -ERESTARTSYS, or an error of the gate.
 */
int tpb_call_poll(struct tpb_call *call, tpb_handler *check, void *arg, u64 deadline,
		  unsigned int sleep_state)
{
	struct tpb_core *core = call->core;
	u64 start = 0, now = 0;

	for (;;) {
		u64 records = READ_ONCE(core->counters.records);
		int result = tpb_call_gated(call, check, arg);
		bool by_record = result == TPB_PENDING_RECORD;

		if (result <= 0)
			return result;
		if (!start) {
			start = ktime_get_ns();
			now = start;
		}
		if (now >= deadline)
			return -ETIMEDOUT;
		if (signal_pending_state(sleep_state, current))
			return -ERESTARTSYS;

		if (now < call->spin_end)
			tpb_call_spin_for(call, by_record, records);
		else
			tpb_call_pause(core, records,
				       min(tpb_call_pause_ns(core, by_record, now - start),
					   deadline - now),
				       sleep_state);
		now = ktime_get_ns();
	}
}

int tpb_call_await(struct tpb_call *call)
{
	int err = tpb_file_await(call->file, tpb_gate_wait_of(call->file), call->deadline);

	if (err == -EPERM)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_PRIVILEGE);
	if (err == -EIO)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESET_FAILED);
	return err;
}

/* Code on a core can touch whatever the device can, so choosing it is as good as raw I/O. */
int tpb_call_needs_privilege(struct tpb_call *call)
{
	if (!tpb_file_privileged(call->file))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_PRIVILEGE);
	if (security_locked_down(LOCKDOWN_PCI_ACCESS))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_LOCKDOWN);
	return 0;
}
