// SPDX-License-Identifier: GPL-2.0-only
/* Mappings of EVT_SEM and SBUF */
#include "lib/fixture.h"
#include "lib/touch.h"

CORE_FIXTURE(mapping, core_claim);
ON_EACH_GENERATION(mapping);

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

TEST_HARNESS_MAIN
