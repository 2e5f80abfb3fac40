// SPDX-License-Identifier: GPL-2.0-only
/* An engine's registers, and the order in which the host may write them. */
#include <string.h>

#include "../base/complaint.h"
#include "localreg.h"
#include "ram.h"

#define WINDOW_REGS(offset, writable) \
	REGS(WINDOW(0) + (offset), SOC_WINDOWS, WINDOW_STRIDE, writable, 0)
#define TENSOR_REGS(offset) REGS(0x5000 + (offset), 32, 0x20, ALL_BITS, 0)

/* Cayman's table is this one without its first row. */
static const struct reg mariana_regs[] = {
	REGS(ATOMIC_RDWR, 4 * 64, 0x10, ALL_BITS, 0),
	WINDOW_REGS(0, ALL_BITS),
	WINDOW_REGS(WINDOW_MASK, 0xfff00000),
	WINDOW_REGS(WINDOW_MASK + 4, 0xff),
	WINDOW_REGS(WINDOW_MATCH, 0xfff00000),
	WINDOW_REGS(WINDOW_MATCH + 4, 0xff),
	WINDOW_REGS(WINDOW_REPLACE, 0xfff00000),
	WINDOW_REGS(WINDOW_REPLACE + 4, 0x3ffffff),
	REG(NX_STALL, 0x1, 0x1),
	REG(NX_START, 0x1, 0),
	REGS(NX_RUN_STATE, 3, 4, ALL_BITS, 0), /* and the two DMA bases */
	REG(NX_HALT, 0x1, 0),
	REG(0x0018, 0xf, 0), /* intr_ctrl */
	REG(NX_INTR_INFO, ALL_BITS, 0),
	REGS(LR(0), 60, LR_STRIDE, ALL_BITS, 0),
	REG(Q7_STALL, 0xff, 0xff),
	REG(Q7_START, 0x1, 0),
	REGS(Q7_RUN_STATE(0), 17, 4, ALL_BITS, 0), /* and intr_ctrl, intr_info */
	REG(DECODE_CONTROL, 0x37ffff, 0x7ffc), /* with bit 21, which only firmware knows */
	REG(BREAK_CONTROL, 0x1ff, BREAK_MASTER_ENABLES),
	REGS(BREAK_STEP, 8, 4, ALL_BITS, 0), /* to the last breakpoint address */
	REG(0x4028, 0x3f3f3f3f, 0x03020100), /* profile_cam_search_vector */
	REG(0x402c, 0xff, 0x10), /* hw_decode_flush_cntr */
	REGS(0x4030, 2, 4, ALL_BITS, 0), /* spares */
	TENSOR_REGS(0x0),
	TENSOR_REGS(0x4),
	TENSOR_REGS(0x8),
	TENSOR_REGS(0xc),
	REG(0x6000, 0xffff, 0), /* queues of Q7 0 to 3 */
	REG(0x6004, 0xffffff, 0xb2924), /* timestamp step */
	{ 0 },
};

static const struct reg *const cayman_regs = &mariana_regs[1];

static const struct reg sunda_regs[] = {
	REG(SUNDA_STALL, 0x1, 0x1),
	REG(SUNDA_START, 0x1, 0),
	REG(SUNDA_RUN_STATE, ALL_BITS, 0),
	REGS(SUNDA_ENGINE_BASE, 2, 4, ALL_BITS, 0),
	REG(0x040, ALL_BITS, 0), /* dma_ctrl */
	REGS(0x058, 2, 4, ALL_BITS, 0), /* RX ring */
	REGS(0x070, 2, 4, ALL_BITS, 0), /* TX ring */
	REGS(SUNDA_SEQUENCER_WINDOW, 2, 4, ALL_BITS, 0),
	REGS(SUNDA_WINDOW(0), 16, 4, ALL_BITS, 0),
	REGS(SUNDA_WINDOW(SOC_SUNDA_TPB_WINDOW), 4, 4, ALL_BITS, 0),
	REG(0x804, ALL_BITS, 0), /* instr_dbg_ctrl */
	REGS(0x838, 6, 4, ALL_BITS, 0), /* q7_intr_info and the mailboxes */
	{ 0 },
};

static const struct reg *table_of(const struct tpb *tpb)
{
	if (is_sunda(tpb))
		return sunda_regs;
	return tpb->soc.arch == SOC_CAYMAN ? cayman_regs : mariana_regs;
}

