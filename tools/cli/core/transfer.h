/* SPDX-License-Identifier: GPL-2.0-only */
/* Bytes to and from SBUF and HBM, by DMA. A failure ends the program. */
#ifndef CLI_TRANSFER_H
#define CLI_TRANSFER_H

#include <neuron-tpb.h>
#include <stdbool.h>

/* As much as is worth holding in memory at a time */
#define TRANSFER_CHUNK (1 << 20)

/* A position in an HBM buffer, or in NTPB_SBUF */
struct position {
	struct ntpb_core *core;
	unsigned int buffer;
	uint64_t offset;
};

/* These pass by any copies that a program in the claim has queued. Gaps in SBUF are left out. */
void upload(struct position to, const void *data, size_t size);
void download(void *data, struct position from, size_t size);
/* Memory for the chunks of a transfer of @total bytes, for free() */
void *allocate_chunk(uint64_t total);
/* What is all zeros need not be kept. */
bool all_zeros(const char *data, size_t size);

/* Writes a file or a pipe in bounded memory. If it is over @room, the buffer keeps its contents. */
void upload_file(struct position to, const char *path, uint64_t room);

#endif
