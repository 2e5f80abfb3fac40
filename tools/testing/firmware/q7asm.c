// SPDX-License-Identifier: GPL-2.0-only
/* q7asm [SOURCE] >IMAGE: assembles a Q7 DRAM image for the model's firmware stand-in. */
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

#define SMALLEST_DRAM 0x10000
#define ROOM_FOR_OPS  (SMALLEST_DRAM - sizeof(struct standin_q7_header))
#define MAX_OPS	      (ROOM_FOR_OPS / sizeof(struct standin_q7_op))
#define COUNT(array)  (sizeof(array) / sizeof(*(array)))

/* Operands: D a register, A and B sums, N a number, L a label. */
static const struct {
	const char *name, *operands;
	enum standin_q7_code code;
} mnemonics[] = {
	{ "end", "", Q7_END },
	{ "set", "DA", Q7_ADD },
	{ "add", "DAB", Q7_ADD },
	{ "mul", "DAB", Q7_MUL },
	{ "and", "DAB", Q7_AND },
	{ "load", "DA", Q7_LOAD },
	{ "store", "AB", Q7_STORE },
	{ "translate", "DA", Q7_TRANSLATE },
	{ "load_soc", "DA", Q7_LOAD_SOC },
	{ "store_soc", "AB", Q7_STORE_SOC },
	{ "copy", "ABN", Q7_COPY },
	{ "fill", "ABN", Q7_FILL },
	{ "search", "DABN", Q7_SEARCH },
	{ "post", "AB", Q7_POST },
	{ "wait", "AB", Q7_WAIT },
	{ "wait_start", "", Q7_WAIT_START },
	{ "delay", "A", Q7_DELAY },
	{ "window", "NAB", Q7_WINDOW },
	{ "jump", "L", Q7_JUMP_EQ },
	{ "jeq", "ABL", Q7_JUMP_EQ },
	{ "jne", "ABL", Q7_JUMP_NE },
	{ "jlt", "ABL", Q7_JUMP_LT },
	{ "loop", "DL", Q7_LOOP },
};

static const char *const registers[Q7_REGS] = {
	"r0", "r1", "r2",  "r3",    "r4",	 "r5",	    "r6",   "r7",
	"r8", "r9", "r10", "guard", "neighbour", "evt_sem", "sbuf", "prid",
};

struct label {
	char *name;
	unsigned int op, line;
};

static struct standin_q7_op ops[MAX_OPS];
static struct label labels[MAX_OPS], jumps[MAX_OPS];
static unsigned int op_count, label_count, jump_count, line;

static _Noreturn void refuse(const char *why, const char *text)
{
	errx(1, "line %u: %s: '%s'", line, why, text);
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

static int find_register(const char *name)
{
	for (int i = 0; i < Q7_REGS; i++)
		if (!strcasecmp(name, registers[i]))
			return i;
	return -1;
}

static uint64_t parse_number(const char *text, uint64_t max)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*text) || *end)
		refuse("not a number or a register that fits here", text);
	if (errno || value > max)
		refuse("too large", text);
	return value;
}

static void parse_sum(char *text, uint8_t *reg, uint64_t *constant)
{
	char sign = '+';

	if (*text == '-')
		sign = *text++;
	while (sign) {
		char *end = text + strcspn(text, "+-");
		char next_sign = *end;
		const char *term;

		*end = '\0';
		term = trim(text);
		if (sign == '+' && !*reg && find_register(term) >= 0)
			*reg = find_register(term);
		else if (sign == '+')
			*constant += parse_number(term, UINT64_MAX);
		else
			*constant -= parse_number(term, UINT64_MAX);
		sign = next_sign;
		text = end + 1;
	}
}

static struct label label_here(const char *name)
{
	struct label label = { strdup(name), op_count, line };

	if (!label.name)
		err(1, "line %u", line);
	return label;
}

static const struct label *find_label(const char *name)
{
	for (unsigned int i = 0; i < label_count; i++)
		if (!strcasecmp(name, labels[i].name))
			return &labels[i];
	return NULL;
}

static void parse_operand(struct standin_q7_op *op, char kind, char *text)
{
	switch (kind) {
	case 'D':
		if (find_register(text) <= 0)
			refuse("not a register that can be written", text);
		op->d = find_register(text);
		break;
	case 'A':
		parse_sum(text, &op->a, &op->x);
		break;
	case 'B':
		parse_sum(text, &op->b, &op->y);
		break;
	case 'N':
		op->n = parse_number(text, UINT32_MAX);
		break;
	default:
		jumps[jump_count++] = label_here(text);
	}
}

static void parse_operation(char *text)
{
	const char *name = strsep(&text, " \t");
	size_t i = 0;

	while (i < COUNT(mnemonics) && strcasecmp(name, mnemonics[i].name))
		i++;
	if (i == COUNT(mnemonics))
		refuse("no such operation", name);
	if (op_count + 1 == MAX_OPS)
		refuse("the image is full", name);
	ops[op_count].code = mnemonics[i].code;
	for (const char *kind = mnemonics[i].operands; *kind; kind++) {
		if (!text)
			refuse("too few operands", name);
		parse_operand(&ops[op_count], *kind, trim(strsep(&text, ",")));
	}
	if (text)
		refuse("too many operands", name);
	op_count++;
}

static void parse_line(char *text)
{
	text[strcspn(text, "#")] = '\0';
	if (strchr(text, ':')) {
		const char *name = trim(strsep(&text, ":"));

		if (find_label(name))
			refuse("the label is defined twice", name);
		if (label_count == MAX_OPS)
			refuse("too many labels", name);
		labels[label_count++] = label_here(name);
	}
	text = trim(text);
	if (*text)
		parse_operation(text);
}

static void resolve_jumps(void)
{
	for (const struct label *jump = jumps; jump < jumps + jump_count; jump++) {
		const struct label *target = find_label(jump->name);

		line = jump->line;
		if (!target)
			refuse("no such label", jump->name);
		ops[jump->op].n = target->op;
	}
}

int main(int argc, char **argv)
{
	struct standin_q7_header header = { .sentinel = STANDIN_SENTINEL,
					    .magic = STANDIN_Q7_MAGIC };
	char *text = NULL;
	size_t size;

	if (argc > 2 || (argc == 2 && argv[1][0] == '-') || isatty(STDOUT_FILENO))
		errx(2, "usage: q7asm [SOURCE] >IMAGE");
	if (argc == 2 && !freopen(argv[1], "r", stdin))
		err(1, "%s", argv[1]);
	for (line = 1; getline(&text, &size, stdin) >= 0; line++)
		parse_line(text);
	if (ferror(stdin))
		err(1, "cannot read the source");
	free(text);
	resolve_jumps();

	/* The zeroed operation behind the last one is Q7_END. */
	fwrite(&header, sizeof(header), 1, stdout);
	fwrite(ops, sizeof(*ops), op_count + 1, stdout);
	if (fflush(stdout) || ferror(stdout))
		err(1, "cannot write the image");
	return 0;
}
