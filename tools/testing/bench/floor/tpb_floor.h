/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls of /dev/tpb_floor. Offsets count from the slot of core 0 of the first Cayman. */
#ifndef TPB_FLOOR_H
#define TPB_FLOOR_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define FLOOR_NX_IRAM	   0x20000 /* from an engine's block */
#define FLOOR_SEM_INC	   0x2701800
#define FLOOR_POOL_IRAM	   0x3020000
#define FLOOR_POOL_REGS	   0x3060000
#define FLOOR_POOL_WINDOWS 0x3062000
#define FLOOR_POOL_CAM	   0x3070000
#define FLOOR_POOL_TABLE   0x3071000
#define FLOOR_Q7_IRAM	   0x3100000
#define FLOOR_Q7_DRAM	   0x3180000

#define FLOOR_WINDOW_WORDS 7
#define FLOOR_WINDOW_COUNT 40
#define FLOOR_STORE_COUNT  64
#define FLOOR_STATUS_WORDS 19
#define FLOOR_SET	   "bench"

/* From FLOOR_POOL_REGS */
#define FLOOR_STATUS_REGISTERS                                                                  \
	{                                                                                       \
		0x0000, 0x0004, 0x0008, 0x0014, 0x1060, 0x1080, 0x1220, 0x4000, 0x4004, 0x3000, \
			0x3004, 0x3008, 0x300c, 0x3010, 0x3014, 0x3018, 0x301c, 0x3020, 0x3024  \
	}

struct floor_store {
	__u32 offset;
	__u32 value;
};

struct floor_window {
	__u32 offset;
	__u32 words[FLOOR_WINDOW_WORDS];
};

struct floor_block {
	__u32 offset;
	__u32 size;
	const void *data;
};

#define FLOOR_CALL(nr) _IO(0xe8, nr)

#define FLOOR_EMPTY    FLOOR_CALL(0)
#define FLOOR_STORE    FLOOR_CALL(1) /* a struct floor_store */
#define FLOOR_STORES   FLOOR_CALL(2) /* FLOOR_STORE_COUNT of them */
#define FLOOR_WINDOW   FLOOR_CALL(3) /* a struct floor_window */
#define FLOOR_WINDOWS  FLOOR_CALL(4) /* FLOOR_WINDOW_COUNT of them */
#define FLOOR_COPY     FLOOR_CALL(5) /* a struct floor_block */
#define FLOOR_ZERO     FLOOR_CALL(6) /* a struct floor_block without data */
#define FLOOR_FIRMWARE FLOOR_CALL(7) /* loads POOL's CAM and table from FLOOR_SET */
#define FLOOR_STATUS   FLOOR_CALL(8) /* fills FLOOR_STATUS_WORDS words */
#define FLOOR_SLEEP    FLOOR_CALL(9) /* until an interrupt; fills a __u64 with its handler's TSC */
#define FLOOR_IDLE     FLOOR_CALL(10) /* fills a __u64 with the nanoseconds spent idle */

#endif
