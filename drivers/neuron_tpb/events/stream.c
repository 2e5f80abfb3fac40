// SPDX-License-Identifier: GPL-2.0-only
/* Handing records to the rings, and the calls of those who read them. */

#include "abi/deadline.h"
#include "events/deliver.h"

void tpb_stream_init(struct tpb_stream *stream)
{
	spin_lock_init(&stream->lock);
	INIT_LIST_HEAD(&stream->rings);
	INIT_LIST_HEAD(&stream->full);
	init_waitqueue_head(&stream->activity);
}

static void tpb_stream_park(struct tpb_core *core, struct tpb_ring *ring)
{
	ring->parked = true;
	ring->parked_records = core->counters.records;
	ring->parked_overflows = core->counters.overflows;
	list_move_tail(&ring->node, &core->stream.full);
	core->stream.parked++;
}

/* Brings a ring's account up to date, for whoever is about to use it. */
static void tpb_stream_unpark(struct tpb_core *core, struct tpb_ring *ring)
{
	if (!ring->parked)
		return;

	ring->parked = false;
	tpb_ring_note_drops(ring, core->counters.records - ring->parked_records);
	if (core->counters.overflows != ring->parked_overflows)
		tpb_ring_note_overflow(ring);
	list_move_tail(&ring->node, &core->stream.rings);
	core->stream.parked--;
}

void tpb_stream_listen(struct tpb_core *core, struct tpb_ring *ring, bool listen)
{
	struct tpb_stream *stream = &core->stream;

	spin_lock_irq(&stream->lock);
	if (listen == list_empty(&ring->node)) {
		tpb_stream_unpark(core, ring);
		if (listen)
			list_add_tail(&ring->node, &stream->rings);
		else
			list_del_init(&ring->node);
		stream->listeners += listen ? 1 : -1;
	}
	spin_unlock_irq(&stream->lock);
}

void tpb_stream_note_overflow(struct tpb_core *core)
{
	struct tpb_ring *ring;

	core->counters.overflows++;
	list_for_each_entry(ring, &core->stream.rings, node)
		tpb_ring_note_overflow(ring);
}

/* Ends a batch, which has been counted. A ring owes a report only while it is full. */
void tpb_stream_commit(struct tpb_core *core)
{
	struct tpb_ring *ring, *next;

	list_for_each_entry_safe(ring, next, &core->stream.rings, node) {
		tpb_ring_commit(ring);
		if (unlikely(ring->owes_report))
			tpb_stream_park(core, ring);
	}
}

/* For the driver's own records. */
void tpb_stream_post(struct tpb_core *core, struct neuron_tpb_record *record)
{
	enum tpb_rank rank = TPB_RANK_ALERT;
	struct tpb_ring *ring, *next;

	if (record->type == NEURON_TPB_RECORD_RESET)
		rank = TPB_RANK_RESET;
	else if (record->type == NEURON_TPB_RECORD_END)
		rank = TPB_RANK_END;
	record->host_ns = ktime_get_ns();

	spin_lock_irq(&core->stream.lock);
	list_for_each_entry_safe(ring, next, &core->stream.full, node)
		tpb_stream_unpark(core, ring);
	tpb_deliver(core, record, rank);
	tpb_count_delivered(core, 1);
	tpb_stream_commit(core);
	spin_unlock_irq(&core->stream.lock);
	wake_up_all(&core->stream.activity);
}

/* A removal concerns each ring, whether it listens to a claim or not. */
void tpb_stream_post_removal(struct tpb_core *core, struct tpb_ring *ring)
{
	struct neuron_tpb_record end = TPB_RECORD(NEURON_TPB_RECORD_END, NEURON_TPB_END_REMOVED);

	end.host_ns = ktime_get_ns();
	spin_lock_irq(&core->stream.lock);
	tpb_stream_unpark(core, ring);
	tpb_ring_push(ring, &end, TPB_RANK_END);
	tpb_ring_commit(ring);
	spin_unlock_irq(&core->stream.lock);
}

