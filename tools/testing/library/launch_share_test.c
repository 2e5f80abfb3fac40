// SPDX-License-Identifier: GPL-2.0-only
/* Launches on two cores that share a buffer. */
#include <sys/ioctl.h>

#include "counters.h"
#include "launches.h"

#define MIB    (1ULL << 20)
#define GIB    (1ULL << 30)
#define STRIDE (16 * MIB) /* Sunda's window, of which the others' are a multiple */
#define EDGES  (5 * GIB / STRIDE - 1)
#define TURNS  20

struct side {
	struct ntpb_core *core;
	struct ntpb_module *module;
	struct ntpb_buffer buffer;
};

static struct side lender, borrower;

/* The test's core borrows from its neighbor. */
static int share(struct ntpb_core *core, uint64_t size, uint64_t align)
{
	char name[32];
	int fd, err;

	borrower.core = core;
	snprintf(name, sizeof(name), "tpb%uc1", ntpb_info(core)->device);
	err = ntpb_open(name, 0, &lender.core);
	err = err ?: ntpb_hbm_alloc_aligned(lender.core, size, align, &lender.buffer);
	fd = err ?: ntpb_hbm_export(lender.core, lender.buffer.index);
	if (fd < 0)
		return fd;
	err = ntpb_hbm_import(core, fd, &borrower.buffer);
	close(fd);
	err = err ?: ntpb_module_load(lender.core, MODULE, &lender.module);
	return err ?: ntpb_module_load(core, MODULE, &borrower.module);
}

static int finish(const struct side *side)
{
	return ntpb_launch_wait(side->module, 0, PATIENCE);
}

static int stamp(const struct side *side, uint64_t old_salt, uint64_t salt)
{
	int err = NTPB_LAUNCH(side->module, "stamp", NTPB_BUFFER(side->buffer.index),
			      NTPB_UINT(STRIDE), NTPB_UINT(old_salt), NTPB_UINT(salt));

	return err ?: finish(side);
}

static int volley(const struct side *side, uint32_t turns)
{
	return LAUNCH(side->module, "volley", 1 << (side == &lender), 0,
		      NTPB_BUFFER(side->buffer.index), NTPB_INT(side == &lender), NTPB_UINT(turns));
}

LAUNCH_TEST(kernels_use_all_of_5_gib_whether_their_own_or_imported)
{
	static struct neuron_tpb_copy_op ops[EDGES];
	static uint64_t stamps[EDGES];
	const uint64_t size = 5 * GIB;
	char text[8];

	ASSERT_OK(share(self->core, size, GIB));
	ASSERT_OK(stamp(&lender, 0, 0x1111111111111111));
	ASSERT_OK(stamp(&borrower, 0x1111111111111111, 0x7070707070707070));
	for (int i = 0; i < EDGES; i++)
		ntpb_op_download(lender.core, &ops[i], &stamps[i], lender.buffer.index,
				 (i + 1) * STRIDE - 3, sizeof(*stamps));
	ASSERT_OK(ntpb_copy_batch(lender.core, ops, EDGES, 0, NULL));
	for (int i = 0; i < EDGES; i++)
		ASSERT_EQ(0x7070707070707070 + (i + 1) * STRIDE - 3, stamps[i]);

	/* From the last bytes to the first, and then one byte too far */
	ASSERT_OK(ntpb_upload(lender.core, lender.buffer.index, size - 8, "the end", 8));
	for (int beyond = 0; beyond < 2; beyond++)
		ASSERT_OK(LAUNCH(borrower.module, "move", 0x40, 0,
				 NTPB_BUFFER(borrower.buffer.index), NTPB_INT(0),
				 NTPB_BUFFER(borrower.buffer.index), NTPB_UINT(size - 8 + beyond),
				 NTPB_INT(8)));
	EXPECT_REFUSAL(finish(&borrower), ENOTRECOVERABLE, "move (launch 3) faulted on q7:6");
	ASSERT_OK(ntpb_download(lender.core, text, lender.buffer.index, 0, 8));
	EXPECT_STREQ("the end", text);
}

LAUNCH_TEST(cores_signal_each_other_without_the_host)
{
	uint32_t expected = 0, *words;
	uint64_t copied;

	ASSERT_OK(share(self->core, 4096, 1));
	ASSERT_OK(volley(&lender, TURNS));
	for (int i = 0; i < 200 && !strstr(ntpb_error(), "signal"); i++)
		ASSERT_EQ(-ETIMEDOUT, ntpb_launch_wait(lender.module, 0, A_MOMENT));
	EXPECT_REFUSAL(ntpb_launch_wait(lender.module, 0, 1), ETIMEDOUT,
		       "waiting for a signal on q7:1");

	/* From the second launch on, the host only looks at the result. */
	ASSERT_OK(ntpb_hbm_map(lender.core, lender.buffer.index, (void **)&words));
	copied = model(self->core, "dma-bytes", NULL);
	ASSERT_OK(volley(&borrower, TURNS));
	for (int i = 0; i < 2000 && __atomic_load_n(words, __ATOMIC_ACQUIRE) != TURNS; i++)
		usleep(10000);
	for (int turn = 0; turn < TURNS; turn++)
		expected = expected * 31 + turn;
	EXPECT_EQ(expected, words[1]);
	EXPECT_EQ(copied, model(self->core, "dma-bytes", NULL));
	EXPECT_EQ(0, finish(&lender) ?: finish(&borrower));

	/* The borrower waits for a signal that can no longer come. */
	ASSERT_OK(ntpb_fill(self->core, borrower.buffer.index, 0, 0, 4));
	ASSERT_OK(volley(&borrower, TURNS));
	ntpb_close(lender.core);
	EXPECT_REFUSAL(finish(&borrower), ESTALE,
		       "kernel volley (launch 2) has lost hbm:0, whose lender has ended");
}

