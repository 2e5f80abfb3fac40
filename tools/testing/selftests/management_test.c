// SPDX-License-Identifier: GPL-2.0-only
/* Management firmware that is slow to start, loses a request, or never finishes a reset */
#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"

#define ONE_HOUR_MS 3600000
/* Once it has backed off, the driver sleeps at most this long between looks at the mailbox. */
#define LONGEST_PAUSE (125 * MSEC)

/* A process that claims the core, and exits with 0 or the errno */
static pid_t start_claimant(const struct core *core)
{
	const char *node = core_node(core);
	pid_t child = fork();

	if (!child)
		_exit(open(node, O_RDWR) < 0 ? errno : 0);
	return child;
}

static bool sleeps_interruptibly(pid_t pid)
{
	await_syscall(pid, SYS_openat);
	return EVENTUALLY(strstr(read_text(format("/proc/%d/status", pid)), "State:\tS"));
}

/* Make the next claim start with a reset of the whole device. */
static void forget_state(const struct device *device)
{
	device_settle(device);
	MUST(!write_text(device_path(device, "reset"), "1"));
}

/* All devices wait side by side, since these tests mostly sleep. */
GUEST_FIXTURE(firmware);

/* The firmware is held busy until the test lets it go, so whatever returns has not waited. */
TEST_F(firmware, that_is_starting_holds_up_claims_but_not_modprobe)
{
	u64 seconds = setting("BUSY_SECONDS", 1);
	pid_t claimants[32], *claimant = claimants;

	undo_later("[ -d /sys/module/neuron_tpb ] || modprobe neuron_tpb");
	ASSERT_EQ(0, system("rmmod neuron_tpb"));
	for_each_device(device, self->devices)
		model_fault(device, "busy-ms", ONE_HOUR_MS);
	ASSERT_EQ(0, system("modprobe neuron_tpb"));
	/* A new module numbers the devices afresh, and one that was replugged comes last. */
	self->devices = all_devices();

	for_each_device(device, self->devices) {
		const struct core *core = core_at(device, 1);

		EXPECT_STREQ("", core_attr(core, "serial"));
		interrupt_every(10 * MSEC);
		EXPECT_EQ(NULL, core_try_open(core, O_RDWR));
		EXPECT_EQ(EINTR, errno);
		interrupt_every(0);
		*claimant = start_claimant(core);
		EXPECT_TRUE(sleeps_interruptibly(*claimant++));
	}

	sleep_ns(seconds * SEC);
	claimant = claimants;
	for_each_device(device, self->devices) {
		const struct core *core = core_at(device, 1);

		EXPECT_STREQ("resetting", core_attr(core, "state"));
		model_set(device, "busy-ms", 0);
		EXPECT_EQ(0, reap(*claimant++));
		EXPECT_STRNE("", core_attr(core, "serial"));
		must_work(core);
	}
}

TEST_F(firmware, that_loses_a_cores_reset_is_asked_again)
{
	struct core *cores[32], **core = cores;
	u64 requests[32];

	for_each_device(device, self->devices) {
		*core = claim_quietly(core_at(device, 1));
		requests[core - cores] = model_resets(device);
		model_fault(device, "lose-resets", 1);
		start_reset(*core++);
	}
	while (core-- > cores) {
		EXPECT_EQ(0, reset_core(*core));
		EXPECT_EQ(requests[core - cores] + 2, model_resets((*core)->device));
		must_notify(ring_open(*core, 0));
	}
}

CORE_FIXTURE(awkward, claim_quietly);
ON_SUNDA(awkward);

/* The model complains if the driver touches the core before the last stage is over. */
static void must_sit_out(const struct core *core, const char *stage, u64 us)
{
	const struct core *neighbour = core_claim(core_at(core->device, !core->number));
	u64 requests = model_resets(core->device);

	model_fault(core->device, stage, us);
	DO(reset_core(core));
	MUST(model_resets(core->device) == requests + 1);
	DO(sem_op(neighbour, NEURON_TPB_SEM_GET, 0, 0));
}

TEST_F(awkward, firmware_is_not_looked_at_too_early)
{
	must_sit_out(self->core, "reset-early-us", 90000);
}

TEST_F(awkward, firmware_may_read_all_ones_while_it_resets)
{
	must_sit_out(self->core, "reset-ones-us", 300000);
}

TEST_F(awkward, firmware_may_keep_its_status_back)
{
	must_sit_out(self->core, "status-silent-us", setting("BUSY_SECONDS", 1) * 1500000);
}

TEST_F(awkward, stall_word_may_have_other_bits_set)
{
	must_sit_out(self->core, "sunda-stall-bits", 0x1fe);
}

CORE_FIXTURE(hung, claim_quietly);
ON_EACH_GENERATION(hung);

