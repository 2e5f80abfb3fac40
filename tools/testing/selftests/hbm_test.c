// SPDX-License-Identifier: GPL-2.0-only
/* Allocating and freeing HBM buffers */
#include "lib/chance.h"
#include "lib/copy.h"
#include "lib/fixture.h"
#include "lib/prober.h"
#include "lib/touch.h"

#define SECRET 0x5ec2e7

CORE_FIXTURE(hbm, core_claim);
ON_EACH_GENERATION(hbm);

TEST_F(hbm, buffers_are_exclusive_aligned_zeroed_and_in_the_cores_share)
{
	const u64 least = self->chip->min_buffer;
	const u64 asked[] = { 1, least + 1, least }, given[] = { least, 2 * least, least };
	const struct core *core = self->core;
	struct neuron_tpb_hbm buffers[ARRAY_SIZE(asked)], old;

	/* An earlier claim may have wiped what the model starts with. */
	old = alloc_pages_of_hbm(core, 4 * least);
	for (u64 at = 0; at < 4 * least; at += least) {
		model_poke(self->device, old.addr + at, 0xbad);
		model_poke(self->device, old.addr + at + least - 4, 0xbad);
	}
	DO(free_hbm(core, old.index));
	for (u32 i = 0; i < ARRAY_SIZE(asked); i++) {
		struct neuron_tpb_hbm buffer = alloc_hbm(core, asked[i]),
				      queried = { .index = 1 + i };
		u32 *words = core_map(core, buffer.mmap_offset, buffer.size);

		EXPECT_EQ(1 + i, buffer.index);
		ASSERT_EQ(given[i], buffer.size);
		EXPECT_EQ(0, buffer.addr % buffer.size);
		EXPECT_GE(buffer.addr, core->info.hbm_addr);
		EXPECT_LE(buffer.addr + buffer.size, core->info.hbm_addr + core->info.hbm_size);
		for (u32 j = 0; j < i; j++)
			EXPECT_TRUE(buffer.addr >= buffers[j].addr + buffers[j].size ||
				    buffers[j].addr >= buffer.addr + buffer.size);
		buffers[i] = buffer;
		DO(CALL(core_observe(core), HBM_QUERY, &queried));
		EXPECT_EQ(0, memcmp(&buffer, &queried, sizeof(buffer)));

		EXPECT_EQ(0, load32(&words[0]));
		EXPECT_EQ(0, load32(&words[buffer.size / 4 - 1]));
		store32(&words[buffer.size / 4 - 1], 0x100 + i);
		EXPECT_EQ(0x100 + i, model_peek(self->device, buffer.addr + buffer.size - 4));
		EXPECT_EQ(EINVAL, mmap_error(core, buffer.mmap_offset, buffer.size + 4096,
					     READ_WRITE, MAP_SHARED));
	}
	EXPECT_EQ(ARRAY_SIZE(asked), get_info(core).hbm_buffers);
	EXPECT_EQ(REFUSAL(EINVAL, INDEX),
		  TRY(core, HBM_QUERY, hbm, .index = 1 + ARRAY_SIZE(asked)));
}

TEST_F(hbm, refuses_a_malformed_request)
{
	const struct core *core = self->core;

	EXPECT_EQ(REFUSAL(EINVAL, COUNT), TRY(core, HBM_ALLOC, hbm));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT),
		  TRY(core, HBM_ALLOC, hbm, .size = NEURON_TPB_MAX_HBM_BYTES + 1));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT), TRY(core, HBM_ALLOC, hbm, .size = ~0ULL));
	EXPECT_EQ(REFUSAL(EINVAL, RESERVED), TRY(core, HBM_ALLOC, hbm, .size = 1, .reserved = 1));
	EXPECT_EQ(REFUSAL(EINVAL, ALIGNMENT), TRY(core, HBM_ALLOC, hbm, .size = 1, .align = 12288));
	EXPECT_EQ(REFUSAL(ENOSPC, HBM_FULL), TRY(core, HBM_ALLOC, hbm, .size = ~0ULL, .align = 1));
	EXPECT_EQ(REFUSAL(EINVAL, FLAGS),
		  TRY(core, HBM_QUERY, hbm, .hdr.flags = NEURON_TPB_HBM_NEXT | NEURON_TPB_HBM_AT));
	EXPECT_EQ(REFUSAL(EINVAL, INDEX), free_hbm(core, 0));
	EXPECT_EQ(0, get_info(core).hbm_buffers);
}

