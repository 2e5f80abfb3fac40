// SPDX-License-Identifier: GPL-2.0-only
#include "chip.h"

#define CAYMAN_FEATURES                                                   \
	(NEURON_TPB_FEATURE_CAM | NEURON_TPB_FEATURE_FREE_WINDOWS |       \
	 NEURON_TPB_FEATURE_Q7_CONTROL | NEURON_TPB_FEATURE_RUN_CONTROL | \
	 NEURON_TPB_FEATURE_BREAKPOINTS | NEURON_TPB_FEATURE_REGISTERS | NEURON_TPB_FEATURE_HBM)

/* clang-format off */
#define CAYMAN_LAYOUT								\
	.cores = 8,								\
	.windows = 40,								\
	.part_size = { 0x20000, 0x10000, 0x20000, 0x40000, 0x1000, 0x2000 },	\
	.first_slot = 0xd0000000,						\
	.block = { 0x2600000, 0x2400000, 0x3000000, 0x2b00000, 0x2800000 },	\
	.cam = { 0x2670000, 0x2470000, 0x3070000, 0x2b88000 },			\
	.q7_iram = 0x3100000,							\
	.q7_dram = 0x3180000,							\
	.q7_stride = 0x100000,							\
	.soc = { 0x2000000000, 0x3000000000, 0x6000000000, 0x7000000000,	\
		 0x802000000000, 0x803000000000, 0x806000000000, 0x807000000000 }, \
	.fold = 0x800000000,							\
	.guard = { 0x800c805000, 0x800c905000, 0x800ca05000, 0x800cb05000,	\
		   0x80800c805000, 0x80800c905000, 0x80800ca05000, 0x80800cb05000 }, \
	.hbm = { 0, 0x4000000000, 0x800000000000, 0x804000000000 },		\
	.min_buffer = MIB,							\
	.host = 0x400000000000
/* clang-format on */

const struct chip sunda_chip = {
	.name = "sunda",
	.arch = NEURON_TPB_ARCH_SUNDA,
	.features = NEURON_TPB_FEATURE_HBM,
	.cores = 2,
	.windows = 11,
	.partition_size = 0x30000,
	.part_size = { 0x10000, 0x4000, 0x10000, 0x10000 },
	.block = { 0x2600000, 0x2400000, 0x2900000, 0x2b00000, 0x2800000 },
	.q7_iram = 0x2980000,
	.q7_dram = 0x2990000,
	.q7_stride = 0x20000,
	.soc = { 0xfffc0000000, 0xfffc4000000 },
	.guard = { 0xffff0533000, 0xffff0c33000 },
	.hbm = { 0, 0x1000000000 },
	.hbm_size = 16 * GIB,
	.min_buffer = 16 * MIB,
	.host = 0x100000000000,
};

const struct chip cayman_chip = {
	.name = "cayman",
	.arch = NEURON_TPB_ARCH_CAYMAN,
	.features = CAYMAN_FEATURES,
	.partition_size = 0x38000,
	.hbm_size = 24 * GIB,
	CAYMAN_LAYOUT,
};

const struct chip mariana_chip = {
	.name = "mariana",
	.arch = NEURON_TPB_ARCH_MARIANA,
	.features = CAYMAN_FEATURES | NEURON_TPB_FEATURE_ATOMICS,
	.partition_size = 0x40000,
	.hbm_size = 36 * GIB,
	CAYMAN_LAYOUT,
};

const char *const engine_names[ENGINES] = { "pe", "act", "pool", "dve", "sp" };
const char *const part_names[PARTS] = {
	"nx_iram", "nx_dram", "q7_iram", "q7_dram", "cam", "table",
};

bool is_sunda(const struct chip *chip)
{
	return chip == &sunda_chip;
}

bool has_part(const struct chip *chip, int engine, int part)
{
	if (part == CAM || part == TABLE)
		return chip->cam[engine];
	return part_copies(part) == 1 || engine == POOL;
}

int part_copies(int part)
{
	return part == Q7_IRAM || part == Q7_DRAM ? Q7S : 1;
}

u32 part_offset(const struct chip *chip, int engine, int part, int q7)
{
	const u32 first[PARTS] = {
		[NX_IRAM] = chip->block[engine] + 0x20000,
		[NX_DRAM] = chip->block[engine] + 0x40000,
		[Q7_IRAM] = chip->q7_iram,
		[Q7_DRAM] = chip->q7_dram,
		[CAM] = chip->cam[engine],
		[TABLE] = chip->cam[engine] + 0x1000,
	};

	return first[part] + q7 * chip->q7_stride;
}

u32 registers_offset(const struct chip *chip, int engine)
{
	return chip->block[engine] + 0x60000;
}

u64 soc_address(const struct chip *chip, int core, u32 offset)
{
	return chip->soc[core] + offset + (offset < SBUF_SIZE ? 0 : chip->fold);
}
