// SPDX-License-Identifier: GPL-2.0-only
/* What a process can do to the memory, the buffer or the call of a copy that is in flight */
#include <pthread.h>
#include <sys/prctl.h>

#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/traffic.h"

#define SIZE	 (2 * MIB)
#define DELAY	 (48 * MIB) /* a quarter of a second of the engine's time */
#define CANCELED REFUSAL(ECANCELED, CANCELED)
#define SEED	 1

/* Holds SEED's pattern. */
static struct neuron_tpb_hbm buffer;
static u32 ballast;

static struct core *prepare(struct core *core)
{
	u8 *source = patterned_pages(SIZE, SEED);

	core = claim_quietly(core);
	buffer = alloc_pages_of_hbm(core, SIZE);
	ballast = alloc_pages_of_hbm(core, DELAY).index;
	DO(COPY_NOW(core, OP_BYTES(AT_HBM(buffer.index, 0), AT_USER(source), SIZE)));
	model_pace_dma(core->device, SLOW_MB_PER_S);
	pay_for_pins(true);
	return core;
}

CORE_FIXTURE(under_a_copy, prepare);
ON_EACH_GENERATION(under_a_copy);

/* Keeps the operations behind it waiting in the engine. */
#define BUSY OP_FILL(AT_HBM(ballast, 0), 0, DELAY)

static void must_read_as(const struct core *core, u32 index, u32 seed)
{
	u8 *back = patterned_pages(SIZE, seed + 1);

	DO(COPY_NOW(core, OP_BYTES(AT_USER(back), AT_HBM(index, 0), SIZE)));
	MUST(has_pattern(back, SIZE, seed));
}

static void must_be_even(const struct core *core)
{
	must_hold_no_pins();
	must_owe_nothing(core);
}

TEST_F(under_a_copy, munmap_leaves_the_copy_its_pages_and_spares_the_next_mapping)
{
	u8 *target = patterned_pages(SIZE, 0), *source = patterned_pages(SIZE, 2), *next;
	u64 ticket = COPY_LATER(self->core, BUSY,
				OP_BYTES(AT_USER(target), AT_HBM(buffer.index, 0), SIZE),
				OP_BYTES(AT_HBM(buffer.index, 0), AT_USER(source), SIZE));

	ASSERT_TRUE(!munmap(target, SIZE) && !munmap(source, SIZE));
	next = patterned_pages(2 * SIZE, 3);
	DO(copy_wait(self->core, ticket, PATIENCE));
	EXPECT_TRUE(has_pattern(next, 2 * SIZE, 3));
	must_read_as(self->core, buffer.index, 2);
	must_be_even(self->core);
}

struct blocked {
	const struct core *core;
	struct neuron_tpb_copy_op ops[NEURON_TPB_MAX_COPY_OPS];
	pthread_t thread;
	int outcome;
};

static void *make_blocked_call(void *arg)
{
	struct blocked *call = arg;

	call->outcome = copy_ops(call->core, call->ops, ARRAY_SIZE(call->ops));
	return NULL;
}

/* A thread downloads the buffer again and again, in one call that would take 40 seconds. */
static struct blocked *block_in_a_download(const struct core *core, u8 *target)
{
	struct blocked *call = zalloc(sizeof(*call));

	call->core = core;
	for (size_t i = 0; i < ARRAY_SIZE(call->ops); i++)
		call->ops[i] = OP_BYTES(AT_USER(target), AT_HBM(buffer.index, 0), SIZE);
	MUST(!pthread_create(&call->thread, NULL, make_blocked_call, call));
	MUST(EVENTUALLY(load32((u32 *)target)));
	return call;
}

static int outcome_of(struct blocked *call)
{
	MUST(!pthread_join(call->thread, NULL));
	return call->outcome;
}

TEST_F(under_a_copy, munmap_ends_a_blocking_call_with_efault)
{
	u8 *target = patterned_pages(SIZE, 0);
	struct blocked *call = block_in_a_download(self->core, target);

	ASSERT_EQ(target,
		  mmap(target, SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
	EXPECT_EQ(REFUSAL(EFAULT, USER_MEMORY), outcome_of(call));
	must_be_even(self->core);
	must_copy(self->core);
}

/* The parent's stores after the fork would take it to other pages, if those were shared. */
TEST_F(under_a_copy, fork_leaves_the_pages_with_the_parent)
{
	u8 *target = patterned_pages(SIZE, 2), *source = patterned_pages(SIZE, 3);
	u32 host = register_host(self->core, source, SIZE);
	u64 ticket = COPY_LATER(self->core, OP_SEM_WAIT(0, 1),
				OP_BYTES(AT_USER(target), AT_HBM(buffer.index, 0), SIZE),
				OP_BYTES(AT_HBM(buffer.index, 0), AT_HOST(host, 0), SIZE));
	pid_t child = fork();

	if (!child) {
		memset(source, 0xcc, SIZE);
		DO(copy_wait(self->core, ticket, PATIENCE));
		_exit(!has_pattern(target, SIZE, 2));
	}
	memset(target, 0xdd, SIZE);
	memcpy(source, patterned_pages(SIZE, 4), SIZE);
	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 1));
	EXPECT_EQ(0, reap(child));
	EXPECT_TRUE(has_pattern(target, SIZE, SEED));
	must_read_as(self->core, buffer.index, 4);
	DO(unregister_host(self->core, host));
	must_be_even(self->core);
}

