// SPDX-License-Identifier: GPL-2.0-only
/* mem read and mem write: data in and out */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "../../soc/soc.h"

#include "base/input.h"
#include "base/output.h"
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"
#include "core/meter.h"
#include "core/transfer.h"

#define WORD	       sizeof(uint32_t)
#define WORDS_PER_LINE 4
#define MAX_JSON_BYTES (4 * MIB)

#define PLACE_HELP                                                                  \
	"PLACE is sbuf, hbm:N or a SoC address in them, or an ENGINE or q7:N for\n" \
	"that processor's DRAM; each takes +OFFSET. Offsets and lengths are\n"      \
	"in bytes; in DRAM they are multiples of 4."

/* A position in SBUF or an HBM buffer, or else in a processor's DRAM */
struct place {
	struct ntpb_core *core;
	const char *name;
	bool in_dram;
	unsigned int buffer; /* or NTPB_SBUF */
	unsigned int engine;
	int processor;
	uint64_t offset, size;
};

static void locate_in_reach(struct place *place)
{
	uint64_t address = parse_address(place->core, place->name);
	struct region region;
	uint64_t offset;
	char *base = split_offset(place->name, &offset);

	if (!find_region(place->core, address - offset, &region) || region.kind == REGION_EVT_SEM)
		die(EXIT_DENIED,
		    "%s is not in the core's SBUF or HBM buffers; give sbuf, hbm:N, an ENGINE or q7:N",
		    base);
	free(base);
	place->buffer = region.kind == REGION_SBUF ? NTPB_SBUF : region.index;
	place->offset = address - region.base;
	place->size = region.size;
}

static struct place parse_place(const struct args *args)
{
	struct place place = { .core = get_core(args), .name = args->words[0], .in_dram = true };
	const uint32_t *sizes = ntpb_info(place.core)->part_size;
	char *base = split_offset(place.name, &place.offset);
	int engine = ntpb_parse_name(NTPB_NAMES_ENGINE, base);

	if (engine >= 0) {
		place.engine = engine;
		place.processor = NTPB_NX;
		place.size = sizes[NEURON_TPB_PART_NX_DRAM];
	} else if (!strncasecmp(base, "q7:", 3)) {
		place.engine = NEURON_TPB_ENGINE_POOL;
		place.processor = (int)parse_number(base + 3, "Q7", NEURON_TPB_Q7S - 1);
		place.size = sizes[NEURON_TPB_PART_Q7_DRAM];
	} else {
		place.in_dram = false;
		locate_in_reach(&place);
	}
	free(base);

	if (place.in_dram && place.offset % WORD)
		die(EXIT_USAGE, "%s is not a multiple of 4", place.name);
	if (place.offset >= place.size)
		die(EXIT_USAGE, "%s is past the end of that memory, which has %s", place.name,
		    size_label(place.size).text);
	return place;
}

static struct position position_of(const struct place *place)
{
	return (struct position){ place->core, place->buffer, place->offset };
}

static uint64_t room(const struct place *place)
{
	return place->size - place->offset;
}

/* Says what is wrong with a range that runs into one of SBUF's gaps, or returns NULL. */
static const char *gap_in_range(const struct place *place, uint64_t length)
{
	uint32_t usable = ntpb_info(place->core)->sbuf_partition_size;

	if (place->buffer != NTPB_SBUF || usable == SOC_SBUF_PITCH ||
	    place->offset % SOC_SBUF_PITCH + length <= usable)
		return NULL;
	return format("this range runs into a gap: %s has only %s in each %s of SBUF",
		      arch_name(place->core), size_label(usable).text,
		      size_label(SOC_SBUF_PITCH).text);
}

static void check_length(const struct place *place, uint64_t length, bool in_words)
{
	if ((in_words || place->in_dram) && (!length || length % WORD))
		die(EXIT_USAGE, "%" PRIu64 " bytes are not whole words; give 4, 8, 12 or so on",
		    length);
	if (length > room(place))
		die(EXIT_USAGE, "%" PRIu64 " bytes do not fit: %" PRIu64 " are left from %s",
		    length, room(place), place->name);
}

/* Touching a gap may hang the chip's link, so zeros stand in for it. */
static void read_place(const struct place *place, void *data, size_t size)
{
	if (gap_in_range(place, size))
		memset(data, 0, size);
	if (place->in_dram)
		check(ntpb_mem_read(place->core, place->engine, place->processor, place->offset,
				    data, size));
	else
		download(data, position_of(place), size);
}

