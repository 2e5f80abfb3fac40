/* SPDX-License-Identifier: MIT */
/* What the examples share: most take the name of a core, and all give up at the first failure. */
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

static inline void print_line(void *context, unsigned int q7, const char *line, size_t length)
{
	(void)context;
	printf("q7:%u: %.*s\n", q7, (int)length, line);
}

/* From an ELF file, which needs privilege, or else from the set of that name */
static inline struct ntpb_module *load(struct ntpb_core *core, const char *name)
{
	struct ntpb_module *module;

	must(strstr(name, ".elf") ? ntpb_module_load(core, name, &module) :
				    ntpb_module_load_set(core, name, &module));
	must(ntpb_module_on_output(module, print_line, NULL));
	return module;
}

#endif
