// SPDX-License-Identifier: GPL-2.0-only
/* Launches on one core: arguments, the queue, its order with copies, waiting, and failures. */
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "counters.h"
#include "launches.h"

#define SLOTS	   1024
#define SLOT_WORDS 128
#define NOBODY	   65534
#define THREADS	   3

#define TYPES_LINE \
	"1 -128 255 -3 4 -2147483648 4294967295 -9223372036854775808 18446744073709551615 -2 1e+100 77 7 x 8 9"

static struct ntpb_module *module;
static char last_lines[NEURON_TPB_Q7S][256];
static unsigned int line_count;

static void keep_line(void *context, unsigned int q7, const char *line, size_t length)
{
	snprintf(last_lines[q7], sizeof(last_lines[q7]), "%s", line);
	line_count++;
}

/* Gives a new buffer. */
static int load(struct ntpb_core *core)
{
	int err = ntpb_module_load(core, MODULE, &module);

	err = err ?: ntpb_module_on_output(module, keep_line, NULL);
	return err ?: new_buffer(core);
}

static int finish(void)
{
	return ntpb_launch_wait(module, 0, PATIENCE);
}

static int mix(int buffer, uint32_t value, uint32_t q7_mask, uint32_t flags)
{
	return LAUNCH(module, "mix", q7_mask, flags, NTPB_BUFFER(buffer), NTPB_UINT(value));
}

LAUNCH_TEST(kernels_run_by_name_on_a_mask_with_their_arguments_and_no_reset)
{
	uint32_t words[] = { 1, 2, 3, 4, 5 };
	int buffer = load(self->core);
	uint64_t resets = model(self->core, "tpb0-resets", NULL);

	ASSERT_OK(buffer);
	EXPECT_STREQ("count()", ntpb_module_kernel(module, 0));
	EXPECT_STREQ("divide(int by)", ntpb_module_kernel(module, 1));
	ASSERT_OK(LAUNCH(module, "count", 0x05, 0));
	ASSERT_OK(LAUNCH(module, "count", 0xa4, 0));
	ASSERT_OK(finish());
	EXPECT_EQ(5, line_count);
	EXPECT_STREQ("call 1, rank 0 of 2", last_lines[0]);
	EXPECT_STREQ("call 2, rank 0 of 3", last_lines[2]);
	EXPECT_STREQ("call 1, rank 2 of 3", last_lines[7]);

	ASSERT_OK(LAUNCH(module, "types", 2, 0, NTPB_INT(1), NTPB_INT(-128), NTPB_INT(255),
			 NTPB_INT(-3), NTPB_INT(4), NTPB_INT(INT32_MIN), NTPB_UINT(UINT32_MAX),
			 NTPB_INT(INT64_MIN), NTPB_UINT(UINT64_MAX), NTPB_INT(-2),
			 NTPB_FLOAT(1e100), NTPB_PART(buffer, 5, 77), NTPB_INT(7), NTPB_INT('x'),
			 NTPB_INT(8), NTPB_INT(9)));
	ASSERT_OK(finish());
	EXPECT_STREQ(TYPES_LINE, last_lines[1]);

	ASSERT_OK(ntpb_upload(self->core, buffer, 0, words, sizeof(words)));
	ASSERT_OK(LAUNCH(module, "rotate", 0xda, 0, NTPB_BUFFER(buffer), NTPB_INT(2)));
	ASSERT_OK(ntpb_download(self->core, words, buffer, 0, sizeof(words)));
	EXPECT_EQ(0, memcmp(words, (uint32_t[]){ 3, 4, 5, 1, 2 }, sizeof(words)));

	/* More than a Q7 can keep */
	line_count = 0;
	ASSERT_OK(LAUNCH(module, "lines", 0x81, 0, NTPB_INT(150)));
	ASSERT_OK(finish());
	EXPECT_EQ(2 * 151, line_count);
	EXPECT_STREQ("no newline", last_lines[7]);
	EXPECT_EQ(resets, model(self->core, "tpb0-resets", NULL));

	EXPECT_REFUSAL(LAUNCH(module, "mox", 0, 0), ENOENT, "no kernel \"mox\"; it has count, ");
	EXPECT_REFUSAL(LAUNCH(module, "mix", 0, 0, NTPB_INT(1)), EINVAL,
		       "takes 2 arguments, not 1");
	EXPECT_REFUSAL(NTPB_LAUNCH(module, "mix", NTPB_INT(0), NTPB_INT(1)), EINVAL,
		       "argument 1 of mix(struct ntpb_buffer word, uint32_t value) must be a");
	EXPECT_REFUSAL(NTPB_LAUNCH(module, "mix", NTPB_BUFFER(buffer), NTPB_INT(-1)), EINVAL,
		       "cannot hold -1");
	EXPECT_REFUSAL(NTPB_LAUNCH(module, "mix", NTPB_BUFFER(buffer), NTPB_FLOAT(1)), EINVAL,
		       "must be an integer");
	EXPECT_REFUSAL(NTPB_LAUNCH(module, "mix", NTPB_PART(buffer, 8, UINT64_MAX), NTPB_INT(1)),
		       EINVAL, "runs past the end");
	EXPECT_REFUSAL(mix(buffer, 1, 0x100, 0), EINVAL, "no mask");
	EXPECT_REFUSAL(mix(buffer + 1, 1, 0, 0), EINVAL, "freed or never allocated");
	EXPECT_REFUSAL(ntpb_hbm_free(self->core, buffer - 1), EBUSY, "holds the queue");
	EXPECT_REFUSAL(ntpb_launch_wait(module, 6, 0), EINVAL, "there is no launch 6");
	EXPECT_GT(0, ntpb_module_load(self->core, MODULE, &(struct ntpb_module *){ NULL }));
	EXPECT_EQ(3, word_of(self->core, buffer, 0));
}

