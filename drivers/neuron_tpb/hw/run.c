// SPDX-License-Identifier: GPL-2.0-only
/* Starting, halting and watching programs, without the writes that kill firmware. */

#include "abi/deadline.h"
#include "hw/regs.h"
#include "hw/run.h"

/* How long firmware has to take a start or a halt */
#define ANSWER_LIMIT_NS NSEC_PER_SEC
/* How long it has, after clearing a halt request, to save the PC and show the stop */
#define FOLLOW_UP_NS (100 * NSEC_PER_MSEC)

static bool tpb_run_active(const struct tpb_engine *engine)
{
	return engine->run == NEURON_TPB_RUN_RUNNING || engine->run == NEURON_TPB_RUN_HUNG;
}

static u64 tpb_run_read_pc(const struct tpb_engine *engine)
{
	if (!tpb_core_has(engine->core, NEURON_TPB_FEATURE_RUN_CONTROL))
		return 0;
	return (u64)tpb_read(&engine->regs, TPB_LR_PC_HI) << 32 |
	       tpb_read(&engine->regs, TPB_LR_PC_LO);
}

static void tpb_run_report_stop(struct tpb_engine *engine, u32 run_state)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_STOP, engine->run);

	if (!engine->core->stream.listeners)
		return;
	record.engine = engine->id;
	record.stop.pc = tpb_run_read_pc(engine);
	record.stop.run_state = run_state;
	tpb_events_post(engine->core, &record);
}

/* A start sets run_state to 0, so that an earlier stop cannot pass for the end of this run. */
static bool tpb_run_state_stopped(u32 run_state)
{
	return run_state && !(run_state & TPB_RUN_STATE_RUNNING);
}

static bool tpb_run_start_taken(const struct tpb_engine *engine)
{
	const struct tpb_nx_regs *nx = &engine->core->arch->nx;

	return !(tpb_read(&engine->regs, nx->start) & TPB_START) &&
	       (engine->start.from_pause || tpb_read(&engine->regs, nx->run_state));
}

/*
 * For a halt request that is clear while run_state shows no stop. The sources disagree on whether
 * it ever will, so the wait is short. But a request that never arrived is clear too.
 */
static bool tpb_run_halted_silently(struct tpb_engine *engine)
{
	struct tpb_halt_request *halt = &engine->halt;
	u64 now = ktime_get_ns();

	if (!halt->cleared_ns)
		halt->cleared_ns = now;
	return now - halt->cleared_ns >= FOLLOW_UP_NS &&
	       (halt->arrived || tpb_run_read_pc(engine) != halt->pc);
}

/* Brings the driver's view of a started engine up to date. The first to see a stop reports it. */
static int tpb_run_observe(struct tpb_engine *engine)
{
	struct tpb_core *core = engine->core;
	bool stopped;
	u32 value;

	if (!tpb_run_active(engine))
		return 0;

	if (engine->start.pending) {
		if (!tpb_run_start_taken(engine))
			return tpb_link_error(&core->link);
		engine->start.pending = false;
		engine->run = NEURON_TPB_RUN_RUNNING;
	}

	value = tpb_read(&engine->regs, core->arch->nx.run_state);
	stopped = tpb_run_state_stopped(value);
	if (engine->halt.pending && !(tpb_read(&engine->regs, TPB_NX_HALT_CTRL) & TPB_HALT)) {
		if (!stopped && !tpb_run_halted_silently(engine))
			return 0;
		engine->halt.pending = false;
		engine->run = NEURON_TPB_RUN_HALTED;
	} else if (!stopped) {
		return tpb_link_error(&core->link);
	} else if (value == TPB_RUN_STATE_PAUSED) {
		engine->run = NEURON_TPB_RUN_PAUSED;
	} else {
		engine->run = NEURON_TPB_RUN_STOPPED;
	}

	tpb_run_report_stop(engine, value);
	return 0;
}

