// SPDX-License-Identifier: GPL-2.0-only
/* Names, errors, and finding, opening and sharing a core. */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "fixture.h"

TEST(names_convert_both_ways)
{
	static const unsigned int ranges[][3] = {
		{ NTPB_NAMES_ARCH, NEURON_TPB_ARCH_SUNDA, NEURON_TPB_ARCH_MARIANA },
		{ NTPB_NAMES_ENGINE, 0, NEURON_TPB_ENGINES - 1 },
		{ NTPB_NAMES_PART, 0, NEURON_TPB_PARTS - 1 },
		{ NTPB_NAMES_REASON, 0, NEURON_TPB_REASONS - 1 },
		{ NTPB_NAMES_FEATURE, 0, __builtin_ctz(NEURON_TPB_FEATURE_HBM) },
		{ NTPB_NAMES_STATE, 0, NEURON_TPB_STATE_GONE },
		{ NTPB_NAMES_EVENT_MODE, 0, NEURON_TPB_EVENTS_MSIX },
		{ NTPB_NAMES_FENCE, 0, NEURON_TPB_FENCE_ON },
		{ NTPB_NAMES_PROOF, 0, NEURON_TPB_PROOFS - 1 },
		{ NTPB_NAMES_VERDICT, 0, NEURON_TPB_REFUTED },
		{ NTPB_NAMES_REQUESTER, 0, NEURON_TPB_FOR_ONE_Q7 },
		{ NTPB_NAMES_RECORD, NEURON_TPB_RECORD_SEM, NEURON_TPB_RECORD_COPY },
		{ NTPB_NAMES_END, 0, NEURON_TPB_END_REMOVED },
		{ NTPB_NAMES_RUN, 0, NEURON_TPB_RUN_HUNG },
		{ NTPB_NAMES_ATOMIC, 0, NEURON_TPB_ATOMIC_ADD_IF_ZERO },
	};

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		unsigned int kind = ranges[i][0];

		for (int value = ranges[i][1]; value <= ranges[i][2]; value++)
			EXPECT_EQ(value, ntpb_parse_name(kind, ntpb_name(kind, value)));
		EXPECT_STREQ("unknown", ntpb_name(kind, ranges[i][2] + 1));
	}
	EXPECT_STREQ("unknown", ntpb_name(NTPB_NAMES_ARCH, 0));
	EXPECT_STREQ("unknown", ntpb_name(1000, 0));
	EXPECT_EQ(NEURON_TPB_PART_Q7_IRAM, ntpb_parse_name(NTPB_NAMES_PART, "Q7-IRAM"));
	EXPECT_REFUSAL(ntpb_parse_name(NTPB_NAMES_ENGINE, "pool\n"), EINVAL,
		       "unknown engine \"pool?\"; use one of pe, act, pool, dve, sp");
	EXPECT_REFUSAL(ntpb_parse_name(NTPB_NAMES_ENGINE, "poo"), EINVAL, "unknown engine");
}

static void *fail_too(void *was_clean)
{
	*(bool *)was_clean = !*ntpb_error() && ntpb_error_why()->engine == NEURON_TPB_NONE;
	ntpb_parse_name(NTPB_NAMES_ARCH, "theirs");
	return NULL;
}

TEST(each_thread_has_its_own_error)
{
	bool was_clean = false;
	pthread_t thread;
	int mine = ntpb_parse_name(NTPB_NAMES_ARCH, "mine");

	ASSERT_EQ(0, pthread_create(&thread, NULL, fail_too, &was_clean));
	ASSERT_EQ(0, pthread_join(thread, NULL));
	EXPECT_TRUE(was_clean);
	EXPECT_REFUSAL(mine, EINVAL, "mine");
}

TEST(the_list_has_each_core_in_order)
{
	struct ntpb_node *nodes;

	ASSERT_EQ(2 + 8 + 8, ntpb_list(&nodes));
	EXPECT_STREQ("tpb0c0", nodes[0].name);
	EXPECT_STREQ("tpb1c5", nodes[7].name);
	EXPECT_EQ(2, nodes[17].device);
	EXPECT_EQ(7, nodes[17].core);
	free(nodes);
}

