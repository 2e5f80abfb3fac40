// SPDX-License-Identifier: MIT
/*
 * Putting an ELF file into a named set. Each generation's folder is built anew beside the old one,
 * and the two trade places once all are ready, so no set is ever half written.
 */
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image.h"
#include "set_name.h"

#define GENERATIONS (NEURON_TPB_ARCH_MARIANA - NEURON_TPB_ARCH_SUNDA + 1)
/* Owners of a core read the ELF file for its symbols, whatever the administrator's umask. */
#define FILE_MODE   0644
#define FOLDER_MODE 0755

struct name {
	char text[32];
};

struct job {
	const struct ntpb_blob *elf;
	const char *set;
	enum neuron_tpb_engine engine;
	enum neuron_tpb_part first;
	bool replace;
	char root[PATH_MAX];
};

/* A generation's part of the set */
struct folder {
	struct ntpb_images images;
	bool fits;
	bool existed;
	char path[PATH_MAX];
	char staged[PATH_MAX + 16]; /* the new contents, then the old; empty if nothing changes */
};

static struct name image_name(const struct job *job, unsigned int part, const char *suffix)
{
	struct name name;

	snprintf(name.text, sizeof(name.text), "%s_%s.bin%s",
		 ntpb_name(NTPB_NAMES_ENGINE, job->engine), ntpb_name(NTPB_NAMES_PART, part),
		 suffix);
	return name;
}

static struct name elf_name(const struct job *job)
{
	struct name name;

	snprintf(name.text, sizeof(name.text), "%s_%s.elf",
		 ntpb_name(NTPB_NAMES_ENGINE, job->engine), ntpb_is_q7(job->first) ? "q7" : "nx");
	return name;
}

static int fail_to(const char *act, const char *path)
{
	int err = errno;

	return ntpb_fail(err, "cannot %s %.512s: %s%s", act, path, strerror(err),
			 err == EACCES ? "; run this as a user who may write there" : "");
}

/* The size of an image in any form that the firmware loader takes, or 0 */
static off_t image_size(const struct job *job, int folder, unsigned int part)
{
	static const char *const suffixes[] = { "", ".zst", ".xz" };
	struct stat file;

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (!fstatat(folder, image_name(job, part, suffixes[i]).text, &file, 0))
			return file.st_size;
	return 0;
}

static bool is_replaced(const struct job *job, const char *name)
{
	for (unsigned int memory = 0; memory < MEMORIES; memory++) {
		struct name image = image_name(job, job->first + memory, "");

		if (!strcmp(name, image.text))
			return true;
	}
	return !strcmp(name, elf_name(job).text);
}

static int write_file(int folder, const char *name, const struct ntpb_blob *blob)
{
	int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
	ssize_t count = 0;
	bool failed;

	if (fd < 0)
		return -1;
	for (size_t done = 0; done < blob->size && count >= 0; done += count)
		count = pwrite(fd, blob->data + done, blob->size - done, (off_t)done);
	failed = count < 0 || fchmod(fd, FILE_MODE) || fsync(fd);
	return close(fd) || failed ? -1 : 0;
}

static int write_pair(const struct job *job, int folder, unsigned int first,
		      const struct ntpb_blob *blobs)
{
	return write_file(folder, image_name(job, first + IRAM, "").text, &blobs[IRAM]) ?:
		       write_file(folder, image_name(job, first + DRAM, "").text, &blobs[DRAM]);
}

