// SPDX-License-Identifier: GPL-2.0-only
/* From the hardware's records to typed ones. */

#include "chip.h"

#define NONE	   0xff
#define TYPE(name) NEURON_TPB_RECORD_##name

static const struct neuron_tpb_record *decode(struct fixture *f, u32 first, u16 type, u32 index)
{
	chip_notify(f, first, 0xcafe0001);
	poll_events(f);
	return expect_record(f, HERE, type, index);
}

static void each_type_names_its_kind_and_its_engine(struct kunit *test)
{
	static const struct {
		u8 start, end, explicit, evt_sem;
	} types[ENGINES] = {
		[PE] = { 0x04, 0x05, 0x06, 0x07 },   [ACT] = { 0x08, 0x09, 0x0a, 0x0b },
		[POOL] = { 0x0c, 0x0d, 0x0e, 0x0f }, [DVE] = { 0x10, 0x11, 0x12, 0x13 },
		[SP] = { 0x14, 0x15, 0x16, 0x17 },
	};
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	for (u32 id = 0; id < ENGINES; id++) {
		KUNIT_EXPECT_EQ(test,
				decode(f, types[id].start << 24, TYPE(INSTRUCTION_START), 0)
					->engine,
				id);
		KUNIT_EXPECT_EQ(test,
				decode(f, types[id].end << 24, TYPE(INSTRUCTION_END), 0)->engine,
				id);
		KUNIT_EXPECT_EQ(test, decode(f, types[id].explicit << 24, TYPE(NOTIFY), 0)->engine,
				id);
		KUNIT_EXPECT_EQ(test, decode(f, types[id].evt_sem << 24, TYPE(EVENT), 0)->engine,
				id);
	}
}

/* In this order, a field that one record left behind would show in the next. */
static const struct {
	u32 first;
	u16 type;
	u8 engine;
	u32 index;
	u32 detail;
	u8 flags;
} samples[] = {
	{ 0x1b110207, TYPE(EVENT), NONE, 7, 0x11, NEURON_TPB_RECORD_REPEATED },
	{ 0x1b1501ff, TYPE(SEM), NONE, 255, 0x15 },
	{ 0x0f930180, TYPE(SEM), POOL, 128, 0x93 },
	{ 0x1b120000, TYPE(EVENT), NONE, 0, 0x12 },
	{ 0x16afedcb, TYPE(NOTIFY), SP, 0xfedcb, 0xa },
	{ 0x02ffffff, TYPE(OTHER), NONE, 0x02 },
	{ 0x04512345, TYPE(INSTRUCTION_START), PE, 0x12345, 0x5 },
	{ 0x1fbeef0a, TYPE(ERROR), NONE, 0x0a, 0xbeef },
	{ 0x03000001, TYPE(OTHER), NONE, 0x03 },
	{ 0x1e000000, TYPE(OTHER), NONE, 0x1e },
};

static void each_field_is_taken_from_its_bits(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(samples); i++)
		chip_notify(f, samples[i].first, 0xcafe0000 + i);
	poll_events(f);

	for (unsigned int i = 0; i < ARRAY_SIZE(samples); i++) {
		const struct neuron_tpb_record *got = expect_record(f, HERE, samples[i].type,
								    samples[i].index);
		const struct neuron_tpb_record wanted = {
			.seq = i,
			.host_ns = got->host_ns,
			.device_time = 0x0123456789abcdef,
			.type = samples[i].type,
			.engine = samples[i].engine,
			.flags = samples[i].flags,
			.index = samples[i].index,
			.hw = { 0xcafe0000 + i,
				samples[i].detail,
				{ BIT(31) | samples[i].first, 0xcafe0000 + i } },
		};

		KUNIT_EXPECT_MEMEQ(test, got, &wanted, sizeof(wanted));
		KUNIT_EXPECT_NE(test, got->host_ns, 0);
	}
}

static void an_unassigned_type_is_garbage(struct kunit *test)
{
	static const u32 types[] = { 0x00, 0x01, 0x18, 0x19, 0x1a, 0x1c, 0x1d };
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(types); i++)
		KUNIT_EXPECT_EQ(test, decode(f, types[i] << 24, TYPE(GARBAGE), types[i])->engine,
				NONE);
	KUNIT_EXPECT_EQ(test, f->core->counters.garbage, ARRAY_SIZE(types));
}

static struct kunit_case record_cases[] = {
	ON_ALL(each_type_names_its_kind_and_its_engine),
	ON_ALL(each_field_is_taken_from_its_bits),
	ON_ALL(an_unassigned_type_is_garbage),
	{},
};

FIXTURE_SUITE(record, record_cases);