TEST(two_nodes_and_no_sysfs_are_enough)
{
	struct stat first, second;
	struct ntpb_node *nodes;
	struct ntpb_core *core;

	ASSERT_EQ(0, stat("/dev/tpb1c0", &first));
	ASSERT_EQ(0, stat("/dev/tpb2c0", &second));
	ASSERT_EQ(0, unshare(CLONE_NEWNS));
	ASSERT_EQ(0, mount("none", "/sys", "tmpfs", 0, NULL));
	ASSERT_EQ(0, mount("none", "/dev", "tmpfs", 0, NULL));
	ASSERT_EQ(0, ntpb_list(&nodes));
	free(nodes);

	ASSERT_EQ(0, mknod("/dev/tpb2c0", first.st_mode, second.st_rdev));
	ASSERT_EQ(0, mknod("/dev/tpb10c0", first.st_mode, first.st_rdev));
	ASSERT_EQ(0, mknod("/dev/tpb1c0.old", first.st_mode, first.st_rdev));
	ASSERT_EQ(2, ntpb_list(&nodes));
	EXPECT_STREQ("tpb2c0", nodes[0].name);
	ASSERT_OK(ntpb_open(nodes[1].name, 0, &core));
	EXPECT_STREQ("tpb1c0", ntpb_core_name(core));
	EXPECT_EQ(0, ntpb_sem_set(core, 0, 1));
}

TEST(what_is_no_core_is_refused)
{
	struct ntpb_core *core;

	ASSERT_EQ(0, mkfifo("/tmp/fifo", 0600));
	EXPECT_REFUSAL(ntpb_open("/tmp/fifo", NTPB_OBSERVE, &core), ENOTTY, "not a device node");
	EXPECT_EQ(0, unlink("/tmp/fifo"));
	EXPECT_REFUSAL(ntpb_open("/dev/null", 0, &core), ENOTTY, "/dev/null is not a core");
	EXPECT_REFUSAL(ntpb_open("tpb9c0", 0, &core), ENOENT, "/dev/tpb9c0: no such core");
	EXPECT_REFUSAL(ntpb_open("tpb0", 0, &core), EINVAL, "write it as tpb0c5");
	EXPECT_REFUSAL(ntpb_open("", 0, &core), EINVAL, "names no core");
	EXPECT_REFUSAL(ntpb_open("tpb0c0", 4, &core), EINVAL, "unknown flags");
	EXPECT_REFUSAL(ntpb_adopt(999, &core), EBADF, "descriptor 999");
	EXPECT_EQ(NULL, core);

	EXPECT_REFUSAL(ntpb_inherit(&core), ENOENT, "neuron-tpb claim");
	setenv(NTPB_FD_VARIABLE, "3x", 1);
	EXPECT_REFUSAL(ntpb_inherit(&core), EINVAL, "NEURON_TPB_FD=3x");
	setenv(NTPB_FD_VARIABLE, "999", 1);
	EXPECT_REFUSAL(ntpb_inherit(&core), EBADF, "has closed it");

	ASSERT_EQ(0, setuid(1234));
	EXPECT_REFUSAL(ntpb_open("tpb0c0", 0, &core), EACCES, "join the group neuron_tpb");
}

TEST(a_busy_core_names_its_holder)
{
	struct ntpb_core *core, *second;
	char holder[64];

	snprintf(holder, sizeof(holder), "process %d (uid 0) has claimed it", getpid());
	ASSERT_OK(ntpb_open("TPB1C0", 0, &core));
	EXPECT_REFUSAL(ntpb_open("/dev/tpb1c0", NTPB_NONBLOCK, &second), EBUSY, holder);
}

/* The opener forks a worker and exits. The worker keeps only its mapping of the ring. */
static void leave_a_worker(int to_test, int from_test)
{
	struct ntpb_core *core;
	struct ntpb_ring *ring;
	pid_t worker;

	if (ntpb_open("tpb1c0", 0, &core) || ntpb_ring_map(core, 0, &ring) || fork())
		_exit(0);
	worker = getpid();
	close(ntpb_fd(core));
	_exit(write(to_test, &worker, sizeof(worker)) < 0 || read(from_test, &worker, 1) < 0);
}

