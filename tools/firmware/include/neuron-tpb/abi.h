/* SPDX-License-Identifier: MIT */
/*
 * The contract between a program built by neuron-tpb-cc and the host that loads and watches it.
 * Both sides include this file. All words are 32 bits wide and little-endian.
 *
 * A program is an ELF32 for EM_XTENSA whose entry is 0. Each PT_LOAD lies in IRAM or in DRAM. The
 * host copies them into two images, pads these with zeros and writes the memories whole, so the
 * program clears nothing. DRAM holds, from the bottom:
 *
 *	AWS's boot sentinel; zeros up to 0x47; struct ntpb_fw_control; constants and variables;
 *	the arguments, if any; the heap, growing up; the stack, growing down from the end of DRAM.
 */
#ifndef NEURON_TPB_ABI_H
#define NEURON_TPB_ABI_H

/* Addresses are as the processor sees them. IRAM is at 0. */
#define NTPB_FW_DRAM	       0x80000
#define NTPB_FW_SENTINEL       0x6099cb34
#define NTPB_FW_CONTROL_OFFSET 0x48
#define NTPB_FW_MARK	       0x43425054 /* "TPBC" */
#define NTPB_FW_VERSION	       1

#define NTPB_FW_ROLE_Q7 1
#define NTPB_FW_ROLE_NX 2

/*
 * The values of enum neuron_tpb_arch. A program cannot find its generation out, since an access
 * that hits nothing may be fatal, so the host tells it.
 *
 * With NTPB_FW_UNKNOWN it touches nothing but its own memories. It runs, with the smallest DRAM
 * that it fits, and records its output and its end there, but sets no semaphore. A call that needs
 * the rest of the chip ends it with NTPB_FW_CAUSE_NO_CHIP. The same holds while the engine's base
 * address register, from which it learns its core, is 0.
 */
#define NTPB_FW_UNKNOWN 0
#define NTPB_FW_SUNDA	2
#define NTPB_FW_CAYMAN	3
#define NTPB_FW_MARIANA 4

#define NTPB_FW_IRAM_SIZE(generation)	 ((generation) > NTPB_FW_SUNDA ? 0x20000 : 0x10000)
#define NTPB_FW_Q7_DRAM_SIZE(generation) ((generation) > NTPB_FW_SUNDA ? 0x40000 : 0x10000)
#define NTPB_FW_NX_DRAM_SIZE(generation) ((generation) > NTPB_FW_SUNDA ? 0x10000 : 0x4000)

#define NTPB_FW_NOT_STARTED 0
#define NTPB_FW_RUNNING	    1
#define NTPB_FW_EXITED	    2
#define NTPB_FW_FAULTED	    3

/* A cause is bits 11:0 of EXCCAUSE, or one of these. Their pc is that of the offending call. */
#define NTPB_FW_CAUSE_ABORT    0x1000 /* abort() */
#define NTPB_FW_CAUSE_ASSERT   0x1001 /* assert(); the message is in the output */
#define NTPB_FW_CAUSE_DIVIDE   0x1002 /* integer division by zero */
#define NTPB_FW_CAUSE_NO_CHIP  0x1003 /* see NTPB_FW_UNKNOWN */
#define NTPB_FW_CAUSE_ARGUMENT 0x1004 /* <neuron-tpb/device.h> refused the value in address */
#define NTPB_FW_CAUSE_NULL     0x1005 /* a call through a null pointer */
#define NTPB_FW_CAUSE_WINDOW   0x1006 /* on Sunda, the host uses the window at address */
#define NTPB_FW_CAUSE_BOUNDS   0x1007 /* an access at the offset in address leaves its buffer */
#define NTPB_FW_CAUSE_QUEUE    0x1008 /* a launch names no kernel of the module */

/*
 * Semaphores from 224 up are reserved. Processor p is Q7 p, or NTPB_FW_NX(engine), with the engines
 * numbered as in enum neuron_tpb_engine. A program that does not print, exit, fault or call
 * <neuron-tpb/device.h> touches no semaphore and no window.
 */
#define NTPB_FW_NX(engine) (8 + (engine))
#define NTPB_FW_SEM_FIRST  224
/* Set by the host: how many bytes of output it has taken, modulo 2^32 */
#define NTPB_FW_SEM_TAKEN(p) (224 + (p))
/*
 * Set by the processor, once, when its control block is final: a tag, NTPB_FW_EXITED or
 * NTPB_FW_FAULTED, and the low 16 bits of the exit code or the cause.
 */
