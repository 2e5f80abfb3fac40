// SPDX-License-Identifier: GPL-2.0-only
/* window set, clear, batch and list */
#include <inttypes.h>

#include "base/input.h"
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"
#include "core/windows.h"

#define MAX_WINDOW_SIZE (512ULL << 30)

/* A window in the user's words; those left out are NULL. */
struct window_words {
	const char *index, *at, *size, *target, *requester;
};

static uint8_t parse_index(struct ntpb_core *core, const char *text)
{
	return parse_number(text, "window", ntpb_info(core)->windows - 1);
}

static struct neuron_tpb_window cleared_window(uint8_t index)
{
	return (struct neuron_tpb_window){ .index = index, .flags = NEURON_TPB_WINDOW_CLEAR };
}

static void parse_requester(const char *text, struct neuron_tpb_window *window)
{
	/* In the order of enum neuron_tpb_requester */
	static const char *const choices[] = { "all", "nx", "q7", "q7:N", NULL };

	if (!strncasecmp(text, "q7:", 3)) {
		window->requester = NEURON_TPB_FOR_ONE_Q7;
		window->q7 = parse_number(text + 3, "Q7", NEURON_TPB_Q7S - 1);
	} else {
		window->requester = parse_choice(text, "requester", choices);
	}
}

struct window_place {
	uint64_t at;
	uint64_t size;
};

static struct window_place fixed_place(struct ntpb_core *core, unsigned int index)
{
	struct neuron_tpb_window window;

	check(ntpb_window_place(core, index, &window));
	return (struct window_place){ window.at, window.size_mib * MIB };
}

static struct window_place parse_place(struct ntpb_core *core, unsigned int index,
				       const struct window_words *words)
{
	bool fixed = !has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS);
	struct window_place usual = fixed ? fixed_place(core, index) : (struct window_place){};
	struct window_place place = usual;

	if (!fixed && !(words->at && words->size))
		die(EXIT_USAGE,
		    "a window on %s needs its address and size, as in --at 2G --size 64M",
		    arch_name(core));
	if (words->at)
		place.at = parse_number(words->at, "address", UINT64_MAX);
	if (words->size)
		place.size = parse_number(words->size, "size", MAX_WINDOW_SIZE);

	if (fixed && (place.at != usual.at || place.size != usual.size))
		die(EXIT_USAGE,
		    "window %u of %s is fixed at 0x%08" PRIx64 ", size %s; give those or none",
		    index, arch_name(core), usual.at, size_label(usual.size).text);
	if (!place.size || place.size % MIB)
		die(EXIT_USAGE,
		    "size '%s' is %" PRIu64 " bytes; a window is a power of two from 1M to 512G",
		    words->size, place.size);
	return place;
}

static struct neuron_tpb_window parse_window(struct ntpb_core *core,
					     const struct window_words *words)
{
	struct neuron_tpb_window window = { .index = parse_index(core, words->index) };
	struct window_place place = parse_place(core, window.index, words);

	window.at = place.at;
	window.size_mib = place.size / MIB;
	window.target = parse_address(core, words->target);
	if (words->requester)
		parse_requester(words->requester, &window);
	return window;
}

static int run_set(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	struct window_words words = {
		.index = args->words[1],
		.at = option(args, "at"),
		.size = option(args, "size"),
		.target = required_option(args, "to"),
		.requester = option(args, "for"),
	};
	struct ntpb_core *core = get_core(args);
	struct neuron_tpb_window window = parse_window(core, &words);

	check(ntpb_window_set(core, engine, &window, 1));
	return EXIT_SUCCESS;
}

static int run_clear(struct args *args)
{
	struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS];
	unsigned int engine = parse_engine(args->words[0]), count = 0;
	struct ntpb_core *core = get_core(args);
	uint64_t chosen = 0;

	for (char **word = args->words + 1; *word; word++)
		chosen |= strcasecmp(*word, "all") ? 1ULL << parse_index(core, *word) : UINT64_MAX;
	for (unsigned int index = 0; index < ntpb_info(core)->windows; index++)
		if (chosen >> index & 1)
			windows[count++] = cleared_window(index);
	check(ntpb_window_set(core, engine, windows, count));
	return EXIT_SUCCESS;
}

static const char *unless_dash(const char *word)
{
	return strcmp(word, "-") ? word : NULL;
}

static struct neuron_tpb_window parse_line(struct ntpb_core *core, const struct text *text)
{
	char *const *word = text->words;

