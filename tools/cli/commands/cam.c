// SPDX-License-Identifier: GPL-2.0-only
/* cam show and cam build: between the two blobs of a CAM and text */
#include <endian.h>
#include <sys/param.h>

#include "base/input.h"
#include "base/output.h"
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "sets/blobs.h"

#define RECORD_WORDS (NEURON_TPB_TABLE_RECORD_SIZE / 4)

/* Both are little-endian, as in the blobs. */
struct slot {
	uint32_t opcode, mask, enable, reserved;
};

struct cam {
	struct slot slots[CAM_SLOTS];
	uint32_t records[TABLE_RECORDS][RECORD_WORDS];
};

static void read_blob(const char *path, unsigned int part, void *memory)
{
	struct bytes bytes = read_file(path, MAX_BLOB_SIZE);

	check_cam_size(path, part, bytes.size);
	memcpy(memory, bytes.data, bytes.size);
	free(bytes.data);
}

/* Without the zeros at its end */
static unsigned int record_length(const struct cam *cam, unsigned int index)
{
	unsigned int length = index < TABLE_RECORDS ? RECORD_WORDS : 0;

	while (length && !cam->records[index][length - 1])
		length--;
	return length;
}

static unsigned int used_slots(const struct cam *cam)
{
	static const struct slot empty;
	unsigned int count = CAM_SLOTS;

	while (count && !memcmp(&cam->slots[count - 1], &empty, sizeof(empty)) &&
	       !record_length(cam, count - 1))
		count--;
	return count;
}

static void print_slot(const struct cam *cam, unsigned int index)
{
	const struct slot *slot = &cam->slots[index];

	printf("0x%02x 0x%02x%s", le32toh(slot->opcode), le32toh(slot->mask),
	       slot->enable ? "" : " off");
	for (unsigned int i = 0; i < record_length(cam, index); i++)
		printf(" 0x%08x", le32toh(cam->records[index][i]));
	printf("  # slot %u\n", index);
}

static void put_slot(struct json_object *entry, const struct cam *cam, unsigned int index)
{
	const struct slot *slot = &cam->slots[index];
	struct json_object *record;

	put_number(entry, "slot", index);
	put_number(entry, "opcode", le32toh(slot->opcode));
	put_number(entry, "mask", le32toh(slot->mask));
	put_bool(entry, "enabled", slot->enable);
	record = put_array(entry, "record");
	for (unsigned int i = 0; i < record_length(cam, index); i++)
		put_number(record, NULL, le32toh(cam->records[index][i]));
}

static int run_show(struct args *args)
{
	struct json_object *root = json_object_new_object(), *list = put_array(root, "slots");
	static struct cam cam;
	unsigned int count;

	read_blob(args->words[0], NEURON_TPB_PART_CAM, cam.slots);
	if (args->words[1])
		read_blob(args->words[1], NEURON_TPB_PART_TABLE, cam.records);
	count = used_slots(&cam);
	for (unsigned int i = 0; i < count; i++)
		if (le32toh(cam.slots[i].enable) > 1 || cam.slots[i].reserved)
			die(EXIT_USAGE,
			    "%s is not a CAM: slot %u does not end in the words 0 or 1, and 0",
			    args->words[0], i);

	if (!args->json)
		puts("# OPCODE MASK [off] [RECORD WORD...]");
	if (!args->json && !args->words[1])
		puts("# No TABLE was given, so the records are left out.");
	for (unsigned int i = 0; i < count; i++) {
		if (args->json)
			put_slot(put_object(list, NULL), &cam, i);
		else
			print_slot(&cam, i);
	}
	if (args->json)
		print_json(root);
	return EXIT_SUCCESS;
}

static uint32_t parse_word(const char *text, const char *what)
{
	return htole32(parse_number(text, what, UINT32_MAX));
}

static void parse_slot(struct cam *cam, unsigned int index, const struct text *text)
{
	struct slot *slot = &cam->slots[index];
	char *const *word = text->words + 2;
	bool off;

	if (text->count < 2)
		die(EXIT_USAGE, "expected OPCODE MASK [off] [RECORD WORD...]");
	off = *word && !strcasecmp(*word, "off");
	slot->opcode = parse_word(text->words[0], "opcode");
	slot->mask = parse_word(text->words[1], "mask");
	slot->enable = htole32(!off);

	word += off;
	if (*word && index >= TABLE_RECORDS)
		die(EXIT_USAGE, "only the first %d slots have a record", TABLE_RECORDS);
	for (unsigned int i = 0; word[i]; i++) {
		if (i == RECORD_WORDS)
			die(EXIT_USAGE, "a record has at most %d words", RECORD_WORDS);
		cam->records[index][i] = parse_word(word[i], "record word");
	}
}

static int run_build(struct args *args)
{
	const char *cam_path = required_option(args, "cam");
	const char *table_path = required_option(args, "table");
	unsigned int count = 0;
	static struct cam cam;
	struct text text;

	text_open(&text, args->words[0]);
	while (text_next_line(&text)) {
		if (count == CAM_SLOTS)
			die(EXIT_USAGE, "a CAM has at most %d slots", CAM_SLOTS);
		parse_slot(&cam, count++, &text);
	}
	if (!count)
		die(EXIT_USAGE, "%s names no slot", text.name);
	if (same_file(cam_path, table_path) || same_file(cam_path, args->words[0]) ||
	    same_file(table_path, args->words[0]))
		die(EXIT_USAGE, "the text, --cam and --table must be three different files");

	fwrite(cam.slots, sizeof(struct slot), MAX(count, TABLE_RECORDS), create_output(cam_path));
	fwrite(cam.records, sizeof(cam.records), 1, create_output(table_path));
	commit_outputs();
	return EXIT_SUCCESS;
}

const struct command cam_commands[] = {
	{
		.name = "cam show",
		.usage = "CAM [TABLE]",
		.summary = "Print a CAM blob and its profile table as text",
		.details = "With TABLE, 'cam build' turns the text back into the same blobs.",
		.examples = "  neuron-tpb cam show pool_cam.bin pool_table.bin >pool.txt",
		.min_words = 1,
		.max_words = 2,
		.json = true,
		.standalone = true,
		.run = run_show,
	},
	{
		.name = "cam build",
		.usage = "TEXT --cam FILE --table FILE",
		.summary = "Make a CAM blob and its profile table from text",
		.details = "Each line of TEXT is the next slot: 'OPCODE MASK [off] [WORD...]',\n"
			   "where the words start its record in the table. AWS's CAMs end with\n"
			   "'0 0', which matches everything.",
		.examples = "  neuron-tpb cam build pool.txt --cam cam.bin --table table.bin",
		.options = {
			{ "cam", "FILE", "write the CAM here" },
			{ "table", "FILE", "write the profile table here" },
		},
		.min_words = 1,
		.max_words = 1,
		.standalone = true,
		.run = run_build,
	},
	{},
};
