// SPDX-License-Identifier: GPL-2.0-only
/* Waiting at a core's gate while it is being reset or scrubbed. */

#include "core/gate.h"

static bool tpb_state_makes_wait(enum neuron_tpb_state state)
{
	return state == NEURON_TPB_STATE_RESETTING || state == NEURON_TPB_STATE_SCRUBBING ||
	       state == NEURON_TPB_STATE_OFFLINE;
}

/* Whether a non-blocking visitor would get an answer other than -EAGAIN. Needs no gate. */
bool tpb_gate_ready(const struct tpb_core *core)
{
	return !tpb_state_makes_wait(READ_ONCE(core->state));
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
static int tpb_gate_sleep(struct tpb_core *core, const struct tpb_visit *visit)
{
	unsigned int state = visit->wait == TPB_GATE_KILLABLE ? TASK_KILLABLE : TASK_INTERRUPTIBLE;
	unsigned int changes = core->changes;
	u64 deadline = visit->deadline;
	int err;

	mutex_unlock(&core->gate);
	if (deadline)
		err = tpb_wait_until(core->wait, READ_ONCE(core->changes) != changes, deadline);
	else
		err = wait_event_state(core->wait, READ_ONCE(core->changes) != changes, state);
	mutex_lock(&core->gate);
	return err;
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
	int err;

	lockdep_assert_held(&core->gate);
	while ((err = tpb_gate_check(core, visit)) == -EAGAIN && visit->wait != TPB_GATE_NO_WAIT) {
		err = tpb_gate_sleep(core, visit);
		if (err)
			break;
	}

	if (err)
		mutex_unlock(&core->gate);
	return err;
}
