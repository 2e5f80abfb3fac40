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
	/* A claim uses no number twice, so one step notes its index for a later one. */
	u32 *gives, *takes;
};

/* It resets the core near its end, so it can be made again. */
struct tour {
	size_t count;
	struct step steps[56];
	struct core *lender; /* the neighbour, whose buffer it imports */
	u32 *loan; /* that buffer's dma-buf */
};

#define for_each_step(at, tour) \
	for (const struct step *(at) = (tour)->steps; (at) < (tour)->steps + (tour)->count; (at)++)

/* The core may be open in any way; the tour suits each of its claims. */
struct tour *tour_of(const struct core *core);
/* Claim the lender anew, which the import needs. False if the device goes away meanwhile. */
bool lend_to_tour(const struct tour *tour);
/* Give that claim up, if there is one */
void end_loan(const struct tour *tour);
/* A bit for the number of each call that the tour makes */
u64 calls_of(const struct tour *tour);

/* The call's outcome */
int take_step(int fd, const struct step *step);
/* The same with a copy of the step's argument that the caller has made, of this size */
int take_step_with(int fd, const struct step *step, union any_arg *arg, size_t size);
/* Only put into such a copy what the step takes from an earlier one */
void give_handle(const struct step *step, union any_arg *arg);

#endif
