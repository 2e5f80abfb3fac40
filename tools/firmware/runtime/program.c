// SPDX-License-Identifier: MIT
/* A program's life: its arguments, constructors and heap, and how it ends. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program.h"

#define CHECK_OFFSET(field, offset)                                         \
	_Static_assert(offsetof(struct ntpb_fw_control, field) == (offset), \
		       "start.S is out of step")

CHECK_OFFSET(role, CONTROL_ROLE);
CHECK_OFFSET(stack_size, CONTROL_STACK_SIZE);
CHECK_OFFSET(generation, CONTROL_GENERATION);
CHECK_OFFSET(heap, CONTROL_HEAP);
CHECK_OFFSET(state, CONTROL_STATE);
CHECK_OFFSET(cause, CONTROL_CAUSE);
CHECK_OFFSET(pc, CONTROL_PC);
CHECK_OFFSET(address, CONTROL_ADDRESS);
CHECK_OFFSET(return_address, CONTROL_RETURN_ADDRESS);
CHECK_OFFSET(stack_pointer, CONTROL_STACK_POINTER);
CHECK_OFFSET(module, CONTROL_MODULE);
_Static_assert(sizeof(struct ntpb_fw_control) == CONTROL_SIZE, "start.S is out of step");

/* The stack keeps its promised size, and whatever more it has taken by now. */
void *sbrk(ptrdiff_t increment)
{
	uint32_t in_use = (uintptr_t)__builtin_frame_address(0) - 2 * STACK_GAP;
	uint32_t promised = __ntpb_stack_top - __ntpb_control.stack_size;
	uint32_t heap = __ntpb_control.heap;
	int64_t end = (int64_t)heap + increment;

	if (end < (uintptr_t)__ntpb_heap || end > promised || end > in_use) {
		errno = ENOMEM;
		return (void *)-1;
	}
	__ntpb_control.heap = end;
	__ntpb_limit_stack();
	return (void *)heap;
}

static void take_arguments(uint32_t size)
{
	char **argv = sbrk(size);
	unsigned int argc = 0;

	if (argv == (void *)-1)
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, CALLER, size);
	memcpy(argv, ntpb_sbuf(), size);
	while (argv[argc])
		argc++;
	__ntpb_control.argc = argc;
	__ntpb_control.argv = (uintptr_t)argv;
}

void __ntpb_start(void)
{
	static char *no_arguments[1];
	bool ask = __ntpb_control.asks && __ntpb_find_chip();
	uint32_t answer = ask ? __ntpb_get(VIEW_READ, NTPB_FW_SEM_START) : 0;
	uint8_t skip = __ntpb_control.skip | answer;

	if (skip && __ntpb_control.role == NTPB_FW_ROLE_Q7 && skip >> ntpb_q7() & 1)
		ntpb_stop();
	if (answer >> 8)
		take_arguments(answer >> 8);
	__ntpb_control.state = NTPB_FW_RUNNING;
	while (answer >> 8)
		answer = __ntpb_get(VIEW_READ, NTPB_FW_SEM_START);

	__libc_init_array();
	exit(main(__ntpb_control.argc, (char **)__ntpb_control.argv ?: no_arguments));
}

/* This compiler lists constructors in .ctors and .dtors; the C library looks in the arrays. */
static void construct(void)
{
	for (const hook_t *next = __ntpb_ctors_end; next != __ntpb_ctors;)
		(*--next)();
}

static void destruct(void)
{
	for (const hook_t *next = __ntpb_dtors; next != __ntpb_dtors_end; next++)
		(*next)();
}

static const hook_t init __attribute__((section(".init_array"), used)) = construct;
static const hook_t fini __attribute__((section(".fini_array"), used)) = destruct;

void __ntpb_announce_end(void)
{
	uint32_t state = __ntpb_control.state;
	uint32_t detail = __ntpb_control.cause | __ntpb_control.exit_code;

	if (!__ntpb_find_chip())
		return;
	__ntpb_post(VIEW_SET, NTPB_FW_SEM_END(__ntpb_processor()), NTPB_FW_END(state, detail));
	if (__ntpb_has_reader() || __ntpb_control.module)
		__ntpb_post(VIEW_ADD, NTPB_FW_SEM_DOORBELL, 1);
}

void _exit(int code)
{
	__ntpb_control.exit_code = code;
	__ntpb_end(NTPB_FW_EXITED);
}

void __ntpb_fail(uint32_t cause, struct call caller, uint32_t address)
{
	__ntpb_control.cause = cause;
	__ntpb_control.pc = (uintptr_t)caller.pc;
	__ntpb_control.address = address;
	__ntpb_control.stack_pointer = (uintptr_t)caller.stack_pointer;
	__ntpb_end(NTPB_FW_FAULTED);
}

/* Here and not in the archive, so that the C library's own calls find it too */
__attribute__((weak)) void abort(void)
{
	__ntpb_fail(NTPB_FW_CAUSE_ABORT, CALLER, 0);
}
