// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "address.h"
#include "core.h"
#include "parse.h"
#include "registers.h"
#include "report.h"
#include "windows.h"

#define ADDRESS_SPACE (1ULL << 40)

static const struct fixed_bundle {
	const char *name;
	unsigned int first, count;
	struct window_place place; /* of the first */
} fixed_bundles[] = {
	{ "mem_window", 0, 8, { 0x04000000, 16 * MIB } },
	{ "tpb_window", 8, 2, { 0x80000000, 64 * MIB } },
	{ "sequencer_window", 10, 1, { 0, 16 * MIB } },
};

struct window {
	unsigned int engine, index;
	struct window_place place;
	uint64_t target;
	struct label requester;
};

struct window_place fixed_window_place(unsigned int index)
{
	const struct fixed_bundle *bundle = &fixed_bundles[ARRAY_SIZE(fixed_bundles) - 1];
	struct window_place place;

	while (index < bundle->first)
		bundle--;
	place = bundle->place;
	place.at += (index - bundle->first) * place.size;
	return place;
}

static uint32_t *read_array(struct ntpb_core *core, unsigned int engine, const char *bundle,
			    const char *name)
{
	struct csr csr;

	find_csr(core, bundle, name, &csr);
	return read_csr(core, engine, &csr);
}

static uint64_t join(uint32_t low, uint32_t high)
{
	return (uint64_t)high << 32 | low;
}

void read_fixed_windows(struct ntpb_core *core, unsigned int engine,
			uint64_t targets[FIXED_WINDOWS])
{
	for (size_t i = 0; i < ARRAY_SIZE(fixed_bundles); i++) {
		const struct fixed_bundle *bundle = &fixed_bundles[i];
		uint32_t *low = read_array(core, engine, bundle->name, "lo");
		uint32_t *high = read_array(core, engine, bundle->name, "hi");

		for (unsigned int k = 0; k < bundle->count; k++)
			targets[bundle->first + k] = join(low[k], high[k]);
		free(low);
		free(high);
	}
}

void read_free_windows(struct ntpb_core *core, unsigned int engine,
		       struct reach_window windows[REACH_WINDOWS])
{
	/* In the order of the struct's members */
	static const char *const names[] = {
		"control", "mask_lo", "mask_hi", "match_lo", "match_hi", "replace_lo", "replace_hi",
	};
	uint32_t *words[ARRAY_SIZE(names)];

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		words[i] = read_array(core, engine, "window", names[i]);
	for (unsigned int k = 0; k < REACH_WINDOWS; k++)
		windows[k] = (struct reach_window){
			words[0][k], words[1][k], words[2][k], words[3][k],
			words[4][k], words[5][k], words[6][k],
		};
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		free(words[i]);
}

static void show_window(struct ntpb_core *core, const struct window *window,
			struct json_object *json)
{
	struct label target = address_label(core, window->target);
	const struct window_place *place = &window->place;
	struct json_object *entry;

	if (!json) {
		printf("%s window %-2u  0x%08" PRIx64 "-0x%08" PRIx64 " %4s  for %-4s  to %s\n",
		       engine_name(window->engine), window->index, place->at,
		       place->at + place->size - 1, size_label(place->size).text,
		       window->requester.text, target.text);
		return;
	}
	entry = put_object(json, NULL);
	put_string(entry, "engine", engine_name(window->engine));
	put_number(entry, "index", window->index);
	put_address(entry, "at", place->at);
	put_number(entry, "size", place->size);
	put_string(entry, "for", window->requester.text);
	put_string(entry, "to", target.text);
	put_address(entry, "target", window->target);
}

static struct label requester_label(const struct csr *control, uint32_t value)
{
	struct label label = { "all" };

	if (named_field(control, "nx_dedicated", value))
		label = (struct label){ "nx" };
	else if (named_field(control, "single_q7_enable", value))
		snprintf(label.text, sizeof(label.text), "q7:%u",
			 named_field(control, "single_q7_select", value));
	else if (named_field(control, "q7_dedicated", value))
		label = (struct label){ "q7" };
	return label;
}

static void show_free_windows(struct ntpb_core *core, unsigned int engine, struct json_object *json)
{
	struct reach_window windows[REACH_WINDOWS];
	struct csr control;

	find_csr(core, "window", "control", &control);
	read_free_windows(core, engine, windows);
	for (unsigned int index = 0; index < REACH_WINDOWS; index++) {
		const struct reach_window *raw = &windows[index];
		uint64_t mask = join(raw->mask_lo, raw->mask_hi) | ADDRESS_SPACE;
		uint64_t size = mask & -mask;
		struct window window = {
			.engine = engine,
			.index = index,
			.place = { join(raw->match_lo, raw->match_hi) & mask, size },
			.target = join(raw->replace_lo, raw->replace_hi) & -size,
			.requester = requester_label(&control, raw->control),
		};

		if (named_field(&control, "window_valid", raw->control))
			show_window(core, &window, json);
	}
}

static void show_fixed_windows(struct ntpb_core *core, unsigned int engine,
			       struct json_object *json)
{
	uint64_t targets[FIXED_WINDOWS] = {};

	read_fixed_windows(core, engine, targets);
	for (unsigned int index = 0; index < FIXED_WINDOWS; index++) {
		struct window window = {
			engine, index, fixed_window_place(index), targets[index], { "all" },
		};

		show_window(core, &window, json);
	}
}

void show_windows(struct ntpb_core *core, unsigned int engine, struct json_object *json)
{
	if (has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS))
		show_free_windows(core, engine, json);
	else
		show_fixed_windows(core, engine, json);
}
