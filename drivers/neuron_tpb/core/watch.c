// SPDX-License-Identifier: GPL-2.0-only
/* What the collector of events needs to know of its core. */

#include <linux/delay.h>
#include <linux/pci.h>

#include "core/core.h"
#include "hw/regs.h"
#include "hw/run.h"

#define to_core(pointer) container_of(pointer, struct tpb_core, events)

/* Brings what is known of an engine's program up to date. The first to see a stop reports it. */
int tpb_watch_engine(struct tpb_core *core, struct tpb_engine *engine)
{
	u32 run_state;

	lockdep_assert_held(&core->gate);
	if (!tpb_run_active(engine))
		return 0;

	if (tpb_run_observe(engine, &run_state) && core->events.stream.listeners) {
		struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_STOP, engine->run);

		record.engine = engine->id;
		record.stop.pc = tpb_run_read_pc(engine);
		record.stop.run_state = run_state;
		tpb_events_post(&core->events, &record);
	}
	return tpb_link_error(&core->link);
}

static bool tpb_watch_programs(struct tpb_events *events)
{
	struct tpb_core *core = to_core(events);
	bool active = false;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		active |= !tpb_watch_engine(core, &core->engines[i]) &&
			  tpb_run_active(&core->engines[i]);
	return active;
}

static bool tpb_watch_denies(struct tpb_events *events)
{
	return tpb_fence_report_denies(to_core(events));
}

/* After a lost link or a stop a queue may still be on, until the device has been reset. */
bool tpb_watch_may_access_host(struct tpb_core *core)
{
	struct pci_dev *pdev = core->tdev->pdev;
	u16 command;

	if (tpb_link_error(&core->link)) {
		pci_clear_master(pdev);
		fsleep(TPB_QUEUE_SETTLE_US);
	} else if (!READ_ONCE(core->tdev->needs_reset)) {
		return false;
	}

	/* A device that has been removed fails the read; one that is only silent gives all ones. */
	return !pci_read_config_word(pdev, PCI_COMMAND, &command) && command & PCI_COMMAND_MASTER;
}

static bool tpb_watch_queue_may_run(struct tpb_events *events)
{
	return tpb_watch_may_access_host(to_core(events));
}

const struct tpb_events_ops tpb_watch_ops = {
	.watch_programs = tpb_watch_programs,
	.report_denies = tpb_watch_denies,
	.queue_may_run = tpb_watch_queue_may_run,
};

/* Collects records while the core is claimed and someone needs them, and not otherwise. */
void tpb_watch_update(struct tpb_core *core)
{
	if ((core->events.stream.listeners || core->events.followed) &&
	    core->state == NEURON_TPB_STATE_CLAIMED)
		tpb_events_start(&core->events,
				 (struct tpb_events_setup){ tpb_proof_event_mode(core),
							    tpb_core_vector(core),
							    core->fence.installed });
	else
		tpb_events_stop(&core->events);
}

/*
 * For one who is about to read a semaphore of a claimed core, and then to sleep. Returns whether a
 * change in the next second will wake the stream's activity.
 */
bool tpb_watch_semaphores(struct tpb_core *core)
{
	if (tpb_proof_event_mode(core) == NEURON_TPB_EVENTS_UNAVAILABLE ||
	    !tpb_events_follow(&core->events))
		return false;
	if (!core->events.watching)
		tpb_watch_update(core);
	return true;
}

/* POOL has routes of its own for four Q7s. No source says which set wins, so they agree. */
void tpb_watch_route_q7s(struct tpb_core *core)
{
	if (tpb_core_proved(core, NEURON_TPB_PROOF_ROUTING))
		tpb_queue_route_q7s(&core->routes, core->events.q7_muted);
	if (tpb_core_has(core, NEURON_TPB_FEATURE_REGISTERS))
		tpb_engine_write(&core->engines[NEURON_TPB_ENGINE_POOL], TPB_Q7_QUEUES,
				 tpb_q7_routes(core->events.q7_muted) & TPB_Q7_QUEUES_FIELDS);
}
