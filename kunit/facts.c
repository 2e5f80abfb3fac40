// SPDX-License-Identifier: GPL-2.0-only
/* The three generations as the parameters of a test. */

#include "core/device.h"
#include "facts.h"

static const struct core_facts sunda_cores[] = {
	{ 0x00000000, 0x02700000, 0x30535000, 0x30534000, 0x30530000, 0x30f82000, 0x0701,
	  0xfffc0000000, 0xfffc2700000, 0x0001000000, 0x3ff000000, 0x001000000 },
	{ 0x04000000, 0x06700000, 0x30c35000, 0x30c34000, 0x30c30000, 0x30f82000, 0x3802,
	  0xfffc4000000, 0xfffc6700000, 0x1001000000, 0x3ff000000, 0x401000000 },
};

/* Two cores share a stack of HBM, and the management firmware has its first 16 MiB. */
/* clang-format off */
#define EIGHT_CORES(half) {								\
	{ 0xd0000000, 0xd2700000, 0x06001000, 0x06000000, 0x0c800000, 0x06c82000, 0x010101,	\
	  0x2000000000, 0x2802700000, 0x1000000, (half) - 0x1000000, 0x1000000 },		\
	{ 0xd4000000, 0xd6700000, 0x06181000, 0x06180000, 0x0c900000, 0x06c82000, 0x020202,	\
	  0x3000000000, 0x3802700000, (half), (half), (half) },					\
	{ 0xd8000000, 0xda700000, 0x06401000, 0x06400000, 0x0ca00000, 0x06c82000, 0x040404,	\
	  0x6000000000, 0x6802700000, 0x4001000000, (half) - 0x1000000, 0x1001000000 },		\
	{ 0xdc000000, 0xde700000, 0x06581000, 0x06580000, 0x0cb00000, 0x06c82000, 0x080808,	\
	  0x7000000000, 0x7802700000, 0x4000000000 + (half), (half), 0x1000000000 + (half) },	\
	{ 0xe0000000, 0xe2700000, 0x46001000, 0x46000000, 0x4c800000, 0x46c82000, 0x101010,	\
	  0x802000000000, 0x802802700000, 0x800001000000, (half) - 0x1000000, 0x2001000000 },	\
	{ 0xe4000000, 0xe6700000, 0x46181000, 0x46180000, 0x4c900000, 0x46c82000, 0x202020,	\
	  0x803000000000, 0x803802700000, 0x800000000000 + (half), (half),			\
	  0x2000000000 + (half) },								\
	{ 0xe8000000, 0xea700000, 0x46401000, 0x46400000, 0x4ca00000, 0x46c82000, 0x404040,	\
	  0x806000000000, 0x806802700000, 0x804001000000, (half) - 0x1000000, 0x3001000000 },	\
	{ 0xec000000, 0xee700000, 0x46581000, 0x46580000, 0x4cb00000, 0x46c82000, 0x808080,	\
	  0x807000000000, 0x807802700000, 0x804000000000 + (half), (half),			\
	  0x3000000000 + (half) } }
/* clang-format on */

static const struct core_facts cayman_cores[] = EIGHT_CORES(0x300000000);
static const struct core_facts mariana_cores[] = EIGHT_CORES(0x480000000);

static const struct engine_facts sunda_engines[] = {
	[PE] = { 0x2600000, 0x2620000, 0x2640000, 0x2660000 },
	[ACT] = { 0x2400000, 0x2420000, 0x2440000, 0x2460000 },
	[POOL] = { 0x2900000, 0x2920000, 0x2940000, 0x2960000 },
	[DVE] = { 0x2b00000, 0x2b20000, 0x2b40000, 0x2b60000 },
	[SP] = { 0x2800000, 0x2820000, 0x2840000, 0x2860000 },
};

