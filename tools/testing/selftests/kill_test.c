// SPDX-License-Identifier: GPL-2.0-only
/* Owners that are killed, and claims that outlive their opener. KILLS sets the rounds. */
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <time.h>

#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/tour.h"
#include "lib/traffic.h"

#define KILLED (128 + SIGKILL)

enum company {
	ALONE,
	DUPLICATE, /* works through a duplicate, having closed the original */
	CHILD, /* shares the file and its mappings with a child that dies in its own time */
	THREAD,
	PID_NAMESPACE,
	COMPANIES
};

struct victim {
	const struct core *core;
	const struct tour *tour;
	enum company company;
	bool copying; /* dies with copies in flight, instead of during the tour */
	bool sharing; /* and those are to a buffer that two cores have */
	u32 points_left;
	u32 *sbuf;
	u32 *evt_sem;
};

static void die_after(u64 ns)
{
	struct sigevent kill = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL };
	timer_t timer;

	MUST(!timer_create(CLOCK_MONOTONIC, &kill, &timer));
	MUST(!timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = ns }, NULL));
}

/* A timer lands the signal inside the calls that follow, which no other process is quick to do. */
static void pass_point(struct victim *victim)
{
	if (!victim->points_left--)
		die_after(draw_delay_ns());
}

static noreturn void *scribble(void *arg)
{
	const struct victim *victim = arg;

	for (u32 i = 0;; i++) {
		DO(sem_op(victim->core, NEURON_TPB_SEM_INC, 200, 1));
		if (victim->sbuf) {
			store32(&victim->sbuf[(MIB + i % 64 * 256 * KIB + i % 45 * 4 * KIB) / 4],
				0xdead);
			store32(&victim->evt_sem[NEURON_TPB_EVT_SEM_INC / 4 + 201], 1);
		}
		sleep_ns(MSEC);
	}
}

static void find_company(struct victim *victim, struct core *core)
{
	pthread_t thread;
	int copy;

	if (victim->company == DUPLICATE) {
		copy = dup(core->fd);
		core_close(core);
		core->fd = copy;
	} else if (victim->company == CHILD && !fork()) {
		die_after(8 * draw_delay_ns());
		scribble(victim);
	} else if (victim->company == THREAD) {
		MUST(!pthread_create(&thread, NULL, scribble, victim));
	}
}

#define POINTS_BESIDE_TOUR 3
#define POINTS_OF_COPYING  4

/* The victim has the neighbour too, and either core may be the first to end. */
static void copy_between_cores(const struct core *core, const struct neuron_tpb_hbm *buffer)
{
	const struct core *neighbour = claim_neighbour(core);
	struct neuron_tpb_hbm theirs = alloc_hbm(neighbour, MIB);

	if (one_in(2)) {
		theirs = import_hbm(neighbour, export_hbm(core, buffer->index));
		start_traffic(neighbour, &theirs);
	} else {
		theirs = import_hbm(core, export_hbm(neighbour, theirs.index));
		start_traffic(core, &theirs);
	}
}

/* Blocking copies pass the queued ones here, so that both kinds are in the engine. */
static noreturn void copy_until_killed(struct victim *victim)
{
	const struct core *core = victim->core;
	struct neuron_tpb_hbm buffer = alloc_hbm(core, MIB), own = alloc_pages_of_hbm(core, MIB);
	u8 *memory = patterned_pages(MIB, 0);
	const struct neuron_tpb_copy_op ops[] = {
		OP_BYTES(AT_USER(memory), AT_HBM(own.index, 0), MIB),
		OP_BYTES(AT_SBUF(0), AT_USER(memory), core->chip->partition_size),
		OP_FILL(AT_HBM(own.index, 0), 0xde, MIB),
	};

	pass_point(victim);
	if (victim->sharing)
		copy_between_cores(core, &buffer);
	else
		start_traffic(core, &buffer);
	for (;;) {
		pass_point(victim);
		DO(TRY(core, COPY, copy, .hdr.flags = NEURON_TPB_COPY_UNORDERED,
		       .count = ARRAY_SIZE(ops), .ops = address_of(ops)));
	}
}

