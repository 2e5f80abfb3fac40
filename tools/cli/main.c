// SPDX-License-Identifier: GPL-2.0-only
/* Finds the command that the first words name, or tells which there are. */
#include <string.h>

#include "base/output.h"
#include "base/report.h"
#include "commands/commands.h"

static const struct group {
	const char *heading; /* NULL goes on under the last one */
	const struct command *commands;
} groups[] = {
	{ "Cores", list_commands },
	{ NULL, top_commands },
	{ NULL, info_commands },
	{ NULL, claim_commands },
	{ "Kernels", launch_commands },
	{ NULL, run_commands },
	{ "Firmware", firmware_commands },
	{ NULL, extract_commands },
	{ "Windows and memory", window_commands },
	{ NULL, memory_commands },
	{ NULL, hbm_commands },
	{ NULL, explain_commands },
	{ "Semaphores and events", sem_commands },
	{ NULL, events_commands },
	{ "Programs", program_commands },
	{ NULL, break_commands },
	{ "Registers", csr_commands },
	{ NULL, register_commands },
	{ "CAM files", cam_commands },
	{ NULL, cam_extract_commands },
	{ "The machine", bind_commands },
	{ NULL, cdi_commands },
	{ NULL, gres_commands },
	{ NULL, doctor_commands },
};

/* How many of @words the command's name takes; 0 if it is another command */
static int match(const struct command *command, char *const *words)
{
	const char *name = command->name;
	int count = 0;

	while (*name) {
		size_t length = strcspn(name, " ");
		const char *word = words[count++];

		if (!word || strlen(word) != length || strncasecmp(word, name, length) != 0)
			return 0;
		name += length + (name[length] == ' ');
	}
	return count;
}

static const struct command *find_command(char *const *words)
{
	const struct command *best = NULL;
	int longest = 0;

	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		for (const struct command *command = groups[i].commands; command->name; command++) {
			int count = match(command, words);

			if (count > longest) {
				longest = count;
				best = command;
			}
		}
	}
	return best;
}

/* Lists the commands whose name starts with @prefix, and gives their number. */
static int list_summaries(FILE *stream, const char *prefix)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		if (groups[i].heading && !*prefix)
			fprintf(stream, "\n%s:\n", groups[i].heading);
		for (const struct command *command = groups[i].commands; command->name; command++) {
			if (strncasecmp(command->name, prefix, strlen(prefix)) != 0)
				continue;
			fprintf(stream, "  %-14s %s\n", command->name, command->summary);
			count++;
		}
	}
	return count;
}

static void print_overview(FILE *stream)
{
	fputs("Usage: neuron-tpb COMMAND [ARGUMENT...]\n", stream);
	fputs("Control the engines of a NeuronCore through the neuron_tpb driver.\n", stream);
	list_summaries(stream, "");
	fputs("\nMost commands work inside a claim. For example:\n", stream);
	fputs("  neuron-tpb claim tpb0c5 -- sh -c 'neuron-tpb up; neuron-tpb status'\n\n", stream);
	fputs("'neuron-tpb help COMMAND' gives arguments and examples.\n", stream);
}

static bool is_help(const char *word)
{
	return word &&
	       (!strcasecmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h"));
}

/* @words name no command; the first may still start some, as "sem" does. */
static int suggest(char *const *words, bool asked)
{
	if (!list_summaries(asked ? stdout : stderr, format("%s ", words[0])))
		die(EXIT_USAGE, "'%s' is not a command; 'neuron-tpb help' lists them", words[0]);
	if (!asked)
		die(EXIT_USAGE, "'%s' needs one of the second words above", words[0]);
	return EXIT_SUCCESS;
}

static int dispatch(int count, char **words)
{
	bool help = is_help(words[0]);
	const struct command *command;
	struct args args;
	int skip;

	if (count == help) {
		print_overview(help ? stdout : stderr);
		return help ? EXIT_SUCCESS : EXIT_USAGE;
	}
	if (!strcmp(words[0], "--version") || !strcmp(words[0], "version")) {
		puts("neuron-tpb " VERSION);
		return EXIT_SUCCESS;
	}

	command = find_command(words + help);
	if (!command)
		return suggest(words + help, help || is_help(words[1]));
	if (help)
		print_command_help(command);

	/* The last word of the name stands in for argv[0]. */
	skip = match(command, words) - 1;
	parse_args(command, count - skip, words + skip, &args);
	return command->run(&args);
}

int main(int argc, char **argv)
{
	int status = dispatch(argc - 1, argv + 1);

	flush_output(stdout);
	return status;
}