#define NTPB_FW_SEM_END(p)	   (240 + (p))
#define NTPB_FW_END(state, detail) (0xe7000000 | (state) << 16 | (0xffff & (detail)))
/* Set by the host: bit p while it reads that processor's output, and a pulse in bits 31:16 */
#define NTPB_FW_SEM_READER 254
#define NTPB_FW_PULSE	   0x10000
/* A processor that has a reader adds 1 for new output. It, or a module, does after SEM_END. */
#define NTPB_FW_SEM_DOORBELL 255

/*
 * The owner of a core cannot change the image of a named set. So a program whose asks is not 0
 * reads this semaphore as it starts; a 0 there changes nothing. Bits 7:0 add to skip.
 *
 * Bits 31:8 are the size of new arguments, which lie at the start of SBUF as they would at heap.
 * The processor copies them, sets its state to RUNNING, and waits for the semaphore to be 0, so
 * that the host can first put SBUF's contents back.
 */
#define NTPB_FW_SEM_START 253

/*
 * Launches. In a module, main() is the dispatcher, which runs on all eight Q7s. Three semaphores
 * count in shares, modulo 2^32: the Q7s of a launch add shares that come to NTPB_FW_SHARES.
 *
 * The host writes launch n into slot n % NTPB_FW_SLOTS of a queue in HBM, and sets SEM_QUEUED to
 * n + 1 launches. Its Q7s start when SEM_DONE has come to n launches and SEM_COPIED the slot's
 * copies. Each adds its share to SEM_DONE as it returns, and at least the last then adds
 * NTPB_FW_RING_DONE to SEM_DOORBELL. After a fault SEM_DONE stays short, so nothing more starts.
 * The host withdraws launches that have not begun by lowering SEM_QUEUED.
 *
 * The write to SEM_QUEUED may overtake those to the slot, so a Q7 reads the slot until its check is
 * right. A queue starts as zeros, also after a reset, since the count then starts anew.
 *
 * While no launch is queued, the host attaches a queue by a launch that has no slot. It sets
 * SEM_COPIED to the queue's address divided by its alignment, and NTPB_FW_ATTACH in SEM_QUEUED.
 */
#define NTPB_FW_SEM_QUEUED	237
#define NTPB_FW_SEM_DONE	238
#define NTPB_FW_SEM_COPIED	239
#define NTPB_FW_SEM_SYNC	NTPB_FW_SEM_START /* for ntpb_sync(), once all Q7s have started */
#define NTPB_FW_SHARES		8
#define NTPB_FW_ATTACH		1
#define NTPB_FW_RING_DONE	0x100 /* the bits below it change only for output and ends */
#define NTPB_FW_SLOTS		1024
#define NTPB_FW_QUEUE_ALIGNMENT 0x10000
#define NTPB_FW_PARAMETERS	16

/* A parameter's type is one of these kinds and its size in bytes. */
#define NTPB_FW_UNSIGNED    0x20
#define NTPB_FW_SIGNED	    0x40
#define NTPB_FW_BOOL	    0x60
#define NTPB_FW_FLOAT	    0x80
#define NTPB_FW_BUFFER	    0xa0 /* an SoC address and a size, of 64 bits each */
#define NTPB_FW_KIND(type)  (0xe0 & (type))
#define NTPB_FW_SIZE(type)  (0x1f & (type))
#define NTPB_FW_WORDS(type) ((NTPB_FW_SIZE(type) + 3u) / 4)

/* What a Q7 of a module is doing */
#define NTPB_FW_IDLE	  0
#define NTPB_FW_IN_KERNEL 1
#define NTPB_FW_IN_SYNC	  2
#define NTPB_FW_IN_AWAIT  3

/*
 * Output. Byte n of stdout and stderr is at output + n % output_size. A reader sets its bits in
 * SEM_READER, before the release if it wants everything, and repeats:
 *
 *	1. Read SEM_DOORBELL. For each processor read state, and then written and dropped.
 *	2. Copy the bytes from SEM_TAKEN up to written, and set SEM_TAKEN to written.
 *	3. If there were none, sleep until SEM_DOORBELL changes, unless all had ended in step 1.
 *
 * With a reader, a processor whose ring is full waits. Without one it drops the new bytes and
 * counts them. A reader clears its bits when it leaves. Lest a killed one hang the processor, it
 * also counts as gone while neither SEM_TAKEN nor SEM_READER has changed for patience * 2^20
 * cycles. So a reader that is held up adds NTPB_FW_PULSE to SEM_READER every second or so.
 */
#define NTPB_FW_PATIENCE 0x8000 /* 25 s at 1.4 GHz */

