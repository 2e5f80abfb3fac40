// SPDX-License-Identifier: GPL-2.0-only
/* The handshake with the management firmware. */

#include <linux/pci.h>

#include "chip.h"
#include "core/scrub.h"
#include "images.h"

/* Nobody waits for these cores, which spares the scrub. */
static void reset_cores(struct fixture *f, unsigned long cores)
{
	unsigned int i;

	disable_work_sync(&f->tdev->reset_work);
	for_each_set_bit(i, &cores, f->gen->cores) {
		struct tpb_core *core = f->tdev->cores[i];

		guard(mutex)(&core->gate);
		tpb_core_request_reset(core);
		core->wanted = false;
	}
	enable_work(&f->tdev->reset_work);
	queue_work(tpb_workqueue, &f->tdev->reset_work);
	drain_workqueue(tpb_workqueue);
}

static void start_unclaimed(struct fixture *f)
{
	close_core(f);
	forget_writes();
}

static void each_core_is_reset_by_its_own_map(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_unclaimed(f);
	for (unsigned int i = 0; i < f->gen->cores; i++) {
		KUNIT_EXPECT_EQ(test, f->tdev->cores[i]->state, NEURON_TPB_STATE_READY);
		reset_cores(f, BIT(i));
		EXPECT_LAST_WRITES(f->gen->mailbox, { 0x1d8, f->gen->core[i].reset_map },
				   { 0x1ec, 2 }, { 0x800, 1 });
		KUNIT_EXPECT_EQ(test, f->tdev->cores[i]->state, NEURON_TPB_STATE_UNSCRUBBED);
	}
}

static void waiting_resets_are_merged(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_unclaimed(f);
	reset_cores(f, 0x83);
	EXPECT_LAST_WRITES(f->gen->mailbox, { 0x1d8, f->gen->sunda ? 0x3f03 : 0x838383 },
			   { 0x1ec, 2 }, { 0x800, 1 });
}

static u32 no_bus_master_yet(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	KUNIT_EXPECT_FALSE(test, f->command & PCI_COMMAND_MASTER);
	return chip_write(test, offset, value);
}

static void the_whole_device_is_reset_before_it_may_write_to_the_host(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_unclaimed(f);
	f->command = PCI_COMMAND_MASTER;
	tpb_device_stop(f->tdev, NEURON_TPB_END_SUSPEND);
	forget_writes();
	f->hooks.write = no_bus_master_yet;
	tpb_device_restart(f->tdev);
	reg_set(f->gen->mailbox + 0x38, 0x11112222);
	reg_set(f->gen->mailbox + 0x3c, 0x33334444);

	reset_cores(f, BIT(1));
	EXPECT_LAST_WRITES(f->gen->mailbox, { 0x1ec, 1 }, { 0x800, 1 });
	KUNIT_EXPECT_TRUE(test, f->command & PCI_COMMAND_MASTER);
	KUNIT_EXPECT_EQ(test, f->tdev->serial, 0x3333444411112222);
	for (unsigned int i = 0; i < f->gen->cores; i++)
		KUNIT_EXPECT_EQ(test, f->tdev->cores[i]->state, NEURON_TPB_STATE_UNSCRUBBED);
}

/* Counts down the reads for which firmware is silent, in a word that the driver leaves alone */
#define SILENT_READS 0x180

static void slow_firmware_read(struct kunit *test, u64 offset)
{
	const struct fixture *f = test->priv;
	u32 mailbox = f->gen->mailbox, left = reg_get(mailbox + SILENT_READS);

	/* The request word answers first, and the status a little later. */
	reg_set(mailbox + 0x1ec, left > 2 ? 0xdeadbeef : 0);
	reg_set(mailbox + 0x808, left > 2 ? 0 : left ? 0x8 : 0xfffffff7);
	reg_set(mailbox + SILENT_READS, left ? left - 1 : 0);
}

