// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "firmware.h"

#define STOCK_SET   "selftest"
#define STOCK_SLOTS 4

struct blob patterned_blob(size_t size, u8 seed)
{
	struct blob blob = { zalloc(size + 4), size };

	for (size_t i = 0; i < size / 4; i++)
		blob.words[i] = (u32)seed << 24 | (i + 1);
	return blob;
}

struct blob spinning_iram(void)
{
	static u32 jump = 0xffff06;

	return (struct blob){ &jump, sizeof(jump) };
}

static struct blob stock_dram(u8 seed)
{
	struct blob blob = { zalloc(0x1000), 0x1000 };

	blob.words[0] = NEURON_TPB_SENTINEL_BOOT;
	blob.words[blob.size / 4 - 1] = seed;
	return blob;
}

/* The last armed slot is the catch-all. */
static struct blob stock_cam(u8 seed)
{
	struct blob blob = { zalloc(0x400), 0x400 };

	for (int slot = 0; slot < STOCK_SLOTS; slot++) {
		bool last = slot == STOCK_SLOTS - 1;

		blob.words[slot * 4] = last ? 0 : 0x100 + seed + slot;
		blob.words[slot * 4 + 1] = last ? 0 : 0x1ff;
		blob.words[slot * 4 + 2] = 1;
	}
	return blob;
}

static struct blob stock_table(u8 seed)
{
	struct blob blob = { zalloc(0x2000), 0x2000 };

	for (int slot = 0; slot < STOCK_SLOTS; slot++)
		memcpy(&blob.words[slot * 32], patterned_blob(0x18, seed + slot).words, 0x18);
	return blob;
}

struct blob stock_blob(int engine, int part)
{
	u8 seed = 0x10 * (engine + 1) + part;

	switch (part) {
	case NX_DRAM:
	case Q7_DRAM:
		return stock_dram(seed);
	case CAM:
		return stock_cam(seed);
	case TABLE:
		return stock_table(seed);
	default:
		return patterned_blob(0x100, seed);
	}
}

struct neuron_tpb_blob user_blob(struct blob blob)
{
	return (struct neuron_tpb_blob){ address_of(blob.words), blob.size };
}

char *firmware_path(const struct chip *chip, const char *set, int engine, int part)
{
	return format("/lib/firmware/neuron_tpb/%s/%s/%s_%s.bin", chip->name, set,
		      engine_names[engine], part_names[part]);
}

static void make_parents(char *path)
{
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		MUST(!mkdir(path, 0755) || errno == EEXIST);
		*slash = '/';
	}
}

void firmware_put(const struct chip *chip, const char *set, int engine, int part, struct blob blob)
{
	char *path = firmware_path(chip, set, engine, part);
	FILE *file = fopen(path, "we");

	if (!file) {
		make_parents(path);
		file = fopen(path, "we");
	}
	MUST(file);
	MUST(fwrite(blob.words, 1, blob.size, file) == blob.size);
	MUST(!fclose(file));
}

void firmware_put_set(const struct chip *chip, const char *set)
{
	for (int engine = 0; engine < ENGINES; engine++)
		for (int part = 0; part < PARTS; part++)
			if (has_part(chip, engine, part))
				firmware_put(chip, set, engine, part, stock_blob(engine, part));
}

const char *stock_set(const struct chip *chip)
{
	if (access(firmware_path(chip, STOCK_SET, SP, NX_DRAM), F_OK))
		firmware_put_set(chip, STOCK_SET);
	return STOCK_SET;
}

int load_nx(const struct core *core, int engine, struct blob iram, struct blob dram)
{
	return TRY(core, LOAD, load, .hdr.flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_LOAD_NX,
		   .engine = engine, .blobs = { user_blob(iram), user_blob(dram) });
}

int load_q7(const struct core *core, struct blob iram, struct blob dram)
{
	return TRY(core, LOAD, load, .hdr.flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_LOAD_Q7,
		   .engine = POOL, .blobs = { [Q7_IRAM] = user_blob(iram), user_blob(dram) });
}

int load_cam(const struct core *core, int engine, struct blob cam, struct blob table)
{
	return TRY(core, CAM_LOAD, cam_load, .hdr.flags = NEURON_TPB_FROM_MEMORY, .engine = engine,
		   .cam = user_blob(cam), .table = user_blob(table));
}

bool part_holds(const struct core *core, int engine, int part, struct blob blob)
{
	size_t size = core->chip->part_size[part];

	for (int q7 = 0; q7 < part_copies(part); q7++) {
		u32 *words = core_backdoor(core, part_offset(core->chip, engine, part, q7), size);

		for (size_t i = 0; i < size / 4; i++) {
			u32 expected = i < blob.size / 4 ? blob.words[i] : 0;
			u32 seen = load32(&words[i]);

			if (seen == expected)
				continue;
			fprintf(stderr, "# %s: %s %s[%d] has %#x at %#zx, not %#x\n", core->name,
				engine_names[engine], part_names[part], q7, seen, i * 4, expected);
			return false;
		}
		munmap(words, size);
	}
	return true;
}
