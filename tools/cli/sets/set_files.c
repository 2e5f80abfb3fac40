// SPDX-License-Identifier: GPL-2.0-only
#include <set_name.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/report.h"
#include "sets/blobs.h"
#include "sets/set_files.h"

static const char *set_option(const struct args *args)
{
	const char *set = option(args, "set") ?: "default";

	if (!is_set_name(set))
		die(EXIT_USAGE, BAD_SET_NAME, set, NEURON_TPB_SET_NAME_SIZE - 1);
	return set;
}

void begin_set(struct set_files *set, const struct args *args)
{
	*set = (struct set_files){
		.root = option(args, "to") ?: "/lib/firmware",
		.set = set_option(args),
		.force = option(args, "force"),
	};
	if (!*set->root)
		die(EXIT_USAGE, "--to is empty; write . for this directory");
}

void add_to_set(struct set_files *set, unsigned int arch, unsigned int engine, unsigned int part,
		struct bytes bytes)
{
	struct set_file *file = &set->files[set->count++];

	file->directory = format("%s/neuron_tpb/%s/%s", set->root, ntpb_name(NTPB_NAMES_ARCH, arch),
				 set->set);
	file->path = blob_path(file->directory, engine, part);
	file->bytes = bytes;
}

static bool would_replace(const struct set_file *file)
{
	struct bytes old;
	struct stat about;
	bool differs;

	if (stat(file->path, &about))
		return false;
	if ((size_t)about.st_size != file->bytes.size)
		return true;
	old = read_file(file->path, file->bytes.size);
	differs = old.size != file->bytes.size || memcmp(old.data, file->bytes.data, old.size) != 0;
	free(old.data);
	return differs;
}

/* An ELF file beside the images would let "install" replace them as its own. */
static void remove_outdated_elf(const struct set_file *file)
{
	size_t stem = strlen(file->path) - strlen("_iram.bin");

	if (!strcmp(file->path + stem, "_iram.bin"))
		unlink(format("%.*s.elf", (int)stem, file->path));
}

void write_set(const struct set_files *set)
{
	const struct set_file *end = set->files + set->count;

	for (const struct set_file *file = set->files; file < end; file++)
		if (!set->force && would_replace(file))
			die(EXIT_BUSY,
			    "%s exists and differs; choose another --set, or give --force",
			    file->path);
	for (const struct set_file *file = set->files; file < end; file++) {
		make_directories(file->directory);
		fwrite(file->bytes.data, 1, file->bytes.size, create_output(file->path));
	}
	commit_outputs();
	for (const struct set_file *file = set->files; file < end; file++) {
		remove_outdated_elf(file);
		puts(file->path);
	}
}
