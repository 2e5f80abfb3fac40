// SPDX-License-Identifier: GPL-2.0-only
/* The state that AWS's runtime leaves behind: engines that run on, and queues that still write. */
#include <string.h>

#include "../../firmware/standin.h"
#include "../blocks/evtsem.h"
#include "../blocks/localreg.h"
#include "../blocks/notific.h"
#include "../blocks/ram.h"
#include "../blocks/tpbfile.h"
#include "../processors/processor.h"
#include "live.h"

#define QUEUE		 4
#define RING_SIZE	 0x1000
#define RING_ADDRESS	 0xa0000 /* the legacy video hole, where a guest keeps nothing */
#define POST_INTERVAL_NS 1000000

static void start_queue(struct tpb *tpb)
{
	uint64_t host_bit = 1ULL << (is_sunda(tpb) ? 44 : 46);

	notific_write(tpb, NQ_BASE(QUEUE), RING_ADDRESS + tpb->index * RING_SIZE);
	notific_write(tpb, NQ_BASE(QUEUE) + 4, host_bit >> 32);
	notific_write(tpb, NQ_SIZE(QUEUE), RING_SIZE);
	notific_write(tpb, NQ_OVERWRITE, 1u << QUEUE);
	notific_write(tpb, NQ_BUFFER_ENABLE, ALL_BITS);
	notific_write(tpb, NQ_BUFFER_ENABLE + 4, ALL_BITS);
	notific_write(tpb, NQ_ENABLE, 1u << QUEUE);
	tpbfile_write(tpb, FILE_ROUTE(2), QUEUE << 16);
	tpbfile_write(tpb, FILE_NOTIFY, 1);
	tpb->notific.left_running = true;
}

/* Q7 0 is in the middle of some work, which adds 1 to semaphore 0 at each interval. */
static struct turn post(struct processor *processor, uint64_t now_ns)
{
	if (now_ns < processor->due_ns)
		return (struct turn){ 0, processor->due_ns };
	evtsem_update(processor->tpb, BUS_MASTER, INSN_SEM_ADD, 0, 1);
	return (struct turn){ 0, now_ns + POST_INTERVAL_NS };
}

static void keep_q7_busy(struct tpb *tpb)
{
	static const struct processor_ops posting_ops = { .take_turn = post };

	tpb->processor[ENGINES].ops = &posting_ops;
	tpb->processor[ENGINES].due_ns = 0;
}

static void write_pair(struct tpb *tpb, enum engine_index index, uint32_t low, int step,
		       uint64_t value)
{
	localreg_write(tpb, index, low, value);
	localreg_write(tpb, index, low + step, value >> 32);
}

/* Its program waits for a semaphore that nobody posts. */
static void start_engine(struct tpb *tpb, enum engine_index index)
{
	static const struct standin_insn wait = {
		.opcode = INSN_SEMAPHORE,
		.words = INSN_WORDS,
		.wait_mode = INSN_WAIT_GE,
		.wait_index = 255,
		.threshold = UINT32_MAX,
	};
	enum soc_arch arch = tpb->soc.arch;
	uint32_t program = index * STANDIN_SUNDA_PROGRAM_STRIDE;
	uint64_t sbuf = soc_tpb_address(arch, tpb->index, 0);
	uint64_t base = soc_tpb_address(arch, tpb->index, tpb->chip->layout.gen.engine_base[index]);

	memcpy(&AT(tpb->slot, program), &wait, sizeof(wait));
	if (is_sunda(tpb)) {
		write_pair(tpb, index, SUNDA_ENGINE_BASE, 4, base);
		write_pair(tpb, index, SUNDA_SEQUENCER_WINDOW, 4, sbuf);
		localreg_write(tpb, index, SUNDA_STALL, 0);
		localreg_write(tpb, index, SUNDA_START, 1);
		return;
	}
	write_pair(tpb, index, LR_ENGINE_BASE, LR_STRIDE, base);
	write_pair(tpb, index, LR_PC, LR_STRIDE, sbuf + program);
	localreg_write(tpb, index, LR_BLOCK_SIZE, 8192);
	localreg_write(tpb, index, NX_STALL, 0);
	localreg_write(tpb, index, NX_START, 1);
	if (index == POOL)
		localreg_write(tpb, index, Q7_STALL, 0);
}

void live_start(struct chip *chip)
{
	for_each_tpb(chip, tpb) {
		start_queue(tpb);
		for (unsigned int owner = 0; owner < OWNERS; owner++)
			*ram_of(tpb, BLOCK_DRAM, owner) = STANDIN_SENTINEL_CLAIMED;
		for (enum engine_index engine = PE; engine < ENGINES; engine++)
			start_engine(tpb, engine);
		keep_q7_busy(tpb);
	}
}
