// SPDX-License-Identifier: GPL-2.0-only
/*
 * generate SEED: prints a random program in assembler, which writes out every result that it
 * computes and every way that it branches. It has each instruction of the safe subset that a
 * Linux process may execute.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS	  4000
#define CONSTANTS 256
#define SCRATCH	  1024 /* bytes; the largest offset */

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/*
 * In a pattern, D is the register whose value is written out afterwards, and R any register.
 * B is the same register each time, and L points into the log. <A B C> is a number from A to B
 * in steps of C, {x|y} one of these texts, and @ the number of the step.
 *
 * A right shift never comes with a SAR of 32, where QEMU's result depends on how it has
 * translated the code, nor any shift with more, which is undefined.
 */
static const char *const operations[] = {
	"{add|add.n|addx2|addx4|addx8|sub|subx2|subx4|subx8} D, R, R",
	"{and|or|xor|mull|mul16s|mul16u} D, R, R",
	"{moveqz|movnez|movltz|movgez} D, R, R",
	"{neg|abs|mov.n|nsa|nsau} D, R",
	"addi D, R, <-128 127 1>",
	"addi.n D, R, {-1|<1 15 1>}",
	"addmi D, R, <-32768 32512 256>",
	"movi D, <-2048 2047 1>",
	"movi.n D, <-32 95 1>",
	"extui D, R, <0 16 1>, <1 16 1>",
	"extui D, R, <17 31 1>, 1",
	"slli D, R, <1 31 1>",
	"srli D, R, <0 15 1>",
	"srai D, R, <0 31 1>",
	"{ssl|ssa8b} R; {sll D, R|src D, R, R|rsr.sar D}",
	"{ssr R|ssa8l R|ssai <0 31 1>}; {srl D, R|sra D, R|src D, R, R|rsr.sar D}",
	"{ssai <0 31 1>|ssr R|ssa8l R}; sll D, R",
	"movi B, <1 31 1>; ssl B; {srl|sra} D, R",
	"wsr.sar R; {rsr.sar|xsr.sar} D; rsr.sar R",
	"l32r B, scratch_address; l8ui D, B, <0 255 1>",
	"l32r B, scratch_address; {l16ui|l16si} D, B, <0 510 2>",
	"l32r B, scratch_address; {l32i D, B, <0 1020 4>|l32i.n D, B, <0 60 4>}",
	"l32r B, scratch_address; s8i D, B, <0 255 1>",
	"l32r B, scratch_address; s16i D, B, <0 510 2>",
	"l32r B, scratch_address; {s32i D, B, <0 1020 4>|s32i.n D, B, <0 60 4>}",
	"{memw|extw|excw|isync|rsync|esync|dsync|nop|nop.n}",
	"call0 1f; j 2f; .align 4; 1: mov.n D, a0; {ret|ret.n}; 2:",
	"j 2f; .align 4; 1: j 3f; 2: call0 1b; 3: mov.n D, a0",
	".literal there@, 1f; l32r B, there@; {jx|callx0} B; .align 4; ill; ill.n; ill; 1: mov.n D, a0",
};

/* Each is followed by a label. */
static const char *const branches[] = {
	"{beq|bne|blt|bge|bltu|bgeu} R, R,",
	"{bany|bnone|ball|bnall|bbc|bbs} R, R,",
	"{bbci|bbsi} R, <0 31 1>,",
	"{beqi|bnei|blti|bgei} D, {-1|<1 8 1>|<1 8 1>|10|12|16|32|64|128|256},",
	"{bltui|bgeui} D, {32768|65536|<2 8 1>|<2 8 1>|10|12|16|32|64|128|256},",
	"{beqz|bnez|bltz|bgez} D,",
};

static const char prologue[] = ".literal_position\n"
			       ".global main\n"
			       ".align 4\n"
			       "main:\n"
			       ".begin no-transform\n";

static unsigned int log_register, result, base, step;

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static unsigned int any_register(void)
{
	unsigned int number = below(15);

	return number + (number >= log_register);
}

