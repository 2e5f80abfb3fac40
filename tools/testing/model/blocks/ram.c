// SPDX-License-Identifier: GPL-2.0-only
/*
 * The chip's memories. They are private mappings of one small file of junk, so
 * a page costs nothing until it is written.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../firmware/standin.h"
#include "../base/complaint.h"
#include "ram.h"

#define JUNK_SIZE  0x400000u
#define JUNK_WORDS (JUNK_SIZE / 4)
/* Only this much of each half of a stack is junk; all of HBM would take too many mappings. */
#define HBM_JUNK_SIZE 0x8000000u
/* For each memory. A hole takes two of the 65,530 mappings that a process may have. */
#define MAX_HOLES 128
#define PAGE	  (1u << PAGE_BITS)

const char ram_zeros[0x10000];

/* Shared by all chips of the process. */
static FILE *junk_file;

/* Never 0, and never a boot sentinel, whose top bit is clear. */
static uint32_t junk_word(uint32_t offset)
{
	return (offset / 4 % JUNK_WORDS + 1) * 0x9e3779b1u | 0x80000000u;
}

static bool make_junk(void)
{
	uint32_t page[1024];
	FILE *file = tmpfile();

	if (!file)
		return false;
	for (uint32_t offset = 0; offset < JUNK_SIZE; offset += sizeof(page)) {
		for (uint32_t i = 0; i < sizeof(page) / 4; i++)
			page[i] = junk_word(offset + 4 * i);
		fwrite(page, sizeof(page), 1, file);
	}
	if (fflush(file) || ferror(file)) {
		fclose(file);
		return false;
	}
	junk_file = file;
	return true;
}

