// SPDX-License-Identifier: GPL-2.0-only
/* Unbinding and binding a device that is in use. REBINDS sets the rounds. */
#include <ftw.h>
#include <pthread.h>
#include <semaphore.h>

#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/touch.h"
#include "lib/tour.h"
#include "lib/traffic.h"

#define OWN_NODE "/root/node"
#define GONE	 OUTCOME(ENODEV, 0)
#define MARK	 0x600dda7a
#define COPIED	 (128 * KIB)

/* What the threads of one binding share. Each runs until it is told that the device has gone. */
struct round {
	const struct tour *tour;
	struct core *owner;
	struct core *observer;
	struct ring *ring; /* the observer's */
	u32 *sbuf;
	u32 *evt_sem;
	u32 points_left;
	sem_t point_reached;
	bool unbound;
};

/* The core's attributes, and how many reads have given data */
static char *attributes[1024];
static size_t attribute_count, attribute_reads;

static int note_attribute(const char *path, const struct stat *stat, int type, struct FTW *walk)
{
	if (type == FTW_F && !strstr(path, "/power/")) {
		MUST(attribute_count < ARRAY_SIZE(attributes));
		attributes[attribute_count++] = format("%s", path);
	}
	return 0;
}

static bool read_next_attribute(void)
{
	const char *path = attributes[attribute_reads % attribute_count];
	char *text = try_read_text(path);

	if (!text && errno != ENODEV && errno != ENOENT)
		fail("cannot read %s: %m", path);
	if (!text)
		return false;
	attribute_reads++;
	free(text);
	return true;
}

static void *read_attributes(void *arg)
{
	const struct round *round = arg;

	while (!__atomic_load_n(&round->unbound, __ATOMIC_RELAXED))
		if (!read_next_attribute())
			sleep_ns(MSEC);
	return NULL;
}

static bool still_there(int outcome)
{
	if (outcome / 1000 != ENODEV)
		DO(outcome);
	return !outcome;
}

static void *inspect(void *arg)
{
	const struct round *round = arg;

	while (still_there(TRY(round->observer, STATUS, status, .engine = POOL)))
		sleep_ns(MSEC);
	return NULL;
}

static void *follow_ring(void *arg)
{
	const struct round *round = arg;
	struct pollfd request = { .fd = round->observer->fd, .events = POLLIN };
	struct ring *ring = round->ring;

	do {
		MUST(poll(&request, 1, -1) == 1);
		while (ring_try_next(ring, 0))
			;
	} while (!(request.revents & POLLHUP));
	MUST(ring->record.type == NEURON_TPB_RECORD_END);
	MUST(ring->record.index == NEURON_TPB_END_REMOVED);
	return NULL;
}

/* The owner's own reset may come between the store and the load. */
static void *touch(void *arg)
{
	const struct round *round = arg;
	int signal = 0;

	for (u32 i = 0; !signal; i++) {
		u32 *word = &round->sbuf[(MIB + i % 64 * 256 * KIB + i % 45 * 4 * KIB) / 4];
		u32 seen = MARK;

		signal = try_store32(&round->evt_sem[NEURON_TPB_EVT_SEM_INC / 4 + 201], 1);
		signal = signal ?: try_store32(word, MARK);
		signal = signal ?: try_load32(word, &seen);
		MUST(seen == MARK || !seen);
		sleep_ns(MSEC);
	}
	MUST(signal == SIGBUS);
	return NULL;
}

static void *wait_for_ever(void *arg)
{
	const struct round *round = arg;

	MUST(TRY(round->owner, SEM_WAIT, sem_wait, .index = 255, .value = 1,
		 .timeout_ns = NEURON_TPB_FOREVER) == GONE);
	return NULL;
}

/* Through a part of SBUF that nothing else uses. The owner's reset may cancel a call. */
static void *copy(void *arg)
{
	const struct round *round = arg;
	u8 *source = patterned_pages(COPIED, 1), *back = patterned_pages(COPIED, 0);
	const struct neuron_tpb_copy_op ops[] = {
		OP_BYTES(AT_SBUF(24 * MIB), AT_USER(source), COPIED),
		OP_BYTES(AT_USER(back), AT_SBUF(24 * MIB), COPIED),
	};
	int outcome;

	pay_for_pins(true);
	do {
		struct neuron_tpb_copy call = { .hdr.flags = NEURON_TPB_COPY_QUEUE,
						.count = ARRAY_SIZE(ops),
						.ops = address_of(ops) };

		memset(back, 0xee, COPIED);
		outcome = CALL(round->owner, COPY, &call) ?:
				  copy_wait(round->owner, call.ticket, NEURON_TPB_FOREVER);
		MUST(outcome || has_pattern(back, COPIED, 1));
	} while (outcome == REFUSAL(ECANCELED, CANCELED) || still_there(outcome));
	MUST(!munmap(source, COPIED) && !munmap(back, COPIED));
	return NULL;
}

static void pass_point(struct round *round)
{
	if (!round->points_left--)
		sem_post(&round->point_reached);
}

static u32 *try_map(const struct core *core, u64 offset, size_t size)
{
	void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, core->fd, offset);

	MUST(words != MAP_FAILED || errno == ENODEV);
	return words == MAP_FAILED ? NULL : words;
}

static pthread_t start(void *(*work)(void *), struct round *round)
{
	pthread_t thread;

	MUST(!pthread_create(&thread, NULL, work, round));
	return thread;
}

