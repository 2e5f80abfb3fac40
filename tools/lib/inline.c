// SPDX-License-Identifier: MIT
/* Symbols for the header's inline calls, for languages that cannot include it. */

#define NTPB_INLINE
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

/* These three must not change with the structs, so they get definitions of their own below. */
#define ntpb_get_info	  inline_get_info
#define ntpb_status	  inline_status
#define ntpb_csr_describe inline_csr_describe
#include "neuron-tpb.h"
#undef ntpb_get_info
#undef ntpb_status
#undef ntpb_csr_describe

/* The caller's struct ends with this member, which was the last in version NEURON_TPB_2. */
#define SIZE_UP_TO(type, member) (offsetof(type, member) + sizeof(((type *)NULL)->member))

static int give(void *to, const void *from, size_t size, int result)
{
	memcpy(to, from, size);
	((struct neuron_tpb_hdr *)to)->size = size;
	return result;
}

int ntpb_get_info(struct ntpb_core *core, struct neuron_tpb_info *info)
{
	struct neuron_tpb_info whole;

	return give(info, &whole, SIZE_UP_TO(struct neuron_tpb_info, proofs),
		    inline_get_info(core, &whole));
}

int ntpb_status(struct ntpb_core *core, enum neuron_tpb_engine engine, uint64_t timeout_ns,
		struct neuron_tpb_status *status)
{
	struct neuron_tpb_status whole;

	return give(status, &whole, SIZE_UP_TO(struct neuron_tpb_status, q7_run_state),
		    inline_status(core, engine, timeout_ns, &whole));
}

int ntpb_csr_describe(struct ntpb_core *core, unsigned int csr,
		      struct neuron_tpb_csr_describe *description,
		      struct neuron_tpb_csr_field *fields)
{
	struct neuron_tpb_csr_describe whole;

	return give(description, &whole, SIZE_UP_TO(struct neuron_tpb_csr_describe, reserved2),
		    inline_csr_describe(core, csr, &whole, fields));
}
