/* SPDX-License-Identifier: MIT */
/* What the start of a program takes from the linker script, the C library and the user. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "runtime.h"

typedef void (*hook_t)(void);

extern const hook_t __ntpb_ctors[], __ntpb_ctors_end[], __ntpb_dtors[], __ntpb_dtors_end[];
extern char __ntpb_heap[];

void __libc_init_array(void);
int main(int argc, char **argv);

#endif
