// SPDX-License-Identifier: MIT
/* The instructions that the compiler's core and the chip's processors have in common. */
#include <elfutils/libdwfl.h>
#include <stdio.h>

#include "program.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define MOST_COMPLAINTS	  20

struct pattern {
	uint32_t mask, match;
	const char *name;
};

/* The first match counts. A pattern without a name is safe. */
static const struct pattern patterns[] = {
	{ 0xffffff, 0x000000, NULL }, /* ill */
	{ 0xffffff, 0x000080, NULL }, /* ret */
	{ 0xfff0ff, 0x0000a0, NULL }, /* jx */
	{ 0xfff0ff, 0x0000c0, NULL }, /* callx0 */
	{ 0xffffcf, 0x002000, NULL }, /* isync, rsync, esync, dsync */
	{ 0xffffff, 0x002080, NULL }, /* excw */
	{ 0xffffef, 0x0020c0, NULL }, /* memw, extw */
	{ 0xffffff, 0x0020f0, NULL }, /* nop */
	{ 0xfff00f, 0x004000, NULL }, /* break */
	{ 0xff000f, 0x100000, NULL }, /* and */
	{ 0xef000f, 0x200000, NULL }, /* or, xor */
	{ 0xffc0ff, 0x400000, NULL }, /* ssr, ssl, ssa8l, ssa8b */
	{ 0xfff0ef, 0x404000, NULL }, /* ssai */
	{ 0xffe00f, 0x40e000, NULL }, /* nsa, nsau */
	{ 0xff0e0f, 0x600000, NULL }, /* neg, abs */
	{ 0x8f000f, 0x800000, NULL }, /* add, sub, and their scaled forms */
	{ 0xcf000f, 0x010000, NULL }, /* slli, srai */
	{ 0xff000f, 0x410000, NULL }, /* srli */
	{ 0xff000f, 0x810000, NULL }, /* src */
	{ 0xdf0f0f, 0x910000, NULL }, /* srl, sra */
	{ 0xff00ff, 0xa10000, NULL }, /* sll */
	{ 0xef000f, 0xc10000, NULL }, /* mul16u, mul16s */
	{ 0xff000f, 0x820000, NULL }, /* mull */
	{ 0xcf000f, 0x830000, NULL }, /* moveqz, movnez, movltz, movgez */
	{ 0x0e000f, 0x040000, NULL }, /* extui */
	{ 0x00000f, 0x000001, NULL }, /* l32r */
	{ 0x00a00f, 0x000002, NULL }, /* l8ui, l16ui, s8i, s16i */
	{ 0x00b00f, 0x002002, NULL }, /* l32i, s32i */
	{ 0x00f00f, 0x009002, NULL }, /* l16si */
	{ 0x00f00f, 0x00a002, NULL }, /* movi */
	{ 0x00e00f, 0x00c002, NULL }, /* addi, addmi */
	{ 0x00000f, 0x000004, NULL }, /* const16 */
	{ 0x00003f, 0x000005, NULL }, /* call0 */
	{ 0x0000ff, 0x000036, "entry" },    { 0x0000ff, 0x000076, "a loop or a branch on a flag" },
	{ 0x00000e, 0x000006, NULL }, /* j, and the other branches */
	{ 0x00000c, 0x000008, NULL }, /* l32i.n, s32i.n, add.n, addi.n */
	{ 0x00000f, 0x00000c, NULL }, /* movi.n, beqz.n, bnez.n */
	{ 0x00f00f, 0x00000d, NULL }, /* mov.n */
	{ 0x00ffff, 0x00f00d, NULL }, /* ret.n */
	{ 0x00f0ff, 0x00f02d, NULL }, /* break.n */
	{ 0x00ffff, 0x00f03d, NULL }, /* nop.n */
	{ 0x00ffff, 0x00f06d, NULL }, /* ill.n */

	{ 0xffffff, 0x003000, "rfe" },	    { 0xffffff, 0x003200, "rfde" },
	{ 0xfff0ff, 0x003010, "rfi" },	    { 0xffffff, 0x005000, "syscall" },
	{ 0xffffff, 0x005100, "simcall" },  { 0xfff00f, 0x006000, "rsil" },
	{ 0xfff0ff, 0x007000, "waiti" },    { 0xfff00f, 0x406000, "rer" },
	{ 0xfff00f, 0x407000, "wer" },	    { 0xff000f, 0x500000, "a TLB or MPU instruction" },
	{ 0xff000f, 0xa20000, "muluh" },    { 0xff000f, 0xb20000, "mulsh" },
	{ 0xff000f, 0xc20000, "quou" },	    { 0xff000f, 0xd20000, "quos" },
	{ 0xff000f, 0xe20000, "remu" },	    { 0xff000f, 0xf20000, "rems" },
	{ 0xff000f, 0x230000, "sext" },	    { 0xcf000f, 0x430000, "min or max" },
	{ 0x00f00f, 0x00e002, "s32c1i" },   { 0x00000f, 0x000005, "a windowed call" },
	{ 0x00000e, 0x00000e, "a bundle" }, { 0x000000, 0x000000, "an instruction" },
};

