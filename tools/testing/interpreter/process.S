/* SPDX-License-Identifier: GPL-2.0-only */
/* The start and the system calls of a program that runs both under qemu-xtensa and xtensa-run. */

/* The excw tells the interpreter that what follows is meant to fault. */
#define SYSTEM_CALL(number) movi a2, number; excw; syscall

	.text
	.literal_position
	.global	start_process, exit_process, write_out
	.align	4
start_process:
	movi	a1, 0xc0000
	call0	main
	j	exit_process

/* a2: status */
	.align	4
exit_process:
	mov	a6, a2
	SYSTEM_CALL(118)

/* a2: bytes, a3: count */
	.align	4
write_out:
	mov	a4, a3
	mov	a3, a2
	movi	a6, 1
	SYSTEM_CALL(13)
	ret
