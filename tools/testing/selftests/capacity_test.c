// SPDX-License-Identifier: GPL-2.0-only
/* All of HBM, and very many buffers. It needs devices that nobody has claimed. */
#include "lib/chance.h"
#include "lib/copy.h"
#include "lib/fixture.h"
#include "lib/prober.h"

#define SECRET 0x5ec2e7
#define PAGE   (4 * KIB)
#define MANY   100000
#define SPOTS  30

CORE_FIXTURE(capacity, core_claim);
ON_EACH_GENERATION(capacity);

static u64 hbm_used(const struct core *core)
{
	return strtoull(core_attr(core, "hbm_used"), NULL, 0);
}

/* Words all over the share, from the first to the last */
static u64 spot(const struct core *core, u32 i)
{
	return core->info.hbm_addr + (core->info.hbm_size - 4) * i / (SPOTS - 1) / 4 * 4;
}

/* The secrets are what another driver has left. */
TEST_F(capacity, the_reach_holds_only_zeros_as_it_grows)
{
	const struct core *core = self->core;

	for (u32 i = 0; i < SPOTS; i++)
		model_poke(self->device, spot(core, i), SECRET);
	for (u64 size = PAGE; hbm_used(core) + size < core->info.hbm_size; size *= 3) {
		alloc_pages_of_hbm(core, size);
		for (u32 i = 0; i < SPOTS; i++)
			ASSERT_EQ(is_in_fence(core, spot(core, i)) ? 0 : SECRET,
				  model_peek(self->device, spot(core, i)));
	}
}

TEST_F_TIMEOUT(capacity, each_core_can_have_its_whole_share_at_once, 600)
{
	struct core *cores[8];

	for (int n = 0; n < self->chip->cores; n++) {
		struct core *core = n == self->core->number ? self->core :
							      core_claim(core_at(self->device, n));
		struct neuron_tpb_hbm all = alloc_pages_of_hbm(core, core->info.hbm_size);

		EXPECT_EQ(core->info.hbm_addr, all.addr);
		EXPECT_EQ(REFUSAL(ENOSPC, HBM_FULL),
			  TRY(core, HBM_ALLOC, hbm, .size = 1, .align = 1));
		EXPECT_TRUE(is_in_fence(core, all.addr + all.size - 1));
		EXPECT_FALSE(is_in_fence(core, all.addr + all.size));
		EXPECT_FALSE(is_in_fence(core, all.addr - 1));
		for (u32 i = 0; i < SPOTS; i++) {
			ASSERT_EQ(0, model_peek(self->device, spot(core, i)));
			DO(COPY_NOW(core, OP_FILL(AT_HBM(all.index, spot(core, i) - all.addr),
						  1 + n, 4)));
		}
		cores[n] = core;
	}

	for (int n = 0; n < self->chip->cores; n++) {
		struct core *core = cores[n];

		for (u32 i = 0; i < SPOTS; i++)
			ASSERT_EQ((1 + n) * 0x01010101, model_peek(self->device, spot(core, i)));
		core_close(core);
		device_settle(self->device);
		for (u32 i = 0; i < SPOTS; i++)
			ASSERT_EQ(0, model_peek(self->device, spot(core, i)));
	}
}

/* Allocates until the first refusal, and returns the number behind that of the last buffer. */
static u32 fill_share(const struct core *core, u64 (*draw_size)(void))
{
	for (u32 end = 0;;) {
		struct neuron_tpb_hbm buffer = { .size = draw_size(), .align = 1 };
		int outcome = CALL(core, HBM_ALLOC, &buffer);

		if (outcome == REFUSAL(ENOSPC, HBM_FULL))
			return end;
		DO(outcome);
		end = buffer.index + 1;
	}
}

static u64 any_size(void)
{
	return PAGE + draw(256 * MIB - PAGE + 1);
}

static u64 any_magnitude(void)
{
	return PAGE + draw((PAGE << (1 + draw(16))) - PAGE + 1);
}

TEST_F_TIMEOUT(capacity, random_sizes_fill_the_share_and_their_holes_join_again, 600)
{
	u64 (*const draws[])(void) = { any_size, any_magnitude };
	const struct core *core = self->core;
	u32 first = 0;

	seed_draws(0);
	for (size_t i = 0; i < ARRAY_SIZE(draws); i++) {
		u32 end = fill_share(core, draws[i]);

		TH_LOG("%u buffers fill %.1f %%", end - first,
		       100.0 * hbm_used(core) / core->info.hbm_size);
		EXPECT_GE(hbm_used(core), core->info.hbm_size / 100 * 95);
		for (u32 odd = 0; odd < 2; odd++)
			for (u32 index = first + odd; index < end; index += 2)
				DO(free_hbm(core, index));
		first = end;
	}
	alloc_pages_of_hbm(core, core->info.hbm_size);
}

static void tag(const struct core *core, u32 index)
{
	u32 word = ~index, old = 1;

	DO(COPY_NOW(core, OP_BYTES(AT_USER(&old), AT_HBM(index, PAGE - 4), 4),
		    OP_BYTES(AT_HBM(index, PAGE - 4), AT_USER(&word), 4)));
	MUST(!old);
}

static bool has_tag(const struct core *core, u32 index)
{
	u32 word = 0;

	DO(COPY_NOW(core, OP_BYTES(AT_USER(&word), AT_HBM(index, PAGE - 4), 4)));
	return word == ~index;
}

static u32 alloc_any(const struct core *core)
{
	struct neuron_tpb_hbm buffer = { .size = PAGE << draw(3), .align = PAGE << draw(4) };

	DO(CALL(core, HBM_ALLOC, &buffer));
	MUST(!(buffer.addr % buffer.align));
	return buffer.index;
}

/* The benchmarks count what each call costs then. */
TEST_F_TIMEOUT(capacity, a_hundred_thousand_buffers_keep_their_contents_and_are_charged, 900)
{
	const char *group = enter_cgroup("max");
	const struct core *core = self->core;
	u32 *indices = zalloc(MANY * sizeof(*indices));
	const u32 sample = 50;

	seed_draws(0);
	for (u32 i = 0; i < MANY; i++) {
		indices[i] = alloc_any(core);
		if (i % sample == 0)
			tag(core, indices[i]);
	}
	EXPECT_EQ(MANY, get_info(core).hbm_buffers);
	EXPECT_GE(cgroup_number(group, "memory.current"), MANY * 256);

	for (u32 turn = 0; turn < MANY / 4; turn++) {
		u32 i = draw(MANY);

		DO(free_hbm(core, indices[i]));
		indices[i] = alloc_any(core);
		if (i % sample == 0)
			tag(core, indices[i]);
	}
	for (u32 i = 0; i < MANY; i += sample)
		ASSERT_TRUE(has_tag(core, indices[i]));
}

TEST_HARNESS_MAIN