/* Comparisons and shifts go wrong at the edges, which even chances would hardly meet. */
static uint32_t interesting_value(void)
{
	switch (below(4)) {
	case 0:
		return below(20) - 3;
	case 1:
		return (1u << below(32)) + below(3) - 1;
	case 2:
		return -(1u << below(32));
	default:
		return random() ^ random() << 16;
	}
}

static void expand(const char *pattern, const char *end);

/* These two return their pattern's last character. */
static const char *expand_choice(const char *pattern)
{
	const char *end = strchr(pattern, '}'), *chosen = pattern + 1;
	unsigned int seen = 1;

	for (const char *at = chosen; at < end; at++)
		if (*at == '|' && !below(++seen))
			chosen = at + 1;
	expand(chosen, strpbrk(chosen, "|}"));
	return end;
}

static const char *expand_number(const char *pattern)
{
	char *end;
	long first = strtol(pattern + 1, &end, 10);
	long last = strtol(end, &end, 10);
	long stride = strtol(end, &end, 10);

	printf("%ld", first + below((last - first) / stride + 1) * stride);
	return end;
}

static void expand(const char *pattern, const char *end)
{
	for (; pattern < end; pattern++) {
		if (*pattern == '{')
			pattern = expand_choice(pattern);
		else if (*pattern == '<')
			pattern = expand_number(pattern);
		else if (*pattern == '@')
			printf("%u", step);
		else if (*pattern == 'D' || *pattern == 'B')
			printf("a%u", *pattern == 'D' ? result : base);
		else if (*pattern == 'L')
			printf("a%u", log_register);
		else if (*pattern == 'R')
			printf("a%u", any_register());
		else
			putchar(*pattern);
	}
}

static void emit(const char *pattern)
{
	expand(pattern, strchr(pattern, '\0'));
}

static void log_result(void)
{
	emit("\ns32i.n D, L, 0; addi.n L, L, 4\n");
}

/* The log gets an entry on only one of the two ways. */
static void emit_branch(void)
{
	const char *branch = branches[below(COUNT(branches))];

	switch (below(8)) {
	case 0:
		emit("{beqz.n|bnez.n} D, 1f");
		log_result();
		emit("j 1f; .skip <1 52 1>; 1:\n");
		break;
	case 1:
	case 2:
		emit("j 2f; 1:");
		log_result();
		emit("j 3f; .skip <1 100 1>; 2: ");
		emit(branch);
		emit(" 1b; 3:\n");
		break;
	default:
		emit(branch);
		emit(" 1f");
		log_result();
		emit(below(8) ? "1:\n" : "j 1f; .skip <1 116 1>; 1:\n");
	}
}

static void emit_step(void)
{
	result = any_register();
	base = any_register();
	if (below(2))
		printf("l32r a%u, constants + %u\n", result, 4 * below(CONSTANTS));
	if (!below(4)) {
		emit_branch();
		return;
	}
	emit(operations[below(COUNT(operations))]);
	log_result();
}

static void emit_words(unsigned int count)
{
	while (count--)
		printf(".word 0x%x\n", interesting_value());
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: generate SEED");
	srandom(strtoul(argv[1], NULL, 10));
	log_register = 1 + below(15);

	/* So that a wrong offset reads something else, and does not leave DRAM. */
	printf(".data\n.skip %u\nscratch:\n", SCRATCH);
	emit_words(SCRATCH / 4);
	printf("log: .skip %u\n", 4 * STEPS);
	puts(".text\n.align 4\nscratch_address: .word scratch\nlog_address: .word log\nconstants:");
	emit_words(CONSTANTS);
	fputs(prologue, stdout);
	for (unsigned int i = 0; i < 16; i++)
		printf("l32r a%u, constants + %u\n", i, 4 * i);
	emit("l32r L, log_address\n");
	for (step = 0; step < STEPS; step++)
		emit_step();
	emit(".end no-transform\nmov a3, L; movi a2, scratch; sub a3, a3, a2\n");
	puts("call0 write_out; movi a2, 0; j exit_process");
	return 0;
}
