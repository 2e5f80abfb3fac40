// SPDX-License-Identifier: GPL-2.0-only
/* The tpb register file: which records are made, and which queue gets them. */
#include "intc.h"
#include "queue.h"
#include "tpbfile.h"

#define TYPE_ERROR	0x1fu
#define TYPE_BUS_UPDATE 0x1bu
#define TYPE_UPDATE	3 /* after an engine's three enum insn_record */

#define BUFFER_EVT_SEM		11
#define BUFFER_ERRORS		21
#define BUFFER_SEQUENCER_ERRORS 30

/* Sunda's table is this one without its first row. */
static const struct reg file_regs[] = {
	REGS(0xe00, 8, 4, ALL_BITS, 0), /* intc_bypass */
	REG(FILE_THRESHOLD_LOW, ALL_BITS, 0),
	REG(FILE_THRESHOLD_HIGH, ALL_BITS, ALL_BITS),
	REG(FILE_NOTIFY, 0x1, 0),
	REGS(FILE_ROUTE(0), 2, 4, 0x0fff0fff, 0),
	REG(FILE_ROUTE(2), 0x000f00ff, 0),
	REG(FILE_ROUTE(3), 0xf, 0),
	REG(FILE_ROUTE(4), 0x001100ff, 0),
	REG(FILE_ROUTE(5), ALL_BITS, 0),
	REG(FILE_QUEUE_BY_INSN, 0x1f, 0),
	REG(FILE_FAKE_ERROR, 0x1, 0),
	REG(FILE_FAKE_DATA, ALL_BITS, 0),
	{ 0 },
};

void tpbfile_reset(struct tpb *tpb)
{
	regs_reset(file_regs, tpb->file);
}

uint32_t tpbfile_read(struct tpb *tpb, uint32_t offset)
{
	if (!regs_readable(tpb->chip, &file_regs[is_sunda(tpb)], offset))
		return NO_ANSWER;
	return AT(tpb->file, offset);
}

void tpbfile_write(struct tpb *tpb, uint32_t offset, uint32_t value)
{
	if (!regs_accept(tpb->chip, &file_regs[is_sunda(tpb)], offset, &value))
		return;
	AT(tpb->file, offset) = value;
	if (offset == FILE_FAKE_ERROR && value) {
		report_error(tpb, ERROR_INJECTED, 0, AT(tpb->file, FILE_FAKE_DATA));
		intc_trigger(tpb, TRIGGER_INJECTED);
	}
}

static unsigned int route(const struct tpb *tpb, unsigned int reg, unsigned int shift)
{
	return AT(tpb->file, FILE_ROUTE(reg)) >> shift & 0xf;
}

static uint32_t engine_type(enum engine_index engine, unsigned int kind)
{
	return 4 + 4 * engine + kind;
}

void report_update(struct tpb *tpb, unsigned int source, uint32_t payload, uint32_t value)
{
	uint32_t type = source == BUS_MASTER ? TYPE_BUS_UPDATE : engine_type(source, TYPE_UPDATE);

	if (!AT(tpb->file, FILE_NOTIFY))
		return;
	if ((payload & UPDATE_IS_SEMAPHORE) && (value < AT(tpb->file, FILE_THRESHOLD_LOW) ||
						value > AT(tpb->file, FILE_THRESHOLD_HIGH)))
		return;
	queue_send(tpb, BUFFER_EVT_SEM, route(tpb, 2, 16), type << 24 | payload, value);
}

void report_insn(struct tpb *tpb, enum engine_index engine, enum insn_record kind, uint64_t pc,
		 uint8_t hint, uint16_t extended_hint)
{
	/* @order is the engine's place in the routing registers. */
	static const struct {
		unsigned int order, buffer;
	} engines[] = {
		[PE] = { 0, 0 },  [POOL] = { 1, 2 }, [ACT] = { 2, 4 },
		[DVE] = { 3, 7 }, [SP] = { 4, 10 },
	};
	unsigned int order = engines[engine].order;
	unsigned int field = 0, queue;

	if (kind == RECORD_EXPLICIT)
		field = 4;
	else if (kind == RECORD_END && engine != SP)
		field = 8;
	queue = route(tpb, order / 2, order % 2 * 16 + field);
	if (AT(tpb->file, FILE_QUEUE_BY_INSN) & 1u << order)
		queue = hint >> 4;
	queue_send(tpb, engines[engine].buffer, queue,
		   engine_type(engine, kind) << 24 | (hint & 0xf) << 20 | (pc / 64 & 0xfffff),
		   (uint32_t)extended_hint << 16);
}

void report_error(struct tpb *tpb, uint8_t id, uint16_t detail, uint32_t data)
{
	unsigned int buffer = BUFFER_ERRORS + id;

	if (buffer > BUFFER_SEQUENCER_ERRORS)
		buffer = BUFFER_SEQUENCER_ERRORS;
	queue_send(tpb, buffer, route(tpb, 3, 0), TYPE_ERROR << 24 | detail << 8 | id, data);
}
