// SPDX-License-Identifier: GPL-2.0-only
/* What can befall a device while one of its cores is hard at work */
#include <sys/prctl.h>

#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/touch.h"
#include "lib/traffic.h"

#define GONE OUTCOME(ENODEV, 0)

/* The argument of /dev/aer_inject */
struct aer_error {
	u8 bus, slot, function;
	u32 uncorrectable, correctable;
	u32 header_log[4];
	u32 domain;
};

/* By their default severities */
#define AER_CORRECTED ((struct aer_error){ .correctable = BIT(6) })
#define AER_NON_FATAL ((struct aer_error){ .uncorrectable = BIT(12) })
#define AER_FATAL     ((struct aer_error){ .uncorrectable = BIT(4) })

static struct ring *own_ring, *observers_ring;
static u32 *mappings[3];
static pid_t sleeper;
static u64 device_resets, last_copy;

/*
 * Its Q7s cause records and interrupts without end, its memories are mapped, a call sleeps, and
 * copies are in flight.
 */
static struct core *put_to_work(struct core *core)
{
	struct neuron_tpb_hbm buffer;

	core = core_claim(core);
	own_ring = ring_open(core, 0);
	observers_ring = ring_open(core_observe(core), 0);
	mappings[0] = core_map(core, NEURON_TPB_MMAP_SBUF, 4096);
	mappings[1] = core_map(core, NEURON_TPB_MMAP_EVT_SEM, 4096);
	buffer = alloc_hbm(core, MIB);
	mappings[2] = core_map(core, buffer.mmap_offset, 4096);
	for (size_t i = 0; i < ARRAY_SIZE(mappings); i++)
		MUST(!load32(mappings[i]));
	store32(mappings[2], HBM_SECRET);
	device_resets = model_get(core->device, "device-resets");

	sleeper = fork();
	if (!sleeper) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		_exit(TRY(core, SEM_WAIT, sem_wait, .index = 255, .value = 1,
			  .timeout_ns = NEURON_TPB_FOREVER) /
		      1000);
	}
	await_syscall(sleeper, SYS_ioctl);
	start_ticking(core, 20 * MSEC);
	ring_find(own_ring, NEURON_TPB_RECORD_SEM);
	model_pace_dma(core->device, SLOW_MB_PER_S);
	/* Mariana would only repeat Cayman, so here the queue runs on when it is told to stop. */
	if (core->chip == &mariana_chip)
		model_switch(core->device, "dma-ignores-disable", true);
	last_copy = start_traffic(core, &buffer);
	return core;
}

static void must_have_ended(const struct core *core, u32 cause)
{
	u32 word;

	MUST(reap(sleeper) == ENODEV);
	MUST(ring_find(own_ring, NEURON_TPB_RECORD_END)->index == cause);
	MUST(ring_find(observers_ring, NEURON_TPB_RECORD_END)->index == cause);
	MUST(ring_advance(own_ring, PATIENCE) == GONE);
	MUST(ring_poll(own_ring) == POLLHUP);
	MUST(EVENTUALLY(!!(ring_poll(observers_ring) & POLLHUP) ==
			(cause == NEURON_TPB_END_REMOVED)));
	MUST(sem_op(core, NEURON_TPB_SEM_INC, 0, 1) == GONE);
	MUST(copy_wait(core, last_copy, PATIENCE) == GONE);
	for (size_t i = 0; i < ARRAY_SIZE(mappings); i++)
		MUST(try_load32(mappings[i], &word) == SIGBUS);
}

/* The old claim's files are still open, but hold no pins. An observer hears the new claim too. */
static void must_come_back(const struct core *core)
{
	MUST(EVENTUALLY(core_attr_is(core, "state", "ready")));
	must_be_wiped(core);
	must_hold_no_pins();
	must_work(core);
	MUST(model_get(core->device, "device-resets") == ++device_resets);
	MUST(ring_next(observers_ring)->type == NEURON_TPB_RECORD_SEM);
}

static void inject(const struct device *device, struct aer_error error)
{
	int fd = open("/dev/aer_inject", O_WRONLY);

	MUST(sscanf(device->pci_name, "%x:%hhx:%hhx.%hhx", &error.domain, &error.bus, &error.slot,
		    &error.function) == 4);
	MUST(write(fd, &error, sizeof(error)) == sizeof(error));
	close(fd);
}

CORE_FIXTURE(busy, put_to_work);
ON_EACH_GENERATION(busy);

TEST_F(busy, function_reset)
{
	ASSERT_EQ(0, write_text(device_path(self->device, "reset"), "1"));
	must_have_ended(self->core, NEURON_TPB_END_RESET);
	must_come_back(self->core);
}

