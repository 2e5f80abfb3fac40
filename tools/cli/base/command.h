/* SPDX-License-Identifier: GPL-2.0-only */
/* How a command describes itself. Parsing, help and completion all work from this. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_OPTIONS 12
#define ANY_NUMBER  INT_MAX

struct args;

struct command_option {
	const char *name;
	const char *value; /* its name in the help; NULL for a switch */
	const char *help;
};

struct command {
	const char *name; /* one word or two */
	const char *usage;
	const char *summary;
	const char *details;
	const char *examples;
	struct command_option options[MAX_OPTIONS];
	int min_words;
	int max_words;
	bool json; /* has --json */
	bool observes; /* takes a CORE beside its words, in place of the claim */
	bool standalone; /* has no use for a claim that it runs in */
	bool negative_words; /* a word such as -1.5 is no option */
	bool wraps; /* all from the second word on belongs to another program */
	int (*run)(struct args *args);
};

/* A command line that has the right shape for its command */
struct args {
	const struct command *command;
	const char *values[MAX_OPTIONS];
	const char *core;
	char **words; /* ends with NULL */
	int count;
	bool json;
};

void parse_args(const struct command *command, int argc, char **argv, struct args *args);
_Noreturn void print_command_help(const struct command *command);

/* The option's value, "" for a switch that is set, or NULL */
const char *option(const struct args *args, const char *name);
const char *required_option(const struct args *args, const char *name);
uint64_t number_option(const struct args *args, const char *name, uint64_t max, uint64_t fallback);
void exclusive_options(const struct args *args, const char *one, const char *other);

#define TIMEOUT_HELP "give up after this long, with exit status 6"

/* --timeout in nanoseconds, or NEURON_TPB_FOREVER */
uint64_t timeout_option(const struct args *args);

#define RING_HELP "slots of the ring: a power of two from 128 to 1M (default 4096)"

/* --ring, or 0 */
unsigned int ring_option(const struct args *args);

#endif
