// SPDX-License-Identifier: GPL-2.0-only
/* What AWS's driver writes to a DMA engine before it copies. No source says what it needs. */
#include "engine.h"

#define SUNDA	(1u << SOC_SUNDA)
#define CAYMAN	(1u << SOC_CAYMAN)
#define MARIANA (1u << SOC_MARIANA)
#define LATER	(CAYMAN | MARIANA)
#define EVERY	(SUNDA | LATER)
#define LOCAL	0x8u /* not the host engines */

#define BROADCAST_GROUP (DMA_APP + 0x100)
#define BROADCAST_LAST	(DMA_APP + 0x104)
#define MASTER_INDEX	0x3ab00
#define MASTER_DATA	0x3ab04

/* @count registers, @stride apart, must have been written, and hold @value but for @any. */
struct step {
	unsigned int engines;
	uint32_t offset, value, any, count, stride;
};

static const struct step steps[] = {
	{ SUNDA | LOCAL, BROADCAST_GROUP },
	{ SUNDA | LOCAL, BROADCAST_LAST },
	{ EVERY, 0x01020, 0, ALL_BITS, UDMA_QUEUES, QUEUE_STRIDE },
	{ EVERY, 0x21020, 0, ALL_BITS, UDMA_QUEUES, QUEUE_STRIDE },

	/* Buffers, outstanding accesses and time-outs */
	{ SUNDA, 0x310, 0x01000400 },
	{ CAYMAN, 0x310, 0x010008f8 },
	{ MARIANA, 0x310, 0x010008f8, 0x700 }, /* AWS's runtime has 0xff8 */
	{ SUNDA, 0x124, 0x0000086f },
	{ LATER, 0x124, 0x20808080 },
	{ SUNDA, 0x20124, 0x00400008 },
	{ LATER, 0x20124, 0x00400080 },
	{ EVERY, 0x20128, 0x40804080 },
	{ MARIANA, 0x2012c, 0x100, ~0x3ffu },
	{ SUNDA, 0x3a300, 0xffffffff },
	{ LATER, 0x3a300, 0x05f5e100 },
	{ EVERY, 0x408, 0 },
	{ EVERY, 0x2038c, 0 },

	/* Packets, bursts, upper address bits and completions */
	{ EVERY, 0x254, 0x010fffff },
	{ EVERY, 0x258, 0x00000102 },
	{ EVERY, 0x118, 0x00010008 },
	{ EVERY, 0x304, 0x00010041 },
	{ EVERY, 0x308, 0x00004181, 0, SIDES, SIDE_STRIDE },
	{ EVERY, 0x11c, 0x00010008, 0, SIDES, SIDE_STRIDE },
	{ EVERY, 0x3c400, ALL_BITS, 0, UDMA_QUEUES, 0x40 },
	{ EVERY, 0x3c404, ALL_BITS, 0, UDMA_QUEUES, 0x40 },
	{ EVERY, 0x3c408, ALL_BITS, 0, UDMA_QUEUES, 0x40 },
	{ EVERY, 0x3c40c, ALL_BITS, 0, UDMA_QUEUES, 0x40 },
	{ EVERY, 0x3b460, 0, ~1u },
	{ EVERY, 0x20380, 0x00001004 },

	/* Errors. A register that unmasks holds the mask that all writes to it have left. */
	{ EVERY, 0x3a028, 0x28, 0, SIDES, 0x40 },
	{ EVERY, 0x380e8, 0x28 },
	{ EVERY, 0x3a030, 0xf0000000, 1u << 17 },
	{ EVERY, 0x3a070, 0x000010f8, 1u << 11 },
	{ EVERY, 0x3a0b0, 0xfffff000, 0xfff },
	{ EVERY, 0x3a018, 0xf0000000 },
	{ EVERY, 0x3a058, 0x000010f8 },
	{ EVERY, 0x3a098, 0xfffff000 },
	{ EVERY, 0x380d8, 0xfffff8ff },

	/* The data path */
	{ EVERY, DMA_APP, 1 },
	{ EVERY, DMA_APP + 0x1c, 1, 0, 2, 4 },
	{ LATER, DMA_APP + 0x800, 0x26 },

	/* Bus errors abort. */
	{ SUNDA, 0x3a904, 0xf, 0, 2 * UDMA_MASTERS, 0x20 },
	{ SUNDA, 0x3a908, 0xf, 0, 2 * UDMA_MASTERS, 0x20 },
	{ SUNDA, 0x3a90c, 0xf, 0, 2 * UDMA_MASTERS, 0x20 },
	{ SUNDA, MASTER_INDEX, 0, ALL_BITS, UDMA_MASTERS, 8 },
	{ SUNDA, MASTER_DATA, 0x10, 0, UDMA_MASTERS, 8 },
	{ SUNDA, 0x3ad18, 0, 0, UDMA_MASTERS, 0x100 },
	{ SUNDA, 0x3ad28, 0x28, 0, UDMA_MASTERS, 0x100 },
	{ SUNDA, 0x3ad30, 0, 0, UDMA_MASTERS, 0x100 },

	/* A wrong ring id is no error. */
	{ LATER | LOCAL, 0x3a010, 0xf0020000 },
	{ LATER | LOCAL, 0x3a030, 0xf0020000 },
	{ LATER | LOCAL, 0x3a050, 0x000018f8 },
	{ LATER | LOCAL, 0x3a070, 0x000018f8 },
	{ LATER | LOCAL, DMA_FIS + 0x90, 1u << 11, ~(1u << 11) },
	{ LATER | LOCAL, DMA_FIS + 0xd0, 1u << 2, ~(1u << 2) },
	{ LATER | LOCAL, 0x20c, 1u << 17, ~(1u << 17) },
	{ LATER | LOCAL, 0x2020c, 1u << 11, ~(1u << 11) },
	{ 0 },
};