TEST_F(busy, corrected_error_and_then_a_non_fatal_one)
{
	const char *counts = device_path(self->device, "aer_dev_correctable");
	const char *before = read_text(counts);

	inject(self->device, AER_CORRECTED);
	ASSERT_TRUE(EVENTUALLY(strcmp(before, read_text(counts))));
	must_notify(own_ring);

	inject(self->device, AER_NON_FATAL);
	must_have_ended(self->core, NEURON_TPB_END_ERROR);
	must_come_back(self->core);
}

/* The second recovery needs the configuration that the first one has restored. */
TEST_F(busy, two_fatal_errors)
{
	inject(self->device, AER_FATAL);
	must_have_ended(self->core, NEURON_TPB_END_ERROR);
	must_come_back(self->core);

	self->core = core_claim(self->core);
	leave_secret_in_hbm(self->core);
	ring_find(observers_ring, NEURON_TPB_RECORD_END);
	inject(self->device, AER_FATAL);
	ASSERT_EQ(NEURON_TPB_END_ERROR, ring_find(observers_ring, NEURON_TPB_RECORD_END)->index);
	must_come_back(self->core);
}

/* The device goes all the way to D3; the machine wakes up just before it would sleep. */
TEST_F(busy, suspend_and_resume)
{
	undo_later("echo none >/sys/power/pm_test");
	ASSERT_EQ(0, write_text("/sys/module/suspend/parameters/pm_test_delay", "0"));
	ASSERT_EQ(0, write_text("/sys/power/pm_test", "platform"));
	ASSERT_EQ(0, write_text("/sys/power/state", "freeze"));
	must_have_ended(self->core, NEURON_TPB_END_SUSPEND);
	must_come_back(self->core);
}

TEST_F(busy, all_ones_for_a_while)
{
	model_switch(self->device, "all-ones", true);
	must_have_ended(self->core, NEURON_TPB_END_ERROR);
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR));
	EXPECT_EQ(ENODEV, errno);
	EXPECT_EQ(NULL, try_read_text(core_path(self->core, "pool/csr/nx/run_state")));
	EXPECT_TRUE(errno == ENODEV || errno == EIO);

	ASSERT_TRUE(EVENTUALLY(core_attr_is(self->core, "state", "unknown")));
	EXPECT_FALSE(device_is_bus_master(self->device));
	model_switch(self->device, "all-ones", false);
	must_come_back(self->core);
}

static void unplug(const struct device *device)
{
	const char *name = format("\"%s\"", device->qmp_id);

	run_qmp("device_del", format("{\"id\":%s}", name));
	MUST(EVENTUALLY(!strstr(run_qmp("qom-list", "{\"path\":\"/machine/peripheral\"}"), name)));
}

/* Device tpbN sits behind portN. */
static void plug(const struct device *device)
{
	const char *place = format("\"id\":\"%s\",\"bus\":\"port%s\"", device->qmp_id,
				   device->qmp_id + strlen("tpb"));

	run_qmp("device_add", format("{\"driver\":\"neuron-tpb\",\"arch\":\"%s\",%s}",
				     device->chip->name, place));
	MUST(EVENTUALLY(!access(core_node(core_at(device, device->chip->cores - 1)), F_OK)));
}

TEST_F(busy, hot_unplug)
{
	unplug(self->device);
	must_have_ended(self->core, NEURON_TPB_END_REMOVED);
	EXPECT_EQ(-1, access(core_node(self->core), F_OK));
	must_hold_no_pins();
	plug(self->device);
	must_work(self->core);
}

/* The device is silent before the driver hears of its removal, and the driver looks or does not. */
TEST_F(busy, surprise_removal)
{
	struct neuron_tpb_record end;

	model_switch(self->device, "all-ones", true);
	unplug(self->device);
	end = *ring_find(own_ring, NEURON_TPB_RECORD_END);
	EXPECT_TRUE(end.index == NEURON_TPB_END_ERROR || end.index == NEURON_TPB_END_REMOVED);
	EXPECT_EQ(ENODEV, reap(sleeper));
	EXPECT_TRUE(ring_poll(observers_ring) & POLLHUP);
	must_hold_no_pins();
	plug(self->device);
	must_work(self->core);
}

CORE_FIXTURE(quiet, core_claim);
ON_SUNDA(quiet);

TEST_F(quiet, reader_is_told_of_all_ones_though_nobody_calls)
{
	struct ring *ring = ring_open(self->core, 0);

	model_switch(self->device, "all-ones", true);
	EXPECT_EQ(NEURON_TPB_END_ERROR, ring_find(ring, NEURON_TPB_RECORD_END)->index);
	ASSERT_TRUE(EVENTUALLY(core_attr_is(self->core, "state", "unknown")));
}

TEST_F(quiet, semaphore_may_hold_all_ones)
{
	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 9, ~0U));
	EXPECT_EQ(~0U, get_sem(self->core, 9));
	must_notify(ring_open(self->core, 0));
}

TEST_HARNESS_MAIN
