/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A modelled chip, as its embedder (QEMU, or the unit tests) sees it. The embedder
 * fills in struct chip_host, and must not make two calls at once. The host must be
 * little-endian.
 */
#ifndef MODEL_CHIP_H
#define MODEL_CHIP_H

#include "../base/state.h"

/* chip.c. Properties can be set between chip_init() and chip_start(). */
void chip_init(struct chip *chip, const struct chip_host *host);
int chip_start(struct chip *chip, const struct chip_config *config); /* 0 or -errno */
void chip_free(struct chip *chip);
void chip_reset(struct chip *chip); /* from the PCIe side */
void chip_set_power(struct chip *chip, bool on);
void chip_tick(struct chip *chip);

/* bar0.c and bar4.c: the host's accesses. */
uint64_t chip_read(struct chip *chip, uint32_t offset, unsigned int size);
void chip_write(struct chip *chip, uint32_t offset, uint64_t value, unsigned int size);
void chip_touch_gap(struct chip *chip, uint32_t offset); /* of an SBUF that is mapped */
uint64_t chip_read_hbm(struct chip *chip, uint64_t offset, unsigned int size);
void chip_write_hbm(struct chip *chip, uint64_t offset, uint64_t value, unsigned int size);

/* gdb.c: what comes from gdb. */
void chip_gdb_receive(struct chip *chip, char byte);
void chip_gdb_hang_up(struct chip *chip);

/* properties.c. The table ends with a NULL name. */
struct chip_property {
	const char *name;
	size_t offset; /* of its uint64_t in struct chip */
	uint64_t max; /* 0: read-only; 1: a switch */
	bool needs_start;
	void (*changed)(struct chip *chip);
	uint64_t (*get)(struct chip *chip); /* these two stand in for @offset */
	void (*set)(struct chip *chip, uint64_t value);
};

extern const struct chip_property chip_properties[];

/* Both return NULL, or the reason for refusing. */
const char *chip_get(struct chip *chip, const struct chip_property *property, uint64_t *value);
const char *chip_set(struct chip *chip, const struct chip_property *property, uint64_t value);

#endif
