// SPDX-License-Identifier: GPL-2.0-only
/* BAR0: checks an access and hands it to the block that it belongs to. */
#include <inttypes.h>
#include <string.h>

#include "blocks.h"

static const char in_gap[] = "no source shows memory in the gaps between partitions";

static bool is_engine_memory(enum block_kind kind)
{
	return kind >= BLOCK_IRAM && kind < BLOCK_LOCAL_REG;
}

/* Only Sunda's root lies at a guessed address; the others' is documented. */
static bool is_assumed(const struct chip *chip, const struct block *block)
{
	return block->kind == BLOCK_LEAF || block->kind == BLOCK_REMAPPER ||
	       (block->kind == BLOCK_ROOT && chip->config.arch == REACH_SUNDA);
}

static bool is_impostor(const struct chip *chip, const struct block *block)
{
	return chip->config.assumed != ASSUMED_PRESENT && is_assumed(chip, block);
}

static bool in_reset(struct chip *chip, const struct block *block)
{
	bool inside_tpb = block->tpb >= 0 && block->kind < BLOCK_LEAF;

	if (inside_tpb ? !chip->tpb[block->tpb].in_reset :
			 !chip->management.resetting_device || block->kind == BLOCK_MISC_RAM)
		return false;
	host_complain(chip, "the block is being reset");
	return true;
}

static bool closed_to_writes(const struct tpb *tpb, enum block_kind kind, unsigned int owner)
{
	return (kind == BLOCK_IRAM || kind == BLOCK_CAM || kind == BLOCK_TABLE) &&
	       (tpb->released & 1u << owner);
}

static uint32_t read_impostor(struct chip *chip, const struct block *block)
{
	if (chip->config.assumed == ASSUMED_ABSENT)
		return NO_ANSWER;
	if (block->kind == BLOCK_REMAPPER)
		return remapper_read(chip, &chip->decoy_remapper, block->offset);
	return intc_read(chip, &chip->decoy_intc, block->offset);
}

static uint32_t read_block(struct chip *chip, const struct block *block, uint32_t offset)
{
	struct tpb *tpb = block->tpb < 0 ? NULL : &chip->tpb[block->tpb];

	if (in_reset(chip, block))
		return NO_ANSWER;
	if (is_impostor(chip, block))
		return read_impostor(chip, block);

	switch (block->kind) {
	case BLOCK_HOLE:
		host_complain(chip, "nothing is here");
		return chip->knobs.lenient ? AT(chip->unmodelled, offset) : NO_ANSWER;
	case BLOCK_LOCAL_REG:
		return localreg_read(tpb, block->unit, block->offset);
	case BLOCK_EVT_SEM:
		return evtsem_read(tpb, block->offset);
	case BLOCK_TPB_FILE:
		return tpbfile_read(tpb, block->offset);
	case BLOCK_NOTIFIC:
		return notific_read(tpb, block->offset);
	case BLOCK_LEAF:
		return intc_read(chip, &tpb->leaf[block->unit], block->offset);
	case BLOCK_REMAPPER:
		return remapper_read(chip, &tpb->remapper[block->unit], block->offset);
	case BLOCK_ROOT:
		return intc_read(chip, &chip->root[block->unit], block->offset);
	case BLOCK_MISC_RAM:
		return management_read(chip, block->offset);
	default:
		return AT(tpb->slot, offset % SLOT_SIZE);
	}
}

static void write_block(struct chip *chip, const struct block *block, uint32_t offset,
			uint32_t value)
{
	struct tpb *tpb = block->tpb < 0 ? NULL : &chip->tpb[block->tpb];

	if (in_reset(chip, block))
		return;
	if (is_impostor(chip, block)) {
		host_complain(chip, "the block at this assumed address has not been proved");
		return;
	}

	switch (block->kind) {
	case BLOCK_HOLE:
		host_complain(chip, "nothing is here");
		if (chip->knobs.lenient)
			AT(chip->unmodelled, offset) = value;
		break;
	case BLOCK_LOCAL_REG:
		localreg_write(tpb, block->unit, block->offset, value);
		break;
	case BLOCK_EVT_SEM:
		evtsem_write(tpb, block->offset, value);
		break;
	case BLOCK_TPB_FILE:
		tpbfile_write(tpb, block->offset, value);
		break;
	case BLOCK_NOTIFIC:
		notific_write(tpb, block->offset, value);
		break;
	case BLOCK_LEAF:
		intc_write(chip, &tpb->leaf[block->unit], block->offset, value);
		break;
	case BLOCK_REMAPPER:
		remapper_write(chip, &tpb->remapper[block->unit], block->offset, value);
		break;
	case BLOCK_ROOT:
		intc_write(chip, &chip->root[block->unit], block->offset, value);
		break;
	case BLOCK_MISC_RAM:
		management_write(chip, block->offset, value);
		break;
	default:
		if (closed_to_writes(tpb, block->kind, block->unit))
			host_complain(chip, "written after the release");
		AT(tpb->slot, offset % SLOT_SIZE) = value;
		if (block->kind == BLOCK_IRAM || block->kind == BLOCK_DRAM)
			processor_memory_written(tpb, block->kind, block->unit);
	}
}

uint32_t bar0_read(struct chip *chip, uint32_t offset)
{
	struct block block = layout_decode(&chip->layout, offset);

	return read_block(chip, &block, offset);
}

void bar0_write(struct chip *chip, uint32_t offset, uint32_t value)
{
	struct block block = layout_decode(&chip->layout, offset);

	write_block(chip, &block, offset, value);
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
	}
	if (chip->access.write && is_assumed(chip, block))
		chip->counters.assumed_writes++;
	if (chip->powered_down)
		host_complain(chip, "the function is in D3hot");
	if (block->kind == BLOCK_PSUM)
		host_complain(chip, "only the engines reach PSUM");
	if (block->kind == BLOCK_SBUF && layout_in_sbuf_gap(&chip->layout, block->offset))
		host_complain(chip, "%s", in_gap);
	if (!any_width && (size != 4 || chip->access.offset % 4))
		host_complain(chip, "%u bytes; only aligned 32-bit accesses are defined", size);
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
	value = read_block(chip, block, word);
	if (size > 4)
		value |= (uint64_t)bar0_read(chip, word + 4) << 32;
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
	write_block(chip, block, word, value << offset % 4 * 8);
	if (size > 4)
		bar0_write(chip, word + 4, value >> 32);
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

/* A scrub is a million plain stores to the memories of stalled cores: they go first. */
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
