/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's registers, found by the names that the driver gives them */
#ifndef CLI_REGISTERS_H
#define CLI_REGISTERS_H

#include <neuron-tpb.h>

struct csr {
	unsigned int number;
	struct neuron_tpb_csr_describe about;
	struct neuron_tpb_csr_field fields[NEURON_TPB_MAX_CSR_FIELDS];
};

void describe_csr(struct ntpb_core *core, unsigned int number, struct csr *csr);
void find_csr(struct ntpb_core *core, const char *bundle, const char *name, struct csr *csr);
/* All instances; the caller frees them. */
uint32_t *read_csr(struct ntpb_core *core, unsigned int engine, const struct csr *csr);
uint32_t read_register(struct ntpb_core *core, unsigned int engine, const char *bundle,
		       const char *name, unsigned int instance);

static inline uint32_t field_value(uint32_t mask, uint32_t value)
{
	return (value & mask) >> __builtin_ctz(mask);
}

uint32_t named_field(const struct csr *csr, const char *field, uint32_t value);

#endif