static uint32_t *map_zeros(uint64_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

/* Each memory is followed by one of these. */
struct junk_map {
	unsigned int holes; /* that zeros have cut so far */
	char is_junk[]; /* for each page, and one more: whether it is a page of the junk file */
};

static struct junk_map *junk_map_of(void *memory, uint64_t size)
{
	return (struct junk_map *)((char *)memory + size);
}

static uint64_t size_with_map(uint64_t size)
{
	return size + sizeof(struct junk_map) + size / PAGE + 1;
}

static bool cover_with_junk(uint32_t *memory, uint64_t memory_size, uint64_t start, uint64_t size)
{
	for (uint64_t offset = start; offset < start + size; offset += JUNK_SIZE)
		if (mmap(&AT(memory, offset), JUNK_SIZE, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fileno(junk_file),
			 0) == MAP_FAILED)
			return false;
	memset(junk_map_of(memory, memory_size)->is_junk + start / PAGE, true, size / PAGE);
	return true;
}

int ram_map(struct chip *chip)
{
	uint64_t stack_size = soc_hbm_size(chip->config.arch);

	if (!junk_file && !make_junk())
		return -errno;
	for_each_tpb(chip, tpb) {
		tpb->slot = map_zeros(size_with_map(SLOT_SIZE));
		if (!tpb->slot || !cover_with_junk(tpb->slot, SLOT_SIZE, 0, SLOT_SIZE))
			return -errno;
	}
	for (unsigned int stack = 0; stack < chip->layout.gen.stacks; stack++) {
		uint32_t *hbm = map_zeros(size_with_map(stack_size));

		chip->hbm[stack] = hbm;
		if (!hbm || !cover_with_junk(hbm, stack_size, 0, HBM_JUNK_SIZE) ||
		    !cover_with_junk(hbm, stack_size, stack_size / 2, HBM_JUNK_SIZE))
			return -errno;
	}
	chip->unmodelled = map_zeros(chip->layout.gen.bar0_size);
	return chip->unmodelled ? 0 : -errno;
}

static void unmap(uint32_t *memory, uint64_t size)
{
	if (memory)
		munmap(memory, size);
}

void ram_unmap(struct chip *chip)
{
	for_each_tpb(chip, tpb)
		unmap(tpb->slot, size_with_map(SLOT_SIZE));
	for (unsigned int stack = 0; stack < MAX_STACKS; stack++)
		unmap(chip->hbm[stack], size_with_map(soc_hbm_size(chip->config.arch)));
	unmap(chip->unmodelled, chip->layout.gen.bar0_size);
}

/*
 * Turns @count pages from @first on into zeros that cost nothing. A page of junk that is merely
 * dropped would turn to junk again, so it is mapped anew.
 */
static bool punch_hole(char *memory, uint64_t size, size_t first, size_t count)
{
	struct junk_map *map = junk_map_of(memory, size);
	char *junk = map->is_junk + first, *pages = memory + first * PAGE;
	bool grows_a_hole;

	if (!memchr(junk, true, count))
		return !madvise(pages, count * PAGE, MADV_DONTNEED);
	grows_a_hole = !first || !junk[-1] || memchr(junk, false, count + 1);
	if ((!grows_a_hole && map->holes == MAX_HOLES) ||
	    mmap(pages, count * PAGE, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) == MAP_FAILED)
		return false;
	map->holes += !grows_a_hole;
	memset(junk, false, count);
	return true;
}

bool ram_is_zero(const char *data, size_t size)
{
	return data == ram_zeros || !memcmp(data, ram_zeros, size);
}

/* Reading a page costs the host no memory, but writing it does. */
static void store_zeros(char *ram, size_t size)
{
	if (!ram_is_zero(ram, size))
		memset(ram, 0, size);
}

void ram_store(struct chip *chip, const struct soc_place *place, const char *data, size_t size)
{
	bool hbm = place->target == SOC_HBM;
	char *memory = (char *)(hbm ? chip->hbm[place->unit] : chip->tpb[place->unit].slot);
	uint64_t memory_size = hbm ? soc_hbm_size(chip->config.arch) : SLOT_SIZE;
	uint64_t start = place->offset, end = start + size;
	size_t first = (start + PAGE - 1) / PAGE, last;

	if (!ram_is_zero(data, size)) {
		memcpy(memory + start, data, size);
		return;
	}
	/* The gaps hold nothing, and with them a scrubbed SBUF is one hole instead of 128. */
	if (place->target == SOC_SBUF && layout_in_sbuf_gap(&chip->layout, end))
		end += SOC_SBUF_PITCH - end % SOC_SBUF_PITCH;
	last = end / PAGE;
	if (first < last && punch_hole(memory, memory_size, first, last - first)) {
		store_zeros(memory + start, first * PAGE - start);
		store_zeros(memory + last * PAGE, end % PAGE);
	} else {
		store_zeros(memory + start, size);
	}
}

uint32_t *ram_of(struct tpb *tpb, enum block_kind kind, unsigned int owner)
{
	return &AT(tpb->slot, layout_find(&tpb->chip->layout, kind, owner)->base);
}

bool ram_has_sentinel(struct tpb *tpb, unsigned int owner)
{
	uint32_t sentinel = *ram_of(tpb, BLOCK_DRAM, owner);

	return sentinel == STANDIN_SENTINEL || sentinel == STANDIN_SENTINEL_CLAIMED;
}

/* The chance that a word of an image equals the junk that it replaces is negligible. */
void ram_check_loaded(struct tpb *tpb, enum block_kind kind, unsigned int owner)
{
	const struct region *region = layout_find(&tpb->chip->layout, kind, owner);

	for (uint32_t offset = 0; region && offset < region->loaded; offset += 4) {
		uint32_t at = region->base + offset;

		if (AT(tpb->slot, at) != junk_word(at))
			continue;
		host_complain(tpb->chip, "released, but %s %s + 0x%x was never written",
			      layout_owner_name(owner), layout_block_name(kind), offset);
		return;
	}
}

/* The next stretch, from @*offset on, of the memories that the host loads or maps. */
static uint32_t next_stretch(const struct layout *layout, uint32_t *offset)
{
	for (; *offset < SLOT_SIZE; *offset += 1u << PAGE_BITS) {
		const struct region *region = layout_region(layout, *offset);

		if (region->kind == BLOCK_SBUF && *offset % SOC_SBUF_PITCH == 0)
			return soc_sbuf_usable(layout->gen.arch);
		if (region->kind >= BLOCK_IRAM && region->kind <= BLOCK_TABLE)
			return region->size;
	}
	return 0;
}

void ram_fill(struct tpb *tpb, uint32_t word)
{
	for (uint32_t at = 0, size; (size = next_stretch(&tpb->chip->layout, &at)); at += size)
		for (uint32_t offset = at; offset < at + size; offset += 4)
			AT(tpb->slot, offset) = word;
}

uint64_t ram_count_nonzero(struct tpb *tpb)
{
	uint64_t count = 0;

	for (uint32_t at = 0, size; (size = next_stretch(&tpb->chip->layout, &at)); at += size)
		for (uint32_t offset = at; offset < at + size; offset += 4)
			count += AT(tpb->slot, offset) != 0;
	return count;
}