static noreturn void work_until_killed(struct victim *victim)
{
	struct core *core;

	pass_point(victim);
	core = core_claim(victim->core);
	victim->core = core;
	if (one_in(2)) {
		ring_open(core, 0);
		victim->sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, SBUF_SIZE);
		victim->evt_sem = core_map(core, NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE);
		store32(&victim->sbuf[(SBUF_SIZE - 256 * KIB + core->chip->partition_size) / 4 - 1],
			0xdead);
	}
	find_company(victim, core);
	if (victim->copying)
		copy_until_killed(victim);

	pay_for_pins(true);
	for_each_step(step, victim->tour) {
		pass_point(victim);
		DO(take_step(core->fd, step));
	}
	pass_point(victim);
	start_ticking(core, MSEC);
	pass_point(victim);
	scribble(victim);
}

/* The caller's next child is the first process of a new PID namespace; the caller ends with it. */
static void enter_pid_namespace(void)
{
	pid_t first;

	MUST(!unshare(CLONE_NEWPID));
	first = fork();
	if (first)
		_exit(reap(first));
}

static pid_t start_victim(struct victim victim)
{
	pid_t child = fork();

	if (child)
		return child;
	if (victim.company == PID_NAMESPACE) {
		/* A namespace's first process ignores a timer's SIGKILL. */
		enter_pid_namespace();
		child = fork();
		if (child)
			_exit(reap(child));
	}
	work_until_killed(&victim);
}

CORE_FIXTURE(killed, core_claim);
ON_EACH_GENERATION(killed);

static void must_be_left_clean(const struct core *core)
{
	struct core *next = core_claim(core);

	must_be_clean(next);
	core_close(next);
}

