// SPDX-License-Identifier: GPL-2.0-only
/* break, break clear and break list */
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"
#include "core/registers.h"

#define SLOTS	    2
#define BREAKPOINTS (2 * SLOTS)

/* Both in the order of the NEURON_TPB_BREAK_* bits */
static const char *const names[BREAKPOINTS + 1] = { "addr0", "addr1", "count0", "count1" };
static const char *const valid_fields[BREAKPOINTS] = {
	"breakpoint_addr0_valid",
	"breakpoint_addr1_valid",
	"ic0_valid",
	"ic1_valid",
};

static uint32_t read_decoder(struct ntpb_core *core, unsigned int engine, const char *name)
{
	return read_register(core, engine, "hw_decode", name, 0);
}

static uint32_t read_decoder_field(struct ntpb_core *core, unsigned int engine, const char *name,
				   const char *field)
{
	struct csr csr;

	find_csr(core, "hw_decode", name, &csr);
	return named_field(&csr, field, read_decoder(core, engine, name));
}

static bool is_armed(struct ntpb_core *core, unsigned int engine, unsigned int breakpoint)
{
	if (!has_feature(core, NEURON_TPB_FEATURE_BREAKPOINTS))
		die(EXIT_UNSUPPORTED, "%s is a %s, which has no breakpoints", ntpb_core_name(core),
		    arch_name(core));
	return read_decoder_field(core, engine, "breakpoint_ctrl", valid_fields[breakpoint]);
}

/* @first is the breakpoint in slot 0 of the kind that is wanted. */
static unsigned int choose_slot(const struct args *args, struct ntpb_core *core,
				unsigned int engine, unsigned int first)
{
	if (option(args, "slot"))
		return number_option(args, "slot", SLOTS - 1, 0);
	for (unsigned int slot = 0; slot < SLOTS; slot++)
		if (!is_armed(core, engine, first + slot))
			return slot;
	die(EXIT_BUSY, "%s and %s are both armed; replace one with --slot, or use 'break clear'",
	    names[first], names[first + 1]);
}

/* The driver takes any address, but an offset typed without sbuf+ would never be hit. */
static uint64_t parse_stop(struct ntpb_core *core, const char *text)
{
	uint64_t address = parse_address(core, text);
	struct region region;

	if (!find_region(core, address, &region))
		note("warning: %s is outside the core's memory; did you mean sbuf+OFFSET?", text);
	return address;
}

static int run_break(struct args *args)
{
	uint32_t count = number_option(args, "count", UINT32_MAX, 1);
	uint8_t opcode = number_option(args, "opcode", UINT8_MAX, 0);
	uint8_t mask = number_option(args, "mask", UINT8_MAX, UINT8_MAX);
	unsigned int engine = parse_engine(args->words[0]);
	const char *address = args->words[1];
	struct ntpb_core *core;

	if (address ? option(args, "opcode") || option(args, "mask") || option(args, "count") :
		      !option(args, "opcode"))
		die(EXIT_USAGE,
		    "give either an address, or --opcode with an optional --mask and --count");

	core = get_core(args);
	if (address)
		check(ntpb_break_at(core, engine, choose_slot(args, core, engine, 0),
				    parse_stop(core, address)));
	else
		check(ntpb_break_on_opcode(core, engine, choose_slot(args, core, engine, SLOTS),
					   opcode, mask, count));
	return EXIT_SUCCESS;
}

static int run_clear(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	uint32_t which = 0;

	for (char **word = args->words + 1; *word; word++)
		which |= BIT(parse_choice(*word, "breakpoint", names));
	check(ntpb_break_clear(get_core(args), engine, which ?: BIT(BREAKPOINTS) - 1));
	return EXIT_SUCCESS;
}

static void show_address(struct ntpb_core *core, unsigned int engine, unsigned int slot,
			 struct json_object *entry)
{
	uint64_t high = read_decoder(core, engine, format("breakpoint_addr%u_hi", slot));
	uint64_t address = high << 32 |
			   read_decoder(core, engine, format("breakpoint_addr%u_lo", slot));
	struct label label = address_label(core, address);

	if (!entry) {
		printf("%-6s  after %s\n", names[slot], label.text);
		return;
	}
	put_address(entry, "address", address);
	put_string(entry, "at", label.text);
}

static void show_counter(struct ntpb_core *core, unsigned int engine, unsigned int slot,
			 struct json_object *entry)
{
	uint32_t opcode = read_decoder_field(core, engine, "breakpoint_match",
					     format("ic%u_opcode", slot));
	uint32_t mask = read_decoder_field(core, engine, "breakpoint_match",
					   format("ic%u_mask", slot));
	uint32_t count = read_decoder(core, engine, format("breakpoint_ic%u", slot));

	if (!entry) {
		printf("%-6s  after %u of opcode 0x%02x, mask 0x%02x\n", names[SLOTS + slot], count,
		       opcode, mask);
		return;
	}
	put_number(entry, "opcode", opcode);
	put_number(entry, "mask", mask);
	put_number(entry, "count", count);
}

static int run_list(struct args *args)
{
	struct json_object *root = json_object_new_object(),
			   *list = put_object(root, "breakpoints");
	unsigned int engine = parse_engine(args->words[0]);
	struct ntpb_core *core = get_core(args);

	for (unsigned int breakpoint = 0; breakpoint < BREAKPOINTS; breakpoint++) {
		struct json_object *entry;

		if (!is_armed(core, engine, breakpoint))
			continue;
		entry = args->json ? put_object(list, names[breakpoint]) : NULL;
		if (breakpoint < SLOTS)
			show_address(core, engine, breakpoint, entry);
		else
			show_counter(core, engine, breakpoint - SLOTS, entry);
	}
	if (args->json)
		print_json(root);
	return EXIT_SUCCESS;
}

const struct command break_commands[] = {
	{
		.name = "break",
		.usage = "ENGINE [ADDR]",
		.summary = "Stop a program after an address, or after a count of opcodes",
		.details = "An engine has two breakpoints of each kind. Arm them while it is not\n"
			   "running. See also 'break clear' and 'break list'.\n"
			   "ADDR is " ADDRESS_HELP ".",
		.examples = "  neuron-tpb break sp sbuf+0x1080\n"
			    "  neuron-tpb break sp --opcode 0xa0 --count 3",
		.options = {
			{ "opcode", "BYTE", "count instructions with this opcode" },
			{ "mask", "BYTE", "in these bits (default 0xff)" },
			{ "count", "N", "stop after this many (default 1)" },
			{ "slot", "0|1", "replace this one (default: take a free one)" },
		},
		.min_words = 1,
		.max_words = 2,
		.run = run_break,
	},
	{
		.name = "break clear",
		.usage = "ENGINE [addr0|addr1|count0|count1...]",
		.summary = "Disarm some breakpoints, or all",
		.examples = "  neuron-tpb break clear sp addr0",
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.run = run_clear,
	},
	{
		.name = "break list",
		.usage = "[CORE] ENGINE",
		.summary = "Show the armed breakpoints",
		.examples = "  neuron-tpb break list sp",
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.observes = true,
		.run = run_list,
	},
	{},
};