TEST_F(hbm, the_q7s_move_a_tensor_to_sbuf_through_the_hosts_windows)
{
	const u32 slice = 0x400;
	const struct core *core = self->core;
	struct neuron_tpb_hbm buffer = alloc_hbm(core, Q7S * slice);
	u32 *tensor = core_map(core, buffer.mmap_offset, buffer.size);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, Q7S * slice);
	struct ring *ring = ring_open(core, 0);

	for (u32 i = 0; i < Q7S * slice / 4; i++)
		store32(&tensor[i], i * 2654435761U);
	DO(SET_WINDOW(core, POOL, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
		      .size_mib = buffer.size / MIB, .target = buffer.addr));
	DO(SET_WINDOW(core, POOL, .index = BIG_WINDOW, .at = BIG_WINDOW_AT, .size_mib = 64,
		      .target = core->info.sbuf_addr));
	START_Q7S(core, "copy", BIG_WINDOW_AT, SMALL_WINDOW_AT, slice);
	for (u32 done = 1; done <= Q7S; done++) {
		ASSERT_EQ(NEURON_TPB_RECORD_SEM, ring_next(ring)->type);
		ASSERT_EQ(done, ring->record.hw.value);
	}
	for (u32 i = 0; i < Q7S * slice / 4; i++)
		ASSERT_EQ(i * 2654435761U, load32(&sbuf[i]));
}

TEST_F(hbm, a_freed_buffers_mapping_never_shows_the_next_one_there)
{
	const struct core *core = self->core;
	struct neuron_tpb_hbm first = alloc_pages_of_hbm(core, 1001), kept, next;
	u32 *stale = core_map(core, first.mmap_offset, first.size), *beside, word;
	int memory = open("/proc/self/mem", O_RDONLY);

	kept = alloc_pages_of_hbm(core, 100 * KIB);
	beside = core_map(core, kept.mmap_offset, kept.size);
	EXPECT_EQ(first.addr + 4 * KIB, kept.addr);
	store32(stale, SECRET);
	store32(beside, 1);
	DO(free_hbm(core, first.index));
	EXPECT_EQ(SIGBUS, try_load32(stale, &word));
	EXPECT_EQ(EINVAL, mmap_error(core, first.mmap_offset, first.size, READ_WRITE, MAP_SHARED));

	next = alloc_pages_of_hbm(core, 1);
	ASSERT_EQ(first.addr, next.addr);
	EXPECT_EQ(0, load32(core_map(core, next.mmap_offset, next.size)));
	EXPECT_EQ(SIGBUS, try_store32(stale, SECRET));
	EXPECT_EQ(-1, pread(memory, &word, sizeof(word), address_of(stale)));
	EXPECT_EQ(REFUSAL(EINVAL, INDEX), free_hbm(core, first.index));
	EXPECT_EQ(1, load32(beside));
}

TEST_F(hbm, a_window_fits_over_a_page_and_outlasts_it)
{
	const u64 least = self->chip->min_buffer;
	const struct core *core = self->core;
	struct neuron_tpb_hbm page;
	u32 *sbuf;

	alloc_pages_of_hbm(core, least + 1);
	page = alloc_pages_of_hbm(core, 1);
	DO(SET_WINDOW(core, POOL, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
		      .size_mib = least / MIB, .target = page.addr & -least));
	DO(SET_WINDOW(core, POOL, .index = BIG_WINDOW, .at = BIG_WINDOW_AT, .size_mib = 64,
		      .target = core->info.sbuf_addr));
	store32(core_map(core, page.mmap_offset, page.size), SECRET);
	DO(free_hbm(core, page.index));

	START_Q7S(core, "copy", BIG_WINDOW_AT, SMALL_WINDOW_AT + page.addr % least, KIB);
	DO(await_sem(core, 0, Q7S));
	sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, Q7S * KIB);
	EXPECT_EQ(SECRET, load32(sbuf));
	EXPECT_EQ(Q7S * KIB - 4, first_nonzero(sbuf + 1, Q7S * KIB - 4));
}

