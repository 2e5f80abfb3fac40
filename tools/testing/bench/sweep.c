// SPDX-License-Identifier: GPL-2.0-only
/*
 * Copies of 4 bytes to 1 GiB, each way, aligned and not, by each path. For the script "sweep", this
 * prints "PATH WAY ALIGNMENT SIZE INSTRUCTIONS READS WRITES BYTES-BY-DMA" for each.
 */
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "bench.h"

#define LARGEST GIB
#define ROOM	(LARGEST + 2 * MIB)

struct point {
	bool up;
	unsigned int host, chip; /* offsets */
	uint64_t size;
};

static struct point point;
static char *host, *mapping;
static int to_python, from_python;

static void by_ioctl(unsigned int n)
{
	struct neuron_tpb_place hbm = { NEURON_TPB_SPACE_HBM, 0, point.chip };
	struct neuron_tpb_place user = { NEURON_TPB_SPACE_USER, 0, (uintptr_t)host + point.host };
	struct neuron_tpb_copy_op op = {
		.to = point.up ? hbm : user,
		.from = point.up ? user : hbm,
		.size = point.size,
	};
	struct neuron_tpb_copy arg = { .hdr.size = sizeof(arg), .count = 1, .ops = (uintptr_t)&op };

	meter_ioctl(core_fd, NEURON_TPB_COPY, &arg);
}

static void by_library(unsigned int n)
{
	if (point.up)
		METER(ntpb_upload(core, 0, point.chip, host + point.host, point.size));
	else
		METER(ntpb_download(core, host + point.host, 0, point.chip, point.size));
}

static void by_mapping(unsigned int n)
{
	char *chip = mapping + roundup(point.chip, sizeof(uint32_t));

	if (point.up)
		METER(ntpb_copy_to(chip, host + point.host, point.size));
	else
		METER(ntpb_copy_from(host + point.host, chip, point.size));
}

static void by_python(unsigned int n)
{
	char request[64], answer;
	int length = snprintf(request, sizeof(request), "%d %u %u %lu\n", point.up, point.host,
			      point.chip, point.size);

	meter_start();
	if (write(to_python, request, length) != length || read(from_python, &answer, 1) != 1)
		errx(1, "Python did not copy");
	meter_stop();
}

/* The input is the end of the file. The output goes nowhere: writing it is Linux's work. */
static void by_command(unsigned int n)
{
	char place[32], size[32];

	snprintf(place, sizeof(place), "hbm:0+%u", point.chip);
	snprintf(size, sizeof(size), "%lu", point.size);
	if (lseek(STDIN_FILENO, -(off_t)point.size, SEEK_END) < 0)
		err(1, "the input");
	meter_start();
	if (point.up)
		RUN("neuron-tpb", "mem", "write", place, "--input", "-");
	else
		RUN("neuron-tpb", "mem", "read", place, size, "--output", "/dev/null");
	meter_stop();
}

/* @overhead is what a sample costs beside its copy. */
static void sweep(const char *path, sample_fn *sample, double overhead)
{
	if (!wanted(path))
		return;
	for (uint64_t size = sizeof(uint32_t); size <= LARGEST; size *= size < 4 * MIB ? 2 : 4) {
		for (unsigned int kind = 0; kind < 4; kind++) {
			unsigned int passes = size > 16 * MIB ? 1 : 3;
			uint64_t bytes = model_get("dma-bytes");
			bool odd = kind % 2;
			struct cost cost;

			point = (struct point){ kind / 2, odd ? 1 : 0, odd ? 3 : 0, size };
			cost = count_cost(sample, 1, 1, passes);
			printf("%s %s %s %lu %.0f %.0f %.0f %lu\n", path, point.up ? "up" : "down",
			       odd ? "unaligned" : "aligned", size, cost.figure - overhead,
			       cost.mmio.reads, cost.mmio.writes,
			       (model_get("dma-bytes") - bytes) / passes);
		}
	}
}

static void sweep_calls(void)
{
	host = host_memory(ROOM, true);
	sweep("ioctl", by_ioctl, 0);
	sweep("library", by_library, 0);
	sweep("mapping", by_mapping, 0);
	munmap(host, ROOM);
}

static pid_t start_python(void)
{
	char room[32];
	char *const argv[] = { "python3", "sweep.py", room, NULL };
	posix_spawn_file_actions_t actions;
	int requests[2], answers[2];
	pid_t pid;

	snprintf(room, sizeof(room), "%llu", ROOM);
	if (pipe2(requests, O_CLOEXEC) || pipe2(answers, O_CLOEXEC))
		err(1, "pipe");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
	errno = posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ);
	if (errno)
		err(1, "%s", argv[0]);
	posix_spawn_file_actions_destroy(&actions);
	close(requests[0]);
	close(answers[1]);
	to_python = requests[1];
	from_python = answers[0];
	return pid;
}

/* A request for no bytes makes no call, so it shows what asking costs. */
static void sweep_python(void)
{
	pid_t python = start_python();

	point = (struct point){};
	sweep("python", by_python, count_cost(by_python, 1, 1, 64).figure);
	close(to_python);
	waitpid(python, NULL, 0);
	close(from_python);
}

/* The file takes the place of standard input. It is read once, to bring it into memory. */
static void sweep_command(void)
{
	int fd = memfd_create("input", 0);

	if (fd < 0 || ftruncate(fd, LARGEST) || dup2(fd, STDIN_FILENO) < 0)
		err(1, "the input");
	close(fd);
	point = (struct point){ .up = true, .size = LARGEST };
	by_command(0);
	sweep("command", by_command, 0);
}

GROUP(sweep)
{
	struct ntpb_buffer buffer;

	claim();
	pass_claim_on(true);
	must(ntpb_hbm_alloc_aligned(core, ROOM, 2 * MIB, &buffer));
	must(ntpb_hbm_map(core, buffer.index, (void **)&mapping));
	if (wanted("ioctl") || wanted("library") || wanted("mapping"))
		sweep_calls();
	if (wanted("python"))
		sweep_python();
	if (wanted("command"))
		sweep_command();
	pass_claim_on(false);
	unclaim();
}
