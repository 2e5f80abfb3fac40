// SPDX-License-Identifier: MIT
/* Waiting for launches, and telling which one failed or hangs. */
#include <poll.h>
#include <stdio.h>
#include <time.h>

#include "module.h"

/* A Q7 with no access to the semaphores ends without ringing, and a reset does not ring either. */
#define LOOK_NS	      (250 * NTPB_MILLISECOND)
#define DOORBELL_HIGH 0x80000000U

struct ntpb_module *ntpb_lock_live_module(struct ntpb_core *core)
{
	struct ntpb_module *module = __atomic_load_n(&core->module, __ATOMIC_ACQUIRE);

	if (!module)
		return NULL;
	pthread_mutex_lock(&module->lock);
	if (module->live)
		return module;
	pthread_mutex_unlock(&module->lock);
	return NULL;
}

int ntpb_module_stop(struct ntpb_module *module, int err)
{
	module->failure = -err;
	snprintf(module->message, sizeof(module->message), "%s", ntpb_error());
	ntpb_output_finish(module);
	return ntpb_module_failure(module);
}

int ntpb_module_failure(const struct ntpb_module *module)
{
	return module->failure ? ntpb_fail(module->failure, "%s", module->message) : 0;
}

static int refuse_forgotten(const struct ntpb_module *module, int64_t ticket)
{
	return ntpb_fail(ECANCELED, "%s: launch %jd is from before the module was reset or loaded",
			 module->core->name, (intmax_t)ticket);
}

/* Starts a message about the first launch that is not over. */
static int blame(struct ntpb_module *module, int err)
{
	const struct ntpb_kernel *kernel = ntpb_launch_of(module, module->done + 1)->kernel;

	if (!kernel || module->done == module->queued)
		return ntpb_fail(err, "%s: the module's start-up", module->core->name);
	return ntpb_fail(err, "%s: kernel %.128s (launch %jd)", module->core->name, kernel->name,
			 (intmax_t)module->done + 1);
}

static int report_end(struct ntpb_module *module, unsigned int q7,
		      const struct ntpb_q7_status *status)
{
	int err = blame(module, ENOTRECOVERABLE);

	if (status->state == NTPB_Q7_FAULTED)
		ntpb_error_append(" faulted on q7:%u at pc 0x%x: %s", q7, status->pc,
				  ntpb_q7_cause(status->cause));
	else if (status->state == NTPB_Q7_EXITED)
		ntpb_error_append(" called exit(%d) on q7:%u", status->exit_code, q7);
	else
		ntpb_error_append(" wrote over the control block of q7:%u", q7);
	ntpb_error_append("; reset the module");
	return ntpb_module_stop(module, err);
}

static int report_reset(struct ntpb_module *module)
{
	module->live = false;
	return ntpb_module_stop(module,
				ntpb_fail(ECANCELED, "%s: %s; reset the module", module->core->name,
					  "the core was reset, or another program used its Q7s"));
}

/* A kernel reads junk from a revoked import and its writes vanish, and it cannot tell. */
static int check_imports(struct ntpb_module *module, const struct ntpb_imports *imports)
{
	for (unsigned int i = 0; i < imports->count; i++) {
		struct ntpb_buffer buffer;
		int err = ntpb_hbm_query(module->core, imports->indices[i], &buffer);

		if (err == -ESTALE) {
			blame(module, ESTALE);
			ntpb_error_append(" has lost hbm:%u, whose lender has ended; %s",
					  imports->indices[i], "reset the module");
			return ntpb_module_stop(module, err);
		}
		/* Another process of the claim may have freed it after the launch. */
		if (err && err != -EINVAL)
			return err;
	}
	return 0;
}

/* Counts launches that have ended as done, up to one whose results cannot be trusted. */
static int accept_launches(struct ntpb_module *module, uint32_t count)
{
	const struct ntpb_imports *checked = NULL;

	for (; count; count--, module->done++) {
		const struct ntpb_imports *imports =
			&ntpb_launch_of(module, module->done + 1)->imports;
		int err;

		if (!imports->count || (checked && !memcmp(checked, imports, sizeof(*imports))))
			continue;
		err = check_imports(module, imports);
		if (err)
			return err;
		checked = imports;
	}
	return 0;
}

