// SPDX-License-Identifier: GPL-2.0-only
/* Programming translation windows. Accesses through them are in fence_test.c. */
#include "lib/fixture.h"

#define VALID	     BIT(0)
#define NX_DEDICATED BIT(1)
#define Q7_DEDICATED BIT(2)
#define SINGLE_Q7    BIT(3)

CORE_FIXTURE(window, claim_quietly);
SINCE_CAYMAN(window);

static u64 wide_csr(const struct core *core, int engine, const char *stem, int instance)
{
	return core_csr(core, engine, format("%slo", stem), instance) |
	       (u64)core_csr(core, engine, format("%shi", stem), instance) << 32;
}

static u32 control_of(const struct core *core, int engine, int index)
{
	return core_csr(core, engine, "window/control", index);
}

/* A window onto the start of SBUF */
static struct neuron_tpb_window onto_sbuf(const struct core *core, int index, u64 at, u32 size_mib)
{
	return (struct neuron_tpb_window){ .index = index,
					   .size_mib = size_mib,
					   .at = at,
					   .target = core->info.sbuf_addr };
}

static int set_one(const struct core *core, struct neuron_tpb_window window)
{
	return set_windows(core, POOL, &window, 1);
}

static int aim(const struct core *core, u64 target, u32 size_mib)
{
	return SET_WINDOW(core, POOL, .size_mib = size_mib, .at = 1ULL << 39, .target = target);
}

TEST_F(window, is_encoded_in_its_own_engines_registers)
{
	const struct core *core = self->core;
	u64 target = core->info.sbuf_addr + 16 * MIB;

	for (int engine = 0; engine < ENGINES; engine++) {
		int index = 35 + engine;

		ASSERT_EQ(0, SET_WINDOW(core, engine, .index = index, .size_mib = 16,
					.at = 0xa507000000, .target = target));
		EXPECT_EQ(0xffff000000, wide_csr(core, engine, "window/mask_", index));
		EXPECT_EQ(0xa507000000, wide_csr(core, engine, "window/match_", index));
		EXPECT_EQ(target, wide_csr(core, engine, "window/replace_", index));
		EXPECT_EQ(VALID, control_of(core, engine, index));
		EXPECT_EQ(0, control_of(core, engine, index - 1));
	}
}

TEST_F(window, can_be_moved_and_cleared)
{
	const struct core *core = self->core;

	ASSERT_EQ(0, set_one(core, onto_sbuf(core, 0, 0x80000000, 64)));
	EXPECT_EQ(0xfffc000000, wide_csr(core, POOL, "window/mask_", 0));
	ASSERT_EQ(0, SET_WINDOW(core, POOL, .size_mib = 1, .at = 0x80100000,
				.target = core->info.evt_sem_addr));
	EXPECT_EQ(0xfffff00000, wide_csr(core, POOL, "window/mask_", 0));
	EXPECT_EQ(core->info.evt_sem_addr, wide_csr(core, POOL, "window/replace_", 0));
	ASSERT_EQ(0, SET_WINDOW(core, POOL, .flags = NEURON_TPB_WINDOW_CLEAR));
	EXPECT_EQ(0, control_of(core, POOL, 0) & VALID);
	/* Its place is free again. */
	EXPECT_EQ(0, set_one(core, onto_sbuf(core, 1, 0x80000000, 64)));
}

TEST_F(window, overlaps_only_those_that_share_a_requester)
{
	const struct core *core = self->core;
	struct neuron_tpb_window window = onto_sbuf(core, 3, 0x80000000, 64);

	window.requester = NEURON_TPB_FOR_NX;
	ASSERT_EQ(0, set_one(core, window));
	EXPECT_EQ(VALID | NX_DEDICATED, control_of(core, POOL, 3));

	window.requester = NEURON_TPB_FOR_ONE_Q7;
	for (int q7 = 0; q7 < Q7S; q7++) {
		window.index = 10 + q7;
		window.q7 = q7;
		ASSERT_EQ(0, set_one(core, window));
		EXPECT_EQ(VALID | SINGLE_Q7 | q7 << 4,
			  control_of(core, POOL, 10 + q7) & ~Q7_DEDICATED);
	}
	window.index = 20;
	EXPECT_REFUSED(EADDRINUSE, OVERLAP, set_one(core, window));
	EXPECT_EQ(17, last_why.other);

	/* Inside the others, around them, and right after them */
	window = onto_sbuf(core, 20, 0x83f00000, 1);
	EXPECT_REFUSED(EADDRINUSE, OVERLAP, set_one(core, window));
	window.requester = NEURON_TPB_FOR_Q7S;
	EXPECT_REFUSED(EADDRINUSE, OVERLAP, set_one(core, window));
	window.at = 0x84100000;
	ASSERT_EQ(0, set_one(core, window));
	EXPECT_EQ(VALID | Q7_DEDICATED, control_of(core, POOL, 20));
	EXPECT_REFUSED(EADDRINUSE, OVERLAP, set_one(core, onto_sbuf(core, 21, 0x84000000, 2)));
	EXPECT_EQ(20, last_why.other);
	EXPECT_EQ(0, set_one(core, onto_sbuf(core, 21, 0x84000000, 1)));
}

