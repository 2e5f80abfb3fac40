// SPDX-License-Identifier: GPL-2.0-only
/* The numbers in the nodes' names. This loads the module again. */
#include <stdlib.h>

#include "lib/fixture.h"

#define AUTOPROBE "/sys/bus/pci/drivers_autoprobe"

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

TEST_HARNESS_MAIN
