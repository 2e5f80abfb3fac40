/* SPDX-License-Identifier: GPL-2.0-only */
/* The tpb register file, and the records that it routes to the queues. */
#ifndef MODEL_TPBFILE_H
#define MODEL_TPBFILE_H

#include "../base/state.h"

#define FILE_THRESHOLD_LOW  0x800
#define FILE_THRESHOLD_HIGH 0x804
#define FILE_NOTIFY	    0x808
#define FILE_ROUTE(i)	    (0xa00 + 4 * (i))
#define FILE_QUEUE_BY_INSN  0xa18
#define FILE_FAKE_ERROR	    0xb00
#define FILE_FAKE_DATA	    0xb04

#define BUS_MASTER	    ENGINES /* as the source of an update */
#define UPDATE_IS_SEMAPHORE 0x100u /* in the payload of report_update() */

enum insn_record {
	RECORD_START,
	RECORD_END,
	RECORD_EXPLICIT
};

enum tpb_error {
	ERROR_INJECTED = 0x05,
	ERROR_SEMAPHORE = 0x06,
	ERROR_EVENT = 0x07,
	ERROR_SEQUENCER_FATAL = 0x0a,
};

void tpbfile_reset(struct tpb *tpb);
uint32_t tpbfile_read(struct tpb *tpb, uint32_t offset);
void tpbfile_write(struct tpb *tpb, uint32_t offset, uint32_t value);
void report_update(struct tpb *tpb, unsigned int source, uint32_t payload, uint32_t value);
void report_insn(struct tpb *tpb, enum engine_index engine, enum insn_record kind, uint64_t pc,
		 uint8_t hint, uint16_t extended_hint);
void report_error(struct tpb *tpb, uint8_t id, uint16_t detail, uint32_t data);

#endif