static void kill_owners(struct core *core, bool copying, u32 rounds)
{
	const struct chip *chip = core->chip;
	struct victim victim = { core, tour_of(core), .copying = copying };
	int status;

	core_close(core);
	MUST(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	if (copying)
		model_pace_dma(core->device, SLOW_MB_PER_S);
	else
		MUST(lend_to_tour(victim.tour));

	for (u32 round = 0; round < rounds; round++) {
		struct core *next;

		seed_draws(chip->arch << 16 | round);
		victim.company = (chip->arch + round) % COMPANIES;
		victim.points_left = copying ? 1 + draw(POINTS_OF_COPYING) :
					       draw(victim.tour->count + POINTS_BESIDE_TOUR);
		victim.sharing = copying && round % 2;
		MUST(reap(start_victim(victim)) == KILLED);
		while (wait(&status) > 0)
			MUST(WTERMSIG(status) == SIGKILL);

		if (victim.sharing)
			must_be_left_clean(core_beside(core));
		next = core_claim(core);
		must_be_clean(next);
		must_hold_no_pins();
		must_owe_nothing(next);
		core_close(next);
	}
	must_work(core);
	printf("# %u kills\n", rounds);
}

TEST_F_TIMEOUT(killed, owner_leaves_a_clean_core, 3600)
{
	kill_owners(self->core, false, rounds_for(self->chip, "KILLS", 10));
}

TEST_F_TIMEOUT(killed, owner_with_copies_in_flight_leaves_a_clean_core_and_no_pins, 3600)
{
	kill_owners(self->core, true, (rounds_for(self->chip, "KILLS", 10) + 1) / 2);
}

CORE_FIXTURE(holder, leave_closed);
ON_SUNDA(holder);

static bool is_busy(const struct core *core)
{
	return !core_try_open(core, O_RDWR | O_NONBLOCK) && errno == EBUSY;
}

/* The one process in which a file that matches the pattern holds this text, or 0 */
static pid_t search_processes(const char *pattern, const char *text)
{
	pid_t found = 0;
	glob_t files;

	MUST(!glob(pattern, 0, NULL, &files));
	for (size_t i = 0; i < files.gl_pathc; i++) {
		if (!strstr(try_read_text(files.gl_pathv[i]) ?: "", text))
			continue;
		MUST(!found);
		found = atoi(files.gl_pathv[i] + strlen("/proc/"));
	}
	return found;
}

/* A process claims the core, leaves it to a child and is killed; the child's PID */
static pid_t start_heir(const struct core *core, bool mapping_only)
{
	pid_t opener, heir;
	int channel[2];

	MUST(!prctl(PR_SET_CHILD_SUBREAPER, 1) && !pipe(channel));
	opener = fork();
	if (!opener) {
		struct core *claim = core_claim(core);

		if (mapping_only) {
			core_map(claim, NEURON_TPB_MMAP_SBUF, 4096);
			core_close(claim);
		}
		heir = fork();
		if (heir)
			MUST(write(channel[1], &heir, sizeof(heir)) == sizeof(heir));
		pause();
	}
	close(channel[1]);
	MUST(read(channel[0], &heir, sizeof(heir)) == sizeof(heir));
	MUST(!kill(opener, SIGKILL) && reap(opener) == KILLED);
	return heir;
}

TEST_F(holder, of_a_descriptor_is_found_by_fdinfo)
{
	const char *lines = format("core:\t%s\nneuron_tpb-role:\towner", self->core->name);
	pid_t heir = start_heir(self->core, false);

	EXPECT_TRUE(is_busy(self->core));
	EXPECT_EQ(heir, search_processes("/proc/[0-9]*/fdinfo/*", lines));
	kill(heir, SIGKILL);
	EXPECT_EQ(KILLED, reap(heir));
	must_work(self->core);
}

TEST_F(holder, of_a_mapping_is_found_by_its_maps)
{
	pid_t heir = start_heir(self->core, true);

	EXPECT_TRUE(is_busy(self->core));
	EXPECT_EQ(heir, search_processes("/proc/[0-9]*/maps", core_node(self->core)));
	kill(heir, SIGKILL);
	EXPECT_EQ(KILLED, reap(heir));
	must_work(self->core);
}

TEST_F(holder, in_a_pid_namespace_has_the_readers_number)
{
	struct core *outside = core_claim(core_at(self->device, self->core->number ^ 1));
	pid_t child = fork(), owner;

	if (!child) {
		enter_pid_namespace();
		MUST(core_attr_is(outside, "owner", "0") && !get_info(outside).owner_pid);
		MUST(core_claim(self->core)->info.owner_pid == 1);
		MUST(core_attr_is(self->core, "owner", "1"));
		MUST(!prctl(PR_SET_NAME, "inside"));
		pause();
	}
	ASSERT_TRUE(EVENTUALLY((owner = search_processes("/proc/[0-9]*/comm", "inside"))));
	EXPECT_STREQ(format("%d", owner), core_attr(self->core, "owner"));
	EXPECT_EQ(owner, core_observe(self->core)->info.owner_pid);
	kill(owner, SIGKILL);
	EXPECT_EQ(KILLED, reap(child));
	must_work(self->core);
}

TEST_F(holder, that_is_not_the_last_changes_nothing_by_leaving)
{
	struct core *core = claim_quietly(self->core);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, 4096);
	struct ring *ring = ring_open(core, 0);
	u64 writes;
	pid_t child;

	store32(sbuf, 77);
	DO(bring_up_set(core, BIT(SP), stock_set(self->chip), 0));
	/* The ring's queue runs, but nothing has sent to it. */
	writes = model_get(self->device, "mmio-writes");
	ASSERT_EQ(0, close(dup(core->fd)));
	child = fork();
	if (!child)
		raise(SIGKILL);
	ASSERT_EQ(KILLED, reap(child));

	EXPECT_EQ(writes, model_get(self->device, "mmio-writes"));
	EXPECT_EQ(0, ring_poll(ring));
	EXPECT_EQ(77, load32(sbuf));
	EXPECT_EQ(NEURON_TPB_RUN_IDLE, get_status(core, SP).run);
	must_notify(ring);
}

TEST_HARNESS_MAIN
