/* SPDX-License-Identifier: GPL-2.0-only */
/* Values as users write them. Bad input ends the program with a message that names @what. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <neuron-tpb.h>

#define MIB (1ULL << 20)

struct core_name {
	unsigned int device;
	unsigned int core;
};

/* Decimal or 0x hex, with an optional K, M, G or T, before which a fraction is rounded up */
uint64_t parse_number(const char *text, const char *what, uint64_t max);
/* Exactly @count numbers, between commas */
void parse_numbers(const char *text, const char *what, uint64_t max, uint64_t *numbers, int count);
/* Seconds, or a number with ms or s; gives nanoseconds */
uint64_t parse_seconds(const char *text, const char *what);
/* The position of @text in @choices, which ends with NULL */
unsigned int parse_choice(const char *text, const char *what, const char *const *choices);
bool parse_on_off(const char *text, const char *what);
unsigned int parse_engine(const char *text);
/* A mask of the engines that @text names between commas */
unsigned int parse_engine_list(const char *text);
/* The same for all of @words, which ends with NULL; all engines if it is empty */
unsigned int parse_engines(char *const *words);

/* tpb0c5 or 0c5 */
bool parse_core_name(const char *text, struct core_name *name);
/* That, a near miss such as tpb0, or the path of a node */
bool looks_like_core(const char *text);

#endif