static struct soc_fixed_window sunda_window(const struct engine *engine, unsigned int i)
{
	const uint32_t small = 0x1000000, large = 0x4000000;
	uint64_t target = regs_pair(engine->reg, SUNDA_WINDOW(i), 4);

	if (i < SOC_SUNDA_TPB_WINDOW)
		return (struct soc_fixed_window){ 0x04000000 + i * small, small, target };
	i -= SOC_SUNDA_TPB_WINDOW;
	return (struct soc_fixed_window){ 0x80000000 + i * large, large, target };
}

static void copy_windows(struct engine *engine)
{
	memcpy(engine->windows.window, &AT(engine->reg, WINDOW(0)), sizeof(engine->windows.window));
	for (unsigned int i = 0; i < SOC_SUNDA_WINDOWS; i++)
		engine->windows.sunda_window[i] = sunda_window(engine, i);
}

void localreg_reset(struct tpb *tpb, enum engine_index index)
{
	struct engine *engine = &tpb->engine[index];

	memset(engine, 0, sizeof(*engine));
	regs_reset(is_sunda(tpb) ? sunda_regs : cayman_regs, engine->reg);
	engine->windows.arch = tpb->soc.arch;
	copy_windows(engine);
	tpb->routes_version++;
}

_Static_assert(ATOMIC_RDWR + ATOMIC_VIEW_SIZE == ENGINE_REGS_SIZE, "the counters come last");

/* The four atomic arrays are taken to be views of the same 64 counters. */
static uint32_t *storage(struct engine *engine, uint32_t offset)
{
	if (offset >= ATOMIC_RDWR)
		offset = ATOMIC_RDWR + offset % ATOMIC_VIEW_SIZE;
	return &AT(engine->reg, offset);
}

uint32_t localreg_read(struct tpb *tpb, enum engine_index index, uint32_t offset)
{
	if (!regs_readable(tpb->chip, table_of(tpb), offset))
		return NO_ANSWER;
	/* Only bit 0 of this word is known. */
	if (is_sunda(tpb) && offset == SUNDA_STALL)
		return AT(tpb->engine[index].reg, offset) |
		       (tpb->chip->knobs.sunda_stall_bits & ~1u);
	return *storage(&tpb->engine[index], offset);
}

static uint32_t atomic_result(uint32_t offset, uint32_t old, uint32_t value)
{
	switch (offset - offset % ATOMIC_VIEW_SIZE) {
	case ATOMIC_INC:
		return old + value;
	case ATOMIC_DEC:
		return old - value;
	case ATOMIC_ADD_IF_ZERO:
		return old ? old : value;
	default:
		return value;
	}
}

/* A bit for each Q7, and bit 8 for NX. */
static unsigned int requesters(uint32_t control)
{
	if (control & WINDOW_NX_ONLY)
		return 0x100;
	if (control & WINDOW_SINGLE_Q7)
		return 1u << (control >> 4 & 7);
	return control & WINDOW_Q7_ONLY ? 0xff : 0x1ff;
}

static bool windows_overlap(const uint32_t *a, const uint32_t *b)
{
	uint64_t differ = regs_pair(a, WINDOW_MATCH, 4) ^ regs_pair(b, WINDOW_MATCH, 4);

	return (requesters(a[0]) & requesters(b[0])) &&
	       !(differ & regs_pair(a, WINDOW_MASK, 4) & regs_pair(b, WINDOW_MASK, 4));
}

static void check_new_window(struct chip *chip, const struct engine *engine, unsigned int index)
{
	const uint32_t *window = &AT(engine->reg, WINDOW(index));

	if ((window[0] & WINDOW_NX_ONLY) && (window[0] & WINDOW_Q7_ONLY))
		host_complain(chip, "window %u is dedicated to both NX and the Q7s", index);
	for (unsigned int other = 0; other < SOC_WINDOWS; other++)
		if (other != index && (engine->host_windows >> other & 1) &&
		    windows_overlap(window, &AT(engine->reg, WINDOW(other))))
			host_complain(chip, "window %u overlaps window %u", index, other);
}

