// SPDX-License-Identifier: GPL-2.0-only
#include "dma.h"

struct dma dma;

static void put_all(uint32_t base, const uint32_t writes[][2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		put(base + writes[i][0], writes[i][1]);
}

static void set_bit(uint32_t offset, unsigned int bit)
{
	put(offset, get(offset) | 1u << bit);
}

static void let_bus_errors_abort(void)
{
	for (unsigned int i = 0; i < 6; i++) {
		for (unsigned int k = 0; k < 6; k++)
			put(dma.udma + 0x3a904 + 0x40 * i + k / 3 * 0x20 + k % 3 * 4, 0xf);
		for (unsigned int q = 0; q < 16; q++) {
			put(dma.udma + 0x3ab00 + 8 * i, 8 * q + 7);
			put(dma.udma + 0x3ab04 + 8 * i, 0x10);
		}
		put(dma.udma + 0x3ad28 + 0x100 * i, 0x28);
		put(dma.udma + 0x3ad30 + 0x100 * i, 0);
		put(dma.udma + 0x3ad18 + 0x100 * i, 0);
	}
}

static void allow_wrong_ring_ids(void)
{
	for (unsigned int side = 0; side < 2; side++) {
		uint32_t mask = dma.udma + 0x3a010 + 0x40 * side;

		set_bit(mask, side ? 11 : 17);
		put(mask + 0x20, get(mask));
		set_bit(dma.fis + 0x90 + 0x40 * side, side ? 2 : 11);
		set_bit(dma.udma + 0x20c + 0x20000 * side, side ? 11 : 17);
	}
}

void set_engine_up(void)
{
	const uint32_t writes[][2] = {
		{ 0x310, SUNDA ? 0x01000400 : 0x010008f8 },
		{ 0x124, SUNDA ? 0x86f : 0x20808080 },
		{ 0x3a300, SUNDA ? ~0u : 0x05f5e100 },
		{ 0x20124, SUNDA ? 0x400008 : 0x400080 },
		{ 0x408, 0 },
		{ 0x254, 0x010fffff },
		{ 0x258, 0x102 },
		{ 0x118, 0x10008 },
		{ 0x2038c, 0 },
		{ 0x20128, 0x40804080 },
		{ 0x3b460, 0 },
		{ 0x3a028, 0x28 },
		{ 0x380e8, 0x28 },
		{ 0x3a030, 0xf0000000 },
		{ 0x3a018, 0xf0000000 },
		{ 0x3a098, 0xffffffc0 },
		{ 0x380d8, 0xfffffaff },
		{ 0x3a068, 0x28 },
		{ 0x3a070, 0x10f8 },
		{ 0x3a0b0, 0xfffff03f },
		{ 0x3a058, 0x10f8 },
		{ 0x3a098, 0xfffff03f },
		{ 0x380d8, 0xfffff9ff },
		{ 0x20380, 0x1004 },
		{ 0x304, 0x10041 },
		{ 0x308, 0x4181 },
		{ 0x20308, 0x4181 },
		{ 0x11c, 0x10008 },
		{ 0x2011c, 0x10008 },
	};
	const uint32_t app[][2] = { { 0x1c, 1 }, { 0x20, 1 }, { 0, 1 }, { 0x800, 0x26 } };

	for (unsigned int q = 0; q < 16; q++) {
		put(dma.udma + 0x1020 + 0x1000 * q, 0x30000);
		put(dma.udma + 0x21020 + 0x1000 * q, 0x30000);
		for (unsigned int k = 0; k < 4; k++)
			put(dma.udma + 0x3c400 + 0x40 * q + 4 * k, ~0u);
	}
	put_all(dma.udma, writes, COUNT(writes));
	put_all(dma.app, app, COUNT(app) - SUNDA);
	if (board.config.arch == SOC_MARIANA)
		put(dma.udma + 0x2012c, 0x100);
	if (SUNDA)
		let_bus_errors_abort();
	else if (dma.fis)
		allow_wrong_ring_ids();
}

void set_queue_up(void)
{
	put(TX(0x74), 3);
	for (unsigned int s2m = 0; s2m < 2; s2m++) {
		const uint32_t writes[][2] = {
			{ 0x20, 0x03000000 },
			{ s2m ? 0x64 : 0xb0, 0x100 },
			{ 0x28, RING_DMA + 16 * SLOTS * s2m },
			{ 0x2c, at->host_bit >> 32 },
			{ 0x30, SLOTS },
			{ s2m ? 0x54 : 0xa0, 0 },
			{ 0x20, 0x03030000 },
		};

		put_all(s2m ? RX(0) : TX(0), writes, COUNT(writes));
	}
	dma.pairs = 0;
	dma.rung = 0;
	WORDS[0] = 1;
}

static void start_engine(void)
{
	set_property("dma-engine", dma.id);
	set_engine_up();
	set_queue_up();
}

void use_host_engine(void)
{
	dma = (struct dma){ .id = SUNDA ? 33 : 131, .queue = !SUNDA };
	dma.udma = SUNDA ? 0x30d00000 : 0x46900000;
	dma.app = dma.udma + 0x40000;
	start_engine();
}

void use_local_engine(unsigned int engine)
{
	dma = (struct dma){ .id = 16 * at->tpb + engine };
	if (SUNDA) {
		dma.udma = 0x30700000 + 0x40000 * engine;
		dma.app = 0x30b00000 + 0x7000 * engine;
		put(dma.app + 0x100, 0xffff >> engine);
		put(dma.app + 0x104, 0x8249 >> engine & 1 ? 0xffff : 0);
	} else {
		dma.udma = 0xb5000000 + 0x100000 * engine;
		dma.app = dma.udma + 0x40000;
		dma.fis = 0xbc600000 + 0x20000 * engine;
	}
	start_engine();
}

void add_pair(uint64_t from, uint64_t to, uint32_t size, uint64_t flags)
{
	uint32_t common = (size & 0xffff) | (1 + dma.pairs / SLOTS) % 4 << 24;

	dma.m2s = (uint64_t *)board.memory[dma.pairs++ % SLOTS];
	dma.s2m = dma.m2s + 2 * SLOTS;
	dma.m2s[0] = 0x010800030c000000 | common | (flags & ~SOW);
	dma.m2s[1] = from;
	dma.s2m[0] = common | (flags & SOW);
	dma.s2m[1] = to;
}

void ring(void)
{
	put(RX(0x38), dma.pairs - dma.rung);
	put(TX(0x38), dma.pairs - dma.rung);
	dma.rung = dma.pairs;
}

void copy(uint64_t from, uint64_t to, uint32_t size)
{
	add_pair(from, to, size, 0);
	ring();
	run_until_idle();
}

void ring_a_mebibyte(void)
{
	for (unsigned int i = 1; i <= 16; i++)
		add_pair(HBM, HBM + 0x10000 * i, 0x10000, 0);
	ring();
}

bool aborted(void)
{
	return get(dma.udma + 0x200) == 0x2222 && get(dma.udma + 0x20200) == 0x22222;
}

uint32_t hbm(uint64_t offset)
{
	return chip_read_hbm(&board.chip, offset, 4);
}

/* A @map of 0 resets the device. */
void begin_reset(uint32_t map)
{
	put(at->misc_ram + 0x1d8, map);
	put(at->misc_ram + 0x1ec, map ? 2 : 1);
	put(at->misc_ram + 0x800, 1);
}
