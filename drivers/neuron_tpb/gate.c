// SPDX-License-Identifier: GPL-2.0-only
/* Waiting at a core's gate, and waiting for the chip without holding it. */

#include <linux/hrtimer.h>
#include <linux/sched/signal.h>

#include "gate.h"
#include "ioctl.h"

#define FIRST_PAUSE_NS (10 * NSEC_PER_USEC)
#define LAST_PAUSE_NS  (10 * NSEC_PER_MSEC)

static int tpb_gate_check(const struct tpb_core *core, const struct tpb_file *file)
{
	if (core->state == NEURON_TPB_STATE_GONE || (file && file->ended))
		return -ENODEV;
	if (file && !tpb_file_may_inspect(file))
		return -EPERM;

	switch (core->state) {
	case NEURON_TPB_STATE_RESETTING:
	case NEURON_TPB_STATE_SCRUBBING:
	case NEURON_TPB_STATE_OFFLINE:
		return -EAGAIN;
	case NEURON_TPB_STATE_FAILED:
		return -EIO;
	default:
		return 0;
	}
}

/* The slow half of tpb_gate_enter(): called with the gate held, and keeps it only on success. */
int tpb_gate_await(struct tpb_core *core, const struct tpb_file *file, enum tpb_gate_wait wait)
{
	unsigned int state = wait == TPB_GATE_KILLABLE ? TASK_KILLABLE : TASK_INTERRUPTIBLE;

	for (;;) {
		unsigned int changes = core->changes;
		int err = tpb_gate_check(core, file);

		if (!err)
			return 0;
		mutex_unlock(&core->gate);
		if (err != -EAGAIN || wait == TPB_GATE_NO_WAIT)
			return err;

		err = wait_event_state(core->wait, READ_ONCE(core->changes) != changes, state);
		if (err)
			return err;
		mutex_lock(&core->gate);
	}
}

/* Sleeps for @pause_ns, or until the core has had a record since its count was @records. */
static void tpb_gate_pause(struct tpb_core *core, u64 records, u64 pause_ns, unsigned int state)
{
	ktime_t pause = ns_to_ktime(pause_ns);
	DEFINE_WAIT(entry);

	prepare_to_wait(&core->stream.activity, &entry, state);
	if (READ_ONCE(core->counters.records) == records)
		schedule_hrtimeout_range(&pause, pause_ns / 4, HRTIMER_MODE_REL);
	finish_wait(&core->stream.activity, &entry);
}

/**
 * tpb_gate_poll() - repeat a check inside the gate, less and less often, and sleep outside it
 * @call: the call that waits
 * @check: returns %TPB_PENDING, or the result
 * @arg: for @check
 * @timeout_ns: when to give up, after a last check
 * @sleep_state: %TASK_INTERRUPTIBLE or %TASK_KILLABLE
 *
 * Return: the result of @check, -ETIMEDOUT, -ERESTARTNOHAND, or an error of the gate.
 */
int tpb_gate_poll(struct tpb_call *call, int (*check)(struct tpb_call *call, void *arg), void *arg,
		  u64 timeout_ns, unsigned int sleep_state)
{
	u64 start = ktime_get_ns(), waited = 0;
	struct tpb_core *core = call->core;

	for (;;) {
		u64 records = READ_ONCE(core->counters.records);
		int result = tpb_call_gated(call, check, arg);
		u64 pause_ns;

		if (result != TPB_PENDING)
			return result;
		if (waited >= timeout_ns)
			return -ETIMEDOUT;
		if (signal_pending_state(sleep_state, current))
			return -ERESTARTNOHAND;

		pause_ns = clamp_t(u64, waited / 4, FIRST_PAUSE_NS, LAST_PAUSE_NS);
		tpb_gate_pause(core, records, min(pause_ns, timeout_ns - waited), sleep_state);
		waited = ktime_get_ns() - start;
	}
}