/* Only the host's own windows are checked: it cannot know of those that firmware has set. */
static void window_written(struct chip *chip, struct engine *engine, uint32_t offset, uint32_t old)
{
	unsigned int index = (offset - WINDOW(0)) / WINDOW_STRIDE;
	uint32_t control = AT(engine->reg, WINDOW(index));
	uint64_t bit = 1ULL << index;

	if ((engine->host_windows & bit) && (control & WINDOW_VALID) &&
	    (offset != WINDOW(index) || control != old))
		host_complain(chip, "window %u is changed while it is valid", index);
	if (offset != WINDOW(index))
		return;
	engine->host_windows &= ~bit;
	if (!chip->access.active || !(control & WINDOW_VALID))
		return;
	engine->host_windows |= bit;
	check_new_window(chip, engine, index);
}

/* Returns the processors that the write releases. */
static uint32_t stall_written(struct chip *chip, uint32_t *reg, uint32_t old)
{
	if (*reg & ~old)
		host_complain(chip, "a released core is stalled again; only a reset goes back");
	*reg &= old;
	return old & ~*reg;
}

static void release_q7s(struct tpb *tpb, uint32_t q7s)
{
	if (q7s && !(tpb->released & 1u << POOL) && ram_has_sentinel(tpb, POOL))
		host_complain(tpb->chip, "the Q7s are released before their loaded NX");
	for (unsigned int q7 = 0; q7 < SOC_Q7S; q7++)
		if (q7s & 1u << q7)
			tpb->chip->wiring->release(tpb, ENGINES + q7);
}

static void breakpoints_written(struct chip *chip, struct engine *engine, uint32_t old)
{
	struct breakpoints *breakpoints = &engine->breakpoints;
	uint32_t control = AT(engine->reg, BREAK_CONTROL);

	if (~control & BREAK_MASTER_ENABLES)
		host_complain(chip, "a master enable of the breakpoints is cleared");
	if (control & ~old & BREAK_STEP_VALID)
		breakpoints->step_armed = true;
	for (unsigned int i = 0; i < 2; i++)
		if (!(control & BREAK_COUNT_VALID(i)))
			breakpoints->count[i] = 0;
}

static void register_written(struct tpb *tpb, enum engine_index index, uint32_t offset,
			     uint32_t old)
{
	struct engine *engine = &tpb->engine[index];
	uint32_t *reg = &AT(engine->reg, offset);
	struct chip *chip = tpb->chip;

	switch (offset) {
	case NX_STALL:
		if (stall_written(chip, reg, old))
			tpb->chip->wiring->release(tpb, index);
		break;
	case Q7_STALL:
		if (index == POOL)
			release_q7s(tpb, stall_written(chip, reg, old));
		else if (*reg != old)
			host_complain(chip, "only POOL has Q7s");
		break;
	case NX_HALT:
		if (old && !*reg) {
			host_complain(chip, "withdrawing a halt request kills firmware");
			engine->state = NX_INERT;
		}
		break;
	case NX_INTR_INFO:
		host_complain(chip, "firmware dispatches on intr_info; the host must not write it");
		break;
	case DECODE_CONTROL:
		if (tpb->released & 1u << index)
			host_complain(chip, "hw_decode.control is firmware's after the release");
		break;
	case BREAK_CONTROL:
		breakpoints_written(chip, engine, old);
		break;
	default:
		if (offset >= WINDOW(0) && offset < WINDOW(SOC_WINDOWS))
			window_written(chip, engine, offset, old);
	}
}

static void sunda_register_written(struct tpb *tpb, enum engine_index index, uint32_t offset,
				   uint32_t old)
{
	if (offset != SUNDA_STALL ||
	    !stall_written(tpb->chip, &AT(tpb->engine[index].reg, offset), old))
		return;
	tpb->chip->wiring->release(tpb, index);
	if (index == POOL)
		release_q7s(tpb, 0xff);
}

void localreg_write(struct tpb *tpb, enum engine_index index, uint32_t offset, uint32_t value)
{
	uint32_t *reg, old;

	if (!regs_accept(tpb->chip, table_of(tpb), offset, &value))
		return;
	reg = storage(&tpb->engine[index], offset);
	old = *reg;
	*reg = atomic_result(offset, old, value);
	if (is_sunda(tpb))
		sunda_register_written(tpb, index, offset, old);
	else if (offset < ATOMIC_RDWR)
		register_written(tpb, index, offset, old);
	copy_windows(&tpb->engine[index]);
	tpb->routes_version++;
	tpb->chip->wiring->wake(tpb);
}
