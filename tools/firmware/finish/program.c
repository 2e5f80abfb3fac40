// SPDX-License-Identifier: MIT
/* Reading the ELF, and writing it back. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the program's words are read in the host's byte order"
#endif

/* Nothing stays that make would take for up to date, or that somebody could load. */
void program_discard(const struct program *program)
{
	unlink(program->path);
	exit(EXIT_FAILURE);
}

void program_refuse(const struct program *program, const char *format, ...)
{
	va_list arguments;

	fprintf(stderr, "neuron-tpb-cc: %s: ", program->path);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	program_discard(program);
}

Elf_Scn *program_section(const struct program *program, const char *name)
{
	size_t names = elf32_getehdr(program->elf)->e_shstrndx;
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(program->elf, section))) {
		const char *found = elf_strptr(program->elf, names,
					       elf32_getshdr(section)->sh_name);

		if (found && !strcmp(found, name))
			break;
	}
	return section;
}

/* Returns NULL unless the section has contents, and is at @address. */
static Elf_Data *memory_at(const struct program *program, const char *name, uint32_t address)
{
	Elf_Scn *section = program_section(program, name);
	Elf_Data *data = elf_getdata(section, NULL);

	return data && data->d_buf && elf32_getshdr(section)->sh_addr == address ? data : NULL;
}

void program_open(struct program *program, const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	const Elf_Data *dram;

	*program = (struct program){ .path = path };
	if (fd < 0)
		program_refuse(program, "%s", strerror(errno));
	elf_version(EV_CURRENT);
	program->elf = elf_begin(fd, ELF_C_RDWR, NULL);
	if (!elf32_getehdr(program->elf) || !elf32_getphdr(program->elf))
		program_refuse(program, "the linker did not write an ELF program");
	elf_flagelf(program->elf, ELF_C_SET, ELF_F_LAYOUT);

	program->text = program_section(program, ".text");
	program->iram = memory_at(program, ".text", 0);
	dram = memory_at(program, ".data", NTPB_FW_DRAM);
	if (dram && dram->d_size >= NTPB_FW_CONTROL_OFFSET + sizeof(program->control))
		memcpy(&program->control, (char *)dram->d_buf + NTPB_FW_CONTROL_OFFSET,
		       sizeof(program->control));
	if (program->control.mark != NTPB_FW_MARK)
		program_refuse(program, "no start-up code; drop -nostdlib and -nostartfiles");
	if (!program->iram || elf32_getphdr(program->elf)->p_memsz != program->iram->d_size)
		program_refuse(program, "IRAM must hold .text, at 0, and no other section");
}

/* The code moves to the end of the file, where there is room. The linker put the headers last. */
void program_grow_iram(struct program *program, size_t size)
{
	const Elf32_Ehdr *header = elf32_getehdr(program->elf);
	Elf32_Shdr *section = elf32_getshdr(program->text);
	Elf32_Phdr *segment = elf32_getphdr(program->elf);
	size_t end = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	void *bytes = calloc(1, size);

	if (!bytes)
		program_refuse(program, "%s", strerror(errno));
	program->iram->d_buf = memcpy(bytes, program->iram->d_buf, program->iram->d_size);
	program->iram->d_size = size;

	section->sh_offset = (end + segment->p_align - 1) / segment->p_align * segment->p_align;
	section->sh_size = size;
	segment->p_offset = section->sh_offset;
	segment->p_filesz = size;
	segment->p_memsz = size;
}

void program_save(struct program *program)
{
	/* Whatever has not been read yet would be lost when its place in the file is filled. */
	for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));)
		elf_getdata(section, NULL);
	elf_flagelf(program->elf, ELF_C_SET, ELF_F_DIRTY);
	if (elf_update(program->elf, ELF_C_WRITE) < 0)
		program_refuse(program, "cannot write: %s", elf_errmsg(-1));
}
