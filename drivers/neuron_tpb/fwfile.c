// SPDX-License-Identifier: GPL-2.0-only
/*
 * Users choose which files are read and how often, and request_firmware() would let them fill the
 * kernel log: Debian's reports each missing file even if told not to warn, and on 6.1 each file
 * that it finds. So this looks where the firmware loader looks, and passes the same security hooks.
 */

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/kernel_read_file.h>
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/utsname.h>
#include <linux/xz.h>
#include <linux/zstd.h>

#include "fwfile.h"

#define EXTRA_DIRECTORY_FILE "/sys/module/firmware_class/parameters/path"
#define EXTRA_DIRECTORY_SIZE 256

/* Gives the size of what it has unpacked, or a negative errno */
typedef ssize_t tpb_unpacker(const void *in, size_t size, void *out, size_t capacity);

/**
 * struct tpb_search - one file's search
 * @name: the file, below a firmware directory
 * @buffer: where its contents go
 * @capacity: the room there
 * @extra: the directory that firmware_class.path names, or an empty string
 */
struct tpb_search {
	const char *name;
	void *buffer;
	size_t capacity;
	char extra[EXTRA_DIRECTORY_SIZE + 1];
};

static ssize_t tpb_unpack_xz(const void *in, size_t size, void *out, size_t capacity)
{
	struct xz_buf buffers = { .in = in, .in_size = size, .out = out, .out_size = capacity };
	struct xz_dec *decoder = xz_dec_init(XZ_SINGLE, 0);
	enum xz_ret result;

	if (!decoder)
		return -ENOMEM;
	result = xz_dec_run(decoder, &buffers);
	xz_dec_end(decoder);
	return result == XZ_STREAM_END ? buffers.out_pos : -EINVAL;
}

static ssize_t tpb_unpack_zstd(const void *in, size_t size, void *out, size_t capacity)
{
	size_t room = zstd_dctx_workspace_bound();
	void *workspace = kvzalloc(room, GFP_KERNEL_ACCOUNT);

	if (!workspace)
		return -ENOMEM;
	size = zstd_decompress_dctx(zstd_init_dctx(workspace, room), out, capacity, in, size);
	kvfree(workspace);
	return zstd_is_error(size) ? -EINVAL : size;
}

/* Gives the first file that can be read, or else the first error that is not its absence. */
static ssize_t tpb_search_directories(const struct tpb_search *search, const char *suffix,
				      void **data, size_t most)
{
	const char *release = init_utsname()->release;
	const char *const directories[][2] = {
		{ search->extra, "" },		 { "/lib/firmware/updates/", release },
		{ "/lib/firmware/updates", "" }, { "/lib/firmware/", release },
		{ "/lib/firmware", "" },
	};
	ssize_t err = -ENOENT;

	for (unsigned int i = search->extra[0] ? 0 : 1; i < ARRAY_SIZE(directories); i++) {
		char *path __free(kfree) = kasprintf(GFP_KERNEL, "%s%s/%s%s", directories[i][0],
						     directories[i][1], search->name, suffix);
		ssize_t size;

		if (!path)
			return -ENOMEM;
		size = kernel_read_file_from_path_initns(path, 0, data, most, NULL,
							 READING_FIRMWARE);
		/* After a shortage, the next directory's file would be the wrong one. */
		if (size >= 0 || size == -ENOMEM)
			return size;
		if (err == -ENOENT && size != -ENOTDIR)
			err = size;
	}
	return err;
}

static ssize_t tpb_search_packed(const struct tpb_search *search, const char *suffix,
				 tpb_unpacker *unpack)
{
	void *packed = NULL;
	/* Packing can make a file a little larger. */
	ssize_t size = tpb_search_directories(search, suffix, &packed, 2 * search->capacity);

	if (size >= 0)
		size = unpack(packed, size, search->buffer, search->capacity);
	kvfree(packed);
	return size;
}

static bool tpb_get_init_root(struct path *root)
{
	struct task_struct *init;

	guard(rcu)();
	init = READ_ONCE(init_pid_ns.child_reaper);
	guard(spinlock)(&init->alloc_lock);
	if (init->fs)
		get_fs_root(init->fs, root);
	return init->fs;
}

/* The loader shows its parameter only in sysfs. Where that is not mounted, none is taken. */
static int tpb_read_extra_directory(char *extra)
{
	struct file *file;
	struct path root;
	loff_t start = 0;
	ssize_t size;

	if (!tpb_get_init_root(&root))
		return 0;
	file = file_open_root(&root, EXTRA_DIRECTORY_FILE, O_RDONLY, 0);
	path_put(&root);
	if (IS_ERR(file))
		return PTR_ERR(file) == -ENOMEM ? -ENOMEM : 0;

	size = kernel_read(file, extra, EXTRA_DIRECTORY_SIZE, &start);
	fput(file);
	*strchrnul(extra, '\n') = '\0';
	return size < 0 ? size : 0;
}

static ssize_t tpb_search(struct tpb_search *search)
{
	ssize_t size = tpb_read_extra_directory(search->extra);

	if (size)
		return size;

	size = tpb_search_directories(search, "", &search->buffer, search->capacity);
	if (IS_REACHABLE(CONFIG_ZSTD_DECOMPRESS) && size == -ENOENT)
		size = tpb_search_packed(search, ".zst", tpb_unpack_zstd);
	if (IS_REACHABLE(CONFIG_XZ_DEC) && size == -ENOENT)
		size = tpb_search_packed(search, ".xz", tpb_unpack_xz);
	return size;
}

/**
 * tpb_fwfile_read() - read a firmware file, with the kernel's rights and in init's file system
 * @name: the file, below a firmware directory
 * @buffer: where its contents go
 * @capacity: the room there
 *
 * Return: its size; -ENOENT; -EFBIG; -EINVAL if it is empty, is not a regular file or does not
 * unpack into @buffer; or another error of the file system.
 */
ssize_t tpb_fwfile_read(const char *name, void *buffer, size_t capacity)
{
	struct tpb_search search = { .name = name, .buffer = buffer, .capacity = capacity };
	struct cred *kernel = prepare_kernel_cred(&init_task);
	const struct cred *caller;
	ssize_t size;

	if (!kernel)
		return -ENOMEM;
	caller = override_creds(kernel);
	size = tpb_search(&search);
	revert_creds(caller);
	put_cred(kernel);
	return size;
}
