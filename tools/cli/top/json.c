// SPDX-License-Identifier: GPL-2.0-only
/* A sample as one line of JSON, in the shape that "list" has. What is not known is null. */
#include "base/to_json.h"
#include "top/formats.h"

static void put_known_string(struct json_object *parent, const char *key, const char *text)
{
	put_string(parent, key, *text ? text : NULL);
}

static void put_figure(struct json_object *parent, const char *key, bool known, double figure)
{
	if (known)
		put_hundredths(parent, key, figure);
	else
		put_string(parent, key, NULL);
}

static void put_count(struct json_object *parent, const char *key, long count)
{
	if (count != UNKNOWN)
		put_number(parent, key, count);
	else
		put_string(parent, key, NULL);
}

static void put_core(struct json_object *cores, const struct core_sample *core)
{
	static const char *const counts[COUNTS] = { "bytes_copied", "events", "denies" };
	struct json_object *object = put_object(cores, NULL), *rates;

	put_string(object, "name", core->name);
	put_string(object, "state", core->state);
	if (core->owned) {
		struct json_object *owner = put_object(object, "owner");

		put_number(owner, "pid", core->pid);
		put_number(owner, "uid", core->uid);
		put_string(owner, "command", core->command);
	} else {
		put_string(object, "owner", NULL);
	}
	put_bool(object, "exact", core->exact);
	put_number(object, "hbm_used", core->hbm_used);
	put_number(object, "hbm_size", core->hbm_size);
	for (enum count i = 0; i < COUNTS; i++)
		put_number(object, counts[i], core->counts[i]);
	rates = put_object(object, "per_second");
	for (enum count i = 0; i < COUNTS; i++)
		put_figure(rates, counts[i], core->has_rates, core->rates[i]);
}

static void put_chip(struct json_object *devices, const struct chip_sample *chip)
{
	struct json_object *object = put_object(devices, NULL), *power, *ecc, *cores;

	put_string(object, "name", chip->name);
	put_known_string(object, "pci", chip->pci);
	put_known_string(object, "arch", chip->arch);
	put_known_string(object, "serial", chip->serial);
	power = put_array(object, "power_percent");
	for (int die = 0; die < chip->dies; die++)
		put_figure(power, NULL, chip->power[die] != UNKNOWN,
			   (double)chip->power[die] / 100);
	ecc = put_object(object, "ecc");
	for (int i = 0; i < chip->memories; i++) {
		struct json_object *memory = put_object(ecc, chip->ecc[i].memory);

		put_count(memory, "corrected", chip->ecc[i].corrected);
		put_count(memory, "uncorrected", chip->ecc[i].uncorrected);
	}
	put_known_string(object, "hbm_repair", chip->hbm_repair);
	cores = put_array(object, "cores");
	for_each_core(core, chip)
		put_core(cores, core);
}

void write_sample_json(FILE *stream, const struct sample *sample)
{
	struct json_object *root = json_object_new_object(), *devices = put_array(root, "devices");

	for_each_chip(chip, sample)
		put_chip(devices, chip);
	write_json(stream, root);
}
