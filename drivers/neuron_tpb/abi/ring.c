// SPDX-License-Identifier: GPL-2.0-only
/* The calls of those who read records. */

#include "abi/ioctl.h"

/*
 * Counts the rings of the observers that @file's user has on the core: all, or only the free ones.
 * For each user, so that nobody can use up the rings of another.
 */
static unsigned int tpb_file_count_observer_rings(const struct tpb_file *file, bool only_free)
{
	const struct tpb_file *other;
	unsigned int rings = 0;

	lockdep_assert_held(&file->core->gate);
	list_for_each_entry(other, &file->core->files, node) {
		if (!other->ring)
			break;
		rings += !other->claim && uid_eq(other->uid, file->uid) &&
			 !(only_free && other->ring->charge.user);
	}
	return rings;
}

static bool tpb_reader_ring_is_free(const struct tpb_file *file, u32 records)
{
	return records <= NEURON_TPB_DEFAULT_RECORDS &&
	       (file->claim || tpb_file_count_observer_rings(file, true) < NEURON_TPB_FREE_RINGS);
}

/* Checks that the file may have such a ring, and makes the charge if one is due and missing. */
static int tpb_reader_admit(struct tpb_call *call, u32 records, struct tpb_memlock *charge)
{
	const struct tpb_file *file = call->file;

	if (file->ended)
		return -ENODEV;
	if (!file->claim &&
	    tpb_file_count_observer_rings(file, false) >= NEURON_TPB_MAX_OBSERVER_RINGS)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_OBSERVERS);
	if (!charge->user && !tpb_reader_ring_is_free(file, records) &&
	    !tpb_memlock_charge(charge, tpb_ring_mmap_size(records)))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_MEMLOCK);
	return 0;
}

/* Gives the file a ring, unless another thread does so first. */
static int tpb_reader_add_ring(struct tpb_call *call, u32 records)
{
	struct tpb_file *file = call->file;
	struct tpb_memlock charge = {};
	struct tpb_ring *ring;
	int err;

	/* Also before the allocation, so that a refusal is quick and takes no memory. */
	mutex_lock(&call->core->gate);
	err = tpb_reader_admit(call, records, &charge);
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
		err = tpb_reader_admit(call, records, &ring->charge) ?:
			      tpb_file_attach_ring(file, ring);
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
		int err = tpb_reader_add_ring(call, records ?: NEURON_TPB_DEFAULT_RECORDS);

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

static int tpb_reader_wait(struct tpb_call *call, void *arg)
{
	struct tpb_file *file = call->file;
	const struct neuron_tpb_ring_advance *advance = arg;
	const struct tpb_ring *ring = tpb_file_ring(file);
	int err;

	tpb_call_allow_spin(call, advance->spin_ns);
	do {
		if (tpb_ring_readable(ring))
			return 0;
	} while (tpb_call_spin(call));

	if (tpb_ring_listens(ring))
		tpb_events_expect(&file->core->events);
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

	if (!ring)
		return tpb_file_hung_up(call->file) ?
			       -ENODEV :
			       tpb_refuse(&call->why, NEURON_TPB_WHY_NO_RING);
	if (!tpb_stream_advance(&call->core->events.stream, ring, advance->tail))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RING_POSITION);
	if (!advance->timeout_ns)
		return 0;
	return tpb_call_timed(call, tpb_reader_wait, arg, advance->timeout_ns);
}