static u32 slow_firmware_write(struct kunit *test, u64 offset, u32 value)
{
	const struct fixture *f = test->priv;

	KUNIT_EXPECT_LE(test, reg_get(f->gen->mailbox + SILENT_READS), 2);
	if (offset == f->gen->mailbox + 0x800)
		reg_set(f->gen->mailbox + SILENT_READS, 4);
	return value;
}

static void a_silent_or_busy_firmware_is_waited_for(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_unclaimed(f);
	reg_set(f->gen->mailbox + SILENT_READS, 4);
	f->hooks = (struct recorder_hooks){ slow_firmware_read, slow_firmware_write };
	reset_cores(f, BIT(0));
	EXPECT_LAST_WRITES(f->gen->mailbox, { 0x1d8, f->gen->core[0].reset_map }, { 0x1ec, 2 },
			   { 0x800, 1 });
	KUNIT_EXPECT_EQ(test, reg_get(f->gen->mailbox + 0x808), 0xfffffff7);
	KUNIT_EXPECT_EQ(test, f->tdev->cores[0]->state, NEURON_TPB_STATE_UNSCRUBBED);
}

static void a_mailbox_of_all_ones_ends_the_other_claims(struct kunit *test)
{
	struct fixture *f = test->priv;

	reg_set(f->gen->mailbox + 0x1ec, U32_MAX);
	reset_cores(f, BIT(0));
	KUNIT_EXPECT_EQ(test, bytes_written(f->gen->mailbox, 0x1000), 0);
	EXPECT_REFUSED(f, CALL(f, SEM, ARG(sem)), ENODEV, NONE);
}

static u32 reset_without_effect(struct kunit *test, u64 offset, u32 value)
{
	const struct fixture *f = test->priv;

	return offset == f->gen->mailbox + 0x1ec ? 0 : value;
}

static void a_reset_that_stalls_no_engine_has_failed(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	boot_nx(f, SP);
	f->hooks.write = reset_without_effect;
	KUNIT_EXPECT_EQ(test, CALL(f, RESET, ARG(reset)), -EIO);
	KUNIT_EXPECT_EQ(test, f->why.reason, NEURON_TPB_WHY_RESET_FAILED);
	EXPECT_RECORD(f, RESET, 0);
	EXPECT_RECORD(f, END, NEURON_TPB_END_RESET);

	/* The queue stops first. Afterwards no memory is written, and the fence stays up. */
	skip_writes_until(f->at->notific + QUEUE_SIZE);
	EXPECT_WRITES(f->at->notific, { QUEUE_SIZE, 0 });
	EXPECT_LAST_WRITES(f->gen->mailbox, { 0x1d8, f->at->reset_map }, { 0x1ec, 2 },
			   { 0x800, 1 });
}

static void only_the_stall_bit_counts(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 stall = regs_of(f, SP) + f->gen->stall;

	reg_set(stall, 0x1ff);
	KUNIT_EXPECT_EQ(test, tpb_scrub_check_stalled(f->core), 0);
	reg_set(stall, 0x1fe);
	KUNIT_EXPECT_EQ(test, tpb_scrub_check_stalled(f->core), -EIO);
	reg_set(stall, 0xdeadbeef);
	KUNIT_EXPECT_EQ(test, tpb_scrub_check_stalled(f->core), -EIO);
}

static void a_suspend_leaves_the_fence_up(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 miss_policy = f->at->leaf + f->gen->guard[0].regs;

	tpb_device_stop(f->tdev, NEURON_TPB_END_SUSPEND);
	KUNIT_EXPECT_EQ(test, reg_get(miss_policy), 0);
	tpb_device_leave(f->tdev, KTIME_MAX);
	KUNIT_EXPECT_EQ(test, reg_get(miss_policy), 0x11);
}

