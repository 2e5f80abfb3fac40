// SPDX-License-Identifier: MIT
/* The chip's address map, as its own bus masters see it. */
#include "soc.h"

#define BIT64(n) (1ULL << (n))

#define SBUF_SIZE	  0x2000000u
#define PSUM_END	  0x2400000u
#define EVT_SEM_BASE	  0x2700000u
#define EVT_SEM_SIZE	  0x100000u
#define SLOT_SIZE	  0x4000000u
#define FIRMWARE_HBM_SIZE 0x1000000u

#define DIE_1		 BIT64(47)
#define MANAGEMENT_PLANE BIT64(53)
#define PCIE_ATTRIBUTES	 (BIT64(56) | BIT64(57))

struct chip_map {
	unsigned int tpbs, stacks, dies;
	uint64_t tpb[8], stack[4], apb[2];
	uint64_t stack_size, apb_size;
	uint64_t fold; /* how far the upper half of a slot lies above its place */
	uint64_t host_bit;
	uint64_t die_bit;
	uint32_t sbuf_usable;
	uint32_t q7_iram, q7_dram, q7_stride, q7_iram_size, q7_dram_size;
	uint32_t registers;
};

#define TWO_DIE_MAP(hbm, usable)                                                           \
	{                                                                                  \
		.tpbs = 8, .stacks = 4, .dies = 2,                                         \
		.tpb = { 0x2000000000,	 0x3000000000,	 0x6000000000,	 0x7000000000,     \
			 0x802000000000, 0x803000000000, 0x806000000000, 0x807000000000 }, \
		.stack = { 0, 0x4000000000, 0x800000000000, 0x804000000000 },              \
		.apb = { 0x8000000000, 0x808000000000 }, .stack_size = (hbm),              \
		.apb_size = 0x20000000, .fold = BIT64(35), .host_bit = BIT64(46),          \
		.die_bit = DIE_1, .sbuf_usable = (usable), .q7_iram = 0x3100000,           \
		.q7_dram = 0x3180000, .q7_stride = 0x100000, .q7_iram_size = 0x20000,      \
		.q7_dram_size = 0x40000, .registers = 0x04000000,                          \
	}

static const struct chip_map maps[] = {
	[SOC_SUNDA] = {
		.tpbs = 2,
		.stacks = 2,
		.dies = 1,
		.tpb = { 0xfffc0000000, 0xfffc4000000 },
		.stack = { 0, 0x1000000000 },
		.apb = { 0xffff0000000 },
		.stack_size = 0x400000000,
		.apb_size = 0x1000000,
		.host_bit = BIT64(44),
		.sbuf_usable = 0x30000,
		.q7_iram = 0x2980000,
		.q7_dram = 0x2990000,
		.q7_stride = 0x20000,
		.q7_iram_size = 0x10000,
		.q7_dram_size = 0x10000,
		.registers = 0x100000,
	},
	[SOC_CAYMAN] = TWO_DIE_MAP(0x600000000, 0x38000),
	[SOC_MARIANA] = TWO_DIE_MAP(0x900000000, 0x40000),
};

uint64_t soc_apb_address(enum soc_arch arch, unsigned int die)
{
	return maps[arch].apb[die];
}

unsigned int soc_tpb_count(enum soc_arch arch)
{
	return maps[arch].tpbs;
}

uint64_t soc_hbm_size(enum soc_arch arch)
{
	return maps[arch].stack_size;
}

uint32_t soc_sbuf_usable(enum soc_arch arch)
{
	return maps[arch].sbuf_usable;
}

uint32_t soc_registers_pointer(enum soc_arch arch)
{
	return maps[arch].registers;
}

uint32_t soc_q7_bank(enum soc_arch arch, unsigned int q7, enum soc_target memory)
{
	const struct chip_map *map = &maps[arch];

	return (memory == SOC_Q7_IRAM ? map->q7_iram : map->q7_dram) + q7 * map->q7_stride;
}

uint32_t soc_q7_bank_size(enum soc_arch arch, enum soc_target memory)
{
	return memory == SOC_Q7_IRAM ? maps[arch].q7_iram_size : maps[arch].q7_dram_size;
}

uint64_t soc_tpb_address(enum soc_arch arch, unsigned int tpb, uint32_t slot_offset)
{
	return maps[arch].tpb[tpb] + slot_offset + (slot_offset < SBUF_SIZE ? 0 : maps[arch].fold);
}

static enum soc_target upper_half_target(uint64_t slot_offset)
{
	if (slot_offset < PSUM_END)
		return SOC_PSUM;
	return slot_offset - EVT_SEM_BASE < EVT_SEM_SIZE ? SOC_EVT_SEM : SOC_ENGINES;
}

static struct soc_place place(enum soc_target target, unsigned int unit, uint64_t offset)
{
	return (struct soc_place){ target, unit, offset };
}

static struct soc_place locate_on_chip(const struct chip_map *map, uint64_t soc)
{
	for (unsigned int n = 0; n < map->tpbs; n++) {
		uint64_t offset = soc - map->tpb[n];
		uint64_t folded = offset - map->fold;

		if (offset < SBUF_SIZE)
			return place(SOC_SBUF, n, offset);
		if (folded >= SBUF_SIZE && folded < SLOT_SIZE)
			return place(upper_half_target(folded), n, folded);
		if (offset < SLOT_SIZE)
			return place(SOC_SBUF_PADDING, n, offset);
	}
	for (unsigned int n = 0; n < map->stacks; n++) {
		uint64_t offset = soc - map->stack[n];

		if (offset < FIRMWARE_HBM_SIZE)
			return place(SOC_FIRMWARE_HBM, n, offset);
		if (offset < map->stack_size)
			return place(SOC_HBM, n, offset);
	}
	for (unsigned int n = 0; n < map->dies; n++)
		if (soc - map->apb[n] < map->apb_size)
			return place(SOC_APB, n, soc - map->apb[n]);
	return place(SOC_NOTHING, 0, 0);
}

struct soc_place soc_locate(enum soc_arch arch, uint64_t soc)
{
	const struct chip_map *map = &maps[arch];
	uint64_t route;

	soc &= ~PCIE_ATTRIBUTES;
	route = soc & ~(map->host_bit - 1) & ~map->die_bit;
	if (soc & MANAGEMENT_PLANE)
		return place(SOC_MANAGEMENT, 0, soc & (MANAGEMENT_PLANE - 1));
	if (route == map->host_bit)
		return place(SOC_HOST, 0, soc & (map->host_bit - 1));
	if (route)
		return place(SOC_OTHER_CHIP, 0, soc & (map->host_bit - 1));
	return locate_on_chip(map, soc);
}