static void print_words(uint64_t offset, const uint32_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (i % WORDS_PER_LINE == 0)
			printf("%08" PRIx64 ":", offset + i * WORD);
		printf(" %08x", words[i]);
		if ((i + 1) % WORDS_PER_LINE == 0 || i + 1 == count)
			putchar('\n');
	}
}

static int run_read(struct args *args)
{
	uint64_t length = parse_number(args->words[1] ?: "4", "length", UINT64_MAX);
	struct json_object *root = json_object_new_object(), *words = put_array(root, "words");
	const char *path = option(args, "output");
	struct place place = parse_place(args);
	const char *gap = gap_in_range(&place, length);
	struct meter meter = meter_start("read", length);
	uint32_t *chunk = allocate_chunk(length);
	FILE *stream;

	check_length(&place, length, !path);
	if (gap)
		note("warning: %s; the gaps are shown as zeros", gap);
	if (args->json && (path || length > MAX_JSON_BYTES))
		die(EXIT_USAGE, "give --json for up to %s, or else --output",
		    size_label(MAX_JSON_BYTES).text);
	stream = create_output(path ?: "-");

	while (length) {
		size_t size = MIN(length, TRANSFER_CHUNK);

		read_place(&place, chunk, size);
		if (path)
			fwrite(chunk, 1, size, stream);
		else if (!args->json)
			print_words(place.offset, chunk, size / WORD);
		for (size_t i = 0; args->json && i < size / WORD; i++)
			put_number(words, NULL, chunk[i]);
		flush_output(stream);
		if (path)
			meter_add(&meter, size);
		place.offset += size;
		length -= size;
	}
	if (args->json)
		print_json(root);
	commit_outputs();
	meter_end(&meter);
	free(chunk);
	return EXIT_SUCCESS;
}

static struct bytes parse_words(char *const *texts, size_t count)
{
	uint32_t *words = allocate(count, WORD);

	for (size_t i = 0; i < count; i++)
		words[i] = parse_number(texts[i], "word", UINT32_MAX);
	return (struct bytes){ (char *)words, count * WORD };
}

static int run_write(struct args *args)
{
	const char *path = option(args, "input");
	struct place place;
	struct bytes bytes;
	const char *gap;

	if (path ? args->count > 1 : args->count == 1)
		die(EXIT_USAGE, "give either words to write or --input FILE");
	place = parse_place(args);
	if (path && !place.in_dram && place.buffer != NTPB_SBUF) {
		upload_file(position_of(&place), path, room(&place));
		return EXIT_SUCCESS;
	}
	bytes = path ? read_file(path, room(&place)) :
		       parse_words(args->words + 1, args->count - 1);
	check_length(&place, bytes.size, false);
	gap = gap_in_range(&place, bytes.size);
	if (gap)
		die(EXIT_USAGE, "%s; write one partition at a time", gap);

	if (place.in_dram)
		check(ntpb_mem_write(place.core, place.engine, place.processor, place.offset,
				     bytes.data, bytes.size));
	else
		upload(position_of(&place), bytes.data, bytes.size);
	free(bytes.data);
	return EXIT_SUCCESS;
}

const struct command memory_commands[] = {
	{
		.name = "mem read",
		.usage = "[CORE] PLACE [LENGTH]",
		.summary = "Read SBUF, an HBM buffer or a processor's DRAM",
		.details = PLACE_HELP
		"\nLENGTH is 4 by default, and whole words unless there is --output.\n"
		"An observer can read DRAM only.",
		.examples = "  neuron-tpb mem read q7:3+0x80 64\n"
			    "  neuron-tpb mem read hbm:0 1M --output result.bin",
		.options = { { "output", "FILE", "write the bytes here instead of words in hex" } },
		.min_words = 1,
		.max_words = 2,
		.json = true,
		.observes = true,
		.run = run_read,
	},
	{
		.name = "mem write",
		.usage = "PLACE [WORD...]",
		.summary = "Write SBUF, an HBM buffer or a processor's DRAM",
		.details = PLACE_HELP "\nWriting DRAM needs privilege.",
		.examples = "  neuron-tpb mem write sbuf+0x1000 --input program.bin\n"
			    "  zstd -dc weights.zst | neuron-tpb mem write hbm:0+1 --input -\n"
			    "  neuron-tpb mem write pool+0x100 1 0xffff",
		.options = { { "input", "FILE", "write this file's bytes; - is standard input" } },
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.run = run_write,
	},
	{},
};
