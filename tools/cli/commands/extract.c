// SPDX-License-Identifier: GPL-2.0-only
/* extract: AWS's stock firmware, from the user's own copy of the library that holds it */
#include <endian.h>

#include "../../firmware/include/neuron-tpb/abi.h"
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "sets/set_files.h"
#include "sets/ucode.h"

#define DEFAULT_TIMEOUT_NS (30 * NTPB_SECOND)

#define CAM_SIZE   0x400
#define TABLE_SIZE 0x2000

/* The library numbers a generation's processors from its first_core. */
#define MARIANA_B_FIRST_CORE 23
#define Q7_CORE		     6
#define DYNAMIC_FLAVOR	     16 /* added for a Q7 that loads kernels as it runs */

static const unsigned int first_core[] = {
	[NEURON_TPB_ARCH_SUNDA] = 0,
	[NEURON_TPB_ARCH_CAYMAN] = 7,
	[NEURON_TPB_ARCH_MARIANA] = 15,
};

static const unsigned int nx_core[NEURON_TPB_ENGINES] = {
	[NEURON_TPB_ENGINE_ACT] = 0, [NEURON_TPB_ENGINE_DVE] = 1, [NEURON_TPB_ENGINE_POOL] = 2,
	[NEURON_TPB_ENGINE_PE] = 3,  [NEURON_TPB_ENGINE_SP] = 4,
};

static const enum ucode_kind kind_of_part[NEURON_TPB_PARTS] = {
	[NEURON_TPB_PART_NX_IRAM] = UCODE_IRAM, [NEURON_TPB_PART_NX_DRAM] = UCODE_DRAM,
	[NEURON_TPB_PART_Q7_IRAM] = UCODE_IRAM, [NEURON_TPB_PART_Q7_DRAM] = UCODE_DRAM,
	[NEURON_TPB_PART_CAM] = UCODE_CAM,	[NEURON_TPB_PART_TABLE] = UCODE_TABLE,
};

/* In the library's order, from 1 */
static const char *const flavors[] = { "perf", "debug", "test", NULL };

struct choice {
	unsigned int arch; /* 0 for all that the library has */
	int flavor;
	bool dynamic, revision_b;
};

struct place {
	unsigned int arch, engine, part;
};

struct wanted {
	size_t count;
	struct place places[MAX_SET_FILES];
	struct ucode_request requests[MAX_SET_FILES];
};

static bool is_q7_part(unsigned int part)
{
	return part == NEURON_TPB_PART_Q7_IRAM || part == NEURON_TPB_PART_Q7_DRAM;
}

static bool exists(struct place place)
{
	if (is_q7_part(place.part))
		return place.engine == NEURON_TPB_ENGINE_POOL;
	return kind_of_part[place.part] < UCODE_CAM ||
	       (place.arch != NEURON_TPB_ARCH_SUNDA && place.engine != NEURON_TPB_ENGINE_SP);
}

static void want(struct wanted *wanted, struct place place, const struct choice *choice)
{
	bool revised = choice->revision_b && place.arch == NEURON_TPB_ARCH_MARIANA;
	bool q7 = is_q7_part(place.part);

	wanted->places[wanted->count] = place;
	wanted->requests[wanted->count++] = (struct ucode_request){
		.name = format("%s's %s_%s", ntpb_name(NTPB_NAMES_ARCH, place.arch),
			       engine_name(place.engine), ntpb_name(NTPB_NAMES_PART, place.part)),
		.core = (revised ? MARIANA_B_FIRST_CORE : first_core[place.arch]) +
			(q7 ? Q7_CORE : nx_core[place.engine]),
		.kind = kind_of_part[place.part],
		.flavor = choice->flavor + (q7 && choice->dynamic ? DYNAMIC_FLAVOR : 0),
	};
}

static void want_generation(struct wanted *wanted, unsigned int arch, const struct choice *choice)
{
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES * NEURON_TPB_PARTS; i++) {
		struct place place = { arch, i / NEURON_TPB_PARTS, i % NEURON_TPB_PARTS };

		if (exists(place))
			want(wanted, place, choice);
	}
}

static bool is_jump(char first_byte)
{
	return (first_byte & 0x3f) == 6;
}

static bool has_sentinel(struct bytes dram)
{
	uint32_t sentinel = htole32(NTPB_FW_SENTINEL);

	return dram.size >= sizeof(sentinel) && !memcmp(dram.data, &sentinel, sizeof(sentinel));
}

/* Gives NULL if the blob looks like what was asked for. */
static const char *find_fault(struct place place, struct bytes blob)
{
	uint32_t role = is_q7_part(place.part) ? NTPB_FW_ROLE_Q7 : NTPB_FW_ROLE_NX;

	switch (kind_of_part[place.part]) {
	case UCODE_IRAM:
		if (blob.size > NTPB_FW_IRAM_SIZE(place.arch))
			return "does not fit its memory";
		/* The vectors for a reset and for a double exception */
		return blob.size > 6 && is_jump(blob.data[0]) && is_jump(blob.data[6]) ?
			       NULL :
			       "does not start with the jumps of an IRAM image";
	case UCODE_DRAM:
		if (blob.size > ntpb_fw_dram_size(role, place.arch))
			return "does not fit its memory";
		return has_sentinel(blob) ? NULL : "does not start with the boot sentinel";
	case UCODE_CAM:
		return blob.size == CAM_SIZE ? NULL : "is not the size of a CAM";
	default:
		return blob.size == TABLE_SIZE ? NULL : "is not the size of a table";
	}
}

