// SPDX-License-Identifier: GPL-2.0-only
/* EVT_SEM: 256 events and 256 semaphores. Owners map it, so no access is a complaint. */
#include "../../firmware/standin.h"
#include "evtsem.h"
#include "tpbfile.h"

#define VIEW_SIZE 0x400
#define EVENTS	  0x0000
#define SEM_READ  0x1000
#define SEM_SET	  0x1400
#define SEM_ADD	  0x1800
#define SEM_SUB	  0x1c00

#define UPDATE_DOUBLE 0x200u

uint32_t evtsem_read(struct tpb *tpb, uint32_t offset)
{
	switch (offset - offset % VIEW_SIZE) {
	case EVENTS:
		return tpb->event[offset / 4];
	case SEM_READ:
		return AT(tpb->semaphore, offset % VIEW_SIZE);
	default:
		return 0;
	}
}

void evtsem_write(struct tpb *tpb, uint32_t offset, uint32_t value)
{
	static const uint8_t modes[0x2000 / VIEW_SIZE] = {
		[EVENTS / VIEW_SIZE] = INSN_EVENT_SET,
		[SEM_SET / VIEW_SIZE] = INSN_SEM_WRITE,
		[SEM_ADD / VIEW_SIZE] = INSN_SEM_ADD,
		[SEM_SUB / VIEW_SIZE] = INSN_SEM_SUB,
	};
	uint8_t mode = modes[offset / VIEW_SIZE];

	if (mode == INSN_EVENT_SET && !(value & 1))
		mode = INSN_EVENT_CLEAR;
	evtsem_update(tpb, BUS_MASTER, mode, offset % VIEW_SIZE / 4, value);
}

void evtsem_write_silently(struct tpb *tpb, uint32_t offset, uint32_t value)
{
	uint32_t notify = AT(tpb->file, FILE_NOTIFY);

	AT(tpb->file, FILE_NOTIFY) = 0;
	evtsem_write(tpb, offset, value);
	AT(tpb->file, FILE_NOTIFY) = notify;
}

static void update_event(struct tpb *tpb, unsigned int source, uint8_t mode, uint8_t index,
			 bool state)
{
	bool twice = tpb->event[index] == state;

	tpb->event[index] = state;
	report_update(tpb, source, mode << 16 | (twice ? UPDATE_DOUBLE : 0) | index, state);
	if (twice)
		report_error(tpb, ERROR_EVENT, index, state);
}

static void update_semaphore(struct tpb *tpb, unsigned int source, uint8_t mode, uint8_t index,
			     int64_t exact)
{
	uint32_t value = exact;

	tpb->semaphore[index] = value;
	report_update(tpb, source, mode << 16 | UPDATE_IS_SEMAPHORE | index, value);
	if (value != exact)
		report_error(tpb, ERROR_SEMAPHORE, index, value);
}

/* False if there is no such mode. */
bool evtsem_update(struct tpb *tpb, unsigned int source, uint8_t mode, uint8_t index,
		   uint32_t value)
{
	const uint8_t at_completion = 0x10; /* which is no later here */
	int64_t old = tpb->semaphore[index];

	if (tpb->schedule.watches_evt_sem)
		tpb->chip->wiring->wake(tpb);
	switch (mode | at_completion) {
	case INSN_EVENT_SET:
		update_event(tpb, source, mode, index, true);
		return true;
	case INSN_EVENT_CLEAR:
		update_event(tpb, source, mode, index, false);
		return true;
	case INSN_SEM_INC:
		update_semaphore(tpb, source, mode, index, old + 1);
		return true;
	case INSN_SEM_DEC:
		update_semaphore(tpb, source, mode, index, old - 1);
		return true;
	case INSN_SEM_ADD:
		update_semaphore(tpb, source, mode, index, old + value);
		return true;
	case INSN_SEM_SUB:
		update_semaphore(tpb, source, mode, index, old - value);
		return true;
	case INSN_SEM_WRITE:
		update_semaphore(tpb, source, mode, index, value);
		return true;
	default:
		return mode == INSN_UPDATE_NONE;
	}
}
