// SPDX-License-Identifier: GPL-2.0-only
/* Semaphores, events and the ring. */
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "fixture.h"

#define SLOTS NEURON_TPB_MIN_RECORDS
#define BATCH 50 /* three of these cross the edge of the smallest ring */

static unsigned int ioctls;

/* Counts the library's calls. */
int ioctl(int fd, unsigned long request, ...)
{
	va_list args;
	void *arg;

	va_start(args, request);
	arg = va_arg(args, void *);
	va_end(args);
	ioctls++;
	return (int)syscall(SYS_ioctl, fd, request, arg);
}

static int post(struct ntpb_core *core, unsigned int count)
{
	struct neuron_tpb_sem_op ops[BATCH];

	for (unsigned int i = 0; i < count; i++)
		ops[i] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_INC, 3, 1 };
	return ntpb_sem_batch(core, ops, count);
}

static void ignore(int signal)
{
}

TEST_F(core, calls_and_the_page_reach_the_same_semaphores)
{
	struct ntpb_sem_page *page;
	uint32_t value = 0;

	ASSERT_OK(ntpb_sem_page_map(self->core, &page));
	ASSERT_OK(ntpb_sem_set(self->core, 255, 100));
	ASSERT_OK(ntpb_sem_inc(self->core, 255, 20));
	ASSERT_OK(ntpb_sem_dec(self->core, 255, 3));
	ASSERT_OK(ntpb_page_sem_get(page, 255, &value));
	EXPECT_EQ(117, value);
	ASSERT_OK(ntpb_event_set(self->core, 9, 1));
	EXPECT_EQ(1, ntpb_event_get(self->core, 9));

	ioctls = 0;
	ASSERT_OK(ntpb_page_sem_set(page, 255, 500));
	ASSERT_OK(ntpb_page_sem_inc(page, 255, 40));
	ASSERT_OK(ntpb_page_sem_dec(page, 255, 1));
	EXPECT_EQ(1, ntpb_page_event_get(page, 9));
	ASSERT_OK(ntpb_page_event_set(page, 9, 0));
	EXPECT_EQ(0, ioctls);
	ASSERT_OK(ntpb_sem_wait(self->core, 255, 2, PATIENCE, &value));
	EXPECT_EQ(539, value);
	EXPECT_EQ(0, ntpb_event_get(self->core, 9));

	EXPECT_REFUSAL(ntpb_page_sem_inc(page, 256, 1), EINVAL, "no semaphore or event 256");
	EXPECT_REFUSAL(ntpb_page_event_get(page, 257), EINVAL, "no semaphore or event 257");
}

TEST_F(core, bad_semaphore_operations_are_explained)
{
	struct neuron_tpb_sem_op ops[] = { { NEURON_TPB_SEM_SET, 0, 1 }, { .index = 256 } };

	EXPECT_REFUSAL(ntpb_sem_set(self->core, 0x10000, 1), EINVAL, "must be below 256");
	EXPECT_REFUSAL(ntpb_event_set(self->core, 0, 2), EINVAL, "an event is 0 or 1");
	EXPECT_REFUSAL(ntpb_sem_batch(self->core, ops, 2), EINVAL, "operation 1: the index");
	EXPECT_REFUSAL(ntpb_sem_batch(self->core, ops, 0), EINVAL, "1 to 4096 operations");
	EXPECT_REFUSAL(ntpb_sem_wait(self->core, 0, 1, NTPB_MILLISECOND, NULL), ETIMEDOUT,
		       "cannot wait for the semaphore: timed out");
}

TEST_F(core, waiting_takes_one_call_for_a_batch)
{
	const struct neuron_tpb_record *records;
	unsigned int seen = 0;
	struct ntpb_ring *ring;
	int count = 0;

	ASSERT_OK(ntpb_ring_map(self->core, SLOTS, &ring));
	for (unsigned int sent = BATCH; sent <= 6 * BATCH; sent += BATCH) {
		ASSERT_OK(post(self->core, BATCH));
		while (seen < sent) {
			ioctls = 0;
			count = ntpb_ring_wait(ring, count, PATIENCE, &records);
			ASSERT_OK(count);
			ASSERT_GE(1, ioctls);
			for (int i = 0; i < count; i++)
				ASSERT_EQ(++seen, records[i].hw.value);
		}
		ASSERT_EQ(count, ntpb_ring_peek(ring, &records));
		ASSERT_OK(ntpb_ring_advance(ring, count));
		count = 0;
	}
}

