// SPDX-License-Identifier: MIT
/* Accesses to EVT_SEM, in order with all others. */
#include "runtime.h"

uint32_t __ntpb_get(enum evt_sem_view view, unsigned int index)
{
	volatile uint32_t *word = __ntpb_evt_sem() + view + index;
	uint32_t value;

	ntpb_barrier();
	value = *word;
	ntpb_barrier();
	return value;
}

/* AWS's firmware doubles the barrier before a doorbell, so this does too. */
void __ntpb_post(enum evt_sem_view view, unsigned int index, uint32_t value)
{
	volatile uint32_t *word = __ntpb_evt_sem() + view + index;

	ntpb_barrier();
	ntpb_barrier();
	*word = value;
	ntpb_barrier();
}

bool __ntpb_has_reader(void)
{
	return __ntpb_get(VIEW_READ, NTPB_FW_SEM_READER) >> __ntpb_processor() & 1;
}