/* From here on, any system call but exit() kills the thread before it has counted all. */
static void *fill_queue(void *count)
{
	int *launches = count;

	if (!prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
		while (*launches < SLOTS && mix(1, *launches, 1 << *launches % 8, 0) > 0)
			++*launches;
	return (void *)syscall(SYS_exit, 0);
}

static void *add_launches(void *buffer)
{
	for (int i = 0; i < 40; i++)
		if (mix((intptr_t)buffer, 1, 0, 0) < 0 || (i % 8 == 7 && finish()))
			return buffer;
	return NULL;
}

LAUNCH_TEST(a_whole_queue_is_filled_without_a_system_call_and_runs_in_order)
{
	pthread_t threads[THREADS];
	uint32_t expected = 0;
	int launches = 1;
	void *failed;

	ASSERT_EQ(1, load(self->core));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	ASSERT_EQ(0, pthread_create(threads, NULL, fill_queue, &launches));
	pthread_join(threads[0], NULL);
	ASSERT_EQ(SLOTS, launches);
	EXPECT_REFUSAL(mix(1, 0, 0, NTPB_NONBLOCK), EAGAIN, "1024 launches are queued");

	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	while (launches < SLOTS + 30)
		ASSERT_OK(mix(1, launches++, 0, 0));
	for (int i = 1; i < launches; i++)
		expected = expected * 31 + i;
	EXPECT_EQ(expected, word_of(self->core, 1, 0));

	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, add_launches, (void *)1));
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &failed);
		EXPECT_EQ(NULL, failed);
	}
	for (int i = 0; i < THREADS * 40; i++)
		expected = expected * 31 + 1;
	EXPECT_EQ(expected, word_of(self->core, 1, 0));
}

