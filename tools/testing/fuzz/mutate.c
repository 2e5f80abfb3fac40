// SPDX-License-Identifier: GPL-2.0-only
/* New programs from old ones */
#include "fuzz.h"

void op_from_step(struct op *op, const struct step *step)
{
	*op = (struct op){ .step = step, .arg = step->arg };
	if (step->buffer)
		memcpy(&op->payload, step->buffer,
		       step->buffer_size < PAYLOAD_SIZE ? step->buffer_size : PAYLOAD_SIZE);
}

static void make_op(struct op *op, const struct target *target)
{
	if (!one_in(4)) {
		op_from_step(op, &target->tour->steps[draw(target->tour->count)]);
		return;
	}
	*op = (struct op){ .file = one_in(4) ? draw(FILES) : OWNER };
	for (int i = 0; i < 4; i++)
		op->arg.quads[i] = draw_bits();
}

/* Limits are mostly powers of two, and addresses mostly near one that the core has. */
static u64 draw_value(const struct target *target, u64 old, u32 bits)
{
	switch (draw(10)) {
	case 0:
		return 0;
	case 1:
	case 2:
		return draw(9);
	case 3:
		return draw(66);
	case 4:
		return (1ULL << draw(bits)) + draw(3) - 1;
	case 5:
		return old ^ 1ULL << draw(one_in(2) ? 8 : bits);
	case 6:
		return old + ((u64)draw(5) - 2) * (1ULL << draw(bits < 28 ? bits : 28));
	case 7:
		return -1ULL - draw(4) * draw(64);
	case 8:
		if (bits == 64)
			return target->addresses[draw(ARRAY_SIZE(target->addresses))] +
			       ((u64)draw(2) << draw(28));
		return 1ULL << draw(bits);
	default:
		return draw_bits();
	}
}

static void change_field(const struct target *target, u8 *bytes, size_t size)
{
	static const u8 widths[] = { 1, 2, 4, 4, 4, 4, 8, 8 };
	size_t width = widths[draw(ARRAY_SIZE(widths))];
	u64 value = 0;

	if (size < width)
		return;
	/* The first fields steer the most. */
	bytes += draw(1 + draw(size / width) * (one_in(2) ? 1 : 2)) % (size / width) * width;
	memcpy(&value, bytes, width);
	value = draw_value(target, value, 8 * width);
	memcpy(bytes, &value, width);
}

/* Batches grow by a copy of their first items, which the next changes then make different. */
static void repeat_payload(struct op *op)
{
	size_t period = one_in(2) ? sizeof(struct neuron_tpb_window) : 8 << draw(3);

	for (size_t i = period; i < PAYLOAD_SIZE; i++)
		op->payload.bytes[i] = op->payload.bytes[i - period] + (i % period == 0);
}

static void change_op(struct op *op, const struct target *target)
{
	const size_t header = sizeof(op->arg.hdr);
	u32 choice = draw(64);

	if (choice < 3)
		op->file = draw(FILES);
	else if (!op->step)
		op->arg.quads[draw(4)] = draw_bits();
	else if (choice < 4)
		op->arg.hdr.size = draw_value(target, op->arg.hdr.size, 32);
	else if (choice < 5)
		op->arg_place = draw(PLACES);
	else if (choice < 7)
		op->buffer_place = draw(PLACES);
	else if (choice < 14)
		op->arg.hdr.flags ^= BIT(one_in(16) ? draw(32) : draw(1 + draw(7)));
	else if (choice < 15)
		repeat_payload(op);
	else if (choice < 36 && op->step->buffer)
		change_field(target, op->payload.bytes, one_in(4) ? PAYLOAD_SIZE : 48);
	else
		change_field(target, op->arg.bytes + header, op->step->arg.hdr.size - header);
}

static const struct program *draw_from_corpus(const struct target *target)
{
	return target->corpus[draw(__atomic_load_n(&target->corpus_size, __ATOMIC_ACQUIRE))];
}

void make_program(struct program *program, const struct target *target)
{
	const struct program *parent = draw_from_corpus(target);

	program->count = parent->count;
	memcpy(program->ops, parent->ops, parent->count * sizeof(parent->ops[0]));
	do {
		struct op *op = &program->ops[draw(program->count)];
		u32 choice = draw(8);

		if (choice < 3 && program->count < PROGRAM_OPS)
			op = &program->ops[program->count++];
		if (choice < 2) {
			make_op(op, target);
		} else if (choice < 3) {
			parent = draw_from_corpus(target);
			*op = parent->ops[draw(parent->count)];
		}
		if (choice)
			change_op(op, target);
	} while (!one_in(3));
}
