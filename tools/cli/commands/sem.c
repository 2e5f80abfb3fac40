// SPDX-License-Identifier: GPL-2.0-only
/* sem and event: the core's semaphores and event bits */
#include "base/input.h"
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/core.h"

static const struct operation {
	const char *name;
	enum neuron_tpb_sem_code code;
	int min_words, max_words;
	uint32_t value; /* unless a second word gives it */
} operations[] = {
	{ "sem get", NEURON_TPB_SEM_GET, 1, 1, 0 },
	{ "sem set", NEURON_TPB_SEM_SET, 2, 2, 0 },
	{ "sem inc", NEURON_TPB_SEM_INC, 1, 2, 1 },
	{ "sem dec", NEURON_TPB_SEM_DEC, 1, 2, 1 },
	{ "event get", NEURON_TPB_EVENT_GET, 1, 1, 0 },
	{ "event set", NEURON_TPB_EVENT_SET, 1, 1, 1 },
	{ "event clear", NEURON_TPB_EVENT_SET, 1, 1, 0 },
};

static uint16_t parse_index(const char *text)
{
	return parse_number(text, "index", NEURON_TPB_SEMAPHORES - 1);
}

static struct neuron_tpb_sem_op parse_op(const char *name, char *const *words, int count)
{
	for (size_t i = 0; i < ARRAY_SIZE(operations); i++) {
		const struct operation *operation = &operations[i];

		if (strcasecmp(name, operation->name) != 0)
			continue;
		if (count < operation->min_words || count > operation->max_words)
			die(EXIT_USAGE, "wrong arguments; see 'neuron-tpb help %s'",
			    operation->name);
		return (struct neuron_tpb_sem_op){
			.code = operation->code,
			.index = parse_index(words[0]),
			.value = count > 1 ? parse_number(words[1], "value", UINT32_MAX) :
					     operation->value,
		};
	}
	die(EXIT_USAGE, "'%s' is unknown; choose get, set, inc, dec, or event get, set or clear",
	    name);
}

static bool reads(const struct neuron_tpb_sem_op *op)
{
	return op->code == NEURON_TPB_SEM_GET || op->code == NEURON_TPB_EVENT_GET;
}

static int run_one(struct args *args)
{
	struct neuron_tpb_sem_op op = parse_op(args->command->name, args->words, args->count);

	check(ntpb_sem_batch(get_core(args), &op, 1));
	if (reads(&op))
		print_value(args->json, op.value);
	return EXIT_SUCCESS;
}

static void print_reads(const struct neuron_tpb_sem_op *ops, unsigned int count, bool json)
{
	struct json_object *root = json_object_new_object(), *values = put_array(root, "values");

	for (const struct neuron_tpb_sem_op *op = ops; op < ops + count; op++) {
		const char *type = op->code == NEURON_TPB_SEM_GET ? "sem" : "event";
		struct json_object *entry;

		if (!reads(op))
			continue;
		if (!json) {
			printf("%s %u %u\n", type, op->index, op->value);
			continue;
		}
		entry = put_object(values, NULL);
		put_string(entry, "type", type);
		put_number(entry, "index", op->index);
		put_number(entry, "value", op->value);
	}
	if (json)
		print_json(root);
}

static struct neuron_tpb_sem_op parse_line(const struct text *text)
{
	char *const *words = text->words;
	int taken = words[1] && (!strcasecmp(words[0], "sem") || !strcasecmp(words[0], "event"));
	char name[64];

	snprintf(name, sizeof(name), "%s %s", taken ? words[0] : "sem", words[taken]);
	taken++;
	return parse_op(name, words + taken, text->count - taken);
}

static int run_batch(struct args *args)
{
	static struct neuron_tpb_sem_op ops[NEURON_TPB_MAX_SEM_OPS];
	struct ntpb_core *core = get_core(args);
	unsigned int count = 0;
	struct text text;

	text_open(&text, args->words[0] ?: "-");
	while (text_next_line(&text)) {
		if (count == ARRAY_SIZE(ops))
			die(EXIT_USAGE, "a batch holds at most %zu operations; split it",
			    ARRAY_SIZE(ops));
		ops[count++] = parse_line(&text);
	}
	if (!count)
		die(EXIT_USAGE, "%s names no operation", text.name);
	check(ntpb_sem_batch(core, ops, count));
	print_reads(ops, count, args->json);
	return EXIT_SUCCESS;
}

