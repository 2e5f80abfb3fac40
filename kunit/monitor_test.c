// SPDX-License-Identifier: GPL-2.0-only
/* A chip's health: what is read, how often, and who sees how much of it. */

#include "core/monitor.h"
#include "recorder.h"

#define SECONDS(count) ((u64)NSEC_PER_SEC * (count))

static struct tpb_link link;
static struct tpb_block mailbox;
static struct tpb_monitor monitor;

static int monitor_init(struct kunit *test)
{
	static const struct recorder_hooks hooks;

	recorder_start(test, &hooks);
	mailbox = (struct tpb_block){ recorder_map(NULL, 0, 0), &link };
	tpb_monitor_init(&monitor, &mailbox, &tpb_cayman);
	reg_set(0x00, 3);
	return 0;
}

static int power_at(u64 now_ns, bool exact)
{
	return tpb_monitor_read(&monitor, exact, now_ns).power[0];
}

static void sunda_has_its_five_words_read_and_no_more(struct kunit *test)
{
	struct tpb_health health;

	tpb_health_read(&mailbox, &tpb_sunda, &health);
	KUNIT_EXPECT_EQ(test, recorder_reads(), 5);
	KUNIT_EXPECT_EQ(test, health.hbm[1].corrected, 0);
	KUNIT_EXPECT_EQ(test, health.hbm[2].corrected, -ENODATA);
	KUNIT_EXPECT_EQ(test, health.power[1], -ENODATA);
	KUNIT_EXPECT_EQ(test, health.hbm_repair, -ENODATA);
}

static void an_invalid_word_spoils_only_its_own_values(struct kunit *test)
{
	struct tpb_health health;

	reg_set(0x40, 0xdeadbeef);
	reg_set(0x44, 0xffffffff);
	reg_set(0x48, 0xfffe0001);
	reg_set(0x54, 10001);
	reg_set(0x58, 0x12340000 + 10000);
	reg_set(0x64, 3);
	tpb_health_read(&mailbox, &tpb_cayman, &health);
	KUNIT_EXPECT_EQ(test, health.sram.uncorrected, -ENODATA);
	KUNIT_EXPECT_EQ(test, health.hbm[0].corrected, -ENODATA);
	KUNIT_EXPECT_EQ(test, health.hbm[1].corrected, 0xfffe);
	KUNIT_EXPECT_EQ(test, health.hbm[1].uncorrected, 1);
	KUNIT_EXPECT_EQ(test, health.power[0], -ENODATA);
	KUNIT_EXPECT_EQ(test, health.power[1], 10000);
	KUNIT_EXPECT_EQ(test, health.hbm_repair, -ENODATA);
	KUNIT_EXPECT_FALSE(test, link.lost);
}

static void a_silent_chip_costs_one_read_a_second(struct kunit *test)
{
	reg_set(0x00, 0xffffffff);
	for (u64 now_ns = 0; now_ns < SECONDS(3); now_ns += NSEC_PER_MSEC)
		KUNIT_ASSERT_EQ(test, power_at(now_ns, true), -ENODATA);
	KUNIT_EXPECT_EQ(test, recorder_reads(), 3);
}

static void the_public_power_is_rounded_and_stands_for_ten_seconds(struct kunit *test)
{
	reg_set(0x54, 4299);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(5), false), 4200);
	reg_set(0x54, 777);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(6) - 1, true), 4299);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(6), true), 777);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(15) - 1, false), 4200);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(15), false), 700);
}

static void a_pause_leaves_the_chip_alone_and_the_reading_grows_old(struct kunit *test)
{
	reg_set(0x54, 100);
	KUNIT_EXPECT_EQ(test, power_at(0, true), 100);
	reg_set(0x54, 200);
	tpb_monitor_pause(&monitor, TPB_PAUSE_RESET, true);
	tpb_monitor_pause(&monitor, TPB_PAUSE_STOP, true);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(10) - 1, true), 100);
	tpb_monitor_pause(&monitor, TPB_PAUSE_RESET, false);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(10), true), -ENODATA);
	KUNIT_EXPECT_EQ(test, recorder_reads(), 9);
	tpb_monitor_pause(&monitor, TPB_PAUSE_STOP, false);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(10), true), 200);
}

static void a_chip_is_read_before_a_reset_only_if_it_has_been_watched(struct kunit *test)
{
	tpb_monitor_stock_up(&monitor, SECONDS(1));
	KUNIT_EXPECT_EQ(test, recorder_reads(), 0);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(2), true), 0);
	reg_set(0x54, 100);
	tpb_monitor_stock_up(&monitor, SECONDS(60));
	tpb_monitor_pause(&monitor, TPB_PAUSE_RESET, true);
	KUNIT_EXPECT_EQ(test, power_at(SECONDS(62), true), 100);
}

static struct kunit_case monitor_cases[] = {
	KUNIT_CASE(sunda_has_its_five_words_read_and_no_more),
	KUNIT_CASE(an_invalid_word_spoils_only_its_own_values),
	KUNIT_CASE(a_silent_chip_costs_one_read_a_second),
	KUNIT_CASE(the_public_power_is_rounded_and_stands_for_ten_seconds),
	KUNIT_CASE(a_pause_leaves_the_chip_alone_and_the_reading_grows_old),
	KUNIT_CASE(a_chip_is_read_before_a_reset_only_if_it_has_been_watched),
	{},
};

static struct kunit_suite monitor_suite = {
	.name = "neuron_tpb_monitor",
	.init = monitor_init,
	.test_cases = monitor_cases,
};

kunit_test_suite(monitor_suite);
