/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asking AWS's libnrtucode_extisa.so for blobs. The calls are those that public analysis shows for
 * runtime 2.31. We have had no copy to try.
 */
#ifndef CLI_UCODE_H
#define CLI_UCODE_H

#include <stdint.h>

#include "sets/library.h"

#define UCODE_LIBRARY	   "libnrtucode_extisa.so"
#define UCODE_IMAGE_EXPORT "nrtucode_get_memory_image"

/* That of the largest memory */
#define UCODE_MAX_SIZE (256 << 10)

/* The library numbers each pair from 0. */
enum ucode_kind {
	UCODE_IRAM,
	UCODE_DRAM,
	UCODE_CAM,
	UCODE_TABLE,
};

struct ucode_request {
	const char *name; /* for messages */
	unsigned int core; /* as the library numbers the processors of all generations */
	enum ucode_kind kind;
	int flavor;
	/* It has no size if the library lacks the blob, and no data if that is too large. */
	struct bytes answer;
};

/* Runs the library in a child process. If that fails, crashes or hangs, the program ends. */
void ask_ucode_library(const struct library *library, struct ucode_request *requests, size_t count,
		       uint64_t timeout_ns);

#endif
