// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "parse.h"
#include "report.h"

static unsigned int parse_unit(const char *unit, const char *text, const char *what)
{
	static const char prefixes[] = "KMGT";
	const char *prefix;

	unit += strspn(unit, " ");
	if (!*unit)
		return 0;

	prefix = strchr(prefixes, toupper((unsigned char)*unit));
	if (prefix && !strcasecmp(unit + 1, "B"))
		die(EXIT_USAGE, "%s '%s' could count in thousands or in 1024s; write %c or %ciB",
		    what, text, *prefix, *prefix);
	if (!prefix || (unit[1] && strcasecmp(unit + 1, "iB") != 0))
		die(EXIT_USAGE, "%s '%s' is not a number; write it like 4096, 0x1000 or 4K", what,
		    text);
	return 10 * (prefix - prefixes + 1);
}

uint64_t parse_number(const char *text, const char *what, uint64_t max)
{
	const char *digits = text + strspn(text, " ");
	unsigned int shift;
	uint64_t value;
	char *end;

	/* strtoull() would take a sign, and a leading 0 for octal. */
	if (!isdigit((unsigned char)*digits))
		die(EXIT_USAGE, "%s '%s' is not a number from 0 up; write it like 4096 or 0x1000",
		    what, text);
	errno = 0;
	value = strtoull(digits, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
	shift = parse_unit(end, text, what);
	if (errno || value > max >> shift)
		die(EXIT_USAGE, "%s '%s' is too large; the most is %" PRIu64 " (%#" PRIx64 ")",
		    what, text, max, max);
	return value << shift;
}

void parse_numbers(const char *text, const char *what, uint64_t max, uint64_t *numbers, int count)
{
	char *copy = format("%s", text), *rest = copy;
	int found = 0;

	while (rest && found < count)
		numbers[found++] = parse_number(strsep(&rest, ","), what, max);
	if (rest || found < count)
		die(EXIT_USAGE, "%s '%s' must be %d numbers with commas between", what, text,
		    count);
	free(copy);
}

uint64_t parse_seconds(const char *text, const char *what)
{
	const double max_seconds = 1e9;
	char *unit;
	double seconds = strtod(text, &unit);

	if (!strcasecmp(unit, "ms"))
		seconds /= 1000;
	else if (*unit && strcasecmp(unit, "s") != 0)
		seconds = -1;
	if (unit == text || !(seconds >= 0 && seconds <= max_seconds))
		die(EXIT_USAGE, "%s '%s' is not a time from 0 to %.0f s; write it like 0.5 or 20ms",
		    what, text, max_seconds);
	return (uint64_t)(seconds * NTPB_SECOND);
}

unsigned int parse_choice(const char *text, const char *what, const char *const *choices)
{
	char *list;

	for (unsigned int i = 0; choices[i]; i++)
		if (!strcasecmp(text, choices[i]))
			return i;

	list = format("%s", choices[0]);
	for (unsigned int i = 1; choices[i]; i++)
		list = format("%s%s%s", list, choices[i + 1] ? ", " : " or ", choices[i]);
	die(EXIT_USAGE, "%s '%s' is unknown; choose %s", what, text, list);
}

bool parse_on_off(const char *text, const char *what)
{
	static const char *const choices[] = { "on", "off", NULL };

	return parse_choice(text, what, choices) == 0;
}

unsigned int parse_engine(const char *text)
{
	return check(ntpb_parse_name(NTPB_NAMES_ENGINE, text));
}

unsigned int parse_engines(char *const *words)
{
	unsigned int engines = 0;

	for (; *words; words++)
		engines |= 1U << parse_engine(*words);
	return engines ?: (1U << NEURON_TPB_ENGINES) - 1;
}

bool parse_core_name(const char *text, struct core_name *name)
{
	char device[6], core[6], extra;

	if (!strncasecmp(text, "tpb", 3))
		text += 3;
	if (sscanf(text, "%5[0-9]%*1[cC]%5[0-9]%c", device, core, &extra) != 2)
		return false;
	name->device = strtoul(device, NULL, 10);
	name->core = strtoul(core, NULL, 10);
	return true;
}

bool looks_like_core(const char *text)
{
	struct core_name name;

	if (!strncasecmp(text, "tpb", 3))
		return isdigit((unsigned char)text[3]);
	return *text == '/' || !strncmp(text, "./", 2) || parse_core_name(text, &name);
}