LAUNCH_TEST(launches_and_copies_keep_the_order_of_the_calls_unless_they_may_overlap)
{
	static uint32_t in[20], out[20];
	int buffer = load(self->core), other = new_buffer(self->core), ticket;
	struct neuron_tpb_copy_op op;
	uint64_t copy;

	/* The gate lets nothing start before all is queued. */
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	for (int i = 0; i < 20; i++) {
		in[i] = 1000 + i;
		ASSERT_OK(ntpb_upload_async(self->core, buffer, 0, &in[i], 4, 0, NULL));
		ASSERT_OK(mix(buffer, i, 1 + i * 13, 0));
		ASSERT_OK(mix(buffer, 5, 0, 0));
		ASSERT_OK(ntpb_download_async(self->core, &out[i], buffer, 0, 4, 0, NULL));
	}
	EXPECT_REFUSAL(ntpb_copy_wait(self->core, 0, A_MOMENT), ETIMEDOUT, "kernel gate");
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	ASSERT_OK(ntpb_copy_wait(self->core, 0, PATIENCE));
	for (int i = 0; i < 20; i++)
		EXPECT_EQ((in[i] * 31 + i) * 31 + 5, out[i]);

	/* A copy passes a launch, */
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE + 1)));
	ASSERT_OK(ntpb_upload_async(self->core, other, 0, in, 4, NTPB_OVERLAP, &copy));
	ASSERT_OK(ntpb_copy_wait(self->core, copy, PATIENCE));
	EXPECT_EQ(-ETIMEDOUT, ntpb_launch_wait(module, 0, 0));
	ASSERT_OK(ntpb_sem_set(self->core, GATE + 1, 1));

	/* and a launch a copy. */
	ntpb_op_sem_wait(&op, GATE + 2, 1);
	ASSERT_OK(ntpb_copy_batch(self->core, &op, 1, NEURON_TPB_COPY_QUEUE, NULL));
	ticket = mix(other, 1, 0, NTPB_OVERLAP);
	ASSERT_OK(mix(other, 2, 0, 0));
	ASSERT_OK(ntpb_launch_wait(module, ticket, PATIENCE));
	EXPECT_REFUSAL(ntpb_launch_wait(module, 0, A_MOMENT), ETIMEDOUT, "it waits for copies");
	ASSERT_OK(ntpb_sem_set(self->core, GATE + 2, 1));
	EXPECT_EQ((1000 * 31 + 1) * 31 + 2, word_of(self->core, other, 0));

	/* The next buffer takes the place of one that a slow kernel was given. */
	ASSERT_OK(LAUNCH(module, "rotate", 0, 0, NTPB_BUFFER(buffer), NTPB_INT(8)));
	ASSERT_OK(mix(other, 3, 0, 0));
	ASSERT_OK(ntpb_hbm_free(self->core, other));
	EXPECT_EQ(0, word_of(self->core, new_buffer(self->core), 0));
}

