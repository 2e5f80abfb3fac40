// SPDX-License-Identifier: GPL-2.0-only
/*
 * The driver's shutdown, as the next kernel sees it. The first run sets every device to work and
 * starts /root/bzImage on a copy of the guest's files. That runs the program again, for the test.
 */
#include <linux/reboot.h>
#include <sys/reboot.h>

#include "lib/fixture.h"
#include "lib/health.h"

#define SECOND_RUN   "/root/kexec-done"
#define INITRD	     "/dev/shm/initrd"
#define NEEDED_FILES "! -name bzImage ! -name '*_test' -o -name kexec_test"

static void load_next_kernel(void)
{
	const char *parameters = read_text("/proc/cmdline");

	MUST(!system("touch " SECOND_RUN));
	MUST(!system("cd / && find . -xdev " NEEDED_FILES " | cpio -o -H newc >" INITRD));
	MUST(!syscall(SYS_kexec_file_load, open("/root/bzImage", O_RDONLY), open(INITRD, O_RDONLY),
		      strlen(parameters) + 1, parameters, 0));
}

static noreturn void leave_cores_at_work(void)
{
	load_next_kernel();
	for_each_device(device, all_devices()) {
		struct core *core = core_claim(core_at(device, 1));
		struct ring *ring = ring_open(core, 0);

		leave_secret_in_hbm(core);
		start_ticking(core, 20 * MSEC);
		ring_find(ring, NEURON_TPB_RECORD_SEM);
	}
	reboot(LINUX_REBOOT_CMD_KEXEC);
	fail("kexec failed: %m");
}

static void set_bus_master(const struct device *device, bool on)
{
	MUST(!system(format("setpci -s %s COMMAND=%d:4", device->pci_name, on ? 4 : 0)));
}

CORE_FIXTURE(kexec, leave_closed);
ON_EACH_GENERATION(kexec);

/* The PCI core turns bus mastering off by itself, but most drivers turn it on as they bind. */
TEST_F(kexec, leaves_no_data_and_no_queue_that_writes_to_the_old_kernels_memory)
{
	const struct core *core = core_observe(core_at(self->device, 1));
	u32 *increment = core_backdoor(core, EVT_SEM_OFFSET + NEURON_TPB_EVT_SEM_GET, 4096) +
			 (NEURON_TPB_EVT_SEM_INC - NEURON_TPB_EVT_SEM_GET) / 4;
	u64 dma_writes = model_get(self->device, "dma-writes");

	ASSERT_NE(0, dma_writes);
	must_be_wiped(core);
	set_bus_master(self->device, true);
	store32(increment, 1);
	EXPECT_EQ(dma_writes, model_get(self->device, "dma-writes"));
	set_bus_master(self->device, false);
	must_work(core);
}

int main(int argc, char **argv)
{
	if (access(SECOND_RUN, F_OK))
		leave_cores_at_work();
	return test_harness_run(argc, argv);
}
