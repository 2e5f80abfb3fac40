// SPDX-License-Identifier: GPL-2.0-only
/* Reading the register file, through sysfs and by ioctl */
#include <glob.h>

#include "lib/fixture.h"
#include "lib/health.h"

#include "../../../kunit/registers.h"

CORE_FIXTURE(csr, claim_quietly);
ON_EACH_GENERATION(csr);

static char *text_out_of_reset(const struct core *core, const struct register_facts *csr)
{
	u32 value = clean_value(core, csr->name, csr->reset);
	char *text = format("0x%08x", value);

	for (u32 i = 1; i < csr->count; i++)
		text = format("%s\n0x%08x", text, value);
	return text;
}

static struct neuron_tpb_csr_describe describe(const struct core *core, const char *name)
{
	for (u32 number = 0; number < core->info.csrs; number++) {
		struct neuron_tpb_csr_describe arg = { .csr = number };

		DO(CALL(core, CSR_DESCRIBE, &arg));
		if (!strcmp(name, format("%s/%s", arg.bundle, arg.name)))
			return arg;
	}
	fail("the driver does not know %s", name);
}

TEST_F(csr, files_are_roots_hold_the_reset_values_and_write_nothing)
{
	const struct register_file *published = &register_files[self->chip->arch];
	u64 writes = model_writes(self->device);
	size_t files = 0;
	glob_t found;

	for (int engine = 0; engine < ENGINES; engine++) {
		for (u32 i = 0; i < published->count; i++) {
			const struct register_facts *csr = &published->registers[i];
			char *path = format("%s/csr/%s", engine_names[engine], csr->name);
			struct stat file;

			if (is_atomic(csr))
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
	const struct register_facts *csrs = register_files[self->chip->arch].registers;
	size_t count = register_files[self->chip->arch].count, line = 0;

	for (size_t i = 0; i < count && !is_atomic(&csrs[i]); i++)
		core_csr(self->core, engine, csrs[i].name, 0);
	trace_stop(trace);
	for (size_t i = 0; i < count && !is_atomic(&csrs[i]); i++) {
		for (u32 instance = 0; instance < csrs[i].count; instance++) {
			u32 offset = base + csrs[i].offset + instance * csrs[i].stride;

			ASSERT_LT(line, trace->count);
			if (!strstr(trace->lines[line++], format("offset=0x%08x", offset)))
				fail("%s[%u]: %s", csrs[i].name, instance, trace->lines[line - 1]);
		}
	}
	EXPECT_EQ(line, trace->count);
}

static int read_csr(const struct core *core, u32 csr, u32 first, u32 count, u32 *values)
{
	return TRY(core, CSR_READ, csr_read, .engine = ACT, .csr = csr, .first = first,
		   .count = count, .values = address_of(values));
}

TEST_F(csr, an_observer_reads_a_slice_of_an_array_but_no_atomic)
{
	const char *name = is_sunda(self->chip) ? "mem_window/lo" : "window/replace_lo";
	const struct core *observer = core_observe(self->core);
	struct neuron_tpb_csr_describe about = describe(observer, name);
	u64 target = observer->info.sbuf_addr + 16 * MIB, accesses;
	u32 values[3] = { 1, 1, 1 };

	DO(SET_WINDOW(self->core, ACT, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT, .size_mib = 16,
		      .target = target));
	EXPECT_UNWRITTEN(0, read_csr(observer, about.csr, SMALL_WINDOW - 1, 2, values));
	EXPECT_EQ(core_csr(observer, ACT, name, SMALL_WINDOW - 1), values[0]);
	EXPECT_EQ((u32)target, values[1]);
	EXPECT_EQ(1, values[2]);
	EXPECT_EQ(REFUSAL(EFAULT, NONE), read_csr(observer, about.csr, 0, 1, NULL));

	accesses = model_core_count(observer, "accesses");
	EXPECT_EQ(REFUSAL(EINVAL, INDEX), read_csr(observer, observer->info.csrs, 0, 1, values));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT), read_csr(observer, about.csr, 0, 0, values));
	EXPECT_EQ(REFUSAL(EINVAL, RANGE),
		  read_csr(observer, about.csr, about.count - 1, 2, values));
	EXPECT_EQ(REFUSAL(EINVAL, RANGE), read_csr(observer, about.csr, ~0U, 2, values));
	if (self->chip == &mariana_chip) {
		about = describe(observer, "atomic_inc/atomic_inc");
		EXPECT_EQ(REFUSAL(EINVAL, INDEX), read_csr(observer, about.csr, 0, 1, values));
	}
	EXPECT_EQ(accesses, model_core_count(observer, "accesses"));
}

TEST_HARNESS_MAIN
