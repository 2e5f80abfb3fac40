/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints: register access, copies by DMA, commands, records and the states of a core. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM neuron_tpb

#if !defined(NEURON_TPB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define NEURON_TPB_TRACE_H

#include <linux/neuron_tpb.h>
#include <linux/tracepoint.h>

#include "hw/arch.h"

/* clang-format off */
DECLARE_EVENT_CLASS(tpb_access,
		    TP_PROTO(u32 device, u32 offset, u32 value),
		    TP_ARGS(device, offset, value),
		    TP_STRUCT__entry(__field(u32, device)
				     __field(u32, offset)
				     __field(u32, value)),
		    TP_fast_assign(__entry->device = device;
				   __entry->offset = offset;
				   __entry->value = value;),
		    TP_printk("tpb%u offset=0x%08x value=0x%08x",
			      __entry->device, __entry->offset, __entry->value));

DEFINE_EVENT(tpb_access, tpb_read,
	     TP_PROTO(u32 device, u32 offset, u32 value),
	     TP_ARGS(device, offset, value));

DEFINE_EVENT(tpb_access, tpb_write,
	     TP_PROTO(u32 device, u32 offset, u32 value),
	     TP_ARGS(device, offset, value));

DEFINE_EVENT_PRINT(tpb_access, tpb_read_block,
		   TP_PROTO(u32 device, u32 offset, u32 value),
		   TP_ARGS(device, offset, value),
		   TP_printk("tpb%u offset=0x%08x bytes=%u",
			     __entry->device, __entry->offset, __entry->value));

DEFINE_EVENT_PRINT(tpb_access, tpb_write_block,
		   TP_PROTO(u32 device, u32 offset, u32 value),
		   TP_ARGS(device, offset, value),
		   TP_printk("tpb%u offset=0x%08x bytes=%u",
			     __entry->device, __entry->offset, __entry->value));

TRACE_EVENT(tpb_copy,
	    TP_PROTO(u32 minor, u64 to, u64 from, u64 size),
	    TP_ARGS(minor, to, from, size),
	    TP_STRUCT__entry(__field(u32, minor)
			     __field(u64, to)
			     __field(u64, from)
			     __field(u64, size)),
	    TP_fast_assign(__entry->minor = minor;
			   __entry->to = to;
			   __entry->from = from;
			   __entry->size = size;),
	    TP_printk("tpb%uc%u to=0x%llx from=0x%llx bytes=%llu",
		      __entry->minor / TPB_MAX_CORES, __entry->minor % TPB_MAX_CORES,
		      __entry->to, __entry->from, __entry->size));

TRACE_EVENT(tpb_command,
	    TP_PROTO(u32 minor, u32 nr, int result, u32 reason),
	    TP_ARGS(minor, nr, result, reason),
	    TP_STRUCT__entry(__field(u32, minor)
			     __field(u32, nr)
			     __field(int, result)
			     __field(u32, reason)),
	    TP_fast_assign(__entry->minor = minor;
			   __entry->nr = nr;
			   __entry->result = result;
			   __entry->reason = reason;),
	    TP_printk("tpb%uc%u nr=0x%02x result=%d reason=%u",
		      __entry->minor / TPB_MAX_CORES, __entry->minor % TPB_MAX_CORES,
		      __entry->nr, __entry->result, __entry->reason));

TRACE_EVENT(tpb_record,
	    TP_PROTO(u32 minor, const struct neuron_tpb_record *record),
	    TP_ARGS(minor, record),
	    TP_STRUCT__entry(__field(u32, minor)
			     __field(u32, type)
			     __field(u32, index)
			     __field(u64, payload)),
	    TP_fast_assign(__entry->minor = minor;
			   __entry->type = record->type;
			   __entry->index = record->index;
			   __entry->payload = record->words[0];),
	    TP_printk("tpb%uc%u type=%u index=%u payload=0x%llx",
		      __entry->minor / TPB_MAX_CORES, __entry->minor % TPB_MAX_CORES,
		      __entry->type, __entry->index, __entry->payload));

TRACE_EVENT(tpb_state,
	    TP_PROTO(u32 minor, u32 state),
	    TP_ARGS(minor, state),
	    TP_STRUCT__entry(__field(u32, minor)
			     __field(u32, state)),
	    TP_fast_assign(__entry->minor = minor;
			   __entry->state = state;),
	    TP_printk("tpb%uc%u state=%u",
		      __entry->minor / TPB_MAX_CORES, __entry->minor % TPB_MAX_CORES,
		      __entry->state));
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH hw
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
