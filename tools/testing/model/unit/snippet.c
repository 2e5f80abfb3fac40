// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "snippet.h"

#define ASSEMBLE "xtensa-lx106-elf-gcc -nostdlib -Wl,-Ttext=0,-e0,--oformat=binary -x assembler -"

/* The assembler knows neither const16 nor these special registers. */
static const char macros[] = ".begin no-transform\n"
			     ".macro li n, value\n"
			     ".byte \\n << 4 | 4, (\\value) >> 16 & 0xff, (\\value) >> 24 & 0xff\n"
			     ".byte \\n << 4 | 4, (\\value) & 0xff, (\\value) >> 8 & 0xff\n"
			     ".endm\n"
			     ".macro wsrn number, n\n"
			     ".byte \\n << 4, \\number, 0x13\n"
			     ".endm\n";

static unsigned int loaded_core;

static size_t assemble(const char *text, uint32_t *code, size_t room)
{
	char path[] = "snippet.XXXXXX", command[160];
	FILE *file;
	size_t size;

	close(mkstemp(path));
	snprintf(command, sizeof(command), ASSEMBLE " -o %s", path);
	file = popen(command, "w");
	if (!file || fprintf(file, "%s%s\n.end no-transform\n", macros, text) < 0 || pclose(file))
		errx(1, "the assembler refuses: %s", text);
	file = fopen(path, "r");
	if (!file)
		err(1, "%s", path);
	size = fread(code, 1, room, file);
	fclose(file);
	unlink(path);
	return size;
}

/* The model's "fill" would also take its time over SBUF. */
static void clear(uint32_t offset, uint32_t size)
{
	memset(&AT(board.chip.tpb[at->tpb].slot, offset % 0x4000000), 0, size);
}

void load_bare(unsigned int core, const char *text)
{
	bool sunda = board.config.arch == SOC_SUNDA;
	uint32_t code[0x100] = { 0 };
	size_t size = assemble(text, code, sizeof(code));

	chip_reset(&board.chip);
	clear(at->slot, 0x1000);
	clear(at->pool + 0x20000, sunda ? 0x24000 : 0x30000);
	for (unsigned int other = 0; other <= NX; other++) {
		if (other < NX) {
			clear(Q7_IRAM(other), sunda ? 0x10000 : 0x20000);
			clear(Q7_IMAGE(other), sunda ? 0x10000 : 0x40000);
		}
		if (other != core)
			put(dram_of(other), STANDIN_SENTINEL);
	}
	set_boot_values();
	if (!sunda)
		put(POOL_REG(0x4000), 0x7ffd);
	put_words(iram_of(core), code, size);
	set_window(0, 0x1, 0x80000000, at->sbuf);
	set_window(1, 0x1, 0x84000000, at->pool_soc - (at->pool - at->evt_sem) - 0x700000);
	loaded_core = core;
}

void load_snippet(unsigned int core, const char *text)
{
	char *whole;

	if (asprintf(&whole,
		     "j 8f; .org 6; 7: j 7b; .org 60; 7: j 7b\n"
		     "8: movi a0, 0; wsrn 72, 0; wsrn 229, 0\n"
		     "li 10, 0x80000; li 11, %#x; li 12, 0x80000000; li 13, 0x84701800\n"
		     "j 8f; .org %d; 8: %s\n7: j 7b",
		     board.config.arch == SOC_SUNDA ? 0x100000 : 0x4000000, SNIPPET_START,
		     text) < 0)
		err(1, "asprintf");
	load_bare(core, whole);
	free(whole);
}

const struct xtensa *start_snippet(void)
{
	unsigned int owner = loaded_core == NX ? POOL : ENGINES + loaded_core;

	release_q7s();
	return &board.chip.tpb[at->tpb].processor[owner].program.cpu;
}

const struct xtensa *run_snippet(unsigned int core, const char *text)
{
	const struct xtensa *cpu;

	load_snippet(core, text);
	cpu = start_snippet();
	run_until_idle();
	return cpu;
}
