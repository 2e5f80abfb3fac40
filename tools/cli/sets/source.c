// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <unistd.h>

#include "base/input.h"
#include "base/report.h"
#include "core/core.h"
#include "kernels/kernel.h"
#include "sets/blobs.h"
#include "sets/source.h"

#define POOL	NEURON_TPB_ENGINE_POOL
#define NX_IRAM NEURON_TPB_PART_NX_IRAM
#define Q7_IRAM NEURON_TPB_PART_Q7_IRAM

static void add_blob(struct source *source, unsigned int engine, unsigned int part,
		     const char *path, struct ntpb_blob blob)
{
	source->firmware.blobs[engine][part] = blob;
	source->paths[engine][part] = path;
	source->flags |= NEURON_TPB_FROM_MEMORY;
}

void add_file(struct source *source, unsigned int engine, unsigned int part, const char *path)
{
	struct bytes bytes = read_file(path, is_elf_file(path) ? NTPB_MAX_ELF_SIZE : MAX_BLOB_SIZE);

	add_blob(source, engine, part, path, (struct ntpb_blob){ bytes.data, bytes.size });
}

unsigned int add_elf(struct source *source, unsigned int engine, const char *path)
{
	struct ntpb_blob elf = read_elf(path);
	unsigned int part = check(ntpb_elf_part(&elf, path, engine));

	add_blob(source, engine, part, path, elf);
	return part;
}

static bool has_pair(const struct source *source, unsigned int engine, unsigned int first)
{
	return source->firmware.blobs[engine][first].data ||
	       source->firmware.blobs[engine][first + 1].data;
}

static void look_for_elf(struct source *source, const char *directory, unsigned int engine,
			 unsigned int first)
{
	char *path = format("%s/%s_%s.elf", directory, engine_name(engine),
			    first == Q7_IRAM ? "q7" : "nx");

	if (has_pair(source, engine, first) || access(path, F_OK))
		free(path);
	else
		add_blob(source, engine, first, path, read_elf(path));
}

/* The driver says which of the absent files it would have needed. */
void add_directory(struct source *source, const char *directory, unsigned int engines)
{
	DIR *probe = opendir(directory);

	if (!probe)
		die_errno("cannot read the directory %s", directory);
	closedir(probe);
	source->flags |= NEURON_TPB_FROM_MEMORY;
	for_each_engine(engine, engines) {
		for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++) {
			char *path = blob_path(directory, engine, part);

			source->paths[engine][part] = path;
			if (!access(path, F_OK))
				add_file(source, engine, part, path);
		}
		look_for_elf(source, directory, engine, NX_IRAM);
		if (engine == POOL)
			look_for_elf(source, directory, engine, Q7_IRAM);
	}
}

/* If only one of the IRAM and DRAM images is given and is an ELF file, it supplies both. */
static void unpack_pair(struct source *source, struct ntpb_core *core, unsigned int engine,
			unsigned int first)
{
	struct ntpb_blob *blobs = &source->firmware.blobs[engine][first];
	const char **paths = &source->paths[engine][first];
	unsigned int given = !blobs[0].data;
	struct ntpb_blob elf = blobs[given];

	if (!elf.data || (blobs[!given].data && strcmp(paths[0], paths[1]) != 0) ||
	    !is_elf_file(paths[given]))
		return;
	check(ntpb_elf_unpack(&elf, paths[given], ntpb_info(core)->arch, first, blobs));
	paths[!given] = paths[given];
}

void unpack_elf_files(struct source *source, struct ntpb_core *core)
{
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++) {
		unpack_pair(source, core, engine, NX_IRAM);
		if (!(source->flags & NEURON_TPB_UP_NO_Q7))
			unpack_pair(source, core, engine, Q7_IRAM);
	}
}

static bool has_only_q7s(const struct source *source)
{
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
		if (has_pair(source, engine, NX_IRAM))
			return false;
	return source->firmware.blobs[POOL][Q7_IRAM].data &&
	       source->firmware.blobs[POOL][Q7_IRAM + 1].data;
}

static const char *way_around(const struct source *source, struct ntpb_core *core,
			      const struct neuron_tpb_why *why)
{
	const char *const *paths = &source->paths[POOL][Q7_IRAM];

	if (has_only_q7s(source) && paths[0] == paths[1])
		return format("start the Q7s alone with 'neuron-tpb up --from %s'", paths[0]);
	if (has_only_q7s(source) && has_feature(core, NEURON_TPB_FEATURE_Q7_CONTROL))
		return format("start the Q7s alone with '%s --q7-iram %s --q7-dram %s' and '%s'",
			      "neuron-tpb load pool", paths[0], paths[1],
			      "neuron-tpb release pool");
	if (why->part >= NEURON_TPB_PART_CAM)
		return "give --no-cam";
	if (why->part >= Q7_IRAM)
		return "give --no-q7";
	if (has_only_q7s(source) && why->engine == POOL)
		return "the toolkit's nx.elf as pool_nx.elf: sunda's Q7s start only with the NX";
	return "name only the engines that you have firmware for";
}

int check_source(const struct source *source, struct ntpb_core *core, int result)
{
	const struct neuron_tpb_why *why = ntpb_error_why();
	const char *path = NULL;

	if (result < 0 && why->engine < NEURON_TPB_ENGINES && why->part < NEURON_TPB_PARTS)
		path = source->paths[why->engine][why->part];
	if (path && !source->firmware.blobs[why->engine][why->part].data)
		die(EXIT_NOT_FOUND, "%s is missing; add it, or %s", path,
		    way_around(source, core, why));
	if (path)
		die(exit_status_of(-result), "%s (the file is %s)", ntpb_error(), path);
	check(result);
	return EXIT_SUCCESS;
}
