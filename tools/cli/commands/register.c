// SPDX-License-Identifier: GPL-2.0-only
/* lr, tensor, config and atomic: the registers that an owner may write */
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/core.h"
#include "core/registers.h"

#define LR_COUNT     60
#define TENSOR_COUNT 32
#define ATOMIC_COUNT 64
#define DIMENSIONS   4

static int run_lr_get(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	unsigned int index = parse_number(args->words[1], "index", LR_COUNT - 1);
	struct ntpb_core *core = get_core(args);

	if (!has_feature(core, NEURON_TPB_FEATURE_REGISTERS))
		die(EXIT_UNSUPPORTED, "%s is a %s, which has no lr registers", ntpb_core_name(core),
		    arch_name(core));
	print_value(args->json, read_register(core, engine, "general", "lr", index));
	return EXIT_SUCCESS;
}

static int run_lr_set(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	unsigned int index = parse_number(args->words[1], "index", LR_COUNT - 1);
	uint32_t value = parse_number(args->words[2], "value", UINT32_MAX);

	check(ntpb_lr_set(get_core(args), engine, index, value));
	return EXIT_SUCCESS;
}

static int run_tensor(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	unsigned int index = parse_number(args->words[1], "index", TENSOR_COUNT - 1);
	uint64_t steps[DIMENSIONS], counts[DIMENSIONS];
	uint16_t step[DIMENSIONS], count[DIMENSIONS];

	parse_numbers(required_option(args, "step"), "--step", UINT16_MAX, steps, DIMENSIONS);
	parse_numbers(required_option(args, "count"), "--count", UINT16_MAX, counts, DIMENSIONS);
	for (int i = 0; i < DIMENSIONS; i++) {
		step[i] = steps[i];
		count[i] = counts[i];
	}
	check(ntpb_tensor_set(get_core(args), engine, index, step, count));
	return EXIT_SUCCESS;
}

static uint32_t take_setting(const struct args *args, const char *name, uint32_t max, uint32_t flag,
			     struct neuron_tpb_config *config)
{
	if (option(args, name))
		config->hdr.flags |= flag;
	return number_option(args, name, max, 0);
}

static int run_config(struct args *args)
{
	struct neuron_tpb_config config = {
		.hdr.size = sizeof(config),
		.engine = parse_engine(args->words[0]),
	};
	const char *search = option(args, "cam-search");
	uint64_t bytes[ARRAY_SIZE(config.cam_search)];

	config.nx_interrupts = take_setting(args, "nx-interrupts", 0xf,
					    NEURON_TPB_CONFIG_NX_INTERRUPTS, &config);
	config.q7_interrupts = take_setting(args, "q7-interrupts", UINT32_MAX,
					    NEURON_TPB_CONFIG_Q7_INTERRUPTS, &config);
	config.q7_notify = take_setting(args, "q7-notify", 0xff, NEURON_TPB_CONFIG_Q7_NOTIFY,
					&config);
	config.timestamp_step = take_setting(args, "timestamp-step", 0xffffff,
					     NEURON_TPB_CONFIG_TIMESTAMP_STEP, &config);
	if (search) {
		parse_numbers(search, "--cam-search", NEURON_TPB_INSTRUCTION_SIZE - 1, bytes,
			      ARRAY_SIZE(bytes));
		for (size_t i = 0; i < ARRAY_SIZE(bytes); i++)
			config.cam_search[i] = bytes[i];
		config.hdr.flags |= NEURON_TPB_CONFIG_CAM_SEARCH;
	}
	if (!config.hdr.flags)
		die(EXIT_USAGE, "give a setting; 'neuron-tpb help config' lists them");
	check(ntpb_call(get_core(args), NEURON_TPB_CONFIG, &config.hdr));
	return EXIT_SUCCESS;
}

/* Runs "atomic read" and "atomic write"; only the write has a fourth word. */
static int run_atomic(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	unsigned int array = check(ntpb_parse_name(NTPB_NAMES_ATOMIC, args->words[1]));
	unsigned int index = parse_number(args->words[2], "index", ATOMIC_COUNT - 1);
	uint32_t value = parse_number(args->words[3] ?: "0", "value", UINT32_MAX);
	struct ntpb_core *core = get_core(args);

	if (args->words[3]) {
		check(ntpb_atomic_write(core, engine, array, index, value));
	} else {
		check(ntpb_atomic_read(core, engine, array, index, &value));
		print_value(args->json, value);
	}
	return EXIT_SUCCESS;
}

#define ATOMIC_HELP                                                      \
	"ARRAY is rdwr, inc, dec or add_if_zero. Only their names are\n" \
	"documented; even a read may change a value."

const struct command register_commands[] = {
	{
		.name = "lr get",
		.usage = "[CORE] ENGINE INDEX",
		.summary = "Print one of an engine's 60 lr registers",
		.examples = "  neuron-tpb lr get pool 17",
		.min_words = 2,
		.max_words = 2,
		.json = true,
		.observes = true,
		.run = run_lr_get,
	},
	{
		.name = "lr set",
		.usage = "ENGINE INDEX VALUE",
		.summary = "Write an lr register (privileged)",
		.details = "Firmware gives them their meaning. Loading NX firmware sets 1, 2 and\n"
			   "19, so override those afterwards.",
		.examples = "  neuron-tpb lr set dve 38 1",
		.min_words = 3,
		.max_words = 3,
		.run = run_lr_set,
	},
	{
		.name = "tensor",
		.usage = "ENGINE INDEX --step X,Y,Z,W --count X,Y,Z,W",
		.summary = "Write one of an engine's 32 tensor_replace descriptors",
		.examples = "  neuron-tpb tensor act 0 --step 1,128,0,0 --count 128,64,1,1",
		.options = {
			{ "step", "X,Y,Z,W", "step sizes" },
			{ "count", "X,Y,Z,W", "element counts" },
		},
		.min_words = 2,
		.max_words = 2,
		.run = run_tensor,
	},
	{
		.name = "config",
		.usage = "ENGINE",
		.summary = "Change an engine's settings, all or none",
		.details = "'neuron-tpb csr' shows the present values.",
		.examples = "  neuron-tpb config pool --q7-notify 0x0f --cam-search 0,1,4,5",
		.options = {
			{ "nx-interrupts", "MASK", "the NX's four interrupt enables" },
			{ "q7-interrupts", "MASK", "four enables for each Q7" },
			{ "q7-notify", "MASK", "the Q7s whose own notifications are routed" },
			{ "timestamp-step", "N", "added to the timestamp at each clock" },
			{ "cam-search", "A,B,C,D", "instruction bytes that form the CAM's key" },
		},
		.min_words = 1,
		.max_words = 1,
		.run = run_config,
	},
	{
		.name = "atomic read",
		.usage = "ENGINE ARRAY INDEX",
		.summary = "Read one of Mariana's atomic registers",
		.details = ATOMIC_HELP,
		.examples = "  neuron-tpb atomic read pool rdwr 5",
		.min_words = 3,
		.max_words = 3,
		.json = true,
		.run = run_atomic,
	},
	{
		.name = "atomic write",
		.usage = "ENGINE ARRAY INDEX VALUE",
		.summary = "Write one of Mariana's atomic registers",
		.details = ATOMIC_HELP,
		.examples = "  neuron-tpb atomic write pool inc 5 1",
		.min_words = 4,
		.max_words = 4,
		.run = run_atomic,
	},
	{},
};
