// SPDX-License-Identifier: GPL-2.0-only
/* The copy calls, checked through the mappings, which the CPU reads and writes itself. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "counters.h"
#include "fixture.h"

#define SIZE	   (1 << 20)
#define SBUF_PITCH (256 << 10)
#define PAGE	   4096

static uint8_t data[SIZE] __attribute__((aligned(PAGE)));
static uint8_t back[SIZE] __attribute__((aligned(PAGE)));

/* Also fills data with bytes that are not 0. */
static int make_buffer(struct ntpb_core *core, uint8_t **mapping)
{
	struct ntpb_buffer buffer;

	for (size_t i = 0; i < SIZE; i++)
		data[i] = 1 + (i * 2654435761U >> 16) % 255;
	return ntpb_hbm_alloc(core, SIZE, &buffer) ?:
		       ntpb_hbm_map(core, buffer.index, (void **)mapping);
}

TEST_F(core, bytes_go_up_across_and_down_at_any_offset)
{
	uint8_t *hbm;

	ASSERT_OK(make_buffer(self->core, &hbm));
	ASSERT_OK(ntpb_upload(self->core, 0, 7, data + 2, 1001));
	EXPECT_EQ(0, memcmp(hbm + 7, data + 2, 1001));
	EXPECT_EQ(0, hbm[6] | hbm[1008]);
	ASSERT_OK(ntpb_fill(self->core, 0, 10, 0xee, 3));
	memset(data + 5, 0xee, 3);
	ASSERT_OK(ntpb_copy(self->core, NTPB_SBUF, SBUF_PITCH + 1, 0, 7, 1001));
	ASSERT_OK(ntpb_download(self->core, back + 3, NTPB_SBUF, SBUF_PITCH + 1, 1001));
	EXPECT_EQ(0, memcmp(back + 3, data + 2, 1001));
	EXPECT_EQ(0, back[2] | back[1004]);

	ASSERT_OK(ntpb_upload(self->core, 0, 0, data, 0));
	EXPECT_REFUSAL(ntpb_upload(self->core, 1, 0, data, 4), EINVAL, "cannot copy");
	EXPECT_REFUSAL(ntpb_download(self->core, NULL, 0, 0, 4), EFAULT, "cannot copy");
	EXPECT_GT(0, ntpb_fill(self->core, 0, UINT64_MAX, 1, 2));
}

TEST_F(core, queued_copies_keep_their_order_with_semaphores)
{
	struct neuron_tpb_copy_op ops[5];
	uint64_t first, last;
	uint32_t value;
	uint8_t *hbm;

	ASSERT_OK(make_buffer(self->core, &hbm));
	ASSERT_OK(ntpb_upload_async(self->core, 0, 0, data, PAGE, 0, &first));
	ntpb_op_sem_wait(&ops[0], 3, 2);
	ntpb_op_copy(&ops[1], 0, PAGE, 0, 0, PAGE);
	ntpb_op_fill(&ops[2], 0, 0, 9, PAGE);
	ntpb_op_upload(self->core, &ops[3], 0, 1, data, 1);
	ntpb_op_sem_add(&ops[4], 4, 5);
	ASSERT_OK(ntpb_copy_batch(self->core, ops, 5, NEURON_TPB_COPY_QUEUE, NULL));
	ASSERT_OK(ntpb_download_async(self->core, back, 0, 0, 2 * PAGE, 0, &last));
	ASSERT_OK(ntpb_copy_wait(self->core, first, PATIENCE));
	EXPECT_REFUSAL(ntpb_copy_wait(self->core, last, NTPB_MILLISECOND), ETIMEDOUT, "timed out");

	/* A copy through a mapping does not stand behind them. */
	ASSERT_OK(ntpb_copy_from(back + 2 * PAGE, hbm, PAGE));
	EXPECT_EQ(0, memcmp(back + 2 * PAGE, data, PAGE));

	ASSERT_OK(ntpb_sem_set(self->core, 3, 2));
	ASSERT_OK(ntpb_copy_wait(self->core, 0, PATIENCE));
	EXPECT_EQ(0, memcmp(back, (uint8_t[]){ 9, data[0], 9 }, 3));
	EXPECT_EQ(0, memcmp(back + PAGE, data, PAGE));
	ASSERT_OK(ntpb_sem_get(self->core, 4, &value));
	EXPECT_EQ(5, value);
}

static unsigned int space_of(struct ntpb_core *core, void *host, size_t size, bool written)
{
	struct neuron_tpb_copy_op op;

	if (written)
		ntpb_op_download(core, &op, host, 0, 0, size);
	else
		ntpb_op_upload(core, &op, 0, 0, host, size);
	return written ? op.to.space : op.from.space;
}

