// SPDX-License-Identifier: GPL-2.0-only
/* Starting, halting and watching programs, without the writes that kill firmware. */

#include <linux/ktime.h>

#include "hw/regs.h"
#include "hw/run.h"

/* How long firmware has, after clearing a halt request, to save the PC and show the stop */
#define FOLLOW_UP_NS (100 * NSEC_PER_MSEC)

u64 tpb_run_read_pc(const struct tpb_engine *engine)
{
	if (!tpb_engine_has(engine, NEURON_TPB_FEATURE_RUN_CONTROL))
		return 0;
	return (u64)tpb_read(&engine->regs, TPB_LR_PC_HI) << 32 |
	       tpb_read(&engine->regs, TPB_LR_PC_LO);
}

/* For a core as it was found, of which the driver remembers nothing. */
enum neuron_tpb_run tpb_run_guess(const struct neuron_tpb_status *status)
{
	if (status->stall & TPB_STALL)
		return NEURON_TPB_RUN_STALLED;
	if (status->run_state & TPB_RUN_STATE_RUNNING)
		return NEURON_TPB_RUN_RUNNING;
	if (status->run_state == TPB_RUN_STATE_PAUSED)
		return NEURON_TPB_RUN_PAUSED;
	return status->run_state ? NEURON_TPB_RUN_STOPPED : NEURON_TPB_RUN_IDLE;
}

void tpb_run_read_registers(const struct tpb_engine *engine, struct neuron_tpb_status *status)
{
	const struct tpb_block regs = engine->regs;

	status->start_ctrl = tpb_read(&regs, engine->arch->nx.start);
	status->run_state = tpb_read(&regs, engine->arch->nx.run_state);
	status->pc = tpb_run_read_pc(engine);
	if (tpb_engine_has(engine, NEURON_TPB_FEATURE_REGISTERS)) {
		status->halt_ctrl = tpb_read(&regs, TPB_NX_HALT_CTRL);
		status->identity = tpb_read(&regs, TPB_LR_IDENTITY);
		status->decode_control = tpb_read(&regs, TPB_DECODE_CONTROL);
		status->breakpoint_ctrl = tpb_read(&regs, TPB_BREAK_CTRL);
	}
	if (tpb_engine_has_q7s(engine) && tpb_engine_has(engine, NEURON_TPB_FEATURE_Q7_CONTROL)) {
		status->q7_stall = tpb_read(&regs, TPB_Q7_RUN_STALL);
		status->q7_start_ctrl = tpb_read(&regs, TPB_Q7_START_CTRL);
		for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
			status->q7_run_state[q7] = tpb_read(&regs, TPB_Q7_RUN_STATE(q7));
	}
	status->stall = tpb_read(&regs, engine->arch->nx.stall);
}

/* A start sets run_state to 0, so that an earlier stop cannot pass for the end of this run. */
static bool tpb_run_state_stopped(u32 run_state)
{
	return run_state && !(run_state & TPB_RUN_STATE_RUNNING);
}

static bool tpb_run_start_taken(const struct tpb_engine *engine)
{
	const struct tpb_nx_regs *nx = &engine->arch->nx;

	return !(tpb_read(&engine->regs, nx->start) & TPB_START) &&
	       (engine->start.from_pause || tpb_read(&engine->regs, nx->run_state));
}

/*
 * Firmware has cleared the halt request, but run_state shows no stop. The sources disagree on
 * whether it ever will, so after a short wait this counts as a halt. A request whose write was
 * dropped also reads as clear, so it must have been seen set, or the saved PC must have moved.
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

/* Updates what is known of a started engine. Returns true, with @run_state, once for each stop. */
bool tpb_run_observe(struct tpb_engine *engine, u32 *run_state)
{
	bool stopped;

	if (engine->start.pending) {
		if (!tpb_run_start_taken(engine))
			return false;
		engine->start.pending = false;
		engine->run = NEURON_TPB_RUN_RUNNING;
	}

	*run_state = tpb_read(&engine->regs, engine->arch->nx.run_state);
	stopped = tpb_run_state_stopped(*run_state);
	if (engine->halt.pending && !(tpb_read(&engine->regs, TPB_NX_HALT_CTRL) & TPB_HALT)) {
		if (!stopped && !tpb_run_halted_silently(engine))
			return false;
		engine->halt.pending = false;
		engine->run = NEURON_TPB_RUN_HALTED;
		return true;
	}

	if (stopped)
		engine->run = *run_state == TPB_RUN_STATE_PAUSED ? NEURON_TPB_RUN_PAUSED :
								   NEURON_TPB_RUN_STOPPED;
	return stopped;
}

