/* SPDX-License-Identifier: MIT */
/* What the examples share: each takes the name of a core, and gives up at the first failure. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <err.h>
#include <neuron-tpb.h>
#include <stdio.h>

#define PATIENCE (30 * NTPB_SECOND)

static inline int must(int result)
{
	if (result < 0)
		errx(1, "%s", ntpb_error());
	return result;
}

static inline struct ntpb_core *claim(int argc, char **argv)
{
	struct ntpb_core *core;

	if (argc != 2)
		errx(2, "name one core, such as tpb0c0");
	must(ntpb_open(argv[1], 0, &core));
	return core;
}

#endif