/* Gives the low bits of the doorbell, as they were after those launches ended. */
static int read_progress(struct ntpb_module *module)
{
	uint32_t done = 0, doorbell = 0, ended;

	ntpb_page_sem_get(module->page, NTPB_FW_SEM_DONE, &done);
	ntpb_page_sem_get(module->page, NTPB_FW_SEM_DOORBELL, &doorbell);
	/* A device that does not answer reads as all ones, which only the driver can tell apart. */
	if (done == UINT32_MAX || doorbell == UINT32_MAX) {
		int err = ntpb_sem_get(module->core, NTPB_FW_SEM_DONE, &done) ?:
				  ntpb_sem_get(module->core, NTPB_FW_SEM_DOORBELL, &doorbell);

		if (err)
			return err;
	}
	ended = (done - ntpb_position(module, module->done)) / NTPB_FW_SHARES;
	if (ended > module->queued - module->done)
		return report_reset(module);
	/* The driver's wait does not count modulo 2^32. */
	if (doorbell >= DOORBELL_HIGH) {
		module->doorbell = 0;
		ntpb_page_sem_dec(module->page, NTPB_FW_SEM_DOORBELL, DOORBELL_HIGH);
	}
	return accept_launches(module, ended) ?: (uint8_t)doorbell;
}

/* Takes each Q7's output, and looks for one that has ended. */
static int visit(struct ntpb_module *module)
{
	struct ntpb_q7_status status, ended = { .state = NTPB_Q7_RUNNING };
	unsigned int culprit = 0;
	bool printed = false;
	int result;

	module->visit_due = true;
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
		result = ntpb_output_take(module, q7, &status);
		if (result == -EBADMSG)
			status.state = NTPB_Q7_FOREIGN;
		else if (result < 0)
			return result;
		printed |= result > 0;
		if (status.state > NTPB_Q7_RUNNING && ended.state == NTPB_Q7_RUNNING) {
			ended = status;
			culprit = q7;
		}
	}
	/* A Q7 does not ring again until its reader has caught up. */
	module->visit_due = printed;
	if (ended.state == NTPB_Q7_RUNNING)
		return 0;
	/* The launch to blame may have begun since the last look. */
	result = read_progress(module);
	return result < 0 ? result : report_end(module, culprit, &ended);
}

static int look(struct ntpb_module *module)
{
	int news = read_progress(module), err = 0;

	if (news < 0)
		return news;
	if (news != module->news || module->visit_due)
		err = visit(module);
	module->news = news;
	if (module->done == module->queued)
		ntpb_output_finish(module);
	return err;
}

static void name_q7s(const uint32_t *activities, uint32_t activity, const char *words)
{
	bool any = false;

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
		if (activities[q7] != activity)
			continue;
		ntpb_error_append("%s q7:%u", any ? "," : words, q7);
		any = true;
	}
}

/* Gives 1 if the first launch that is not over cannot start yet. */
static int awaits_copies(struct ntpb_module *module)
{
	uint32_t copied;

	return ntpb_sem_get(module->core, NTPB_FW_SEM_COPIED, &copied) ?:
		       (int32_t)(copied - ntpb_launch_of(module, module->done + 1)->copies) < 0;
}

static int report_delay(struct ntpb_module *module)
{
	int held_up = awaits_copies(module), err = MIN(held_up, 0);
	uint32_t activities[NEURON_TPB_Q7S];

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S && !err; q7++)
		err = ntpb_mem_read(module->core, NEURON_TPB_ENGINE_POOL, (int)q7, module->activity,
				    &activities[q7], WORD);
	if (err)
		return err;
	blame(module, ETIMEDOUT);
	ntpb_error_append(" did not end in time");
	if (held_up)
		ntpb_error_append("; it waits for copies that were queued before it");
	name_q7s(activities, NTPB_FW_IN_KERNEL, "; running on");
	name_q7s(activities, NTPB_FW_IN_AWAIT, "; waiting for a signal on");
	name_q7s(activities, NTPB_FW_IN_SYNC, "; waiting in ntpb_sync() on");
	return -ETIMEDOUT;
}

