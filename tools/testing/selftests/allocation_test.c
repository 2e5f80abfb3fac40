// SPDX-License-Identifier: GPL-2.0-only
/* Each allocation fails in turn. Needs a kernel with fault injection. */
#include <glob.h>

#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/guest.h"
#include "lib/health.h"
#include "lib/tour.h"

#define DEBUGFS "/sys/kernel/debug/"

static int fail_nth_fd;

static void tune(const char *injector, const char *file, const char *value)
{
	MUST(!write_text(format(DEBUGFS "%s/%s", injector, file), value));
}

static struct core *prepare_injection(struct core *core)
{
	tune("failslab", "verbose", "0");
	tune("failslab", "ignore-gfp-wait", "N");
	tune("fail_page_alloc", "verbose", "0");
	tune("fail_page_alloc", "ignore-gfp-wait", "N");
	tune("fail_page_alloc", "ignore-gfp-highmem", "N");
	tune("fail_page_alloc", "min-order", "0");
	/* Copies would count as well, if any were called from this range. */
	tune("fail_usercopy", "require-end", "1");

	fail_nth_fd = open("/proc/thread-self/fail-nth", O_RDWR);
	MUST(fail_nth_fd >= 0);
	return core;
}

static void fail_nth(u32 nth)
{
	char text[16];

	MUST(pwrite(fail_nth_fd, text, sprintf(text, "%u", nth), 0) > 0);
}

/* Stops the injection. The kernel counts down, so 0 means that the failure has happened. */
static bool failure_happened(void)
{
	char text[16] = {};

	MUST(pread(fail_nth_fd, text, sizeof(text) - 1, 0) > 0);
	fail_nth(0);
	return !atoi(text);
}

CORE_FIXTURE(failing, prepare_injection);
ON_EACH_GENERATION(failing);

/*
 * A ring takes a page at a time, each in the same way, and so does the list of a device's files.
 * Past the first @dense allocations of a call, go on in steps that grow.
 */
static u32 next_nth(u32 nth, u32 dense)
{
	return nth < dense ? nth + 1 : nth + 1 + (nth - dense) / 2;
}

static bool is_for_a_ring(const struct step *step)
{
	return step->request == NEURON_TPB_RING_SETUP || step->request == NEURON_TPB_RING_ADVANCE;
}

/* The kernel can do without some allocations, so a call may succeed early. Then it is done. */
TEST_F_TIMEOUT(failing, ioctl_gives_enomem_and_writes_nothing, 600)
{
	struct core *core = claim_quietly(self->core);
	const struct core *idle_observer = core_observe(core_at(self->device, core->number ^ 1));
	const struct tour *tour = tour_of(core);
	u32 dense = setting("DENSE", 40), failures = 0;

	for_each_step(step, tour) {
		struct neuron_tpb_info before = get_info(core);
		/* A ring would make the driver write to the chip whenever a record comes. */
		const struct core *caller = is_for_a_ring(step) ? idle_observer : core;
		u64 writes = model_writes(self->device);
		int outcome;

		for (u32 nth = 1;; nth = next_nth(nth, dense), failures++) {
			bool injected;

			fail_nth(nth);
			outcome = take_step(caller->fd, step);
			injected = failure_happened();
			if (!outcome)
				break;
			if (!injected || outcome != OUTCOME(ENOMEM, 0))
				fail("%s gave %d when allocation %u failed", step->name, outcome,
				     nth);
			if (writes != model_writes(self->device))
				fail("%s wrote when allocation %u failed", step->name, nth);
			ASSERT_EQ(before.hbm_buffers, get_info(core).hbm_buffers);
		}
	}
	must_notify(ring_open(core, 0));
	EXPECT_LT(30, failures);
	printf("# %u failures in %zu calls\n", failures, tour->count);
}

