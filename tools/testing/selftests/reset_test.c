// SPDX-License-Identifier: GPL-2.0-only
/* Resets: after a close, and at the owner's request */
#include <pthread.h>

#include "lib/fixture.h"

CORE_FIXTURE(reset, claim_quietly);
ON_EACH_GENERATION(reset);

static void release_sp(const struct core *core)
{
	DO(bring_up_set(core, BIT(SP), stock_set(core->chip), 0));
}

TEST_F(reset, by_the_owner_cleans_the_core_and_keeps_the_claim)
{
	struct core *neighbour = core_claim(core_at(self->device, self->core->number ^ 1));
	u64 neighbour_resets = model_core_count(neighbour, "resets");
	const struct core *core = self->core;
	u64 resets = model_core_count(core, "resets");
	struct neuron_tpb_hbm buffer = alloc_hbm(core, MIB);
	u32 *hbm = core_map(core, buffer.mmap_offset, buffer.size);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, 4096);
	struct ring *ring = ring_open(core, 0);

	DO(sem_op(neighbour, NEURON_TPB_SEM_SET, 1, 11));
	DO(sem_op(core, NEURON_TPB_SEM_SET, 1, 22));
	EXPECT_EQ(22, ring_next(ring)->hw.value);
	DO(set_fence(core, NEURON_TPB_FENCE_OFF));
	store32(hbm, 33);
	store32(sbuf, 44);
	release_sp(core);

	ASSERT_EQ(0, reset_core(core));
	EXPECT_EQ(resets + 1, model_core_count(core, "resets"));
	EXPECT_STREQ("claimed", core_attr(core, "state"));
	EXPECT_EQ(NEURON_TPB_RECORD_RESET, ring_next(ring)->type);
	EXPECT_EQ(NEURON_TPB_RUN_STALLED, get_status(core, SP).run);
	EXPECT_EQ(0, get_status(core, SP).loaded);
	EXPECT_EQ(0, get_sem(core, 1));
	EXPECT_EQ(0, load32(sbuf));
	EXPECT_EQ(33, load32(hbm));
	EXPECT_EQ(NEURON_TPB_FENCE_OFF, get_info(core).fence);
	EXPECT_EQ(0, SET_WINDOW(core, POOL, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
				.size_mib = buffer.size / MIB, .target = buffer.addr));
	EXPECT_EQ(0, load_set(core, SP, stock_set(self->chip), 0));
	DO(sem_op(core, NEURON_TPB_SEM_SET, 2, 55));
	EXPECT_EQ(55, ring_next(ring)->hw.value);

	EXPECT_EQ(neighbour_resets, model_core_count(neighbour, "resets"));
	EXPECT_EQ(11, get_sem(neighbour, 1));
}

TEST_F(reset, after_a_close_runs_in_the_background_and_can_be_waited_for)
{
	u64 resets = core_counter(self->core, "resets");

	release_sp(self->core);
	model_switch(self->device, "reset-hangs", true);
	core_close(self->core);
	EXPECT_STREQ("resetting", core_attr(self->core, "state"));
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR | O_NONBLOCK));
	EXPECT_EQ(EAGAIN, errno);
	interrupt_every(10 * MSEC);
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR));
	EXPECT_EQ(EINTR, errno);
	interrupt_every(0);
	EXPECT_STREQ("none", core_attr(self->core, "owner"));

	model_switch(self->device, "reset-hangs", false);
	ASSERT_TRUE(EVENTUALLY(core_attr_is(self->core, "state", "ready")));
	EXPECT_NE(NULL, core_try_open(self->core, O_RDWR | O_NONBLOCK));
	EXPECT_EQ(resets + 1, core_counter(self->core, "resets"));
}

/* What /proc shows for a thread that sleeps in a fault */
#define NO_SYSCALL (-1)

struct access {
	u32 *word;
	bool done;
	pid_t tid;
	pthread_t thread;
};

