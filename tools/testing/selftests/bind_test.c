// SPDX-License-Identifier: GPL-2.0-only
/* From binding to the first claim */
#include "lib/fixture.h"
#include "lib/health.h"

CORE_FIXTURE(found, leave_closed);
ON_DEVICE(found, sunda, "sunda,id=7264,live");
ON_DEVICE(found, cayman, "cayman,live");
ON_DEVICE(found, mariana, "mariana,id=7565,live");

/* No other test may have claimed a core of these devices yet. */
TEST_F(found, live_queues_write_nothing_to_host_memory)
{
	struct core *core;
	u64 dma_writes;

	ASSERT_STREQ("unknown", core_attr(self->core, "state"));
	EXPECT_EQ(0, core_csr(self->core, POOL, "nx/release_run_stall", 0));
	EXPECT_EQ(0, model_get(self->device, "mmio-writes"));
	EXPECT_FALSE(device_is_bus_master(self->device));

	model_switch(self->device, "reset-hangs", true);
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR | O_NONBLOCK));
	EXPECT_EQ(EAGAIN, errno);
	ASSERT_TRUE(EVENTUALLY(model_resets(self->device) == 1));
	EXPECT_FALSE(device_is_bus_master(self->device));
	EXPECT_EQ(0, model_get(self->device, "dma-writes"));
	model_switch(self->device, "reset-hangs", false);

	core = core_claim(self->core);
	EXPECT_TRUE(device_is_bus_master(self->device));
	EXPECT_EQ(1, core_csr(core, POOL, "nx/release_run_stall", 0));
	dma_writes = model_get(self->device, "dma-writes");
	sleep_ns(50 * MSEC);
	EXPECT_EQ(dma_writes, model_get(self->device, "dma-writes"));
}

CORE_FIXTURE(pci, leave_closed);
ON_DEVICE(pci, trn1, "sunda");
ON_DEVICE(pci, inf2, "sunda,id=7264,live");
ON_DEVICE(pci, trn2, "cayman");
ON_DEVICE(pci, trn3, "mariana");
ON_DEVICE(pci, trn3_second, "mariana,id=7565,live");

TEST_F(pci, id_gives_the_generation_and_a_node_for_each_core)
{
	static const u32 usual[] = { [NEURON_TPB_ARCH_SUNDA] = 0x7164, 0x7364, 0x7564 };
	const char *option = strstr(variant->device, "id=");
	u32 id = option ? strtoul(option + strlen("id="), NULL, 16) : usual[self->chip->arch];

	for (u32 number = 0; number < self->chip->cores; number++) {
		struct core *core = core_observe(core_at(self->device, number));

		EXPECT_EQ(id, core->info.pci_id);
		EXPECT_EQ(self->chip->arch, core->info.arch);
		EXPECT_STREQ(format("%d", number), core_attr(core, "core"));
		EXPECT_STREQ(format("%#x", id), core_attr(core, "device/device"));
	}
	EXPECT_EQ(-1, access(core_node(core_at(self->device, self->chip->cores)), F_OK));
}

TEST(the_module_has_no_alias_that_would_load_it)
{
	EXPECT_EQ(0, system("grep -q 'license=GPL' /lib/modules/*/neuron_tpb.ko"));
	EXPECT_NE(0, system("grep -q 'alias=pci:' /lib/modules/*/neuron_tpb.ko"));
}

CORE_FIXTURE(binding, leave_closed);
ON_EACH_GENERATION(binding);