static void *own(void *arg)
{
	struct round *round = arg;
	const struct tour *tour = round->tour;
	pthread_t toucher, waiter, copier;
	const struct step *step;
	size_t steps = 0;
	int outcome;

	pass_point(round);
	round->owner->fd = open(OWN_NODE, O_RDWR);
	MUST(round->owner->fd >= 0 || errno == ENODEV);
	if (round->owner->fd < 0)
		return NULL;
	round->sbuf = try_map(round->owner, NEURON_TPB_MMAP_SBUF, SBUF_SIZE);
	round->evt_sem = try_map(round->owner, NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE);
	if (!round->evt_sem)
		return NULL;

	toucher = start(touch, round);
	waiter = start(wait_for_ever, round);
	copier = start(copy, round);
	do {
		step = &tour->steps[steps++ % tour->count];
		pass_point(round);
		if (step->request == NEURON_TPB_HBM_IMPORT && !lend_to_tour(tour))
			break;
		outcome = take_step(round->owner->fd, step);
		/* The unbind may end the lender's claim first. */
	} while (outcome != REFUSAL(ESTALE, REVOKED) && still_there(outcome));
	MUST(!pthread_join(toucher, NULL) && !pthread_join(waiter, NULL));
	MUST(!pthread_join(copier, NULL));
	return NULL;
}

static void unbind_under_load(struct round *round)
{
	void *(*const work[])(void *) = { follow_ring, inspect, read_attributes, own };
	pthread_t threads[ARRAY_SIZE(work)];

	sem_init(&round->point_reached, 0, 0);
	for (size_t i = 0; i < ARRAY_SIZE(work); i++)
		threads[i] = start(work[i], round);
	MUST(!sem_wait(&round->point_reached));
	sleep_ns(draw_delay_ns() * (one_in(4) ? 16 : 1));

	device_unbind(round->observer->device);
	__atomic_store_n(&round->unbound, true, __ATOMIC_RELAXED);
	for (size_t i = 0; i < ARRAY_SIZE(work); i++)
		MUST(!pthread_join(threads[i], NULL));
}

/* A new binding revives nothing of the old one. */
static void close_old_files(struct round *round)
{
	u32 word;

	MUST(TRY(round->observer, GET_INFO, info) == GONE);
	ring_unmap(round->ring);
	core_close(round->observer);
	end_loan(round->tour);
	if (round->owner->fd < 0)
		return;

	MUST(sem_op(round->owner, NEURON_TPB_SEM_INC, 0, 1) == GONE);
	if (round->sbuf) {
		/* A page that touch() has had, and one that nobody has */
		MUST(try_load32(&round->sbuf[MIB / 4], &word) == SIGBUS);
		MUST(try_load32(round->sbuf, &word) == SIGBUS && !munmap(round->sbuf, SBUF_SIZE));
	}
	if (round->evt_sem)
		MUST(!munmap(round->evt_sem, NEURON_TPB_EVT_SEM_SIZE));
	core_close(round->owner);
}

static void copy_node(const struct core *core)
{
	struct stat node;

	undo_later("rm -f " OWN_NODE);
	MUST(!stat(core_node(core), &node) && !mknod(OWN_NODE, node.st_mode, node.st_rdev));
}

CORE_FIXTURE(rebind, core_observe);
ON_EACH_GENERATION(rebind);

TEST_F_TIMEOUT(rebind, under_load_gives_data_or_enodev_or_sigbus, 3600)
{
	u32 rounds = rounds_for(self->chip, "REBINDS", 6);
	const struct tour *tour = tour_of(self->core);
	const struct device *device = self->device;

	rebind_later(device);
	model_pace_dma(device, SLOW_MB_PER_S);
	copy_node(self->core);
	ASSERT_EQ(0, nftw(core_path(self->core, "."), note_attribute, 8, FTW_PHYS));
	while (attribute_reads < attribute_count)
		ASSERT_TRUE(read_next_attribute());

	for (u32 number = 0; number < rounds; number++) {
		struct round round = { tour, core_at(device, self->core->number),
				       core_observe(self->core) };
		u64 accesses;

		seed_draws(self->chip->arch << 16 | number);
		round.ring = ring_open(round.observer, 0);
		/* The first point is before the reset, the scrub and the proofs. */
		round.points_left = number % 4 == 3 ? 0 : 1 + draw(tour->count);
		unbind_under_load(&round);
		ASSERT_EQ(-1, open(OWN_NODE, O_RDONLY));
		ASSERT_EQ(ENODEV, errno);

		device_bind(device);
		accesses = model_accesses(device);
		close_old_files(&round);
		ASSERT_EQ(accesses, model_accesses(device));
		must_hold_no_pins();
	}
	must_work(self->core);
	must_owe_nothing(core_claim(self->core));
	printf("# %u rebinds, %zu reads of %zu attributes\n", rounds, attribute_reads,
	       attribute_count);
}

GUEST_FIXTURE(names);

TEST_F(names, and_nodes_made_by_mknod_survive_binding_in_another_order)
{
	const struct device *first = device_find("sunda"), *second = device_find("sunda,msix=none");
	struct core *core = core_at(first, 1);

	copy_node(core);
	rebind_later(first);
	rebind_later(second);
	device_unbind(first);
	device_unbind(second);
	/* Each checks its device's number. */
	device_bind(second);
	device_bind(first);

	core->fd = open(OWN_NODE, O_RDWR);
	ASSERT_LE(0, core->fd);
	core->info = get_info(core);
	EXPECT_STREQ(first->pci_name, core->info.pci_name);
	EXPECT_STREQ("claimed", core_attr(core, "state"));
	must_notify(ring_open(core, 0));
}

TEST_HARNESS_MAIN
