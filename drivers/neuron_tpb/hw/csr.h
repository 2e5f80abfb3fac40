/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's registers by name: for sysfs, for tools, and for the scrub. */
#ifndef NEURON_TPB_CSR_H
#define NEURON_TPB_CSR_H

#include <linux/neuron_tpb.h>
#include <linux/sysfs.h>

#include "hw/io.h"

/* The most instances that a register without a side effect has */
#define TPB_CSR_MAX_COUNT 60

/* A group of registers, or an array of such groups */
struct tpb_csr_bundle {
	const char *name; /* its directory in sysfs */
	u32 count; /* its instances */
	u32 stride; /* the distance between them */
};

/* Some bits of a register */
struct tpb_csr_field {
	const char *name; /* their name; NULL ends a list */
	u32 mask; /* the bits */
};

/* Beside NEURON_TPB_CSR_*: calls write it, so the scrub restores it; on POOL only */
#define TPB_CSR_RESTORED     BIT(8)
#define TPB_CSR_POOL_ONLY    BIT(9)
#define TPB_CSR_PUBLIC_FLAGS (NEURON_TPB_CSR_SIDE_EFFECT | NEURON_TPB_CSR_RESET_ASSUMED)

/* A register */
struct tpb_csr {
	struct attribute attr; /* its name, and its file in sysfs */
	const struct tpb_csr_bundle *bundle; /* its group */
	u32 offset; /* of its first instance */
	u32 reset; /* its value after a reset */
	u32 flags; /* NEURON_TPB_CSR_* and TPB_CSR_* */
	const struct tpb_csr_field *fields; /* its fields */
};

/* A register file */
struct tpb_csr_table {
	const struct tpb_csr *csrs; /* its registers, bundle by bundle */
	unsigned int count; /* their number */
};

extern const struct tpb_csr_table tpb_sunda_csrs;
extern const struct tpb_csr_table tpb_cayman_csrs;
extern const struct tpb_csr_table tpb_mariana_csrs;

int tpb_csr_read(const struct tpb_block *regs, const struct tpb_csr *csr, u32 first, u32 count,
		 u32 *values);
void tpb_csr_restore(const struct tpb_block *regs, const struct tpb_arch *arch, bool pool);

#endif
