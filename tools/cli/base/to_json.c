// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "base/report.h"
#include "base/to_json.h"

static struct json_object *put(struct json_object *parent, const char *key,
			       struct json_object *value)
{
	if (key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value))
		die(EXIT_FAILURE, "out of memory");
	return value;
}

void put_string(struct json_object *parent, const char *key, const char *value)
{
	put(parent, key, value ? json_object_new_string(value) : NULL);
}

void put_number(struct json_object *parent, const char *key, uint64_t value)
{
	put(parent, key, json_object_new_uint64(value));
}

void put_hundredths(struct json_object *parent, const char *key, double value)
{
	char text[64];

	snprintf(text, sizeof(text), "%.2f", value);
	put(parent, key, json_object_new_double_s(value, text));
}

void put_address(struct json_object *parent, const char *key, uint64_t value)
{
	char text[sizeof("0xffffffffffffffff")];

	snprintf(text, sizeof(text), "0x%" PRIx64, value);
	put_string(parent, key, text);
}

void put_bool(struct json_object *parent, const char *key, bool value)
{
	put(parent, key, json_object_new_boolean(value));
}

struct json_object *put_object(struct json_object *parent, const char *key)
{
	return put(parent, key, json_object_new_object());
}

struct json_object *put_array(struct json_object *parent, const char *key)
{
	return put(parent, key, json_object_new_array());
}

void write_json(FILE *stream, struct json_object *root)
{
	const char *text = json_object_to_json_string_ext(root, JSON_C_TO_STRING_NOSLASHESCAPE);

	if (!text)
		die(EXIT_FAILURE, "out of memory");
	fprintf(stream, "%s\n", text);
	json_object_put(root);
}

void print_json(struct json_object *root)
{
	write_json(stdout, root);
}

void print_value(bool json, uint32_t value)
{
	printf(json ? "{\"value\":%u}\n" : "%u\n", value);
}

static void print_words(struct json_object *value)
{
	if (!json_object_is_type(value, json_type_array)) {
		printf(" %s", json_object_get_string(value));
		return;
	}
	for (size_t i = 0; i < json_object_array_length(value); i++)
		printf(" %s", json_object_get_string(json_object_array_get_idx(value, i)));
}

void print_members(struct json_object *object)
{
	struct json_object_iterator member = json_object_iter_begin(object);
	struct json_object_iterator end = json_object_iter_end(object);

	for (; !json_object_iter_equal(&member, &end); json_object_iter_next(&member)) {
		printf("%-20s", json_object_iter_peek_name(&member));
		print_words(json_object_iter_peek_value(&member));
		putchar('\n');
	}
}