TEST_F(window, batch_is_all_or_nothing_and_judged_on_its_result)
{
	struct neuron_tpb_window all[NEURON_TPB_MAX_WINDOWS + 1];
	const struct core *core = self->core;

	for (int i = 0; i <= NEURON_TPB_MAX_WINDOWS; i++)
		all[i] = onto_sbuf(core, i % NEURON_TPB_MAX_WINDOWS, (0x100 + i) * MIB, 1);
	EXPECT_REFUSED(EINVAL, COUNT, set_windows(core, ACT, all, 0));
	EXPECT_REFUSED(EINVAL, COUNT, set_windows(core, ACT, all, 41));
	all[39].target = 0;
	EXPECT_REFUSED(EACCES, REACH, set_windows(core, ACT, all, 40));
	EXPECT_EQ(39, last_why.item);
	all[39] = onto_sbuf(core, 39, all[5].at, 1);
	EXPECT_REFUSED(EADDRINUSE, OVERLAP, set_windows(core, ACT, all, 40));
	all[39] = onto_sbuf(core, 5, 0x200 * MIB, 1);
	EXPECT_REFUSED(EINVAL, DUPLICATE, set_windows(core, ACT, all, 40));
	EXPECT_EQ(39, last_why.item);
	all[39].index = 39;
	ASSERT_EQ(0, set_windows(core, ACT, all, 40));

	/* Each of the two takes the place that the other leaves. */
	all[0].index = 1;
	all[1].index = 0;
	ASSERT_EQ(0, set_windows(core, ACT, all, 2));
	for (int i = 0; i < NEURON_TPB_MAX_WINDOWS; i++)
		EXPECT_EQ(all[i].at, core_csr(core, ACT, "window/match_lo", all[i].index));
}

TEST_F(window, refuses_a_bad_shape)
{
	const struct core *core = self->core;
	struct neuron_tpb_window window = onto_sbuf(core, 0, 0, 1);

	EXPECT_REFUSED(EINVAL, ENGINE, set_windows(core, ENGINES, &window, 1));
	EXPECT_REFUSED(EFAULT, NONE, set_windows(core, POOL, NULL, 1));
	EXPECT_REFUSED(EINVAL, INDEX, set_one(core, onto_sbuf(core, 40, 0, 1)));
	EXPECT_REFUSED(EINVAL, WINDOW_SIZE, set_one(core, onto_sbuf(core, 0, 0, 0)));
	EXPECT_REFUSED(EINVAL, WINDOW_SIZE, set_one(core, onto_sbuf(core, 0, 0, 3)));
	EXPECT_REFUSED(EINVAL, WINDOW_SIZE, set_one(core, onto_sbuf(core, 0, 0, 1 << 20)));
	EXPECT_REFUSED(EINVAL, ALIGNMENT, set_one(core, onto_sbuf(core, 0, 8 * MIB, 16)));
	EXPECT_REFUSED(EINVAL, ALIGNMENT, aim(core, core->info.sbuf_addr + 8 * MIB, 16));
	EXPECT_REFUSED(EINVAL, RANGE, set_one(core, onto_sbuf(core, 0, 1ULL << 40, 1)));

	window.flags = BIT(7);
	EXPECT_REFUSED(EINVAL, FLAGS, set_one(core, window));
	window.flags = NEURON_TPB_WINDOW_CLEAR;
	EXPECT_REFUSED(EINVAL, RESERVED, set_one(core, window));
	window.flags = 0;
	window.q7 = Q7S;
	EXPECT_REFUSED(EINVAL, RESERVED, set_one(core, window));
	window.requester = NEURON_TPB_FOR_ONE_Q7;
	EXPECT_REFUSED(EINVAL, INDEX, set_one(core, window));
	window.q7 = 0;
	EXPECT_REFUSED(EOPNOTSUPP, NOT_ON_ENGINE, set_windows(core, PE, &window, 1));
	window.requester++;
	EXPECT_REFUSED(EINVAL, VALUE, set_one(core, window));
}

