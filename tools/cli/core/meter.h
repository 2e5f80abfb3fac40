/* SPDX-License-Identifier: GPL-2.0-only */
/* One line on a terminal that shows how far a long copy has come. A short one shows nothing. */
#ifndef CLI_METER_H
#define CLI_METER_H

#include <stdbool.h>
#include <stdint.h>

struct meter {
	const char *verb;
	uint64_t total; /* 0 if it is not known */
	uint64_t done;
	uint64_t start_ns, next_ns;
	bool shown;
};

struct meter meter_start(const char *verb, uint64_t total);
void meter_add(struct meter *meter, uint64_t bytes);
/* Takes the line away. */
void meter_end(const struct meter *meter);

#endif
