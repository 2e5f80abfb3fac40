/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's register file as publicly documented. Sunda's fields are not. */
#ifndef SELFTESTS_CSR_TABLE_H
#define SELFTESTS_CSR_TABLE_H

#include "chip.h"

struct csr_field {
	const char *name;
	u8 msb;
	u8 lsb;
	u32 reset;
};

struct csr {
	const char *name; /* bundle/register */
	u32 offset;
	u32 count;
	u32 stride;
	struct csr_field fields[NEURON_TPB_MAX_CSR_FIELDS];
};

const struct csr *csrs_of(const struct chip *chip, size_t *count);
u32 csr_reset(const struct csr *csr);
bool csr_is_atomic(const struct csr *csr);

#endif