static void *write_word(void *arg)
{
	struct access *access = arg;

	__atomic_store_n(&access->tid, gettid(), __ATOMIC_RELEASE);
	store32(access->word, 77);
	__atomic_store_n(&access->done, true, __ATOMIC_RELEASE);
	return NULL;
}

/* Returns when another thread sleeps in the fault of its store. */
static void start_access(struct access *access)
{
	MUST(!pthread_create(&access->thread, NULL, write_word, access));
	MUST(EVENTUALLY(__atomic_load_n(&access->tid, __ATOMIC_ACQUIRE)));
	await_syscall(access->tid, NO_SYSCALL);
}

/* The store has waited until now, and lands once the reset may end. */
static void finish_access(const struct device *device, struct access *access)
{
	MUST(!__atomic_load_n(&access->done, __ATOMIC_ACQUIRE));
	model_switch(device, "reset-hangs", false);
	MUST(!pthread_join(access->thread, NULL));
	MUST(load32(access->word) == 77);
}

/* The driver repeats its request while a reset hangs, so these tests count finished resets. */
CORE_FIXTURE(slow_reset, claim_quietly);
ON_CAYMAN(slow_reset);

TEST_F(slow_reset, holds_the_owners_calls_and_accesses_but_not_a_neighbours)
{
	struct core *neighbour = core_claim(core_at(self->device, self->core->number ^ 1));
	struct access access = { core_map(self->core, NEURON_TPB_MMAP_SBUF, 4096) };
	const struct core *core = self->core;
	u64 resets = model_core_count(core, "resets");

	store32(access.word, 66);
	model_switch(self->device, "reset-hangs", true);
	ASSERT_EQ(0, fcntl(core->fd, F_SETFL, O_NONBLOCK));
	EXPECT_EQ(OUTCOME(EAGAIN, 0), reset_core(core));
	EXPECT_EQ(OUTCOME(EAGAIN, 0), sem_op(core, NEURON_TPB_SEM_INC, 0, 1));
	ASSERT_EQ(0, fcntl(core->fd, F_SETFL, 0));
	interrupt_every(10 * MSEC);
	EXPECT_EQ(OUTCOME(EINTR, 0), reset_core(core));
	EXPECT_EQ(OUTCOME(EINTR, 0), sem_op(core, NEURON_TPB_SEM_INC, 0, 1));
	interrupt_every(0);

	start_access(&access);
	EXPECT_EQ(0, sem_op(neighbour, NEURON_TPB_SEM_INC, 0, 1));
	EXPECT_EQ(0, load_set(neighbour, PE, stock_set(self->chip), 0));
	finish_access(self->device, &access);
	EXPECT_EQ(resets + 1, model_core_count(core, "resets"));
}

/* Changing the address space takes a lock that a fault holds. */
TEST_F(slow_reset, lets_the_process_map_memory_while_an_access_waits)
{
	struct access access = { core_map(self->core, NEURON_TPB_MMAP_SBUF, 4096) };
	struct core *neighbour = core_claim(core_at(self->device, self->core->number ^ 1));

	model_switch(self->device, "reset-hangs", true);
	start_reset(self->core);
	start_access(&access);
	EXPECT_EQ(0, load32(core_map(neighbour, NEURON_TPB_MMAP_SBUF, 4096)));
	finish_access(self->device, &access);
}

TEST_F(slow_reset, is_collected_by_repeating_a_call_that_does_not_block)
{
	u64 resets = model_core_count(self->core, "resets");

	ASSERT_EQ(0, fcntl(self->core->fd, F_SETFL, O_NONBLOCK));
	model_switch(self->device, "reset-hangs", true);
	EXPECT_EQ(OUTCOME(EAGAIN, 0), reset_core(self->core));
	model_switch(self->device, "reset-hangs", false);
	EXPECT_TRUE(EVENTUALLY(reset_core(self->core) == 0));
	EXPECT_EQ(resets + 1, model_core_count(self->core, "resets"));
}

TEST_HARNESS_MAIN
