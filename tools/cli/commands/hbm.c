// SPDX-License-Identifier: GPL-2.0-only
/* hbm alloc and hbm list: the claim's buffers */
#include <inttypes.h>

#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"

static void put_buffer(struct json_object *entry, const struct ntpb_buffer *buffer)
{
	char *name = format("hbm:%u", buffer->index);

	put_string(entry, "name", name);
	put_address(entry, "address", buffer->addr);
	put_number(entry, "size", buffer->size);
	free(name);
}

static int run_alloc(struct args *args)
{
	uint64_t size = parse_number(args->words[0], "size", NEURON_TPB_MAX_HBM_BYTES);
	struct ntpb_buffer buffer;

	check(ntpb_hbm_alloc(get_core(args), size, &buffer));
	if (args->json) {
		struct json_object *root = json_object_new_object();

		put_buffer(root, &buffer);
		print_json(root);
	} else {
		printf("hbm:%u\n", buffer.index);
	}
	return EXIT_SUCCESS;
}

static int run_list(struct args *args)
{
	struct json_object *root = json_object_new_object(), *list = put_array(root, "buffers");
	struct ntpb_core *core = get_core(args);
	struct ntpb_buffer buffer;
	int result;

	/* Query until the end: the count in the core's info is just 0 if we may not inspect. */
	for (unsigned int index = 0; (result = ntpb_hbm_query(core, index, &buffer)) != -EINVAL;
	     index++) {
		check(result);
		if (args->json)
			put_buffer(put_object(list, NULL), &buffer);
		else
			printf("hbm:%-3u 0x%012" PRIx64 " %s\n", index, buffer.addr,
			       size_label(buffer.size).text);
	}
	if (args->json)
		print_json(root);
	return EXIT_SUCCESS;
}

const struct command hbm_commands[] = {
	{
		.name = "hbm alloc",
		.usage = "SIZE",
		.summary = "Allocate a zeroed HBM buffer and print its name",
		.details =
			"SIZE is rounded up to a power of two that a window can cover. The buffer lasts until the claim ends.",
		.examples =
			"  tensor=$(neuron-tpb hbm alloc 64M)\n"
			"  neuron-tpb window set pool 9 --at 0x84000000 --size 64M --to $tensor",
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.run = run_alloc,
	},
	{
		.name = "hbm list",
		.usage = "[CORE]",
		.summary = "Show the claim's HBM buffers",
		.examples = "  neuron-tpb hbm list",
		.json = true,
		.observes = true,
		.run = run_list,
	},
	{},
};
