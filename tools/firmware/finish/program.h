/* SPDX-License-Identifier: MIT */
/* A linked program, as the last step of the link sees it. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

#include <neuron-tpb/abi.h>

struct program {
	const char *path;
	Elf *elf;
	Elf_Scn *text;
	Elf_Data *iram;
	struct ntpb_fw_control control;
};

struct instruction {
	uint32_t address;
	uint32_t word; /* its first 16 or 24 bits */
};

/* program.c */
void program_open(struct program *program, const char *path);
Elf_Scn *program_section(const struct program *program, const char *name);
void program_grow_iram(struct program *program, size_t size);
void program_save(struct program *program);
_Noreturn void program_discard(const struct program *program);
_Noreturn void program_refuse(const struct program *program, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* code.c */
size_t list_instructions(const struct program *program, struct instruction **list);

/* subset.c */
void check_subset(const struct program *program, const struct instruction *list, size_t count);

/* const16.c */
void replace_l32r(struct program *program, const struct instruction *list, size_t count);

/* fit.c */
void check_fit(const struct program *program, bool quiet);

#endif
