// SPDX-License-Identifier: GPL-2.0-only
#include "base/report.h"
#include "core/registers.h"

void describe_csr(struct ntpb_core *core, unsigned int number, struct csr *csr)
{
	csr->number = number;
	check(ntpb_csr_describe(core, number, &csr->about, csr->fields));
}

void find_csr(struct ntpb_core *core, const char *bundle, const char *name, struct csr *csr)
{
	describe_csr(core, check(ntpb_csr_find(core, bundle, name)), csr);
}

uint32_t *read_csr(struct ntpb_core *core, unsigned int engine, const struct csr *csr)
{
	uint32_t *values = allocate(csr->about.count, sizeof(*values));

	check(ntpb_csr_read(core, engine, csr->number, 0, values, csr->about.count));
	return values;
}

uint32_t read_register(struct ntpb_core *core, unsigned int engine, const char *bundle,
		       const char *name, unsigned int instance)
{
	int number = check(ntpb_csr_find(core, bundle, name));
	uint32_t value;

	check(ntpb_csr_read(core, engine, number, instance, &value, 1));
	return value;
}

uint32_t named_field(const struct csr *csr, const char *field, uint32_t value)
{
	for (unsigned int i = 0; i < csr->about.field_count; i++)
		if (!strcmp(csr->fields[i].name, field))
			return field_value(csr->fields[i].mask, value);
	die(EXIT_UNSUPPORTED,
	    "the driver's %s/%s has no field %s; are tool and driver of one version?",
	    csr->about.bundle, csr->about.name, field);
}
