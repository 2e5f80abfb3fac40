/* SPDX-License-Identifier: GPL-2.0-only */
/* Firmware images and decoder tables, fetched and checked before anything is written. */
#ifndef NEURON_TPB_BLOB_H
#define NEURON_TPB_BLOB_H

#include <linux/neuron_tpb.h>

struct tpb_engine;

/**
 * struct tpb_blob - bytes that the kernel can read without a fault
 * @data: the bytes. A user's can change under us, so only their number may be relied on
 * @size: their number; zeros follow up to the end of the last word
 * @used: how many bytes there are up to the end of the last word that is not zero
 * @crc: their CRC-32, if they came from a file
 * @pages: the user's pages behind @data, pinned; NULL if it is a kernel buffer
 * @page_count: their number
 */
struct tpb_blob {
	const void *data;
	u32 size;
	u32 used;
	u32 crc;
	struct page **pages;
	unsigned int page_count;
};

/**
 * struct tpb_source - the blobs for one engine
 * @set: name of the firmware set to read them from, or NULL
 * @user: otherwise, where in the caller's memory they are
 * @parts: a bit for each part that has been fetched
 * @blobs: those parts
 */
struct tpb_source {
	const char *set;
	struct neuron_tpb_blob user[NEURON_TPB_PARTS];
	u32 parts;
	struct tpb_blob blobs[NEURON_TPB_PARTS];
};

int tpb_blob_check_size(enum neuron_tpb_part part, u64 size, u32 capacity,
			struct neuron_tpb_why *why);
int tpb_blob_pin(struct tpb_blob *blob, u64 addr, u32 size);
void tpb_blob_put(struct tpb_blob *blob);

int tpb_source_name(struct tpb_source *source, const char set[NEURON_TPB_SET_NAME_SIZE],
		    struct neuron_tpb_why *why);
int tpb_source_fetch(struct tpb_source *source, const struct tpb_engine *engine, u32 parts,
		     struct neuron_tpb_why *why);
int tpb_source_fetch_optional(struct tpb_source *source, const struct tpb_engine *engine, u32 pair,
			      struct neuron_tpb_why *why);
void tpb_source_put(struct tpb_source *source);

#endif