static bool tpb_stream_ring_is_free(const struct tpb_file *file, u32 records)
{
	return records <= NEURON_TPB_DEFAULT_RECORDS &&
	       (file->claims || tpb_file_count_observer_rings(file, true) < NEURON_TPB_FREE_RINGS);
}

/* Checks that the file may have such a ring, and makes the charge if one is due and missing. */
static int tpb_stream_admit(struct tpb_call *call, u32 records, struct tpb_memlock *charge)
{
	const struct tpb_file *file = call->file;

	if (file->ended)
		return -ENODEV;
	if (!file->claims &&
	    tpb_file_count_observer_rings(file, false) >= NEURON_TPB_MAX_OBSERVER_RINGS)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_OBSERVERS);
	if (!charge->user && !tpb_stream_ring_is_free(file, records) &&
	    !tpb_memlock_charge(charge, tpb_ring_mmap_size(records)))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_MEMLOCK);
	return 0;
}

/* Gives the file a ring, unless another thread does so first. */
static int tpb_stream_add_ring(struct tpb_call *call, u32 records)
{
	struct tpb_file *file = call->file;
	struct tpb_memlock charge = {};
	struct tpb_ring *ring;
	int err;

	/* Also before the allocation, so that a refusal is quick and takes no memory. */
	mutex_lock(&call->core->gate);
	err = tpb_stream_admit(call, records, &charge);
	mutex_unlock(&call->core->gate);
	if (err)
		return err;
	ring = tpb_ring_create(records, &file->wait);
	if (!ring) {
		tpb_memlock_uncharge(&charge);
		return -ENOMEM;
	}
	ring->charge = charge;

	mutex_lock(&call->core->gate);
	if (!file->ring)
		err = tpb_stream_admit(call, records, &ring->charge) ?:
			      tpb_claim_attach_ring(file, ring);
	mutex_unlock(&call->core->gate);

	if (tpb_file_ring(file) != ring)
		tpb_ring_destroy(ring);
	return err;
}

int tpb_ioctl_ring_setup(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_ring_setup *setup = arg;
	u32 records = setup->records;
	const struct tpb_ring *ring;

	if (records && (!is_power_of_2(records) || records < NEURON_TPB_MIN_RECORDS ||
			records > NEURON_TPB_MAX_RECORDS))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);

	if (!tpb_file_ring(call->file)) {
		int err = tpb_stream_add_ring(call, records ?: NEURON_TPB_DEFAULT_RECORDS);

		if (err)
			return err;
	}

	ring = tpb_file_ring(call->file);
	if (records && records != ring->size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RING_EXISTS);
	setup->records = ring->size;
	setup->mmap_size = tpb_ring_mmap_size(ring->size);
	return 0;
}

static int tpb_stream_wait(struct tpb_call *call, void *arg)
{
	struct tpb_file *file = call->file;
	const struct tpb_ring *ring = tpb_file_ring(file);
	int err;

	tpb_events_expect(file->core);
	err = tpb_wait_until(file->wait, tpb_file_hung_up(file) || tpb_ring_readable(ring),
			     call->deadline);
	if (err)
		return err;
	return tpb_file_hung_up(file) && !tpb_ring_readable(ring) ? -ENODEV : 0;
}

int tpb_ioctl_ring_advance(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_ring_advance *advance = arg;
	struct tpb_ring *ring = tpb_file_ring(call->file);
	struct tpb_stream *stream = &call->core->stream;
	bool accepted;

	if (!ring)
		return tpb_file_hung_up(call->file) ?
			       -ENODEV :
			       tpb_refuse(&call->why, NEURON_TPB_WHY_NO_RING);

	spin_lock_irq(&stream->lock);
	tpb_stream_unpark(call->core, ring);
	accepted = tpb_ring_give_back(ring, advance->tail);
	spin_unlock_irq(&stream->lock);

	if (!accepted)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RING_POSITION);
	if (!advance->timeout_ns || tpb_ring_readable(ring))
		return 0;
	return tpb_call_timed(call, tpb_stream_wait, arg, advance->timeout_ns);
}