TEST_F(binding, writes_nothing_so_that_what_was_left_can_be_inspected)
{
	const struct core *core = core_at(self->device, self->chip->cores - 1);
	const u32 run_state = registers_offset(self->chip, DVE) + (is_sunda(self->chip) ? 0x14 : 8);
	u64 device_resets = model_get(self->device, "device-resets");
	const struct core *observer;
	u64 writes;

	device_unbind(self->device);
	model_set(self->device, "peek-offset", core_offset(core, run_state));
	model_set(self->device, "peek", 0xc0ffee00);
	model_act(core, "fill", 0x12345678);
	writes = model_writes(self->device);
	device_bind(self->device);

	observer = core_observe(core);
	ring_open(observer, 0);
	EXPECT_EQ(NEURON_TPB_STATE_UNKNOWN, observer->info.state);
	EXPECT_EQ(NEURON_TPB_UNTESTED, observer->info.proofs[NEURON_TPB_PROOF_LEAF]);
	EXPECT_STREQ("unavailable", core_attr(core, "event_mode"));
	EXPECT_STREQ("unavailable", core_attr(core, "fence"));
	EXPECT_EQ(0xc0ffee00, core_csr(core, DVE, "nx/run_state", 0));
	EXPECT_EQ(0xc0ffee00, get_status(observer, DVE).run_state);
	EXPECT_EQ(0x12345678, q7_word(observer, 3, 0x40));
	EXPECT_EQ(writes, model_writes(self->device));
	EXPECT_FALSE(device_is_bus_master(self->device));

	/* The first claim resets the whole device, and proves and scrubs its own core. */
	core = core_claim(core);
	EXPECT_EQ(device_resets + 1, model_get(self->device, "device-resets"));
	EXPECT_EQ(0, core_csr(core, DVE, "nx/run_state", 0));
	EXPECT_EQ(0, model_get(self->device, "nonzero-words"));
	EXPECT_EQ(NEURON_TPB_EVENTS_MSIX, core->info.event_mode);
	EXPECT_STREQ("unscrubbed", core_attr(core_at(self->device, 0), "state"));
}

TEST_F(binding, a_fence_that_blocks_notifications_comes_down_and_says_so)
{
	const struct device *device = self->device;
	const struct core *core;
	struct ring *ring;

	/* A failed proof is soon repeated only once a minute, but afresh after a binding. */
	undo_later(format("cd " DRIVER_DIR " && echo %1$s >unbind && echo %1$s >bind",
			  device->pci_name));
	device_unbind(device);
	model_switch(device, "ring-crosses-sprot", true);
	device_bind(device);

	core = core_claim(core_at(device, 1));
	EXPECT_EQ(NEURON_TPB_CONFIRMED, core->info.proofs[NEURON_TPB_PROOF_REMAPPER]);
	EXPECT_EQ(NEURON_TPB_REFUTED, core->info.proofs[NEURON_TPB_PROOF_FENCE]);
	EXPECT_EQ(NEURON_TPB_FENCE_OFF, core->info.fence);
	EXPECT_STREQ("off", core_attr(core, "fence"));
	EXPECT_TRUE(strstr(core_attr(core, "fence_reason"), "notification"));
	EXPECT_EQ(REFUSAL(EOPNOTSUPP, UNPROVED), set_fence(core, NEURON_TPB_FENCE_ON));
	ring = ring_open(core, 0);
	DO(sem_op(core, NEURON_TPB_SEM_SET, 1, 2));
	EXPECT_EQ(NEURON_TPB_RECORD_SEM, ring_next(ring)->type);
}

CORE_FIXTURE(first_claim, leave_closed);
ON_SUNDA(first_claim);

static void rebind(const struct device *device)
{
	device_unbind(device);
	device_bind(device);
}

TEST_F(first_claim, with_late_records_costs_no_later_owner_events_or_the_fence)
{
	rebind(self->device);
	model_fault(self->device, "dma-delay-us", 300000);
	self->core = core_claim(self->core);
	EXPECT_EQ(NEURON_TPB_FENCE_ON, self->core->info.fence);
	core_close(self->core);

	model_set(self->device, "dma-delay-us", 0);
	must_work(self->core);
}

TEST_F(first_claim, with_late_interrupts_is_logged_and_the_next_has_them)
{
	int kernel_log = log_watch();

	rebind(self->device);
	model_switch(self->device, "hold-interrupts", true);
	self->core = core_claim(self->core);
	EXPECT_EQ(NEURON_TPB_EVENTS_POLL, self->core->info.event_mode);
	EXPECT_TRUE(log_has(kernel_log, self->core->name, "vector did not fire"));
	core_close(self->core);

	model_switch(self->device, "hold-interrupts", false);
	EXPECT_EQ(NEURON_TPB_EVENTS_MSIX, core_claim(self->core)->info.event_mode);
}

TEST_HARNESS_MAIN
