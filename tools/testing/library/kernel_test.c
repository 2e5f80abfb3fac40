// SPDX-License-Identifier: GPL-2.0-only
/* ELF files and the kernels in them. examples/kernel.elf is built from ../cli/kernel.c. */
#include <fcntl.h>
#include <unistd.h>

#include "fixture.h"

#define PATH	"examples/kernel.elf"
#define MEMORY	NEURON_TPB_FROM_MEMORY
#define Q7_IRAM NEURON_TPB_PART_Q7_IRAM

static struct ntpb_blob kernel(void)
{
	static char bytes[1 << 20];
	int fd = open(PATH, O_RDONLY);
	ssize_t size = read(fd, bytes, sizeof(bytes));

	close(fd);
	return (struct ntpb_blob){ bytes, size };
}

/* Gives the Q7's status once it has ended, or after a minute. */
static struct ntpb_q7_status await_end(struct ntpb_core *core, unsigned int q7)
{
	struct ntpb_q7_status status = { 0 };

	for (int i = 0; i < 6000 && status.state <= NTPB_Q7_RUNNING; i++)
		if (ntpb_q7_get_status(core, q7, &status) || usleep(10000))
			break;
	return status;
}

TEST_F(core, an_elf_file_stands_for_images_or_writes_nothing)
{
	struct ntpb_firmware firmware = { 0 };
	struct ntpb_blob *q7 = &firmware.blobs[POOL][Q7_IRAM];
	struct neuron_tpb_status status;
	char text[8];

	*q7 = kernel();
	firmware.blobs[SP][NEURON_TPB_PART_NX_DRAM] = *q7;
	EXPECT_REFUSAL(ntpb_bring_up(self->core, &firmware, 1 << POOL | 1 << SP, 0,
				     MEMORY | NEURON_TPB_UP_NO_CAM),
		       ENOEXEC, "sp: the NX firmware is for a Q7, not for an NX");
	EXPECT_EQ(SP, ntpb_error_why()->engine);
	q7->size--;
	EXPECT_REFUSAL(ntpb_load(self->core, POOL, &firmware, MEMORY), ENOEXEC, "is truncated");
	ASSERT_OK(ntpb_status(self->core, POOL, 0, &status));
	EXPECT_EQ(0, status.loaded);

	q7->size++;
	EXPECT_EQ(self->info->arch == NEURON_TPB_ARCH_SUNDA ? 0xf : 0xc,
		  ntpb_load(self->core, POOL, &firmware, MEMORY));
	ASSERT_OK(ntpb_bring_up(self->core, &firmware, 1 << POOL, 0,
				MEMORY | NEURON_TPB_UP_NO_CAM));
	EXPECT_EQ(NTPB_Q7_EXITED, await_end(self->core, 6).state);
	EXPECT_EQ(1, ntpb_q7_read(self->core, 6, text, sizeof(text), NULL));
	EXPECT_EQ('\n', text[0]);
	EXPECT_REFUSAL(ntpb_q7_open_elf(self->core, 6, NULL), ENODATA, "name no ELF file");
}

TEST_F(core, output_without_a_reader_is_kept_or_counted)
{
	const int lines = 100,
		  line_size = sizeof("line 00 of Q7 0, with some more to fill the ring");
	char *const argv[] = { "k", "lines", "100", NULL };
	struct ntpb_firmware firmware = { 0 };
	struct ntpb_q7_status status;
	static char text[1 << 13];
	int count, fd;

	ASSERT_OK(ntpb_elf_unpack((struct ntpb_blob[]){ kernel() }, PATH, self->info->arch, Q7_IRAM,
				  &firmware.blobs[POOL][Q7_IRAM]));
	EXPECT_REFUSAL(ntpb_q7_start(self->core, &firmware, 0x100, argv, MEMORY), EINVAL,
		       "no mask");
	ASSERT_OK(ntpb_q7_start(self->core, &firmware, 1 << 2, argv, MEMORY));
	ASSERT_OK(ntpb_q7_listen(self->core, 0));
	status = await_end(self->core, 2);
	EXPECT_EQ(NTPB_Q7_EXITED, status.state);

	ASSERT_EQ(3, ntpb_q7_read(self->core, 2, text, 3, NULL));
	count = 3 + ntpb_q7_read(self->core, 2, text + 3, sizeof(text) - 4, NULL);
	EXPECT_EQ(0, strncmp(text, "line 0 of Q7 2,", 15));
	EXPECT_LT(0, status.dropped);
	EXPECT_EQ(lines * line_size - 10, count + status.dropped);

	ASSERT_OK(ntpb_sem_inc(self->core, 224 + 2, 1));
	EXPECT_REFUSAL(ntpb_q7_read(self->core, 2, text, 1, NULL), EBADMSG, "226 was overwritten");
	fd = ntpb_q7_open_elf(self->core, 2, NULL);
	ASSERT_OK(fd);
	close(fd);
}

TEST_HARNESS_MAIN
