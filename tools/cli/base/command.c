// SPDX-License-Identifier: GPL-2.0-only
/* Turns a command's description into an argp parser. */
#include <argp.h>
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/command.h"
#include "base/parse.h"
#include "base/report.h"

/* Above all characters, so that argp makes no short options */
enum {
	KEY_JSON = 0x100,
	KEY_FIRST
};

/* What follows the dash of a negative number. To argp each is an option with an optional value. */
static const char number_keys[] = "0123456789.";

static _Noreturn void reject_words(const struct command *command, const char *problem)
{
	die(EXIT_USAGE, "%s; usage: %s%s%s", problem, command->name, *command->usage ? " " : "",
	    command->usage);
}

static void add_word(struct argp_state *state, char *word)
{
	struct args *args = state->input;
	const struct command *command = args->command;
	struct core_name core;

	if (command->observes && !args->core && looks_like_core(word)) {
		args->core = word;
		return;
	}
	if (!command->observes && !command->standalone && !args->count &&
	    parse_core_name(word, &core) && access(word, F_OK))
		die(EXIT_USAGE,
		    "%s takes no CORE, but acts on a claim: neuron-tpb claim %s -- neuron-tpb %s ...",
		    command->name, word, command->name);
	if (args->count == command->max_words)
		reject_words(command, format("'%s' is one argument too many", word));

	args->words[args->count++] = word;
	while (command->wraps && args->count > 1 && state->next < state->argc)
		args->words[args->count++] = state->argv[state->next++];
}

static error_t parse_key(int key, char *value, struct argp_state *state)
{
	struct args *args = state->input;
	const struct command *command = args->command;

	if (key >= KEY_FIRST && key < KEY_FIRST + MAX_OPTIONS) {
		const char **slot = &args->values[key - KEY_FIRST];

		if (value && *slot && strcmp(*slot, value) != 0)
			die(EXIT_USAGE, "--%s is given twice, as '%s' and '%s'",
			    command->options[key - KEY_FIRST].name, *slot, value);
		*slot = value ?: "";
	} else if (key == KEY_JSON) {
		args->json = true;
	} else if (key == 'h') {
		argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
	} else if (key == ARGP_KEY_ARG) {
		add_word(state, value);
	} else if (key < KEY_JSON && strchr(number_keys, key)) {
		add_word(state, state->argv[state->next - 1]);
	} else if (key == ARGP_KEY_END && args->count < command->min_words) {
		reject_words(command, "an argument is missing");
	} else {
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

void parse_args(const struct command *command, int argc, char **argv, struct args *args)
{
	struct argp_option options[MAX_OPTIONS + 2 + sizeof(number_keys)] = {};
	char *doc = format("%s.\v%s%sExamples:\n%s", command->summary, command->details ?: "",
			   command->details ? "\n\n" : "", command->examples);
	struct argp argp = {
		.options = options,
		.parser = parse_key,
		.args_doc = *command->usage ? command->usage : NULL,
		.doc = doc,
	};
	int i;

	for (i = 0; i < MAX_OPTIONS && command->options[i].name; i++) {
		options[i].name = command->options[i].name;
		options[i].key = KEY_FIRST + i;
		options[i].arg = command->options[i].value;
		options[i].doc = command->options[i].help;
	}
	if (command->json)
		options[i++] = (struct argp_option){ "json", KEY_JSON, .doc = "print JSON" };
	for (const char *key = number_keys; command->negative_words && *key; key++)
		options[i++] = (struct argp_option){ .key = *key,
						     .arg = "DIGITS",
						     .flags = OPTION_HIDDEN | OPTION_ARG_OPTIONAL };
	options[i] = (struct argp_option){ .key = 'h', .flags = OPTION_HIDDEN };

	*args = (struct args){ .command = command, .words = allocate(argc, sizeof(char *)) };
	argv[0] = format("neuron-tpb %s", command->name);
	argp_err_exit_status = EXIT_USAGE;
	if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, args))
		die(EXIT_FAILURE, "out of memory");
	free(doc);
}

void print_command_help(const struct command *command)
{
	char help[] = "--help", *argv[] = { NULL, help, NULL };
	struct args args;

	parse_args(command, 2, argv, &args);
	exit(EXIT_SUCCESS);
}

const char *option(const struct args *args, const char *name)
{
	const struct command_option *options = args->command->options;
	int i = 0;

	while (options[i].name && strcmp(options[i].name, name) != 0)
		i++;
	assert(options[i].name);
	return args->values[i];
}

const char *required_option(const struct args *args, const char *name)
{
	const char *value = option(args, name);

	if (!value)
		die(EXIT_USAGE, "--%s is missing; see 'neuron-tpb help %s'", name,
		    args->command->name);
	return value;
}

uint64_t number_option(const struct args *args, const char *name, uint64_t max, uint64_t fallback)
{
	const char *value = option(args, name);
	char label[32];

	snprintf(label, sizeof(label), "--%s", name);
	return value ? parse_number(value, label, max) : fallback;
}

void exclusive_options(const struct args *args, const char *one, const char *other)
{
	if (option(args, one) && option(args, other))
		die(EXIT_USAGE, "give --%s or --%s, not both", one, other);
}

uint64_t timeout_option(const struct args *args)
{
	const char *value = option(args, "timeout");

	return value ? parse_seconds(value, "--timeout") : NEURON_TPB_FOREVER;
}

unsigned int ring_option(const struct args *args)
{
	unsigned int records = number_option(args, "ring", NEURON_TPB_MAX_RECORDS, 0);

	if (option(args, "ring") && (records < NEURON_TPB_MIN_RECORDS || records & (records - 1)))
		die(EXIT_USAGE, "--ring %u does not fit; it gives the " RING_HELP, records);
	return records;
}
