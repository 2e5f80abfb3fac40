/* SPDX-License-Identifier: GPL-2.0-only */
/* Blobs, in memory and as named firmware */
#ifndef SELFTESTS_FIRMWARE_H
#define SELFTESTS_FIRMWARE_H

#include "call.h"

struct blob {
	u32 *words;
	size_t size;
};

/* No word is zero, and none matches that of another seed. */
struct blob patterned_blob(size_t size, u8 seed);
/* An IRAM whose one instruction jumps to itself */
struct blob spinning_iram(void);
/* A small blob of the stock shape that differs for each engine and part; a Q7 does nothing on it */
struct blob stock_blob(int engine, int part);
struct neuron_tpb_blob user_blob(struct blob blob);

char *firmware_path(const struct chip *chip, const char *set, int engine, int part);
void firmware_put(const struct chip *chip, const char *set, int engine, int part, struct blob blob);
/* Write stock_blob() for every engine and part */
void firmware_put_set(const struct chip *chip, const char *set);
/* The name of such a set, which tests share and do not change */
const char *stock_set(const struct chip *chip);

/* Load an NX's or the Q7s' pair of images from memory; the call's outcome */
int load_nx(const struct core *core, int engine, struct blob iram, struct blob dram);
int load_q7(const struct core *core, struct blob iram, struct blob dram);
int load_cam(const struct core *core, int engine, struct blob cam, struct blob table);

/* Whether the chip's memory holds the blob and then zeros; says where it does not */
bool part_holds(const struct core *core, int engine, int part, struct blob blob);

#endif
