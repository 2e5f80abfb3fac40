// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "base/parse.h"
#include "base/report.h"
#include "core/address.h"
#include "core/core.h"
#include "core/registers.h"
#include "core/windows.h"

#define ADDRESS_SPACE (1ULL << 40)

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

/* Windows are numbered through these bundles in turn. */
static unsigned int list_fixed_windows(struct ntpb_core *core, unsigned int engine,
				       struct neuron_tpb_window *windows)
{
	static const char *const bundles[] = { "mem_window", "tpb_window", "sequencer_window" };
	unsigned int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(bundles); i++) {
		uint32_t *low, *high = read_array(core, engine, bundles[i], "hi");
		struct csr csr;

		find_csr(core, bundles[i], "lo", &csr);
		low = read_csr(core, engine, &csr);
		for (unsigned int k = 0; k < csr.about.count; k++, count++) {
			check(ntpb_window_place(core, count, &windows[count]));
			windows[count].target = join(low[k], high[k]);
		}
		free(low);
		free(high);
	}
	return count;
}

void read_free_windows(struct ntpb_core *core, unsigned int engine,
		       struct soc_window windows[SOC_WINDOWS])
{
	/* In the order of the struct's members */
	static const char *const names[] = {
		"control", "mask_lo", "mask_hi", "match_lo", "match_hi", "replace_lo", "replace_hi",
	};
	uint32_t *words[ARRAY_SIZE(names)];

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		words[i] = read_array(core, engine, "window", names[i]);
	for (unsigned int k = 0; k < SOC_WINDOWS; k++)
		windows[k] = (struct soc_window){
			words[0][k], words[1][k], words[2][k], words[3][k],
			words[4][k], words[5][k], words[6][k],
		};
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		free(words[i]);
}

static void read_requester(const struct csr *control, uint32_t value,
			   struct neuron_tpb_window *window)
{
	if (named_field(control, "nx_dedicated", value)) {
		window->requester = NEURON_TPB_FOR_NX;
	} else if (named_field(control, "single_q7_enable", value)) {
		window->requester = NEURON_TPB_FOR_ONE_Q7;
		window->q7 = named_field(control, "single_q7_select", value);
	} else if (named_field(control, "q7_dedicated", value)) {
		window->requester = NEURON_TPB_FOR_Q7S;
	}
}

static unsigned int list_free_windows(struct ntpb_core *core, unsigned int engine,
				      struct neuron_tpb_window *windows)
{
	struct soc_window registers[SOC_WINDOWS];
	unsigned int count = 0;
	struct csr control;

	find_csr(core, "window", "control", &control);
	read_free_windows(core, engine, registers);
	for (unsigned int index = 0; index < SOC_WINDOWS; index++) {
		const struct soc_window *raw = &registers[index];
		uint64_t mask = (join(raw->mask_lo, raw->mask_hi) | ADDRESS_SPACE) & -MIB;
		uint64_t size = mask & -mask;

		if (!named_field(&control, "window_valid", raw->control))
			continue;
		windows[count] = (struct neuron_tpb_window){
			.index = index,
			.size_mib = size / MIB,
			.at = join(raw->match_lo, raw->match_hi) & mask,
			.target = join(raw->replace_lo, raw->replace_hi) & -size,
		};
		read_requester(&control, raw->control, &windows[count++]);
	}
	return count;
}

unsigned int read_windows(struct ntpb_core *core, unsigned int engine,
			  struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS])
{
	if (has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS))
		return list_free_windows(core, engine, windows);
	return list_fixed_windows(core, engine, windows);
}

static struct label requester_label(const struct neuron_tpb_window *window)
{
	static const struct label labels[] = { { "all" }, { "nx" }, { "q7" }, { "q7:0" } };
	struct label label = labels[window->requester];

	label.text[strlen("q7:")] += window->q7;
	return label;
}

static void show_window(struct ntpb_core *core, unsigned int engine,
			const struct neuron_tpb_window *window, struct json_object *json)
{
	struct label target = address_label(core, window->target);
	uint64_t at = window->at, size = window->size_mib * MIB;
	struct json_object *entry;

	if (!json) {
		printf("%s window %-2u  0x%08" PRIx64 "-0x%08" PRIx64 " %4s  for %-4s  to %s\n",
		       engine_name(engine), window->index, at, at + size - 1, size_label(size).text,
		       requester_label(window).text, target.text);
		return;
	}
	entry = put_object(json, NULL);
	put_string(entry, "engine", engine_name(engine));
	put_number(entry, "index", window->index);
	put_address(entry, "at", at);
	put_number(entry, "size", size);
	put_string(entry, "for", requester_label(window).text);
	put_string(entry, "to", target.text);
	put_address(entry, "target", window->target);
}

void show_windows(struct ntpb_core *core, unsigned int engine, struct json_object *json)
{
	struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS];
	unsigned int count = read_windows(core, engine, windows);

	for (unsigned int i = 0; i < count; i++)
		show_window(core, engine, &windows[i], json);
}
