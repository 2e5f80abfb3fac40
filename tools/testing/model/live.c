// SPDX-License-Identifier: GPL-2.0-only
/* The state that AWS's runtime leaves behind: engines that run on, and queues that still write. */
#include <string.h>

#include "../firmware/standin.h"
#include "blocks.h"
#include "notific.h"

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

static void load_q7(struct tpb *tpb)
{
	static const struct {
		struct standin_q7_header header;
		struct standin_q7_op op[3];
	} image = {
		{ .sentinel = STANDIN_SENTINEL_CLAIMED, .magic = STANDIN_Q7_MAGIC },
		{
			{ .code = Q7_POST, .y = 1 },
			{ .code = Q7_DELAY, .x = POST_INTERVAL_NS },
			{ .code = Q7_JUMP_EQ },
		},
	};

	memcpy(ram_of(tpb, BLOCK_DRAM, ENGINES), &image, sizeof(image));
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
	enum reach_arch arch = tpb->reach.arch;
	uint32_t program = index * STANDIN_SUNDA_PROGRAM_STRIDE;
	uint64_t sbuf = reach_tpb_address(arch, tpb->index, 0);
	uint64_t base = reach_tpb_address(arch, tpb->index,
					  tpb->chip->layout.gen.engine_base[index]);

	memcpy(&AT(tpb->slot, program), &wait, sizeof(wait));
	*ram_of(tpb, BLOCK_DRAM, index) = STANDIN_SENTINEL_CLAIMED;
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
		load_q7(tpb);
		for (enum engine_index engine = PE; engine < ENGINES; engine++)
			start_engine(tpb, engine);
	}
}
