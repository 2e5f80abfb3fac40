// SPDX-License-Identifier: GPL-2.0-only
/*
 * Users choose which files are asked for, and the loader logs each failure; Debian's does even if
 * told not to warn. So only a few requests that are bound to fail get that far.
 */

#include <linux/cred.h>
#include <linux/firmware.h>
#include <linux/kernel_read_file.h>
#include <linux/ratelimit.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/utsname.h>

#include "abi/blob.h"

static struct ratelimit_state tpb_failures = RATELIMIT_STATE_INIT_FLAGS(tpb_failures, 600 * HZ, 4,
									RATELIMIT_MSG_ON_RELEASE);
/* Until a request has failed, none is looked at first. */
static bool tpb_has_failed;
/* The loader has found a file that is not in its standard directories, so only it can tell. */
static bool tpb_looks_elsewhere;

/* Tries the loader's standard directories. Gives -ENOMEM, the error that all show, or 0. */
static int tpb_fwfile_look(const char *name, const char *suffix, void *buffer, size_t capacity)
{
	int err = -ENOENT;

	for (unsigned int i = 0; i < 4; i++) {
		char *path __free(kfree) =
			kasprintf(GFP_KERNEL, "/lib/firmware/%s/%s/%s%s", i < 2 ? "updates" : "",
				  i % 2 ? "" : init_utsname()->release, name, suffix);
		ssize_t result;

		if (!path)
			return -ENOMEM;
		result = kernel_read_file_from_path_initns(path, 0, &buffer, capacity, NULL,
							   READING_FIRMWARE);
		if (result == -EFBIG || result == -EINVAL)
			err = result;
		else if (result != -ENOENT && result != -ENOTDIR)
			return result == -ENOMEM ? result : 0;
	}
	return err;
}

/* Gives the error that the loader would give, or 0. It may or may not unpack a file that exists. */
static int tpb_fwfile_foresee(const char *name, void *buffer, size_t capacity)
{
	/* The loader too looks with the kernel's rights, and not with the caller's. */
	struct cred *kernel = prepare_kernel_cred(&init_task);
	const struct cred *callers;
	int err;

	if (!kernel)
		return 0;

	callers = override_creds(kernel);
	err = tpb_fwfile_look(name, "", buffer, capacity);
	if (err == -ENOENT && (tpb_fwfile_look(name, ".zst", buffer, capacity) != -ENOENT ||
			       tpb_fwfile_look(name, ".xz", buffer, capacity) != -ENOENT))
		err = 0;
	revert_creds(callers);
	put_cred(kernel);
	return err;
}

/*
 * Returns the file's size, or the loader's error. Reading into @buffer bounds the size, and
 * bypasses the loader's cache of old contents.
 */
ssize_t tpb_fwfile_read(struct device *dev, const char *name, void *buffer, size_t capacity)
{
	const struct firmware *firmware;
	int foreseen = 0, err;
	size_t size;

	if (READ_ONCE(tpb_has_failed) && !READ_ONCE(tpb_looks_elsewhere))
		foreseen = tpb_fwfile_foresee(name, buffer, capacity);
	if (foreseen == -ENOMEM || (foreseen && !__ratelimit(&tpb_failures)))
		return foreseen;

	err = request_firmware_into_buf(&firmware, name, dev, buffer, capacity);
	if (err) {
		WRITE_ONCE(tpb_has_failed, true);
		return err;
	}
	if (foreseen)
		WRITE_ONCE(tpb_looks_elsewhere, true);

	size = firmware->size;
	release_firmware(firmware);
	return size;
}
