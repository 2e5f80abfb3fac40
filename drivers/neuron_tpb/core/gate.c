// SPDX-License-Identifier: GPL-2.0-only
/* Waiting at a core's gate, and waiting for the chip without holding it. */

#include <linux/hrtimer.h>
#include <linux/sched/signal.h>

#include "abi/ioctl.h"
#include "core/gate.h"

#define FIRST_PAUSE_NS (10 * NSEC_PER_USEC)
#define LAST_PAUSE_NS  (10 * NSEC_PER_MSEC)

static bool tpb_state_makes_wait(enum neuron_tpb_state state)
{
	return state == NEURON_TPB_STATE_RESETTING || state == NEURON_TPB_STATE_SCRUBBING ||
	       state == NEURON_TPB_STATE_OFFLINE;
}

static bool tpb_gate_needs_cleaner(const struct tpb_core *core)
{
	return READ_ONCE(core->state) == NEURON_TPB_STATE_SCRUBBING &&
	       !READ_ONCE(core->cleaner.running);
}

static bool tpb_gate_scrub_put_off(const struct tpb_core *core)
{
	return tpb_gate_needs_cleaner(core) && READ_ONCE(core->cleaner.put_off);
}

/* Whether the owner's next call, or for an observer a new claim, is worth making. Needs no gate. */
bool tpb_gate_ready(const struct tpb_file *file)
{
	const struct tpb_core *core = file->core;

	return READ_ONCE(core->owner) == (file->claims ? file : NULL) &&
	       (!tpb_state_makes_wait(READ_ONCE(core->state)) || tpb_gate_scrub_put_off(core));
}

static int tpb_gate_check(const struct tpb_core *core, const struct tpb_file *file)
{
	if (core->state == NEURON_TPB_STATE_GONE || (file && file->ended))
		return -ENODEV;
	if (file && !tpb_file_may_inspect(file))
		return -EPERM;
	if (tpb_state_makes_wait(core->state))
		return -EAGAIN;
	return core->state == NEURON_TPB_STATE_FAILED ? -EIO : 0;
}

/* Leaves the gate until the core has changed. */
static int tpb_gate_sleep(struct tpb_core *core, unsigned int state, u64 deadline)
{
	unsigned int changes = core->changes;
	int err;

	mutex_unlock(&core->gate);
	if (deadline)
		err = tpb_wait_until(core->wait, READ_ONCE(core->changes) != changes, deadline);
	else
		err = wait_event_state(core->wait, READ_ONCE(core->changes) != changes, state);
	mutex_lock(&core->gate);
	return err;
}

/* Sleeps or scrubs, once. Returns 0 if the gate is worth another look. */
static int tpb_gate_pass_time(struct tpb_core *core, enum tpb_gate_wait wait, bool volunteer,
			      u64 deadline)
{
	if (wait == TPB_GATE_NO_WAIT)
		return -EAGAIN;
	if (wait == TPB_GATE_KILLABLE)
		return tpb_gate_sleep(core, TASK_KILLABLE, 0);
	if (volunteer ? tpb_gate_needs_cleaner(core) : tpb_gate_scrub_put_off(core))
		return tpb_core_clean(core, false, deadline);
	if (wait == TPB_GATE_NONBLOCK)
		return -EAGAIN;
	return tpb_gate_sleep(core, TASK_INTERRUPTIBLE, deadline);
}

/*
 * The slow half of tpb_gate_enter(): called with the gate held, and keeps it only on success. A
 * @deadline other than 0 ends an interruptible wait with -ETIMEDOUT.
 */
int tpb_gate_await(struct tpb_core *core, const struct tpb_file *file, enum tpb_gate_wait wait,
		   u64 deadline)
{
	bool volunteer = wait == TPB_GATE_INTERRUPTIBLE && file && file == core->owner;
	struct tpb_cleaner *cleaner = &core->cleaner;
	int err;

	WRITE_ONCE(cleaner->volunteers, cleaner->volunteers + volunteer);
	while ((err = tpb_gate_check(core, file)) == -EAGAIN) {
		err = tpb_gate_pass_time(core, wait, volunteer, deadline);
		if (err)
			break;
	}
	if (volunteer) {
		WRITE_ONCE(cleaner->volunteers, cleaner->volunteers - 1);
		tpb_core_resume_clean(core);
	}

	if (err)
		mutex_unlock(&core->gate);
	return err;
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
 * @deadline: when to give up, in ktime_get_ns(), after a last check
 * @sleep_state: %TASK_INTERRUPTIBLE or %TASK_KILLABLE
 *
 * Return: the result of @check, -ETIMEDOUT, -ERESTARTSYS, or an error of the gate.
 */
int tpb_gate_poll(struct tpb_call *call, int (*check)(struct tpb_call *call, void *arg), void *arg,
		  u64 deadline, unsigned int sleep_state)
{
	struct tpb_core *core = call->core;
	u64 start = 0, now = 0;

	for (;;) {
		u64 records = READ_ONCE(core->counters.records);
		int result = tpb_call_gated(call, check, arg);
		u64 pause_ns;

		if (result != TPB_PENDING)
			return result;
		if (!start) {
			start = ktime_get_ns();
			now = start;
		}
		if (now >= deadline)
			return -ETIMEDOUT;
		if (signal_pending_state(sleep_state, current))
			return -ERESTARTSYS;

		pause_ns = clamp_t(u64, (now - start) / 4, FIRST_PAUSE_NS, LAST_PAUSE_NS);
		tpb_gate_pause(core, records, min(pause_ns, deadline - now), sleep_state);
		now = ktime_get_ns();
	}
}
