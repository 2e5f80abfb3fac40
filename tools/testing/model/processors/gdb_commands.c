// SPDX-License-Identifier: GPL-2.0-only
/*
 * The commands of gdb's remote protocol. Q7 n is thread n + 1, with a memory of its own.
 *
 * Debian's gdb-multiarch has no little-endian Xtensa, so a Q7 passes for a 32-bit PowerPC, whose
 * stack pointer is register 1 too. gdb then unwinds by the DWARF tables, and leaves breakpoints
 * and steps to us, so it never needs to understand an instruction.
 */
#include <stdlib.h>
#include <string.h>

#include "debugger.h"

#define FAILED	    "E01"
#define ALL_THREADS (-1)

struct powerpc_registers {
	uint32_t r[32], floating_point[64], pc, others[6];
};

static struct processor *selected(struct chip *chip)
{
	return chip->debugger->thread[chip->debugger->selected].processor;
}

static void acknowledge(struct chip *chip, bool done)
{
	gdb_send(chip, done ? "OK" : FAILED);
}

static void tell_features(struct chip *chip, const char *arguments)
{
	gdb_send(chip, "PacketSize=%x;qXfer:threads:read+", GDB_PACKET_SIZE);
}

static void tell_actions(struct chip *chip, const char *arguments)
{
	gdb_send(chip, "vCont;c;C;s;S");
}

static void tell_stop(struct chip *chip, const char *arguments)
{
	debugger_stop(chip->debugger, chip->debugger->selected, GDB_SIGTRAP);
}

static void list_threads(struct chip *chip, const char *arguments)
{
	char list[SOC_Q7S * 64] = "", *end = list;

	for (unsigned int q7 = 0; q7 < SOC_Q7S; q7++)
		if (chip->debugger->thread[q7].processor)
			end += sprintf(end, "<thread id=\"%x\" name=\"q7:%u\"/>", q7 + 1, q7);
	gdb_send(chip, "l<threads>%s</threads>", list);
}

static bool is_thread(struct chip *chip, long id)
{
	return id >= 1 && id <= SOC_Q7S && chip->debugger->thread[id - 1].processor;
}

static void check_thread(struct chip *chip, const char *arguments)
{
	acknowledge(chip, is_thread(chip, strtol(arguments, NULL, 16)));
}

/* 0 means any. */
static void select_thread(struct chip *chip, const char *arguments)
{
	long id = strtol(arguments, NULL, 16);

	if (is_thread(chip, id))
		chip->debugger->selected = id - 1;
	acknowledge(chip, id <= 0 || is_thread(chip, id));
}

static void read_registers(struct chip *chip, const char *arguments)
{
	const struct xtensa *cpu = &selected(chip)->program.cpu;
	struct powerpc_registers registers = { .pc = cpu->pc };

	memcpy(registers.r, cpu->a, sizeof(cpu->a));
	gdb_send_hex(chip, "", &registers, sizeof(registers));
}

static void write_registers(struct chip *chip, const char *arguments)
{
	struct xtensa *cpu = &selected(chip)->program.cpu;
	struct powerpc_registers registers;
	bool valid = gdb_parse_hex(arguments, (uint8_t *)&registers, sizeof(registers));

	if (valid) {
		memcpy(cpu->a, registers.r, sizeof(cpu->a));
		cpu->pc = registers.pc;
	}
	acknowledge(chip, valid);
}

/* ADDRESS,SIZE; the answer may have fewer bytes. */
static void read_memory(struct chip *chip, const char *arguments)
{
	uint8_t bytes[GDB_PACKET_SIZE / 2];
	uint32_t address, size, done = 0;

	if (sscanf(arguments, "%x,%x", &address, &size) == 2)
		done = debugger_access(selected(chip), address, bytes,
				       size < sizeof(bytes) ? size : sizeof(bytes), SOC_READ);
	if (done)
		gdb_send_hex(chip, "", bytes, done);
	else
		gdb_send(chip, FAILED);
}

/* ADDRESS,SIZE:BYTES */
static void write_memory(struct chip *chip, const char *arguments)
{
	const char *data = strchr(arguments, ':');
	uint8_t bytes[GDB_PACKET_SIZE / 2];
	uint32_t address, size;
	bool valid = data && sscanf(arguments, "%x,%x", &address, &size) == 2 &&
		     size <= sizeof(bytes) && gdb_parse_hex(data + 1, bytes, size);

	acknowledge(chip, valid && debugger_access(selected(chip), address, bytes, size,
						   SOC_WRITE) == size);
}

static void set_breakpoint(struct chip *chip, const char *arguments)
{
	acknowledge(chip,
		    debugger_set_breakpoint(chip->debugger, strtoul(arguments, NULL, 16), true));
}

static void clear_breakpoint(struct chip *chip, const char *arguments)
{
	acknowledge(chip,
		    debugger_set_breakpoint(chip->debugger, strtoul(arguments, NULL, 16), false));
}

/* ";ACTION[:THREAD]" repeated, and a thread takes its first match. C and S pass a signal on. */
static void resume(struct chip *chip, const char *arguments)
{
	struct debugger *debugger = chip->debugger;

	for (const char *item = arguments; item && item[0] && item[1];
	     item = strchr(item + 1, ';')) {
		enum thread_action action = strchr("sS", item[1]) ? THREAD_STEP : THREAD_CONTINUE;
		const char *after = item + 1 + strcspn(item + 1, ":;");
		long id = *after == ':' ? strtol(after + 1, NULL, 16) : ALL_THREADS;

		if (id == ALL_THREADS)
			debugger->newcomers = action;
		for (unsigned int q7 = 0; q7 < SOC_Q7S; q7++) {
			struct debug_thread *thread = &debugger->thread[q7];

			if (thread->processor && thread->action == THREAD_HOLD &&
			    (id == ALL_THREADS || id == q7 + 1))
				debugger_direct(thread, action, strchr("CS", item[1]));
		}
	}
	debugger_resume(debugger);
}

static void detach(struct chip *chip, const char *arguments)
{
	acknowledge(chip, true);
	debugger_let_go(chip->debugger);
}

static const struct command {
	const char *prefix;
	void (*execute)(struct chip *chip, const char *arguments);
} commands[] = {
	{ "qSupported", tell_features },
	{ "qXfer:threads:read::0,", list_threads },
	{ "vCont?", tell_actions },
	{ "vCont", resume },
	{ "?", tell_stop },
	{ "T", check_thread },
	{ "Hg", select_thread },
	{ "g", read_registers },
	{ "G", write_registers },
	{ "m", read_memory },
	{ "M", write_memory },
	{ "Z0,", set_breakpoint },
	{ "z0,", clear_breakpoint },
	{ "D", detach },
	{ NULL },
};

/* An empty answer tells gdb that a command is unknown. */
void gdb_execute(struct chip *chip, const char *text)
{
	const struct command *command = commands;
	bool sets_or_clears = *text == 'Z' || *text == 'z';

	while (command->prefix && strncmp(text, command->prefix, strlen(command->prefix)))
		command++;
	if (!command->prefix)
		gdb_send(chip, "%s", "");
	else if (chip->debugger->tpb)
		command->execute(chip, text + strlen(command->prefix));
	else if (command->execute == resume) /* the TPB has been reset meanwhile */
		gdb_send(chip, "X%02x", GDB_SIGKILL);
	else
		acknowledge(chip, sets_or_clears);
}