static const struct engine_facts cayman_engines[] = {
	[PE] = { 0x2600000, 0x2620000, 0x2640000, 0x2660000, 0x2670000, 0x2671000 },
	[ACT] = { 0x2400000, 0x2420000, 0x2440000, 0x2460000, 0x2470000, 0x2471000 },
	[POOL] = { 0x3000000, 0x3020000, 0x3040000, 0x3060000, 0x3070000, 0x3071000 },
	[DVE] = { 0x2b00000, 0x2b20000, 0x2b40000, 0x2b60000, 0x2b88000, 0x2b89000 },
	[SP] = { 0x2800000, 0x2820000, 0x2840000, 0x2860000 },
};

static const struct guard_facts sunda_guards[] = { { 0x3000, 0x1000, BIT(3), 0x1838 } };

static const struct guard_facts cayman_guards[] = {
	{ 0x05000, 0x1000, BIT(8), 0x1888 },  { 0x15000, 0x1000, BIT(14), 0x18e8 },
	{ 0x25000, 0x1000, BIT(20), 0x1948 }, { 0x35000, 0x1000, BIT(26), 0x19a8 },
	{ 0x45000, 0x1040, BIT(0), 0x1a08 },
};

static const struct guard_facts mariana_guards[] = {
	{ 0x05000, 0x1000, BIT(4), 0x1848 },  { 0x15000, 0x1000, BIT(10), 0x18a8 },
	{ 0x25000, 0x1000, BIT(16), 0x1908 }, { 0x35000, 0x1000, BIT(22), 0x1968 },
	{ 0x45000, 0x1000, BIT(28), 0x19c8 },
};

/* clang-format off */
#define AFTER_SUNDA_FACTS							\
	.cores = 8, .usual_core = 5, .engine = cayman_engines, .guards = 5,	\
	.control_gap = 0x800000000, .host_bit = 0x400000000000,			\
	.mailbox = 0x06c84000, .dma = 0x23500000, .min_window = 0x100000,	\
	.part_size = { 0x20000, 0x10000, 0x20000, 0x40000, 0x1000, 0x2000 },	\
	.q7_iram = 0x3100000, .q7_dram = 0x3180000, .q7_stride = 0x100000,	\
	.stall = 0x0, .start = 0x4, .run_state = 0x8, .base_lo = 0x1020, .base_hi = 0x1040

static const struct generation generations[] = {
	{ .name = "sunda", .arch = &tpb_sunda, .sunda = true, .cores = 2, .usual_core = 1,
	  .core = sunda_cores, .engine = sunda_engines, .guards = 1, .guard = sunda_guards,
	  .host_bit = 0x100000000000, .mailbox = 0x30fa0000, .partition_size = 0x30000,
	  .dma = 0x30d00000,
	  .min_window = 0x1000000, .part_size = { 0x10000, 0x4000, 0x10000, 0x10000 },
	  .q7_iram = 0x2980000, .q7_dram = 0x2990000, .q7_stride = 0x20000,
	  .stall = 0x4, .start = 0x10, .run_state = 0x14, .base_lo = 0x28, .base_hi = 0x2c },
	{ .name = "cayman", .arch = &tpb_cayman, .core = cayman_cores, .guard = cayman_guards,
	  .partition_size = 0x38000, AFTER_SUNDA_FACTS },
	{ .name = "mariana", .arch = &tpb_mariana, .mariana = true, .core = mariana_cores,
	  .guard = mariana_guards, .partition_size = 0x40000, AFTER_SUNDA_FACTS },
};

/* clang-format on */

static const void *generations_between(const struct generation *previous, char *name,
				       unsigned int first, unsigned int last)
{
	const struct generation *next = previous ? previous + 1 : &generations[first];

	if (next > &generations[last])
		return NULL;
	strscpy(name, next->name, KUNIT_PARAM_DESC_SIZE);
	return next;
}

const void *generations_all(const void *previous, char *name)
{
	return generations_between(previous, name, 0, 2);
}

const void *generations_after_sunda(const void *previous, char *name)
{
	return generations_between(previous, name, 1, 2);
}

const void *generations_sunda(const void *previous, char *name)
{
	return generations_between(previous, name, 0, 0);
}

const void *generations_cayman(const void *previous, char *name)
{
	return generations_between(previous, name, 1, 1);
}

const void *generations_mariana(const void *previous, char *name)
{
	return generations_between(previous, name, 2, 2);
}
