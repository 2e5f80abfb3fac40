/* SPDX-License-Identifier: GPL-2.0-only */
/* A debugger's hold on the Q7s of one TPB: the first to be released with a program. */
#ifndef MODEL_DEBUGGER_H
#define MODEL_DEBUGGER_H

#include "processor.h"

#define GDB_PACKET_SIZE 4096

struct chip;

/* gdb's own numbers, which are not the host's */
enum gdb_signal {
	GDB_NO_SIGNAL = 0,
	GDB_SIGINT = 2,
	GDB_SIGILL = 4,
	GDB_SIGTRAP = 5,
	GDB_SIGABRT = 6,
	GDB_SIGKILL = 9,
	GDB_SIGBUS = 10,
	GDB_SIGSEGV = 11,
};

enum thread_action {
	THREAD_HOLD,
	THREAD_STEP,
	THREAD_CONTINUE
};

struct debug_thread {
	struct processor *processor; /* NULL until it is released */
	enum thread_action action;
	bool has_ended;
	bool fault_pending; /* it was put back to the instruction at fault */
	uint32_t fault_vector;
};

struct debugger {
	bool wanted; /* and has not had its one session yet */
	struct tpb *tpb; /* NULL outside the session */
	struct debug_thread thread[SOC_Q7S];
	bool running; /* gdb waits to hear of a stop */
	enum thread_action newcomers; /* for the Q7s that are released meanwhile */
	uint32_t breakpoint[XTENSA_BREAKPOINTS];
	unsigned int breakpoints;

	/* Of the protocol */
	unsigned int selected; /* the Q7 whose registers and memory are meant */
	char packet[GDB_PACKET_SIZE + sizeof("$#00")];
	unsigned int received;
};

/* debugger.c, for the processors. Each does nothing special for one that is not debugged. */
void debugger_notice_release(struct processor *processor);
void debugger_notice_reset(struct tpb *tpb);
void debugger_notice_complaint(struct processor *processor, const char *text);
bool debugger_holds(struct processor *processor);
enum xtensa_stop debugger_run(struct processor *processor, uint32_t steps);

/* debugger.c, for the protocol. */
void debugger_direct(struct debug_thread *thread, enum thread_action action, bool deliver_fault);
void debugger_resume(struct debugger *debugger);
void debugger_stop(struct debugger *debugger, unsigned int q7, enum gdb_signal signal);
void debugger_let_go(struct debugger *debugger);
bool debugger_set_breakpoint(struct debugger *debugger, uint32_t address, bool set);
/* Returns how many bytes were accessible. */
uint32_t debugger_access(struct processor *processor, uint32_t address, uint8_t *bytes,
			 uint32_t size, enum soc_access direction);

/* gdb_packet.c */
void gdb_send(struct chip *chip, const char *format, ...) __attribute__((format(printf, 2, 3)));
void gdb_send_hex(struct chip *chip, const char *prefix, const void *bytes, size_t size);
bool gdb_parse_hex(const char *text, uint8_t *bytes, size_t size);

/* gdb_commands.c */
void gdb_execute(struct chip *chip, const char *command);

#endif
