/* SPDX-License-Identifier: GPL-2.0-only */
/* Getting at a core. A failure ends the program with its cause and the next step. */
#ifndef CLI_CORE_H
#define CLI_CORE_H

#include <neuron-tpb.h>

#include "base/command.h"

#define BIT(n)	(1U << (n))
#define ALL_Q7S (BIT(NEURON_TPB_Q7S) - 1)

static inline unsigned int next_engine(unsigned int engines, unsigned int from)
{
	return __builtin_ctz((engines | BIT(NEURON_TPB_ENGINES)) >> from << from);
}

#define for_each_engine(engine, engines)                                                 \
	for (unsigned int engine = next_engine(engines, 0); engine < NEURON_TPB_ENGINES; \
	     engine = next_engine(engines, engine + 1))

/* The CORE that the command line names, as an observer, or else the claim that we run in */
struct ntpb_core *get_core(const struct args *args);
struct ntpb_core *observe_core(const char *name);
/* These report progress while a reset takes long. Those that try give the library's result. */
struct ntpb_core *claim_core(const char *name);
int try_claim_free(unsigned int count, uint32_t archs, uint32_t flags, struct ntpb_core **cores);
int try_reset_core(struct ntpb_core *core);
void reset_core(struct ntpb_core *core);
/* For those who touch mappings of the chip */
void catch_end_of_claim(void);

/* The nodes in /dev; it is an error if there is none. */
int list_nodes(struct ntpb_node **nodes);

static inline bool has_feature(struct ntpb_core *core, uint32_t feature)
{
	return ntpb_info(core)->features & feature;
}

static inline const char *engine_name(unsigned int engine)
{
	return ntpb_name(NTPB_NAMES_ENGINE, engine);
}

static inline const char *arch_name(struct ntpb_core *core)
{
	return ntpb_name(NTPB_NAMES_ARCH, ntpb_info(core)->arch);
}

uint64_t monotonic_ns(void);

#endif
