// SPDX-License-Identifier: GPL-2.0-only
/* Translation windows: their encoding, the order of their writes, and what is refused. */

#include "chip.h"

#define WINDOWS 40

static int set_windows(struct fixture *f, u32 engine, const struct neuron_tpb_window *batch,
		       u32 count)
{
	return CALL(f, WINDOW_SET,
		    ARG(window_set, .engine = engine, .count = count,
			.windows = to_user(f, batch, count * sizeof(*batch))));
}

#define SET(f, ...) set_windows(f, POOL, ARG(window, __VA_ARGS__), 1)

static u32 window_regs(struct fixture *f, unsigned int index)
{
	return regs_of(f, POOL) + 0x2000 + index * 0x1c;
}

static void the_valid_bit_goes_off_first_and_on_last(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, SET(f, .index = 39, .at = 0x07000000, .size_mib = 16,
			   .target = 0x803001000000));
	EXPECT_LAST_WRITES(0xe7060000, { 0x2444, 0 }, { 0x2448, 0xff000000 }, { 0x244c, 0xff },
			   { 0x2450, 0x07000000 }, { 0x2454, 0 }, { 0x2458, 0x01000000 },
			   { 0x245c, 0x8030 }, { 0x2444, 1 });

	EXPECT_DONE(f, SET(f, .index = 39, .flags = NEURON_TPB_WINDOW_CLEAR));
	EXPECT_LAST_WRITES(0xe7060000, { 0x2444, 0 });
}

static void each_requester_has_its_control_bits(struct kunit *test)
{
	static const struct {
		u8 requester, q7;
		u32 control;
	} kinds[] = {
		{ NEURON_TPB_FOR_ALL, 0, 0x01 },    { NEURON_TPB_FOR_NX, 0, 0x03 },
		{ NEURON_TPB_FOR_Q7S, 0, 0x05 },    { NEURON_TPB_FOR_ONE_Q7, 0, 0x0d },
		{ NEURON_TPB_FOR_ONE_Q7, 6, 0x6d },
	};
	struct fixture *f = test->priv;

	for (unsigned int i = 0; i < ARRAY_SIZE(kinds); i++) {
		EXPECT_DONE(f, SET(f, .requester = kinds[i].requester, .q7 = kinds[i].q7,
				   .at = SZ_1M, .size_mib = 1, .target = f->at->evt_sem_addr));
		KUNIT_EXPECT_EQ(test, reg_get(window_regs(f, 0)), kinds[i].control);
	}
}

static void windows_that_trade_places_both_go_off_first(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_window batch[] = {
		{ .index = 3, .at = SZ_1M, .size_mib = 1, .target = f->at->sbuf },
		{ .index = 5, .at = SZ_2M, .size_mib = 1, .target = f->at->sbuf },
	};

	EXPECT_DONE(f, set_windows(f, POOL, batch, 2));
	forget_writes();
	swap(batch[0].at, batch[1].at);
	EXPECT_DONE(f, set_windows(f, POOL, batch, 2));
	EXPECT_WRITES(regs_of(f, POOL), { 0x2054, 0 }, { 0x208c, 0 }, { 0x2058, 0xfff00000 });
}

static void a_malformed_window_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 sbuf = f->at->sbuf;

	EXPECT_REFUSED(f, SET(f, .index = 40, .size_mib = 1, .target = sbuf), EINVAL, INDEX);
	EXPECT_REFUSED(f, SET(f, .size_mib = 0, .target = sbuf), EINVAL, WINDOW_SIZE);
	EXPECT_REFUSED(f, SET(f, .size_mib = 3, .target = sbuf), EINVAL, WINDOW_SIZE);
	EXPECT_REFUSED(f, SET(f, .size_mib = SZ_1M), EINVAL, WINDOW_SIZE);
	EXPECT_REFUSED(f, SET(f, .size_mib = 2, .at = SZ_1M, .target = sbuf), EINVAL, ALIGNMENT);
	EXPECT_REFUSED(f, SET(f, .size_mib = 2, .target = sbuf + SZ_1M), EINVAL, ALIGNMENT);
	EXPECT_REFUSED(f, SET(f, .size_mib = 1, .at = BIT_ULL(40), .target = sbuf), EINVAL, RANGE);
	EXPECT_REFUSED(f,
		       set_windows(f, PE,
				   ARG(window, .requester = NEURON_TPB_FOR_Q7S, .size_mib = 1,
				       .target = sbuf),
				   1),
		       EOPNOTSUPP, NOT_ON_ENGINE);
}

