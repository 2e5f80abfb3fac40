// SPDX-License-Identifier: GPL-2.0-only
/* The driver's own use of the semaphores and events. */

#include "hw/memory.h"
#include "hw/sem.h"

/* Clearing an event that is clear is an error to the hardware. */
static void tpb_event_clear(const struct tpb_block *evt_sem, unsigned int event)
{
	u32 reg = NEURON_TPB_EVT_SEM_EVENT + event * sizeof(u32);

	if (tpb_read(evt_sem, reg) & 1)
		tpb_write(evt_sem, reg, 0);
}

/* Sends at least two records for each toggle, and leaves the event clear. */
void tpb_toggle_event(const struct tpb_block *evt_sem, unsigned int toggles)
{
	tpb_twice(evt_sem->link) {
		for (unsigned int i = 0; i < toggles; i++) {
			tpb_post(evt_sem, NEURON_TPB_EVT_SEM_EVENT, 1);
			tpb_post(evt_sem, NEURON_TPB_EVT_SEM_EVENT, 0);
		}
	}
	tpb_event_clear(evt_sem, 0);
}

void tpb_sems_clear(const struct tpb_block *evt_sem)
{
	const struct tpb_memory values = { evt_sem->base + NEURON_TPB_EVT_SEM_SET,
					   NEURON_TPB_SEMAPHORES * sizeof(u32), evt_sem->link };

	tpb_memory_fill(&values, 0);
	for (unsigned int event = 0; event < NEURON_TPB_SEMAPHORES; event++)
		tpb_event_clear(evt_sem, event);
}