LAUNCH_TEST(a_refused_copy_holds_up_no_other)
{
	static struct neuron_tpb_copy_op ops[NEURON_TPB_MAX_COPY_OPS + 1];
	const uint32_t flags = NEURON_TPB_COPY_QUEUE, most = NEURON_TPB_MAX_COPY_OPS;
	int buffer = load(self->core);
	static uint32_t word = 5;
	uint64_t ticket;

	for (uint32_t i = 0; i <= most; i++)
		ntpb_op_fill(&ops[i], buffer, 0, 1, i == most - 1 ? 4 : 0);
	ntpb_op_fill(&ops[2], buffer + 1, 0, 1, 4);
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));

	EXPECT_REFUSAL(ntpb_upload_async(self->core, buffer, 1 << 20, &word, 4, 0, NULL), EINVAL,
		       "cannot copy: the range runs past");
	EXPECT_REFUSAL(ntpb_copy_batch(self->core, ops, most - 1, flags, NULL), EINVAL,
		       "operation 2: no such buffer");
	EXPECT_EQ(2, ntpb_error_why()->item);
	EXPECT_REFUSAL(ntpb_copy_batch(self->core, ops, 0, flags, NULL), EINVAL, "1 to 4096");
	EXPECT_REFUSAL(ntpb_copy_batch(self->core, ops, most + 1, flags, NULL), EINVAL, "to 4096");
	EXPECT_EQ(-EFAULT, ntpb_copy_batch(self->core, NULL, 1, flags, NULL));
	EXPECT_EQ(-ENODATA,
		  ntpb_copy_batch(self->core, ops, 1, flags | NEURON_TPB_COPY_RECORD, NULL));
	ASSERT_OK(ntpb_upload_async(self->core, buffer, 0, &word, 4, NTPB_OVERLAP, &ticket));
	ASSERT_OK(ntpb_copy_wait(self->core, ticket, PATIENCE / 4));

	/* A batch that has no room for the wait keeps its order too. */
	ops[2] = ops[1];
	ASSERT_OK(ntpb_copy_batch(self->core, ops, most, flags, &ticket));
	EXPECT_REFUSAL(ntpb_copy_wait(self->core, ticket, A_MOMENT), ETIMEDOUT, "kernel gate");
	ntpb_op_download(self->core, ops, &word, buffer, 0, 4);
	ASSERT_OK(ntpb_copy_batch(self->core, ops, 1, NEURON_TPB_COPY_UNORDERED, NULL));
	EXPECT_EQ(5, word);
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	EXPECT_EQ(0x01010101, word_of(self->core, buffer, 0));
}

LAUNCH_TEST(poll_tells_of_the_end_the_output_and_a_fault_and_else_is_silent)
{
	struct ntpb_ring *ring;

	ASSERT_OK(load(self->core));
	ASSERT_OK(ntpb_ring_map(self->core, 0, &ring));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	ASSERT_OK(LAUNCH(module, "lines", 1, 0, NTPB_INT(150)));
	EXPECT_EQ(-ETIME, await_by_poll(self->core, module, ring, 100));
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	EXPECT_EQ(0, await_by_poll(self->core, module, ring, 20000));
	EXPECT_EQ(151, line_count);

	ASSERT_OK(LAUNCH(module, "divide", 0, 0, NTPB_INT(6)));
	EXPECT_REFUSAL(await_by_poll(self->core, module, ring, 20000), ENOTRECOVERABLE,
		       "faulted on q7:6");
}

LAUNCH_TEST(poll_works_again_after_the_reset_that_ends_a_hang)
{
	struct ntpb_ring *ring;

	ASSERT_OK(load(self->core));
	ASSERT_OK(ntpb_ring_map(self->core, 0, &ring));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	EXPECT_EQ(-ETIME, await_by_poll(self->core, module, ring, 100));
	EXPECT_REFUSAL(ntpb_launch_wait(module, 0, 1), ETIMEDOUT, "gate (launch 1) did not end");
	ASSERT_OK(ntpb_module_reset(module));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	EXPECT_EQ(-ETIME, await_by_poll(self->core, module, ring, 100));
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	EXPECT_EQ(0, await_by_poll(self->core, module, ring, 20000));
}

/* Posted writes to HBM may arrive after one to a semaphore. This takes them back for a while. */
LAUNCH_TEST(a_launch_starts_only_when_all_of_its_slot_has_arrived)
{
	uint32_t old[SLOT_WORDS], written[SLOT_WORDS], *slot;
	int buffer = load(self->core);

	/* The attachment has the first slot, and the gate the second. */
	ASSERT_OK(ntpb_hbm_map(self->core, 0, (void **)&slot));
	slot += 2 * SLOT_WORDS;
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	ASSERT_OK(mix(buffer, 1, 1, 0));
	ASSERT_OK(ntpb_module_reset(module));

	ASSERT_OK(ntpb_copy_from(old, slot, sizeof(old)));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	ASSERT_OK(mix(buffer, 7777, 2, 0));
	ASSERT_OK(ntpb_copy_from(written, slot, sizeof(written)));
	ASSERT_OK(ntpb_copy_to(slot, old, sizeof(old)));
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	EXPECT_EQ(-ETIMEDOUT, ntpb_launch_wait(module, 0, 3 * A_MOMENT));

	/* Then all but the last argument */
	for (int i = 0; i < SLOT_WORDS; i++)
		old[i] = written[i] == 7777 ? old[i] : written[i];
	ASSERT_OK(ntpb_copy_to(slot, old, sizeof(old)));
	EXPECT_EQ(-ETIMEDOUT, ntpb_launch_wait(module, 0, 3 * A_MOMENT));

	ASSERT_OK(ntpb_copy_to(slot, written, sizeof(written)));
	ASSERT_OK(finish());
	EXPECT_EQ(7777, word_of(self->core, buffer, 0));
}

