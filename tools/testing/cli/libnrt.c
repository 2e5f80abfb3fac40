// SPDX-License-Identifier: GPL-2.0-only
/* A library with blobs under the local symbols that AWS's runtime uses. No two are alike. */
#include <stdint.h>

#ifndef CAM_WORDS
#define CAM_WORDS 256
#endif

#define KEPT static const __attribute__((used))

#define BLOBS(version, engine, mark)                                                            \
	KEPT uint32_t v##version##_hw_decode_##engine##_cam_bin[CAM_WORDS] = { mark, 0xff, 1 }; \
	KEPT uint32_t v##version##_hw_decode_##engine##_cam_bin_len = 4 * CAM_WORDS;            \
	KEPT uint32_t v##version##_hw_decode_##engine##_table_bin[2048] = { version, mark }

BLOBS(3, pe, 0x30);
BLOBS(3, act, 0x31);
BLOBS(3, pool, 0x32);
BLOBS(3, dve, 0x33);
BLOBS(4, pe, 0x40);
BLOBS(4, act, 0x41);
BLOBS(4, pool, 0x42);
BLOBS(4, dve, 0x43);
