// SPDX-License-Identifier: GPL-2.0-only
/* What the C library needs of a process under qemu-xtensa. Output is dropped. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void exit_process(int status) __attribute__((noreturn));

static int drop(char byte, FILE *stream)
{
	return (unsigned char)byte;
}

static FILE output = FDEV_SETUP_STREAM(drop, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin, *const stdout = &output, *const stderr = &output;

void _exit(int status)
{
	exit_process(status);
}

void abort(void)
{
	exit_process(1);
}

/* The toolkit's division calls this for a divisor of 0. */
void __ntpb_fail(void) __attribute__((alias("abort"), copy(abort)));
