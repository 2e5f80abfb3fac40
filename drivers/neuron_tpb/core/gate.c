// SPDX-License-Identifier: GPL-2.0-only
/* Waiting at a core's gate while it is being reset or scrubbed. */

#include "core/gate.h"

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

/* Whether a non-blocking visitor would get an answer other than -EAGAIN. Needs no gate. */
bool tpb_gate_ready(const struct tpb_core *core)
{
	return !tpb_state_makes_wait(READ_ONCE(core->state)) || tpb_gate_scrub_put_off(core);
}

static int tpb_gate_check(const struct tpb_core *core, const struct tpb_visit *visit)
{
	int err = visit->admit ? visit->admit(visit->who) : 0;

	if (core->state == NEURON_TPB_STATE_GONE)
		return -ENODEV;
	if (err)
		return err;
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
static int tpb_gate_pass_time(struct tpb_core *core, const struct tpb_visit *visit, bool volunteer)
{
	unsigned int state = visit->wait == TPB_GATE_KILLABLE ? TASK_KILLABLE : TASK_INTERRUPTIBLE;

	if (visit->wait == TPB_GATE_NO_WAIT)
		return -EAGAIN;
	if (volunteer ? tpb_gate_needs_cleaner(core) : tpb_gate_scrub_put_off(core))
		return tpb_core_clean(core, state, visit->deadline);
	if (visit->wait == TPB_GATE_NONBLOCK)
		return -EAGAIN;
	return tpb_gate_sleep(core, state, visit->deadline);
}

/**
 * tpb_gate_await() - get the right to touch a core's registers, until tpb_gate_leave()
 * @core: the core. The caller has locked its gate, which stays locked only on success
 * @visit: who asks, and how it waits for a reset
 *
 * Return: 0, the error of @visit's check, -ENODEV if the device is gone, -EIO after a failed reset,
 * -EAGAIN, -ETIMEDOUT or -ERESTARTSYS.
 */
int tpb_gate_await(struct tpb_core *core, const struct tpb_visit *visit)
{
	bool volunteer = visit->owner && visit->wait >= TPB_GATE_INTERRUPTIBLE;
	struct tpb_cleaner *cleaner = &core->cleaner;
	int err;

	lockdep_assert_held(&core->gate);
	WRITE_ONCE(cleaner->volunteers, cleaner->volunteers + volunteer);
	while ((err = tpb_gate_check(core, visit)) == -EAGAIN) {
		err = tpb_gate_pass_time(core, visit, volunteer);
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