static void unknown_bits_and_requesters_are_refused(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, SET(f, .flags = 2), EINVAL, FLAGS);
	EXPECT_REFUSED(f, SET(f, .flags = NEURON_TPB_WINDOW_CLEAR, .at = SZ_1M), EINVAL, RESERVED);
	EXPECT_REFUSED(f, SET(f, .requester = 4), EINVAL, VALUE);
	EXPECT_REFUSED(f, SET(f, .q7 = 1), EINVAL, RESERVED);
	EXPECT_REFUSED(f, SET(f, .requester = NEURON_TPB_FOR_ONE_Q7, .q7 = 8), EINVAL, INDEX);
	EXPECT_REFUSED(f, CALL(f, WINDOW_SET, ARG(window_set, .count = 0)), EINVAL, COUNT);
	EXPECT_REFUSED(f, CALL(f, WINDOW_SET, ARG(window_set, .count = 41)), EINVAL, COUNT);
}

static void a_target_outside_the_reach_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;
	const u64 targets[] = {
		0, /* the management firmware's HBM */
		f->at->hbm, /* not allocated */
		f->gen->host_bit,
		f->gen->core[0].sbuf,
		f->at->sbuf + SZ_64M,
		f->at->sbuf + 0x802000000, /* PSUM and the engines */
		f->at->sbuf | BIT_ULL(53),
		-(u64)SZ_16M,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(targets); i++)
		EXPECT_REFUSED(f,
			       SET(f, .index = 3, .at = 0x07000000, .size_mib = 16,
				   .target = targets[i]),
			       EACCES, REACH);
	EXPECT_DONE(f, SET(f, .index = 8, .at = 0x80000000, .size_mib = 64, .target = f->at->sbuf));
}

static void one_bad_window_stops_the_whole_batch(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_window batch[] = {
		{ .index = 3, .at = 0x07000000, .size_mib = 16, .target = f->at->sbuf },
		{ .index = 5, .at = 0x09000000, .size_mib = 16, .target = 0 },
	};

	EXPECT_REFUSED(f, set_windows(f, POOL, batch, 2), EACCES, REACH);
	KUNIT_EXPECT_EQ(test, f->why.item, 1);
	batch[1] = batch[0];
	EXPECT_REFUSED(f, set_windows(f, POOL, batch, 2), EINVAL, DUPLICATE);
}

static void an_overlap_names_the_window_in_the_way(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 sbuf = f->at->sbuf;

	EXPECT_DONE(f, SET(f, .index = 33, .at = SZ_16M, .size_mib = 16, .target = sbuf));
	EXPECT_REFUSED(f, SET(f, .at = SZ_32M - SZ_1M, .size_mib = 1, .target = sbuf), EADDRINUSE,
		       OVERLAP);
	KUNIT_EXPECT_EQ(test, f->why.other, 33);
	EXPECT_DONE(f, SET(f, .at = SZ_32M, .size_mib = 1, .target = sbuf));
}

