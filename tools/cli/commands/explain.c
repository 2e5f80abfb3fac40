// SPDX-License-Identifier: GPL-2.0-only
/* explain: follows a Q7's access through a core's live windows and fence */
#include <ctype.h>

#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"
#include "core/windows.h"

#define MOVABLE_SIZE (16 * MIB)

struct question {
	bool is_pointer;
	uint64_t address;
	unsigned int q7;
	enum soc_access access;
};

static void read_pool_windows(struct ntpb_core *core, struct soc_core *model)
{
	struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS];
	unsigned int count;

	if (has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS)) {
		read_free_windows(core, NEURON_TPB_ENGINE_POOL, model->window);
		return;
	}
	count = read_windows(core, NEURON_TPB_ENGINE_POOL, windows);
	for (unsigned int i = 0; i < count && i < SOC_SUNDA_WINDOWS; i++)
		model->sunda_window[i] = (struct soc_fixed_window){
			.at = windows[i].at,
			.size = windows[i].size_mib * MIB,
			.target = windows[i].target,
		};
}

/*
 * An entry of a guard covers a power of two. A shorter range lacks the management firmware's HBM at
 * its start, which takes a second entry that denies.
 */
static void allow_range(struct soc_guard *guard, struct neuron_tpb_range range)
{
	uint64_t whole = 1, kept;

	while (whole < range.size)
		whole *= 2;
	kept = range.size ? whole - range.size : 0;
	if (kept)
		soc_guard_deny(guard, range.addr - kept, kept);
	soc_guard_allow(guard, range.addr - kept, range.size + kept);
}

static void read_fence(struct ntpb_core *core, struct soc_guard *guard)
{
	struct neuron_tpb_range ranges[NEURON_TPB_FENCE_ENTRIES];
	const struct neuron_tpb_info *info = ntpb_info(core);

	if (info->fence != NEURON_TPB_FENCE_ON) {
		soc_guard_open(guard);
		return;
	}
	soc_guard_close(guard);
	check(ntpb_fence_get(core, ranges));
	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++)
		allow_range(guard, ranges[i]);
	/* A free core has no entries, so answer with what every claim may touch. */
	if (!guard->entry[0].valid) {
		soc_guard_allow(guard, info->sbuf_addr, info->sbuf_size);
		soc_guard_allow(guard, info->evt_sem_addr, NEURON_TPB_EVT_SEM_SIZE);
	}
}

/* The host cannot read the MPU. What neuron-tpb-cc has not built counts as stock firmware. */
static bool has_stock_firmware(struct ntpb_core *core, unsigned int q7)
{
	struct ntpb_q7_status status;

	check(ntpb_q7_get_status(core, q7, &status));
	return status.state == NTPB_Q7_FOREIGN;
}

static void read_model(struct ntpb_core *core, unsigned int q7, struct soc_core *model)
{
	const struct neuron_tpb_info *info = ntpb_info(core);

	if (info->arch > NEURON_TPB_ARCH_MARIANA)
		die(EXIT_UNSUPPORTED, "this tool has no address map of %s's generation; update it",
		    ntpb_core_name(core));
	*model = (struct soc_core){
		.arch = SOC_SUNDA + (info->arch - NEURON_TPB_ARCH_SUNDA),
		.tpb = info->core,
	};
	read_pool_windows(core, model);
	read_fence(core, &model->guard);
	model->stock_firmware = has_stock_firmware(core, q7);
}

static void follow(const struct soc_core *model, const struct question *question,
		   struct soc_path *path)
{
	if (question->is_pointer)
		soc_follow_pointer(model, question->q7, question->address, question->access, path);
	else
		soc_follow_address(model, question->q7, question->address, question->access, path);
}

/* Whether the pointer lies in a window that stock firmware's neuron_translate() moves */
static bool is_movable(const struct soc_core *model, uint32_t pointer)
{
	struct soc_tlb tlb;

	if (!model->stock_firmware)
		return false;
	soc_tlb_init(&tlb, model->arch, model->tpb, 0);
	for (uint64_t miss = 1; miss <= SOC_TLB_MOVABLE; miss++)
		if (pointer - soc_translate(&tlb, model->arch, miss << 32).base < MOVABLE_SIZE)
			return true;
	return false;
}

