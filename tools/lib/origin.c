// SPDX-License-Identifier: MIT
/* Finding the ELF file that a Q7's images came from. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image.h"

static bool has_checksum(int fd, uint32_t checksum)
{
	struct stat file;
	void *data;
	bool same;

	if (fstat(fd, &file) || !S_ISREG(file.st_mode) || file.st_size > NTPB_MAX_ELF_SIZE)
		return false;
	data = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return false;
	same = ntpb_elf_checksum(&(struct ntpb_blob){ data, file.st_size }) == checksum;
	munmap(data, file.st_size);
	return same;
}

static int refuse_path(const char *path)
{
	return ntpb_fail(errno, "cannot open %.512s: %s", path, strerror(errno));
}

/* The path comes from the Q7's memory and is untrusted; opening a device or a FIFO has effects. */
static int open_checked(const char *path, uint32_t checksum)
{
	struct stat file;
	int fd = -1;

	if (stat(path, &file))
		return refuse_path(path);
	if (S_ISREG(file.st_mode)) {
		fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
		if (fd < 0)
			return refuse_path(path);
	}
	if (fd >= 0 && has_checksum(fd, checksum))
		return fd;
	if (fd >= 0)
		close(fd);
	return ntpb_fail(ESTALE, "%.512s differs from the file that was loaded", path);
}

static int open_below(const char *directory, const char *name, uint32_t checksum)
{
	char path[2 * PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	return open_checked(path, checksum);
}

/* In the firmware loader's order */
static int open_in_set(const char *name, uint32_t checksum)
{
	FILE *parameter = fopen("/sys/module/firmware_class/parameters/path", "re");
	char custom[256];
	int fd = -1;

	if (parameter && fscanf(parameter, "%255[^\n]", custom) == 1)
		fd = open_below(custom, name, checksum);
	if (parameter)
		fclose(parameter);
	if (fd < 0)
		fd = open_below(FIRMWARE_DIRECTORY "/updates", name, checksum);
	return fd < 0 ? open_below(FIRMWARE_DIRECTORY, name, checksum) : fd;
}

int ntpb_q7_open_elf(struct ntpb_core *core, unsigned int q7, const char *path)
{
	uint32_t size = core->info.part_size[NEURON_TPB_PART_Q7_DRAM], offset;
	uint32_t words[1 + PATH_MAX / WORD + 1] = { 0 };
	const struct ntpb_origin *origin = (const void *)words;
	struct ntpb_fw_control control;
	int ours = ntpb_q7_control(core, q7, &control), err;

	if (ours < 0)
		return ours;
	offset = control.origin - NTPB_FW_DRAM;
	if (!ours || offset >= size)
		return ntpb_fail(ENODATA, "the images of q7:%u name no ELF file", q7);
	err = ntpb_mem_read(core, NEURON_TPB_ENGINE_POOL, (int)q7, offset, words,
			    MIN(size - offset, sizeof(words) - WORD));
	if (err)
		return err;
	if (path || origin->path[0] == '/')
		return open_checked(path ?: origin->path, origin->checksum);
	return open_in_set(origin->path, origin->checksum);
}