TEST_F(window, refuses_a_target_outside_the_reach)
{
	const struct core *core = self->core;
	const struct chip *chip = self->chip;
	const u64 sbuf = core->info.sbuf_addr;
	const u64 targets[] = {
		chip->soc[core->number ^ 1],
		chip->soc[core->number ^ 4], /* the same place on the other die */
		soc_address(chip, core->number ^ 1, EVT_SEM_OFFSET),
		soc_address(chip, core->number, PSUM_OFFSET),
		core->info.engine_addr[POOL],
		core->info.evt_sem_addr + MIB,
		sbuf + 64 * MIB, /* scratch RAM */
		sbuf - MIB,
		chip->hbm[core->number / 2], /* the management firmware's */
		core->info.hbm_addr, /* its own, but not allocated */
		0x8006c00000, /* the firmware mailbox */
		chip->host,
		chip->host | sbuf,
		sbuf | 1ULL << 52, /* a neighbour chip */
		sbuf | 1ULL << 53, /* the management plane */
		sbuf | 1ULL << 63,
		-MIB,
	};

	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		EXPECT_REFUSED(EACCES, REACH, aim(core, targets[i], 1));
	/* The whole range counts, not only its start. */
	EXPECT_REFUSED(EACCES, REACH, aim(core, sbuf, 128));
	EXPECT_REFUSED(EACCES, REACH, aim(core, core->info.evt_sem_addr - MIB, 2));
	EXPECT_EQ(0, aim(core, sbuf + 63 * MIB, 1));
}

CORE_FIXTURE(fixed_window, claim_quietly);
ON_SUNDA(fixed_window);

static u64 fixed_target(const struct core *core, int engine, int index)
{
	if (index < 8)
		return wide_csr(core, engine, "mem_window/", index);
	if (index < 10)
		return wide_csr(core, engine, "tpb_window/", index - 8);
	return wide_csr(core, engine, "sequencer_window/", 0);
}

TEST_F(fixed_window, points_at_sbuf_unless_it_is_set)
{
	const struct core *core = self->core;
	u64 buffer = alloc_hbm(core, 64 * MIB).addr;

	for (int index = 0; index < 11; index++) {
		int engine = index % ENGINES;

		EXPECT_EQ(core->info.sbuf_addr, fixed_target(core, engine, index));
		ASSERT_EQ(0, SET_WINDOW(core, engine, .index = index, .target = buffer));
		EXPECT_EQ(buffer, fixed_target(core, engine, index));
		ASSERT_EQ(0, SET_WINDOW(core, engine, .index = index,
					.flags = NEURON_TPB_WINDOW_CLEAR));
		EXPECT_EQ(core->info.sbuf_addr, fixed_target(core, engine, index));
	}
}

TEST_F(fixed_window, accepts_only_its_own_place_and_the_cores_reach)
{
	const struct core *core = self->core;
	struct neuron_tpb_window pair[] = { onto_sbuf(core, 3, 0x07000000, 16),
					    onto_sbuf(core, 9, 0x84000000, 64) };
	u64 sbuf = core->info.sbuf_addr;

	EXPECT_REFUSED(EINVAL, INDEX, set_one(core, onto_sbuf(core, 11, 0, 0)));
	EXPECT_REFUSED(EINVAL, WINDOW_FIXED, set_one(core, onto_sbuf(core, 3, 0x08000000, 16)));
	EXPECT_REFUSED(EINVAL, WINDOW_FIXED, set_one(core, onto_sbuf(core, 3, 0x07000000, 1)));
	EXPECT_REFUSED(EINVAL, ALIGNMENT, SET_WINDOW(core, POOL, .target = sbuf + MIB));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
		       SET_WINDOW(core, POOL, .requester = NEURON_TPB_FOR_NX, .target = sbuf));
	EXPECT_REFUSED(EACCES, REACH, SET_WINDOW(core, POOL, .target = self->chip->host));
	EXPECT_REFUSED(EACCES, REACH, SET_WINDOW(core, POOL, .target = 0xffff0000000));
	EXPECT_REFUSED(EACCES, REACH, SET_WINDOW(core, POOL, .target = core->info.hbm_addr));

	pair[0].target = sbuf + 32 * MIB;
	pair[1].target = self->chip->soc[core->number ^ 1];
	EXPECT_REFUSED(EACCES, REACH, set_windows(core, POOL, pair, 2));
	EXPECT_EQ(1, last_why.item);
	pair[1].target = sbuf;
	ASSERT_EQ(0, set_windows(core, POOL, pair, 2));
	EXPECT_EQ(sbuf + 32 * MIB, fixed_target(core, POOL, 3));
}

TEST_HARNESS_MAIN
