// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in for stock Q7 firmware, which does nothing but acknowledge a start. */
#include "../blocks/localreg.h"
#include "processor.h"

static void boot(struct processor *processor)
{
}

static struct turn take_turn(struct processor *processor, uint64_t now_ns)
{
	if (!is_sunda(processor->tpb))
		AT(processor->tpb->engine[POOL].reg, Q7_START) = 0;
	return (struct turn){ 0, NEVER };
}

const struct processor_ops stock_q7_ops = { boot, take_turn };
