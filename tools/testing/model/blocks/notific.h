/* SPDX-License-Identifier: GPL-2.0-only */
/* NOTIFIC, the block that keeps a TPB's notification queues. */
#ifndef MODEL_NOTIFIC_H
#define MODEL_NOTIFIC_H

#include "../base/state.h"

#define NQ_TIMESTAMP	    0x00
#define NQ_SW_BACKPRESSURE  0x08
#define NQ_HW_BACKPRESSURE  0x0c
#define NQ_ENABLE	    0x14
#define NQ_OVERWRITE	    0x18
#define NQ_UART_MODE	    0x28
#define NQ_AXI_ID	    0x2c
#define NQ_BUFFER_ENABLE    0x30
#define NQ_ERROR_ADDRESS    0x40
#define NQ_STATS	    0xb0
#define NQ_COALESCE_TIMER   0xb4
#define NQ_COALESCE	    0xb8
#define NQ_THRESHOLD_ENABLE 0xc0
#define NQ_FULL		    0xc4
#define NQ_THRESHOLD_PASSED 0xc8

#define NQ_STRIDE	0x28
#define NQ_BASE(k)	(0x100 + NQ_STRIDE * (k))
#define NQ_SIZE(k)	(NQ_BASE(k) + 0x08)
#define NQ_HEAD(k)	(NQ_BASE(k) + 0x0c)
#define NQ_TAIL(k)	(NQ_BASE(k) + 0x10)
#define NQ_THRESHOLD(k) (NQ_BASE(k) + 0x14)

#define COALESCE_BYPASS		 0x100u
#define COALESCE_FLUSH		 0x200u
#define COALESCE_QUEUES(control) ((control) >> 10 & 0xf)

void notific_reset(struct tpb *tpb);
uint32_t notific_read(struct tpb *tpb, uint32_t offset);
void notific_write(struct tpb *tpb, uint32_t offset, uint32_t value);

#endif
