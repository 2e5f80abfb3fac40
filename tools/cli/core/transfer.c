// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../soc/soc.h"

#include "base/input.h"
#include "base/report.h"
#include "core/meter.h"
#include "core/transfer.h"

/* How much of a file is mapped at a time */
#define VIEW_SIZE (16 << 20)
/* Up to this size a file is read instead. Those of /sys all claim to hold a page. */
#define SMALL_FILE (64 << 10)

#define HUGE_PAGE      (2 << 20)
#define HUGE_PAGE_PAYS (16 << 20) /* it has to be cleared first */

/*
 * A pipe shows only at its end whether it fits. So what it overwrites is kept until then, in a file
 * whose holes stand for zeros. A new buffer needs no file.
 */
struct undo {
	struct position start;
	uint64_t size;
	int fd;
	char *chunk;
};

static struct undo undo = { .fd = -1 };

static int submit(struct position at, char *data, size_t size, bool to_host)
{
	struct neuron_tpb_copy_op op;

	if (to_host)
		ntpb_op_download(at.core, &op, data, at.buffer, at.offset, size);
	else
		ntpb_op_upload(at.core, &op, at.buffer, at.offset, data, size);
	return ntpb_copy_batch(at.core, &op, 1, NEURON_TPB_COPY_UNORDERED, NULL);
}

static void transfer(struct position at, char *data, size_t size, bool to_host)
{
	uint32_t usable = ntpb_info(at.core)->sbuf_partition_size;

	if (at.buffer != NTPB_SBUF) {
		check(submit(at, data, size, to_host));
		return;
	}
	while (size) {
		uint32_t within = at.offset % SOC_SBUF_PITCH;
		size_t step = MIN(size, SOC_SBUF_PITCH - within);

		if (within < usable)
			check(submit(at, data, MIN(step, usable - within), to_host));
		at.offset += step;
		data += step;
		size -= step;
	}
}

void upload(struct position to, const void *data, size_t size)
{
	transfer(to, (char *)data, size, false);
}

void download(void *data, struct position from, size_t size)
{
	transfer(from, data, size, true);
}

/* A huge page is pinned in one step, and takes the fewest descriptors. */
void *allocate_chunk(uint64_t total)
{
	void *chunk;

	if (total < HUGE_PAGE_PAYS)
		return allocate(TRANSFER_CHUNK, 1);
	chunk = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
	if (!chunk)
		die(EXIT_FAILURE, "out of memory");
	madvise(chunk, HUGE_PAGE, MADV_HUGEPAGE);
	return chunk;
}

bool all_zeros(const char *data, size_t size)
{
	return !size || (!data[0] && memcmp(data, data + 1, size - 1) == 0);
}

static struct position beyond(struct position position, uint64_t size)
{
	position.offset += size;
	return position;
}

/* This runs as the program ends, so it must not end the program. */
static void put_back(void)
{
	for (uint64_t at = 0; at < undo.size; at += TRANSFER_CHUNK) {
		size_t size = MIN(undo.size - at, TRANSFER_CHUNK);

		memset(undo.chunk, 0, size);
		if ((undo.fd >= 0 && pread(undo.fd, undo.chunk, size, (off_t)at) < 0) ||
		    submit(beyond(undo.start, at), undo.chunk, size, false)) {
			note("part of the input stays written");
			return;
		}
	}
}

/* /tmp is often in memory. */
static const char *temporary_directory(void)
{
	const char *directory = getenv("TMPDIR");

	if (directory && *directory)
		return directory;
	return access("/var/tmp", W_OK) ? "/tmp" : "/var/tmp";
}

static void store_chunk(size_t size)
{
	if (undo.fd < 0) {
		char *path = format("%s/neuron-tpb.XXXXXX", temporary_directory());

		undo.fd = mkstemp(path);
		if (undo.fd >= 0)
			unlink(path);
		free(path);
	}
	/* A short write sets no errno. */
	if (undo.fd >= 0)
		errno = ENOSPC;
	if (undo.fd < 0 || pwrite(undo.fd, undo.chunk, size, (off_t)undo.size) != (ssize_t)size)
		die(EXIT_FAILURE, "cannot keep in %s what the pipe overwrites: %m; %s",
		    temporary_directory(), "set TMPDIR, or give a file");
}

static void keep_next_chunk(size_t size)
{
	download(undo.chunk, beyond(undo.start, undo.size), size);
	if (!all_zeros(undo.chunk, size))
		store_chunk(size);
	undo.size += size;
}

static void upload_stream(struct position to, struct input *input)
{
	struct meter meter = meter_start("wrote", 0);
	char *chunk = allocate(TRANSFER_CHUNK, 1);
	size_t size;

	undo.start = to;
	undo.chunk = allocate(TRANSFER_CHUNK, 1);
	atexit(put_back);
	do {
		size = read_input(input, chunk, TRANSFER_CHUNK);
		if (size == TRANSFER_CHUNK)
			keep_next_chunk(size);
		upload(beyond(to, meter.done), chunk, size);
		meter_add(&meter, size);
	} while (size == TRANSFER_CHUNK);
	undo.size = 0;
	meter_end(&meter);
	free(chunk);
}

/* The chip reads the kernel's cache of the file. Returns false if the file cannot be mapped. */
static bool upload_mapped(struct position to, struct input *input, off_t start, off_t end)
{
	struct meter meter = meter_start("wrote", end - start);

	for (off_t at = start; at < end;) {
		size_t skip = at % getpagesize(), size = MIN(end - at, (off_t)(VIEW_SIZE - skip));
		char *view = mmap(NULL, skip + size, PROT_READ, MAP_SHARED, input->fd,
				  at - (off_t)skip);
		int err;

		if (view == MAP_FAILED && at == start)
			return false;
		if (view == MAP_FAILED)
			die_errno("cannot read %s", input->name);
		err = submit(beyond(to, at - start), view + skip, size, false);
		if (err == -EFAULT)
			die(EXIT_FAILURE, "%s has shrunk or cannot be read; part of it is written",
			    input->name);
		check(err);
		munmap(view, skip + size);
		at += (off_t)size;
		meter_add(&meter, size);
	}
	meter_end(&meter);
	lseek(input->fd, end, SEEK_SET);
	return true;
}

void upload_file(struct position to, const char *path, uint64_t room)
{
	struct input input = open_input(path, room);
	off_t start = lseek(input.fd, 0, SEEK_CUR);
	struct stat file;
	bool large = !fstat(input.fd, &file) && S_ISREG(file.st_mode) && start >= 0 &&
		     file.st_size - start > SMALL_FILE;

	if (large)
		check_input_size(&input, file.st_size - start);
	if (!large || !upload_mapped(to, &input, start, file.st_size))
		upload_stream(to, &input);
	close(input.fd);
}
