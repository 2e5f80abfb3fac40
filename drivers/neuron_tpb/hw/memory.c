// SPDX-License-Identifier: GPL-2.0-only
/* Unlike memcpy_toio() and its kin, these keep to 32-bit accesses and survive a passing fault. */

#include <linux/sched.h>

#include "compat.h"
#include "hw/memory.h"

#define WORD sizeof(u32)
/* Between two chances for other tasks to run; each read is a round trip to the device */
#define READ_BYTES  SZ_1K
#define WRITE_BYTES SZ_4K

/* What to write: the bytes at @data, or else @value in each */
struct tpb_content {
	const u8 *data;
	u8 value;
};

static u32 tpb_memory_load(const struct tpb_memory *memory, const void __iomem *at)
{
	u32 word = readl_relaxed(at);

	return unlikely(word == U32_MAX) && !tpb_link_check(memory->link) ? readl_relaxed(at) :
									    word;
}

/* How many bytes from @done on can be handled alike: whole words, or else a part of one */
static size_t tpb_memory_run(const struct tpb_memory *memory, size_t done, size_t limit)
{
	size_t skipped = (__force unsigned long)(memory->at + done) % WORD;
	size_t left = memory->size - done;

	if (skipped || left < WORD)
		return min(left, WORD - skipped);
	return min(round_down(left, WORD), limit);
}

void tpb_memory_read(const struct tpb_memory *memory, void *data)
{
	for (size_t done = 0, run; done < memory->size && !tpb_link_error(memory->link);
	     done += run) {
		const void __iomem *from = memory->at + done;

		run = tpb_memory_run(memory, done, READ_BYTES);
		if (run < WORD) {
			size_t skipped = (__force unsigned long)from % WORD;
			__le32 word = cpu_to_le32(tpb_memory_load(memory, from - skipped));

			memcpy(data + done, (u8 *)&word + skipped, run);
			continue;
		}
		for (size_t i = 0; i < run; i += WORD)
			put_unaligned_le32(tpb_memory_load(memory, from + i), data + done + i);
		if (run == READ_BYTES)
			cond_resched();
	}
}

static void tpb_memory_patch(const struct tpb_memory *memory, size_t done, size_t run,
			     struct tpb_content content)
{
	size_t skipped = (__force unsigned long)(memory->at + done) % WORD;
	void __iomem *to = memory->at + done - skipped;
	__le32 word = cpu_to_le32(tpb_memory_load(memory, to));

	if (content.data)
		memcpy((u8 *)&word + skipped, content.data + done, run);
	else
		memset((u8 *)&word + skipped, content.value, run);
	if (!tpb_link_error(memory->link))
		writel_relaxed(le32_to_cpu(word), to);
}

static void tpb_memory_post(const struct tpb_memory *memory, struct tpb_content content)
{
	for (size_t done = 0, run; done < memory->size; done += run) {
		void __iomem *to = memory->at + done;

		run = tpb_memory_run(memory, done, WRITE_BYTES);
		if (run < WORD)
			tpb_memory_patch(memory, done, run, content);
		else if (content.data)
			for (size_t i = 0; i < run; i += WORD)
				writel_relaxed(get_unaligned_le32(content.data + done + i), to + i);
		else
			for (size_t i = 0; i < run; i += WORD)
				writel_relaxed(content.value * 0x01010101U, to + i);
		if (run == WRITE_BYTES)
			cond_resched();
	}

	if (memory->combining) {
		void __iomem *last = memory->at + memory->size - 1;

		/* Empties the write-combining buffers. The read then waits for the writes. */
		mb();
		readl(last - (__force unsigned long)last % WORD);
	}
}

void tpb_memory_write(const struct tpb_memory *memory, const void *data)
{
	tpb_twice(memory->link)
		tpb_memory_post(memory, (struct tpb_content){ .data = data });
}

/* For words that running firmware may take and clear */
void tpb_memory_write_once(const struct tpb_memory *memory, const void *data)
{
	if (tpb_link_error(memory->link))
		return;
	tpb_memory_post(memory, (struct tpb_content){ .data = data });
	tpb_link_check(memory->link);
}

void tpb_memory_fill(const struct tpb_memory *memory, u8 value)
{
	tpb_twice(memory->link)
		tpb_memory_post(memory, (struct tpb_content){ .value = value });
}
