// SPDX-License-Identifier: GPL-2.0-only
#include <elf.h>
#include <sys/stat.h>

#include "../../firmware/include/neuron-tpb/abi.h"
#include "base/input.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "kernels/kernel.h"

bool is_elf_file(const char *path)
{
	char start[SELFMAG + 1];
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode) &&
	       read_start(path, start, sizeof(start)) && !strcmp(start, ELFMAG);
}

struct ntpb_blob read_elf(const char *path)
{
	struct bytes bytes = read_file(path, NTPB_MAX_ELF_SIZE);
	struct ntpb_blob elf = { bytes.data, bytes.size };

	check(ntpb_elf_part(&elf, path, NEURON_TPB_ENGINE_POOL));
	return elf;
}

void locate_fault(struct ntpb_core *core, unsigned int q7, const char *path,
		  struct kernel_state *state)
{
	static bool noted;
	int elf;

	if (state->status.state != NTPB_Q7_FAULTED)
		return;
	elf = ntpb_q7_open_elf(core, q7, path);
	if (elf < 0 && !noted)
		note("cannot name the place of the fault: %s", ntpb_error());
	noted |= elf < 0;
	trace_fault(core, q7, &state->status, elf, &state->trace);
}

/* The low four bits of an exception's cause are its class. */
static bool has_address(uint32_t cause)
{
	enum {
		CLASS = 0xf,
		ADDRESS_ERROR = 2,
		EXTERNAL_ERROR = 3
	};

	if (cause >= NTPB_FW_CAUSE_ABORT)
		return cause == NTPB_FW_CAUSE_ARGUMENT || cause == NTPB_FW_CAUSE_BOUNDS;
	return (cause & CLASS) == ADDRESS_ERROR || (cause & CLASS) == EXTERNAL_ERROR;
}

char *describe_frame(const struct frame *frame)
{
	if (frame->file)
		return format("%s at %s:%u", frame->function ?: "?", frame->file, frame->line);
	return format("%s at pc 0x%x", frame->function ?: "?", frame->pc);
}

static char *describe_fault(const struct kernel_state *state)
{
	const struct ntpb_q7_status *status = &state->status;
	char address[32] = "";

	if (status->cause == NTPB_FW_CAUSE_ARGUMENT)
		snprintf(address, sizeof(address), ", value %u", status->address);
	else if (status->cause == NTPB_FW_CAUSE_BOUNDS)
		snprintf(address, sizeof(address), ", offset %u", status->address);
	else if (has_address(status->cause))
		snprintf(address, sizeof(address), ", address 0x%x", status->address);
	return format("faulted in %s: %s (cause 0x%x%s)", describe_frame(&state->trace.frames[0]),
		      ntpb_q7_cause(status->cause), status->cause, address);
}

char *describe_kernel(const struct kernel_state *state)
{
	switch (state->status.state) {
	case NTPB_Q7_NOT_STARTED:
		return format("not started");
	case NTPB_Q7_EXITED:
		return format("exited with %d", state->status.exit_code);
	case NTPB_Q7_FAULTED:
		return describe_fault(state);
	default:
		return format("%s", ntpb_name(NTPB_NAMES_Q7_STATE, state->status.state));
	}
}

static void put_frame(struct json_object *entry, const struct frame *frame)
{
	put_address(entry, "pc", frame->pc);
	put_string(entry, "function", frame->function);
	put_string(entry, "file", frame->file);
	if (frame->file)
		put_number(entry, "line", frame->line);
	else
		put_string(entry, "line", NULL);
}

void put_kernel(struct json_object *entry, const struct kernel_state *state)
{
	const struct ntpb_q7_status *status = &state->status;
	struct json_object *callers;

	put_string(entry, "state", ntpb_name(NTPB_NAMES_Q7_STATE, status->state));
	put_number(entry, "dropped", status->dropped);
	if (status->state == NTPB_Q7_EXITED)
		json_object_object_add(entry, "code", json_object_new_int(status->exit_code));
	if (status->state != NTPB_Q7_FAULTED)
		return;

	put_address(entry, "cause", status->cause);
	put_string(entry, "reason", ntpb_q7_cause(status->cause));
	if (has_address(status->cause))
		put_address(entry, "address", status->address);
	put_frame(entry, &state->trace.frames[0]);
	callers = put_array(entry, "callers");
	for (unsigned int i = 1; i < state->trace.count; i++)
		put_frame(put_object(callers, NULL), &state->trace.frames[i]);
}