TEST_F(core, processes_take_turns_at_one_ring)
{
	struct neuron_tpb_record records[BATCH];
	struct ntpb_ring *ring;
	int status;

	ASSERT_OK(ntpb_ring_map(self->core, SLOTS, &ring));
	for (unsigned int seq = 0; seq < 6 * BATCH; seq += BATCH) {
		ASSERT_OK(post(self->core, BATCH));
		if (!fork()) {
			struct ntpb_core *heir;

			_exit(ntpb_adopt(ntpb_fd(self->core), &heir) ||
			      ntpb_ring_map(heir, 0, &ring) ||
			      ntpb_ring_read(ring, records, 1, PATIENCE) != 1 ||
			      records->seq != seq);
		}
		ASSERT_LT(0, wait(&status));
		ASSERT_EQ(0, status);

		for (int seen = 1, count; seen < BATCH; seen += count) {
			count = ntpb_ring_read(ring, records + seen, BATCH - seen, PATIENCE);
			ASSERT_OK(count);
		}
		for (int i = 1; i < BATCH; i++)
			ASSERT_EQ(seq + i, records[i].seq);
	}
}

TEST_F(core, an_empty_ring_times_out_or_is_interrupted)
{
	struct itimerval ticks = { .it_interval.tv_usec = 20000, .it_value.tv_usec = 20000 };
	struct sigaction action = { .sa_handler = ignore };
	const struct neuron_tpb_record *records;
	struct ntpb_ring *ring, *again;

	EXPECT_REFUSAL(ntpb_ring_map(self->core, 1000, &ring), EINVAL, "a power of two");
	ASSERT_OK(ntpb_ring_map(self->core, SLOTS, &ring));
	EXPECT_REFUSAL(ntpb_ring_map(self->core, 2 * SLOTS, &again), EEXIST, "of another size");
	ASSERT_OK(ntpb_ring_map(self->core, 0, &again));
	EXPECT_EQ(ring, again);

	ioctls = 0;
	EXPECT_EQ(0, ntpb_ring_wait(ring, 0, 0, &records));
	EXPECT_EQ(0, ntpb_ring_advance(ring, 0));
	EXPECT_EQ(0, ioctls);
	EXPECT_REFUSAL(ntpb_ring_advance(ring, 1), EINVAL, "more records were given back");
	EXPECT_REFUSAL(ntpb_ring_wait(ring, 0, NTPB_MILLISECOND, &records), ETIMEDOUT, "timed out");

	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	ASSERT_EQ(0, setitimer(ITIMER_REAL, &ticks, NULL));
	EXPECT_EQ(-EINTR, ntpb_ring_wait(ring, 0, PATIENCE, &records));
	signal(SIGALRM, SIG_IGN);
}

static int tell_driver(const char *path, const char *pci_name)
{
	int fd = open(path, O_WRONLY);

	return write(fd, pci_name, strlen(pci_name)) < 0 ? errno : close(fd);
}

/* The last test, since the next claim of this device has to reset all of it. */
TEST_F(core, the_ring_outlives_the_device)
{
	struct pollfd watch = { .fd = ntpb_fd(self->core), .events = POLLIN };
	struct neuron_tpb_record records[4];
	struct ntpb_ring *ring;
	void *sbuf;

	ASSERT_OK(ntpb_ring_map(self->core, 0, &ring));
	EXPECT_EQ(0, poll(&watch, 1, 0));
	ASSERT_OK(post(self->core, 1));
	ASSERT_EQ(1, poll(&watch, 1, PATIENCE / NTPB_MILLISECOND));
	ASSERT_EQ(0, tell_driver("/sys/bus/pci/drivers/neuron_tpb/unbind", self->info->pci_name));
	ASSERT_EQ(0, tell_driver("/sys/bus/pci/drivers/neuron_tpb/bind", self->info->pci_name));

	ASSERT_EQ(1, poll(&watch, 1, 0));
	EXPECT_TRUE(watch.revents & POLLHUP);
	ASSERT_EQ(2, ntpb_ring_read(ring, records, ARRAY_SIZE(records), PATIENCE));
	EXPECT_EQ(NEURON_TPB_RECORD_SEM, records[0].type);
	EXPECT_EQ(NEURON_TPB_RECORD_END, records[1].type);
	EXPECT_REFUSAL(ntpb_ring_read(ring, records, 1, PATIENCE), ENODEV, "the claim has ended");
	EXPECT_REFUSAL(ntpb_sem_set(self->core, 0, 0), ENODEV, "open the core again");
	EXPECT_REFUSAL(ntpb_sbuf_map(self->core, &sbuf), ENODEV, "cannot map SBUF: the claim");
}

TEST_HARNESS_MAIN
