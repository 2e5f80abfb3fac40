// SPDX-License-Identifier: GPL-2.0-only
/* Claiming free cores, alone and against other processes. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "counters.h"
#include "fixture.h"

#define SUNDA	(1U << NEURON_TPB_ARCH_SUNDA)
#define MARIANA (1U << NEURON_TPB_ARCH_MARIANA)
#define ROUNDS	5

/* Starts the processes at once. All keep what they got until each has its answer. */
static int count_winners(int processes, unsigned int cores_each, uint32_t archs)
{
	int start[2], answers[2], end[2], winners = 0, result;

	if (pipe(start) || pipe(answers) || pipe(end))
		return -1;
	for (int i = 0; i < processes; i++) {
		struct ntpb_core *cores[NTPB_MAX_CORES];

		if (fork())
			continue;
		close(start[1]);
		close(end[1]);
		result = read(start[0], &result, 1) ?: ntpb_claim(cores_each, archs, 0, cores);
		_exit(write(answers[1], &result, sizeof(result)) < 0 || read(end[0], &result, 1));
	}
	close(start[1]);
	close(answers[1]);
	for (int i = 0; i < processes && read(answers[0], &result, sizeof(result)) > 0; i++)
		winners += !result ? 1 : result == -EBUSY ? 0 : -100;
	close(end[1]);
	while (wait(NULL) > 0)
		;
	close(start[0]);
	close(answers[0]);
	close(end[0]);
	return winners;
}

TEST_F_TIMEOUT(core, the_others_of_the_chip_are_claimed_all_or_none, 120)
{
	struct ntpb_core *cores[NTPB_MAX_CORES], *one;
	uint32_t arch = 1U << self->info->arch;

	EXPECT_REFUSAL(ntpb_claim(self->info->cores, arch, 0, cores), EBUSY, variant->arch);
	EXPECT_EQ(NULL, cores[0]);
	ASSERT_OK(ntpb_claim(1, arch, NTPB_PRIVILEGED, &one));
	EXPECT_EQ(self->info->device, ntpb_info(one)->device);
	EXPECT_NE(self->info->core, ntpb_info(one)->core);
	EXPECT_NE(0, ntpb_info(one)->access & NEURON_TPB_ACCESS_OWNER);
	ntpb_close(one);
}

/* clang-format off */
FIXTURE(chips) {
};

/* clang-format on */

FIXTURE_SETUP(chips)
{
}

FIXTURE_TEARDOWN(chips)
{
	chmod("/dev/tpb0c1", 0660);
	chmod("/dev/tpb1c0", 0660);
	unlink("/dev/tpb0c2");
}

TEST_F_TIMEOUT(chips, of_two_that_want_most_of_a_chip_exactly_one_gets_it, 240)
{
	for (int round = 0; round < ROUNDS; round++) {
		ASSERT_EQ(1, count_winners(2, 5, MARIANA));
		ASSERT_EQ(1, count_winners(3, 2, SUNDA));
	}
}

TEST_F_TIMEOUT(chips, nobody_fails_while_there_is_room, 240)
{
	for (int round = 0; round < ROUNDS; round++)
		ASSERT_EQ(5, count_winners(6, 2, SUNDA | MARIANA));
}

TEST_F(chips, a_search_that_waits_for_its_first_core_loses_none_of_the_others)
{
	struct ntpb_core *cores[2], *first;
	struct ntpb_sem_page *page;
	struct neuron_tpb_info info;
	int status;

	ASSERT_OK(ntpb_claim(2, SUNDA, 0, cores));
	ASSERT_OK(ntpb_open("tpb0c0", NTPB_OBSERVE, &first));
	ntpb_close(cores[1]);
	/* After a store to the page, the core needs a reset. */
	ASSERT_OK(ntpb_sem_page_map(cores[0], &page) ?: ntpb_page_sem_set(page, 0, 1));
	model(first, "reset-hangs", "true");
	ntpb_close(cores[0]);

	if (!fork())
		_exit(!!ntpb_claim(2, SUNDA, 0, cores));
	while (!ntpb_get_info(first, &info) && info.owner_uid)
		usleep(1000);
	EXPECT_REFUSAL(ntpb_claim(1, SUNDA, 0, cores), EBUSY, "every one is claimed");
	model(first, "reset-hangs", "false");
	ASSERT_LT(0, wait(&status));
	EXPECT_EQ(0, status);
}

TEST_F(chips, what_cannot_be_had_is_explained)
{
	struct ntpb_core *cores[NTPB_MAX_CORES];

	EXPECT_REFUSAL(ntpb_claim(0, 0, 0, cores), EINVAL, "ask for 1 to 8");
	EXPECT_REFUSAL(ntpb_claim(9, 0, 0, cores), EINVAL, "ask for 1 to 8");
	EXPECT_REFUSAL(ntpb_claim(1, 0, NTPB_OBSERVE, cores), EINVAL, "unknown flags");
	EXPECT_REFUSAL(ntpb_open("any", NTPB_OBSERVE, cores), EINVAL, "give its name");
	EXPECT_REFUSAL(ntpb_claim(3, SUNDA, 0, cores), ENXIO, "3 cores of a sunda: no chip has");
}

TEST_F(chips, only_nodes_that_may_be_written_count)
{
	struct ntpb_core *cores[2];

	ASSERT_EQ(0, chmod("/dev/tpb1c0", 0664));
	ASSERT_EQ(0, setegid(1234) || seteuid(1234));
	EXPECT_REFUSAL(ntpb_open("any", 0, cores), EACCES, "join the group");
	ASSERT_EQ(0, seteuid(0) || chmod("/dev/tpb0c1", 0666) || seteuid(1234));
	EXPECT_REFUSAL(ntpb_claim(2, 0, 0, cores), ENXIO, "that this process may open");
	EXPECT_REFUSAL(ntpb_claim(1, 0, NTPB_PRIVILEGED, cores), EPERM, "CAP_SYS_RAWIO");
	ASSERT_OK(ntpb_open("any", 0, cores));
	EXPECT_STREQ("tpb0c1", ntpb_core_name(cores[0]));
	EXPECT_REFUSAL(ntpb_open("any", 0, cores + 1), EBUSY, "every one is claimed");
	ASSERT_EQ(0, seteuid(0));
}

TEST_F(chips, a_renamed_node_counts_for_its_own_chip)
{
	struct ntpb_core *cores[3];
	struct stat node;

	ASSERT_EQ(0,
		  stat("/dev/tpb2c0", &node) || mknod("/dev/tpb0c2", node.st_mode, node.st_rdev));
	ASSERT_OK(ntpb_claim(3, SUNDA | MARIANA, 0, cores));
	for (int i = 1; i < 3; i++)
		EXPECT_EQ(ntpb_info(cores[0])->device, ntpb_info(cores[i])->device);
}

TEST_F(chips, a_search_that_is_stopped_does_not_stop_the_others)
{
	int fd = open("/dev/tpb0c0", O_RDONLY);
	struct ntpb_core *cores[2];

	ASSERT_EQ(0, flock(fd, LOCK_EX));
	ASSERT_OK(ntpb_claim(2, SUNDA, 0, cores));
}

TEST_HARNESS_MAIN
