// SPDX-License-Identifier: GPL-2.0-only
/* The fence holds a Q7 to the claim's reach, whatever it does to its windows. */
#include "lib/fixture.h"
#include "lib/prober.h"
#include "lib/privilege.h"

CORE_FIXTURE(fence, core_claim);
ON_EACH_GENERATION(fence);

/* The deny records add up to this many reads and as many writes. */
static void expect_denies(struct ring *ring, u64 total)
{
	const struct neuron_tpb_record *deny = &ring->record;
	u64 reads = 0, writes = 0;

	while (reads < total || writes < total) {
		ring_find(ring, NEURON_TPB_RECORD_DENY);
		reads += deny->deny.reads;
		writes += deny->deny.writes;
		MUST(deny->deny.total_reads == reads && deny->deny.total_writes == writes);
		MUST(deny->index == 0 && deny->engine == NEURON_TPB_NONE);
	}
	MUST(reads == total && writes == total);
}

TEST_F(fence, denies_every_target_outside_the_reach)
{
	const struct core *core = self->core;
	const struct chip *chip = self->chip;
	struct core *neighbour = core_claim(core_at(self->device, core->number ^ 1));
	struct neuron_tpb_hbm own = alloc_hbm(core, MIB);
	const u64 memories[] = {
		neighbour->info.sbuf_addr,
		soc_address(chip, neighbour->number, part_offset(chip, POOL, Q7_DRAM, 0)),
		alloc_hbm(neighbour, MIB).addr,
		own.addr + own.size,
		own.addr - 4,
		chip->hbm[is_sunda(chip) ? core->number : core->number / 2],
	};
	struct ring *ring = ring_open(core, 0), *neighbours = ring_open(neighbour, 0);
	u64 reads = core_counter(core, "denied_reads");

	start_prober(core);
	/* Its own guard first: were that store to land, it would open the way for writes. */
	EXPECT_EQ(DENIED, probe(core, chip->guard[core->number]));
	EXPECT_EQ(DENIED, probe(core, chip->host + 0x1000));
	EXPECT_EQ(DENIED, probe(core, neighbour->info.evt_sem_addr + NEURON_TPB_EVT_SEM_SET));
	EXPECT_EQ(0, get_sem(neighbour, 0));
	for (size_t i = 0; i < ARRAY_SIZE(memories); i++)
		EXPECT_FALSE(can_reach(core, memories[i]));

	EXPECT_TRUE(can_reach(core, core->info.sbuf_addr + 0x100));
	EXPECT_TRUE(can_reach(core, own.addr));
	EXPECT_TRUE(can_reach(core, own.addr + own.size - 4));
	/* A buffer that comes while the Q7s run */
	EXPECT_TRUE(can_reach(core, alloc_hbm(core, MIB).addr));

	expect_denies(ring, 3 + ARRAY_SIZE(memories));
	EXPECT_EQ(reads + 3 + ARRAY_SIZE(memories), core_counter(core, "denied_reads"));
	EXPECT_EQ(0, ring_unread(neighbours));
}

TEST_F(fence, keeps_the_firmware_of_an_unprivileged_owner_from_the_engines_memories)
{
	const u64 iram = soc_address(self->chip, self->core->number,
				     part_offset(self->chip, PE, NX_IRAM, 0));
	struct core *core = self->core;

	start_prober(core);
	EXPECT_EQ(is_sunda(self->chip), can_reach(core, iram));
	EXPECT_EQ(is_sunda(self->chip), is_in_fence(core, iram));
	core_close(core);

	/* The prober is no named set, so the claim becomes privileged once it has begun. */
	undo_later(format("chmod 600 %s", core_node(core)));
	MUST(!chmod(core_node(core), 0666) && !seteuid(1000));
	core = core_claim(core);
	MUST(!seteuid(0));
	trust(core);
	start_prober(core);
	EXPECT_FALSE(can_reach(core, iram));
	EXPECT_TRUE(can_reach(core, core->info.sbuf_addr));
	EXPECT_FALSE(is_in_fence(core, iram));
	EXPECT_TRUE(is_in_fence(core, core->info.sbuf_addr));
}

TEST_F(fence, is_switched_off_for_one_claim_and_a_buffer_leaves_the_reach_with_it)
{
	const u64 outside = self->chip->soc[self->core->number ^ 1];
	const u64 buffer = alloc_hbm(self->core, MIB).addr;
	struct core *core = self->core;
	struct ring *ring;

	EXPECT_EQ(REFUSAL(EINVAL, VALUE), set_fence(core, NEURON_TPB_FENCE_UNAVAILABLE));
	/* The neighbour's scrub would wipe the marks. */
	device_settle(self->device);
	start_prober(core);
	ASSERT_EQ(0, set_fence(core, NEURON_TPB_FENCE_OFF));
	EXPECT_STREQ("off", core_attr(core, "fence"));
	EXPECT_STRNE("", core_attr(core, "fence_reason"));
	EXPECT_TRUE(can_reach(core, outside));
	EXPECT_EQ(REFUSAL(EACCES, REACH), SET_WINDOW(core, PE, .index = BIG_WINDOW, .size_mib = 64,
						     .at = BIG_WINDOW_AT, .target = outside));
	ASSERT_EQ(0, set_fence(core, NEURON_TPB_FENCE_ON));
	EXPECT_FALSE(can_reach(core, outside));
	EXPECT_TRUE(can_reach(core, buffer));
	ASSERT_EQ(0, set_fence(core, NEURON_TPB_FENCE_OFF));
	core_close(core);

	core = core_claim(core);
	ring = ring_open(core, 0);
	EXPECT_EQ(NEURON_TPB_FENCE_ON, core->info.fence);
	start_prober(core);
	EXPECT_FALSE(can_reach(core, outside));
	EXPECT_FALSE(can_reach(core, buffer));
	expect_denies(ring, 2);
}

TEST_HARNESS_MAIN
