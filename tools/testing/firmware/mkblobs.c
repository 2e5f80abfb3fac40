// SPDX-License-Identifier: GPL-2.0-only
/*
 * mkblobs ARCH: writes the parts that all sets share into the current directory.
 * They have the shape of stock firmware, with values of our own that differ by
 * generation, engine and part, so that a blob in the wrong place shows.
 */
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "standin.h"

#define IRAM_WORDS	   0x400
#define DRAM_WORDS	   0x40
#define CAM_SLOTS	   64
#define CAM_SLOT_WORDS	   4
#define TABLE_RECORD_WORDS 32
#define TABLE_WORDS_IN_USE 6
#define ENGINES		   5

static const char *const engines[ENGINES] = { "pe", "act", "pool", "dve", "sp" };

static const struct {
	const char *name;
	unsigned int armed_slots[ENGINES];
} generations[] = {
	{ "sunda", { 0 } },
	{ "cayman", { 47, 47, 47, 47 } },
	{ "mariana", { 22, 25, 1, 48 } },
};

enum part {
	NX_IRAM = 1,
	TABLE = 3
};

static unsigned int generation, engine;

static uint32_t marked_word(enum part part, unsigned int index)
{
	return (generation + 1) << 28 | engine << 24 | part << 20 | index;
}

static void save(const char *part, const uint32_t *words, size_t size)
{
	char name[32];
	FILE *file;

	snprintf(name, sizeof(name), "%s_%s.bin", engines[engine], part);
	file = fopen(name, "w");
	if (!file || fwrite(words, size, 1, file) != 1 || fclose(file))
		err(1, "%s", name);
}

static void save_iram(void)
{
	uint32_t iram[IRAM_WORDS];

	for (unsigned int i = 0; i < IRAM_WORDS; i++)
		iram[i] = marked_word(NX_IRAM, i);
	save("nx_iram", iram, sizeof(iram));
}

/* The last armed slot is the catch-all: no opcode and no mask. */
static void save_decode_tables(unsigned int armed)
{
	uint32_t table[CAM_SLOTS][TABLE_RECORD_WORDS] = { 0 };
	uint32_t cam[CAM_SLOTS][CAM_SLOT_WORDS] = { 0 };

	for (unsigned int slot = 0; slot < armed; slot++) {
		if (slot + 1 < armed) {
			cam[slot][0] = 0x30 * engine + slot + 1;
			cam[slot][1] = 0xff;
		}
		cam[slot][2] = 1;
		for (unsigned int i = 0; i < TABLE_WORDS_IN_USE; i++)
			table[slot][i] = marked_word(TABLE, slot << 8 | i);
	}
	save("cam", *cam, sizeof(cam));
	save("table", *table, sizeof(table));
}

int main(int argc, char **argv)
{
	static const uint32_t dram[DRAM_WORDS] = { STANDIN_SENTINEL };

	while (argc != 2 || strcmp(argv[1], generations[generation].name))
		if (++generation == sizeof(generations) / sizeof(*generations))
			errx(2, "usage: mkblobs sunda|cayman|mariana");
	for (engine = 0; engine < ENGINES; engine++) {
		save_iram();
		save("nx_dram", dram, sizeof(dram));
		if (generations[generation].armed_slots[engine])
			save_decode_tables(generations[generation].armed_slots[engine]);
	}
	return 0;
}
