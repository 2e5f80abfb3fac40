// SPDX-License-Identifier: GPL-2.0-only
/* Reading the register file, through sysfs and by ioctl */
#include <glob.h>

#include "lib/csr_table.h"
#include "lib/fixture.h"
#include "lib/health.h"

CORE_FIXTURE(csr, claim_quietly);
ON_EACH_GENERATION(csr);

static char *text_out_of_reset(const struct core *core, const struct csr *csr)
{
	u32 value = clean_value(core, csr->name, csr_reset(csr));
	char *text = format("0x%08x", value);

	for (u32 i = 1; i < csr->count; i++)
		text = format("%s\n0x%08x", text, value);
	return text;
}

static struct neuron_tpb_csr_describe describe(const struct core *core, const struct csr *csr,
					       struct neuron_tpb_csr_field *fields)
{
	for (u32 number = 0; number < core->info.csrs; number++) {
		struct neuron_tpb_csr_describe arg = { .csr = number,
						       .fields = address_of(fields) };

		DO(CALL(core, CSR_DESCRIBE, &arg));
		if (!strcmp(csr->name, format("%s/%s", arg.bundle, arg.name)))
			return arg;
	}
	fail("the driver does not know %s", csr->name);
}

TEST_F(csr, files_are_roots_hold_the_reset_values_and_write_nothing)
{
	u64 writes = model_writes(self->device);
	size_t count, files = 0;
	const struct csr *csrs = csrs_of(self->chip, &count);
	glob_t found;

	for (int engine = 0; engine < ENGINES; engine++) {
		for (const struct csr *csr = csrs; csr < csrs + count; csr++) {
			char *path = format("%s/csr/%s", engine_names[engine], csr->name);
			struct stat file;

			if (csr_is_atomic(csr))
				continue;
			path = core_path(self->core, path);
			if (strcmp(text_out_of_reset(self->core, csr), read_text(path)))
				fail("%s holds %s", path, read_text(path));
			ASSERT_EQ(0, stat(path, &file));
			EXPECT_EQ(S_IFREG | 0400, file.st_mode);
			files++;
		}
	}
	ASSERT_EQ(0, glob(core_path(self->core, "*/csr/*/*"), 0, NULL, &found));
	EXPECT_EQ(files, found.gl_pathc);
	EXPECT_EQ(writes, model_writes(self->device));
}

TEST_F(csr, each_file_reads_its_own_registers_and_no_others)
{
	const int engine = self->core->number % ENGINES;
	const u32 base = core_offset(self->core, registers_offset(self->chip, engine));
	struct trace *trace = trace_start("tpb_read tpb_read_block");
	size_t count, line = 0;
	const struct csr *csrs = csrs_of(self->chip, &count);

	for (size_t i = 0; i < count && !csr_is_atomic(&csrs[i]); i++)
		core_csr(self->core, engine, csrs[i].name, 0);
	trace_stop(trace);
	for (size_t i = 0; i < count && !csr_is_atomic(&csrs[i]); i++) {
		for (u32 instance = 0; instance < csrs[i].count; instance++) {
			u32 offset = base + csrs[i].offset + instance * csrs[i].stride;

			ASSERT_LT(line, trace->count);
			if (!strstr(trace->lines[line++], format("offset=0x%08x", offset)))
				fail("%s[%u]: %s", csrs[i].name, instance, trace->lines[line - 1]);
		}
	}
	EXPECT_EQ(line, trace->count);
}

TEST_F(csr, descriptions_match_field_for_field)
{
	static const u32 field_totals[] = { [NEURON_TPB_ARCH_CAYMAN] = 84, 88 };
	size_t count, total = 0;
	const struct csr *csrs = csrs_of(self->chip, &count);

	ASSERT_EQ(count, self->core->info.csrs);
	for (const struct csr *csr = csrs; csr < csrs + count; csr++) {
		struct neuron_tpb_csr_field fields[NEURON_TPB_MAX_CSR_FIELDS];
		struct neuron_tpb_csr_describe about = describe(self->core, csr, fields);
		u32 i;

		EXPECT_EQ(csr->count, about.count);
		EXPECT_EQ(csr_reset(csr), about.reset);
		EXPECT_EQ(csr_is_atomic(csr), !!(about.properties & NEURON_TPB_CSR_SIDE_EFFECT));
		EXPECT_EQ(csr_is_atomic(csr) || is_sunda(self->chip),
			  !!(about.properties & NEURON_TPB_CSR_RESET_ASSUMED));
		if (is_sunda(self->chip))
			continue;
		for (i = 0; i < about.field_count; i++) {
			const struct csr_field *field = &csr->fields[i];

			ASSERT_NE(NULL, field->name);
			EXPECT_STREQ(field->name, fields[i].name);
			EXPECT_EQ((2ULL << field->msb) - (1ULL << field->lsb), fields[i].mask);
		}
		EXPECT_EQ(NULL, csr->fields[i].name);
		total += i;
	}
	EXPECT_EQ(field_totals[self->chip->arch], total);
	EXPECT_EQ(REFUSAL(EINVAL, INDEX),
		  TRY(self->core, CSR_DESCRIBE, csr_describe, .csr = count));
}

static int read_csr(const struct core *core, u32 csr, u32 first, u32 count, u32 *values)
{
	return TRY(core, CSR_READ, csr_read, .engine = ACT, .csr = csr, .first = first,
		   .count = count, .values = address_of(values));
}

TEST_F(csr, an_observer_reads_a_slice_of_an_array_but_no_atomic)
{
	const struct csr window = { is_sunda(self->chip) ? "mem_window/lo" : "window/replace_lo" };
	const struct core *observer = core_observe(self->core);
	struct neuron_tpb_csr_describe about = describe(observer, &window, NULL);
	u64 target = observer->info.sbuf_addr + 16 * MIB, accesses;
	u32 values[3] = { 1, 1, 1 };

	DO(SET_WINDOW(self->core, ACT, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT, .size_mib = 16,
		      .target = target));
	EXPECT_UNWRITTEN(0, read_csr(observer, about.csr, SMALL_WINDOW - 1, 2, values));
	EXPECT_EQ(core_csr(observer, ACT, window.name, SMALL_WINDOW - 1), values[0]);
	EXPECT_EQ((u32)target, values[1]);
	EXPECT_EQ(1, values[2]);
	EXPECT_EQ(REFUSAL(EFAULT, NONE), read_csr(observer, about.csr, 0, 1, NULL));

	accesses = model_core_count(observer, "accesses");
	EXPECT_EQ(REFUSAL(EINVAL, INDEX), read_csr(observer, observer->info.csrs, 0, 1, values));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT), read_csr(observer, about.csr, 0, 0, values));
	EXPECT_EQ(REFUSAL(EINVAL, RANGE), read_csr(observer, about.csr, about.count - 1, 2, values));
	EXPECT_EQ(REFUSAL(EINVAL, RANGE), read_csr(observer, about.csr, ~0U, 2, values));
	if (self->chip == &mariana_chip) {
		about = describe(observer, &(struct csr){ "atomic_inc/atomic_inc" }, NULL);
		EXPECT_EQ(REFUSAL(EINVAL, INDEX), read_csr(observer, about.csr, 0, 1, values));
	}
	EXPECT_EQ(accesses, model_core_count(observer, "accesses"));
}

TEST_HARNESS_MAIN
