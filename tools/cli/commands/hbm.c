// SPDX-License-Identifier: GPL-2.0-only
/* hbm: allocating, freeing, listing and sharing the claim's buffers */
#include <fcntl.h>
#include <inttypes.h>

#include "base/become.h"
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"

#define BUFFER_FD_VARIABLE "NEURON_TPB_BUFFER_FD"

static void put_buffer(struct json_object *entry, const struct ntpb_buffer *buffer)
{
	char *name = format("hbm:%u", buffer->index);

	put_string(entry, "name", name);
	put_address(entry, "address", buffer->addr);
	put_number(entry, "size", buffer->size);
	free(name);
}

static int print_new_buffer(const struct args *args, const struct ntpb_buffer *buffer)
{
	if (args->json) {
		struct json_object *root = json_object_new_object();

		put_buffer(root, buffer);
		print_json(root);
	} else {
		printf("hbm:%u\n", buffer->index);
	}
	return EXIT_SUCCESS;
}

static int run_alloc(struct args *args)
{
	uint64_t size = parse_number(args->words[0], "size", UINT64_MAX);
	uint64_t align = number_option(args, "align", UINT64_MAX, 0);
	struct ntpb_buffer buffer;

	if (option(args, "align") && (!align || align & (align - 1)))
		die(EXIT_USAGE, "--align must be a power of two, such as 4K; '%s' is not",
		    option(args, "align"));
	if (!align && size > NEURON_TPB_MAX_HBM_BYTES)
		die(EXIT_USAGE, "a size above 4G is not rounded to a power of two; add --align 4K");
	check(ntpb_hbm_alloc_aligned(get_core(args), size, align, &buffer));
	return print_new_buffer(args, &buffer);
}

/* Frees none unless all names are right. */
static int run_free(struct args *args)
{
	unsigned int *indices = allocate(args->count, sizeof(*indices));
	struct ntpb_core *core = get_core(args);

	for (int i = 0; i < args->count; i++)
		indices[i] = parse_buffer(core, args->words[i], NULL);
	for (int i = 0; i < args->count; i++) {
		int err = ntpb_hbm_free(core, indices[i]);

		/* It was there, so it has been named twice. */
		if (err != -EINVAL)
			check(err);
	}
	free(indices);
	return EXIT_SUCCESS;
}

static int run_list(struct args *args)
{
	struct json_object *root = json_object_new_object(), *list = put_array(root, "buffers");
	struct ntpb_core *core = get_core(args);
	const struct neuron_tpb_info *info = ntpb_info(core);
	struct ntpb_buffer buffer;

	for (unsigned int from = 0; check(ntpb_hbm_next(core, from, &buffer));
	     from = buffer.index + 1) {
		bool imported = buffer.addr - info->hbm_addr >= info->hbm_size;

		if (args->json) {
			struct json_object *entry = put_object(list, NULL);

			put_buffer(entry, &buffer);
			put_bool(entry, "imported", imported);
		} else {
			printf("hbm:%-3u 0x%012" PRIx64 " %s%s\n", buffer.index, buffer.addr,
			       size_label(buffer.size).text, imported ? " imported" : "");
		}
	}
	if (args->json)
		print_json(root);
	return EXIT_SUCCESS;
}

static int run_export(struct args *args)
{
	struct ntpb_core *core = get_core(args);
	int exported = check(ntpb_hbm_export(core, parse_buffer(core, args->words[0], NULL)));
	int fd = fcntl(exported, F_DUPFD, LOWEST_PASSED_FD);

	if (fd < 0 || setenv(BUFFER_FD_VARIABLE, format("%d", fd), 1))
		die_errno("cannot pass the buffer on");
	become(args->words + 1);
}

static int run_import(struct args *args)
{
	const char *fd = args->count ? args->words[0] : getenv(BUFFER_FD_VARIABLE);
	struct ntpb_core *core = get_core(args);
	struct ntpb_buffer buffer;

	if (!fd)
		die(EXIT_USAGE, "give a descriptor, or run this inside 'neuron-tpb hbm export'");
	check(ntpb_hbm_import(core, (int)parse_number(fd, "descriptor", INT_MAX), &buffer));
	return print_new_buffer(args, &buffer);
}

const struct command hbm_commands[] = {
	{
		.name = "hbm alloc",
		.usage = "SIZE",
		.summary = "Allocate a zeroed HBM buffer and print its name",
		.details =
			"Without --align, SIZE is rounded up to a power of two that a window can cover.",
		.examples =
			"  tensor=$(neuron-tpb hbm alloc 64M)\n"
			"  neuron-tpb window set pool 9 --at 0x84000000 --size 64M --to $tensor\n"
			"  neuron-tpb hbm alloc --align 4K 100K",
		.options = {
			{ "align", "ALIGN",
			  "a power of two; SIZE is rounded up to a page and no further" },
		},
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.run = run_alloc,
	},
	{
		.name = "hbm free",
		.usage = "BUFFER...",
		.summary = "Free HBM buffers, or give up imported ones",
		.details = "A BUFFER is hbm:N. The claim does not use that name again.",
		.examples = "  neuron-tpb hbm free hbm:0",
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.run = run_free,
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
	{
		.name = "hbm export",
		.usage = "BUFFER -- COMMAND...",
		.summary = "Run a command that may import an HBM buffer on another core",
		.details = "COMMAND inherits a dma-buf, whose descriptor is in " BUFFER_FD_VARIABLE
			   ".",
		.examples =
			"  neuron-tpb hbm export hbm:0 -- \\\n"
			"      neuron-tpb claim tpb0c1 -- neuron-tpb hbm import",
		.min_words = 2,
		.max_words = ANY_NUMBER,
		.wraps = true,
		.run = run_export,
	},
	{
		.name = "hbm import",
		.usage = "[FD]",
		.summary = "Bring another core's HBM buffer into reach and print its name",
		.details = "FD is a dma-buf's descriptor; the default is " BUFFER_FD_VARIABLE
			   ", which 'hbm export' sets.",
		.examples = "  shared=$(neuron-tpb hbm import)",
		.max_words = 1,
		.json = true,
		.run = run_import,
	},
	{},
};
