// SPDX-License-Identifier: GPL-2.0-only
/* The compiler's check and the model's decoder were written apart, and must agree on every word. */
#include <stdlib.h>

#include "../../firmware/finish/subset.c"
#include "../model/processors/decode.h"

void program_refuse(const struct program *program, const char *format, ...)
{
	abort();
}

int main(void)
{
	unsigned int differences = 0;
	char name[40];

	for (uint32_t word = 0; word < 1 << 24 && differences < 20; word++) {
		enum xtensa_op op;

		/* A short instruction has no third byte. */
		if (word >> 8 * xtensa_length(word))
			continue;
		op = xtensa_decode(word, 0).op;
		if (op == OP_RSR || op == OP_WSR || op == OP_XSR)
			continue;
		if (name_unsafe(word, name, 1) ? op == OP_FOREIGN : op != OP_FOREIGN)
			continue;
		printf("%06x is %s for the model only\n", word,
		       op == OP_FOREIGN ? "unsafe" : "safe");
		differences++;
	}
	return differences != 0;
}