static void *reset_module(void *unused)
{
	return (void *)(intptr_t)ntpb_module_reset(module);
}

static int result_of(pthread_t thread)
{
	void *result;

	pthread_join(thread, &result);
	return (intptr_t)result;
}

LAUNCH_TEST(a_launch_is_refused_until_another_threads_reset_has_ended)
{
	pthread_t thread;

	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	ASSERT_OK(ntpb_module_load(self->core, "/usr/share/kernels/late.elf", &module));
	ASSERT_OK(ntpb_reset(self->core));
	ASSERT_EQ(0, pthread_create(&thread, NULL, reset_module, NULL));
	while (LAUNCH(module, "empty", 0, 0) < 0 && strstr(ntpb_error(), "the core was reset"))
		usleep(1000);
	EXPECT_REFUSAL(LAUNCH(module, "empty", 0, 0), ECANCELED, "another thread is resetting");
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	ASSERT_EQ(0, result_of(thread));
	ASSERT_OK(LAUNCH(module, "empty", 0, 0));
	EXPECT_EQ(0, finish());
}

LAUNCH_TEST(two_threads_may_reset_at_once)
{
	int buffer = load(self->core);
	pthread_t threads[2];

	for (int i = 0; i < 2; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, reset_module, NULL));
	for (int i = 0; i < 2; i++)
		EXPECT_EQ(0, result_of(threads[i]));
	ASSERT_OK(mix(buffer, 6, 0, 0));
	EXPECT_EQ(6, word_of(self->core, buffer, 0));
}

static void *free_buffer_1(void *core)
{
	return (void *)(intptr_t)ntpb_hbm_free(core, 1);
}

LAUNCH_TEST(a_free_waits_for_launches_that_are_queued_while_it_waits)
{
	struct ntpb_buffer buffer;
	pthread_t thread;
	int first;

	ASSERT_EQ(1, load(self->core));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	first = mix(1, 1, 0, 0);
	ASSERT_EQ(0, pthread_create(&thread, NULL, free_buffer_1, self->core));
	EXPECT_EQ(-ETIMEDOUT, ntpb_launch_wait(module, 0, A_MOMENT));
	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE + 1)));
	ASSERT_OK(mix(1, 2, 0, 0));

	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	ASSERT_OK(ntpb_launch_wait(module, first, PATIENCE));
	EXPECT_EQ(-ETIMEDOUT, ntpb_launch_wait(module, 0, A_MOMENT));
	EXPECT_EQ(0, ntpb_hbm_query(self->core, 1, &buffer));
	ASSERT_OK(ntpb_sem_set(self->core, GATE + 1, 1));
	EXPECT_EQ(0, result_of(thread));
}

static int claim_as_nobody(const char *name, struct ntpb_core **core)
{
	char path[32];
	int err;

	snprintf(path, sizeof(path), "/dev/%s", name);
	ntpb_close(*core);
	if (system("neuron-tpb install " MODULE " --set module >/dev/null") ||
	    chown(path, NOBODY, -1) || seteuid(NOBODY))
		abort();
	err = ntpb_open(name, 0, core);
	if (seteuid(0) || chown(path, 0, -1) || setuid(NOBODY))
		abort();
	return err;
}