static void sundas_windows_are_bare_addresses_in_fixed_places(struct kunit *test)
{
	static const struct {
		u32 reg, at, size_mib;
	} places[] = {
		{ 0x200, 0x04000000, 16 }, { 0x208, 0x05000000, 16 }, { 0x210, 0x06000000, 16 },
		{ 0x218, 0x07000000, 16 }, { 0x220, 0x08000000, 16 }, { 0x228, 0x09000000, 16 },
		{ 0x230, 0x0a000000, 16 }, { 0x238, 0x0b000000, 16 }, { 0x300, 0x80000000, 64 },
		{ 0x308, 0x84000000, 64 }, { 0x100, 0, 16 },
	};
	struct fixture *f = test->priv;

	for (unsigned int i = 0; i < ARRAY_SIZE(places); i++) {
		EXPECT_DONE(f, SET(f, .index = i, .at = places[i].at,
				   .size_mib = places[i].size_mib, .target = 0xfffc4000000));
		EXPECT_LAST_WRITES(0x06960000 + places[i].reg, { 0, 0xc4000000 }, { 4, 0xfff },
				   { 0, 0xc4000000 });
	}

	EXPECT_REFUSED(f, SET(f, .index = 11, .target = f->at->sbuf), EINVAL, INDEX);
	EXPECT_REFUSED(f, SET(f, .at = 0x07000000, .size_mib = 16, .target = f->at->sbuf), EINVAL,
		       WINDOW_FIXED);
	EXPECT_REFUSED(f, SET(f, .index = 8, .target = f->at->sbuf + SZ_16M), EINVAL, ALIGNMENT);
	EXPECT_REFUSED(f, SET(f, .requester = NEURON_TPB_FOR_NX, .target = f->at->sbuf), EOPNOTSUPP,
		       GENERATION);
}

static void a_cleared_window_of_sunda_points_at_sbuf(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, SET(f, .index = 5, .target = 0xfffc6000000));
	forget_writes();
	EXPECT_DONE(f, SET(f, .index = 5, .flags = NEURON_TPB_WINDOW_CLEAR));
	EXPECT_LAST_WRITES(0x06960000, { 0x228, 0xc4000000 });
}

/* Sees where window 0 points after each write. */
static u32 watch_window(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;
	u32 reg = regs_of(f, POOL) + 0x200;
	u64 target;

	reg_set(offset, value);
	target = (u64)reg_get(reg + 4) << 32 | reg_get(reg);
	KUNIT_EXPECT_TRUE_MSG(test,
			      target - f->at->sbuf < SZ_64M ||
				      target - f->at->hbm < SZ_16G - SZ_16M,
			      "it points at %#llx", target);
	return value;
}

static void a_moving_window_of_sunda_shows_only_its_own_core(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int core = 0; core < 2; core++) {
		const struct core_facts *at = &f->gen->core[core];
		const u64 stack = at->hbm - SZ_16M;
		const u64 targets[] = {
			at->sbuf,	    at->sbuf + SZ_32M,	stack + SZ_16M, stack + 0xc0000000,
			stack + 0xc4000000, stack + 0xf0000000, stack + SZ_4G,	stack + 0x3c4000000,
		};

		f->hooks.write = chip_write;
		close_core(f);
		EXPECT_DONE(f, open_core(f, core, true));
		tpb_reach_set_front(&f->file->claim->reach, f->core->hbm.firmware, stack + SZ_16G);
		EXPECT_DONE(f, SET(f, .target = at->sbuf));

		f->hooks.write = watch_window;
		for (unsigned int from = 0; from < ARRAY_SIZE(targets); from++) {
			for (unsigned int to = 0; to < ARRAY_SIZE(targets); to++) {
				EXPECT_DONE(f, SET(f, .target = targets[from]));
				EXPECT_DONE(f, SET(f, .target = targets[to]));
			}
		}
	}
}

