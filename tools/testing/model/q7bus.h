/* SPDX-License-Identifier: GPL-2.0-only */
/* How a Q7's operations reach memory and registers. */
#ifndef MODEL_Q7BUS_H
#define MODEL_Q7BUS_H

#include "../firmware/standin.h"
#include "blocks.h"

/* A Q7 during one operation. */
struct turn {
	struct tpb *tpb;
	struct q7 *q7;
	unsigned int core;
	uint32_t next; /* operation */
	enum standin_q7_status status;
};

/* A fault sets the turn's status, after which its accesses go nowhere. */
uint32_t q7_load(struct turn *turn, uint32_t pointer);
void q7_store(struct turn *turn, uint32_t pointer, uint32_t value);
void q7_point_window(struct turn *turn, uint32_t index, uint32_t pointer, uint64_t soc);
uint32_t q7_translate(struct turn *turn, uint64_t soc);

/* Copies, fills or searches @size bytes, or one word if not all is memory; returns how many. */
uint32_t q7_move_burst(struct turn *turn, uint8_t code, uint32_t pointer, uint32_t operand,
		       uint32_t size, uint64_t *found);

#endif
