// SPDX-License-Identifier: GPL-2.0-only
/* Users who want too much: thousands of observers, and the largest rings */
#include <sys/resource.h>

#include "lib/fixture.h"
#include "lib/health.h"

#define OBSERVERS    3000
#define LARGEST_RING (NEURON_TPB_MAX_RECORDS * sizeof(struct neuron_tpb_record))

CORE_FIXTURE(limits, claim_quietly);
ON_SUNDA(limits);

static int set_up_ring(const struct core *core, u32 records)
{
	return TRY(core, RING_SETUP, ring_setup, .records = records);
}

TEST_F(limits, thousands_may_observe_and_a_stated_number_may_listen)
{
	struct core *observers = zalloc(OBSERVERS * sizeof(*observers));
	struct ring *rings[NEURON_TPB_MAX_OBSERVER_RINGS];
	const char *node = core_node(self->core);
	const char *group = enter_cgroup("max");

	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 2 * OBSERVERS, 2 * OBSERVERS }));
	for (size_t i = 0; i < OBSERVERS; i++) {
		observers[i] = *self->core;
		observers[i].fd = open(node, O_RDONLY);
		if (i < ARRAY_SIZE(rings))
			rings[i] = ring_open(&observers[i], 0);
		else
			ASSERT_EQ(REFUSAL(ENOSPC, OBSERVERS),
				  set_up_ring(&observers[i], NEURON_TPB_MAX_RECORDS));
	}
	/* No refused ring was allocated first. */
	EXPECT_GT(LARGEST_RING, cgroup_number(group, "memory.peak"));
	EXPECT_LT(ARRAY_SIZE(rings) * rings[0]->mmap_size, cgroup_number(group, "memory.current"));

	/* The observers cannot take the owner's place. */
	must_notify(ring_open(self->core, 0));
	for (size_t i = 0; i < ARRAY_SIZE(rings); i++)
		EXPECT_EQ(NEURON_TPB_RECORD_SEM, ring_next(rings[i])->type);

	ring_unmap(rings[0]);
	core_close(&observers[0]);
	EXPECT_EQ(0, set_up_ring(&observers[OBSERVERS - 1], 0));
}

TEST_F(limits, the_largest_ring_is_charged_to_its_caller_until_it_is_closed)
{
	const char *group = enter_cgroup("max");
	struct ring *ring;

	EXPECT_EQ(REFUSAL(EINVAL, COUNT), set_up_ring(self->core, 2 * NEURON_TPB_MAX_RECORDS));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT), set_up_ring(self->core, BIT(31)));
	EXPECT_GT(LARGEST_RING / 8, cgroup_number(group, "memory.peak"));

	ring = ring_open(self->core, NEURON_TPB_MAX_RECORDS);
	EXPECT_LT(LARGEST_RING, cgroup_number(group, "memory.current"));
	must_notify(ring);
	ring_unmap(ring);
	core_close(self->core);
	EXPECT_TRUE(EVENTUALLY(cgroup_number(group, "memory.current") < LARGEST_RING / 8));
}

TEST_F(limits, a_ring_above_the_callers_limit_is_refused_and_kills_nobody)
{
	const char *group = enter_cgroup("16M");

	EXPECT_EQ(OUTCOME(ENOMEM, 0), set_up_ring(self->core, NEURON_TPB_MAX_RECORDS));
	EXPECT_TRUE(strstr(read_text(format("%s/memory.events", group)), "oom_kill 0"));
	must_notify(ring_open(self->core, 0));
}

#define USER	   1000
#define OTHER_USER 1001

/* Root can be had back, with act_as(0). */
static void act_as(uid_t user)
{
	MUST(!setresuid(0, 0, 0) && !setresuid(user, user, 0));
}

static void open_to_all(const struct core *core)
{
	undo_later(format("chmod 600 %s", core_node(core)));
	MUST(!chmod(core_node(core), 0666));
}

static void limit_locked_memory(u64 bytes)
{
	MUST(!setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ bytes, bytes }));
}

TEST_F(limits, a_few_rings_of_the_usual_size_need_no_locked_memory)
{
	struct core *core = self->core;

	open_to_all(core);
	core_close(core);
	limit_locked_memory(0);
	act_as(USER);
	for (int i = 0; i < NEURON_TPB_FREE_RINGS; i++)
		ASSERT_EQ(0, set_up_ring(core_observe(core), 0));
	EXPECT_EQ(REFUSAL(ENOMEM, MEMLOCK),
		  set_up_ring(core_observe(core), NEURON_TPB_MIN_RECORDS));

	core = core_claim(core);
	EXPECT_EQ(REFUSAL(ENOMEM, MEMLOCK), set_up_ring(core, 2 * NEURON_TPB_DEFAULT_RECORDS));
	must_notify(ring_open(core, 0));
	act_as(OTHER_USER);
	EXPECT_EQ(0, set_up_ring(core_observe(core), 0));
	act_as(0);
	EXPECT_EQ(0, set_up_ring(core_observe(core), 2 * NEURON_TPB_DEFAULT_RECORDS));
}

static int set_up_ring_in_a_child(const struct core *core, uid_t user, u32 records)
{
	pid_t child = fork();

	if (child)
		return reap(child);
	act_as(user);
	_exit(set_up_ring(core_observe(core), records) / 1000);
}

TEST_F(limits, larger_rings_count_against_the_locked_memory_of_all_the_users_processes)
{
	const u32 records = MIB / sizeof(struct neuron_tpb_record);
	struct core *first;

	open_to_all(self->core);
	limit_locked_memory(3 * MIB / 2);
	act_as(USER);
	first = core_observe(self->core);
	ASSERT_EQ(0, set_up_ring(first, records));
	EXPECT_EQ(ENOMEM, set_up_ring_in_a_child(self->core, USER, records));
	EXPECT_EQ(0, set_up_ring_in_a_child(self->core, OTHER_USER, records));

	/* It is the user who was charged that gets it back, whoever closes the file. */
	act_as(0);
	core_close(first);
	EXPECT_EQ(0, set_up_ring_in_a_child(self->core, USER, records));
}

TEST_HARNESS_MAIN