TEST_F(core, registered_memory_is_known_by_its_address)
{
	uint8_t *hbm;

	ASSERT_OK(make_buffer(self->core, &hbm));
	ASSERT_OK(ntpb_host_register(self->core, data + 1, 3 * PAGE, NEURON_TPB_HOST_READ_ONLY));
	ASSERT_OK(ntpb_host_register(self->core, back, SIZE, 0));
	EXPECT_REFUSAL(ntpb_host_register(self->core, data, 2, 0), EEXIST, "registered already");
	EXPECT_EQ(NEURON_TPB_SPACE_HOST, space_of(self->core, data + 2, 3 * PAGE - 1, false));
	EXPECT_EQ(NEURON_TPB_SPACE_USER, space_of(self->core, data + 2, 3 * PAGE, false));
	EXPECT_EQ(NEURON_TPB_SPACE_USER, space_of(self->core, data + 2, 1, true));
	EXPECT_EQ(NEURON_TPB_SPACE_HOST, space_of(self->core, back + 2, 1, true));

	ASSERT_OK(ntpb_upload(self->core, 0, 0, data + 77, 2 * PAGE));
	ASSERT_OK(ntpb_download(self->core, back + 5, 0, 0, 2 * PAGE));
	EXPECT_EQ(0, memcmp(back + 5, data + 77, 2 * PAGE));

	EXPECT_REFUSAL(ntpb_host_unregister(self->core, back + 1), EINVAL, "no registered memory");
	ASSERT_OK(ntpb_host_unregister(self->core, back));
	EXPECT_EQ(NEURON_TPB_SPACE_USER, space_of(self->core, back, 1, true));
}

TEST_F(core, a_child_copies_its_own_memory_and_not_the_parents)
{
	uint8_t *hbm;
	int status;

	ASSERT_OK(make_buffer(self->core, &hbm));
	ASSERT_OK(ntpb_host_register(self->core, back, PAGE, 0));
	if (!fork()) {
		back[0] = 42;
		status = ntpb_upload(self->core, 0, 0, back, PAGE);
		ntpb_close(self->core);
		_exit(!!status);
	}
	ASSERT_LT(0, wait(&status));
	EXPECT_EQ(0, status);
	EXPECT_EQ(42, hbm[0]);
	ASSERT_OK(ntpb_download(self->core, back + 1, 0, 0, 1));
	EXPECT_EQ(42, back[1]);
}

TEST_F(core, copies_through_mappings_use_dma_for_all_but_a_few_words)
{
	size_t usable = self->info->sbuf_partition_size;
	/* Where SBUF has no gaps, a copy may go through several partitions. */
	size_t size = usable == SBUF_PITCH ? SIZE : usable - 4;
	uint64_t start, large, small;
	uint8_t *hbm, *sbuf;

	ASSERT_OK(make_buffer(self->core, &hbm));
	ASSERT_OK(ntpb_sbuf_map(self->core, (void **)&sbuf));
	ASSERT_OK(ntpb_upload(self->core, NTPB_SBUF, 0, data, PAGE));
	model(self->core, "count-memory", "true");
	start = memory_accesses(self->core);
	EXPECT_EQ(0, ntpb_copy_to(hbm + 4, data + 1, SIZE - 4));
	EXPECT_EQ(0, ntpb_copy_from(back + 1, hbm + 4, SIZE - 4));
	EXPECT_EQ(0, memcmp(back + 1, data + 1, SIZE - 4));
	EXPECT_EQ(0, ntpb_copy_to(sbuf + 4, data, size));
	EXPECT_EQ(0, ntpb_copy_from(back, sbuf + 4, size));
	large = memory_accesses(self->core);
	EXPECT_EQ(0, ntpb_copy_to(hbm, data, 256) ?: ntpb_copy_from(back, hbm, 32));
	small = memory_accesses(self->core);
	model(self->core, "count-memory", "false");

	EXPECT_EQ(0, large - start);
	EXPECT_EQ((256 + 32) / 4, small - large);
	EXPECT_EQ(0, memcmp(back, data, size));
	EXPECT_EQ(0, memcmp(sbuf + 4, data, size));
}

static void do_nothing(int number)
{
}

TEST_F(core, copies_through_mappings_keep_their_promises)
{
	struct itimerval often = { .it_interval.tv_usec = 1000, .it_value.tv_usec = 1000 };
	struct sigaction action = { .sa_handler = do_nothing };
	uint8_t *hbm, *own;
	int result;

	ASSERT_OK(make_buffer(self->core, &hbm));
	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	model(self->core, "dma-mb-per-s", "20");
	setitimer(ITIMER_REAL, &often, NULL);
	result = ntpb_copy_to(hbm, data, SIZE);
	setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
	model(self->core, "dma-mb-per-s", "32000");
	ASSERT_OK(result);
	EXPECT_EQ(0, memcmp(hbm, data, SIZE));

	/* The other end may be on the chip too, and the mapping need not be the library's. */
	ASSERT_OK(ntpb_copy_to(hbm, hbm + PAGE, PAGE));
	own = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, ntpb_fd(self->core),
		   NEURON_TPB_MMAP_SBUF);
	ASSERT_NE(MAP_FAILED, own);
	ASSERT_OK(ntpb_copy_to(own, hbm, PAGE));
	ASSERT_OK(ntpb_download(self->core, back, NTPB_SBUF, 0, PAGE));
	EXPECT_EQ(0, memcmp(back, data + PAGE, PAGE));
	EXPECT_STREQ("", ntpb_error());
	munmap(own, PAGE);
}

TEST_HARNESS_MAIN
