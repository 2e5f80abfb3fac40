// SPDX-License-Identifier: MIT
/* Each thread's last failure. */
#include <stdarg.h>
#include <stdio.h>

#include "internal.h"

static const struct neuron_tpb_why no_rule = {
	.engine = NEURON_TPB_NONE,
	.part = NEURON_TPB_NONE,
};

static _Thread_local char message[1024];
static _Thread_local struct neuron_tpb_why last_why;

const char *ntpb_error(void)
{
	return message;
}

const struct neuron_tpb_why *ntpb_error_why(void)
{
	return message[0] ? &last_why : &no_rule;
}

void ntpb_error_set_why(const struct neuron_tpb_why *why)
{
	last_why = *why;
}

static NTPB_PRINTF(2, 0) void print_at(size_t start, const char *format, va_list args)
{
	vsnprintf(message + start, sizeof(message) - start, format, args);

	/* A name from the caller must not break the line or steer a terminal. */
	for (char *c = message + start; *c; c++)
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			*c = '?';
}

void ntpb_error_append(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_at(strlen(message), format, args);
	va_end(args);
}

int ntpb_refuse(int err, enum neuron_tpb_reason reason, const char *format, ...)
{
	va_list args;

	last_why = no_rule;
	last_why.reason = reason;
	va_start(args, format);
	print_at(0, format, args);
	va_end(args);
	return -err;
}