static u32 tpb_break_control_bits(u32 breaks)
{
	u32 bits = 0;

	for (unsigned int n = 0; n < TPB_BREAK_UNITS; n++)
		bits |= (breaks & TPB_ADDR_BREAK(n) ? TPB_BREAK_ADDR_VALID(n) : 0) |
			(breaks & TPB_COUNT_BREAK(n) ? TPB_BREAK_COUNT_VALID(n) : 0);
	return bits;
}

/* For an engine that has no program running, and a request that has been checked. */
void tpb_run_set_breaks(struct tpb_engine *engine, const struct neuron_tpb_break_set *set)
{
	/* Each goes off before it changes, which also returns a counter to 0. */
	engine->breakpoints &= ~tpb_break_control_bits(set->arm | set->disarm);
	engine->break_once = false;
	tpb_engine_write(engine, TPB_BREAK_CTRL, TPB_BREAK_MASTER_ENABLES | engine->breakpoints);
	if (!set->arm)
		return;

	for (unsigned int n = 0; n < TPB_BREAK_UNITS; n++) {
		if (set->arm & TPB_ADDR_BREAK(n)) {
			tpb_engine_write(engine, TPB_BREAK_ADDR_LO(n), lower_32_bits(set->addr[n]));
			tpb_engine_write(engine, TPB_BREAK_ADDR_HI(n), upper_32_bits(set->addr[n]));
		}
		if (set->arm & TPB_COUNT_BREAK(n)) {
			u32 mask = TPB_BREAK_MATCH_MASK(n), opcode = TPB_BREAK_MATCH_OPCODE(n);
			u32 match = (u32)set->mask[n] << __ffs(mask);

			match |= (u32)set->opcode[n] << __ffs(opcode);
			tpb_update(&engine->regs, TPB_BREAK_MATCH, mask | opcode, match);
			tpb_engine_write(engine, TPB_BREAK_COUNT(n), set->count[n]);
		}
	}
	engine->breakpoints |= tpb_break_control_bits(set->arm);
	tpb_engine_write(engine, TPB_BREAK_CTRL, TPB_BREAK_MASTER_ENABLES | engine->breakpoints);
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

/* For an engine that has been released and has no program running. Without @addr it resumes. */
void tpb_run_start(struct tpb_engine *engine, const u64 *addr, u32 steps, bool pause)
{
	const struct tpb_nx_regs *nx = &engine->arch->nx;

	tpb_run_arm_once(engine, steps, pause);
	if (addr) {
		tpb_write(&engine->regs, TPB_LR_PC_LO, lower_32_bits(*addr));
		tpb_write(&engine->regs, TPB_LR_PC_HI, upper_32_bits(*addr));
	}
	if (tpb_read(&engine->regs, nx->run_state))
		tpb_write(&engine->regs, nx->run_state, 0);
	tpb_write_once(&engine->regs, nx->start, TPB_START);
	engine->start.pending = true;
	engine->start.from_pause = engine->run == NEURON_TPB_RUN_PAUSED;
	engine->run = NEURON_TPB_RUN_RUNNING;
}

/* For a program that is running. */
void tpb_run_halt(struct tpb_engine *engine)
{
	engine->halt = (struct tpb_halt_request){ .pending = true, .pc = tpb_run_read_pc(engine) };
	tpb_post(&engine->regs, TPB_NX_HALT_CTRL, TPB_HALT);
	engine->halt.arrived = tpb_read(&engine->regs, TPB_NX_HALT_CTRL) & TPB_HALT;
}