TEST_F(under_a_copy, the_death_of_its_caller_leaves_it_to_the_other_holders)
{
	pid_t child = fork();

	if (!child) {
		u8 *source = patterned_pages(SIZE, 2);

		COPY_LATER(self->core, BUSY,
			   OP_BYTES(AT_USER(patterned_pages(SIZE, 0)), AT_HBM(buffer.index, 0),
				    SIZE),
			   OP_BYTES(AT_HBM(buffer.index, 0), AT_USER(source), SIZE));
		raise(SIGKILL);
	}
	ASSERT_EQ(128 + SIGKILL, reap(child));
	DO(copy_wait(self->core, 0, PATIENCE));
	must_read_as(self->core, buffer.index, 2);
	must_be_even(self->core);
}

TEST_F(under_a_copy, free_and_unregister_let_it_finish_and_keep_it_from_the_next_buffer)
{
	u8 *memory = patterned_pages(2 * SIZE, 2);
	u32 host = register_host(self->core, memory, 2 * SIZE), during, after;
	u64 ticket = COPY_LATER(self->core, BUSY,
				OP_BYTES(AT_HOST(host, 0), AT_HBM(buffer.index, 0), SIZE),
				OP_BYTES(AT_HBM(buffer.index, 0), AT_HOST(host, SIZE), SIZE));

	DO(free_hbm(self->core, buffer.index));
	DO(unregister_host(self->core, host));
	during = alloc_pages_of_hbm(self->core, SIZE).index;
	DO(copy_wait(self->core, ticket, PATIENCE));
	after = alloc_pages_of_hbm(self->core, SIZE).index;
	EXPECT_TRUE(has_pattern(memory, SIZE, SEED));
	must_read_as(self->core, during, 0);
	must_read_as(self->core, after, 0);
	must_be_even(self->core);
}

TEST_F(under_a_copy, free_keeps_a_blocking_call_from_the_next_buffer)
{
	u8 *target = patterned_pages(SIZE, 0);
	struct blocked *call = block_in_a_download(self->core, target);

	let_interrupt(SIGUSR1);
	DO(free_hbm(self->core, buffer.index));
	EXPECT_EQ(0, model_peek(self->device, alloc_pages_of_hbm(self->core, SIZE).addr));
	pthread_kill(call->thread, SIGUSR1);
	EXPECT_EQ(OUTCOME(EINTR, 0), outcome_of(call));
	EXPECT_TRUE(has_pattern(target, 4 * KIB, SEED));
	must_be_even(self->core);
}

TEST_F(under_a_copy, a_reset_cancels_it_and_ends_the_chips_writes)
{
	u8 *target = patterned_pages(SIZE, 0);
	struct blocked *call = block_in_a_download(self->core, target);
	u64 ticket, pairs;
	struct ring *ring;

	pay_for_pins(false);
	ring = ring_open(self->core, 0);
	pay_for_pins(true);
	ticket = queue_ops(self->core, NEURON_TPB_COPY_RECORD, call->ops, 16);
	queue_ops(self->core, 0, OP_LIST(OP_SEM_WAIT(0, 1), OP_SEM_ADD(1, 1)));
	DO(reset_core(self->core));
	pairs = model_get(self->device, "dma-pairs");
	memset(target, 0, SIZE);

	EXPECT_EQ(CANCELED, outcome_of(call));
	EXPECT_EQ(CANCELED, copy_wait(self->core, ticket + 1, 0));
	EXPECT_EQ(copy_wait(self->core, ticket, 0) / 1000,
		  ring_find(ring, NEURON_TPB_RECORD_COPY)->copy.error);
	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 1));
	must_be_even(self->core);
	EXPECT_EQ(pairs, model_get(self->device, "dma-pairs"));
	EXPECT_EQ(0, get_sem(self->core, 1));
	EXPECT_TRUE(has_pattern(target, SIZE, 0));
	must_read_as(self->core, buffer.index, SEED);
}

