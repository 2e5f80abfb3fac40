/* SPDX-License-Identifier: GPL-2.0-only */
/* The chip's memories. */
#ifndef MODEL_RAM_H
#define MODEL_RAM_H

#include "../base/state.h"

int ram_map(struct chip *chip); /* 0 or -errno */
void ram_unmap(struct chip *chip);
/* @ram is @place, in SBUF or HBM. Whole pages of zeros go back to the host. */
void ram_store(struct chip *chip, const struct soc_place *place, char *ram, const char *data,
	       size_t size);
uint32_t *ram_of(struct tpb *tpb, enum block_kind kind, unsigned int owner);
bool ram_has_sentinel(struct tpb *tpb, unsigned int owner);
void ram_check_loaded(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void ram_fill(struct tpb *tpb, uint32_t word);
uint64_t ram_count_nonzero(struct tpb *tpb);

#endif