struct tagged {
	struct neuron_tpb_hbm buffer;
	u32 *first, *last;
};

static void allocate_and_tag(const struct core *core, struct tagged *slot)
{
	struct neuron_tpb_hbm *buffer = &slot->buffer;
	const u64 size = 1 + draw(BIT(8 + draw(13))), align = BIT(draw(21));

	*buffer = (struct neuron_tpb_hbm){ .size = size, .align = align };
	DO(CALL(core, HBM_ALLOC, buffer));
	MUST(buffer->size - size < 4 * KIB && !((buffer->size | buffer->addr) % (4 * KIB)));
	MUST(!(buffer->addr % align));
	slot->first = core_map(core, buffer->mmap_offset, buffer->size);
	slot->last = slot->first + buffer->size / 4 - 1;
	MUST(!load32(slot->first) && !load32(slot->last));
	store32(slot->first, ~buffer->index);
	store32(slot->last, ~buffer->index);
}

static void check_and_free(const struct core *core, struct tagged *slot)
{
	MUST(load32(slot->first) == ~slot->buffer.index);
	MUST(load32(slot->last) == ~slot->buffer.index);
	DO(free_hbm(core, slot->buffer.index));
	MUST(!munmap(slot->first, slot->buffer.size));
	slot->first = NULL;
}

TEST_F(hbm, buffers_come_and_go_in_any_order)
{
	struct tagged slots[24] = {};

	seed_draws(0);
	for (u32 step = 0; step < 150; step++) {
		struct tagged *slot = &slots[draw(ARRAY_SIZE(slots))];

		(slot->first ? check_and_free : allocate_and_tag)(self->core, slot);
	}
	for (u32 i = 0; i < ARRAY_SIZE(slots); i++)
		if (slots[i].first)
			check_and_free(self->core, &slots[i]);
	EXPECT_STREQ("0", core_attr(self->core, "hbm_used"));
}

TEST_F(hbm, buffers_are_listed_with_their_holes_and_counted)
{
	struct neuron_tpb_hbm next = { .hdr.flags = NEURON_TPB_HBM_NEXT };
	const struct core *core = self->core;
	const u32 count = 300;
	u32 listed = 0;

	for (u32 i = 0; i < count; i++)
		alloc_pages_of_hbm(core, 4 * KIB + 1);
	for (u32 i = 0; i < count; i += 2)
		DO(free_hbm(core, i));
	for (; !CALL(core, HBM_QUERY, &next); next.index++)
		ASSERT_EQ(2 * listed++ + 1, next.index);

	EXPECT_EQ(count / 2, listed);
	EXPECT_EQ(count / 2, get_info(core).hbm_buffers);
	EXPECT_STREQ("1228800", core_attr(core, "hbm_used"));
	EXPECT_NE(NULL, strstr(read_text(format("/proc/self/fdinfo/%d", core->fd)),
			       "hbm-buffers:\t150\nneuron_tpb-hbm-used:\t1200 KiB\n"));
}

CORE_FIXTURE(zeroing, claim_quietly);
ON_EACH_GENERATION(zeroing);

static u64 bytes_zeroed(const struct device *device)
{
	device_settle(device);
	return model_get(device, "dma-bytes");
}

