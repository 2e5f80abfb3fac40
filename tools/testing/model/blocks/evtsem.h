/* SPDX-License-Identifier: GPL-2.0-only */
/* EVT_SEM: a TPB's events and semaphores. */
#ifndef MODEL_EVTSEM_H
#define MODEL_EVTSEM_H

#include "../base/state.h"

uint32_t evtsem_read(struct tpb *tpb, uint32_t offset);
void evtsem_write(struct tpb *tpb, uint32_t offset, uint32_t value);
/* The same without a record. */
void evtsem_write_silently(struct tpb *tpb, uint32_t offset, uint32_t value);
/* @source is an engine or BUS_MASTER; @mode is an INSN_EVENT_* or INSN_SEM_* of standin.h. */
bool evtsem_update(struct tpb *tpb, unsigned int source, uint8_t mode, uint8_t index,
		   uint32_t value);

#endif
