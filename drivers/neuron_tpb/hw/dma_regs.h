/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers of a DMA engine; for dma.c and dma_setup.c alone. */
#ifndef NEURON_TPB_HW_DMA_REGS_H
#define NEURON_TPB_HW_DMA_REGS_H

#include <linux/bits.h>

/* What both sides have lies this much further on for the destination. */
#define DESTINATION 0x20000

#define QUEUES	 16
#define QUEUE(q) (0x1000 + 0x1000 * (q))

/* In a queue */
#define QUEUE_CONFIG		  0x20
#define QUEUE_STATUS		  0x24
#define QUEUE_BASE_LO		  0x28
#define QUEUE_BASE_HI		  0x2c
#define QUEUE_LENGTH		  0x30
#define QUEUE_DOORBELL		  0x38
#define QUEUE_TAIL		  0x3c /* the first pair that has not been rung */
#define QUEUE_CURRENT		  0x40 /* that has not been begun */
#define QUEUE_COMPLETED		  0x4c /* that has not been finished */
#define QUEUE_SOURCE_RATE_MASK	  0x74
#define QUEUE_SOURCE_RECORDS	  0xa0
#define QUEUE_SOURCE_CONTROL	  0xb0
#define QUEUE_DESTINATION_RECORDS 0x54
#define QUEUE_DESTINATION_CONTROL 0x64

#define QUEUE_DISABLED	     0x03000000
#define QUEUE_ENABLED	     0x03030000
#define STATUS_BUSY	     GENMASK(29, 28)
#define POINTER_SLOT	     GENMASK(23, 0)
#define POINTER_RING_ID	     GENMASK(31, 30)
#define HEED_MEMORY_BARRIERS 3
#define CONTROL_RESET	     BIT(8)

/* In the engine */
#define SOURCE_DATA_BURSTS	0x118
#define FETCH_BURSTS		0x11c
#define LIMITS			0x124
#define DESTINATION_WRITES	0x20128
#define DESTINATION_WRITES_2	0x2012c
#define STATE			0x200
#define ERROR_LOG_MASK		0x20c
#define SOURCE_PACKET_LENGTH	0x254
#define SOURCE_STREAM		0x258
#define SOURCE_FETCH_PACKET	0x304
#define FETCH_THRESHOLD		0x308
#define SOURCE_DATA_FIFO	0x310
#define SOURCE_ACK_TIMEOUT	0x408
#define DESTINATION_COMPLETIONS 0x20380
#define DESTINATION_ACK_TIMEOUT 0x2038c
#define BUS_TIMEOUT		0x3a300
#define SPARE			0x3b460
#define ADDRESS_SELECT(q, n)	(0x3c400 + 0x40 * (q) + 4 * (n))

/* The lower bit of each field of a state, in which 2 means aborted */
#define STATE_FIELDS		0x1111
#define WRITE_LIMIT		GENMASK(9, 0)
#define SPARE_HIDES_COMPLETIONS BIT(0)

/* Groups of interrupt causes, and the registers of each */
#define SUMMARY		   0x380c0
#define SOURCE_ERRORS	   0x3a000
#define DESTINATION_ERRORS 0x3a040
#define PARITY_ERRORS	   0x3a080
#define MASTER_ERRORS(m)   (0x3ad00 + 0x100 * (m))
#define LEAF_SOURCE	   0x80
#define LEAF_DESTINATION   0xc0

#define GROUP_CAUSES	 0x00
#define GROUP_MASK	 0x10
#define GROUP_UNMASK	 0x18 /* by writing zeros */
#define GROUP_CONTROL	 0x28
#define GROUP_ABORT_MASK 0x30

#define EDGES_WITHOUT_MESSAGES 0x28

/* The cause "wrong ring id" */
#define SOURCE_RING_ID		 BIT(17)
#define DESTINATION_RING_ID	 BIT(11)
#define LEAF_SOURCE_RING_ID	 BIT(11)
#define LEAF_DESTINATION_RING_ID BIT(2)

#define BUS_MASTERS	     6
#define MASTER_DETECT(m, n)  (0x3a900 + 0x40 * (m) + 4 * (n))
#define MASTER_TABLE_ROW(m)  (0x3ab00 + 8 * (m))
#define MASTER_TABLE_DATA(m) (0x3ab04 + 8 * (m))

/* The data path */
#define PATH_ACCELERATE_EVENTS 0x40000
#define PATH_REORDER_READS     0x4001c
#define PATH_REORDER_WRITES    0x40020
#define PATH_BACK_PRESSURE     0x40800

#endif
