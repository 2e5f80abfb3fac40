/* SPDX-License-Identifier: GPL-2.0-only */
/* Names for the places in the claim's reach: sbuf, evt_sem and hbm:N, each with +OFFSET */
#ifndef CLI_ADDRESS_H
#define CLI_ADDRESS_H

#include <stdbool.h>

#include <neuron-tpb.h>

#define ADDRESS_HELP "a SoC address, or sbuf, evt_sem or hbm:N, with an optional +OFFSET"

enum region_kind {
	REGION_SBUF,
	REGION_EVT_SEM,
	REGION_HBM
};

struct region {
	enum region_kind kind;
	unsigned int index; /* of an HBM buffer */
	uint64_t base;
	uint64_t size;
};

/* Short texts that are returned by value */
struct label {
	char text[48];
};

/* Cuts +OFFSET off a copy of @text, which it returns. */
char *split_offset(const char *text, uint64_t *offset);
/* Gives the N of hbm:N, and describes that buffer unless @buffer is NULL. */
unsigned int parse_buffer(struct ntpb_core *core, const char *name, struct ntpb_buffer *buffer);
uint64_t parse_address(struct ntpb_core *core, const char *text);
bool find_region(struct ntpb_core *core, uint64_t address, struct region *region);

/* By name if it has one, else in hex */
struct label address_label(struct ntpb_core *core, uint64_t address);
/* As in 64M */
struct label size_label(uint64_t size);

#endif
