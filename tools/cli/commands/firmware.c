// SPDX-License-Identifier: GPL-2.0-only
/* up, load, cam load and release: from a stalled engine to a running one */
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "kernels/kernel.h"
#include "sets/source.h"

#define SET_HELP	 "the firmware set: neuron_tpb/ARCH/NAME/ in the firmware path"
#define CACHE_BLOCK_HELP "NX cache block size, 1K to 16K (default 8K; privileged)"

static const char *const part_options[NEURON_TPB_PARTS] = {
	"iram", "dram", "q7-iram", "q7-dram", "cam", "table",
};

/* Parts come in pairs. Adds the one that starts at @first if the options name it. */
static bool add_pair(struct source *source, const struct args *args, unsigned int engine,
		     unsigned int first)
{
	const char *const *names = &part_options[first];
	const char *const paths[2] = { option(args, names[0]), option(args, names[1]) };

	if (!paths[0] && !paths[1])
		return false;
	for (unsigned int i = 0; i < 2; i++) {
		exclusive_options(args, "set", names[i]);
		if (paths[i] || (first != NEURON_TPB_PART_CAM && is_elf_file(paths[!i])))
			continue;
		die(EXIT_USAGE, "--%s needs --%s too%s", names[!i], names[i],
		    first == NEURON_TPB_PART_CAM ? "" : ", unless it names an ELF file");
	}
	for (unsigned int i = 0; i < 2; i++)
		if (paths[i])
			add_file(source, engine, first + i, paths[i]);
	return true;
}

static const char *set_option(const struct args *args)
{
	const char *set = option(args, "set");

	if (set && !*set)
		die(EXIT_USAGE, "--set is empty; the usual set is called default");
	return set;
}

static uint32_t hw_decode_option(const struct args *args)
{
	const char *value = option(args, "hw-decode");

	return value ? parse_engine_list(value) : 0;
}

/* Gives @engines this ELF file, and no CAM or other firmware. */
static void add_only_elf(struct source *source, const char *path, unsigned int engines)
{
	source->flags |= NEURON_TPB_UP_NO_CAM | NEURON_TPB_UP_NO_Q7;
	for_each_engine(engine, engines)
		if (add_elf(source, engine, path) == NEURON_TPB_PART_Q7_IRAM)
			source->flags &= ~NEURON_TPB_UP_NO_Q7;
}

static int run_up(struct args *args)
{
	const char *from = option(args, "from");
	struct ntpb_core *core;
	uint32_t engines = parse_engines(args->words), hw_decode = hw_decode_option(args);
	struct source source = {
		.firmware.set = set_option(args),
		.firmware.cache_block_size = number_option(args, "cache-block", UINT32_MAX, 0),
	};

	if (hw_decode & ~engines)
		die(EXIT_USAGE, "--hw-decode names %s, which is not among the engines to bring up",
		    engine_name(next_engine(hw_decode & ~engines, 0)));
	exclusive_options(args, "set", "from");
	if (from && is_elf_file(from)) {
		engines = args->count ? engines : BIT(NEURON_TPB_ENGINE_POOL);
		add_only_elf(&source, from, engines);
	} else if (from) {
		add_directory(&source, from, engines);
	}
	if (option(args, "no-q7"))
		source.flags |= NEURON_TPB_UP_NO_Q7;
	if (option(args, "no-cam"))
		source.flags |= NEURON_TPB_UP_NO_CAM;
	if (option(args, "no-sentinel"))
		source.flags |= NEURON_TPB_UP_NO_SENTINEL;
	core = get_core(args);
	unpack_elf_files(&source, core);
	return check_source(&source, core,
			    ntpb_bring_up(core, &source.firmware, engines, hw_decode,
					  source.flags));
}

static int run_load(struct args *args)
{
	static const char *const processors[] = { "nx", "q7", NULL };
	unsigned int engine = parse_engine(args->words[0]);
	const char *only = option(args, "only"), *file = args->words[1];
	struct ntpb_core *core;
	struct source source = {
		.firmware.set = set_option(args),
		.firmware.cache_block_size = number_option(args, "cache-block", UINT32_MAX, 0),
	};

	if (add_pair(&source, args, engine, NEURON_TPB_PART_NX_IRAM))
		source.flags |= NEURON_TPB_LOAD_NX;
	if (add_pair(&source, args, engine, NEURON_TPB_PART_Q7_IRAM))
		source.flags |= NEURON_TPB_LOAD_Q7;
	if (file && (source.flags || source.firmware.set))
		die(EXIT_USAGE, "give the ELF file %s alone, without --set or images", file);
	if (file)
		add_elf(&source, engine, file);
	if (!source.flags && !source.firmware.set)
		die(EXIT_USAGE,
		    "give an ELF file, --set NAME, --iram and --dram, or --q7-iram and --q7-dram");
	if (only && source.flags)
		die(EXIT_USAGE, "--only picks from a --set; with files, give just those to load");
	if (only)
		source.flags = parse_choice(only, "--only", processors) ? NEURON_TPB_LOAD_Q7 :
									  NEURON_TPB_LOAD_NX;
	core = get_core(args);
	unpack_elf_files(&source, core);
	return check_source(&source, core, ntpb_load(core, engine, &source.firmware, source.flags));
}