LAUNCH_TEST(a_launch_that_depends_on_a_revoked_import_fails)
{
	struct neuron_tpb_copy_op ops[2];
	int own, good;

	ASSERT_OK(share(self->core, 4096, 1));
	own = new_buffer(self->core);
	good = LAUNCH(borrower.module, "mix", 0, 0, NTPB_BUFFER(own), NTPB_INT(5));
	ntpb_op_sem_wait(&ops[0], GATE, 1);
	ntpb_op_copy(&ops[1], own, 0, borrower.buffer.index, 0, 4);
	ASSERT_OK(ntpb_copy_batch(self->core, ops, 2, NEURON_TPB_COPY_QUEUE, NULL));
	ASSERT_OK(NTPB_LAUNCH(borrower.module, "mix", NTPB_BUFFER(own), NTPB_INT(6)));
	ntpb_close(lender.core);
	/* The buffer lasts until the lender's core has been reset. */
	while (!ntpb_hbm_query(self->core, borrower.buffer.index, &borrower.buffer))
		usleep(1000);
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	EXPECT_REFUSAL(finish(&borrower), ESTALE,
		       "mix (launch 2) waits for a copy that has failed");
	EXPECT_EQ(0, ntpb_launch_wait(borrower.module, good, 0));
	ASSERT_OK(ntpb_module_reset(borrower.module));
	EXPECT_EQ(5, word_of(self->core, own, 0));

	/* This one ends as if all were well. */
	ASSERT_OK(NTPB_LAUNCH(borrower.module, "mix", NTPB_BUFFER(borrower.buffer.index),
			      NTPB_INT(1)));
	EXPECT_REFUSAL(word_of(self->core, own, 0), ESTALE, "mix (launch 3) has lost hbm:0");
}

LAUNCH_TEST(poll_tells_of_a_failed_copy_that_has_a_record)
{
	struct neuron_tpb_copy_op ops[1024];
	struct ntpb_ring *ring;

	ASSERT_OK(share(self->core, MIB, 1));
	ASSERT_OK(ntpb_ring_map(self->core, 0, &ring));
	for (int i = 0; i < 1024; i++)
		ntpb_op_fill(&ops[i], borrower.buffer.index, 0, 1, MIB);
	model(self->core, "dma-mb-per-s", "20");
	EXPECT_EQ(0, ntpb_copy_batch(self->core, ops, 1024,
				     NEURON_TPB_COPY_QUEUE | NEURON_TPB_COPY_RECORD, NULL));
	EXPECT_EQ(1, LAUNCH(borrower.module, "empty", 0, 0));
	EXPECT_EQ(-ETIME, await_by_poll(self->core, borrower.module, ring, 300));
	ntpb_close(lender.core);
	EXPECT_REFUSAL(await_by_poll(self->core, borrower.module, ring, 20000), ESTALE,
		       "waits for a copy that has failed");
	model(self->core, "dma-mb-per-s", "32000");
}

LAUNCH_TEST(one_look_tells_of_a_failed_copy_behind_a_launch_that_has_ended)
{
	struct neuron_tpb_copy_op ops[3];
	struct neuron_tpb_copy_wait wait = { .hdr.size = sizeof(wait), .timeout_ns = PATIENCE };

	ASSERT_OK(share(self->core, 4096, 1));
	ASSERT_OK(LAUNCH(borrower.module, "empty", 0, 0));
	ntpb_op_sem_add(&ops[0], GATE + 1, 1);
	ntpb_op_sem_wait(&ops[1], GATE, 1);
	ntpb_op_fill(&ops[2], borrower.buffer.index, 0, 1, 4);
	ASSERT_OK(ntpb_copy_batch(self->core, ops, 3, NEURON_TPB_COPY_QUEUE, NULL));
	ASSERT_OK(LAUNCH(borrower.module, "empty", 0, 0));
	ASSERT_OK(ntpb_sem_wait(self->core, GATE + 1, 1, PATIENCE, NULL));
	ntpb_close(lender.core);
	while (!ntpb_hbm_query(self->core, borrower.buffer.index, &borrower.buffer))
		usleep(1000);
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));

	/* Past the library, which has not yet seen the first launch end */
	ASSERT_EQ(ESTALE, ioctl(ntpb_fd(self->core), NEURON_TPB_COPY_WAIT, &wait) ? errno : 0);
	EXPECT_REFUSAL(ntpb_launch_wait(borrower.module, 0, 0), ESTALE,
		       "(launch 2) waits for a copy that has failed");
}

LAUNCH_TEST(poll_tells_of_a_kernel_that_waits_in_a_revoked_import)
{
	struct ntpb_ring *ring;

	ASSERT_OK(share(self->core, 4096, 1));
	ASSERT_OK(ntpb_ring_map(self->core, 0, &ring));
	ASSERT_OK(volley(&borrower, TURNS));
	EXPECT_EQ(-ETIME, await_by_poll(self->core, borrower.module, ring, 300));
	ntpb_close(lender.core);
	EXPECT_REFUSAL(await_by_poll(self->core, borrower.module, ring, 20000), ESTALE,
		       "has lost hbm:0");
}

TEST_HARNESS_MAIN