/* No Q7 rings for a launch that waits for a failed copy, or for a signal in a revoked import. */
static int check_silence(struct ntpb_module *module)
{
	char cause[sizeof(module->message)];
	int err;

	if (module->done == module->queued)
		return 0;
	err = ntpb_copies_state(module->core, NULL);
	if ((err != -EIO && err != -ESTALE) || awaits_copies(module) != 1)
		return check_imports(module, &ntpb_launch_of(module, module->done + 1)->imports);

	ntpb_copy_await(module->core, 0, 0);
	snprintf(cause, sizeof(cause), "%s", ntpb_error());
	blame(module, -err);
	ntpb_error_append(" waits for a copy that has failed (%s); reset the module", cause);
	return ntpb_module_stop(module, err);
}

/* A caller that only looks would be woken again by the record of the reader's pulse. */
static int look_fully(struct ntpb_module *module, bool has_slept)
{
	int err = has_slept && module->output ? ntpb_q7_listen(module->core, ALL_Q7S) : 0;

	module->visit_due |= has_slept;
	return err ?: look(module) ?: check_silence(module);
}

static bool is_resetting(struct ntpb_core *core)
{
	struct pollfd owner = { core->fd, POLLOUT, 0 };

	return !poll(&owner, 1, 0);
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NTPB_SECOND + now.tv_nsec;
}

/* Sleeps until a Q7 rings, and brings the module's state up to date. */
static int advance(struct ntpb_module *module, uint64_t timeout_ns)
{
	uint32_t before = module->doorbell, goal = module->visit_due ? 0 : before + 1, seen;
	int64_t forgotten = module->forgotten;
	int err;

	pthread_mutex_unlock(&module->lock);
	err = ntpb_sem_wait(module->core, NTPB_FW_SEM_DOORBELL, goal, MIN(timeout_ns, LOOK_NS),
			    &seen);
	pthread_mutex_lock(&module->lock);

	/* Meanwhile another thread may have looked, or reset the module. */
	if (module->failure || module->forgotten != forgotten)
		return 0;
	if (!err && module->doorbell == before)
		module->doorbell = seen;
	if (err && err != -ETIMEDOUT)
		return err;
	/* Another call would wait for the end of a reset, beyond the time that is allowed. */
	if (err && is_resetting(module->core))
		return report_reset(module);
	/* An event loop asks only once for all the records that it has taken. */
	return err || !timeout_ns ? look_fully(module, timeout_ns) : look(module);
}

int ntpb_module_await(struct ntpb_module *module, int64_t ticket, uint64_t *timeout_ns)
{
	bool only_look = !*timeout_ns, timed = !only_look && *timeout_ns != NEURON_TPB_FOREVER;
	uint64_t allowed_ns = *timeout_ns, start_ns = timed ? now_ns() : 0;
	int64_t forgotten = module->forgotten;

	for (bool last = false; module->done < ticket;) {
		int err = ntpb_module_failure(module);

		if (!err && last && only_look) {
			err = blame(module, ETIMEDOUT);
			ntpb_error_append(" has not ended");
		} else if (!err && last) {
			ntpb_output_finish(module);
			err = report_delay(module);
		}
		if (err)
			return err;

		err = advance(module, *timeout_ns);
		if (module->forgotten != forgotten)
			return refuse_forgotten(module, ticket);
		if (err && module->done < ticket)
			return err;
		if (timed)
			*timeout_ns = allowed_ns - MIN(now_ns() - start_ns, allowed_ns);
		last = !*timeout_ns;
	}
	return 0;
}

int ntpb_launch_wait(struct ntpb_module *module, uint64_t ticket, uint64_t timeout_ns)
{
	int err;

	pthread_mutex_lock(&module->lock);
	if (ticket > (uint64_t)module->queued)
		err = ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX, "%s: there is no launch %ju",
				  module->core->name, (uintmax_t)ticket);
	else if (ticket && ticket <= (uint64_t)module->forgotten)
		err = refuse_forgotten(module, (int64_t)ticket);
	else
		err = ntpb_module_await(module, (int64_t)ticket ?: module->queued, &timeout_ns);
	pthread_mutex_unlock(&module->lock);
	return err;
}
