// SPDX-License-Identifier: GPL-2.0-only
/* A host with plenty of free memory, none of it in large blocks. Needs a guest without an IOMMU. */
#include <linux/if_packet.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "lib/fixture.h"
#include "lib/health.h"

#define PIPE_PAGES 256
#define MAX_PIPES  512
#define SPARE	   (12 * MIB)

CORE_FIXTURE(fragments, core_claim);
ON_CAYMAN(fragments);

/* Pages in pipes cannot be moved. Every eighth is kept, and the others are freed. */
static void fragment_memory(void)
{
	static int pipes[MAX_PIPES][2];
	static char page[4096];
	size_t groups = 0;

	MUST(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 4 * MAX_PIPES, 4 * MAX_PIPES }));
	MUST(!write_text("/proc/sys/vm/min_free_kbytes", "512"));
	for (; sysconf(_SC_AVPHYS_PAGES) * sizeof(page) > SPARE; groups++) {
		int(*group)[2] = &pipes[8 * groups];

		MUST(8 * groups < MAX_PIPES);
		for (int i = 0; i < 8; i++)
			MUST(!pipe(group[i]) &&
			     fcntl(group[i][1], F_SETPIPE_SZ, PIPE_PAGES * sizeof(page)) > 0);
		for (int i = 0; i < 8 * PIPE_PAGES; i++)
			MUST(write(group[i % 8][1], page, sizeof(page)) == sizeof(page));
	}
	for (size_t i = 0; i < 8 * groups; i++)
		if (i % 8)
			MUST(!close(pipes[i][0]) && !close(pipes[i][1]));
}

/* A packet ring takes large blocks while there are any. This socket receives nothing. */
static void take_the_last_large_blocks(void)
{
	const struct tpacket_req blocks = { 256 * KIB, 384, 256 * KIB, 384 };
	int holder = socket(AF_PACKET, SOCK_RAW, 0);

	MUST(!write_text("/proc/sys/vm/compact_memory", "1"));
	MUST(!setsockopt(holder, SOL_PACKET, PACKET_RX_RING, &blocks, sizeof(blocks)));
}

/* Each core's queue uses up a large block, until there is none. */
TEST_F(fragments, leave_each_core_a_queue_that_works)
{
	struct core *cores[8];
	struct ring *rings[8];
	u64 smallest = ~0ULL;

	for (int i = 0; i < 8; i++)
		cores[i] = i == self->core->number ? self->core :
						     core_claim(core_at(self->device, i));
	fragment_memory();
	take_the_last_large_blocks();
	for (int i = 0; i < 8; i++)
		rings[i] = ring_open(cores[i], 0);
	for (int i = 0; i < 8; i++) {
		u64 records = atoll(core_attr(cores[i], "queue_records"));

		smallest = records < smallest ? records : smallest;
		for (u64 sent = 0; sent < 2 * records && records < 8192; sent++)
			must_notify(rings[i]);
	}
	EXPECT_GT(HARDWARE_QUEUE_RECORDS - 1, smallest);
	EXPECT_LE(255, smallest);
}

TEST_HARNESS_MAIN
