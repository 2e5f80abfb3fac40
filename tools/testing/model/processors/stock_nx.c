// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in for stock NX firmware: boot, start, stop, and programs in SBUF. */
#include <inttypes.h>
#include <string.h>

#include "../../firmware/standin.h"
#include "../base/complaint.h"
#include "../blocks/evtsem.h"
#include "../blocks/localreg.h"
#include "../blocks/ram.h"
#include "../blocks/tpbfile.h"
#include "processor.h"

#define INSN_SIZE	  sizeof(struct standin_insn)
#define CACHE_SIZE	  32768
#define WORK_OF_STEP_NS	  400
#define IDENTITY_IN_TPB	  0x10000u
#define IDENTITY_ON_DIE_0 0x100u

enum run_state {
	RUN_STATE_RUNNING = 1,
	RUN_STATE_PAUSED = 2
};

static uint32_t *run_state(struct tpb *tpb, struct engine *engine)
{
	return &AT(engine->reg, is_sunda(tpb) ? SUNDA_RUN_STATE : NX_RUN_STATE);
}

static void stop(struct tpb *tpb, enum engine_index index, enum standin_stop_reason reason)
{
	struct engine *engine = &tpb->engine[index];

	if (!is_sunda(tpb)) {
		AT(engine->reg, LR_PC) = engine->pc;
		AT(engine->reg, LR_PC + LR_STRIDE) = engine->pc >> 32;
	}
	AT(ram_of(tpb, BLOCK_DRAM, index), STANDIN_NX_STOP_REASON) = reason;
	*run_state(tpb, engine) = STANDIN_STOP_MARKER;
	engine->state = reason == STOP_FAULT ? NX_INERT : NX_IDLE;
	if (reason == STOP_FAULT)
		report_error(tpb, ERROR_SEQUENCER_FATAL, index, engine->pc);
}

static bool boot_values_are_good(struct tpb *tpb, enum engine_index index)
{
	const uint32_t *reg = tpb->engine[index].reg;
	uint32_t block_size = AT(reg, LR_BLOCK_SIZE);
	uint64_t base = is_sunda(tpb) ? regs_pair(reg, SUNDA_ENGINE_BASE, 4) :
					regs_pair(reg, LR_ENGINE_BASE, LR_STRIDE);
	uint64_t expected = soc_tpb_address(tpb->soc.arch, tpb->index,
					    tpb->chip->layout.gen.engine_base[index]);

	if (base != expected) {
		host_complain(tpb->chip, "firmware dies: engine base 0x%" PRIx64 ", not 0x%" PRIx64,
			      base, expected);
		return false;
	}
	if (!is_sunda(tpb) && (!block_size || CACHE_SIZE % block_size)) {
		host_complain(tpb->chip, "firmware dies: cache block size %u", block_size);
		return false;
	}
	return true;
}

static void come_up(struct tpb *tpb, enum engine_index index)
{
	uint32_t *reg = tpb->engine[index].reg;

	tpb->engine[index].state = NX_IDLE;
	if (is_sunda(tpb))
		return;
	if (!(AT(reg, DECODE_CONTROL) & DECODE_DISABLED)) {
		ram_check_loaded(tpb, BLOCK_CAM, index);
		ram_check_loaded(tpb, BLOCK_TABLE, index);
		if (index == SP)
			host_complain(tpb->chip, "SP is released with hardware decode on");
	}
	AT(reg, DECODE_CONTROL) &= ~DECODE_BLOCK_MASK;
	AT(reg, DECODE_CONTROL) |= (AT(reg, LR_BLOCK_SIZE) - 1) << 2;
	AT(reg, LR_IDENTITY) = IDENTITY_IN_TPB | (layout_die(tpb->index) ? 0 : IDENTITY_ON_DIE_0) |
			       index;
}

static void boot(struct processor *processor)
{
	if (boot_values_are_good(processor->tpb, engine_of(processor)))
		come_up(processor->tpb, engine_of(processor));
	else
		stop(processor->tpb, engine_of(processor), STOP_FAULT);
}

static void sample_breakpoints(struct engine *engine)
{
	struct breakpoints *b = &engine->breakpoints;

	b->control = AT(engine->reg, BREAK_CONTROL);
	b->match = AT(engine->reg, BREAK_MATCH);
	for (unsigned int i = 0; i < 2; i++) {
		b->threshold[i] = AT(engine->reg, BREAK_COUNT(i));
		b->address[i] = regs_pair(engine->reg, BREAK_ADDRESS(i), 4);
	}
	if (!(b->control & BREAK_STEP_VALID))
		b->steps_left = 0;
	else if (b->step_armed)
		b->steps_left = AT(engine->reg, BREAK_STEP);
	b->step_armed = false;
}

static uint64_t start_address(const struct tpb *tpb, enum engine_index index)
{
	const uint32_t *reg = tpb->engine[index].reg;

	if (!is_sunda(tpb))
		return regs_pair(reg, LR_PC, LR_STRIDE);
	return regs_pair(reg, SUNDA_SEQUENCER_WINDOW, 4) + index * STANDIN_SUNDA_PROGRAM_STRIDE;
}

static bool acknowledge_start(struct tpb *tpb, enum engine_index index, uint64_t now_ns)
{
	struct engine *engine = &tpb->engine[index];
	uint32_t *start = &AT(engine->reg, is_sunda(tpb) ? SUNDA_START : NX_START);

	if (!*start)
		return false;
	*start = 0;
	sample_breakpoints(engine);
	/* After a pause it goes on at once, and leaves run_state as it is. */
	if (engine->state == NX_PAUSED) {
		engine->state = NX_RUNNING;
		return true;
	}
	engine->pc = start_address(tpb, index);
	engine->state = NX_STARTING;
	engine->running_from_ns = now_ns + tpb->chip->knobs.start_delay_us * 1000;
	return true;
}