/* Returns whether a program is still to be watched. */
bool tpb_run_observe_all(struct tpb_core *core)
{
	bool active = false;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		active |= !tpb_run_observe(&core->engines[i]) && tpb_run_active(&core->engines[i]);
	return active;
}

int tpb_run_check_stopped(struct tpb_engine *engine, struct neuron_tpb_why *why)
{
	int err = tpb_run_observe(engine);

	if (err || !tpb_run_active(engine))
		return err;
	return tpb_refuse(why, engine->run == NEURON_TPB_RUN_HUNG ? NEURON_TPB_WHY_HUNG :
								    NEURON_TPB_WHY_RUNNING);
}

static bool tpb_run_unanswered(const struct tpb_engine *engine)
{
	return tpb_run_active(engine) && (engine->start.pending || engine->halt.pending);
}

static int tpb_run_answered(struct tpb_call *call, void *arg)
{
	int err = tpb_run_observe(call->engine);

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
	int err = tpb_gate_poll(call, tpb_run_answered, NULL, ktime_get_ns() + ANSWER_LIMIT_NS,
				TASK_KILLABLE);

	return err == -ETIMEDOUT ? tpb_call_gated(call, tpb_run_give_up, NULL) : err;
}

/* Firmware samples the breakpoints at each start. A step counts from its bit's rise. */
static void tpb_run_arm_once(struct tpb_engine *engine, u32 steps, bool pause)
{
	u32 control = TPB_BREAK_MASTER_ENABLES | engine->breakpoints;
	u32 once = (steps ? TPB_BREAK_STEP_VALID : 0) | (pause ? TPB_BREAK_PAUSE : 0);

	if (engine->break_once)
		tpb_engine_write(engine, TPB_BREAK_CTRL, control);
	if (steps)
		tpb_engine_write(engine, TPB_BREAK_STEP, steps);
	if (once)
		tpb_engine_write(engine, TPB_BREAK_CTRL, control | once);
	engine->break_once = once;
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
	if (at && !tpb_reach_covers(&call->core->reach, start->addr, NEURON_TPB_INSTRUCTION_SIZE))
		return tpb_refuse(why, NEURON_TPB_WHY_REACH);

	if (engine->run == NEURON_TPB_RUN_STALLED)
		return tpb_refuse(why, NEURON_TPB_WHY_STALLED);
	if (engine->run == NEURON_TPB_RUN_IDLE && !at &&
	    tpb_core_has(call->core, NEURON_TPB_FEATURE_RUN_CONTROL))
		return tpb_refuse(why, NEURON_TPB_WHY_NEVER_STARTED);
	return tpb_run_check_stopped(engine, why);
}

static int tpb_run_request_start(struct tpb_call *call, void *arg)
{
	const struct tpb_nx_regs *nx = &call->core->arch->nx;
	const struct neuron_tpb_start *start = arg;
	struct tpb_engine *engine = call->engine;
	int err = tpb_run_check_start(call, start);

	if (err)
		return err;

	tpb_run_arm_once(engine, start->steps, start->hdr.flags & NEURON_TPB_START_PAUSE);
	if (start->hdr.flags & NEURON_TPB_START_AT) {
		tpb_write(&engine->regs, TPB_LR_PC_LO, lower_32_bits(start->addr));
		tpb_write(&engine->regs, TPB_LR_PC_HI, upper_32_bits(start->addr));
	}
	if (tpb_read(&engine->regs, nx->run_state))
		tpb_write(&engine->regs, nx->run_state, 0);
	tpb_write_once(&engine->regs, nx->start, TPB_START);
	engine->start.pending = true;
	engine->start.from_pause = engine->run == NEURON_TPB_RUN_PAUSED;
	engine->run = NEURON_TPB_RUN_RUNNING;
	tpb_events_hurry(call->core);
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
	int err = tpb_run_observe(engine);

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

	engine->halt = (struct tpb_halt_request){ .pending = true, .pc = tpb_run_read_pc(engine) };
	tpb_post(&engine->regs, TPB_NX_HALT_CTRL, TPB_HALT);
	engine->halt.arrived = tpb_read(&engine->regs, TPB_NX_HALT_CTRL) & TPB_HALT;
	return 0;
}

