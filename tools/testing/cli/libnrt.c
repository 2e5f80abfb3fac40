// SPDX-License-Identifier: GPL-2.0-only
/*
 * A library with blobs under the local symbols that AWS's runtime uses. No two are alike. Build it
 * without optimisation, which would drop them.
 */
#include <stdint.h>

#ifndef CAM_WORDS
#define CAM_WORDS 256
#endif

static const uint32_t v3_hw_decode_pe_cam_bin_len = 4 * CAM_WORDS;
static const uint32_t v3_hw_decode_pe_cam_bin[CAM_WORDS] = { 0x30, 0xff, 1 };
static const uint32_t v3_hw_decode_pe_table_bin[2048] = { 3, 0x30 };
static const uint32_t v3_hw_decode_act_cam_bin[CAM_WORDS] = { 0x31, 0xff, 1 };
static const uint32_t v3_hw_decode_act_table_bin[2048] = { 3, 0x31 };
static const uint32_t v3_hw_decode_pool_cam_bin[CAM_WORDS] = { 0x32, 0xff, 1 };
static const uint32_t v3_hw_decode_pool_table_bin[2048] = { 3, 0x32 };
static const uint32_t v3_hw_decode_dve_cam_bin[CAM_WORDS] = { 0x33, 0xff, 1 };
static const uint32_t v3_hw_decode_dve_table_bin[2048] = { 3, 0x33 };
static const uint32_t v4_hw_decode_pe_cam_bin[CAM_WORDS] = { 0x40, 0xff, 1 };
static const uint32_t v4_hw_decode_pe_table_bin[2048] = { 4, 0x40 };
static const uint32_t v4_hw_decode_act_cam_bin[CAM_WORDS] = { 0x41, 0xff, 1 };
static const uint32_t v4_hw_decode_act_table_bin[2048] = { 4, 0x41 };
static const uint32_t v4_hw_decode_pool_cam_bin[CAM_WORDS] = { 0x42, 0xff, 1 };
static const uint32_t v4_hw_decode_pool_table_bin[2048] = { 4, 0x42 };
static const uint32_t v4_hw_decode_dve_cam_bin[CAM_WORDS] = { 0x43, 0xff, 1 };
static const uint32_t v4_hw_decode_dve_table_bin[2048] = { 4, 0x43 };
