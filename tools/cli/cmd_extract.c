// SPDX-License-Identifier: GPL-2.0-only
/*
 * cam extract: the CAM blobs in the user's own copy of AWS's runtime library. Public analysis of
 * its release 2.31 shows them as arrays in .rodata, named in .symtab. We have had no copy to try.
 */
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "blobs.h"
#include "core.h"
#include "input.h"
#include "output.h"
#include "report.h"

#define CAM_ARCHS   2
#define CAM_ENGINES NEURON_TPB_ENGINE_SP
#define BLOBS	    (CAM_ARCHS * CAM_ENGINES * 2)

struct blob {
	unsigned int arch, part;
	char *symbol;
	char *directory, *path;
	struct bytes bytes; /* no data until it is found */
};

struct library {
	const char *path;
	Elf *elf;
	struct blob blobs[BLOBS];
};

static void name_blobs(struct library *library, const char *root, const char *set)
{
	for (unsigned int i = 0; i < BLOBS; i++) {
		struct blob *blob = &library->blobs[i];
		unsigned int engine = i / 2 % CAM_ENGINES;

		blob->arch = NEURON_TPB_ARCH_CAYMAN + i / (2 * CAM_ENGINES);
		blob->part = NEURON_TPB_PART_CAM + i % 2;
		blob->symbol = format("v%u_hw_decode_%s_%s_bin", blob->arch, engine_name(engine),
				      ntpb_name(NTPB_NAMES_PART, blob->part));
		blob->directory = format("%s/neuron_tpb/%s/%s", root,
					 ntpb_name(NTPB_NAMES_ARCH, blob->arch), set);
		blob->path = blob_path(blob->directory, engine, blob->part);
	}
}

static _Noreturn void reject_library(const struct library *library)
{
	die(EXIT_USAGE, "%s is truncated or damaged; copy it again", library->path);
}

static void open_library(struct library *library)
{
	int fd = open(library->path, O_RDONLY | O_NONBLOCK);
	GElf_Ehdr header;
	size_t sections;

	if (fd < 0)
		die_errno("cannot open %s", library->path);
	elf_version(EV_CURRENT);
	library->elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(library->elf, &header))
		die(EXIT_USAGE, "%s is not an ELF file; give the path of libnrt.so", library->path);
	/* libelf takes section headers that lie past the end of the file for none. */
	if (elf_getshdrnum(library->elf, &sections) || (header.e_shoff && !sections))
		reject_library(library);
}

static void take_blob(const struct library *library, struct blob *blob, const GElf_Sym *symbol)
{
	GElf_Shdr section;
	uint64_t offset;
	Elf_Data *data;

	check_cam_size(blob->symbol, blob->part, symbol->st_size);
	if (!gelf_getshdr(elf_getscn(library->elf, symbol->st_shndx), &section))
		reject_library(library);
	if (section.sh_type == SHT_NOBITS)
		die(EXIT_USAGE, "%s has only debug symbols, not the data; give the library itself",
		    library->path);

	offset = symbol->st_value - section.sh_addr;
	if (offset > section.sh_size || symbol->st_size > section.sh_size - offset)
		reject_library(library);
	data = elf_getdata_rawchunk(library->elf, (int64_t)(section.sh_offset + offset),
				    symbol->st_size, ELF_T_BYTE);
	if (!data)
		reject_library(library);
	blob->bytes = (struct bytes){ data->d_buf, data->d_size };
}

static void search_symbols(struct library *library, Elf_Scn *table, const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Sym symbol;

	if (!data)
		reject_library(library);
	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(library->elf, header->sh_link, symbol.st_name);

		if (!name)
			reject_library(library);
		if (symbol.st_shndx == SHN_UNDEF || !strstr(name, "_hw_decode_"))
			continue;
		for (struct blob *blob = library->blobs; blob < library->blobs + BLOBS; blob++)
			if (!strcmp(name, blob->symbol))
				take_blob(library, blob, &symbol);
	}
}

