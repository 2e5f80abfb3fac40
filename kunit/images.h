/* SPDX-License-Identifier: GPL-2.0-only */
/* Tiny firmware images, and the writes that load and release them. */
#ifndef NEURON_TPB_KUNIT_IMAGES_H
#define NEURON_TPB_KUNIT_IMAGES_H

#include "fixture.h"

#define SENTINEL_BOOT	 0x6099cb34
#define SENTINEL_CLAIMED 0x502b2da1

struct neuron_tpb_blob make_blob(struct fixture *f, const u32 *words, size_t size);

#define BLOB(f, ...) make_blob(f, (const u32[]){ __VA_ARGS__ }, sizeof((u32[]){ __VA_ARGS__ }))

void usual_images(struct fixture *f, struct neuron_tpb_blob blobs[PARTS]);
int load_images(struct fixture *f, u32 engine, u32 flags, const struct neuron_tpb_blob *blobs);
int load_usual(struct fixture *f, u32 engine, u32 flags);
int load_usual_cam(struct fixture *f, u32 engine, u32 flags);
int release_engine(struct fixture *f, u32 engine, u32 q7_mask, u32 flags);
void boot_nx(struct fixture *f, u32 engine);

/* Of the usual images */
void expect_engine_base(struct fixture *f, u32 engine);
void expect_nx_load(struct fixture *f, u32 engine, u32 cache_block_size);
void expect_q7_load(struct fixture *f);
void expect_cam_load(struct fixture *f, u32 engine, u32 control);
void expect_q7_claims(struct fixture *f, unsigned long q7s);

#endif
