// SPDX-License-Identifier: GPL-2.0-only
/* BAR0: counts, checks and logs the host's accesses on their way to the bus. */
#include <inttypes.h>
#include <string.h>

#include "../base/complaint.h"
#include "../bus/dispatch.h"
#include "chip.h"
#include "glitch.h"

static const char in_gap[] = "no source shows memory in the gaps between partitions";

static bool is_engine_memory(enum block_kind kind)
{
	return kind >= BLOCK_IRAM && kind < BLOCK_LOCAL_REG;
}

void chip_touch_gap(struct chip *chip, uint32_t offset)
{
	char place[64];

	layout_describe(&chip->layout, offset, place, sizeof(place));
	chip_complain(chip, "access to the page at 0x%08x (%s): %s", offset, place, in_gap);
}

/* Counts and checks the host's access; false if the chip does not see it. */
static bool begin_access(struct chip *chip, const struct block *block, unsigned int size)
{
	/* Owners map these, so the driver has no say in how they are accessed. */
	bool any_width = block->kind == BLOCK_EVT_SEM || block->kind == BLOCK_SBUF;

	glitch_begin_access(chip, chip->access.offset, size, block->kind < BLOCK_LOCAL_REG);
	if (block->kind != BLOCK_SBUF) {
		++*(chip->access.write ? &chip->counters.mmio_writes : &chip->counters.mmio_reads);
		if (block->tpb >= 0)
			chip->counters.accesses_of[block->tpb]++;
	} else if (chip->knobs.count_memory) {
		++*(chip->access.write ? &chip->counters.memory_writes :
					 &chip->counters.memory_reads);
	}
	if (chip->access.write && layout_is_assumed(&chip->layout, block))
		chip->counters.assumed_writes++;
	if (chip->powered_down)
		host_complain(chip, "the function is in D3hot");
	if (block->kind == BLOCK_PSUM)
		host_complain(chip, "only the engines can access PSUM");
	if (block->kind == BLOCK_SBUF && layout_in_sbuf_gap(&chip->layout, block->offset))
		host_complain(chip, "%s", in_gap);
	if (!any_width && (size != 4 || chip->access.offset % 4))
		host_complain(chip, "%u bytes; only aligned 32-bit accesses are defined", size);
	chip->lost_accesses += !chip_answers(chip);
	return chip_answers(chip);
}

static void end_access(struct chip *chip, const struct block *block, uint64_t value)
{
	if (chip->config.mmio_log && block->kind != BLOCK_SBUF)
		fprintf(chip->config.mmio_log, "%c 0x%08x 0x%08" PRIx64 "\n",
			chip->access.write ? 'W' : 'R', chip->access.offset, value);
	chip->access.active = false;
	glitch_end_access(chip);
}

static char *sbuf_byte(struct chip *chip, const struct block *block)
{
	return (char *)chip->tpb[block->tpb].slot + chip->access.offset % SLOT_SIZE;
}

/* An access of another width acts on whole words, with zeros for the rest. */
static uint64_t read_sized(struct chip *chip, const struct block *block, unsigned int size)
{
	uint32_t offset = chip->access.offset, word = offset & ~3u;
	uint64_t value = 0;

	if (block->kind == BLOCK_SBUF) {
		memcpy(&value, sbuf_byte(chip, block), size);
		return value;
	}
	value = dispatch_read_block(chip, block, word);
	if (size > 4)
		value |= (uint64_t)dispatch_read(chip, word + 4) << 32;
	return value >> offset % 4 * 8;
}

static void write_sized(struct chip *chip, const struct block *block, unsigned int size)
{
	uint32_t offset = chip->access.offset, word = offset & ~3u;
	uint64_t value = chip->access.value;

	if (block->kind == BLOCK_SBUF) {
		memcpy(sbuf_byte(chip, block), &value, size);
		return;
	}
	dispatch_write_block(chip, block, word, value << offset % 4 * 8);
	if (size > 4)
		dispatch_write(chip, word + 4, value >> 32);
}

uint64_t chip_read(struct chip *chip, uint32_t offset, unsigned int size)
{
	struct block block = layout_decode(&chip->layout, offset & ~3u);
	uint64_t value = UINT64_MAX;

	chip->access = (struct host_access){ .active = true, .offset = offset };
	if (begin_access(chip, &block, size))
		value = read_sized(chip, &block, size);
	value &= UINT64_MAX >> (64 - 8 * size);
	end_access(chip, &block, value);
	return value;
}

static __attribute__((noinline)) void write_checked(struct chip *chip, uint32_t offset,
						    uint64_t value, unsigned int size)
{
	struct block block = layout_decode(&chip->layout, offset & ~3u);

	chip->access = (struct host_access){ true, true, offset, value };
	if (begin_access(chip, &block, size))
		write_sized(chip, &block, size);
	end_access(chip, &block, value);
}

/* A scrub is a million plain stores to stalled processors' memories, so those take a fast path. */
void chip_write(struct chip *chip, uint32_t offset, uint64_t value, unsigned int size)
{
	uint32_t index = (offset - chip->layout.gen.first_slot) / SLOT_SIZE;
	enum block_kind kind = layout_region(&chip->layout, offset % SLOT_SIZE)->kind;

	if (index >= chip->layout.tpbs || !is_engine_memory(kind) || size != 4 || offset % 4 ||
	    chip->tpb[index].released || chip->tpb[index].in_reset || !chip_answers(chip) ||
	    chip->knobs.glitch_at || chip->config.mmio_log) {
		write_checked(chip, offset, value, size);
		return;
	}
	AT(chip->tpb[index].slot, offset % SLOT_SIZE) = value;
	chip->counters.mmio_writes++;
	chip->counters.accesses_of[index]++;
}