	if (text->count == 2 && !strcasecmp(word[1], "clear"))
		return cleared_window(parse_index(core, word[0]));
	if (text->count != 4 && text->count != 5)
		die(EXIT_USAGE, "expected INDEX AT SIZE TARGET [FOR], or INDEX clear");
	return parse_window(core, &(struct window_words){ word[0], unless_dash(word[1]),
							  unless_dash(word[2]), word[3], word[4] });
}

static int run_batch(struct args *args)
{
	struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS];
	unsigned int engine = parse_engine(args->words[0]), count = 0;
	unsigned int lines[NEURON_TPB_MAX_WINDOWS];
	struct ntpb_core *core = get_core(args);
	struct text text;
	int result;

	text_open(&text, args->words[1] ?: "-");
	while (text_next_line(&text)) {
		if (count == NEURON_TPB_MAX_WINDOWS)
			die(EXIT_USAGE, "an engine has at most %d windows", NEURON_TPB_MAX_WINDOWS);
		lines[count] = text.line;
		windows[count++] = parse_line(core, &text);
	}
	if (!count)
		die(EXIT_USAGE, "%s names no window", text.name);

	result = ntpb_window_set(core, engine, windows, count);
	if ((result == -EINVAL || result == -EACCES || result == -EADDRINUSE ||
	     result == -EOPNOTSUPP) &&
	    ntpb_error_why()->item < count)
		report_place(text.name, lines[ntpb_error_why()->item]);
	check(result);
	return EXIT_SUCCESS;
}

static int run_list(struct args *args)
{
	unsigned int engines = parse_engines(args->words);
	struct json_object *root = json_object_new_object();
	struct json_object *windows = args->json ? put_array(root, "windows") : NULL;
	struct ntpb_core *core = get_core(args);

	for_each_engine(engine, engines)
		show_windows(core, engine, windows);
	if (args->json)
		print_json(root);
	return EXIT_SUCCESS;
}

const struct command window_commands[] = {
	{
		.name = "window set",
		.usage = "ENGINE INDEX --at START --size SIZE --to TARGET",
		.summary = "Point a range of an engine's addresses at the core's memory",
		.details = "START and TARGET are aligned to SIZE. Sunda's windows have fixed\n"
			   "places, so --at and --size may be left out there: 0 to 7 are 16M\n"
			   "each from 0x04000000, 8 and 9 are 64M at 0x80000000 and 0x84000000,\n"
			   "and 10 is 16M at 0, for instruction fetch.",
		.examples = "  neuron-tpb window set pool 8 --at 0x80000000 --size 64M --to sbuf\n"
			    "  neuron-tpb window set pool 1 --at 1G --size 1M --to hbm:0+3M --for q7:3",
		.options = {
			{ "at", "START", "the processor's address" },
			{ "size", "SIZE", "a power of two from 1M" },
			{ "to", "TARGET", ADDRESS_HELP },
			{ "for", "all|nx|q7|q7:N", "whose accesses it translates (default all)" },
		},
		.min_words = 2,
		.max_words = 2,
		.run = run_set,
	},
	{
		.name = "window clear",
		.usage = "ENGINE INDEX...|all",
		.summary = "Clear windows",
		.details = "On Sunda a cleared window points at the core's SBUF.",
		.examples = "  neuron-tpb window clear pool 1 8",
		.min_words = 2,
		.max_words = ANY_NUMBER,
		.run = run_clear,
	},
	{
		.name = "window batch",
		.usage = "ENGINE [FILE]",
		.summary = "Set and clear many windows, all or none",
		.details = "Each line of FILE, or of standard input, is 'INDEX AT SIZE TARGET\n"
			   "[FOR]' or 'INDEX clear'. On Sunda, AT and SIZE may be '-'.",
		.examples = "  neuron-tpb window batch pool <<EOF\n"
			    "  8 0x80000000 64M sbuf\n"
			    "  9 0x84000000 64M hbm:0\n"
			    "  3 clear\n"
			    "  EOF",
		.min_words = 1,
		.max_words = 2,
		.run = run_batch,
	},
	{
		.name = "window list",
		.usage = "[CORE] [ENGINE...]",
		.summary = "Show the valid windows, including those that firmware set",
		.examples = "  neuron-tpb window list pool",
		.max_words = ANY_NUMBER,
		.json = true,
		.observes = true,
		.run = run_list,
	},
	{},
};