static int run_list(struct args *args)
{
	struct neuron_tpb_sem_op ops[2 * NEURON_TPB_SEMAPHORES];
	unsigned int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		ops[i] = (struct neuron_tpb_sem_op){
			.code = i < NEURON_TPB_SEMAPHORES ? NEURON_TPB_SEM_GET :
							    NEURON_TPB_EVENT_GET,
			.index = i % NEURON_TPB_SEMAPHORES,
		};
	check(ntpb_sem_batch(get_core(args), ops, ARRAY_SIZE(ops)));
	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		if (ops[i].value)
			ops[count++] = ops[i];
	print_reads(ops, count, args->json);
	return EXIT_SUCCESS;
}

static int run_wait(struct args *args)
{
	uint32_t value = parse_number(args->words[1] ?: "1", "value", UINT32_MAX), seen;
	unsigned int index = parse_index(args->words[0]);
	uint64_t timeout_ns = timeout_option(args);
	struct ntpb_core *core = get_core(args);
	int result = ntpb_sem_wait(core, index, value, timeout_ns, &seen);

	/* A wait for 0 reads the semaphore and, unlike a get, gives up on a core in reset. */
	if (result == -ETIMEDOUT)
		die(EXIT_TIMEOUT, "timed out waiting for semaphore %u to reach %u; %s", index,
		    value,
		    ntpb_sem_wait(core, index, 0, 0, &seen) ? "the core is being reset" :
							      format("it is %u", seen));
	check(result);
	if (args->json)
		print_value(true, seen);
	return EXIT_SUCCESS;
}

const struct command sem_commands[] = {
	{
		.name = "sem get",
		.usage = "INDEX",
		.summary = "Print a semaphore",
		.examples = "  neuron-tpb sem get 3",
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.run = run_one,
	},
	{
		.name = "sem set",
		.usage = "INDEX VALUE",
		.summary = "Set a semaphore",
		.examples = "  neuron-tpb sem set 3 0x10",
		.min_words = 2,
		.max_words = 2,
		.run = run_one,
	},
	{
		.name = "sem inc",
		.usage = "INDEX [VALUE]",
		.summary = "Add VALUE, or 1, to a semaphore",
		.examples = "  neuron-tpb sem inc 3",
		.min_words = 1,
		.max_words = 2,
		.run = run_one,
	},
	{
		.name = "sem dec",
		.usage = "INDEX [VALUE]",
		.summary = "Subtract VALUE, or 1, from a semaphore",
		.examples = "  neuron-tpb sem dec 3 8",
		.min_words = 1,
		.max_words = 2,
		.run = run_one,
	},
	{
		.name = "sem wait",
		.usage = "INDEX [VALUE]",
		.summary = "Wait until a semaphore is at least VALUE, or 1",
		.examples = "  neuron-tpb sem wait 0 8 --timeout 5",
		.options = { { "timeout", "SECONDS", TIMEOUT_HELP } },
		.min_words = 1,
		.max_words = 2,
		.json = true,
		.run = run_wait,
	},
	{
		.name = "sem list",
		.usage = "",
		.summary = "Print the semaphores and events that are not 0",
		.examples = "  neuron-tpb sem list",
		.json = true,
		.run = run_list,
	},
	{
		.name = "sem batch",
		.usage = "[FILE]",
		.summary = "Make up to 4096 operations in order, all or none",
		.details =
			"Each line of FILE, or of standard input, is a sem get, set, inc or dec, or an event get, set or clear, as on the command line. 'sem' may be left out.",
		.examples =
			"  printf 'set 1 5\\ninc 1\\nevent set 2\\nget 1\\n' | neuron-tpb sem batch",
		.max_words = 1,
		.json = true,
		.run = run_batch,
	},
	{
		.name = "event get",
		.usage = "INDEX",
		.summary = "Print an event bit",
		.examples = "  neuron-tpb event get 7",
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.run = run_one,
	},
	{
		.name = "event set",
		.usage = "INDEX",
		.summary = "Set an event bit",
		.examples = "  neuron-tpb event set 7",
		.min_words = 1,
		.max_words = 1,
		.run = run_one,
	},
	{
		.name = "event clear",
		.usage = "INDEX",
		.summary = "Clear an event bit",
		.examples = "  neuron-tpb event clear 7",
		.min_words = 1,
		.max_words = 1,
		.run = run_one,
	},
	{},
};