/* Each of these calls would take 20 seconds or more. */
#define HUGE (4 * GIB)

static int download_often(const struct core *core)
{
	struct neuron_tpb_copy_op *ops = zalloc(NEURON_TPB_MAX_COPY_OPS * sizeof(*ops));
	u8 *target = patterned_pages(SIZE, 0);

	for (u32 i = 0; i < NEURON_TPB_MAX_COPY_OPS; i++)
		ops[i] = OP_BYTES(AT_USER(target), AT_HBM(buffer.index, 0), SIZE);
	return copy_ops(core, ops, NEURON_TPB_MAX_COPY_OPS);
}

static int fill_a_huge_buffer(const struct core *core)
{
	return COPY_NOW(core, OP_FILL(AT_HBM(ballast, 0), 0, HUGE));
}

static int copy_behind_a_semaphore(const struct core *core)
{
	return COPY_NOW(core, OP_SEM_WAIT(0, 1), OP_SEM_ADD(1, 1));
}

static int wait_for_a_huge_fill(const struct core *core)
{
	return copy_wait(core, COPY_LATER(core, OP_FILL(AT_HBM(ballast, 0), 0, HUGE)),
			 NEURON_TPB_FOREVER);
}

/* The fills have left the memory to be zeroed again. */
static int allocate_a_huge_buffer(const struct core *core)
{
	DO(free_hbm(core, ballast));
	return TRY(core, HBM_ALLOC, hbm, .size = HUGE, .align = 4 * KIB);
}

/* A call that keeps its CPU busy does not show until it is stopped. */
static bool stops_in_a_call(pid_t child)
{
	int status, number;

	sleep_ns(50 * MSEC);
	MUST(!kill(child, SIGSTOP));
	MUST(EVENTUALLY(waitpid(child, &status, WUNTRACED | WNOHANG)) && WIFSTOPPED(status));
	number = atoi(read_text(format("/proc/%d/syscall", child)));
	MUST(!kill(child, SIGCONT));
	sleep_ns(50 * MSEC);
	return number == SYS_ioctl;
}

static void must_freeze(pid_t child, const char *group)
{
	MUST(!write_text(format("%s/cgroup.procs", group), format("%d", child)));
	MUST(!write_text(format("%s/cgroup.freeze", group), "1"));
	MUST(EVENTUALLY(strstr(read_text(format("%s/cgroup.events", group)), "frozen 1")));
	MUST(!write_text(format("%s/cgroup.freeze", group), "0"));
}

/* The machine freezes all tasks as for a suspend, and thaws them again. */
static void must_let_the_machine_freeze(void)
{
	undo_later("echo none >/sys/power/pm_test");
	MUST(!write_text("/sys/module/suspend/parameters/pm_test_delay", "0"));
	MUST(!write_text("/sys/power/pm_test", "freezer"));
	MUST(!write_text("/sys/power/state", "freeze"));
}

static void must_yield(const struct core *core, int (*long_call)(const struct core *),
		       const char *group)
{
	pid_t child = fork();
	int status;

	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		let_interrupt(SIGUSR1);
		_exit(long_call(core) / 1000);
	}
	MUST(EVENTUALLY(stops_in_a_call(child)));
	must_freeze(child, group);
	must_let_the_machine_freeze();
	/* The signal may come just as the call is being restarted. */
	MUST(EVENTUALLY(!kill(child, SIGUSR1) && waitpid(child, &status, WNOHANG)));
	MUST(WIFEXITED(status) && WEXITSTATUS(status) == EINTR);
}

TEST_F_TIMEOUT(under_a_copy, long_calls_yield_to_signals_stops_and_the_freezer, 600)
{
	const char *group = make_cgroup();

	model_pace_dma(self->device, 0);
	ballast = alloc_pages_of_hbm(self->core, HUGE).index;
	DO(COPY_NOW(self->core, OP_FILL(AT_HBM(ballast, HUGE - 4), 1, 4)));
	model_pace_dma(self->device, SLOW_MB_PER_S);

	must_yield(self->core, download_often, group);
	must_yield(self->core, fill_a_huge_buffer, group);
	must_yield(self->core, copy_behind_a_semaphore, group);
	must_yield(self->core, wait_for_a_huge_fill, group);
	DO(reset_core(self->core));
	must_yield(self->core, allocate_a_huge_buffer, group);
	model_pace_dma(self->device, 0);
	must_be_even(self->core);
	must_copy(self->core);
}

TEST_HARNESS_MAIN
