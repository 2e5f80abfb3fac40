// SPDX-License-Identifier: MIT
/* The last step of neuron-tpb-cc's link: checks a program and completes it, or deletes it. */
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "program.h"

int main(int argc, char **argv)
{
	int const16 = 0, any_instruction = 0, option;
	const struct option options[] = {
		{ "const16", no_argument, &const16, 1 },
		{ "any-instruction", no_argument, &any_instruction, 1 },
		{},
	};
	struct instruction *list;
	struct program program;
	struct stat status;
	bool quiet = false;
	size_t count;

	while ((option = getopt_long(argc, argv, "w", options, NULL)) == 0 || option == 'w')
		quiet |= option == 'w';
	if (option != -1 || optind == argc)
		errx(EXIT_FAILURE, "this is a part of neuron-tpb-cc");

	/* Of several -o, the last counts. With /dev/null there is nothing to check or to delete. */
	if (!stat(argv[argc - 1], &status) && !S_ISREG(status.st_mode))
		return EXIT_SUCCESS;

	program_open(&program, argv[argc - 1]);
	count = list_instructions(&program, &list);
	if (!any_instruction)
		check_subset(&program, list, count);
	if (const16)
		replace_l32r(&program, list, count);
	free(list);
	check_fit(&program, quiet);
	if (const16)
		program_save(&program);
	elf_end(program.elf);
	return EXIT_SUCCESS;
}
