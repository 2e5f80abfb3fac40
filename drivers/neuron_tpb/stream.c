// SPDX-License-Identifier: GPL-2.0-only
/* Handing records to the rings, and the calls of those who read them. */

#include "deliver.h"
#include "ioctl.h"

void tpb_stream_init(struct tpb_stream *stream)
{
	spin_lock_init(&stream->lock);
	INIT_LIST_HEAD(&stream->rings);
	init_waitqueue_head(&stream->activity);
}

void tpb_stream_listen(struct tpb_core *core, struct tpb_ring *ring, bool listen)
{
	struct tpb_stream *stream = &core->stream;

	if (listen != list_empty(&ring->node))
		return;

	spin_lock_irq(&stream->lock);
	if (listen)
		list_add_tail(&ring->node, &stream->rings);
	else
		list_del_init(&ring->node);
	stream->listeners += listen ? 1 : -1;
	spin_unlock_irq(&stream->lock);
}

void tpb_stream_note_overflow(struct tpb_core *core)
{
	struct tpb_ring *ring;

	core->counters.overflows++;
	list_for_each_entry(ring, &core->stream.rings, node)
		tpb_ring_note_overflow(ring);
}

void tpb_stream_commit(struct tpb_core *core)
{
	struct tpb_ring *ring;

	list_for_each_entry(ring, &core->stream.rings, node)
		tpb_ring_commit(ring);
}

/* For the driver's own records. */
void tpb_stream_post(struct tpb_core *core, struct neuron_tpb_record *record)
{
	enum tpb_rank rank = TPB_RANK_ALERT;

	if (record->type == NEURON_TPB_RECORD_RESET)
		rank = TPB_RANK_RESET;
	else if (record->type == NEURON_TPB_RECORD_END)
		rank = TPB_RANK_END;
	record->host_ns = ktime_get_ns();

	spin_lock_irq(&core->stream.lock);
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
	tpb_ring_push(ring, &end, TPB_RANK_END);
	tpb_ring_commit(ring);
	spin_unlock_irq(&core->stream.lock);
}

static int tpb_stream_check_room(struct tpb_call *call)
{
	if (call->file->ended)
		return -ENODEV;
	if (!tpb_file_may_have_ring(call->file))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_OBSERVERS);
	return 0;
}

/* Gives the file a ring, unless another thread does so first. */
static int tpb_stream_add_ring(struct tpb_call *call, u32 records)
{
	struct tpb_file *file = call->file;
	struct tpb_ring *ring;
	int err;

	/* Also before the allocation, so that a refusal is quick. */
	mutex_lock(&call->core->gate);
	err = tpb_stream_check_room(call);
	mutex_unlock(&call->core->gate);
	if (err)
		return err;
	ring = tpb_ring_create(records, &file->wait);
	if (!ring)
		return -ENOMEM;

	mutex_lock(&call->core->gate);
	if (!file->ring)
		err = tpb_stream_check_room(call) ?: tpb_claim_attach_ring(file, ring);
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
	setup->mmap_size = tpb_ring_mmap_size(ring);
	return 0;
}

static int tpb_stream_wait(struct tpb_file *file, const struct tpb_ring *ring, u64 timeout_ns)
{
	int err;

	tpb_events_expect(file->core);
	err = wait_event_interruptible_hrtimeout(file->wait,
						 tpb_file_hung_up(file) || tpb_ring_readable(ring),
						 min_t(u64, timeout_ns, KTIME_MAX));
	if (err)
		return err == -ETIME ? -ETIMEDOUT : -ERESTARTNOHAND;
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
	accepted = tpb_ring_give_back(ring, advance->tail);
	spin_unlock_irq(&stream->lock);

	if (!accepted)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RING_POSITION);
	if (!advance->timeout_ns || tpb_ring_readable(ring))
		return 0;
	return tpb_stream_wait(call->file, ring, advance->timeout_ns);
}
