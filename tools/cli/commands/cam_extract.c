// SPDX-License-Identifier: GPL-2.0-only
/*
 * cam extract: the CAM blobs in the user's own copy of AWS's runtime library. Public analysis of
 * its version 2.31 shows them as arrays in .rodata, named in .symtab. It gives the CAMs' names;
 * those of the tables are a guess, untested against a real copy.
 */
#include <inttypes.h>

#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "sets/blobs.h"
#include "sets/set_files.h"
#include "sets/ucode.h"

#define MAX_LISTED 64

static char *symbol_name(unsigned int arch, unsigned int engine, unsigned int part)
{
	return format("v%u_hw_decode_%s_%s_bin", arch, engine_name(engine),
		      ntpb_name(NTPB_NAMES_PART, part));
}

static bool resembles_a_blob(const struct library_symbol *symbol)
{
	static const char *const hints[] = { "hw_decode", "hwdecode", "_cam", "prof_table" };

	for (size_t i = 0; i < ARRAY_SIZE(hints); i++)
		if (strcasestr(symbol->name, hints[i]))
			return GELF_ST_TYPE(symbol->entry.st_info) == STT_OBJECT;
	return false;
}

/* What a bug report needs, so that a wrong guess can be put right */
static void list_similar_symbols(const struct library *library)
{
	size_t similar = 0;

	for (size_t i = 0; i < library->count; i++) {
		const struct library_symbol *symbol = &library->symbols[i];

		if (resembles_a_blob(symbol) && ++similar <= MAX_LISTED)
			note("saw %s, of %" PRIu64 " bytes", symbol->name, symbol->entry.st_size);
	}
	if (similar > MAX_LISTED)
		note("and %zu more like those", similar - MAX_LISTED);
	if (!similar)
		note("saw no name of a CAM or a table among %zu symbols", library->count);
}

static _Noreturn void explain_empty_library(const struct library *library)
{
	if (find_library_symbol(library, UCODE_IMAGE_EXPORT))
		die(EXIT_NOT_FOUND, "%s holds whole firmware sets; 'neuron-tpb extract' takes them",
		    library->path);
	if (library->stripped)
		die(EXIT_NOT_FOUND,
		    "%s is stripped of its symbol table; use libnrt.so as AWS ships it",
		    library->path);
	list_similar_symbols(library);
	die(EXIT_NOT_FOUND, "%s has no symbol like %s; is it libnrt.so, with Trn2 support?",
	    library->path,
	    symbol_name(NEURON_TPB_ARCH_CAYMAN, NEURON_TPB_ENGINE_PE, NEURON_TPB_PART_CAM));
}

/* An older library lacks a whole generation; a CAM without its table is useless. */
static void take_pair(const struct library *library, unsigned int arch, unsigned int engine,
		      struct set_files *set)
{
	const struct library_symbol *symbols[2];
	char *names[2];

	for (unsigned int i = 0; i < 2; i++) {
		names[i] = symbol_name(arch, engine, NEURON_TPB_PART_CAM + i);
		symbols[i] = find_library_symbol(library, names[i]);
	}
	for (unsigned int i = 0; i < 2; i++) {
		if (!symbols[i])
			continue;
		if (!symbols[!i]) {
			list_similar_symbols(library);
			die(EXIT_USAGE, "%s has %s but not %s; try 'neuron-tpb extract' on %s",
			    library->path, names[i], names[!i], UCODE_LIBRARY);
		}
		check_cam_size(names[i], NEURON_TPB_PART_CAM + i, symbols[i]->entry.st_size);
		add_to_set(set, arch, engine, NEURON_TPB_PART_CAM + i,
			   library_symbol_bytes(library, symbols[i]));
	}
	free(names[0]);
	free(names[1]);
}

static int run_cam_extract(struct args *args)
{
	struct library library;
	struct set_files set;

	begin_set(&set, args);
	open_library(&library, args->words[0], "libnrt.so");
	for (unsigned int arch = NEURON_TPB_ARCH_CAYMAN; arch <= NEURON_TPB_ARCH_MARIANA; arch++)
		for (unsigned int engine = 0; engine < NEURON_TPB_ENGINE_SP; engine++)
			take_pair(&library, arch, engine, &set);
	if (!set.count)
		explain_empty_library(&library);
	write_set(&set);
	return EXIT_SUCCESS;
}

const struct command cam_extract_commands[] = {
	{
		.name = "cam extract",
		.usage = "LIBRARY",
		.summary = "Copy the CAMs and tables of your libnrt.so into a firmware set",
		.details = "Writes DIR/neuron_tpb/ARCH/NAME/ENGINE_cam.bin and ENGINE_table.bin\n"
			   "for Cayman and Mariana, and prints their paths. The library is read,\n"
			   "never run.",
		.examples = "  neuron-tpb cam extract /opt/aws/neuron/lib/libnrt.so --set aws",
		.options = {
			{ "set", "NAME", SET_HELP },
			{ "to", "DIR", TO_HELP },
			{ "force", NULL, FORCE_HELP },
		},
		.min_words = 1,
		.max_words = 1,
		.standalone = true,
		.run = run_cam_extract,
	},
	{},
};
