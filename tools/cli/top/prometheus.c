// SPDX-License-Identifier: GPL-2.0-only
/* A sample in Prometheus's text format. What is not known has no line. */
#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "base/report.h"
#include "top/formats.h"

struct family {
	FILE *stream;
	const char *name;
};

static struct family begin(FILE *stream, const char *name, const char *type, const char *help)
{
	fprintf(stream, "# HELP neuron_tpb_%s %s\n# TYPE neuron_tpb_%s %s\n", name, help, name,
		type);
	return (struct family){ stream, name };
}

static void write_label(FILE *stream, const char *name, const char *value)
{
	fputs(name, stream);
	fputs("=\"", stream);
	for (; *value; value++) {
		if (*value == '\\' || *value == '"' || *value == '\n')
			putc_unlocked('\\', stream);
		putc_unlocked(*value == '\n' ? 'n' : *value, stream);
	}
	putc_unlocked('"', stream);
}

/* @labels has each name and its value in turn, and ends with NULL. */
static void write_series(struct family family, const char *const *labels)
{
	fprintf(family.stream, "neuron_tpb_%s", family.name);
	for (int i = 0; labels[i]; i += 2) {
		putc_unlocked(i ? ',' : '{', family.stream);
		write_label(family.stream, labels[i], labels[i + 1]);
	}
	fputs("} ", family.stream);
}

static void write_line(struct family family, uint64_t value, const char *const *labels)
{
	write_series(family, labels);
	fprintf(family.stream, "%" PRIu64 "\n", value);
}

#define LABELS(...) ((const char *const[]){ "chip", chip->name, __VA_ARGS__, NULL })

static void write_chips(FILE *stream, const struct sample *sample)
{
	struct family family = begin(stream, "chip_info", "gauge", "A chip that the driver has.");

	for_each_chip(chip, sample)
		write_line(family, 1,
			   LABELS("pci", chip->pci, "arch", chip->arch, "serial", chip->serial));
}

static void write_ecc(FILE *stream, const struct sample *sample)
{
	struct family family = begin(stream, "ecc_errors_total", "counter",
				     "ECC errors, as firmware counts them.");

	for_each_chip(chip, sample) {
		for (int i = 0; i < chip->memories; i++) {
			const struct ecc_sample *ecc = &chip->ecc[i];

			if (ecc->corrected != UNKNOWN)
				write_line(family, ecc->corrected,
					   LABELS("memory", ecc->memory, "kind", "corrected"));
			if (ecc->uncorrected != UNKNOWN)
				write_line(family, ecc->uncorrected,
					   LABELS("memory", ecc->memory, "kind", "uncorrected"));
		}
	}
}

static void write_power(FILE *stream, const struct sample *sample)
{
	struct family family = begin(stream, "power_ratio", "gauge",
				     "What a die draws above its baseline, over its maximum.");

	for_each_chip(chip, sample) {
		for (int die = 0; die < chip->dies; die++) {
			const char number[] = { (char)('0' + die), '\0' };

			if (chip->power[die] == UNKNOWN)
				continue;
			write_series(family, LABELS("die", number));
			fprintf(stream, "%g\n", (double)chip->power[die] / 10000);
		}
	}
}

static void write_repairs(FILE *stream, const struct sample *sample)
{
	static const char *const states[] = { "none", "pending", "failed" };
	struct family family = begin(stream, "hbm_repair", "gauge",
				     "1 for the state that the repair of HBM is in.");

	for_each_chip(chip, sample)
		for (size_t i = 0; i < ARRAY_SIZE(states) && *chip->hbm_repair; i++)
			write_line(family, !strcmp(chip->hbm_repair, states[i]),
				   LABELS("state", states[i]));
}

static void write_states(FILE *stream, const struct sample *sample)
{
	struct family family = begin(stream, "core_state", "gauge", "The state that a core is in.");

	for_each_chip(chip, sample)
		for_each_core(core, chip)
			write_line(family, 1, LABELS("core", core->name, "state", core->state));
}

static void write_owners(FILE *stream, const struct sample *sample)
{
	struct family family = begin(stream, "owner_info", "gauge", "Who has claimed a core.");

	for_each_chip(chip, sample) {
		for_each_core(core, chip) {
			char uid[WORD_SIZE], pid[WORD_SIZE];

			if (!core->owned)
				continue;
			snprintf(uid, sizeof(uid), "%u", core->uid);
			snprintf(pid, sizeof(pid), "%u", core->pid);
			write_line(family, 1,
				   LABELS("core", core->name, "uid", uid, "pid", pid, "command",
					  core->command ?: ""));
		}
	}
}

static const struct core_figure {
	size_t member;
	const char *name, *type, *help;
} core_figures[] = {
	{ offsetof(struct core_sample, hbm_size), "hbm_size_bytes", "gauge",
	  "A core's share of HBM." },
	{ offsetof(struct core_sample, hbm_used), "hbm_used_bytes", "gauge",
	  "HBM that a core's owner has allocated." },
	{ offsetof(struct core_sample, counts[BYTES_COPIED]), "copied_bytes_total", "counter",
	  "What a core's owners have copied and filled." },
	{ offsetof(struct core_sample, counts[EVENTS]), "events_total", "counter",
	  "Records offered to a core's rings." },
	{ offsetof(struct core_sample, counts[DENIES]), "denies_total", "counter",
	  "Accesses that a core's fence has denied." },
};

static void write_core_figure(FILE *stream, const struct sample *sample,
			      const struct core_figure *figure)
{
	struct family family = begin(stream, figure->name, figure->type, figure->help);

	for_each_chip(chip, sample)
		for_each_core(core, chip)
			write_line(family, *(const uint64_t *)((const char *)core + figure->member),
				   LABELS("core", core->name));
}

void write_sample_prometheus(FILE *stream, const struct sample *sample)
{
	write_chips(stream, sample);
	write_ecc(stream, sample);
	write_power(stream, sample);
	write_repairs(stream, sample);
	write_states(stream, sample);
	write_owners(stream, sample);
	for (size_t i = 0; i < ARRAY_SIZE(core_figures); i++)
		write_core_figure(stream, sample, &core_figures[i]);
}
