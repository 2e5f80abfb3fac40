// SPDX-License-Identifier: GPL-2.0-only
/* A processor's life: what its release starts, and what a reset ends. */
#include <errno.h>
#include <stdlib.h>

#include "../blocks/ram.h"
#include "debugger.h"
#include "processor.h"
#include "schedule.h"

/* In the DRAM of whatever neuron-tpb-cc has built */
#define MARK_OFFSET 0x48
#define MARK	    0x43425054

static const struct processor_ops *choose_ops(struct tpb *tpb, unsigned int owner)
{
	if (!ram_has_sentinel(tpb, owner) ||
	    AT(ram_of(tpb, BLOCK_DRAM, owner), MARK_OFFSET) == MARK)
		return &program_ops;
	return owner < ENGINES ? &stock_nx_ops : &stock_q7_ops;
}

void processor_release(struct tpb *tpb, unsigned int owner)
{
	struct processor *processor = &tpb->processor[owner];

	ram_check_loaded(tpb, BLOCK_IRAM, owner);
	ram_check_loaded(tpb, BLOCK_DRAM, owner);
	tpb->released |= 1u << owner;
	processor->ops = choose_ops(tpb, owner);
	processor->ops->boot(processor);
	processors_wake(tpb);
}

void processor_memory_written(struct tpb *tpb, enum block_kind kind, unsigned int owner)
{
	struct processor *processor = &tpb->processor[owner];

	if (processor->ops != &program_ops)
		return;
	if (kind == BLOCK_IRAM)
		xtensa_forget_code(&processor->program.cpu);
	processors_wake(tpb);
}

void processors_stop_programs(struct tpb *tpb)
{
	debugger_notice_reset(tpb);
	for (unsigned int owner = 0; owner < OWNERS; owner++)
		if (tpb->processor[owner].ops == &program_ops)
			tpb->processor[owner].ops = NULL;
}

void processors_reset(struct tpb *tpb)
{
	debugger_notice_reset(tpb);
	for (unsigned int owner = 0; owner < OWNERS; owner++) {
		struct processor *processor = &tpb->processor[owner];

		processor->tpb = tpb;
		processor->owner = owner;
		processor->ops = NULL;
		processor->due_ns = NEVER;
		processor->buffer.count = 0;
		xtensa_free(&processor->program.cpu);
	}
	tpb->released = 0;
	tpb->schedule = (struct schedule){ .run_ns = NEVER };
}

int processors_init(struct tpb *tpb)
{
	tpb->processor = calloc(OWNERS, sizeof(*tpb->processor));
	return tpb->processor ? 0 : -ENOMEM;
}

void processors_free(struct tpb *tpb)
{
	for (unsigned int owner = 0; tpb->processor && owner < OWNERS; owner++)
		xtensa_free(&tpb->processor[owner].program.cpu);
	free(tpb->processor);
}
