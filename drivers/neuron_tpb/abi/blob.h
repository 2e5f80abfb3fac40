/* SPDX-License-Identifier: GPL-2.0-only */
/* Firmware images and decoder tables, fetched and checked before anything is written. */
#ifndef NEURON_TPB_BLOB_H
#define NEURON_TPB_BLOB_H

#include "core/load.h"

/* The blobs for one engine */
struct tpb_source {
	struct device *dev; /* who asks the firmware loader */
	const char *set; /* name of the firmware set to read them from, or NULL */
	struct neuron_tpb_blob user[NEURON_TPB_PARTS]; /* otherwise, where the caller has them */
	u32 parts; /* a bit for each part that has been fetched */
	struct tpb_blob blobs[NEURON_TPB_PARTS]; /* those parts */
};

ssize_t tpb_fwfile_read(struct device *dev, const char *name, void *buffer, size_t capacity);

int tpb_source_name(struct tpb_source *source, const char set[NEURON_TPB_SET_NAME_SIZE],
		    struct neuron_tpb_why *why);
int tpb_source_fetch(struct tpb_source *source, const struct tpb_engine *engine, u32 parts,
		     struct neuron_tpb_why *why);
int tpb_source_fetch_optional(struct tpb_source *source, const struct tpb_engine *engine, u32 pair,
			      struct neuron_tpb_why *why);
bool tpb_source_is_module(const struct tpb_source *source);
void tpb_source_put(struct tpb_source *source);

#endif
