// SPDX-License-Identifier: GPL-2.0-only
/* What the tests of loading, releasing and running engines have in common. */

#include "images.h"

struct neuron_tpb_blob make_blob(struct fixture *f, const u32 *words, size_t size)
{
	return (struct neuron_tpb_blob){ to_user(f, words, size), size };
}

void usual_images(struct fixture *f, struct neuron_tpb_blob blobs[PARTS])
{
	blobs[NX_IRAM] = BLOB(f, 0xa1);
	blobs[NX_DRAM] = BLOB(f, SENTINEL_BOOT, 0xa2);
	blobs[Q7_IRAM] = BLOB(f, 0xb1);
	blobs[Q7_DRAM] = BLOB(f, SENTINEL_BOOT, 0xb2);
	blobs[CAM] = BLOB(f, 0x1e3, 0x1ff, 1, 0);
	blobs[TABLE] = BLOB(f, 0x201, [31] = 0);
}

/* @flags say which pairs of @blobs are passed. */
int load_images(struct fixture *f, u32 engine, u32 flags, const struct neuron_tpb_blob *blobs)
{
	struct neuron_tpb_load load = { .hdr.flags = NEURON_TPB_FROM_MEMORY | flags,
					.engine = engine };

	if (flags & NEURON_TPB_LOAD_NX)
		memcpy(&load.blobs[NX_IRAM], &blobs[NX_IRAM], 2 * sizeof(*blobs));
	if (flags & NEURON_TPB_LOAD_Q7)
		memcpy(&load.blobs[Q7_IRAM], &blobs[Q7_IRAM], 2 * sizeof(*blobs));
	return CALL(f, LOAD, &load);
}

int load_usual(struct fixture *f, u32 engine, u32 flags)
{
	struct neuron_tpb_blob blobs[PARTS];

	usual_images(f, blobs);
	return load_images(f, engine, flags, blobs);
}

int load_usual_cam(struct fixture *f, u32 engine, u32 flags)
{
	struct neuron_tpb_blob blobs[PARTS];

	usual_images(f, blobs);
	return CALL(f, CAM_LOAD,
		    ARG(cam_load, .hdr.flags = NEURON_TPB_FROM_MEMORY | flags, .engine = engine,
			.cam = blobs[CAM], .table = blobs[TABLE]));
}

int release_engine(struct fixture *f, u32 engine, u32 q7_mask, u32 flags)
{
	return CALL(f, RELEASE,
		    ARG(release, .hdr.flags = flags, .engine = engine, .q7_mask = q7_mask));
}

void boot_nx(struct fixture *f, u32 engine)
{
	EXPECT_DONE(f, load_usual(f, engine, NEURON_TPB_LOAD_NX));
	EXPECT_DONE(f, release_engine(f, engine, 0, 0));
	forget_writes();
}

void expect_engine_base(struct fixture *f, u32 engine)
{
	u64 base = f->at->sbuf + f->gen->control_gap + f->gen->engine[engine].block;

	EXPECT_WRITES(regs_of(f, engine), { f->gen->base_lo, lower_32_bits(base) },
		      { f->gen->base_hi, upper_32_bits(base) });
}

void expect_nx_load(struct fixture *f, u32 engine, u32 cache_block_size)
{
	const struct engine_facts *at = &f->gen->engine[engine];

	if (!f->gen->sunda)
		EXPECT_WRITES(regs_of(f, engine), { 0x1260, cache_block_size });
	EXPECT_WRITES(f->at->slot, { at->iram, 0xa1 }, { at->dram, SENTINEL_BOOT },
		      { at->dram + 4, 0xa2 });
	expect_engine_base(f, engine);
}

void expect_q7_load(struct fixture *f)
{
	const struct generation *gen = f->gen;

	EXPECT_WRITES(f->at->routes, { 0xa14, 0x44444444 });
	if (!gen->sunda)
		EXPECT_WRITES(regs_of(f, POOL), { 0x6000, 0x4444 });
	for (u32 q7 = 0; q7 < 8; q7++)
		EXPECT_WRITES(f->at->slot + q7 * gen->q7_stride, { gen->q7_dram, SENTINEL_BOOT },
			      { gen->q7_dram + 4, 0xb2 }, { gen->q7_iram, 0xb1 });
}

void expect_cam_load(struct fixture *f, u32 engine, u32 control)
{
	const struct engine_facts *at = &f->gen->engine[engine];

	EXPECT_WRITES(f->at->slot, { at->cam, 0x1e3 }, { at->cam + 4, 0x1ff }, { at->cam + 8, 1 },
		      { at->cam + 12, 0 }, { at->table, 0x201 }, { at->table + 4, .bytes = 124 },
		      { at->regs + 0x4000, control });
}

void expect_q7_claims(struct fixture *f, unsigned long q7s)
{
	unsigned int q7;

	for_each_set_bit(q7, &q7s, 8)
		EXPECT_WRITES(f->at->slot + q7 * f->gen->q7_stride,
			      { f->gen->q7_dram, SENTINEL_CLAIMED });
}
