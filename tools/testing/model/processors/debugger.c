// SPDX-License-Identifier: GPL-2.0-only
/* Stops, steps and inspects Q7s for gdb. When one stops all do; the rest of the chip goes on. */
#include <string.h>

#include "../../../firmware/include/neuron-tpb/abi.h"
#include "bus.h"
#include "debugger.h"
#include "schedule.h"

/* The first thread from @thread on whose Q7 is released, or NULL. */
static struct debug_thread *next_thread(struct debugger *debugger, struct debug_thread *thread)
{
	for (; thread < debugger->thread + SOC_Q7S; thread++)
		if (thread->processor)
			return thread;
	return NULL;
}

#define for_each_thread(debugger, t)                                                     \
	for (struct debug_thread * (t) = next_thread(debugger, (debugger)->thread); (t); \
	     (t) = next_thread(debugger, (t) + 1))

static struct debugger *debugger_of(struct processor *processor)
{
	return processor->tpb->chip->debugger;
}

/* NULL unless the processor is debugged. */
static struct debug_thread *thread_of(struct processor *processor)
{
	struct debugger *debugger = debugger_of(processor);

	if (debugger->tpb != processor->tpb || is_nx(processor))
		return NULL;
	return &debugger->thread[processor->owner - ENGINES];
}

static struct xtensa *cpu_of(const struct debug_thread *thread)
{
	return &thread->processor->program.cpu;
}

void debugger_notice_release(struct processor *processor)
{
	struct debugger *debugger = debugger_of(processor);
	struct chip *chip = processor->tpb->chip;
	struct debug_thread *thread;

	if (debugger->wanted && !is_nx(processor)) {
		debugger->wanted = false;
		debugger->tpb = processor->tpb;
		debugger->selected = processor->owner - ENGINES;
		chip->host->gdb_listen(chip);
	}
	thread = thread_of(processor);
	if (!thread)
		return;
	*thread = (struct debug_thread){ processor, debugger->newcomers };
	for (unsigned int i = 0; i < debugger->breakpoints; i++)
		xtensa_set_breakpoint(cpu_of(thread), debugger->breakpoint[i]);
}

void debugger_let_go(struct debugger *debugger)
{
	struct tpb *tpb = debugger->tpb;

	while (debugger->breakpoints)
		debugger_set_breakpoint(debugger, debugger->breakpoint[0], false);
	for_each_thread(debugger, thread)
		debugger_direct(thread, THREAD_CONTINUE, true);
	debugger->tpb = NULL;
	debugger->running = false;
	processors_wake(tpb);
	tpb->chip->host->gdb_unlisten(tpb->chip);
}

/* If gdb is not waiting now, it hears of this when it next resumes. */
void debugger_notice_reset(struct tpb *tpb)
{
	struct debugger *debugger = tpb->chip->debugger;

	if (debugger->tpb != tpb)
		return;
	if (debugger->running)
		gdb_send(tpb->chip, "X%02x", GDB_SIGKILL);
	debugger_let_go(debugger);
}

static void tell_user(struct processor *processor, const char *text)
{
	char line[256];

	snprintf(line, sizeof(line), "q7:%u: %s\n", processor->owner - ENGINES, text);
	gdb_send_hex(processor->tpb->chip, "O", line, strlen(line));
}

void debugger_notice_complaint(struct processor *processor, const char *text)
{
	if (thread_of(processor) && debugger_of(processor)->running)
		tell_user(processor, text);
}

bool debugger_holds(struct processor *processor)
{
	const struct debug_thread *thread = thread_of(processor);

	return thread && thread->action == THREAD_HOLD;
}

void debugger_direct(struct debug_thread *thread, enum thread_action action, bool deliver_fault)
{
	if (thread->fault_pending && deliver_fault) {
		cpu_of(thread)->pc = thread->fault_vector;
		cpu_of(thread)->in_fault = true;
	}
	thread->fault_pending = false;
	thread->action = action;
}

void debugger_resume(struct debugger *debugger)
{
	debugger->running = true;
	processors_wake(debugger->tpb);
}

void debugger_stop(struct debugger *debugger, unsigned int q7, enum gdb_signal signal)
{
	struct chip *chip = debugger->tpb->chip;

	debugger->running = false;
	debugger->newcomers = THREAD_HOLD;
	debugger->selected = q7;
	gdb_send(chip, "T%02xthread:%x;", signal, q7 + 1);
	/* Stores leave the write buffer after a while, and gdb should see them. */
	for_each_thread(debugger, thread) {
		thread->action = THREAD_HOLD;
		buffer_drain(thread->processor);
	}
}

static enum gdb_signal signal_of(uint32_t cause)
{
	switch (cause) {
	case XTENSA_ILL:
	case XTENSA_UNKNOWN_INSN:
	case XTENSA_BREAK:
		return GDB_SIGILL;
	case XTENSA_UNALIGNED:
		return GDB_SIGBUS;
	default:
		return cause < NTPB_FW_CAUSE_ABORT ? GDB_SIGSEGV : GDB_SIGABRT;
	}
}