/* Ends with the buffer as the last good launch left it, and with a queue that works. */
#define EXPECT_RECOVERY(core, buffer)                          \
	do {                                                   \
		ASSERT_OK(ntpb_module_reset(module));          \
		EXPECT_EQ(expected, word_of(core, buffer, 0)); \
		ASSERT_OK(mix(buffer, 9, 0, 0));               \
		expected = expected * 31 + 9;                  \
	} while (0)

LAUNCH_TEST(without_privilege_a_fault_or_a_hang_is_named_and_a_reset_keeps_hbm)
{
	static uint32_t spoiler = 1;
	uint32_t expected = 42;
	int buffer, good;

	ASSERT_OK(claim_as_nobody(variant->name, &self->core));
	EXPECT_EQ(-EPERM, ntpb_module_load(self->core, MODULE, &module));
	ASSERT_OK(ntpb_module_load_set(self->core, "module", &module));
	buffer = new_buffer(self->core);

	ASSERT_OK(LAUNCH(module, "gate", 0, 0, NTPB_INT(GATE)));
	good = mix(buffer, expected, 0, 0);
	ASSERT_OK(LAUNCH(module, "divide", 0, 0, NTPB_INT(3)));
	ASSERT_OK(ntpb_upload_async(self->core, buffer, 0, &spoiler, 4, 0, NULL));
	ASSERT_OK(mix(buffer, 1, 1, NTPB_OVERLAP));
	ASSERT_OK(ntpb_sem_set(self->core, GATE, 1));
	EXPECT_REFUSAL(finish(), ENOTRECOVERABLE,
		       "kernel divide (launch 3) faulted on q7:3 at pc 0x");
	EXPECT_REFUSAL(mix(buffer, 1, 0, 0), ENOTRECOVERABLE, "division by zero; reset the module");
	EXPECT_REFUSAL(word_of(self->core, buffer, 0), ENOTRECOVERABLE, "kernel divide");
	EXPECT_REFUSAL(ntpb_copy_wait(self->core, 0, PATIENCE), ENOTRECOVERABLE, "kernel divide");
	EXPECT_EQ(0, ntpb_launch_wait(module, good, 0));
	EXPECT_RECOVERY(self->core, buffer);
	EXPECT_REFUSAL(ntpb_launch_wait(module, good + 1, 0), ECANCELED, "from before");

	ASSERT_OK(finish());
	ASSERT_OK(LAUNCH(module, "gate", 0x83, 0, NTPB_INT(GATE)));
	ASSERT_OK(ntpb_upload_async(self->core, buffer, 0, &spoiler, 4, 0, NULL));
	for (int i = 0; i < 200 && !strstr(ntpb_error(), "q7:0, q7:1"); i++)
		ASSERT_EQ(-ETIMEDOUT, ntpb_launch_wait(module, 0, A_MOMENT));
	EXPECT_REFUSAL(ntpb_launch_wait(module, 0, A_MOMENT), ETIMEDOUT,
		       "kernel gate (launch 6) did not end in time; running on q7:7; "
		       "waiting in ntpb_sync() on q7:0, q7:1");
	EXPECT_RECOVERY(self->core, buffer);

	ASSERT_OK(LAUNCH(module, "mix", 0x10, 0, NTPB_PART(buffer, 0, 3), NTPB_INT(1)));
	EXPECT_REFUSAL(finish(), ENOTRECOVERABLE, "access past the end of a buffer");
	EXPECT_RECOVERY(self->core, buffer);
	ASSERT_OK(LAUNCH(module, "quit", 4, 0, NTPB_INT(0)));
	EXPECT_REFUSAL(finish(), ENOTRECOVERABLE, "called exit(0) on q7:2");
}

TEST_HARNESS_MAIN