static bool find_pointer(const struct soc_core *model, const struct soc_path *path,
			 uint32_t *pointer)
{
	*pointer = path->pointer;
	return path->from_pointer || soc_find_pointer(model, path->q7, path->soc, pointer);
}

static void print_answer(struct ntpb_core *core, const struct soc_core *model,
			 const struct soc_path *path)
{
	struct soc_step steps[SOC_MAX_STEPS];
	size_t count = soc_describe(model, path, steps);
	struct region region;
	uint32_t pointer;

	for (size_t i = 0; i < count; i++)
		printf("%-14s %-5s %s\n", steps[i].stage, steps[i].passed ? "ok" : "STOP",
		       steps[i].text);
	if (path->wall == SOC_LANDS && path->on_fabric && find_region(core, path->soc, &region))
		printf("That is %s.\n", address_label(core, path->soc).text);
	if (!find_pointer(model, path, &pointer)) {
		if (path->wall == SOC_LANDS)
			printf("No window leads there now%s.\n",
			       model->stock_firmware ? "; neuron_translate() would move one" : "");
		return;
	}
	if (!path->from_pointer)
		printf("Q7 %u addresses it as 0x%08x.\n", path->q7, pointer);
	if (is_movable(model, pointer))
		puts("At every third miss, neuron_translate() points that window elsewhere.");
}

static void print_answer_json(struct ntpb_core *core, const struct soc_core *model,
			      const struct soc_path *path)
{
	struct json_object *root = json_object_new_object(), *list;
	struct soc_step steps[SOC_MAX_STEPS];
	size_t count = soc_describe(model, path, steps);
	uint32_t pointer;

	put_bool(root, "lands", path->wall == SOC_LANDS);
	put_string(root, "wall", soc_wall_name(path->wall));
	put_string(root, "target", soc_target_name(path->place.target));
	if (find_pointer(model, path, &pointer)) {
		put_address(root, "pointer", pointer);
		put_bool(root, "movable", is_movable(model, pointer));
	}
	if (path->window >= 0)
		put_number(root, "window", path->window);
	if (path->on_fabric) {
		put_address(root, "soc", path->soc);
		put_string(root, "at", address_label(core, path->soc).text);
	}
	list = put_array(root, "steps");
	for (size_t i = 0; i < count; i++) {
		struct json_object *step = put_object(list, NULL);

		put_string(step, "stage", steps[i].stage);
		put_bool(step, "passed", steps[i].passed);
		put_string(step, "text", steps[i].text);
	}
	print_json(root);
}

static int run_explain(struct args *args)
{
	/* In the order of enum soc_access */
	static const char *const accesses[] = { "read", "write", "execute", NULL };
	struct question question = {
		.q7 = number_option(args, "q7", NEURON_TPB_Q7S - 1, 0),
		.access = parse_choice(option(args, "access") ?: "read", "--access", accesses),
	};
	struct ntpb_core *core = get_core(args);
	struct soc_core model;
	struct soc_path path;

	question.address = parse_address(core, args->words[0]);
	question.is_pointer = !option(args, "soc") && isdigit((unsigned char)*args->words[0]) &&
			      question.address <= UINT32_MAX;

	read_model(core, question.q7, &model);
	follow(&model, &question, &path);
	if (args->json)
		print_answer_json(core, &model, &path);
	else
		print_answer(core, &model, &path);
	return EXIT_SUCCESS;
}

const struct command explain_commands[] = {
	{
		.name = "explain",
		.usage = "[CORE] ADDRESS",
		.summary = "Tell where a Q7's access lands, or which wall stops it",
		.details = "The hardware never tells which address it denied. This follows one\n"
			   "through POOL's live windows and the fence, and through stock\n"
			   "firmware's MPU unless the Q7 holds a kernel of neuron-tpb-cc.\n"
			   "A number below 2^32 is a Q7's pointer. Otherwise\n"
			   "ADDRESS is " ADDRESS_HELP ".",
		.examples = "  neuron-tpb explain 0x80001000 --q7 3 --access write\n"
			    "  neuron-tpb explain tpb0c5 hbm:0+4M",
		.options = {
			{ "q7", "N", "which Q7 (default 0)" },
			{ "access", "read|write|execute", "what the Q7 does (default read)" },
			{ "soc", NULL, "take a low number as a SoC address too" },
		},
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.observes = true,
		.run = run_explain,
	},
	{},
};