static void a_buffer_that_is_too_small_for_a_fixed_window_is_named(struct kunit *test)
{
	struct fixture *f = test->priv;
	const u64 aligned = f->at->hbm - SZ_16M + SZ_64M;

	tpb_reach_set_front(&f->file->claim->reach, f->core->hbm.firmware, aligned + SZ_32M);
	EXPECT_REFUSED(f, SET(f, .index = 9, .target = f->at->hbm), EACCES, TARGET_SIZE);
	EXPECT_REFUSED(f, SET(f, .index = 9, .target = aligned), EACCES, TARGET_SIZE);
	EXPECT_DONE(f, SET(f, .index = 7, .target = aligned));
}

static void a_window_that_a_processor_would_not_see_whole_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 sbuf = f->at->sbuf;

	for (u32 size = 1; size <= 64; size *= 2) {
		EXPECT_REFUSED(f, SET(f, .size_mib = size, .target = sbuf), EINVAL, WINDOW_HIDDEN);
		EXPECT_REFUSED(f, SET(f, .at = SZ_64M, .size_mib = size, .target = sbuf), EINVAL,
			       WINDOW_HIDDEN);
	}
	EXPECT_DONE(f, SET(f, .at = SZ_1M, .size_mib = 1, .target = sbuf));
	EXPECT_DONE(f, SET(f, .at = SZ_32M, .size_mib = 32, .target = sbuf));
	EXPECT_DONE(f, SET(f, .at = SZ_64M + SZ_1M, .size_mib = 1, .target = sbuf));
}

static u64 random_u64(struct fixture *f)
{
	return (u64)prandom_u32_state(&f->random) << 32 | prandom_u32_state(&f->random);
}

/* Of a pair of registers, only the bits that exist */
static u64 window_field(u32 reg, unsigned int top_bit)
{
	return ((u64)reg_get(reg + 4) << 32 | reg_get(reg)) & GENMASK_ULL(top_bit, 20);
}

/* As the hardware does it; U64_MAX for a miss */
static u64 translate(u32 regs, u64 addr)
{
	u64 mask = window_field(regs + 0x04, 39), replace = window_field(regs + 0x14, 57);

	if (!(reg_get(regs) & 1) || (addr ^ window_field(regs + 0x0c, 39)) & mask)
		return U64_MAX;
	return (replace & (mask | GENMASK_ULL(57, 40))) | (addr & ~mask);
}

static void any_window_translates_its_range_and_nothing_else(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->file->claim->reach.ranges[0] = (struct tpb_range){ 0, BIT_ULL(58) };
	for (unsigned int round = 0; round < 1000; round++) {
		unsigned int order = 20 + random_below(f, 20), index = random_below(f, WINDOWS);
		u64 at = random_u64(f) & GENMASK_ULL(39, order);
		u64 target = random_u64(f) & GENMASK_ULL(57, order);
		u64 offset = random_u64(f) & GENMASK_ULL(order - 1, 0);
		u32 regs = window_regs(f, index);

		if (!at || at == SZ_64M)
			continue;
		EXPECT_DONE(f, SET(f, .index = index, .size_mib = BIT(order - 20), .at = at,
				   .target = target));
		KUNIT_ASSERT_EQ(test, translate(regs, at + offset), target + offset);
		for (unsigned int bit = order; bit < 40; bit++)
			KUNIT_ASSERT_EQ(test, translate(regs, (at + offset) ^ BIT_ULL(bit)),
					U64_MAX);
		EXPECT_DONE(f, SET(f, .index = index, .flags = NEURON_TPB_WINDOW_CLEAR));
		forget_writes();
	}
}

#define SPACE	  SZ_1G
#define SPACE_MIB 64
#define THE_NX	  8

static bool serves(const struct neuron_tpb_window *window, unsigned int processor)
{
	switch (window->requester) {
	case NEURON_TPB_FOR_NX:
		return processor == THE_NX;
	case NEURON_TPB_FOR_Q7S:
		return processor != THE_NX;
	case NEURON_TPB_FOR_ONE_Q7:
		return processor == window->q7;
	default:
		return true;
	}
}

