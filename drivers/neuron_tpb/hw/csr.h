/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's registers by name: for sysfs, for tools, and for the scrub. */
#ifndef NEURON_TPB_CSR_H
#define NEURON_TPB_CSR_H

#include <linux/neuron_tpb.h>
#include <linux/sysfs.h>

struct tpb_engine;

/* The most instances that a register without a side effect has */
#define TPB_CSR_MAX_COUNT 60

/**
 * struct tpb_csr_bundle - a group of registers, or an array of such groups
 * @name: its directory in sysfs
 * @count: its instances
 * @stride: the distance between them
 */
struct tpb_csr_bundle {
	const char *name;
	u32 count;
	u32 stride;
};

/**
 * struct tpb_csr_field - some bits of a register
 * @name: their name; NULL ends a list
 * @mask: the bits
 */
struct tpb_csr_field {
	const char *name;
	u32 mask;
};

/* Beside NEURON_TPB_CSR_*: calls write it, so the scrub restores it; on POOL only */
#define TPB_CSR_RESTORED     BIT(8)
#define TPB_CSR_POOL_ONLY    BIT(9)
#define TPB_CSR_PUBLIC_FLAGS (NEURON_TPB_CSR_SIDE_EFFECT | NEURON_TPB_CSR_RESET_ASSUMED)

/**
 * struct tpb_csr - a register
 * @attr: its name, and its file in sysfs
 * @bundle: its group
 * @offset: of its first instance
 * @reset: its value after a reset
 * @flags: NEURON_TPB_CSR_* and TPB_CSR_*
 * @fields: its fields
 */
struct tpb_csr {
	struct attribute attr;
	const struct tpb_csr_bundle *bundle;
	u32 offset;
	u32 reset;
	u32 flags;
	const struct tpb_csr_field *fields;
};

/**
 * struct tpb_csr_table - a register file
 * @csrs: its registers, bundle by bundle
 * @count: their number
 */
struct tpb_csr_table {
	const struct tpb_csr *csrs;
	unsigned int count;
};

extern const struct tpb_csr_table tpb_sunda_csrs;
extern const struct tpb_csr_table tpb_cayman_csrs;
extern const struct tpb_csr_table tpb_mariana_csrs;

int tpb_csr_read(const struct tpb_engine *engine, const struct tpb_csr *csr, u32 first, u32 count,
		 u32 *values);
void tpb_csr_restore(struct tpb_engine *engine);

#endif
