// SPDX-License-Identifier: GPL-2.0-only
/* The table of registers, against the published list of their fields. */

#include "fixture.h"
#include "registers.h"

static const struct register_file *published(const struct fixture *f)
{
	return &register_files[f->gen->arch->id];
}

/* Fills in @csr, and returns what is published under the same name. */
static const struct register_facts *describe(struct fixture *f, u32 number,
					     struct neuron_tpb_csr_describe *csr)
{
	const struct register_facts *facts = published(f)->registers;
	static const struct neuron_tpb_csr_field room[NEURON_TPB_MAX_CSR_FIELDS];
	char name[2 * NEURON_TPB_CSR_NAME_SIZE];

	*csr = (struct neuron_tpb_csr_describe){ .csr = number,
						 .fields = to_user(f, room, sizeof(room)) };
	EXPECT_DONE(f, CALL(f, CSR_DESCRIBE, csr));
	snprintf(name, sizeof(name), "%s/%s", csr->bundle, csr->name);
	for (u32 i = 0; i < published(f)->count; i++)
		if (!strcmp(facts[i].name, name))
			return &facts[i];
	KUNIT_FAIL_AND_ABORT(f->test, "no register is called %s", name);
	return NULL;
}

static void each_register_is_listed_once_with_its_reset_value(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_csr_describe csr;
	struct neuron_tpb_info info = {};
	u64 seen = 0;

	EXPECT_DONE(f, CALL(f, GET_INFO, &info));
	KUNIT_ASSERT_EQ(test, info.csrs, published(f)->count);
	for (u32 i = 0; i < info.csrs; i++) {
		const struct register_facts *facts = describe(f, i, &csr);

		seen |= BIT_ULL(facts - published(f)->registers);
		KUNIT_EXPECT_EQ_MSG(test, csr.reset, facts->reset, "%s", facts->name);
		KUNIT_EXPECT_EQ_MSG(test, csr.count, facts->count, "%s", facts->name);
		KUNIT_EXPECT_EQ(test, !!(csr.properties & NEURON_TPB_CSR_RESET_ASSUMED),
				f->gen->sunda || is_atomic(facts));
		KUNIT_EXPECT_EQ(test, !!(csr.properties & NEURON_TPB_CSR_SIDE_EFFECT),
				is_atomic(facts));
	}
	KUNIT_EXPECT_EQ(test, hweight64(seen), info.csrs);
	EXPECT_REFUSED(f, CALL(f, CSR_DESCRIBE, ARG(csr_describe, .csr = info.csrs)), EINVAL,
		       INDEX);
}

static void all_84_or_88_fields_have_their_names_and_bits(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_csr_describe csr;
	u32 total = 0;

	for (u32 i = 0; i < published(f)->count; i++) {
		const struct register_facts *facts = describe(f, i, &csr);

		for (u32 n = 0; n < csr.field_count; n++) {
			struct neuron_tpb_csr_field field;
			char text[64];

			from_user(f, &field, csr.fields + n * sizeof(field), sizeof(field));
			KUNIT_EXPECT_EQ(test, field.mask,
					GENMASK(__fls(field.mask), __ffs(field.mask)));
			snprintf(text, sizeof(text), "%s:%lu:%lu", field.name, __fls(field.mask),
				 __ffs(field.mask));
			KUNIT_EXPECT_STREQ(test, text, facts->fields[n]);
		}
		total += csr.field_count;
	}
	KUNIT_EXPECT_EQ(test, total, f->gen->mariana ? 88 : 84);
}

static void each_register_holds_its_address(struct kunit *test, u64 offset)
{
	reg_set(offset, offset);
}

static void check_read(struct fixture *f, u32 engine, u32 number,
		       const struct register_facts *facts)
{
	struct neuron_tpb_csr_read read = { .engine = engine,
					    .csr = number,
					    .count = facts->count };
	u64 reads = recorder_reads();
	u32 values[64] = {};

	read.values = to_user(f, values, sizeof(values));
	if (is_atomic(facts)) {
		EXPECT_REFUSED(f, CALL(f, CSR_READ, &read), EINVAL, INDEX);
		KUNIT_EXPECT_EQ(f->test, recorder_reads(), reads);
		return;
	}

	EXPECT_DONE(f, CALL(f, CSR_READ, &read));
	from_user(f, values, read.values, sizeof(values));
	for (u32 i = 0; i < facts->count; i++)
		KUNIT_EXPECT_EQ_MSG(f->test, values[i],
				    regs_of(f, engine) + facts->offset + i * facts->stride, "%s",
				    facts->name);
	read.first = 1;
	EXPECT_REFUSED(f, CALL(f, CSR_READ, &read), EINVAL, RANGE);
	KUNIT_EXPECT_EQ(f->test, recorder_reads() - reads, facts->count);
}

static void reading_touches_only_the_register_and_never_an_atomic(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_csr_describe csr;

	f->hooks.read = each_register_holds_its_address;
	for (u32 i = 0; i < published(f)->count; i++)
		for (u32 engine = 0; engine < ENGINES; engine++)
			check_read(f, engine, i, describe(f, i, &csr));
	EXPECT_NO_WRITES();
}

static struct kunit_case csr_cases[] = {
	ON_ALL(each_register_is_listed_once_with_its_reset_value),
	AFTER_SUNDA(all_84_or_88_fields_have_their_names_and_bits),
	ON_ALL(reading_touches_only_the_register_and_never_an_atomic),
	{},
};

FIXTURE_SUITE(csr, csr_cases);
