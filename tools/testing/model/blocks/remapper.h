/* SPDX-License-Identifier: GPL-2.0-only */
/* A user remapper: the registers and counters of a guard. */
#ifndef MODEL_REMAPPER_H
#define MODEL_REMAPPER_H

#include "../base/state.h"

void remapper_reset(struct remapper *remapper, struct soc_guard *guard, enum soc_arch arch);
uint32_t remapper_read(struct chip *chip, struct remapper *remapper, uint32_t offset);
void remapper_write(struct chip *chip, struct remapper *remapper, uint32_t offset, uint32_t value);
void remapper_account(struct tpb *tpb, unsigned int sprot, enum soc_access access,
		      enum soc_wall wall, unsigned int count);

#endif