TEST_F(zeroing, is_done_at_the_close_and_not_again_for_the_next_claim)
{
	const u64 size = 64 * MIB;
	struct neuron_tpb_hbm buffer = alloc_hbm(self->core, size);
	u64 before = bytes_zeroed(self->device);

	model_poke(self->device, buffer.addr + size - 4, SECRET);
	core_close(self->core);
	EXPECT_EQ(size / KIB, (bytes_zeroed(self->device) - before) / KIB);
	EXPECT_EQ(0, model_peek(self->device, buffer.addr + size - 4));

	self->core = core_claim(self->core);
	before = bytes_zeroed(self->device);
	alloc_hbm(self->core, size);
	EXPECT_EQ(before, bytes_zeroed(self->device));
}

TEST_F(zeroing, takes_in_what_a_q7_wrote_beside_its_buffers)
{
	const u64 beside = alloc_pages_of_hbm(self->core, 1).addr + 4 * KIB;

	start_prober(self->core);
	probe(self->core, beside);
	probe(self->core, beside + 4 * KIB);
	ASSERT_EQ(beside, alloc_pages_of_hbm(self->core, 1).addr);
	EXPECT_EQ(0, model_peek(self->device, beside));

	probe(self->core, beside + 8 * KIB);
	DO(reset_core(self->core));
	core_close(self->core);
	device_settle(self->device);
	EXPECT_EQ(0, model_peek(self->device, beside + 4 * KIB));
	EXPECT_EQ(0, model_peek(self->device, beside + 8 * KIB));
}

TEST_F(zeroing, is_repeated_after_another_core_has_run_without_a_fence)
{
	struct core *other = claim_neighbour(self->core);
	const u64 addr = alloc_hbm(self->core, MIB).addr;

	core_close(self->core);
	device_settle(self->device);
	DO(set_fence(other, NEURON_TPB_FENCE_OFF));
	start_prober(other);
	probe(other, addr);
	core_close(other);
	device_settle(self->device);

	ASSERT_NE(0, model_peek(self->device, addr));
	ASSERT_EQ(addr, alloc_hbm(core_claim(self->core), MIB).addr);
	EXPECT_EQ(0, model_peek(self->device, addr));
}

TEST_F(zeroing, yields_to_signals_and_goes_on_from_there)
{
	const u64 size = 256 * MIB;
	struct neuron_tpb_hbm buffer = alloc_pages_of_hbm(self->core, size);
	int interruptions = 0, outcome;
	u64 before;

	/* With code running, the driver trusts no zeros but those of the same allocation. */
	start_prober(self->core);
	model_poke(self->device, buffer.addr + size - 4, SECRET);
	DO(free_hbm(self->core, buffer.index));
	model_pace_dma(self->device, 4000);
	before = bytes_zeroed(self->device);
	interrupt_every(2 * MSEC);
	while ((outcome = CALL(self->core, HBM_ALLOC, &buffer)) == OUTCOME(EINTR, 0))
		ASSERT_LT(++interruptions, 1000);
	interrupt_every(0);

	EXPECT_EQ(0, outcome);
	EXPECT_GT(interruptions, 0);
	EXPECT_EQ(1, buffer.index);
	EXPECT_EQ(1, (bytes_zeroed(self->device) - before) / size);
	EXPECT_EQ(0, model_peek(self->device, buffer.addr + size - 4));
}

TEST_F(zeroing, that_fails_gives_no_buffer_until_a_reset)
{
	struct neuron_tpb_hbm buffer = alloc_hbm(self->core, MIB);

	model_poke(self->device, buffer.addr + MIB - 4, SECRET);
	DO(free_hbm(self->core, buffer.index));
	model_abort_dma(self->core, 3);
	for (int attempt = 0; attempt < 2; attempt++)
		EXPECT_EQ(REFUSAL(EIO, COPY_FAILED), TRY(self->core, HBM_ALLOC, hbm, .size = MIB));
	EXPECT_STREQ("0", core_attr(self->core, "hbm_used"));

	DO(reset_core(self->core));
	ASSERT_EQ(buffer.addr, alloc_hbm(self->core, MIB).addr);
	EXPECT_EQ(0, model_peek(self->device, buffer.addr + MIB - 4));
}

TEST_HARNESS_MAIN