/* Counting the driver's pauses gives a bound that a busy host cannot stretch. */
TEST_F(hung, firmware_holds_an_unbind_for_less_than_a_second)
{
	const struct device *device = self->device;
	size_t looks = 0, stop;
	struct trace *trace;
	u64 reads, start;
	pid_t caller;

	rebind_later(device);
	model_switch(device, "reset-hangs", true);
	start = now_ns();
	reads = model_get(device, "mmio-reads");
	start_reset(self->core);
	caller = fork();
	if (!caller)
		_exit(reset_core(self->core) / 1000);
	await_syscall(caller, SYS_ioctl);
	ASSERT_TRUE(EVENTUALLY(model_get(device, "mmio-reads") > reads + 20));
	/* It sleeps rather than spins. */
	reads = model_get(device, "mmio-reads") - reads;
	EXPECT_GT(30 + (now_ns() - start) / (50 * MSEC), reads);

	trace = trace_start_all("tpb_read tpb_state");
	device_unbind(device);
	trace_stop(trace);
	EXPECT_EQ(ENODEV, reap(caller));

	stop = trace_find(trace, "tpb_state");
	ASSERT_LT(stop, trace->count);
	for (size_t i = stop; i < trace->count; i++)
		looks += !!strstr(trace->lines[i], "1ec value=0x00000002");
	EXPECT_LT(0, looks);
	EXPECT_GE(SEC / LONGEST_PAUSE, looks);

	model_switch(device, "reset-hangs", false);
	device_bind(device);
	must_work(self->core);
}

/* These sit out the driver's own limits: 30 s, and two minutes. */
GUEST_FIXTURE(patient);

TEST_F(patient, firmware_that_loses_a_devices_reset_is_asked_again)
{
	pid_t claimants[32], *claimant = claimants;
	u64 requests[32];

	for_each_device(device, self->devices) {
		forget_state(device);
		requests[claimant - claimants] = model_resets(device);
		model_fault(device, "lose-resets", 1);
		*claimant++ = start_claimant(core_at(device, 1));
	}
	for (size_t i = 0; self->devices[i]; i++) {
		EXPECT_EQ(0, reap(claimants[i]));
		EXPECT_EQ(requests[i] + 2, model_resets(self->devices[i]));
	}
}

/* It would miss a request, whose word would later read as done. Sunda's limit is the shorter. */
TEST_F_TIMEOUT(patient, firmware_that_is_starting_is_not_asked_and_fails_the_claim_at_last, 300)
{
	const struct device *devices[] = { device_find("sunda"), device_find("cayman") };
	const struct core *failing = core_at(devices[0], 1), *waiting = core_at(devices[1], 1);
	u64 writes[2], requests[2];
	int kernel_log;
	pid_t claimant;

	for (size_t i = 0; i < ARRAY_SIZE(devices); i++) {
		forget_state(devices[i]);
		model_fault(devices[i], "busy-ms", ONE_HOUR_MS);
		writes[i] = model_writes(devices[i]);
		requests[i] = model_resets(devices[i]);
	}
	kernel_log = log_watch();
	claimant = start_claimant(waiting);
	EXPECT_EQ(EIO, reap(start_claimant(failing)));
	EXPECT_STREQ("failed", core_attr(failing, "state"));
	EXPECT_TRUE(log_has(kernel_log, devices[0]->pci_name, "firmware"));
	EXPECT_STREQ("resetting", core_attr(waiting, "state"));

	for (size_t i = 0; i < ARRAY_SIZE(devices); i++) {
		EXPECT_EQ(writes[i], model_writes(devices[i]));
		EXPECT_FALSE(device_is_bus_master(devices[i]));
		model_set(devices[i], "busy-ms", 0);
	}
	EXPECT_EQ(0, reap(claimant));
	must_work(failing);
	for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
		EXPECT_EQ(requests[i] + 1, model_resets(devices[i]));
}

TEST_F_TIMEOUT(patient, firmware_that_never_finishes_ends_the_claim, 300)
{
	const struct device *device = device_find("sunda");
	struct core *core = claim_quietly(core_at(device, 1));
	struct ring *ring = ring_open(core, 0);
	u64 requests = model_resets(device);

	model_switch(device, "reset-hangs", true);
	EXPECT_EQ(REFUSAL(EIO, RESET_FAILED), reset_core(core));
	EXPECT_LT(requests + 1, model_resets(device));
	EXPECT_EQ(NEURON_TPB_END_RESET, ring_find(ring, NEURON_TPB_RECORD_END)->index);
	EXPECT_STREQ("failed", core_attr(core, "state"));

	model_switch(device, "reset-hangs", false);
	must_work(core);
}

TEST_HARNESS_MAIN
