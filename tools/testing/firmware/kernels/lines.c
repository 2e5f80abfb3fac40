// SPDX-License-Identifier: GPL-2.0-only
/* Prints as many lines as its argument says. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	for (int i = 0, count = atoi(argv[argc - 1]); i < count; i++)
		printf("line %d, with some more to fill the ring\n", i);
	return 0;
}
