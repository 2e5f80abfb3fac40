// SPDX-License-Identifier: GPL-2.0-only
/* csr: an engine's registers, decoded with the driver's own description of them */
#include <fnmatch.h>

#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "core/registers.h"
#include "core/windows.h"

#define NAME_SIZE (3 * NEURON_TPB_CSR_NAME_SIZE)

struct dump {
	struct ntpb_core *core;
	struct csr *csrs; /* those that were asked for */
	unsigned int count;
	bool changed_only;
	struct json_object *registers, *windows; /* NULL for text */
};

static bool matches(const struct csr *csr, const char *pattern)
{
	char path[NAME_SIZE];

	snprintf(path, sizeof(path), "%s/%s", csr->about.bundle, csr->about.name);
	return !fnmatch(pattern, path, FNM_CASEFOLD) || !strcasecmp(pattern, csr->about.bundle) ||
	       !fnmatch(pattern, csr->about.name, FNM_CASEFOLD);
}

/* Keeps the registers that @words ask for, and returns the engines that they name. */
static unsigned int choose(struct dump *dump, char *const *words)
{
	unsigned int total = ntpb_info(dump->core)->csrs, engines = 0;
	bool *chosen = allocate(total, sizeof(*chosen)), all = true;

	dump->csrs = allocate(total, sizeof(*dump->csrs));
	for (unsigned int i = 0; i < total; i++)
		describe_csr(dump->core, i, &dump->csrs[i]);

	for (; *words; words++) {
		int engine = ntpb_parse_name(NTPB_NAMES_ENGINE, *words);
		bool found = false;

		if (engine >= 0) {
			engines |= BIT(engine);
			continue;
		}
		for (unsigned int i = 0; i < total; i++) {
			if (matches(&dump->csrs[i], *words)) {
				chosen[i] = true;
				found = true;
			}
		}
		if (!found)
			die(EXIT_USAGE,
			    "'%s' is no engine and no register of %s; see 'csr --fields'", *words,
			    arch_name(dump->core));
		all = false;
	}

	for (unsigned int i = 0; i < total; i++)
		if (all || chosen[i])
			dump->csrs[dump->count++] = dump->csrs[i];
	free(chosen);
	return engines ?: BIT(NEURON_TPB_ENGINES) - 1;
}

static struct json_object *put_register(struct json_object *list, const struct csr *csr)
{
	struct json_object *entry = put_object(list, NULL);

	put_string(entry, "bundle", csr->about.bundle);
	put_string(entry, "register", csr->about.name);
	return entry;
}

static void list_field(const struct dump *dump, const struct csr *csr,
		       const struct neuron_tpb_csr_field *field)
{
	int lsb = __builtin_ctz(field->mask), msb = 31 - __builtin_clz(field->mask);
	bool assumed = csr->about.properties & NEURON_TPB_CSR_RESET_ASSUMED;
	uint32_t reset = field_value(field->mask, csr->about.reset);
	struct json_object *entry;
	char path[NAME_SIZE];

	if (!dump->registers) {
		snprintf(path, sizeof(path), "%s/%s", csr->about.bundle, csr->about.name);
		printf("%-36s x%-3u %-32s %2d:%-2d  reset 0x%x%s\n", path, csr->about.count,
		       field->name, msb, lsb, reset, assumed ? " (assumed)" : "");
		return;
	}
	entry = put_register(dump->registers, csr);
	put_number(entry, "count", csr->about.count);
	put_string(entry, "field", field->name);
	put_number(entry, "msb", msb);
	put_number(entry, "lsb", lsb);
	put_number(entry, "reset", reset);
	put_bool(entry, "reset_assumed", assumed);
}

/* @value is NULL for a register that was not read. */
static void put_instance(const struct dump *dump, unsigned int engine, const struct csr *csr,
			 unsigned int instance, const uint32_t *value)
{
	struct json_object *entry = put_register(dump->registers, csr), *fields;

	put_string(entry, "engine", engine_name(engine));
	put_number(entry, value ? "index" : "count", value ? instance : csr->about.count);
	put_number(entry, "reset", csr->about.reset);
	if (value)
		put_number(entry, "value", *value);
	else
		put_string(entry, "value", NULL);
	fields = put_object(entry, "fields");
	for (unsigned int i = 0; i < csr->about.field_count; i++) {
		const struct neuron_tpb_csr_field *field = &csr->fields[i];

		if (value)
			put_number(fields, field->name, field_value(field->mask, *value));
		else
			put_string(fields, field->name, NULL);
	}
}

