// SPDX-License-Identifier: GPL-2.0-only
/* Mappings of EVT_SEM and SBUF, and HBM buffers */
#include "lib/fixture.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)

CORE_FIXTURE(mapping, core_claim);
ON_EACH_GENERATION(mapping);

static int mmap_error(const struct core *core, u64 offset, size_t size, int prot, int flags)
{
	return mmap(NULL, size, prot, flags, core->fd, offset) == MAP_FAILED ? errno : 0;
}

TEST_F(mapping, reaches_the_cores_own_semaphores_and_sbuf)
{
	const struct core *core = self->core;
	u32 *evt_sem = core_map(core, NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, SBUF_SIZE);
	u32 *tail = core_map(core, NEURON_TPB_MMAP_SBUF + SBUF_SIZE - 256 * KIB, 4096);
	u32 *behind = core_backdoor(core, 0, SBUF_SIZE);
	const size_t last_partition = (SBUF_SIZE - 256 * KIB) / 4;
	struct ring *ring = ring_open(core, 0);

	store32(&evt_sem[NEURON_TPB_EVT_SEM_SET / 4 + 200], 10);
	store32(&evt_sem[NEURON_TPB_EVT_SEM_INC / 4 + 200], 5);
	store32(&evt_sem[NEURON_TPB_EVT_SEM_DEC / 4 + 200], 2);
	store32(&evt_sem[NEURON_TPB_EVT_SEM_EVENT / 4 + 100], 1);
	EXPECT_EQ(13, load32(&evt_sem[NEURON_TPB_EVT_SEM_GET / 4 + 200]));
	EXPECT_EQ(13, get_sem(core, 200));
	EXPECT_EQ(1, get_event(core, 100));
	EXPECT_EQ(10, ring_next(ring)->hw.value);
	EXPECT_EQ(15, ring_next(ring)->hw.value);

	store32(&sbuf[0], 0xaaaa);
	store32(&tail[1], 0xbbbb);
	EXPECT_EQ(0xaaaa, load32(&behind[0]));
	EXPECT_EQ(0xbbbb, load32(&behind[last_partition + 1]));
	EXPECT_EQ(0xbbbb, load32(&sbuf[last_partition + 1]));
	/* PSUM lies right behind. */
	EXPECT_EQ(MAP_FAILED, mremap(sbuf, SBUF_SIZE, SBUF_SIZE + 4096, MREMAP_MAYMOVE));
}

TEST_F(mapping, of_anything_else_is_refused)
{
	const struct core *core = self->core;
	const struct {
		u64 offset;
		size_t size;
	} outside[] = {
		{ NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE + 4096 },
		{ NEURON_TPB_MMAP_EVT_SEM + NEURON_TPB_EVT_SEM_SIZE, 4096 },
		{ NEURON_TPB_MMAP_EVT_SEM - 4096, 8192 },
		{ NEURON_TPB_MMAP_SBUF, SBUF_SIZE + 4096 },
		{ NEURON_TPB_MMAP_SBUF + SBUF_SIZE, 4096 },
		{ NEURON_TPB_MMAP_SBUF + EVT_SEM_OFFSET, 4096 },
		{ 1ULL << 32, 4096 },
		{ 1ULL << 62, 4096 },
	};
	struct ring *ring;

	for (size_t i = 0; i < ARRAY_SIZE(outside); i++)
		EXPECT_EQ(EINVAL, mmap_error(core, outside[i].offset, outside[i].size, READ_WRITE,
					     MAP_SHARED));
	EXPECT_EQ(EINVAL, mmap_error(core, NEURON_TPB_MMAP_SBUF, 4096, READ_WRITE, MAP_PRIVATE));
	EXPECT_EQ(ENODATA, mmap_error(core, NEURON_TPB_MMAP_RING, 4096, PROT_READ, MAP_SHARED));

	ring = ring_open(core, 0);
	EXPECT_EQ(EACCES, mmap_error(core, 0, ring->mmap_size, READ_WRITE, MAP_SHARED));
	EXPECT_EQ(EINVAL, mmap_error(core, 0, ring->mmap_size, PROT_READ, MAP_PRIVATE));
	EXPECT_EQ(EINVAL, mmap_error(core, 0, ring->mmap_size + 4096, PROT_READ, MAP_SHARED));
	EXPECT_EQ(-1, mprotect((void *)ring->shared, ring->mmap_size, READ_WRITE));
}

CORE_FIXTURE(hbm, core_claim);
ON_EACH_GENERATION(hbm);

TEST_F(hbm, buffers_are_exclusive_aligned_zeroed_and_in_the_cores_share)
{
	const u64 least = self->chip->min_buffer;
	const u64 asked[] = { 1, least + 1, least }, given[] = { least, 2 * least, least };
	const struct core *core = self->core;
	struct neuron_tpb_hbm buffers[ARRAY_SIZE(asked)];

	/* An earlier claim may have wiped what the model starts with. */
	for (u64 at = 0; at < 4 * least; at += least) {
		model_poke(self->device, core->info.hbm_addr + at, 0xbad);
		model_poke(self->device, core->info.hbm_addr + at + least - 4, 0xbad);
	}
	for (u32 i = 0; i < ARRAY_SIZE(asked); i++) {
		struct neuron_tpb_hbm buffer = alloc_hbm(core, asked[i]), queried = { .index = i };
		u32 *words = core_map(core, buffer.mmap_offset, buffer.size);

		EXPECT_EQ(i, buffer.index);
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
	EXPECT_EQ(REFUSAL(EINVAL, INDEX), TRY(core, HBM_QUERY, hbm, .index = ARRAY_SIZE(asked)));
}

TEST_F(hbm, refuses_a_malformed_request)
{
	const struct core *core = self->core;

	EXPECT_EQ(REFUSAL(EINVAL, COUNT), TRY(core, HBM_ALLOC, hbm));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT),
		  TRY(core, HBM_ALLOC, hbm, .size = NEURON_TPB_MAX_HBM_BYTES + 1));
	EXPECT_EQ(REFUSAL(EINVAL, COUNT), TRY(core, HBM_ALLOC, hbm, .size = ~0ULL));
	EXPECT_EQ(REFUSAL(EINVAL, RESERVED), TRY(core, HBM_ALLOC, hbm, .size = 1, .reserved = 1));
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

CORE_FIXTURE(hbm_limit, core_claim);
ON_CAYMAN(hbm_limit);

TEST_F(hbm_limit, allows_the_stated_number_of_buffers)
{
	for (int i = 0; i < NEURON_TPB_MAX_HBM_BUFFERS; i++)
		alloc_hbm(self->core, MIB);
	EXPECT_EQ(REFUSAL(ENOSPC, HBM_BUFFERS), TRY(self->core, HBM_ALLOC, hbm, .size = MIB));
}

TEST_HARNESS_MAIN