static void begin_running(struct tpb *tpb, enum engine_index index)
{
	struct engine *engine = &tpb->engine[index];

	engine->state = NX_RUNNING;
	*run_state(tpb, engine) = RUN_STATE_RUNNING;
	if (index == POOL && !is_sunda(tpb))
		localreg_write(tpb, POOL, Q7_START, 1);
}

/* Counts the instruction at @pc, and stops the engine behind it if a breakpoint says so. */
static void check_breakpoints(struct tpb *tpb, enum engine_index index, uint64_t pc, uint8_t opcode)
{
	struct engine *engine = &tpb->engine[index];
	struct breakpoints *b = &engine->breakpoints;
	bool hit = (b->control | AT(engine->reg, BREAK_CONTROL)) & BREAK_PAUSE_NOW;
	bool stepped = b->steps_left && !--b->steps_left;

	for (unsigned int i = 0; i < 2; i++) {
		uint8_t mask = b->match >> 16 * i, wanted = b->match >> (16 * i + 8);

		if ((b->control & BREAK_ADDRESS_VALID(i)) && pc == b->address[i])
			hit = true;
		if ((b->control & BREAK_COUNT_VALID(i)) && (opcode & mask) == wanted &&
		    ++b->count[i] == b->threshold[i])
			hit = true;
	}
	if (hit || stepped)
		stop(tpb, index, hit ? STOP_BREAKPOINT : STOP_STEP);
}

static bool fetch(struct tpb *tpb, uint64_t pc, struct standin_insn *insn)
{
	uint64_t offset = pc - soc_tpb_address(tpb->soc.arch, tpb->index, 0);

	if (offset >= SBUF_SIZE || offset % INSN_SIZE)
		return false;
	memcpy(insn, &AT(tpb->slot, offset), INSN_SIZE);
	if (insn->opcode == INSN_END)
		return true;
	return insn->words == INSN_WORDS && insn->opcode != INSN_FAULT &&
	       (insn->opcode != INSN_SEMAPHORE || insn->wait_mode == INSN_WAIT_NONE ||
		insn->wait_mode == INSN_WAIT_GE);
}

static bool must_wait(struct tpb *tpb, const struct standin_insn *insn)
{
	if (insn->opcode != INSN_SEMAPHORE || insn->wait_mode == INSN_WAIT_NONE ||
	    tpb->semaphore[insn->wait_index] >= insn->threshold)
		return tpb->notific.stalling;
	tpb->schedule.watches_evt_sem = true;
	return true;
}

static void execute(struct tpb *tpb, enum engine_index index, const struct standin_insn *insn)
{
	struct engine *engine = &tpb->engine[index];
	uint64_t pc = engine->pc;

	if (insn->report & INSN_REPORT_START)
		report_insn(tpb, index, RECORD_START, pc, insn->hint, 0);
	if (insn->opcode == INSN_NOTIFY)
		report_insn(tpb, index, RECORD_EXPLICIT, pc, insn->hint, insn->value);
	if (insn->opcode == INSN_SEMAPHORE &&
	    !evtsem_update(tpb, index, insn->update_mode, insn->update_index, insn->value)) {
		stop(tpb, index, STOP_FAULT);
		return;
	}
	if (insn->report & INSN_REPORT_END)
		report_insn(tpb, index, RECORD_END, pc, insn->hint, 0);

	engine->pc += INSN_SIZE * (insn->opcode == INSN_JUMP ? (int32_t)insn->value : 1);
	if (insn->opcode == INSN_END || insn->opcode == INSN_HALT) {
		stop(tpb, index, insn->opcode == INSN_END ? STOP_END : STOP_HALT_INSN);
		return;
	}
	if (insn->opcode == INSN_PAUSE) {
		engine->state = NX_PAUSED;
		*run_state(tpb, engine) = RUN_STATE_PAUSED;
	}
	check_breakpoints(tpb, index, pc, insn->opcode);
}

/* An instruction that waits has not begun, so a halt or a pause can still come before it. */
static bool step(struct tpb *tpb, enum engine_index index)
{
	struct engine *engine = &tpb->engine[index];
	struct standin_insn insn;

	if (!is_sunda(tpb) && AT(engine->reg, NX_HALT)) {
		AT(engine->reg, NX_HALT) = 0;
		stop(tpb, index, STOP_HOST);
	} else if (!fetch(tpb, engine->pc, &insn)) {
		stop(tpb, index, STOP_FAULT);
	} else if (!must_wait(tpb, &insn)) {
		execute(tpb, index, &insn);
	} else if (AT(engine->reg, BREAK_CONTROL) & BREAK_PAUSE_NOW) {
		stop(tpb, index, STOP_BREAKPOINT);
	} else {
		return false;
	}
	return true;
}

static struct turn take_turn(struct processor *processor, uint64_t now_ns)
{
	const struct turn goes_on = { WORK_OF_STEP_NS, now_ns }, waits = { 0, NEVER };
	enum engine_index index = engine_of(processor);
	struct tpb *tpb = processor->tpb;
	const struct engine *engine = &tpb->engine[index];

	switch (engine->state) {
	case NX_INERT:
		return waits;
	case NX_STARTING:
		if (now_ns < engine->running_from_ns)
			return (struct turn){ 0, engine->running_from_ns };
		begin_running(tpb, index);
		return goes_on;
	case NX_RUNNING:
		return step(tpb, index) ? goes_on : waits;
	default:
		return acknowledge_start(tpb, index, now_ns) ? goes_on : waits;
	}
}

const struct processor_ops stock_nx_ops = { boot, take_turn };