/*
 * Windows, which the run-time sets at their first use. After Sunda they are numbers 29 to 39, and
 * lie in 0xc0000000 to 0xd3ffffff. On Sunda, tpb_window 0 shows the core itself, as the driver
 * leaves it; a processor that uses an SoC address takes mem_window p if it is Q7 p, and
 * tpb_window 1 if it is an NX, provided that this too still shows the core.
 */
#define NTPB_FW_WINDOW_FIRST 29
#define NTPB_FW_WINDOW_START 0xc0000000
#define NTPB_FW_WINDOW_END   0xd4000000

#ifndef __ASSEMBLER__

#include <stdint.h>

/* At NTPB_FW_CONTROL_OFFSET in DRAM. Fields are only ever added at the end, within a version. */
struct ntpb_fw_control {
	/* From the linker */
	uint32_t mark;
	uint32_t version;
	uint32_t role;
	uint32_t stack_size; /* the least that the stack needs; it also gets what the heap leaves */
	uint32_t output; /* the ring's address, a multiple of 4 */
	uint32_t output_size; /* a power of two, or 0 if the program cannot print */
	uint32_t extension; /* the address of ntpb_fw_extension, or 0 if the program has none */

	/* The host may change these in the image, and must set the generation. */
	uint32_t generation;
	uint32_t asks; /* see NTPB_FW_SEM_START */
	uint32_t skip; /* bit n: Q7 n stays NOT_STARTED. Sunda can release only all eight. */
	uint32_t patience; /* 2^32 - 1 is for ever */
	uint32_t origin; /* the host's own, to note where the ELF is */
	/*
	 * To pass arguments, put argc + 1 pointers (the last is 0) and their strings at heap, set
	 * argv to that address, and move heap past them, to a multiple of 16.
	 */
	uint32_t argc;
	uint32_t argv;
	uint32_t heap; /* the first free address in DRAM; malloc() moves it on */

	/* From the processor. It writes state after the fields that go with it. */
	uint32_t state;
	int32_t exit_code;
	uint32_t cause;
	uint32_t pc; /* EPC */
	uint32_t address; /* EXCVADDR; means something only if a load or store faulted */
	uint32_t return_address; /* a0: just after the latest call, unless the function reused it */
	uint32_t stack_pointer;
	uint32_t written; /* bytes put into the ring, modulo 2^32 */
	uint32_t dropped; /* bytes that found it full; stops at 2^32 - 1 */
	uint32_t dropped_at; /* written, as it was at the latest drop */

	/* From the linker */
	uint32_t module; /* the address of its struct ntpb_fw_module, or 0 if the program is none */
};

struct ntpb_fw_module {
	uint32_t kernels; /* an array of struct ntpb_fw_kernel, which ends at texts */
	uint32_t texts; /* their strings, which end at end */
	uint32_t end;
	uint32_t activity; /* from the processor */
};

struct ntpb_fw_kernel {
	uint32_t call;
	uint32_t text; /* as in "scale(struct ntpb_buffer data, float factor)" */
	uint8_t types[NTPB_FW_PARAMETERS]; /* followed by zeros */
};

/* Its size is a power of two, so that no slot lies across the edge of a window. */
struct ntpb_fw_slot {
	uint32_t order; /* the mask of Q7s in bits 7:0, and above them the kernel's index */
	uint32_t copies;
	uint32_t check; /* ntpb_fw_check_start(), folded with each word of the arguments */
	uint32_t words[125]; /* the arguments in a row, each extended to whole words */
};

static __inline__ uint32_t ntpb_fw_check_fold(uint32_t check, uint32_t value)
{
	return (check << 13 | check >> 19) * 0x9e3779b1 + value;
}

/* @position is SEM_DONE as the launch starts. The 1 keeps a slot of zeros from being right. */
static __inline__ uint32_t ntpb_fw_check_start(uint32_t position, uint32_t order, uint32_t copies)
{
	return ntpb_fw_check_fold(ntpb_fw_check_fold(position | 1, order), copies);
}

static __inline__ uint32_t ntpb_fw_dram_size(uint32_t role, uint32_t generation)
{
	return role == NTPB_FW_ROLE_NX ? NTPB_FW_NX_DRAM_SIZE(generation) :
					 NTPB_FW_Q7_DRAM_SIZE(generation);
}

/* A program fits if this is at most its DRAM's size, and its code at most NTPB_FW_IRAM_SIZE(). */
static __inline__ uint64_t ntpb_fw_dram_needed(const struct ntpb_fw_control *control)
{
	return (uint64_t)(control->heap - NTPB_FW_DRAM) + control->stack_size;
}

#endif /* __ASSEMBLER__ */
#endif