/* Core 0 asks for the reset, which misses something in core 1. */
static void reset_device_missing(struct fixture *f, u64 offset, u32 value)
{
	start_unclaimed(f);
	tpb_device_stop(f->tdev, NEURON_TPB_END_SUSPEND);
	tpb_device_restart(f->tdev);
	reg_set(offset, value);
	f->hooks.write = reset_without_effect;
	reset_cores(f, BIT(0));
}

static void a_queue_that_outlives_the_reset_is_stopped(struct kunit *test)
{
	struct fixture *f = test->priv;

	reset_device_missing(f, f->gen->core[1].notific + 0x14, 0x3ff);
	KUNIT_EXPECT_EQ(test, reg_get(f->gen->core[1].notific + 0x14), 0);
	KUNIT_EXPECT_TRUE(test, f->command & PCI_COMMAND_MASTER);
}

static void an_engine_that_outlives_the_reset_keeps_the_device_off_the_bus(struct kunit *test)
{
	struct fixture *f = test->priv;

	reset_device_missing(f, regs_of(f, 0) - f->at->slot + f->gen->core[1].slot + f->gen->stall,
			     0);
	KUNIT_EXPECT_EQ(test, f->tdev->cores[0]->state, NEURON_TPB_STATE_FAILED);
	KUNIT_EXPECT_FALSE(test, f->command & PCI_COMMAND_MASTER);
}

static u32 chip_with_a_stuck_queue(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	return offset == f->at->notific + 0x14 ? 0x3ff : chip_write(test, offset, value);
}

static void a_fault_that_returns_with_each_reset_fails_the_core(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CALL(f, SEM, ARG(sem, .op.code = NEURON_TPB_SEM_INC)));
	tpb_device_stop(f->tdev, NEURON_TPB_END_SUSPEND);
	reg_set(f->at->notific + 0x14, 0x3ff);
	f->hooks.write = chip_with_a_stuck_queue;
	tpb_device_restart(f->tdev);
	drain_workqueue(tpb_workqueue);

	KUNIT_EXPECT_EQ(test, f->core->state, NEURON_TPB_STATE_FAILED);
	KUNIT_EXPECT_EQ(test, f->core->setbacks, 3);
}

static void a_shutdown_gives_a_hung_reset_up_and_leaves_the_fence_up(struct kunit *test)
{
	struct fixture *f = test->priv;
	ktime_t deadline = ktime_add_ms(ktime_get(), 50);

	boot_nx(f, SP);
	reg_set(f->gen->mailbox + 0x1ec, 2);
	tpb_device_leave(f->tdev, deadline);
	KUNIT_EXPECT_TRUE(test, ktime_after(ktime_get(), deadline));
	KUNIT_EXPECT_EQ(test, bytes_written(f->gen->mailbox, 0x1000), 0);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->leaf + f->gen->guard[0].regs), 0);
	KUNIT_EXPECT_NOT_NULL(test, f->core->former);
}

static struct kunit_case reset_cases[] = {
	ON_SUNDA(a_fault_that_returns_with_each_reset_fails_the_core),
	ON_ALL(each_core_is_reset_by_its_own_map),
	ON_ALL(waiting_resets_are_merged),
	ON_ALL(the_whole_device_is_reset_before_it_may_write_to_the_host),
	ON_ALL(a_silent_or_busy_firmware_is_waited_for),
	ON_SUNDA(a_mailbox_of_all_ones_ends_the_other_claims), /* takes two seconds */
	ON_SUNDA(only_the_stall_bit_counts),
	ON_ALL(a_reset_that_stalls_no_engine_has_failed),
	ON_ALL(a_suspend_leaves_the_fence_up),
	ON_ALL(a_queue_that_outlives_the_reset_is_stopped),
	ON_ALL(an_engine_that_outlives_the_reset_keeps_the_device_off_the_bus),
	ON_SUNDA(a_shutdown_gives_a_hung_reset_up_and_leaves_the_fence_up),
	{},
};

FIXTURE_SUITE(reset, reset_cases);