TEST(a_busy_core_names_a_worker_that_holds_only_a_mapping)
{
	char holder[64], refusal[1024] = "";
	struct ntpb_core *core;
	struct ntpb_ring *ring;
	int up[2], down[2];
	pid_t opener, worker;
	FILE *command;

	ASSERT_EQ(0, pipe(up) || pipe2(down, O_CLOEXEC));
	opener = fork();
	if (!opener && !close(down[1]))
		leave_a_worker(up[1], down[0]);
	close(up[1]);
	ASSERT_EQ(sizeof(worker), read(up[0], &worker, sizeof(worker)));
	ASSERT_EQ(opener, waitpid(opener, NULL, 0));
	EXPECT_REFUSAL(ntpb_open("tpb1c0", NTPB_NONBLOCK, &core), EBUSY, "and has exited");

	ASSERT_OK(ntpb_open("tpb1c0", NTPB_OBSERVE, &core));
	ASSERT_OK(ntpb_ring_map(core, 0, &ring));
	command = popen("neuron-tpb claim tpb1c0 -- true 2>&1 | grep holds", "r");
	ASSERT_LT(0, fread(refusal, 1, sizeof(refusal) - 1, command));
	snprintf(holder, sizeof(holder), "process %d (handle_test) holds the claim", worker);
	EXPECT_NE(NULL, strstr(refusal, holder));
	/* This process has mapped the node too, but only as an observer. */
	EXPECT_EQ(strchr(refusal, '\n'), strrchr(refusal, '\n'));
}

static bool await_writable(const struct ntpb_core *core)
{
	struct pollfd request = { .fd = ntpb_fd(core), .events = POLLOUT };

	return poll(&request, 1, PATIENCE / NTPB_MILLISECOND) == 1 && request.revents == POLLOUT;
}

TEST(poll_tells_when_a_claim_or_a_reset_that_did_not_block_is_done)
{
	struct ntpb_core *observer, *core;

	/* No test has claimed this core, so it has yet to be scrubbed. */
	ASSERT_OK(ntpb_open("tpb1c6", NTPB_OBSERVE, &observer));
	EXPECT_REFUSAL(ntpb_open("tpb1c6", NTPB_NONBLOCK, &core), EAGAIN, "POLLOUT");
	ASSERT_TRUE(await_writable(observer));
	ASSERT_OK(ntpb_open("tpb1c6", NTPB_NONBLOCK, &core));

	EXPECT_REFUSAL(ntpb_reset(core), EAGAIN, "POLLOUT");
	ASSERT_TRUE(await_writable(core));
	EXPECT_EQ(0, ntpb_reset(core));
}

TEST_F(core, an_observer_looks_but_does_not_touch)
{
	struct neuron_tpb_info info;
	struct ntpb_core *observer;
	void *sbuf;

	ASSERT_OK(ntpb_open(variant->name, NTPB_OBSERVE, &observer));
	ASSERT_OK(ntpb_get_info(observer, &info));
	EXPECT_STREQ(variant->arch, ntpb_name(NTPB_NAMES_ARCH, info.arch));
	EXPECT_EQ(NEURON_TPB_STATE_CLAIMED, info.state);
	EXPECT_REFUSAL(ntpb_sem_set(observer, 0, 1), EBADF, "this is an observer");
	EXPECT_REFUSAL(ntpb_sbuf_map(observer, &sbuf), EBADF, "cannot map SBUF as an observer");
	EXPECT_EQ(NEURON_TPB_WHY_NOT_OWNER, ntpb_error_why()->reason);
}

TEST_F(core, the_claim_lasts_until_its_last_handle_is_closed)
{
	struct ntpb_core *heir;
	struct ntpb_ring *ring;
	char number[16];
	uint32_t value;

	snprintf(number, sizeof(number), "%d", ntpb_fd(self->core));
	setenv(NTPB_FD_VARIABLE, number, 1);
	ASSERT_OK(ntpb_inherit(&heir));
	EXPECT_EQ(FD_CLOEXEC, fcntl(ntpb_fd(self->core), F_GETFD));
	EXPECT_EQ(FD_CLOEXEC, fcntl(ntpb_fd(heir), F_GETFD));
	ASSERT_OK(ntpb_sem_set(self->core, 1, 77));
	ntpb_close(self->core);
	self->core = NULL;
	ASSERT_OK(ntpb_sem_get(heir, 1, &value));
	EXPECT_EQ(77, value);

	/* A mapping that outlived the handle would keep the claim. */
	ASSERT_OK(ntpb_ring_map(heir, 0, &ring));
	ntpb_close(heir);
	ASSERT_OK(ntpb_open(variant->name, 0, &self->core));
}

TEST_HARNESS_MAIN
