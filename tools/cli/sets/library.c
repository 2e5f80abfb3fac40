// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <string.h>

#include "base/report.h"
#include "sets/library.h"

static _Noreturn void reject_library(const struct library *library)
{
	die(EXIT_USAGE, "%s is truncated or damaged; copy it again", library->path);
}

static void add_symbols(struct library *library, Elf_Scn *table, const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(table, NULL);
	struct library_symbol symbol, *symbols;

	if (!data)
		reject_library(library);
	symbols = allocate(library->count + data->d_size / sizeof(Elf32_Sym), sizeof(symbol));
	if (library->count)
		memcpy(symbols, library->symbols, library->count * sizeof(symbol));
	free(library->symbols);
	library->symbols = symbols;

	for (int i = 0; gelf_getsym(data, i, &symbol.entry); i++) {
		symbol.name = elf_strptr(library->elf, header->sh_link, symbol.entry.st_name);
		if (!symbol.name)
			reject_library(library);
		if (symbol.entry.st_shndx != SHN_UNDEF)
			symbols[library->count++] = symbol;
	}
}

void open_library(struct library *library, const char *path, const char *expected)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	GElf_Ehdr header;
	size_t sections;

	if (fd < 0)
		die_errno("cannot open %s", path);
	elf_version(EV_CURRENT);
	*library = (struct library){ path, elf_begin(fd, ELF_C_READ, NULL), .stripped = true };
	if (!gelf_getehdr(library->elf, &header))
		die(EXIT_USAGE, "%s is not an ELF file; give the path of %s", path, expected);
	/* libelf takes section headers that lie past the end of the file for none. */
	if (elf_getshdrnum(library->elf, &sections) || (header.e_shoff && !sections))
		reject_library(library);

	for (Elf_Scn *section = NULL; (section = elf_nextscn(library->elf, section));) {
		GElf_Shdr about;

		if (!gelf_getshdr(section, &about))
			reject_library(library);
		if (about.sh_type == SHT_SYMTAB || about.sh_type == SHT_DYNSYM)
			add_symbols(library, section, &about);
		library->stripped &= about.sh_type != SHT_SYMTAB;
	}
}

const struct library_symbol *find_library_symbol(const struct library *library, const char *name)
{
	for (size_t i = 0; i < library->count; i++)
		if (!strcmp(library->symbols[i].name, name))
			return &library->symbols[i];
	return NULL;
}

struct bytes library_symbol_bytes(const struct library *library,
				  const struct library_symbol *symbol)
{
	const GElf_Sym *entry = &symbol->entry;
	GElf_Shdr section;
	uint64_t offset;
	Elf_Data *data;

	if (!gelf_getshdr(elf_getscn(library->elf, entry->st_shndx), &section))
		reject_library(library);
	if (section.sh_type == SHT_NOBITS)
		die(EXIT_USAGE, "%s has only debug symbols, not the data; give the library itself",
		    library->path);

	offset = entry->st_value - section.sh_addr;
	if (offset > section.sh_size || entry->st_size > section.sh_size - offset)
		reject_library(library);
	data = elf_getdata_rawchunk(library->elf, (int64_t)(section.sh_offset + offset),
				    entry->st_size, ELF_T_BYTE);
	if (!data)
		reject_library(library);
	return (struct bytes){ data->d_buf, data->d_size };
}
