// SPDX-License-Identifier: GPL-2.0-only
/* Nothing of a claim stays on the chip for the next driver. */
#include "lib/fixture.h"
#include "lib/health.h"

static struct core *use(struct core *core)
{
	rebind_later(core->device);
	core = core_claim(core);
	leave_secrets(core);
	return core;
}

CORE_FIXTURE(used, use);
ON_EACH_GENERATION(used);

/* The reset is slow, so the unbind finds the close's work undone. */
TEST_F(used, core_is_wiped_by_an_unbind_right_after_the_close)
{
	model_fault(self->device, "status-us", 500000);
	core_close(self->core);
	device_unbind(self->device);
	must_be_wiped(self->core);
}

TEST_F(used, core_is_wiped_and_stalled_by_an_unbind_during_the_claim)
{
	const u32 stall = registers_offset(self->chip, SP) + (is_sunda(self->chip) ? 4 : 0);

	device_unbind(self->device);
	must_be_wiped(self->core);
	model_set(self->device, "peek-offset", core_offset(self->core, stall));
	EXPECT_EQ(1, model_get(self->device, "peek"));
	EXPECT_FALSE(device_is_bus_master(self->device));
}

CORE_FIXTURE(used_once, use);
ON_SUNDA(used_once);

TEST_F(used_once, core_is_wiped_by_the_modules_removal)
{
	undo_later("[ -d /sys/module/neuron_tpb ] || modprobe neuron_tpb");
	core_close(self->core);
	ASSERT_EQ(0, system("rmmod neuron_tpb"));
	must_be_wiped(self->core);
}

static void lose_device(const struct core *core)
{
	model_switch(core->device, "all-ones", true);
	MUST(sem_op(core, NEURON_TPB_SEM_INC, 0, 1) == OUTCOME(ENODEV, 0));
	MUST(EVENTUALLY(core_attr_is(core, "state", "unknown")));
}

TEST_F(used_once, core_is_wiped_once_a_lost_device_answers_again)
{
	lose_device(self->core);
	model_switch(self->device, "all-ones", false);
	ASSERT_TRUE(EVENTUALLY(core_attr_is(self->core, "state", "ready")));
	must_be_wiped(self->core);
}

TEST_F(used_once, core_is_wiped_by_an_unbind_after_an_error)
{
	lose_device(self->core);
	model_switch(self->device, "all-ones", false);
	device_unbind(self->device);
	must_be_wiped(self->core);
}

/* These are slow: the driver waits 2 s for a silent device, and 120 s for Sunda's reset. */
CORE_FIXTURE(patient, use);
ON_SUNDA(patient);

TEST_F(patient, unbind_gives_up_on_a_silent_device_and_says_so)
{
	int kernel_log = log_watch();

	lose_device(self->core);
	device_unbind(self->device);
	EXPECT_TRUE(log_has(kernel_log, self->device->pci_name, "cannot wipe"));
}

/* A shutdown would give up after 25 s. */
TEST_F(patient, unbind_waits_for_a_slow_reset)
{
	model_fault(self->device, "status-us", 27000000);
	device_unbind(self->device);
	must_be_wiped(self->core);
}

TEST_F_TIMEOUT(patient, unbind_gives_up_on_a_reset_that_hangs_and_says_so, 300)
{
	int kernel_log = log_watch();

	model_switch(self->device, "reset-hangs", true);
	device_unbind(self->device);
	EXPECT_TRUE(log_has(kernel_log, self->device->pci_name, "cannot wipe"));
}

TEST_HARNESS_MAIN
