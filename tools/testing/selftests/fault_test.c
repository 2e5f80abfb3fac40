// SPDX-License-Identifier: GPL-2.0-only
/* The less usual ways into a mapping: from the kernel, after madvise, and from a debugger */
#include <pthread.h>

#include "lib/fixture.h"
#include "lib/touch.h"

#define PARTITION_PITCH (256 * KIB)

CORE_FIXTURE(fault, core_claim);
ON_SUNDA(fault);

struct copier {
	const struct core *core;
	struct neuron_tpb_sem_op *op;
	pid_t tid;
	int outcome;
};

static void *run_batch_from_sbuf(void *arg)
{
	struct copier *copier = arg;

	__atomic_store_n(&copier->tid, gettid(), __ATOMIC_RELEASE);
	copier->outcome = sem_batch(copier->core, copier->op, 1);
	return NULL;
}

/* The kernel's own access cannot stop for a handler, so it faults again with the signal pending. */
TEST_F(fault, that_waits_for_a_reset_lets_the_process_map_memory_despite_a_signal)
{
	struct copier copier = { self->core,
				 (void *)core_map(self->core, NEURON_TPB_MMAP_SBUF, 4096) };
	pthread_t thread;

	let_interrupt(SIGUSR1);
	model_switch(self->device, "reset-hangs", true);
	start_reset(self->core);
	ASSERT_EQ(0, pthread_create(&thread, NULL, run_batch_from_sbuf, &copier));
	ASSERT_TRUE(EVENTUALLY(__atomic_load_n(&copier.tid, __ATOMIC_ACQUIRE)));
	await_syscall(copier.tid, SYS_ioctl);
	ASSERT_EQ(0, pthread_kill(thread, SIGUSR1));
	await_syscall(copier.tid, SYS_ioctl);

	core_map(self->core, NEURON_TPB_MMAP_SBUF, 4096);
	EXPECT_STREQ("resetting", core_attr(self->core, "state"));
	model_switch(self->device, "reset-hangs", false);
	ASSERT_EQ(0, pthread_join(thread, NULL));
	EXPECT_EQ(0, copier.outcome);
}

TEST_F(fault, brings_back_the_pages_of_a_ring)
{
	struct ring *rings[] = { ring_open(self->core, 0), ring_open(core_observe(self->core), 0) };

	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 1, 11));
	for (size_t i = 0; i < ARRAY_SIZE(rings); i++) {
		ASSERT_EQ(0, ring_advance(rings[i], PATIENCE));
		ASSERT_EQ(0, madvise((void *)rings[i]->shared, rings[i]->mmap_size, MADV_DONTNEED));
		EXPECT_EQ(11, ring_next(rings[i])->hw.value);
	}
}

TEST_F(fault, in_a_gap_of_sbuf_raises_sigbus)
{
	u32 *sbuf = core_map(self->core, NEURON_TPB_MMAP_SBUF, SBUF_SIZE);
	u32 *gap = sbuf + self->chip->partition_size / 4, *next = sbuf + PARTITION_PITCH / 4;
	u32 value;

	EXPECT_EQ(0, try_store32(gap - 1, 1));
	EXPECT_EQ(0, try_store32(next, 1));
	EXPECT_EQ(SIGBUS, try_load32(gap, &value));
	EXPECT_EQ(SIGBUS, try_store32(next - 1, 1));
}

/* As a debugger does it */
static ssize_t peek(const void *addr, void *data, size_t size)
{
	return pread(open("/proc/self/mem", O_RDONLY), data, size, (uintptr_t)addr);
}

static ssize_t poke(void *addr, const void *data, size_t size)
{
	return pwrite(open("/proc/self/mem", O_WRONLY), data, size, (uintptr_t)addr);
}

TEST_F(fault, a_debugger_reads_and_writes_any_bytes_of_sbuf_and_hbm)
{
	struct neuron_tpb_hbm buffer = alloc_hbm(self->core, MIB);
	u32 *const memories[] = {
		core_map(self->core, NEURON_TPB_MMAP_SBUF + PARTITION_PITCH, 8192),
		core_map(self->core, buffer.mmap_offset + 8192, 8192),
	};

	for (size_t i = 0; i < ARRAY_SIZE(memories); i++) {
		u32 *page_end = memories[i] + 1024;
		char seen[9] = {};

		EXPECT_EQ(8, poke(page_end - 1, "abcdefgh", 8));
		EXPECT_EQ(3, poke((u8 *)page_end - 1, "XYZ", 3));
		EXPECT_EQ(0x58636261, load32(page_end - 1));
		EXPECT_EQ(0x68675a59, load32(page_end));
		EXPECT_EQ(6, peek((u8 *)page_end - 3, seen, 6));
		EXPECT_STREQ("bcXYZg", seen);
	}
}

TEST_F(fault, a_debugger_is_held_to_the_rules_of_the_mapping)
{
	u8 *sbuf = (u8 *)core_map(self->core, NEURON_TPB_MMAP_SBUF, PARTITION_PITCH);
	u32 word = 1, words[2];

	EXPECT_EQ(4, peek(sbuf + self->chip->partition_size - 4, words, sizeof(words)));
	ASSERT_EQ(0, mprotect(sbuf + 4096, 4096, PROT_READ));
	EXPECT_EQ(-1, poke(sbuf + 4096, &word, sizeof(word)));

	/* The write alone makes the close reset the core. */
	ASSERT_EQ(4, poke(sbuf, &word, sizeof(word)));
	ASSERT_EQ(0, munmap(sbuf, PARTITION_PITCH));
	core_close(self->core);
	self->core = core_claim(self->core);
	sbuf = (u8 *)core_map(self->core, NEURON_TPB_MMAP_SBUF, 4096);
	EXPECT_EQ(4, peek(sbuf, &word, sizeof(word)));
	EXPECT_EQ(0, word);

	model_switch(self->device, "reset-hangs", true);
	start_reset(self->core);
	EXPECT_EQ(-1, peek(sbuf, &word, sizeof(word)));
}

TEST_HARNESS_MAIN
