// SPDX-License-Identifier: GPL-2.0-only
/* Each allocation fails in turn. Needs a kernel with fault injection. */
#include <glob.h>

#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/tour.h"
#include "lib/traffic.h"

#define DEBUGFS	    "/sys/kernel/debug/"
#define USUAL_DENSE 16

static const char *symbols;
static int fail_nth_fd;

static void tune(const char *injector, const char *file, const char *value)
{
	MUST(!write_text(format(DEBUGFS "%s/%s", injector, file), value));
}

/* Set the injector's range "require" or "reject" to one function of the kernel. */
static void set_range(const char *injector, const char *range, const char *function)
{
	const char *line = strstr(symbols, format(" T %s\n", function)) ?:
				   strstr(symbols, format(" t %s\t", function));
	u64 start, end = ~0ULL;

	MUST(line);
	start = strtoull(line - 16, NULL, 16);
	/* A module's symbols are not in order. */
	for (line = symbols; line; line = strchr(line + 1, '\n')) {
		u64 address = strtoull(line, NULL, 16);

		if (address > start && address < end)
			end = address;
	}
	tune(injector, format("%s-start", range), format("%#llx", start));
	tune(injector, format("%s-end", range), format("%#llx", end));
}

static struct core *prepare_injection(struct core *core)
{
	tune("failslab", "verbose", "0");
	tune("failslab", "ignore-gfp-wait", "N");
	tune("fail_page_alloc", "verbose", "0");
	tune("fail_page_alloc", "ignore-gfp-wait", "N");
	tune("fail_page_alloc", "ignore-gfp-highmem", "N");
	tune("fail_page_alloc", "min-order", "0");
	/* The checkers' own allocations would only multiply the rounds. */
	set_range("failslab", "reject", "kmemleak_alloc");
	set_range("fail_page_alloc", "reject", "kasan_populate_vmalloc");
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

/* The vectors have a test of their own, below. */
CORE_FIXTURE(failing, prepare_injection);
ON_DEVICE(failing, sunda, "sunda,msix=none");
ON_DEVICE(failing, cayman, "cayman,msix=none");
ON_DEVICE(failing, mariana, "mariana,msix=none");

/*
 * A ring takes a page at a time, each in the same way, and so does the list of a device's files.
 * Past the first @dense allocations of a call, go on in steps that grow.
 */
static u32 next_nth(u32 nth, u32 dense)
{
	return nth < dense ? nth + 1 : nth + 1 + (nth - dense) / 2;
}

/*
 * The firmware loader takes a failure in one directory as a reason to try the next, and ends with
 * "not found".
 */
static bool is_shortage(int outcome)
{
	return outcome == OUTCOME(ENOMEM, 0) || outcome == REFUSAL(ENOENT, BLOB_MISSING);
}

/* It pins and maps its memory on the way, so it can run short after it has begun. */
static bool is_blocking_copy(const struct step *step)
{
	return step->request == NEURON_TPB_COPY && !step->arg.hdr.flags;
}

/* What a call that has succeeded gives when it is made again */
static bool is_repeated(int outcome)
{
	return outcome == REFUSAL(EBUSY, RELEASED) || outcome == REFUSAL(EINVAL, INDEX) ||
	       outcome == REFUSAL(EEXIST, IN_REACH);
}

/*
 * The kernel can do without some allocations, so a call may succeed early. A second bring-up still
 * makes them all before it is refused. Gives the number of failures.
 */
static u32 sweep_call(const struct core *core, const struct step *step)
{
	u32 dense = setting("DENSE", USUAL_DENSE), failures = 0;
	bool done = false, injected = true;

	for (u32 nth = 1; injected; nth = next_nth(nth, dense)) {
		u32 buffers = get_info(core).hbm_buffers;
		u64 writes = model_writes(core->device), pins = pinned_pages();
		int outcome;

		fail_nth(nth);
		outcome = take_step(core->fd, step);
		injected = failure_happened();
		done |= !outcome;
		if (copy_wait(core, 0, PATIENCE))
			fail("%s gave %d and stopped the queue when allocation %u failed",
			     step->name, outcome, nth);
		if (!outcome || (done && is_repeated(outcome)))
			continue;
		if (!injected || !is_shortage(outcome))
			fail("%s gave %d when allocation %u failed", step->name, outcome, nth);
		if ((writes != model_writes(core->device) && !is_blocking_copy(step)) ||
		    buffers != get_info(core).hbm_buffers)
			fail("%s did a part of its work when allocation %u failed", step->name,
			     nth);
		if (!EVENTUALLY(pinned_pages() <= pins))
			fail("%s kept pins when allocation %u failed", step->name, nth);
		failures++;
	}
	return failures;
}

/* A ring would make the driver write to the chip whenever a record comes, so this has none. */
TEST_F_TIMEOUT(failing, ioctl_gives_a_clean_error_and_writes_nothing, 3600)
{
	struct core *core = claim_quietly(self->core);
	const struct tour *tour = tour_of(core);
	u32 failures = 0;

	MUST(lend_to_tour(tour));
	pay_for_pins(true);
	for_each_step(step, tour)
		if (step->request != NEURON_TPB_RING_SETUP &&
		    step->request != NEURON_TPB_RING_ADVANCE)
			failures += sweep_call(core, step);
	end_loan(tour);
	core_close(core);
	core = core_claim(core);
	must_hold_no_pins();
	must_owe_nothing(core);
	must_notify(ring_open(core, 0));
	EXPECT_LT(30, failures);
	printf("# %u failed calls\n", failures);
}

/* The pause lets the driver free the hardware's queue, so that it is allocated again. */
TEST_F(failing, ring_setup_gives_enomem_and_can_be_repeated)
{
	const struct core *core = claim_quietly(self->core);
	bool injected = true;
	u32 failures = 0;

	for (u32 nth = 1; injected; nth++) {
		struct core *observer = core_observe(core);
		u64 writes = model_writes(self->device);
		struct ring *ring;
		int outcome;

		fail_nth(nth);
		outcome = TRY(observer, RING_SETUP, ring_setup, .records = NEURON_TPB_MIN_RECORDS);
		injected = failure_happened();
		if (outcome) {
			ASSERT_TRUE(injected && outcome == OUTCOME(ENOMEM, 0));
			ASSERT_EQ(writes, model_writes(self->device));
			failures++;
		}
		ring = ring_open(observer, NEURON_TPB_MIN_RECORDS);
		DO(sem_op(core, NEURON_TPB_SEM_SET, 0, nth));
		ASSERT_EQ(nth, ring_next(ring)->hw.value);
		ring_unmap(ring);
		core_close(observer);
		sleep_ns(20 * MSEC);
	}
	/* The ring and its records; how many allocations vmalloc() needs varies. */
	EXPECT_LE(2, failures);
}

TEST_F(failing, open_and_mmap_give_enomem)
{
	const char *node = core_node(self->core);
	struct core *core = self->core;
	struct neuron_tpb_ring_setup setup = { .records = NEURON_TPB_MIN_RECORDS };
	u32 failed_opens = 0, failed_mmaps = 0;
	bool injected = true;

	must_work(core);
	for (u32 nth = 1; injected; nth++) {
		int error;

		fail_nth(nth);
		core->fd = open(node, O_RDWR);
		error = core->fd < 0 ? errno : 0;
		injected = failure_happened();
		ASSERT_TRUE(!error || (injected && error == ENOMEM));
		if (error)
			failed_opens++;
		else
			core_close(core);
		ASSERT_STREQ("none", core_attr(core, "owner"));
	}
	EXPECT_LT(1, failed_opens);

	core = core_claim(core);
	DO(CALL(core, RING_SETUP, &setup));
	injected = true;
	for (u32 nth = 1; injected; nth++) {
		void *ring;
		int error;

		fail_nth(nth);
		ring = mmap(NULL, setup.mmap_size, PROT_READ, MAP_SHARED, core->fd, 0);
		error = ring == MAP_FAILED ? errno : munmap(ring, setup.mmap_size);
		injected = failure_happened();
		ASSERT_TRUE(!error || (injected && error == ENOMEM));
		failed_mmaps += !!error;
	}
	EXPECT_LT(0, failed_mmaps);
	must_notify(ring_open(core, 0));
}

static bool has_nodes(const struct device *device)
{
	glob_t found;

	return !glob(format("/dev/tpb%dc*", device->number), 0, NULL, &found) ||
	       !glob(format(CLASS_DIR "/tpb%dc*", device->number), 0, NULL, &found);
}

/* The PCI core turns some failures into other errors, such as EBUSY for a region. */
static void sweep_probe(const struct device *device, u32 dense)
{
	int bind = open(DRIVER_DIR "/bind", O_WRONLY);
	u32 failures = 0, nth;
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
		MUST(bound || injected);
		MUST(bound == !access(device_path(device, "driver"), F_OK));
		if (bound && injected)
			device_unbind(device);
		if (injected && has_nodes(device))
			fail("nodes stay after allocation %u failed", nth);
	}
	MUST(writes == model_writes(device) && failures);
	printf("# %u failed probes, for %s\n", failures,
	       nth <= dense ? "every allocation" : "a sample of the allocations");
}