static int open_folder(const char *path)
{
	return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int is_not_dots(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int link_other_files(const struct job *job, int old, int staged)
{
	struct dirent **entries = NULL;
	int count = scandirat(old, ".", &entries, is_not_dots, NULL), result = count < 0 ? -1 : 0;

	for (int i = 0; i < count; i++) {
		if (!result && !is_replaced(job, entries[i]->d_name))
			result = linkat(old, entries[i]->d_name, staged, entries[i]->d_name, 0);
		free(entries[i]);
	}
	free(entries);
	return result;
}

static int fill(const struct job *job, const struct folder *folder, int old, int staged)
{
	if (old >= 0 && link_other_files(job, old, staged))
		return fail_to("keep the other files of", folder->path);
	if (folder->fits && (write_pair(job, staged, job->first, folder->images.blobs) ||
			     write_file(staged, elf_name(job).text, job->elf)))
		return fail_to("write", folder->path);
	if (folder->fits && !image_size(job, staged, NEURON_TPB_PART_NX_IRAM) &&
	    write_pair(job, staged, NEURON_TPB_PART_NX_IRAM, ntpb_idle_nx))
		return fail_to("write", folder->path);
	return fchmod(staged, FOLDER_MODE) || fsync(staged) ? fail_to("write", folder->path) : 0;
}

static int make_folders(char *path)
{
	char *slash = path;
	int err = 0;

	while (slash && !err) {
		slash = strchr(slash + 1, '/');
		if (slash)
			*slash = '\0';
		if (mkdir(path, FOLDER_MODE) ? errno != EEXIST : chmod(path, FOLDER_MODE))
			err = fail_to("create", path);
		if (slash)
			*slash = '/';
	}
	return err;
}

/* In the same folder, under a name that no set can have */
static int stage(const struct job *job, struct folder *folder, int old)
{
	char *suffix = mempcpy(folder->staged, folder->path,
			       strrchr(folder->path, '/') - folder->path);
	int err = make_folders(folder->staged), staged;

	strcpy(suffix, "/.new.XXXXXX");
	if (err || !mkdtemp(folder->staged)) {
		folder->staged[0] = '\0';
		return err ?: fail_to("create", folder->path);
	}
	staged = open_folder(folder->staged);
	if (staged < 0)
		return fail_to("create", folder->path);
	err = fill(job, folder, old, staged);
	close(staged);
	return err;
}

/* Where the new file does not fit, remove the old one, or that would run instead. */
static int prepare_folder(const struct job *job, struct folder *folder)
{
	char path[2 * PATH_MAX];
	bool from_elf, has_images;
	int err = 0;
	int old;

	snprintf(path, sizeof(path), "%s/%s/%s", job->root,
		 ntpb_name(NTPB_NAMES_ARCH, folder->images.arch), job->set);
	/* Change what a symbolic link points to, not the link. */
	old = realpath(path, folder->path) ? open_folder(folder->path) : -1;
	if (old < 0 && (errno != ENOENT || strlen(path) >= sizeof(folder->path)))
		return fail_to("read", path);
	if (old < 0) {
		strcpy(folder->path, path);
		return folder->fits ? stage(job, folder, -1) : 0;
	}

	folder->existed = true;
	from_elf = !faccessat(old, elf_name(job).text, F_OK, 0);
	has_images = image_size(job, old, job->first) > (off_t)ntpb_idle_nx[IRAM].size;
	if (has_images && !from_elf && !job->replace)
		err = ntpb_fail(EEXIST, "%.512s/%s did not come from an ELF file", folder->path,
				image_name(job, job->first, "").text);
	else if (folder->fits || from_elf || has_images)
		err = stage(job, folder, old);
	close(old);
	return err;
}

static int swap(const struct folder *folder, bool back)
{
	if (!folder->staged[0])
		return 0;
	return renameat2(AT_FDCWD, back ? folder->path : folder->staged, AT_FDCWD,
			 back ? folder->staged : folder->path,
			 folder->existed ? RENAME_EXCHANGE : 0);
}

static int swap_all(const struct folder *folders)
{
	for (int i = 0; i < GENERATIONS; i++) {
		int err = swap(&folders[i], false) ? fail_to("replace", folders[i].path) : 0;

		while (err && i--)
			swap(&folders[i], true);
		if (err)
			return err;
	}
	return 0;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
	(void)file, (void)type, (void)place;
	return remove(path);
}

static int write_set(struct job *job, struct folder *folders)
{
	int err = make_folders(job->root), lock;

	if (err)
		return err;
	/* Two at once would each drop the other's files. */
	lock = open_folder(job->root);
	if (lock < 0 || flock(lock, LOCK_EX))
		err = fail_to("lock", job->root);
	for (int i = 0; i < GENERATIONS && !err; i++)
		err = prepare_folder(job, &folders[i]);
	if (!err)
		err = swap_all(folders);
	for (int i = 0; i < GENERATIONS; i++)
		if (folders[i].staged[0])
			nftw(folders[i].staged, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
	if (lock >= 0)
		close(lock);
	return err;
}

/* A set cannot be changed for each run, so its kernel asks for its mask and arguments. */
static int make_images(const struct job *job, struct ntpb_images *images)
{
	char *const argv[] = { (char *)job->set, NULL };
	int err = ntpb_images_prepare(images);
	char origin[160];

	if (err || !ntpb_images_control(images) || !ntpb_is_q7(job->first))
		return err;
	ntpb_images_control(images)->asks = 1;
	err = ntpb_images_add_arguments(images, argv);
	snprintf(origin, sizeof(origin), "neuron_tpb/%s/%s/%s",
		 ntpb_name(NTPB_NAMES_ARCH, images->arch), job->set, elf_name(job).text);
	ntpb_images_note_origin(images, job->elf, origin);
	return err;
}

static int check_request(const struct job *job, const char *directory, uint32_t flags)
{
	const char *set = job->set ?: "";

	if (flags & ~NTPB_REPLACE)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS, "unknown flags 0x%x", flags);
	if (job->engine >= NEURON_TPB_ENGINES)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_ENGINE, "no such engine: %u",
				   job->engine);
	if (!*directory || strlen(directory) > PATH_MAX / 2)
		return ntpb_fail(EINVAL, "the firmware directory's name is empty or too long");
	if (!is_set_name(set))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_SET_NAME, BAD_SET_NAME, set,
				   NEURON_TPB_SET_NAME_SIZE - 1);
	return 0;
}

int ntpb_elf_install(const struct ntpb_blob *elf, const char *path, enum neuron_tpb_engine engine,
		     const char *directory, const char *set, uint32_t flags)
{
	struct job job = { elf, set, engine, .replace = flags & NTPB_REPLACE };
	struct folder folders[GENERATIONS] = { 0 };
	int result, fitting = 0, err = 0;

	directory = directory ?: FIRMWARE_DIRECTORY;
	result = check_request(&job, directory, flags) ?: ntpb_elf_part(elf, path, engine);
	if (result < 0)
		return result;
	job.first = result;
	snprintf(job.root, sizeof(job.root), "%s/neuron_tpb", directory);

	for (int i = 0; i < GENERATIONS && (!err || err == -EFBIG); i++) {
		folders[i].images = (struct ntpb_images){ NEURON_TPB_ARCH_SUNDA + i, job.first,
							  path ?: UNNAMED_ELF, .blobs = { *elf } };
		err = make_images(&job, &folders[i].images);
		folders[i].fits = !err;
		fitting |= !err << folders[i].images.arch;
	}
	/* No generation has more room than the last. */
	if (!err)
		err = write_set(&job, folders);
	for (int i = 0; i < GENERATIONS; i++)
		ntpb_images_free(&folders[i].images);
	return err ?: fitting;
}
