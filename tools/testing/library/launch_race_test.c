// SPDX-License-Identifier: GPL-2.0-only
/* Calls that another thread overtakes at the worst moment: just before they sleep in the driver. */
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "launches.h"

static struct ntpb_core *core;
static struct ntpb_module *module;
static int buffer;

/* Runs in a thread of its own before the next call that may sleep, and gives 0 or an error. */
static int (*intruder)(void);
static int intruder_result = -ENOMSG;

static bool may_sleep(unsigned long request, const void *arg)
{
	const struct neuron_tpb_copy_wait *wait = arg;
	const struct neuron_tpb_hdr *hdr = arg;

	return request == NEURON_TPB_SEM_WAIT ||
	       (request == NEURON_TPB_COPY && !(hdr->flags & NEURON_TPB_COPY_QUEUE)) ||
	       (request == NEURON_TPB_COPY_WAIT && wait->timeout_ns);
}

static void *intrude(void *unused)
{
	int (*function)(void) = intruder;

	intruder = NULL;
	intruder_result = function();
	return NULL;
}

/* The library calls this in place of the C library's. */
int ioctl(int fd, unsigned long request, ...)
{
	pthread_t thread;
	va_list args;
	void *arg;

	va_start(args, request);
	arg = va_arg(args, void *);
	va_end(args);
	if (intruder && may_sleep(request, arg) && !pthread_create(&thread, NULL, intrude, NULL))
		pthread_join(thread, NULL);
	return syscall(SYS_ioctl, fd, request, arg);
}

static void wake_up(int signal)
{
}

/* A call that would wait for ever gives -EINTR instead. */
static int load(struct ntpb_core *claimed)
{
	core = claimed;
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = wake_up }, NULL);
	buffer = ntpb_module_load(core, MODULE, &module) ?: new_buffer(core);
	alarm(PATIENCE / NTPB_SECOND);
	return buffer;
}

static char slots[4096];

static int launch_more_and_keep_the_slots(void)
{
	int err = ntpb_sem_set(core, GATE, 1) ?: ntpb_launch_wait(module, 0, PATIENCE);
	void *queue;

	err = err ?: NTPB_LAUNCH(module, "gate", NTPB_INT(GATE + 1));
	err = err ?: NTPB_LAUNCH(module, "mix", NTPB_BUFFER(buffer), NTPB_INT(7));
	err = err ?: ntpb_hbm_map(core, 0, &queue);
	return err ?: ntpb_copy_from(slots, queue, sizeof(slots));
}

LAUNCH_TEST(an_unload_withdraws_launches_that_are_queued_while_it_looks)
{
	struct ntpb_buffer queue, next;

	ASSERT_OK(load(self->core));
	ASSERT_OK(ntpb_hbm_query(core, 0, &queue));
	ASSERT_OK(NTPB_LAUNCH(module, "gate", NTPB_INT(GATE)));
	intruder = launch_more_and_keep_the_slots;
	ASSERT_OK(ntpb_module_unload(module));
	ASSERT_EQ(0, intruder_result);

	/* A Q7 that still reads the freed queue finds a launch there. */
	ASSERT_OK(ntpb_hbm_alloc_aligned(core, queue.size, 64 << 10, &next));
	ASSERT_EQ(queue.addr, next.addr);
	ASSERT_OK(ntpb_upload(core, next.index, 0, slots, sizeof(slots)));
	ASSERT_OK(ntpb_sem_set(core, GATE + 1, 1));
	usleep(500000);
	EXPECT_EQ(0, word_of(core, buffer, 0));
}

/* Queues a copy that will never start, and lets the earlier ones go. */
static int copy_behind_a_fault(void)
{
	static uint32_t spoiler = 1;
	int err = NTPB_LAUNCH(module, "divide", NTPB_INT(3));

	err = err ?: ntpb_upload_async(core, buffer, 0, &spoiler, 4, 0, NULL);
	return err ?: ntpb_sem_set(core, GATE, 1);
}

/* The buffer's first word becomes 9 once the gate is open. */
static int queue_gated_copy(struct ntpb_core *handle)
{
	struct neuron_tpb_copy_op ops[2];

	ntpb_op_sem_wait(&ops[0], GATE, 1);
	ntpb_op_fill(&ops[1], buffer, 0, 9, 1);
	return ntpb_copy_batch(handle, ops, 2, NEURON_TPB_COPY_QUEUE, NULL);
}

LAUNCH_TEST(a_blocking_copy_does_not_stand_behind_a_later_fault)
{
	ASSERT_OK(load(self->core));
	intruder = copy_behind_a_fault;
	EXPECT_EQ(0, word_of(core, buffer, 0));
	EXPECT_EQ(0, intruder_result);
}

LAUNCH_TEST(a_blocking_copy_waits_for_earlier_copies_and_not_for_a_later_fault)
{
	ASSERT_OK(load(self->core));
	ASSERT_OK(queue_gated_copy(core));
	intruder = copy_behind_a_fault;
	EXPECT_EQ(9, word_of(core, buffer, 0));
	EXPECT_EQ(0, intruder_result);
}

LAUNCH_TEST(a_wait_for_all_copies_leaves_out_those_behind_a_later_fault)
{
	ASSERT_OK(load(self->core));
	ASSERT_OK(queue_gated_copy(core));
	intruder = copy_behind_a_fault;
	EXPECT_EQ(0, ntpb_copy_wait(core, 0, NEURON_TPB_FOREVER));
	EXPECT_EQ(0, intruder_result);
}

LAUNCH_TEST(a_blocking_copy_waits_for_another_handles_copies_and_not_for_a_later_fault)
{
	struct ntpb_core *other;

	ASSERT_OK(load(self->core));
	ASSERT_OK(ntpb_adopt(ntpb_fd(core), &other));
	ASSERT_OK(queue_gated_copy(other));
	EXPECT_EQ(-ETIMEDOUT, ntpb_copy_wait(core, 0, 0));
	EXPECT_EQ(-ETIMEDOUT, ntpb_copy_wait(core, 0, A_MOMENT));
	intruder = copy_behind_a_fault;
	EXPECT_EQ(9, word_of(core, buffer, 0));
	EXPECT_EQ(0, intruder_result);
	ntpb_close(other);
}

TEST_HARNESS_MAIN
