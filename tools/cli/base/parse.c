// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/parse.h"
#include "base/report.h"

#define BLANKS " \t\r\n"

static _Noreturn void not_a_number(const char *text, const char *what)
{
	die(EXIT_USAGE, "%s '%s' is not a number; write it like 4096, 0x1000, 4K or 1.5G", what,
	    text);
}

/* A copy without the blanks around it, and without the underscores that group its digits */
static char *plain_number(const char *text)
{
	char *plain = format("%s", text + strspn(text, BLANKS)), *end = plain;

	for (const char *next = plain; *next; next++)
		if (*next != '_' || end == plain || !isxdigit((unsigned char)end[-1]) ||
		    !isxdigit((unsigned char)next[1]))
			*end++ = *next;
	while (end > plain && strchr(BLANKS, end[-1]))
		end--;
	*end = '\0';
	return plain;
}

/* Gives the power of two that the unit stands for. */
static unsigned int parse_unit(const char *unit, const char *text, const char *what)
{
	static const char prefixes[] = "KMGT";
	const char *prefix;

	unit += strspn(unit, BLANKS);
	if (!*unit || !strcasecmp(unit, "B"))
		return 0;

	prefix = strchr(prefixes, toupper((unsigned char)*unit++));
	if (prefix && !strcasecmp(unit, "B"))
		die(EXIT_USAGE, "%s '%s' could count in thousands or in 1024s; write %c or %ciB",
		    what, text, *prefix, *prefix);
	if (!prefix || (*unit && strcasecmp(unit, "i") != 0 && strcasecmp(unit, "iB") != 0))
		not_a_number(text, what);
	return 10 * (prefix - prefixes + 1);
}

/* The @count digits after a decimal point, times 2 to the @shift, rounded up */
static uint64_t scale_fraction(const char *digits, size_t count, unsigned int shift)
{
	uint64_t part = 0;

	while (count--)
		part = (((uint64_t)(digits[count] - '0') << shift) + part + 9) / 10;
	return part;
}

uint64_t parse_number(const char *text, const char *what, uint64_t max)
{
	char *plain = plain_number(text), *end;
	bool hex = !strncasecmp(plain, "0x", 2);
	size_t decimals = 0;
	uint64_t value, part;
	unsigned int shift;

	/* strtoull() would take a sign, and a leading 0 for octal. */
	if (!isdigit((unsigned char)*plain))
		die(EXIT_USAGE, "%s '%s' is not a number from 0 up; write it like 4096 or 0x1000",
		    what, text);
	errno = 0;
	value = strtoull(plain, &end, hex ? 16 : 10);
	if (!hex && *end == '.')
		decimals = strspn(end + 1, "0123456789");
	shift = parse_unit(decimals ? end + 1 + decimals : end, text, what);
	if (decimals && !shift)
		not_a_number(text, what);

	part = scale_fraction(end + 1, decimals, shift);
	if (errno || value > max >> shift || part > max - (value << shift))
		die(EXIT_USAGE, "%s '%s' is too large; the most is %" PRIu64 " (%#" PRIx64 ")",
		    what, text, max, max);
	free(plain);
	return (value << shift) + part;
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

unsigned int parse_engine_list(const char *text)
{
	char *copy = format("%s", text), *rest = copy, *name;
	unsigned int engines = 0;

	while ((name = strsep(&rest, "," BLANKS)))
		if (*name)
			engines |= 1U << parse_engine(name);
	free(copy);
	/* parse_engine() refuses an empty list as it does an unknown name. */
	return engines ?: 1U << parse_engine(text);
}

unsigned int parse_engines(char *const *words)
{
	unsigned int engines = 0;

	for (; *words; words++)
		engines |= parse_engine_list(*words);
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
