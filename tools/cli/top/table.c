// SPDX-License-Identifier: GPL-2.0-only
/* A sample for people */
#include "top/formats.h"

#define CHIP_ROW "%-8s %-13s %-8s %-13s %13s %11s  %s\n"
#define CORE_ROW "%-8s %-10s %6s %6s %6s %7s %7s %7s  "

/* A struct, so that functions can return it */
struct cell {
	char text[2 * WORD_SIZE];
};

/* In at most six characters, as in 999, 0.5 and 12.3K */
static struct cell scaled(double value, unsigned int base)
{
	static const char *const units[] = { "", "K", "M", "G", "T", "P", "E", "Z" };
	unsigned int unit = 0;
	struct cell cell;

	for (; value >= 999.95; unit++)
		value /= base;
	snprintf(cell.text, sizeof(cell.text), "%.*f%s", unit || value != (unsigned int)value,
		 value, units[unit]);
	return cell;
}

static struct cell bytes(uint64_t count)
{
	return scaled((double)count, 1024);
}

static struct cell rate(const struct core_sample *core, enum count count)
{
	return core->has_rates ? scaled(core->rates[count], count == BYTES_COPIED ? 1024 : 1000) :
				 (struct cell){ "?" };
}

static struct cell power(const struct chip_sample *chip)
{
	struct cell cell = { "?" };
	char *end = cell.text;

	for (int die = 0; die < chip->dies; die++) {
		size_t room = cell.text + sizeof(cell.text) - end;

		if (chip->power[die] == UNKNOWN)
			end += snprintf(end, room, "? ");
		else
			end += snprintf(end, room, "%ld%% ", chip->power[die] / 100);
	}
	return cell;
}

/* Sums the errors of all memories. If one count is not known, the sum shows as in 3+?. */
static struct cell errors(const struct chip_sample *chip, bool corrected)
{
	bool whole = chip->memories;
	struct cell cell = { "?" };
	long sum = 0;

	for (int i = 0; i < chip->memories; i++) {
		long count = corrected ? chip->ecc[i].corrected : chip->ecc[i].uncorrected;

		if (count == UNKNOWN)
			whole = false;
		else
			sum += count;
	}
	if (whole || sum)
		snprintf(cell.text, sizeof(cell.text), "%ld%s", sum, whole ? "" : "+?");
	return cell;
}

static void write_chip(FILE *stream, const struct chip_sample *chip)
{
	const char *repair = *chip->hbm_repair ? chip->hbm_repair : "?";

	fprintf(stream, CHIP_ROW, chip->name, chip->pci, chip->arch, power(chip).text,
		errors(chip, true).text, errors(chip, false).text,
		chip->repairs_hbm ? repair : "-");
}

static void write_core(FILE *stream, const struct core_sample *core)
{
	struct cell name;

	snprintf(name.text, sizeof(name.text), "%s%s", core->name, core->exact ? "" : "~");
	fprintf(stream, CORE_ROW, name.text, core->state, bytes(core->hbm_used).text,
		bytes(core->hbm_size).text, bytes(core->counts[BYTES_COPIED]).text,
		rate(core, BYTES_COPIED).text, rate(core, EVENTS).text, rate(core, DENIES).text);
	if (!core->owned)
		fputs("-\n", stream);
	else if (core->command)
		fprintf(stream, "uid %u, %u (%s)\n", core->uid, core->pid, core->command);
	else
		fprintf(stream, "uid %u\n", core->uid);
}

void write_sample_table(FILE *stream, const struct sample *sample)
{
	bool exact = true;

	fprintf(stream, CHIP_ROW, "CHIP", "PCI", "ARCH", "POWER", "ECC CORRECTED", "UNCORRECTED",
		"REPAIR");
	for_each_chip(chip, sample)
		write_chip(stream, chip);

	fprintf(stream, "\n" CORE_ROW "OWNER\n", "CORE", "STATE", "HBM", "OF", "COPIED", "COPY/S",
		"EVENT/S", "DENY/S");
	for_each_core(core, sample) {
		write_core(stream, core);
		exact &= core->exact;
	}
	if (!exact)
		fputs("~ Another user's claim: the figures are rounded, and a rate takes 10 s.\n",
		      stream);
}
