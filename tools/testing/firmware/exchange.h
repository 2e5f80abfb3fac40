/* SPDX-License-Identifier: GPL-2.0-only */
/* What a test shares with a program in kernels/. The control block's "extension" points to it. */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include <stdint.h>

#define KERNEL_ARGS    4
#define KERNEL_RESULTS 3

/* For a semaphore's number: that of the Q7 */
#define OWN_SEMAPHORE 0x100

struct exchange {
	uint64_t arg[KERNEL_ARGS];
	uint32_t result[KERNEL_RESULTS];
	uint32_t done;
};

#endif