static const struct pattern special_accesses[] = {
	{ 0xff000f, 0x030000, "rsr" },
	{ 0xff000f, 0x130000, "wsr" },
	{ 0xff000f, 0x610000, "xsr" },
};

/* SAR, WB, CONFIGID0, EPC, CONFIGID1, MS, PS, VECBASE, EXCCAUSE, CCOUNT, PRID, EXCVADDR, ISL */
static const uint8_t safe_registers[] = {
	3, 72, 176, 177, 208, 229, 230, 231, 232, 234, 235, 238, 248,
};

static const struct pattern *match(const struct pattern *table, size_t count, uint32_t word)
{
	for (size_t i = 0; i < count; i++)
		if ((word & table[i].mask) == table[i].match)
			return &table[i];
	return NULL;
}

/* Returns false if the instruction is safe, and else says in @name what it is. */
static bool name_unsafe(uint32_t word, char *name, size_t size)
{
	const struct pattern *found = match(special_accesses, ARRAY_SIZE(special_accesses), word);
	uint8_t special = word >> 8;

	if (found) {
		for (size_t i = 0; i < ARRAY_SIZE(safe_registers); i++)
			if (special == safe_registers[i])
				return false;
		snprintf(name, size, "%s on special register %u", found->name, special);
		return true;
	}

	found = match(patterns, ARRAY_SIZE(patterns), word);
	if (found->name)
		snprintf(name, size, "%s", found->name);
	return found->name;
}

static Dwfl_Module *open_debug_info(const char *path)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = dwfl_build_id_find_debuginfo };

	return dwfl_report_elf(dwfl_begin(&callbacks), path, path, -1, 0, false);
}

static void complain(const struct program *program, Dwfl_Module *module,
		     const struct instruction *instruction, const char *name)
{
	const char *function = dwfl_module_addrname(module, instruction->address);
	Dwfl_Line *source = dwfl_module_getsrc(module, instruction->address);
	int line = 0;
	const char *file = dwfl_lineinfo(source, NULL, &line, NULL, NULL, NULL);

	if (file)
		fprintf(stderr, "%s:%d: ", file, line);
	else
		fprintf(stderr, "%s: ", program->path);
	fprintf(stderr, "error: %s (0x%06x at 0x%x, in %s) is outside the safe subset\n", name,
		instruction->word, instruction->address, function ?: "no known function");
}

void check_subset(const struct program *program, const struct instruction *list, size_t count)
{
	Dwfl_Module *module = NULL;
	size_t unsafe = 0;
	char name[40];

	for (size_t i = 0; i < count; i++) {
		if (!name_unsafe(list[i].word, name, sizeof(name)) || unsafe++ >= MOST_COMPLAINTS)
			continue;
		module = module ?: open_debug_info(program->path);
		complain(program, module, &list[i], name);
	}
	if (unsafe)
		program_refuse(program, "unsafe instructions: %zu; see --any-instruction", unsafe);
}
