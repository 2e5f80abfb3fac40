/* SPDX-License-Identifier: MIT */
/* What the parts of the run-time share. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <neuron-tpb/abi.h>

/* Offsets in struct ntpb_fw_control, for start.S. program.c checks them. */
#define CONTROL_ROLE	       8
#define CONTROL_STACK_SIZE     12
#define CONTROL_GENERATION     28
#define CONTROL_HEAP	       56
#define CONTROL_STATE	       60
#define CONTROL_CAUSE	       68
#define CONTROL_PC	       72
#define CONTROL_ADDRESS	       76
#define CONTROL_RETURN_ADDRESS 80
#define CONTROL_STACK_POINTER  84
#define CONTROL_MODULE	       100
#define CONTROL_SIZE	       104

/* Between the heap and the stack's limit. The end of a program is announced from here. */
#define STACK_GAP 0x100

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stdio.h>

#include <neuron-tpb/device.h>

/* Enough for a host to name a call's line, and to unwind from there */
struct call {
	char *pc, *stack_pointer;
};

/* The call to the present function. Each call instruction has 3 bytes. */
#define CALLER ((struct call){ (char *)__builtin_return_address(0) - 3, __builtin_dwarf_cfa() })

/* The views of EVT_SEM, as offsets in words */
enum evt_sem_view {
	VIEW_EVENT = 0,
	VIEW_READ = 0x1000 / 4,
	VIEW_SET = 0x1400 / 4,
	VIEW_ADD = 0x1800 / 4,
	VIEW_SUB = 0x1c00 / 4,
};

/* A window that one processor has to itself */
struct view {
	char *start;
	uint32_t size;
};

/* start.S */
extern volatile struct ntpb_fw_control __ntpb_control;
extern const uint32_t __ntpb_stack_top;
void __ntpb_limit_stack(void);
_Noreturn void __ntpb_end(uint32_t state);

/* program.c */
_Noreturn void __ntpb_start(void);
void __ntpb_announce_end(void);
_Noreturn void __ntpb_fail(uint32_t cause, struct call caller, uint32_t address);

/* chip.c. All else there, and all that follows, needs __ntpb_find_chip() to have succeeded. */
bool __ntpb_find_chip(void);
void __ntpb_need_chip(struct call caller);
unsigned int __ntpb_processor(void);

/* window.c */
volatile uint32_t *__ntpb_evt_sem(void);
struct view __ntpb_view(uint64_t address, struct call caller);
void __ntpb_doubt_view(void);
bool __ntpb_in_view(const void *pointer);

/* soc.c */
void __ntpb_read(void *to, uint64_t from, size_t size, struct call caller);
void __ntpb_write(uint64_t to, const void *from, size_t size, struct call caller);
volatile uint32_t *__ntpb_word(uint64_t address, struct call caller);

/* output.c */
int __ntpb_announce_output(FILE *stream);

/* fflush.c, and the linker's name for the C library's own */
int __wrap_fflush(FILE *stream);
int __real_fflush(FILE *stream);

/* evt_sem.c */
uint32_t __ntpb_get(enum evt_sem_view view, unsigned int index);
void __ntpb_post(enum evt_sem_view view, unsigned int index, uint32_t value);
bool __ntpb_has_reader(void);

#endif /* __ASSEMBLER__ */
#endif