static int run_cam_load(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	struct source source = { .firmware.set = set_option(args) };
	struct ntpb_core *core;

	if (parse_on_off(option(args, "hw-decode") ?: "off", "--hw-decode"))
		source.flags |= NEURON_TPB_CAM_HW_DECODE;
	add_pair(&source, args, engine, NEURON_TPB_PART_CAM);
	core = get_core(args);
	return check_source(&source, core,
			    ntpb_cam_load(core, engine, &source.firmware, source.flags));
}

static int run_release(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	uint32_t mask = number_option(args, "q7", ALL_Q7S, 0), flags = 0;

	exclusive_options(args, "q7", "nx-only");
	if (option(args, "q7") && !mask)
		die(EXIT_USAGE, "--q7 is a mask: write 0x1 for Q7 0, or --nx-only for no Q7");
	if (option(args, "nx-only"))
		flags |= NEURON_TPB_RELEASE_NX_ONLY;
	if (option(args, "start"))
		flags |= NEURON_TPB_RELEASE_START_Q7;
	check(ntpb_release(get_core(args), engine, mask, flags));
	return EXIT_SUCCESS;
}

const struct command firmware_commands[] = {
	{
		.name = "up",
		.usage = "[ENGINE...]",
		.summary = "Bring engines up: load firmware and CAMs, then release them",
		.details = "Takes all of pe, act, pool, dve and sp unless some are named, and\n"
			   "the set 'default' unless another is. Every blob is checked before\n"
			   "the first write. With --from, ENGINE_nx.elf and pool_q7.elf can stand\n"
			   "for their images, and one ELF file in place of DIR brings up pool.",
		.examples = "  neuron-tpb up\n"
			    "  neuron-tpb up pool sp --set nightly",
		.options = {
			{ "set", "NAME", SET_HELP },
			{ "from", "DIR", "take DIR/ENGINE_PART.bin instead (privileged)" },
			{ "hw-decode", "ENGINE,...", "let the hardware decoder feed these" },
			{ "no-q7", NULL, "leave the Q7s out" },
			{ "no-cam", NULL, "leave the CAMs out" },
			{ "no-sentinel", NULL, "accept images without AWS's boot sentinel" },
			{ "cache-block", "SIZE", CACHE_BLOCK_HELP },
		},
		.max_words = ANY_NUMBER,
		.run = run_up,
	},
	{
		.name = "load",
		.usage = "ENGINE [FILE]",
		.summary = "Load NX and Q7 firmware into a stalled engine",
		.details = "Give a set, an ELF FILE, or pairs of raw images; an ELF file can also\n"
			   "stand for a pair. Files need privilege.",
		.examples = "  neuron-tpb load pool --set default\n"
			    "  neuron-tpb load pool kernel.elf\n"
			    "  neuron-tpb load pool --q7-iram kernel.text --q7-dram kernel.data",
		.options = {
			{ "set", "NAME", SET_HELP },
			{ "only", "nx|q7", "take only these images from the set" },
			{ "iram", "FILE", "code of the NX" },
			{ "dram", "FILE", "data of the NX" },
			{ "q7-iram", "FILE", "code of each Q7" },
			{ "q7-dram", "FILE", "data of each Q7" },
			{ "cache-block", "SIZE", CACHE_BLOCK_HELP },
		},
		.min_words = 1,
		.max_words = 2,
		.run = run_load,
	},
	{
		.name = "cam load",
		.usage = "ENGINE",
		.summary = "Load a stalled engine's CAM and profile table",
		.details = "Takes the set 'default' unless told otherwise. Files need privilege.\n"
			   "SP and Sunda have no CAM.",
		.examples = "  neuron-tpb cam load pool\n"
			    "  neuron-tpb cam load pe --cam cam.bin --table table.bin --hw-decode on",
		.options = {
			{ "set", "NAME", SET_HELP },
			{ "cam", "FILE", "the CAM" },
			{ "table", "FILE", "the profile table" },
			{ "hw-decode", "on|off", "decode in hardware (default off: in firmware)" },
		},
		.min_words = 1,
		.max_words = 1,
		.run = run_cam_load,
	},
	{
		.name = "release",
		.usage = "ENGINE",
		.summary = "Let what is loaded run: the NX, then the Q7s",
		.details = "Only 'neuron-tpb reset' undoes a release. On Sunda all Q7s go with\n"
			   "the NX.",
		.examples = "  neuron-tpb release pool\n"
			    "  neuron-tpb release pool --q7 0x0f --start",
		.options = {
			{ "q7", "MASK", "release only these Q7s; call again for more" },
			{ "nx-only", NULL, "leave the Q7s stalled" },
			{ "start", NULL, "then ring q7.start_ctrl (privileged)" },
		},
		.min_words = 1,
		.max_words = 1,
		.run = run_release,
	},
	{},
};
