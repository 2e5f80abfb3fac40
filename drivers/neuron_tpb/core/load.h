/* SPDX-License-Identifier: GPL-2.0-only */
/* Filling and clearing the memories of a core's engines. */
#ifndef NEURON_TPB_CORE_LOAD_H
#define NEURON_TPB_CORE_LOAD_H

#include "core/parcel.h"

/* The contents for one memory */
struct tpb_blob {
	struct tpb_parcel *parcel; /* the bytes; zeros follow up to the end of the last word */
	u32 size; /* their number */
	u32 crc; /* their CRC-32, if they came from a file */
	const char *set; /* the firmware set of that file, or NULL */
};

static inline u64 tpb_part_addr(const struct tpb_core *core, const struct tpb_engine *engine,
				enum neuron_tpb_part part, unsigned int q7)
{
	return core->soc + core->arch->control_gap + tpb_part_offset(engine, part, q7);
}

/* The proof that lets the DMA engine serve a memory */
static inline enum neuron_tpb_proof tpb_part_path(enum neuron_tpb_part part)
{
	if (BIT(part) & TPB_CAM_PARTS)
		return NEURON_TPB_PROOF_DMA_TABLES;
	return part == NEURON_TPB_PART_NX_DRAM || part == NEURON_TPB_PART_Q7_DRAM ?
		       NEURON_TPB_PROOF_DMA_DRAM :
		       NEURON_TPB_PROOF_DMA_IRAM;
}

int tpb_part_zero(struct tpb_core *core, const struct tpb_engine *engine, enum neuron_tpb_part part,
		  unsigned int q7, u32 from);
int tpb_load_pair(struct tpb_core *core, struct tpb_engine *engine, const struct tpb_blob *blobs,
		  enum neuron_tpb_part first, enum neuron_tpb_part second);

#endif