/* Whether the library has the choice. CAMs have no flavours, and only Q7s dynamic firmware. */
static bool offers(const struct wanted *wanted, unsigned int arch, const struct choice *choice)
{
	for (size_t i = 0; i < wanted->count; i++) {
		struct place place = wanted->places[i];

		if (place.arch == arch && wanted->requests[i].answer.size &&
		    (choice->dynamic ? is_q7_part(place.part) :
				       kind_of_part[place.part] < UCODE_CAM))
			return true;
	}
	return false;
}

static void take_generation(const char *path, const struct wanted *wanted, unsigned int arch,
			    struct set_files *set)
{
	for (size_t i = 0; i < wanted->count; i++) {
		const struct ucode_request *request = &wanted->requests[i];
		struct place place = wanted->places[i];
		const char *fault;

		if (place.arch != arch)
			continue;
		if (!request->answer.size)
			die(EXIT_NOT_FOUND, "%s lacks %s; --arch can choose another generation",
			    path, request->name);
		fault = find_fault(place, request->answer);
		if (fault)
			die(EXIT_UNSUPPORTED, "%s gave %zu bytes for %s, which %s", path,
			    request->answer.size, request->name, fault);
		add_to_set(set, arch, place.engine, place.part, request->answer);
	}
}

static struct choice parse_options(const struct args *args)
{
	static const char *const revisions[] = { "a", "b", NULL };
	const char *arch = option(args, "arch");
	struct choice choice = {
		.arch = arch ? check(ntpb_parse_name(NTPB_NAMES_ARCH, arch)) : 0,
		.flavor = 1 +
			  (int)parse_choice(option(args, "flavor") ?: "perf", "--flavor", flavors),
		.dynamic = option(args, "dynamic"),
		.revision_b = parse_choice(option(args, "revision") ?: "a", "--revision",
					   revisions),
	};

	if (choice.revision_b && arch && choice.arch != NEURON_TPB_ARCH_MARIANA)
		die(EXIT_USAGE, "only mariana has a revision b");
	return choice;
}

static bool is_chosen(const struct choice *choice, unsigned int arch)
{
	return !choice->arch || choice->arch == arch;
}

static int run_extract(struct args *args)
{
	struct choice choice = parse_options(args);
	uint64_t timeout_ns = option(args, "timeout") ? timeout_option(args) : DEFAULT_TIMEOUT_NS;
	const char *path = args->words[0];
	struct wanted wanted = {};
	struct library library;
	struct set_files set;

	begin_set(&set, args);
	for (unsigned int arch = NEURON_TPB_ARCH_SUNDA; arch <= NEURON_TPB_ARCH_MARIANA; arch++)
		if (is_chosen(&choice, arch))
			want_generation(&wanted, arch, &choice);
	open_library(&library, path, UCODE_LIBRARY);
	ask_ucode_library(&library, wanted.requests, wanted.count, timeout_ns);

	for (unsigned int arch = NEURON_TPB_ARCH_SUNDA; arch <= NEURON_TPB_ARCH_MARIANA; arch++) {
		bool revised = choice.revision_b && arch == NEURON_TPB_ARCH_MARIANA;

		if (offers(&wanted, arch, &choice))
			take_generation(path, &wanted, arch, &set);
		else if (revised)
			die(EXIT_NOT_FOUND, "%s has no such firmware for mariana's revision b",
			    path);
		else if (is_chosen(&choice, arch))
			note("%s has no %s%s firmware for %s", path,
			     choice.dynamic ? "dynamic " : "", flavors[choice.flavor - 1],
			     ntpb_name(NTPB_NAMES_ARCH, arch));
	}
	if (!set.count)
		return EXIT_NOT_FOUND;
	write_set(&set);
	return EXIT_SUCCESS;
}

const struct command extract_commands[] = {
	{
		.name = "extract",
		.usage = "LIBRARY",
		.summary = "Copy AWS's firmware from your " UCODE_LIBRARY " into a set",
		.details = "Writes the images, CAMs and tables to DIR/neuron_tpb/ARCH/NAME,\n"
			   "and prints their paths. This RUNS the library, in a child process.",
		.examples = "  neuron-tpb extract /opt/aws/neuron/lib/" UCODE_LIBRARY " --set aws",
		.options = {
			{ "set", "NAME", SET_HELP },
			{ "to", "DIR", TO_HELP },
			{ "force", NULL, FORCE_HELP },
			{ "arch", "sunda|cayman|mariana", "only this generation" },
			{ "flavor", "perf|debug|test", "the build to take (default perf)" },
			{ "dynamic", NULL, "take Q7 firmware that loads kernels as it runs" },
			{ "revision", "a|b", "Mariana's revision (default a)" },
			{ "timeout", "SECONDS", "give the library this long (default 30)" },
		},
		.min_words = 1,
		.max_words = 1,
		.standalone = true,
		.run = run_extract,
	},
	{},
};
