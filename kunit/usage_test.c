// SPDX-License-Identifier: GPL-2.0-only
/* What other users learn of a claim's work. */

#include "fixture.h"

#define START_NS (100 * NSEC_PER_SEC)

static struct tpb_usage public_at(struct fixture *f, u64 now_ns)
{
	guard(mutex)(&f->core->gate);
	return tpb_usage_public(f->core->owner, now_ns);
}

static void only_the_present_claims_part_is_rounded(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_usage usage;

	close_core(f);
	f->core->counters.records = 1000;
	f->core->counters.bytes_copied = 7;
	KUNIT_ASSERT_EQ(test, open_core(f, f->core->index, true), 0);
	f->core->counters.records += 511;
	f->core->counters.bytes_copied += SZ_4M - 1;
	f->core->counters.denied_reads += 1;
	f->core->counters.denied_writes += 2;

	usage = public_at(f, START_NS);
	KUNIT_EXPECT_EQ(test, usage.records, 1000 + 256);
	KUNIT_EXPECT_EQ(test, usage.bytes_copied, 7 + 3 * SZ_1M);
	KUNIT_EXPECT_EQ(test, usage.denies, 3);
}

static void a_snapshot_stands_for_ten_seconds_and_ends_with_its_claim(struct kunit *test)
{
	const u64 due_ns = START_NS + 10 * NSEC_PER_SEC;
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, public_at(f, START_NS).denies, 0);
	f->core->counters.denied_reads++;
	KUNIT_EXPECT_EQ(test, public_at(f, due_ns - 1).denies, 0);
	KUNIT_EXPECT_EQ(test, public_at(f, due_ns - 1).time_ns, START_NS);
	KUNIT_EXPECT_EQ(test, public_at(f, due_ns).denies, 1);

	reclaim_core(f);
	KUNIT_EXPECT_EQ(test, public_at(f, due_ns + 1).time_ns, due_ns + 1);
}

static struct kunit_case usage_cases[] = {
	ON_ALL(only_the_present_claims_part_is_rounded),
	ON_ALL(a_snapshot_stands_for_ten_seconds_and_ends_with_its_claim),
	{},
};

FIXTURE_SUITE(usage, usage_cases);
