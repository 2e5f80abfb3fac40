// SPDX-License-Identifier: GPL-2.0-only
/* The calls that start, halt and look at programs. */

#include "abi/ioctl.h"
#include "hw/run.h"

/* How long firmware has to take a start or a halt */
#define ANSWER_LIMIT_NS NSEC_PER_SEC

static bool tpb_run_unanswered(const struct tpb_engine *engine)
{
	return tpb_run_active(engine) && (engine->start.pending || engine->halt.pending);
}

static int tpb_run_answered(struct tpb_call *call, void *arg)
{
	int err = tpb_watch_engine(call->core, call->engine);

	return !err && tpb_run_unanswered(call->engine) ? TPB_PENDING : err;
}

static int tpb_run_give_up(struct tpb_call *call, void *arg)
{
	int result = tpb_run_answered(call, arg);

	if (result != TPB_PENDING)
		return result;
	call->engine->run = NEURON_TPB_RUN_HUNG;
	return tpb_refuse(&call->why, NEURON_TPB_WHY_HUNG);
}

/* A request cannot be taken back or made twice, so only a fatal signal ends this short wait. */
static int tpb_run_await_answer(struct tpb_call *call)
{
	int err = tpb_call_poll(call, tpb_run_answered, NULL, ktime_get_ns() + ANSWER_LIMIT_NS,
				TASK_KILLABLE);

	return err == -ETIMEDOUT ? tpb_call_gated(call, tpb_run_give_up, NULL) : err;
}

static int tpb_run_check_start(struct tpb_call *call, const struct neuron_tpb_start *start)
{
	bool at = start->hdr.flags & NEURON_TPB_START_AT;
	struct tpb_engine *engine = call->engine;
	struct neuron_tpb_why *why = &call->why;
	u32 features = at ? NEURON_TPB_FEATURE_RUN_CONTROL : 0;

	if (start->steps || start->hdr.flags & NEURON_TPB_START_PAUSE)
		features |= NEURON_TPB_FEATURE_BREAKPOINTS;
	if (!tpb_core_has(call->core, features))
		return tpb_refuse(why, NEURON_TPB_WHY_GENERATION);
	if (!at && start->addr)
		return tpb_refuse(why, NEURON_TPB_WHY_RESERVED);
	if (!IS_ALIGNED(start->addr, NEURON_TPB_INSTRUCTION_SIZE))
		return tpb_refuse(why, NEURON_TPB_WHY_ALIGNMENT);
	if (at &&
	    !tpb_reach_covers(&call->file->claim->reach, start->addr, NEURON_TPB_INSTRUCTION_SIZE))
		return tpb_refuse(why, NEURON_TPB_WHY_REACH);

	if (engine->run == NEURON_TPB_RUN_STALLED)
		return tpb_refuse(why, NEURON_TPB_WHY_STALLED);
	if (engine->run == NEURON_TPB_RUN_IDLE && !at &&
	    tpb_core_has(call->core, NEURON_TPB_FEATURE_RUN_CONTROL))
		return tpb_refuse(why, NEURON_TPB_WHY_NEVER_STARTED);
	return tpb_call_needs_stopped(call);
}

static int tpb_run_request_start(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_start *start = arg;
	int err = tpb_run_check_start(call, start);

	if (err)
		return err;

	tpb_run_start(call->engine, start->hdr.flags & NEURON_TPB_START_AT ? &start->addr : NULL,
		      start->steps, start->hdr.flags & NEURON_TPB_START_PAUSE);
	tpb_events_hurry(&call->core->events);
	return 0;
}

int tpb_ioctl_start(struct tpb_call *call, void *arg)
{
	return tpb_call_gated(call, tpb_run_request_start, arg) ?: tpb_run_await_answer(call);
}

/* An idle engine does not look at the request, and withdrawing one is fatal to firmware. */
static int tpb_run_request_halt(struct tpb_call *call, void *arg)
{
	struct tpb_engine *engine = call->engine;
	int err = tpb_watch_engine(call->core, engine);

	if (err)
		return err;
	if (engine->run == NEURON_TPB_RUN_STALLED)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_STALLED);
	if (engine->run == NEURON_TPB_RUN_HUNG)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_HUNG);
	if (engine->run != NEURON_TPB_RUN_RUNNING || engine->halt.pending)
		return 0;
	if (engine->start.pending)
		return TPB_PENDING;

	tpb_run_halt(engine);
	return 0;
}

int tpb_ioctl_halt(struct tpb_call *call, void *arg)
{
	/* Another thread's start may be under way. */
	int err = tpb_call_poll(call, tpb_run_request_halt, arg, ktime_get_ns() + ANSWER_LIMIT_NS,
				TASK_KILLABLE);

	if (err == -ETIMEDOUT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_HUNG);
	return err ?: tpb_run_await_answer(call);
}

static int tpb_run_stopped(struct tpb_call *call, void *arg)
{
	int err = tpb_watch_engine(call->core, call->engine);

	return !err && call->engine->run == NEURON_TPB_RUN_RUNNING ? TPB_PENDING : err;
}

static int tpb_run_read_status(struct tpb_call *call, void *arg)
{
	struct tpb_engine *engine = call->engine;
	struct neuron_tpb_status *status = arg;
	struct tpb_core *core = call->core;
	int err = tpb_watch_engine(call->core, engine);

	if (err)
		return err;

	*status = (struct neuron_tpb_status){
		.hdr = status->hdr,
		.engine = status->engine,
		.timeout_ns = status->timeout_ns,
		.loaded = engine->loaded,
	};
	tpb_run_read_registers(engine, status);
	status->run = core->state == NEURON_TPB_STATE_UNKNOWN ? tpb_run_guess(status) : engine->run;
	return 0;
}

static int tpb_run_await_status(struct tpb_call *call, void *arg)
{
	return tpb_call_poll(call, tpb_run_stopped, NULL, call->deadline, TASK_INTERRUPTIBLE) ?:
		       tpb_call_gated(call, tpb_run_read_status, arg);
}

int tpb_ioctl_status(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_status *status = arg;

	if (status->timeout_ns)
		return tpb_call_timed(call, tpb_run_await_status, arg, status->timeout_ns);
	return tpb_call_gated(call, tpb_run_read_status, arg);
}