static void find_blobs(struct library *library)
{
	bool stripped = true, found = false;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(library->elf, section));) {
		if (!gelf_getshdr(section, &header))
			reject_library(library);
		if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
			search_symbols(library, section, &header);
		stripped &= header.sh_type != SHT_SYMTAB;
	}

	/* An older library lacks a whole generation; a CAM without its table is useless. */
	for (unsigned int i = 0; i < BLOBS; i++) {
		const struct blob *blob = &library->blobs[i], *partner = &library->blobs[i ^ 1];

		if (blob->bytes.data && !partner->bytes.data)
			die(EXIT_USAGE, "%s has %s but not %s", library->path, blob->symbol,
			    partner->symbol);
		found |= !!blob->bytes.data;
	}
	if (!found && stripped)
		die(EXIT_NOT_FOUND,
		    "%s is stripped of its symbol table; use libnrt.so as AWS ships it",
		    library->path);
	if (!found)
		die(EXIT_NOT_FOUND, "%s has no symbol like %s; is it libnrt.so, with Trn2 support?",
		    library->path, library->blobs[0].symbol);
}

static bool would_replace(const struct blob *blob)
{
	struct bytes old;
	struct stat file;
	bool differs;

	if (stat(blob->path, &file))
		return false;
	if ((size_t)file.st_size != blob->bytes.size)
		return true;
	old = read_file(blob->path, blob->bytes.size);
	differs = old.size != blob->bytes.size || memcmp(old.data, blob->bytes.data, old.size) != 0;
	free(old.data);
	return differs;
}

static const char *set_option(const struct args *args)
{
	static const char allowed[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-";
	const char *set = option(args, "set") ?: "default";
	size_t length = strlen(set);

	if (!length || length >= NEURON_TPB_SET_NAME_SIZE || strspn(set, allowed) != length ||
	    *set == '.' || strstr(set, ".."))
		die(EXIT_USAGE,
		    "'%s' is not a set's name: up to %d letters, digits and ._+- with no leading or double dot",
		    set, NEURON_TPB_SET_NAME_SIZE - 1);
	return set;
}

static int run_extract(struct args *args)
{
	struct library library = { .path = args->words[0] };
	struct blob *end = library.blobs + BLOBS;
	const char *root = option(args, "to") ?: "/lib/firmware";

	if (!*root)
		die(EXIT_USAGE, "--to is empty; write . for this directory");
	name_blobs(&library, root, set_option(args));
	open_library(&library);
	find_blobs(&library);

	for (struct blob *blob = library.blobs; blob < end; blob++)
		if (blob->bytes.data && !option(args, "force") && would_replace(blob))
			die(EXIT_BUSY,
			    "%s exists and differs; choose another --set, or give --force",
			    blob->path);
	for (struct blob *blob = library.blobs; blob < end; blob++) {
		if (!blob->bytes.data)
			continue;
		make_directories(blob->directory);
		fwrite(blob->bytes.data, 1, blob->bytes.size, create_output(blob->path));
	}
	commit_outputs();
	for (struct blob *blob = library.blobs; blob < end; blob++)
		if (blob->bytes.data)
			puts(blob->path);
	return EXIT_SUCCESS;
}

const struct command extract_commands[] = {
	{
		.name = "cam extract",
		.usage = "LIBRARY",
		.summary = "Copy the CAMs and tables of your libnrt.so into a firmware set",
		.details = "Writes DIR/neuron_tpb/ARCH/NAME/ENGINE_cam.bin and ENGINE_table.bin\n"
			   "for Cayman and Mariana, and prints their paths. The library is read,\n"
			   "never run.",
		.examples = "  neuron-tpb cam extract /opt/aws/neuron/lib/libnrt.so --set aws",
		.options = {
			{ "set", "NAME", "the set to write (default: default)" },
			{ "to", "DIR", "the firmware directory (default /lib/firmware)" },
			{ "force", NULL, "replace files that differ" },
		},
		.min_words = 1,
		.max_words = 1,
		.standalone = true,
		.run = run_extract,
	},
	{},
};
