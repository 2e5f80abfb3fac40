/* SPDX-License-Identifier: GPL-2.0-only */
/* A tour of the interface: every call that a core has, each valid after those before it */
#ifndef SELFTESTS_TOUR_H
#define SELFTESTS_TOUR_H

#include "call.h"

union any_arg {
	struct neuron_tpb_hdr hdr;
	u8 bytes[320];
	u32 words[80];
	u64 quads[40];
};

struct step {
	const char *name;
	unsigned long request;
	union any_arg arg; /* with its size set */
	/* Memory that the call uses to its last byte, and where in arg.quads its address is */
	void *buffer;
	size_t buffer_size;
	int buffer_quad;
};

/* It ends with a reset, so it can be made again. */
struct tour {
	size_t count;
	struct step steps[40];
};

#define for_each_step(at, tour) \
	for (const struct step *(at) = (tour)->steps; (at) < (tour)->steps + (tour)->count; (at)++)

/* The core may be open in any way; the tour suits each of its claims. */
struct tour *tour_of(const struct core *core);
/* The call's outcome */
int take_step(int fd, const struct step *step);

#endif