/* The generations differ only in how many files they add, and Sunda has a tenth as many. */
TEST_F_TIMEOUT(failing, probe_leaves_nothing_behind, 3600)
{
	sweep_probe(self->device, setting("DENSE", USUAL_DENSE) / (is_sunda(self->chip) ? 1 : 64));
	must_work(self->core);
}

/* Count only what is allocated below this function. */
static void look_below(const char *injector, const char *function)
{
	undo_later(format("cd " DEBUGFS "%s && echo 0 >probability && echo 0 >require-start && %s",
			  injector, "echo 0xffffffffffffffff >require-end"));
	set_range(injector, "require", function);
}

CORE_FIXTURE(vectors, prepare_injection);
ON_SUNDA(vectors);

/* When register_irq_proc() has had to do without a file, the kernel later warns of that itself. */
TEST_F_TIMEOUT(vectors, probe_leaves_nothing_behind, 3600)
{
	u32 dense = setting("DENSE", USUAL_DENSE / 4);

	look_below("failslab", "pci_alloc_irq_vectors_affinity");
	look_below("fail_page_alloc", "pci_alloc_irq_vectors_affinity");
	sweep_probe(self->device, dense);

	look_below("failslab", "devm_request_threaded_irq");
	set_range("failslab", "reject", "register_irq_proc");
	sweep_probe(self->device, dense);
	must_work(self->core);
	EXPECT_STREQ("msix", core_attr(self->core, "event_mode"));
}