int tpb_ioctl_halt(struct tpb_call *call, void *arg)
{
	/* Another thread's start may be under way. */
	int err = tpb_gate_poll(call, tpb_run_request_halt, arg, ktime_get_ns() + ANSWER_LIMIT_NS,
				TASK_KILLABLE);

	if (err == -ETIMEDOUT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_HUNG);
	return err ?: tpb_run_await_answer(call);
}

static int tpb_run_stopped(struct tpb_call *call, void *arg)
{
	int err = tpb_run_observe(call->engine);

	return !err && call->engine->run == NEURON_TPB_RUN_RUNNING ? TPB_PENDING : err;
}

/* For a core as it was found, of which the driver remembers nothing. */
static enum neuron_tpb_run tpb_run_guess(const struct neuron_tpb_status *status)
{
	if (status->stall & TPB_STALL)
		return NEURON_TPB_RUN_STALLED;
	if (status->run_state & TPB_RUN_STATE_RUNNING)
		return NEURON_TPB_RUN_RUNNING;
	if (status->run_state == TPB_RUN_STATE_PAUSED)
		return NEURON_TPB_RUN_PAUSED;
	return status->run_state ? NEURON_TPB_RUN_STOPPED : NEURON_TPB_RUN_IDLE;
}

static int tpb_run_read_status(struct tpb_call *call, void *arg)
{
	const struct tpb_block regs = call->engine->regs;
	struct tpb_engine *engine = call->engine;
	struct neuron_tpb_status *status = arg;
	struct tpb_core *core = call->core;
	int err = tpb_run_observe(engine);

	if (err)
		return err;

	*status = (struct neuron_tpb_status){
		.hdr = status->hdr,
		.engine = status->engine,
		.timeout_ns = status->timeout_ns,
		.loaded = engine->loaded,
	};
	status->start_ctrl = tpb_read(&regs, core->arch->nx.start);
	status->run_state = tpb_read(&regs, core->arch->nx.run_state);
	status->pc = tpb_run_read_pc(engine);
	if (tpb_core_has(core, NEURON_TPB_FEATURE_REGISTERS)) {
		status->halt_ctrl = tpb_read(&regs, TPB_NX_HALT_CTRL);
		status->identity = tpb_read(&regs, TPB_LR_IDENTITY);
		status->decode_control = tpb_read(&regs, TPB_DECODE_CONTROL);
		status->breakpoint_ctrl = tpb_read(&regs, TPB_BREAK_CTRL);
	}
	if (tpb_engine_has_q7s(engine) && tpb_core_has(core, NEURON_TPB_FEATURE_Q7_CONTROL)) {
		status->q7_stall = tpb_read(&regs, TPB_Q7_RUN_STALL);
		status->q7_start_ctrl = tpb_read(&regs, TPB_Q7_START_CTRL);
		for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
			status->q7_run_state[q7] = tpb_read(&regs, TPB_Q7_RUN_STATE(q7));
	}
	status->stall = tpb_read(&regs, core->arch->nx.stall);
	status->run = core->state == NEURON_TPB_STATE_UNKNOWN ? tpb_run_guess(status) : engine->run;
	return 0;
}

static int tpb_run_await_status(struct tpb_call *call, void *arg)
{
	return tpb_gate_poll(call, tpb_run_stopped, NULL, call->deadline, TASK_INTERRUPTIBLE) ?:
		       tpb_call_gated(call, tpb_run_read_status, arg);
}

int tpb_ioctl_status(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_status *status = arg;

	if (status->timeout_ns)
		return tpb_call_timed(call, tpb_run_await_status, arg, status->timeout_ns);
	return tpb_call_gated(call, tpb_run_read_status, arg);
}
