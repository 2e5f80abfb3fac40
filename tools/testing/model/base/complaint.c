// SPDX-License-Identifier: GPL-2.0-only
/* Counts complaints, and shows the first few. */
#include <inttypes.h>
#include <stdarg.h>

#include "complaint.h"

#define COMPLAINTS_SHOWN 20

static void complain(struct chip *chip, const char *where, const char *format, va_list args)
{
	char text[320];
	int length;

	if (chip->knobs.lenient)
		return;
	chip->counters.complaints++;
	if (chip->knobs.expect_complaints || ++chip->complaints_shown > COMPLAINTS_SHOWN)
		return;
	length = snprintf(text, sizeof(text), "%s", where);
	vsnprintf(text + length, sizeof(text) - length, format, args);
	chip->host->complain(chip, text);
	if (chip->complaints_shown == COMPLAINTS_SHOWN)
		chip->host->complain(chip, "further complaints are only counted");
}

void chip_complain(struct chip *chip, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	complain(chip, "", format, args);
	va_end(args);
}

void host_complain(struct chip *chip, const char *format, ...)
{
	const struct host_access *access = &chip->access;
	char block[64], where[128];
	va_list args;

	if (!access->active || chip->knobs.lenient)
		return;
	layout_describe(&chip->layout, access->offset, block, sizeof(block));
	if (access->write)
		snprintf(where, sizeof(where),
			 "write of 0x%" PRIx64 " to 0x%08x (%s): ", access->value, access->offset,
			 block);
	else
		snprintf(where, sizeof(where), "read of 0x%08x (%s): ", access->offset, block);
	va_start(args, format);
	complain(chip, where, format, args);
	va_end(args);
}