/* How many registers of this engine a step has. */
static uint32_t registers_of(const struct udma *engine, const struct step *step)
{
	if (!(step->engines & 1u << engine->chip->config.arch) ||
	    ((step->engines & LOCAL) && !udma_is_local(engine->chip, engine->id)))
		return 0;
	return step->count ? step->count : 1;
}

bool udma_setup_has(const struct udma *engine, uint32_t offset)
{
	for (const struct step *step = steps; step->engines; step++)
		for (uint32_t i = registers_of(engine, step); i--;)
			if (offset == step->offset + i * step->stride)
				return true;
	return false;
}

void udma_setup_write(struct udma *engine, uint32_t offset, uint32_t value)
{
	uint32_t master = (offset - MASTER_DATA) / 8;

	if (offset == 0x3a018 || offset == 0x3a058 || offset == 0x3a098 || offset == 0x380d8) {
		AT(engine->reg, offset - 8) &= value;
		value = AT(engine->reg, offset - 8);
	}
	if (master < UDMA_MASTERS && offset % 8 == MASTER_DATA % 8 && value == 0x10) {
		uint32_t index = AT(engine->reg, offset - 4);

		if (index % 8 == 7 && index / 8 < UDMA_QUEUES)
			engine->queues_of_master[master] |= 1u << index / 8;
	}
	AT(engine->reg, offset) = value;
	engine->set_up = false;
}

static uint32_t wanted(const struct udma *engine, const struct step *step)
{
	unsigned int local = engine->id % LOCAL_DMA_ENGINES;

	if (step->offset == BROADCAST_GROUP)
		return 0xffff >> local;
	if (step->offset == BROADCAST_LAST)
		return local % 3 == 0 && local != 12 ? 0xffff : 0;
	return step->value;
}

static bool is_done(const struct udma *engine, const struct step *step, uint32_t i)
{
	uint32_t offset = step->offset + i * step->stride;

	if (step->offset == MASTER_DATA && engine->queues_of_master[i] != UINT16_MAX)
		return false;
	return (AT(engine->written, offset / 32) >> offset / 4 % 32 & 1) &&
	       !((AT(engine->reg, offset) ^ wanted(engine, step)) & ~step->any);
}

void udma_setup_check(struct udma *engine)
{
	if (engine->set_up)
		return;
	for (const struct step *step = steps; step->engines; step++) {
		for (uint32_t i = 0; i < registers_of(engine, step); i++) {
			if (is_done(engine, step, i))
				continue;
			host_complain(engine->chip,
				      "the engine is not set up: + 0x%x was not given 0x%x",
				      step->offset + i * step->stride, wanted(engine, step));
			return;
		}
	}
	engine->set_up = true;
}
