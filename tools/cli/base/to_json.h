/* SPDX-License-Identifier: GPL-2.0-only */
/* Shorthand for json-c. Each put_*() adds to an object under @key, or with no key to an array. */
#ifndef CLI_TO_JSON_H
#define CLI_TO_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <json-c/json.h>

/* NULL gives null. */
void put_string(struct json_object *parent, const char *key, const char *value);
void put_number(struct json_object *parent, const char *key, uint64_t value);
/* With two decimals */
void put_hundredths(struct json_object *parent, const char *key, double value);
/* A string in hex, which every command takes as an argument */
void put_address(struct json_object *parent, const char *key, uint64_t value);
void put_bool(struct json_object *parent, const char *key, bool value);
struct json_object *put_object(struct json_object *parent, const char *key);
struct json_object *put_array(struct json_object *parent, const char *key);

/* These free @root. */
void write_json(FILE *stream, struct json_object *root);
void print_json(struct json_object *root);

/* For people: a line for each key. Values are plain, or arrays of plain ones. */
void print_members(struct json_object *object);

/* The whole answer of a query for one number */
void print_value(bool json, uint32_t value);

#endif
