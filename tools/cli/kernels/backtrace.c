// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include "../../firmware/include/neuron-tpb/abi.h"
#include "base/report.h"
#include "kernels/backtrace.h"
#include "kernels/prologue.h"

#define CALL_SIZE 3

struct walk {
	struct ntpb_core *core;
	unsigned int q7;
	Dwfl_Module *module;
	struct backtrace *trace;
	uint32_t pc, sp;
	uint32_t a0; /* known in the innermost frame only, and else 0 */
};

static void add_frame(struct backtrace *trace, const struct frame *frame)
{
	if (trace->count == MAX_FRAMES) {
		trace->cut = true;
		return;
	}
	trace->frames[trace->count++] = (struct frame){
		frame->pc,
		frame->function ? format("%s", frame->function) : NULL,
		frame->file ? format("%s", frame->file) : NULL,
		frame->line,
	};
}

/* As it was given to the compiler */
static const char *short_path(Dwarf_Die *unit, const char *path)
{
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	size_t length = directory ? strlen(directory) : 0;

	return path && length && !strncmp(path, directory, length) && path[length] == '/' ?
		       path + length + 1 :
		       path;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) ? 0 : value;
}

/* Adds the functions inlined at @frame's pc, and moves @frame out to the outermost one's call. */
static void add_inlined(struct backtrace *trace, Dwarf_Die *unit, struct frame *frame)
{
	Dwarf_Die *innermost = NULL, *scopes = NULL;
	Dwarf_Files *files;
	int count = 0;

	/* The first call leaves an inlined function by its definition, the second by its caller. */
	if (!dwarf_getsrcfiles(unit, &files, NULL) &&
	    dwarf_getscopes(unit, frame->pc, &innermost) > 0)
		count = dwarf_getscopes_die(innermost, &scopes);
	for (int i = 0; i < count; i++) {
		Dwarf_Die *scope = &scopes[i];
		struct frame callee = *frame;
		const char *file;

		if (dwarf_tag(scope) == DW_TAG_subprogram) {
			frame->function = dwarf_diename(scope) ?: frame->function;
			break;
		}
		if (dwarf_tag(scope) != DW_TAG_inlined_subroutine)
			continue;
		callee.function = dwarf_diename(scope);
		add_frame(trace, &callee);
		file = dwarf_filesrc(files, number_of(scope, DW_AT_call_file), NULL, NULL);
		frame->file = short_path(unit, file);
		frame->line = number_of(scope, DW_AT_call_line);
	}
	free(innermost);
	free(scopes);
}

static const char *function_at(const struct walk *walk, uint32_t pc, GElf_Off *offset)
{
	GElf_Sym symbol;

	if (pc >= NTPB_FW_DRAM)
		return NULL;
	return dwfl_module_addrinfo(walk->module, pc, offset, &symbol, NULL, NULL, NULL);
}

/* Debian's C library has lines of the compiler's temporary files only. */
static bool is_source(const char *path)
{
	return path &&
	       !(!strncmp(path, "/tmp/cc", strlen("/tmp/cc")) && path[strlen(path) - 1] == 's');
}

static void add_frames(struct walk *walk)
{
	GElf_Off offset;
	struct frame frame = { .pc = walk->pc, .function = function_at(walk, walk->pc, &offset) };
	Dwarf_Addr bias;
	Dwarf_Die *unit = dwfl_module_addrdie(walk->module, walk->pc, &bias);
	Dwarf_Line *line = unit && frame.function ? dwarf_getsrc_die(unit, walk->pc) : NULL;
	int number;

	if (line && is_source(dwarf_linesrc(line, NULL, NULL)) && !dwarf_lineno(line, &number)) {
		frame.file = short_path(unit, dwarf_linesrc(line, NULL, NULL));
		frame.line = number;
		add_inlined(walk->trace, unit, &frame);
	}
	add_frame(walk->trace, &frame);
}

/* After a wild jump there is no function, and no frame. */
static struct prologue present_prologue(const struct walk *walk)
{
	Dwarf_Addr end = walk->pc, bias;
	Elf_Data *code = NULL;
	GElf_Off done;

	if (function_at(walk, walk->pc, &done))
		code = elf_getdata(dwfl_module_address_section(walk->module, &end, &bias), NULL);
	if (!code || !code->d_buf || done > end)
		return (struct prologue){};
	return read_prologue(&(struct code){ code->d_buf, code->d_size }, end - done, end);
}

/* A frame that alloca() has grown is misread, and then seldom yields an address in a function. */
static bool step_out(struct walk *walk)
{
	struct prologue prologue = present_prologue(walk);
	uint32_t address = walk->a0;
	GElf_Off offset;

	walk->sp += prologue.frame_size;
	if (prologue.saves_a0 &&
	    ntpb_mem_read(walk->core, NEURON_TPB_ENGINE_POOL, (int)walk->q7,
			  walk->sp + prologue.a0_offset - NTPB_FW_DRAM, &address, sizeof(address)))
		return false;
	walk->a0 = 0;
	walk->pc = address - CALL_SIZE;
	return function_at(walk, walk->pc, &offset);
}

static bool is_complete(const struct backtrace *trace)
{
	const char *last = trace->frames[trace->count - 1].function;

	return trace->cut || (last && !strcmp(last, "main"));
}

void trace_fault(struct ntpb_core *core, unsigned int q7, const struct ntpb_q7_status *status,
		 int elf, struct backtrace *trace)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = dwfl_build_id_find_debuginfo };
	struct walk walk = {
		core, q7, NULL, trace, status->pc, status->stack_pointer, status->return_address,
	};
	Dwfl *session = dwfl_begin(&callbacks);

	*trace = (struct backtrace){};
	if (session && elf >= 0)
		walk.module = dwfl_report_elf(session, "kernel", "kernel", elf, 0, true);
	if (walk.module && !dwfl_report_end(session, NULL, NULL)) {
		do
			add_frames(&walk);
		while (!is_complete(trace) && step_out(&walk));
	} else {
		add_frame(trace, &(struct frame){ .pc = status->pc });
	}
	if (!walk.module && elf >= 0)
		close(elf);
	dwfl_end(session);
}