/* Fail them all, in any task: a single failure may hit one that the kernel can do without. */
static void fail_below(const char *injector, const char *function)
{
	look_below(injector, function);
	tune(injector, "times", "-1");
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
	tune("fail_page_alloc", "probability", "0");
	must_work(self->core);
}

TEST_F(background, without_memory_for_the_rings_the_cpu_copies_until_the_next_claim)
{
	struct core *core;

	rebind_later(self->device);
	device_unbind(self->device);
	device_bind(self->device);
	fail_below("fail_page_alloc", "tpb_copier_start");
	core = core_claim(self->core);
	tune("fail_page_alloc", "probability", "0");
	EXPECT_NE(NULL, strstr(core_attr(core, "dma_reason"), "no free block of memory"));
	must_copy_somehow(core);

	core_close(core);
	must_copy(core_claim(core));
}

/* A wipe by DMA allocates nothing. */
TEST_F(background, wipe_of_hbm_by_the_cpu_without_memory_is_tried_again)
{
	struct core *core = claim_without_dma(self->core);
	struct neuron_tpb_hbm buffer = alloc_hbm(core, MIB);

	model_poke(self->device, buffer.addr, 0x5ec2e7);
	fail_below("failslab", "tpb_hbm_wipe");
	core_close(core);
	ASSERT_TRUE(EVENTUALLY(core_attr_is(core, "state", "failed")));
	tune("failslab", "probability", "0");
	EXPECT_EQ(0, core_claim(core)->info.hbm_buffers);
	EXPECT_EQ(0, model_peek(self->device, buffer.addr));
}

int main(int argc, char **argv)
{
	/* This takes seconds, so do it once for all tests. */
	symbols = read_text("/proc/kallsyms");
	return test_harness_run(argc, argv);
}
