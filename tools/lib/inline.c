// SPDX-License-Identifier: MIT
/* Symbols for the header's inline calls, for languages that cannot include it. */

/* The inline functions get other names here, so that their own are free for the symbols. */
#define ntpb_get_info	    inline_get_info
#define ntpb_status	    inline_status
#define ntpb_csr_describe   inline_csr_describe
#define ntpb_page_store	    inline_page_store
#define ntpb_page_load	    inline_page_load
#define ntpb_page_sem_get   inline_page_sem_get
#define ntpb_page_sem_set   inline_page_sem_set
#define ntpb_page_sem_inc   inline_page_sem_inc
#define ntpb_page_sem_dec   inline_page_sem_dec
#define ntpb_page_event_get inline_page_event_get
#define ntpb_page_event_set inline_page_event_set
#include "neuron-tpb.h"

#define EXPORT(name, function) \
	extern __typeof__(function) symbol_##name __asm__(#name) __attribute__((alias(#function)))

EXPORT(ntpb_page_store, inline_page_store);
EXPORT(ntpb_page_load, inline_page_load);
EXPORT(ntpb_page_sem_get, inline_page_sem_get);
EXPORT(ntpb_page_sem_set, inline_page_sem_set);
EXPORT(ntpb_page_sem_inc, inline_page_sem_inc);
EXPORT(ntpb_page_sem_dec, inline_page_sem_dec);
EXPORT(ntpb_page_event_get, inline_page_event_get);
EXPORT(ntpb_page_event_set, inline_page_event_set);

/* The caller's struct ends with this member, which was the last in version NEURON_TPB_2. */
#define SIZE_UP_TO(type, member) (offsetof(type, member) + sizeof(((type *)NULL)->member))

static int give(void *to, const void *from, size_t size, int result)
{
	memcpy(to, from, size);
	((struct neuron_tpb_hdr *)to)->size = size;
	return result;
}

static int fixed_get_info(struct ntpb_core *core, struct neuron_tpb_info *info)
{
	struct neuron_tpb_info whole;

	return give(info, &whole, SIZE_UP_TO(struct neuron_tpb_info, proofs),
		    inline_get_info(core, &whole));
}

static int fixed_status(struct ntpb_core *core, enum neuron_tpb_engine engine, uint64_t timeout_ns,
			struct neuron_tpb_status *status)
{
	struct neuron_tpb_status whole;

	return give(status, &whole, SIZE_UP_TO(struct neuron_tpb_status, q7_run_state),
		    inline_status(core, engine, timeout_ns, &whole));
}

static int fixed_csr_describe(struct ntpb_core *core, unsigned int csr,
			      struct neuron_tpb_csr_describe *description,
			      struct neuron_tpb_csr_field *fields)
{
	struct neuron_tpb_csr_describe whole;

	return give(description, &whole, SIZE_UP_TO(struct neuron_tpb_csr_describe, reserved2),
		    inline_csr_describe(core, csr, &whole, fields));
}

EXPORT(ntpb_get_info, fixed_get_info);
EXPORT(ntpb_status, fixed_status);
EXPORT(ntpb_csr_describe, fixed_csr_describe);
