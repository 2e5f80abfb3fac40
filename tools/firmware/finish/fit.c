// SPDX-License-Identifier: MIT
/* Whether a program fits the memories, and if not, what takes the room. */
#include <stdio.h>
#include <stdlib.h>

#include "program.h"

#define SYMBOLS_SHOWN 5

static int by_falling_size(const void *left, const void *right)
{
	const Elf32_Sym *a = left, *b = right;

	return (a->st_size < b->st_size) - (a->st_size > b->st_size);
}

/* This sorts the table in place, so the program cannot be saved afterwards. */
static void show_largest(const struct program *program, unsigned int type)
{
	Elf_Scn *section = program_section(program, ".symtab");
	Elf_Data *data = elf_getdata(section, NULL);
	size_t count = data ? data->d_size / sizeof(Elf32_Sym) : 0, shown = 0;

	if (!count)
		return;
	qsort(data->d_buf, count, sizeof(Elf32_Sym), by_falling_size);
	fputs("The largest are:\n", stderr);
	for (const Elf32_Sym *symbol = data->d_buf; count-- && shown < SYMBOLS_SHOWN; symbol++) {
		if (ELF32_ST_TYPE(symbol->st_info) != type)
			continue;
		fprintf(stderr, "%10u  %s\n", symbol->st_size,
			elf_strptr(program->elf, elf32_getshdr(section)->sh_link, symbol->st_name));
		shown++;
	}
}

/* Says what is too large for @generation, and returns the type of its symbols, or STT_NOTYPE. */
static unsigned int report_excess(const struct program *program, uint32_t generation,
				  const char *kind)
{
	static const char *const owners[] = {
		[NTPB_FW_UNKNOWN] = "the largest",
		[NTPB_FW_SUNDA] = "Sunda's",
		[NTPB_FW_CAYMAN] = "Cayman's",
		[NTPB_FW_MARIANA] = "Mariana's",
	};
	const struct ntpb_fw_control *control = &program->control;
	const char *role = control->role == NTPB_FW_ROLE_NX ? "NX" : "Q7";
	uint32_t iram = NTPB_FW_IRAM_SIZE(generation ?: NTPB_FW_MARIANA);
	uint32_t dram = ntpb_fw_dram_size(control->role, generation ?: NTPB_FW_MARIANA);

	if (program->iram->d_size > iram) {
		fprintf(stderr,
			"neuron-tpb-cc: %s: %s: the code needs %zu bytes, and does not fit the %u of %s %s IRAM\n",
			program->path, kind, program->iram->d_size, iram, owners[generation], role);
		return STT_FUNC;
	}
	if (ntpb_fw_dram_needed(control) > dram) {
		fprintf(stderr,
			"neuron-tpb-cc: %s: %s: the data (%u bytes) and the stack (%u) do not fit the %u of %s %s DRAM\n",
			program->path, kind, control->heap - NTPB_FW_DRAM, control->stack_size,
			dram, owners[generation], role);
		return STT_OBJECT;
	}
	return STT_NOTYPE;
}

void check_fit(const struct program *program, bool quiet)
{
	uint32_t generation = program->control.generation;
	unsigned int type = report_excess(program, generation, "error");

	if (type != STT_NOTYPE) {
		show_largest(program, type);
		program_discard(program);
	}
	if (!generation && !quiet)
		report_excess(program, NTPB_FW_SUNDA, "note");
}