/* As with a signal to a process, the fault takes place only if gdb passes it on. */
static void take_fault_back(struct debug_thread *thread)
{
	struct xtensa *cpu = cpu_of(thread);

	thread->fault_pending = true;
	thread->fault_vector = cpu->pc;
	cpu->pc = cpu->epc;
	cpu->in_fault = false;
}

/* Once every Q7 jumps to itself, reports the first that has failed, if any has. */
static void report_end(struct debugger *debugger)
{
	struct chip *chip = debugger->tpb->chip;
	uint32_t cause = 0, code = 0;

	for_each_thread(debugger, thread) {
		const struct ntpb_fw_control *control =
			(void *)(cpu_of(thread)->config.dram + NTPB_FW_CONTROL_OFFSET);

		if (!thread->has_ended || control->mark != NTPB_FW_MARK ||
		    control->state == NTPB_FW_RUNNING)
			return;
		cause = cause ?: control->cause;
		code = code ?: (uint32_t)control->exit_code;
	}
	if (cause)
		gdb_send(chip, "X%02x", signal_of(cause));
	else
		gdb_send(chip, "W%02x", code & 0xff);
	debugger_let_go(debugger);
}

/* As when "next" leads a Q7 to its end: gdb holds the others, and would wait for ever. */
static bool only_held_ones_are_left(struct debugger *debugger)
{
	bool any = false;

	for_each_thread(debugger, thread) {
		if (!thread->has_ended && thread->action != THREAD_HOLD)
			return false;
		any |= !thread->has_ended;
	}
	return any;
}

enum xtensa_stop debugger_run(struct processor *processor, uint32_t steps)
{
	struct debugger *debugger = debugger_of(processor);
	struct debug_thread *thread = thread_of(processor);
	struct xtensa *cpu = &processor->program.cpu;
	unsigned int q7 = processor->owner - ENGINES;
	enum xtensa_stop stop;

	if (!thread)
		return xtensa_run(cpu, steps);
	stop = thread->action == THREAD_STEP ? xtensa_step(cpu) : xtensa_run(cpu, steps);
	/* The program may have reset its own TPB. */
	if (!debugger->tpb)
		return stop;

	thread->has_ended = stop == XTENSA_SPINS;
	if (stop == XTENSA_FAULTED) {
		take_fault_back(thread);
		debugger_stop(debugger, q7, signal_of(cpu->exccause));
	} else if (stop == XTENSA_AT_BREAKPOINT || thread->action == THREAD_STEP) {
		debugger_stop(debugger, q7, GDB_SIGTRAP);
	} else if (thread->has_ended && only_held_ones_are_left(debugger)) {
		tell_user(processor, "it has ended; \"continue\" runs the others");
		debugger_stop(debugger, q7, GDB_NO_SIGNAL);
	} else if (thread->has_ended) {
		report_end(debugger);
	}
	return stop;
}

bool debugger_set_breakpoint(struct debugger *debugger, uint32_t address, bool set)
{
	unsigned int i = 0;

	while (i < debugger->breakpoints && debugger->breakpoint[i] != address)
		i++;
	if (set ? i < debugger->breakpoints : i == debugger->breakpoints)
		return true;
	for_each_thread(debugger, thread) {
		if (!set)
			xtensa_clear_breakpoint(cpu_of(thread), address);
		else if (!xtensa_set_breakpoint(cpu_of(thread), address))
			return false;
	}
	if (set)
		debugger->breakpoint[debugger->breakpoints++] = address;
	else
		debugger->breakpoint[i] = debugger->breakpoint[--debugger->breakpoints];
	return true;
}

static uint8_t *local_byte(const struct xtensa_config *config, uint32_t address)
{
	if (address < config->iram_size)
		return config->iram + address;
	if (address - XTENSA_DRAM < config->dram_size)
		return config->dram + (address - XTENSA_DRAM);
	return NULL;
}

/* As the Q7's own access, but a read has no effect and a refusal is not counted as a deny. */
static bool access_once(struct processor *processor, uint32_t address, uint8_t *bytes,
			unsigned int size, enum soc_access direction)
{
	struct xtensa *cpu = &processor->program.cpu;
	uint8_t *local = local_byte(&cpu->config, address);
	struct bus_route route;
	uint32_t value = 0;

	if (!local) {
		bus_find(processor, address, size, direction, &route);
		if (route.target <= BUS_DENIED || (route.target > BUS_MEMORY && size != 4))
			return false;
	}
	if (direction == SOC_READ) {
		if (!local)
			value = bus_peek(processor, &route);
		memcpy(bytes, local ?: (uint8_t *)&value, size);
	} else if (local) {
		memcpy(local, bytes, size);
		xtensa_forget_code(cpu);
	} else {
		memcpy(&value, bytes, size);
		route.access.value = value;
		bus_write(processor, &route.access);
	}
	return true;
}

uint32_t debugger_access(struct processor *processor, uint32_t address, uint8_t *bytes,
			 uint32_t size, enum soc_access direction)
{
	uint32_t done = 0;

	while (done < size) {
		unsigned int width = (address + done) % 4 || size - done < 4 ? 1 : 4;

		if (!access_once(processor, address + done, bytes + done, width, direction))
			break;
		done += width;
	}
	return done;
}
