/* SPDX-License-Identifier: GPL-2.0-only */
/* The chip's memories. */
#ifndef MODEL_RAM_H
#define MODEL_RAM_H

#include "../base/state.h"

/* As long as the longest burst. The functions below know them without a look. */
extern const char ram_zeros[0x10000];

int ram_map(struct chip *chip); /* 0 or -errno */
void ram_unmap(struct chip *chip);
bool ram_is_zero(const char *data, size_t size);
/* To HBM or a TPB's memory. Whole pages of zeros go back to the host. */
void ram_store(struct chip *chip, const struct soc_place *place, const char *data, size_t size);
uint32_t *ram_of(struct tpb *tpb, enum block_kind kind, unsigned int owner);
bool ram_has_sentinel(struct tpb *tpb, unsigned int owner);
void ram_check_loaded(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void ram_fill(struct tpb *tpb, uint32_t word);
uint64_t ram_count_nonzero(struct tpb *tpb);

#endif
