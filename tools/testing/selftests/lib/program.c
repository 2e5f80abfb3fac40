// SPDX-License-Identifier: GPL-2.0-only
#include <sys/mman.h>

#include "program.h"

struct blob q7_image(const struct standin_q7_op *ops, size_t count)
{
	size_t size = sizeof(struct standin_q7_header) + (count + 1) * sizeof(*ops);
	struct standin_q7_header *header = zalloc(size);

	header->sentinel = STANDIN_SENTINEL;
	header->magic = STANDIN_Q7_MAGIC;
	memcpy(header + 1, ops, count * sizeof(*ops));
	return (struct blob){ (u32 *)header, size };
}

void start_q7s(const struct core *core, const struct standin_q7_op *ops, size_t count)
{
	DO(load_nx(core, POOL, stock_blob(POOL, NX_IRAM), stock_blob(POOL, NX_DRAM)));
	DO(load_q7(core, stock_blob(POOL, Q7_IRAM), q7_image(ops, count)));
	DO(release(core, POOL));
}

void start_posting(const struct core *core, u64 posts)
{
	const struct standin_q7_op ops[] = {
		{ Q7_ADD, .d = 1, .x = posts },
		{ Q7_POST, .a = Q7_PRID, .y = 1 },
		{ Q7_LOOP, .d = 1, .n = 1 },
	};

	START_Q7S(core, ops);
}

u32 q7_status(const struct core *core, int q7)
{
	return q7_word(core, q7, offsetof(struct standin_q7_header, status));
}

u32 q7_register(const struct core *core, int q7, int reg)
{
	return q7_word(core, q7, offsetof(struct standin_q7_header, reg[reg]));
}

void await_q7s(const struct core *core)
{
	for (int q7 = 0; q7 < Q7S; q7++)
		if (!EVENTUALLY(q7_status(core, q7) >= Q7_DONE) || q7_status(core, q7) != Q7_DONE)
			fail("Q7 %d of %s has status %u", q7, core->name, q7_status(core, q7));
}

static u32 program_offset(int engine)
{
	return engine * STANDIN_SUNDA_PROGRAM_STRIDE;
}

u64 put_program(const struct core *core, int engine, const struct standin_insn *insns, size_t count)
{
	size_t size = count * sizeof(*insns);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF + program_offset(engine), size);

	for (size_t i = 0; i < size / 4; i++) {
		u32 word;

		memcpy(&word, (const u8 *)insns + 4 * i, sizeof(word));
		store32(&sbuf[i], word);
	}
	munmap(sbuf, size);
	return core->info.sbuf_addr + program_offset(engine);
}

int start_program(const struct core *core, int engine)
{
	if (is_sunda(core->chip))
		return resume(core, engine);
	return start_at(core, engine, core->info.sbuf_addr + program_offset(engine));
}
