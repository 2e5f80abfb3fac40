// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include "../firmware/include/neuron-tpb/abi.h"
#include "backtrace.h"
#include "report.h"

#define CALL_SIZE      3
#define RETURN_ADDRESS 0 /* a0, as DWARF numbers it */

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

		if (dwarf_tag(scope) == DW_TAG_subprogram) {
			frame->function = dwarf_diename(scope) ?: frame->function;
			break;
		}
		if (dwarf_tag(scope) != DW_TAG_inlined_subroutine)
			continue;
		add_frame(trace, &(struct frame){ frame->pc, dwarf_diename(scope), frame->file,
						  frame->line });
		frame->file = short_path(unit,
					 dwarf_filesrc(files, number_of(scope, DW_AT_call_file),
						       NULL, NULL));
		frame->line = number_of(scope, DW_AT_call_line);
	}
	free(innermost);
	free(scopes);
}

static const char *function_at(const struct walk *walk, uint32_t pc)
{
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name = dwfl_module_addrinfo(walk->module, pc, &offset, &symbol, NULL, NULL,
						NULL);

	return pc < NTPB_FW_DRAM ? name : NULL;
}

static void add_frames(struct walk *walk)
{
	struct frame frame = { .pc = walk->pc, .function = function_at(walk, walk->pc) };
	Dwarf_Addr bias;
	Dwarf_Die *unit = dwfl_module_addrdie(walk->module, walk->pc, &bias);
	Dwarf_Line *line = unit && frame.function ? dwarf_getsrc_die(unit, walk->pc) : NULL;
	int number;

	if (line && !dwarf_lineno(line, &number)) {
		frame.file = short_path(unit, dwarf_linesrc(line, NULL, NULL));
		frame.line = number;
		add_inlined(walk->trace, unit, &frame);
	}
	add_frame(walk->trace, &frame);
}

/*
 * The fault record has a0 and a1 only. A frame pointer equals a1 unless the function has used
 * alloca(), and then the word found is unlikely to pass for a return address.
 */
static uint32_t saved_return_address(struct walk *walk, Dwarf_Frame *frame)
{
	Dwarf_Op room[3], *ops;
	uint32_t address = 0;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) || count != 1 || ops->atom != DW_OP_bregx)
		return 0;
	walk->sp += ops->number2;
	if (dwarf_frame_register(frame, RETURN_ADDRESS, room, &ops, &count))
		return 0;
	if (!count)
		return walk->a0;
	if (count == 2 && ops[1].atom == DW_OP_plus_uconst)
		ntpb_mem_read(walk->core, NEURON_TPB_ENGINE_POOL, (int)walk->q7,
			      walk->sp + ops[1].number - NTPB_FW_DRAM, &address, sizeof(address));
	return address;
}

/* Code without call frame information is taken for a leaf that has no frame. */
static bool step_out(struct walk *walk)
{
	uint32_t address = walk->a0;
	Dwarf_Frame *frame;
	Dwarf_Addr bias;
	Dwarf_CFI *cfi = dwfl_module_dwarf_cfi(walk->module, &bias);

	if (cfi && !dwarf_cfi_addrframe(cfi, walk->pc, &frame)) {
		address = saved_return_address(walk, frame);
		free(frame);
	}
	walk->a0 = 0;
	walk->pc = address - CALL_SIZE;
	return address >= CALL_SIZE && function_at(walk, walk->pc);
}

static bool is_complete(const struct backtrace *trace)
{
	const char *last = trace->frames[trace->count - 1].function;

	return trace->cut || (last && !strcmp(last, "main"));
}

/*
 * libdw reads call frame information only for machines that it knows, and Xtensa is not one. The
 * format is the same for any 32-bit little-endian one, and this changes libdw's private copy only.
 */
static void disguise(Dwfl_Module *module)
{
	Dwarf_Addr bias;
	Elf32_Ehdr *header = elf32_getehdr(dwfl_module_getelf(module, &bias));

	if (header)
		header->e_machine = EM_386;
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
		disguise(walk.module);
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