static void print_instance(unsigned int engine, const struct csr *csr, unsigned int instance,
			   const uint32_t *value)
{
	int width = printf("%s %s/%s", engine_name(engine), csr->about.bundle, csr->about.name);

	if (!value)
		width += printf("[0..%u]", csr->about.count - 1);
	else if (csr->about.count > 1)
		width += printf("[%u]", instance);
	printf("%*s", width < 42 ? 42 - width : 1, "");
	if (value)
		printf("0x%08x ", *value);
	else
		printf("not read   ");

	for (unsigned int i = 0; i < csr->about.field_count; i++) {
		const struct neuron_tpb_csr_field *field = &csr->fields[i];
		uint32_t bits = value ? field_value(field->mask, *value) : 0;

		if (value)
			printf(bits < 10 ? " %s=%u" : " %s=0x%x", field->name, bits);
		else
			printf(" %s=?", field->name);
	}
	putchar('\n');
}

static void show_instance(const struct dump *dump, unsigned int engine, const struct csr *csr,
			  unsigned int instance, const uint32_t *value)
{
	if (dump->registers)
		put_instance(dump, engine, csr, instance, value);
	else
		print_instance(engine, csr, instance, value);
}

static void show_register(const struct dump *dump, unsigned int engine, const struct csr *csr)
{
	uint32_t *values;

	if (csr->about.properties & NEURON_TPB_CSR_SIDE_EFFECT) {
		if (!dump->changed_only)
			show_instance(dump, engine, csr, 0, NULL);
		return;
	}
	values = read_csr(dump->core, engine, csr);
	for (unsigned int i = 0; i < csr->about.count; i++)
		if (!dump->changed_only || values[i] != csr->about.reset)
			show_instance(dump, engine, csr, i, &values[i]);
	free(values);
}

static void show_engine(const struct dump *dump, unsigned int engine)
{
	bool has_windows = false;

	for (unsigned int i = 0; i < dump->count; i++) {
		show_register(dump, engine, &dump->csrs[i]);
		has_windows |= !!strstr(dump->csrs[i].about.bundle, "window");
	}
	if (has_windows)
		show_windows(dump->core, engine, dump->windows);
}

static int run_csr(struct args *args)
{
	bool fields_only = option(args, "fields");
	struct json_object *root = json_object_new_object();
	struct dump dump = { .changed_only = option(args, "changed") };
	unsigned int engines;

	exclusive_options(args, "fields", "changed");
	dump.core = get_core(args);
	engines = choose(&dump, args->words);
	if (args->json)
		dump.registers = put_array(root, fields_only ? "fields" : "registers");

	if (fields_only) {
		for (const struct csr *csr = dump.csrs; csr < dump.csrs + dump.count; csr++)
			for (unsigned int i = 0; i < csr->about.field_count; i++)
				list_field(&dump, csr, &csr->fields[i]);
	} else {
		dump.windows = args->json ? put_array(root, "windows") : NULL;
		for_each_engine(engine, engines)
			show_engine(&dump, engine);
	}
	if (args->json)
		print_json(root);
	free(dump.csrs);
	return EXIT_SUCCESS;
}

const struct command csr_commands[] = {
	{
		.name = "csr",
		.usage = "[CORE] [ENGINE...] [REGISTER...]",
		.summary = "Decode the engines' registers, field by field",
		.details = "REGISTER is a bundle, a register or BUNDLE/REGISTER; the last two may\n"
			   "have wildcards. Windows follow as address ranges. Nothing is written,\n"
			   "so with CORE it also shows what a crash left. Mariana's atomics are\n"
			   "listed but not read: 'atomic read' does that.",
		.examples = "  neuron-tpb csr pool --changed\n"
			    "  neuron-tpb csr tpb0c5 sp nx 'hw_decode/break*'",
		.options = {
			{ "changed", NULL, "only what differs from its reset value" },
			{ "fields", NULL, "list the fields and their bits, and read nothing" },
		},
		.max_words = ANY_NUMBER,
		.json = true,
		.observes = true,
		.run = run_csr,
	},
	{},
};
