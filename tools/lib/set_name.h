/* SPDX-License-Identifier: MIT */
/* The names of firmware sets that the driver accepts, for those who write a set. Not installed. */
#ifndef NEURON_TPB_SET_NAME_H
#define NEURON_TPB_SET_NAME_H

#include <stdbool.h>
#include <string.h>

#include "neuron-tpb.h"

/* Takes the name, and NEURON_TPB_SET_NAME_SIZE - 1 */
#define BAD_SET_NAME \
	"'%.80s' is not a set's name: up to %d letters, digits and ._+- with no leading or double dot"

static inline bool is_set_name(const char *name)
{
	static const char allowed[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-";
	size_t length = strlen(name);

	return length && length < NEURON_TPB_SET_NAME_SIZE && strspn(name, allowed) == length &&
	       *name != '.' && !strstr(name, "..");
}

#endif
