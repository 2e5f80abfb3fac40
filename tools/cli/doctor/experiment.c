// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "core/core.h"
#include "doctor/experiment.h"

#define RECORD_TIMEOUT_NS (5 * NTPB_SECOND)
#define UPDATE_GAP_US	  40000

static const struct neuron_tpb_sem_op updates[UPDATES] = {
	{ .code = NEURON_TPB_SEM_DEC, .value = 1 },   { .code = NEURON_TPB_SEM_INC, .value = 1 },
	{ .code = NEURON_TPB_SEM_SET, .value = 7 },   { .code = NEURON_TPB_EVENT_SET, .value = 1 },
	{ .code = NEURON_TPB_EVENT_SET, .value = 0 },
};

/* Skips others, such as the error that a semaphore's underflow may raise. */
static bool await_update(struct ntpb_ring *ring, struct neuron_tpb_record *record)
{
	do {
		int result = ntpb_ring_read(ring, record, 1, RECORD_TIMEOUT_NS);

		if (result == -ETIMEDOUT)
			return false;
		check(result);
	} while (record->type != NEURON_TPB_RECORD_SEM && record->type != NEURON_TPB_RECORD_EVENT);
	return true;
}

void run_experiment(struct ntpb_core *core, struct experiment *experiment)
{
	bool listening = ntpb_info(core)->event_mode != NEURON_TPB_EVENTS_UNAVAILABLE;
	struct ntpb_ring *ring;
	long long interrupts;

	*experiment = (struct experiment){ .core = core };
	/* After a reset, the hardware's queue fills from its start. */
	reset_core(core);
	check(ntpb_ring_map(core, 0, &ring));
	interrupts = core_counter(ntpb_core_name(core), "counters/interrupts");

	for (unsigned int i = 0; i < UPDATES; i++) {
		struct neuron_tpb_sem_op op = updates[i];

		usleep(UPDATE_GAP_US);
		experiment->before_ns[i] = monotonic_ns();
		check(ntpb_sem_batch(core, &op, 1));
		if (i < 2)
			check(ntpb_sem_get(core, 0,
					   i ? &experiment->back_up : &experiment->below_zero));
		listening = listening && await_update(ring, &experiment->record[i]);
		experiment->after_ns[i] = monotonic_ns();
		experiment->records += listening;
	}
	experiment->interrupts = interrupts < 0 ?
					 -1 :
					 core_counter(ntpb_core_name(core), "counters/interrupts") -
						 interrupts;
}
