// SPDX-License-Identifier: GPL-2.0-only
/* A Q7's accesses. Each takes the real path: MPU, windows, remappers, target. */
#include "q7bus.h"

#define Q7_SPROT	    0
#define MOVABLE_WINDOW_MASK 0xffff000000ULL

static void follow(struct turn *turn, uint32_t pointer, enum reach_access access,
		   struct reach_path *path)
{
	reach_follow_pointer(&turn->tpb->reach, turn->core, pointer, access, path);
	if (pointer % 4 || turn->status != Q7_RUNNING)
		*path = (struct reach_path){ .wall = REACH_WALL_MPU };
	if (path->wall == REACH_WALL_MPU)
		turn->status = Q7_MPU_FAULT;
}

static bool arrives(struct turn *turn, const struct reach_path *path, unsigned int words)
{
	if (path->on_fabric)
		remapper_account(turn->tpb, Q7_SPROT, path->access, path->wall, words);
	return path->wall == REACH_LANDS;
}

uint32_t q7_load(struct turn *turn, uint32_t pointer)
{
	struct reach_path path;

	follow(turn, pointer, REACH_READ, &path);
	return arrives(turn, &path, 1) ? fabric_read(turn->tpb->chip, &path.place) : NO_ANSWER;
}

void q7_store(struct turn *turn, uint32_t pointer, uint32_t value)
{
	struct reach_path path;

	follow(turn, pointer, REACH_WRITE, &path);
	if (arrives(turn, &path, 1))
		fabric_write(turn->tpb->chip, &path.place, value);
}

static void store_pair(struct turn *turn, uint32_t pointer, uint64_t value)
{
	q7_store(turn, pointer + 4, value >> 32);
	q7_store(turn, pointer, value);
}

void q7_point_window(struct turn *turn, uint32_t index, uint32_t pointer, uint64_t soc)
{
	uint32_t registers = reach_registers_pointer(turn->tpb->reach.arch);
	uint32_t window = registers + WINDOW(index);

	if (index >= (is_sunda(turn->tpb) ? REACH_SUNDA_WINDOWS : REACH_WINDOWS)) {
		turn->status = Q7_BAD_OP;
	} else if (is_sunda(turn->tpb)) {
		store_pair(turn, registers + SUNDA_WINDOW(index), soc);
	} else {
		q7_store(turn, window, 0);
		store_pair(turn, window + WINDOW_MASK, MOVABLE_WINDOW_MASK);
		store_pair(turn, window + WINDOW_MATCH, pointer);
		store_pair(turn, window + WINDOW_REPLACE, soc);
		q7_store(turn, window, WINDOW_VALID | WINDOW_Q7_ONLY);
	}
}

uint32_t q7_translate(struct turn *turn, uint64_t soc)
{
	struct tpb *tpb = turn->tpb;
	struct reach_translation result = reach_translate(&tpb->tlb, tpb->reach.arch, soc);

	if (result.miss)
		q7_point_window(turn, result.window, result.base, result.tag);
	return result.pointer;
}

/* The plain memory behind @size bytes at @pointer, if one path leads to all of them. */
static uint32_t *find_burst(struct turn *turn, uint32_t pointer, uint32_t size,
			    enum reach_access access, struct reach_path *path)
{
	struct chip *chip = turn->tpb->chip;
	struct reach_path last;
	uint32_t *memory;

	follow(turn, pointer, access, path);
	reach_follow_pointer(&turn->tpb->reach, turn->core, pointer + size - 4, access, &last);
	if (path->wall != REACH_LANDS || last.wall != REACH_LANDS)
		return NULL;
	memory = fabric_memory(chip, &path->place);
	return memory && fabric_memory(chip, &last.place) == &AT(memory, size - 4) ? memory : NULL;
}

uint32_t q7_move_burst(struct turn *turn, uint8_t code, uint32_t pointer, uint32_t operand,
		       uint32_t size, uint64_t *found)
{
	enum reach_access access = code == Q7_SEARCH ? REACH_READ : REACH_WRITE;
	struct reach_path path, source_path;
	uint32_t *memory = find_burst(turn, pointer, size, access, &path);
	uint32_t *source = NULL;

	if (code == Q7_COPY)
		source = find_burst(turn, operand, size, REACH_READ, &source_path);
	if (!memory || (code == Q7_COPY && !source)) {
		if (code == Q7_SEARCH)
			*found += q7_load(turn, pointer) == operand;
		else
			q7_store(turn, pointer, code == Q7_COPY ? q7_load(turn, operand) : operand);
		return 4;
	}
	arrives(turn, &path, size / 4);
	if (source)
		arrives(turn, &source_path, size / 4);
	for (uint32_t i = 0; i < size / 4; i++) {
		if (code == Q7_SEARCH)
			*found += memory[i] == operand;
		else
			memory[i] = source ? source[i] : operand;
	}
	return size;
}
