// SPDX-License-Identifier: MIT
/* Waiting for launches, and telling which one failed or hangs. */
#include <poll.h>
#include <stdio.h>
#include <time.h>

#include "module.h"

/* A Q7 that cannot reach the semaphores ends without ringing, and a reset does not ring either. */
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

/* Gives the low bits of the doorbell, as they were after those launches ended. */
static int read_progress(struct ntpb_module *module)
{
	struct neuron_tpb_sem_op ops[] = { { .index = NTPB_FW_SEM_DONE },
					   { .index = NTPB_FW_SEM_DOORBELL } };
	int err = ntpb_sem_batch(module->core, ops, ARRAY_SIZE(ops));
	uint32_t ended = (ops[0].value - ntpb_position(module, module->done)) / NTPB_FW_SHARES;

	if (err)
		return err;
	if (ended > module->queued - module->done)
		return report_reset(module);
	module->done += ended;
	/* The driver's wait does not count modulo 2^32. */
	if (ops[1].value >= DOORBELL_HIGH) {
		module->doorbell = 0;
		err = ntpb_sem_dec(module->core, NTPB_FW_SEM_DOORBELL, DOORBELL_HIGH);
	}
	return err ?: (uint8_t)ops[1].value;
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

static int report_delay(struct ntpb_module *module)
{
	const struct ntpb_launch *launch = ntpb_launch_of(module, module->done + 1);
	uint32_t activities[NEURON_TPB_Q7S], copied;
	int err = ntpb_sem_get(module->core, NTPB_FW_SEM_COPIED, &copied);

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S && !err; q7++)
		err = ntpb_mem_read(module->core, NEURON_TPB_ENGINE_POOL, (int)q7, module->activity,
				    &activities[q7], WORD);
	if (err)
		return err;
	blame(module, ETIMEDOUT);
	ntpb_error_append(" did not end in time");
	if ((int32_t)(copied - launch->copies) < 0)
		ntpb_error_append("; it waits for copies that were queued before it");
	name_q7s(activities, NTPB_FW_IN_KERNEL, "; running on");
	name_q7s(activities, NTPB_FW_IN_AWAIT, "; waiting for a signal on");
	name_q7s(activities, NTPB_FW_IN_SYNC, "; waiting in ntpb_sync() on");
	return -ETIMEDOUT;
}

/* What only the passing of time brings to light */
static int check_on_silence(struct ntpb_module *module)
{
	int err = module->output ? ntpb_q7_listen(module->core, ALL_Q7S) : 0;

	module->visit_due = true;
	if (err)
		return err;
	/* The launch may wait for a copy that has failed. */
	return ntpb_copies_state(module->core) == -EIO ? ntpb_copy_await(module->core, 0, 0) : 0;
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
	return (err && timeout_ns ? check_on_silence(module) : 0) ?: look(module);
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