/* Tries each MiB for each processor. */
static bool any_address_hits_twice(const struct neuron_tpb_window *windows)
{
	for (unsigned int processor = 0; processor <= THE_NX; processor++) {
		bool hit[SPACE_MIB] = {};

		for (const struct neuron_tpb_window *w = windows; w < windows + WINDOWS; w++) {
			for (u32 i = 0; i < w->size_mib && serves(w, processor); i++) {
				if (hit[(w->at - SPACE) / SZ_1M + i])
					return true;
				hit[(w->at - SPACE) / SZ_1M + i] = true;
			}
		}
	}
	return false;
}

static struct neuron_tpb_window random_window(struct fixture *f, unsigned int index)
{
	struct neuron_tpb_window window = { .index = index, .flags = NEURON_TPB_WINDOW_CLEAR };

	if (!random_below(f, 3))
		return window;
	window.flags = 0;
	window.requester = random_below(f, 4);
	window.q7 = window.requester == NEURON_TPB_FOR_ONE_Q7 ? random_below(f, 8) : 0;
	window.size_mib = BIT(random_below(f, 5));
	window.at = SPACE + (u64)round_down(random_below(f, SPACE_MIB), window.size_mib) * SZ_1M;
	window.target = f->at->sbuf;
	return window;
}

static void any_batch_is_accepted_exactly_if_no_address_hits_twice(struct kunit *test)
{
	struct neuron_tpb_window *now = kunit_kcalloc(test, 2 * WINDOWS, sizeof(*now), GFP_KERNEL);
	struct neuron_tpb_window *then = now + WINDOWS, batch[4];
	struct fixture *f = test->priv;
	unsigned int accepted = 0;

	KUNIT_ASSERT_NOT_NULL(test, now);
	for (unsigned int round = 0; round < 2000; round++) {
		u32 count = 1 + random_below(f, ARRAY_SIZE(batch)),
		    first = random_below(f, WINDOWS);

		memcpy(then, now, WINDOWS * sizeof(*now));
		for (u32 i = 0; i < count; i++) {
			batch[i] = random_window(f, (first + 7 * i) % WINDOWS);
			then[batch[i].index] = batch[i];
		}
		if (any_address_hits_twice(then)) {
			EXPECT_REFUSED(f, set_windows(f, POOL, batch, count), EADDRINUSE, OVERLAP);
			continue;
		}
		EXPECT_DONE(f, set_windows(f, POOL, batch, count));
		forget_writes();
		swap(now, then);
		accepted++;
	}
	KUNIT_EXPECT_TRUE_MSG(test, accepted > 200 && accepted < 1800, "%u passed", accepted);
}

static struct kunit_case window_cases[] = {
	AFTER_SUNDA(the_valid_bit_goes_off_first_and_on_last),
	AFTER_SUNDA(each_requester_has_its_control_bits),
	AFTER_SUNDA(windows_that_trade_places_both_go_off_first),
	AFTER_SUNDA(a_malformed_window_is_refused),
	ON_ALL(unknown_bits_and_requesters_are_refused),
	ON_ALL(a_target_outside_the_reach_is_refused),
	ON_ALL(one_bad_window_stops_the_whole_batch),
	AFTER_SUNDA(an_overlap_names_the_window_in_the_way),
	ON_SUNDA(sundas_windows_are_bare_addresses_in_fixed_places),
	ON_SUNDA(a_cleared_window_of_sunda_points_at_sbuf),
	ON_SUNDA(a_moving_window_of_sunda_shows_only_its_own_core),
	ON_SUNDA(a_buffer_that_is_too_small_for_a_fixed_window_is_named),
	AFTER_SUNDA(a_window_that_a_processor_would_not_see_whole_is_refused),
	AFTER_SUNDA(any_window_translates_its_range_and_nothing_else),
	AFTER_SUNDA(any_batch_is_accepted_exactly_if_no_address_hits_twice),
	{},
};

FIXTURE_SUITE(window, window_cases);
