// SPDX-License-Identifier: GPL-2.0-only
/* Enough of an engine to follow descriptors and to fail. The device model has the strict one. */

#include <linux/io.h>
#include <linux/pci.h>

#include "dma.h"

struct fake_dma dma;

static u64 recorder_offset(struct fixture *f, u64 addr)
{
	const struct core_facts *at = &f->gen->core[f->gen->usual_core];

	if (addr - at->hbm < at->hbm_size)
		return RECORDER_BAR4 + at->hbm_in_bar4 + addr - at->hbm;
	if (addr - at->sbuf < SZ_32M)
		return at->slot + addr - at->sbuf;
	addr -= at->sbuf + f->gen->control_gap;
	KUNIT_EXPECT_LT(f->test, addr - SZ_32M, SZ_32M);
	return at->slot + addr;
}

static u8 *host_memory(struct fixture *f, u64 addr)
{
	return addr & f->gen->host_bit ? phys_to_virt(addr ^ f->gen->host_bit) : NULL;
}

u8 soc_get(struct fixture *f, u64 addr)
{
	u8 *host = host_memory(f, addr);

	return host ? *host : reg_get(recorder_offset(f, addr & ~3)) >> addr % 4 * 8;
}

void soc_set(struct fixture *f, u64 addr, u8 value)
{
	u8 *host = host_memory(f, addr);
	u32 shift = addr % 4 * 8;
	u64 word;

	if (host) {
		*host = value;
		return;
	}
	word = recorder_offset(f, addr & ~3);
	reg_set(word, (reg_get(word) & ~(0xffU << shift)) | (u32)value << shift);
}

const __le32 *dma_descriptor(struct fixture *f, u32 side, u32 pair)
{
	u32 queue = f->gen->dma + side;
	u64 ring = (u64)reg_get(queue + 0x2c) << 32 | reg_get(queue + 0x28);

	return (void *)host_memory(f, ring + 16 * (pair % reg_get(queue + 0x30)));
}

static u32 ring_id(struct fixture *f, u32 pair)
{
	return (pair / reg_get(f->gen->dma + M2S + 0x30) + 1) % 4;
}

static void add_to_semaphore(struct fixture *f, u32 index, u64 from)
{
	u32 word = f->at->evt_sem + 0x1000 + 4 * index;

	reg_set(word, reg_get(word) + le32_to_cpup((void *)host_memory(f, from)));
}

static void move_bytes(struct fixture *f, u64 to, u64 from, u32 size)
{
	u8 *source = host_memory(f, from);

	/* Most of a scrub */
	if (source && !host_memory(f, to) && IS_ALIGNED(to | size, 4) &&
	    !memchr_inv(source, 0, size)) {
		reg_clear(recorder_offset(f, to), size);
		return;
	}
	for (u32 i = 0; i < size; i++)
		soc_set(f, to + i, soc_get(f, from + i));
}

static void execute(struct fixture *f, u32 pair)
{
	const __le32 *source = dma_descriptor(f, M2S, pair), *target = dma_descriptor(f, S2M, pair);
	u64 from = le64_to_cpup((void *)&source[2]), to = le64_to_cpup((void *)&target[2]);
	u32 first = le32_to_cpu(source[0]), size = first & 0xffff ?: SZ_64K;

	if ((first >> 24 & 3) != ring_id(f, pair) || le32_to_cpu(target[0]) != (first & 0x0300ffff))
		KUNIT_FAIL(f->test, "pair %u starts with %#x", pair, first);
	else if (to - f->at->evt_sem_addr - 0x1800 < 0x400)
		add_to_semaphore(f, (to - f->at->evt_sem_addr - 0x1800) / 4, from);
	else if (to - dma.lost_from >= dma.lost_bytes)
		move_bytes(f, to, from, size);
}

static u32 pointer(struct fixture *f, u32 pair)
{
	return ring_id(f, pair) << 30 | pair % reg_get(f->gen->dma + M2S + 0x30);
}

static void work(struct fixture *f)
{
	u32 base = f->gen->dma;

	if (!reg_get(base + M2S + 0x30))
		return;
	while (dma.done < min(dma.rung[0], dma.rung[1]) && reg_get(base + M2S + 0x20) & BIT(17) &&
	       !reg_get(base + 0x200)) {
		if (!dma.allowance) {
			reg_set(base + 0x200, dma.aborts ? 2 : 0);
			break;
		}
		execute(f, dma.done++);
		dma.allowance--;
		dma.pairs++;
	}

	reg_set(base + M2S + 0x24, dma.never_stops ? BIT(29) : 0);
	for (unsigned int side = 0; side < 2; side++) {
		u32 queue = base + (side ? S2M : M2S);

		reg_set(queue + 0x3c, pointer(f, dma.rung[side]));
		reg_set(queue + 0x40, pointer(f, dma.done));
		reg_set(queue + 0x4c, pointer(f, dma.done));
	}
}

void dma_allow(struct fixture *f, u64 pairs)
{
	dma.allowance = pairs;
	work(f);
}

void dma_abort_after(u64 pairs)
{
	dma.allowance = pairs;
	dma.aborts = true;
}

static void reset_engine(struct fixture *f)
{
	reg_clear(f->gen->dma, SZ_256K);
	dma.allowance = U64_MAX;
	dma.aborts = false;
	dma.never_stops = false;
}

u32 chip_with_dma(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;
	u64 reg = offset - f->gen->dma;

	if (offset == f->gen->mailbox + 0x800 && !dma.outlives_reset)
		reset_engine(f);
	if (reg >= SZ_256K)
		return chip_write(test, offset, value);

	reg_set(offset, value);
	if (reg == M2S + 0x38 || reg == S2M + 0x38) {
		dma.rung[reg == S2M + 0x38] += value;
	} else if (reg == M2S + 0xb0) {
		dma.rung[0] = 0;
		dma.done = 0;
	} else if (reg == S2M + 0x64) {
		dma.rung[1] = 0;
	}
	work(f);
	return value;
}

void use_dma(struct fixture *f)
{
	dma = (struct fake_dma){ .allowance = U64_MAX };
	f->hooks.write = chip_with_dma;
	f->tdev->dma = true;
	f->command = PCI_COMMAND_MASTER;
	memset(f->core->proofs.verdicts + NEURON_TPB_PROOF_DMA, NEURON_TPB_CONFIRMED,
	       NEURON_TPB_PROOFS - NEURON_TPB_PROOF_DMA);
	KUNIT_ASSERT_EQ(f->test, tpb_copier_start(f->core), 0);
}
