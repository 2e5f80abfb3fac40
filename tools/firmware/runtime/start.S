/* SPDX-License-Identifier: MIT */
/*
 * The vectors, the start-up and the way out. The order is that of AWS's firmware, less what needs
 * register windows, caches or the MPU. One sequence serves every processor and generation.
 */
#include "runtime.h"

/* The assembler knows another core, which lacks these registers. */
#define WB  72
#define MS  229
#define ISL 248

	.macro	write_special number, register
	.byte	\register << 4, \number, 0x13
	.endm

/* Without l32r, so that a fault can be recorded even where that is what faults */
	.macro	find_control register
	movi	\register, 1
	slli	\register, \register, 19
	addi	\register, \register, NTPB_FW_CONTROL_OFFSET
	.endm

	.macro	function name
	.type	\name, @function
	.align	4
\name:
	.endm

	.global	_start, __ntpb_limit_stack, __ntpb_end, ntpb_stop
	.weak	ntpb_fw_extension, __ntpb_module

	.section .control, "aw"
	.word	NTPB_FW_SENTINEL
	.org	NTPB_FW_CONTROL_OFFSET
	.global	__ntpb_control
	.type	__ntpb_control, @object
	.size	__ntpb_control, CONTROL_SIZE
__ntpb_control:
	.word	NTPB_FW_MARK, NTPB_FW_VERSION, __ntpb_role, __ntpb_stack_size
	.word	__ntpb_output, __ntpb_output_size, ntpb_fw_extension
	.word	__ntpb_generation, 0, 0, NTPB_FW_PATIENCE, 0, 0, 0, __ntpb_heap
	.org	NTPB_FW_CONTROL_OFFSET + CONTROL_MODULE
	.word	__ntpb_module

	.global	__ntpb_stack_top
__ntpb_stack_top:
	.word	0

/* Every exception enters at a multiple of 3 below 128. */
	.section .vectors, "ax"
	function _start
	_j	reset
	.rept	42
	_j	exception
	.endr
	.size	_start, . - _start

	function reset
	mov	a7, a0 /* for null_call */
	movi	a0, 0
	wsr.vecbase a0
	write_special WB, 0
	rsync
	movi	a0, 0
	write_special MS, 0
	rsync

	find_control a2
	l32i	a3, a2, CONTROL_STATE
	bnez	a3, null_call

	/* The stack starts at the end of DRAM, which is four times as large after Sunda. */
	addi	a3, a2, -NTPB_FW_CONTROL_OFFSET
	movi	a4, 1
	slli	a4, a4, 14
	l32i	a5, a2, CONTROL_ROLE
	beqi	a5, NTPB_FW_ROLE_NX, 1f
	slli	a4, a4, 2
1:	add	a1, a3, a4
	l32i	a5, a2, CONTROL_GENERATION
	bgeui	a5, NTPB_FW_CAYMAN, 2f
	bnez	a5, 3f
	l32i	a5, a2, CONTROL_HEAP
	l32i	a6, a2, CONTROL_STACK_SIZE
	add	a5, a5, a6
	bgeu	a1, a5, 3f
2:	addx4	a1, a4, a3
3:	s32i	a1, a2, CONTROL_SIZE
	addi	a1, a1, -16
	_call0	__ntpb_limit_stack /* which the assembler must not turn into an l32r */

	movi	a2, 0x80 /* the stack state that AWS's firmware runs in */
	wsr.ps	a2
	rsync
	call0	__ntpb_start
	.size	reset, . - reset

/* A running program has come to address 0, with its return address in a7. */
	function null_call
	movi	a2, NTPB_FW_CAUSE_NULL & 0xff
	addmi	a2, a2, NTPB_FW_CAUSE_NULL & ~0xff
	addi	a3, a7, -3
	moveqz	a3, a7, a7 /* it has returned to 0, so no call is known */
	mov	a4, a1
	movi	a5, 0
	j	__ntpb_fail
	.size	null_call, . - null_call

/* Puts the stack's limit just above the heap. Bit 0 switches the check on. */
	function __ntpb_limit_stack
	find_control a2
	l32i	a2, a2, CONTROL_HEAP
	addmi	a2, a2, STACK_GAP
	addi	a2, a2, 15
	srli	a2, a2, 4
	slli	a2, a2, 4
	addi	a2, a2, 1
	write_special ISL, 2
	rsync
	ret
	.size	__ntpb_limit_stack, . - __ntpb_limit_stack

	function exception
	find_control a8
	l32i	a9, a8, CONTROL_STATE
	bgeui	a9, NTPB_FW_EXITED, .Lidle /* the first record stands */
	s32i	a0, a8, CONTROL_RETURN_ADDRESS
	s32i	a1, a8, CONTROL_STACK_POINTER
	rsr.exccause a9
	extui	a9, a9, 0, 12
	s32i	a9, a8, CONTROL_CAUSE
	rsr.epc1 a9
	s32i	a9, a8, CONTROL_PC
	rsr.excvaddr a9
	s32i	a9, a8, CONTROL_ADDRESS
	movi	a2, NTPB_FW_FAULTED
	j	__ntpb_end
	.size	exception, . - exception

/* Takes the final state. The stack may be used up or wild, so this moves into the gap below it. */
	function __ntpb_end
	find_control a8
	memw
	s32i	a2, a8, CONTROL_STATE
	movi	a2, 0
	write_special ISL, 2
	rsync
	l32i	a2, a8, CONTROL_HEAP
	addmi	a2, a2, STACK_GAP
	srli	a2, a2, 4
	slli	a1, a2, 4
	call0	__ntpb_announce_end
	j	ntpb_stop
	.size	__ntpb_end, . - __ntpb_end

	function ntpb_stop
	memw
.Lidle:	j	.Lidle
	.size	ntpb_stop, . - ntpb_stop