TEST_F(failing, open_and_mmap_give_enomem)
{
	const char *node = core_node(self->core);
	struct core *core = self->core;
	struct neuron_tpb_ring_setup setup = { .records = NEURON_TPB_MIN_RECORDS };
	bool injected = true;
	u32 nth;

	must_work(core);
	for (nth = 1; injected; nth++) {
		int error;

		fail_nth(nth);
		core->fd = open(node, O_RDWR);
		error = core->fd < 0 ? errno : 0;
		injected = failure_happened();
		ASSERT_TRUE(!error || (injected && error == ENOMEM));
		if (!error)
			core_close(core);
		ASSERT_STREQ("none", core_attr(core, "owner"));
	}
	EXPECT_LT(3, nth);

	core = core_claim(core);
	DO(CALL(core, RING_SETUP, &setup));
	for (nth = 1, injected = true; injected; nth++) {
		void *ring;
		int error;

		fail_nth(nth);
		ring = mmap(NULL, setup.mmap_size, PROT_READ, MAP_SHARED, core->fd, 0);
		error = ring == MAP_FAILED ? errno : munmap(ring, setup.mmap_size);
		injected = failure_happened();
		ASSERT_TRUE(!error || (injected && error == ENOMEM));
	}
	must_notify(ring_open(core, 0));
}

static bool has_nodes(const struct device *device)
{
	glob_t found;

	return !glob(format("/dev/tpb%dc*", device->number), 0, NULL, &found) ||
	       !glob(format(CLASS_DIR "/tpb%dc*", device->number), 0, NULL, &found);
}

/* The PCI core turns some failures into other errors, such as EBUSY for a region. */
TEST_F_TIMEOUT(failing, probe_leaves_nothing_behind, 3600)
{
	const struct device *device = self->device;
	int bind = open(DRIVER_DIR "/bind", O_WRONLY);
	u32 dense = setting("DENSE", 40), failures = 0, nth;
	bool injected = true;
	u64 writes;

	rebind_later(device);
	device_unbind(device);
	writes = model_writes(device);
	for (nth = 1; injected; nth = next_nth(nth, dense)) {
		bool bound;

		fail_nth(nth);
		bound = pwrite(bind, device->pci_name, strlen(device->pci_name), 0) > 0;
		injected = failure_happened();
		failures += !bound;
		ASSERT_TRUE(bound || injected);
		ASSERT_EQ(bound, !access(device_path(device, "driver"), F_OK));
		if (bound && injected)
			device_unbind(device);
		if (injected && has_nodes(device))
			fail("nodes stay after allocation %u failed", nth);
	}
	EXPECT_EQ(writes, model_writes(device));
	EXPECT_LT(20, failures);
	must_work(self->core);
	printf("# %u failed probes; the first %u allocations failed in turn\n", failures,
	       nth < dense ? nth : dense);
}

/* Fail whatever is allocated below this function of the driver, in any task. */
static void fail_below(const char *injector, const char *function)
{
	char *symbols = read_text("/proc/kallsyms"),
	     *line = strstr(symbols, format(" %s\t", function));
	u64 start, end = ~0ULL;

	MUST(line);
	start = strtoull(line - strlen("0123456789abcdef t"), NULL, 16);
	while (symbols) {
		u64 address = strtoull(strsep(&symbols, "\n"), NULL, 16);

		if (address > start && address < end)
			end = address;
	}
	undo_later(format("cd " DEBUGFS "%s && echo 0 >probability && echo 0 >require-start && %s",
			  injector, "echo 0xffffffffffffffff >require-end"));
	tune(injector, "require-start", format("%#llx", start));
	tune(injector, "require-end", format("%#llx", end));
	tune(injector, "times", "1");
	tune(injector, "probability", "100");
}

/* A worker makes these allocations, so they cannot be counted off. */
CORE_FIXTURE(background, prepare_injection);
ON_SUNDA(background);

TEST_F(background, proof_without_memory_fails_the_claim_and_is_tried_again)
{
	rebind_later(self->device);
	device_unbind(self->device);
	device_bind(self->device);
	fail_below("fail_page_alloc", "tpb_prove");
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR));
	EXPECT_EQ(ENOMEM, errno);
	EXPECT_STREQ("untested", core_attr(self->core, "proof/queue"));
	must_work(self->core);
}

TEST_F(background, wipe_of_hbm_without_memory_is_tried_again)
{
	struct core *core = core_claim(self->core);
	struct neuron_tpb_hbm buffer = alloc_hbm(core, MIB);

	model_poke(self->device, buffer.addr, 0x5ec2e7);
	fail_below("failslab", "tpb_hbm_take_back");
	core_close(core);
	ASSERT_TRUE(EVENTUALLY(core_attr_is(core, "state", "failed")));
	EXPECT_EQ(0, core_claim(core)->info.hbm_buffers);
	EXPECT_EQ(0, model_peek(self->device, buffer.addr));
}

TEST_HARNESS_MAIN
