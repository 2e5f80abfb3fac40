// SPDX-License-Identifier: GPL-2.0-only
/* What the module settles once after it is loaded. This loads it again. */
#include <stdlib.h>

#include "lib/fixture.h"

#define AUTOPROBE	"/sys/bus/pci/drivers_autoprobe"
#define EXTRA_DIRECTORY "/sys/module/firmware_class/parameters/path"

GUEST_FIXTURE(number);

/* The guest's devices are listed by address. device_bind() checks the number that it is given. */
TEST_F(number, follows_the_pci_address_whatever_is_bound_and_in_any_order)
{
	struct device **devices = self->devices;

	for_each_device(device, devices)
		rebind_later(device);
	undo_later("echo 1 >" AUTOPROBE);
	ASSERT_EQ(0, write_text(AUTOPROBE, "0"));
	ASSERT_EQ(0, system("rmmod neuron_tpb && modprobe neuron_tpb"));

	for (int number = 2; number >= 0; number -= 2) {
		devices[number]->number = number;
		device_bind(devices[number]);
	}
}

CORE_FIXTURE(extra_directory, core_claim);
ON_SUNDA(extra_directory);

/* This leaves every failure to the loader from now on, and needs a module that has seen none. */
TEST_F(extra_directory, still_serves_after_many_failures)
{
	MUST(!system("mkdir -p /root/extra/neuron_tpb/sunda/extra"));
	MUST(!system("cd /root/extra/*/*/* && printf word | tee sp_nx_iram.bin >sp_nx_dram.bin"));
	undo_later("echo >" EXTRA_DIRECTORY);
	ASSERT_EQ(0, write_text(EXTRA_DIRECTORY, "/root/extra"));

	for (int i = 0; i < 10; i++) {
		EXPECT_EQ(REFUSAL(ENOENT, BLOB_MISSING), load_set(self->core, SP, "absent", 0));
		EXPECT_EQ(0, load_set(self->core, SP, "extra", 0));
	}
}

TEST_HARNESS_MAIN
