/* SPDX-License-Identifier: GPL-2.0-only */
/* EVT_SEM, the block of semaphores and events. The uAPI header has its layout. */
#ifndef NEURON_TPB_HW_SEM_H
#define NEURON_TPB_HW_SEM_H

#include "hw/io.h"

void tpb_toggle_event(const struct tpb_block *evt_sem, unsigned int toggles);
void tpb_sems_clear(const struct tpb_block *evt_sem);

#endif
