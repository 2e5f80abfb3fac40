// SPDX-License-Identifier: GPL-2.0-only
/* Turning a job's operations into pieces for the copier, in an order that keeps their meaning. */

#include <linux/highmem.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "claim/job.h"

/* A piece loads a batch with its bytes and with this, so that two batches fit the engine's ring. */
#define PIECE_LOAD  (12 * SZ_1K)
#define FILL_PIECES 20
/* The CPU is slow, so a few of its steps fill a batch. */
#define CPU_STEP       SZ_16K
#define CPU_BYTE_LOAD  256
#define CPU_PIECE_LOAD SZ_256K

/* A job with room for so many operations is kept for the next call. */
#define SMALL_JOB_OPS 4

/* One turn of a job inside the gate, which ends with a kick */
struct tpb_feed {
	struct tpb_job *job;
	struct tpb_core *core;
	struct tpb_flight *flight;
	bool appended; /* the copier has been given something */
	struct list_head used; /* pins whose last piece it has been given */
};

/* The caller adds the operations, and counts them. @spare holds a small job, or NULL. */
struct tpb_job *tpb_job_alloc(u32 count, struct tpb_job **spare)
{
	bool small = count <= SMALL_JOB_OPS;
	struct tpb_job *job = small ? xchg(spare, NULL) : NULL;

	if (!job)
		job = kvmalloc(struct_size(job, ops, small ? SMALL_JOB_OPS : count),
			       GFP_KERNEL_ACCOUNT);
	if (!job)
		return NULL;

	*job = (struct tpb_job){ .small = small };
	INIT_LIST_HEAD(&job->pins);
	return job;
}

void tpb_job_free(struct tpb_job *job, struct tpb_job **spare)
{
	if (!job->small || cmpxchg(spare, NULL, job))
		kvfree(job);
}

/**
 * tpb_job_pin_step() - pin about one chunk of the caller's memory, for the next pieces of a job
 * @job: the job. Only its caller moves it on, so this needs no gate
 * @pins: an empty list, which gets the memory
 * @pinner: its claim's
 *
 * Return: 0 if any was pinned; a later piece that fails will fail again in its own turn.
 */
int tpb_job_pin_step(const struct tpb_job *job, struct list_head *pins,
		     const struct tpb_pinner *pinner)
{
	const struct tpb_job_op *op = &job->ops[job->next], *last = &job->ops[job->count];
	u64 load = 0;

	/* These pins are not charged, so none is kept across a wait for a semaphore. */
	for (; op < last && op->kind != NEURON_TPB_COPY_SEM_WAIT && load < TPB_HOST_CHUNK; op++) {
		u64 offset = op == &job->ops[job->next] ? job->offset : 0;
		const struct tpb_end *end = tpb_op_user_end(op);
		struct tpb_host *host;
		u32 size;

		if (!end)
			continue;
		size = tpb_host_in_chunk(end->addr + offset, op->size - offset);
		host = tpb_host_pin(pinner, end->addr + offset, size,
				    end == &op->to ? TPB_HOST_WRITABLE : 0, 0);
		if (IS_ERR(host))
			return list_empty(pins) ? PTR_ERR(host) : 0;

		list_add_tail(&host->node, pins);
		if (offset + size < op->size)
			break;
		load += size + PIECE_LOAD;
	}
	return 0;
}

/* Whether reading the rest of @op's source could overtake a write to it. Host memory can alias. */
static bool tpb_feed_reads_too_soon(const struct tpb_feed *feed, const struct tpb_job_op *op)
{
	u64 offset = feed->job->offset;

	if (op->kind == NEURON_TPB_COPY_FILL)
		return false;
	if (!tpb_end_on_chip(&op->from))
		return feed->flight->writes.host;
	return tpb_flight_writes(feed->flight, op->from.addr + offset, op->size - offset);
}

static bool tpb_feed_busy(const struct tpb_feed *feed)
{
	return feed->appended || feed->flight->busy;
}

static void tpb_feed_note(struct tpb_feed *feed, u64 size, u64 load)
{
	feed->flight->bytes += size;
	feed->flight->load += load;
	feed->job->offset += size;
}

/* Notes that the engine has been given @size more bytes of @op, in so many @pieces. */
static inline void tpb_feed_note_dma(struct tpb_feed *feed, const struct tpb_job_op *op, u64 size,
				     u32 pieces)
{
	struct tpb_writes *writes = &feed->flight->writes;
	u64 addr = op->to.addr + feed->job->offset;

	if (tpb_end_on_chip(&op->to)) {
		writes->low = writes->high ? min(writes->low, addr) : addr;
		writes->high = max(writes->high, addr + size);
	} else {
		writes->host = true;
	}
	feed->appended = true;
	tpb_feed_note(feed, size, size + pieces * PIECE_LOAD);
}

static void tpb_feed_note_cpu(struct tpb_feed *feed, u64 size)
{
	tpb_feed_note(feed, size, size * CPU_BYTE_LOAD + CPU_PIECE_LOAD);
}

static bool tpb_feed_reaches(const struct tpb_feed *feed, const struct tpb_end *end)
{
	return !tpb_end_on_chip(end) || tpb_copier_covers(feed->core, end->addr);
}

/* A fill, or a copy within the chip */
static int tpb_feed_chip(struct tpb_feed *feed, const struct tpb_job_op *op)
{
	bool dma = tpb_feed_reaches(feed, &op->to) && tpb_feed_reaches(feed, &op->from);
	bool fill = op->kind == NEURON_TPB_COPY_FILL;
	u64 offset = feed->job->offset;
	u64 size = min_t(u64, op->size - offset,
			 dma ? TPB_BATCH_LOAD - feed->flight->load : CPU_STEP);
	int err;

	/* The copier would wait for that too, but inside the gate. */
	if (!dma && tpb_feed_busy(feed))
		return TPB_NEEDS_IDLE;

	if (fill)
		err = tpb_copier_fill(feed->core, op->to.addr + offset, op->value, size);
	else
		err = tpb_copier_copy(feed->core, op->to.addr + offset, op->from.addr + offset,
				      size);
	if (err)
		return err;

	if (dma)
		tpb_feed_note_dma(feed, op, size, fill ? FILL_PIECES : 1);
	else
		tpb_feed_note_cpu(feed, size);
	return 0;
}

/* Both forms take what is left of one chunk, or less. */
static int tpb_feed_host_by_dma(struct tpb_feed *feed, const struct tpb_job_op *op,
				struct tpb_host *host, unsigned long addr, u32 size)
{
	bool to_chip = tpb_end_on_chip(&op->to);
	u64 chip = (to_chip ? op->to.addr : op->from.addr) + feed->job->offset;
	u32 skip;
	const struct scatterlist *segment = tpb_host_seek(host, addr, &skip);
	int pairs = tpb_copier_copy_segments(feed->core, chip, to_chip, segment, skip, size);

	host->handed = true;
	if (pairs < 0)
		return pairs;
	feed->flight->writes.bounce |= !to_chip && host->bounces;
	tpb_feed_note_dma(feed, op, size, pairs);
	return 0;
}

static int tpb_feed_host_by_cpu(struct tpb_feed *feed, const struct tpb_job_op *op,
				const struct tpb_host *host, unsigned long addr, u32 size)
{
	bool to_chip = tpb_end_on_chip(&op->to);
	u64 chip = (to_chip ? op->to.addr : op->from.addr) + feed->job->offset;
	u32 piece = min_t(u32, size, PAGE_SIZE - offset_in_page(addr));
	struct page *page = tpb_host_page(host, addr);
	void *bytes;
	int err;

	if (tpb_feed_busy(feed))
		return TPB_NEEDS_IDLE;

	bytes = kmap_local_page(page) + offset_in_page(addr);
	if (to_chip) {
		err = tpb_copier_write_by_cpu(feed->core, chip, bytes, piece);
	} else {
		err = tpb_copier_read_by_cpu(feed->core, bytes, chip, piece);
		flush_dcache_page(page);
	}
	kunmap_local(bytes);
	if (!err)
		tpb_feed_note_cpu(feed, piece);
	return err;
}

/* A copy between the host and the chip */
static int tpb_feed_host(struct tpb_feed *feed, const struct tpb_job_op *op)
{
	const struct tpb_end *end = tpb_end_on_chip(&op->to) ? &op->from : &op->to;
	bool dma = tpb_feed_reaches(feed, end == &op->to ? &op->from : &op->to);
	struct tpb_job *job = feed->job;
	struct tpb_host *host = end->host ?:
					list_first_entry_or_null(&job->pins, struct tpb_host, node);
	unsigned long addr = end->addr + job->offset;
	u32 size = tpb_host_in_chunk(addr, op->size - job->offset);
	int result;

	if (!host)
		return TPB_NEEDS_PINS;
	/* Only now, since a bounce buffer would miss what earlier operations write. */
	if (dma && !host->mapped && !(host->flags & TPB_HOST_LASTING) &&
	    tpb_host_map_chunk(host, &feed->core->tdev->pdev->dev))
		return tpb_feed_busy(feed) ? TPB_NEEDS_IDLE : -ENOMEM;

	host->written |= end == &op->to;
	result = dma && host->mapped ? tpb_feed_host_by_dma(feed, op, host, addr, size) :
				       tpb_feed_host_by_cpu(feed, op, host, addr, size);
	if (!end->host && end->addr + job->offset == host->addr + host->size)
		list_move_tail(&host->node, &feed->used);
	return result;
}

static bool tpb_end_revoked(const struct tpb_end *end)
{
	return end->space == NEURON_TPB_SPACE_HBM && end->buffer->revoked;
}

static int tpb_feed_bytes(struct tpb_feed *feed, const struct tpb_job_op *op)
{
	u64 offset = feed->job->offset;

	if (unlikely(tpb_end_revoked(&op->to) || tpb_end_revoked(&op->from)))
		return -ESTALE;
	if (tpb_feed_reads_too_soon(feed, op))
		return TPB_NEEDS_IDLE;
	/* Writes to the host keep their order anyway. */
	if (tpb_end_on_chip(&op->to) &&
	    tpb_flight_writes(feed->flight, op->to.addr + offset, op->size - offset))
		tpb_copier_order(feed->core);

	if (op->kind == NEURON_TPB_COPY_FILL ||
	    (tpb_end_on_chip(&op->to) && tpb_end_on_chip(&op->from)))
		return tpb_feed_chip(feed, op);
	return tpb_feed_host(feed, op);
}

static int tpb_feed_addition(struct tpb_feed *feed, const struct tpb_job_op *op)
{
	struct tpb_core *core = feed->core;
	bool dma = tpb_copier_covers(core, tpb_core_evt_sem_addr(core));

	if (tpb_feed_busy(feed) && (!dma || feed->flight->writes.bounce))
		return TPB_NEEDS_IDLE;

	feed->appended |= dma;
	feed->flight->writes.semaphores |= dma;
	return tpb_copier_sem_add(core, op->semaphore, op->value);
}

static int tpb_feed_wait(struct tpb_feed *feed, const struct tpb_job_op *op)
{
	struct tpb_core *core = feed->core;
	int err = tpb_copier_error(&core->copier);
	u32 value;

	/* The engine may have failed in a copy that is not the queue's, such as a load. */
	if (err)
		return err;
	if (feed->flight->writes.semaphores)
		return TPB_NEEDS_IDLE;

	value = tpb_read(&core->evt_sem, NEURON_TPB_EVT_SEM_GET + op->semaphore * sizeof(u32));
	if (tpb_link_error(&core->link))
		return -ENODEV;
	if ((s32)(value - op->value) < 0)
		return TPB_NEEDS_SEMAPHORE;
	feed->job->blocked_ns = 0;
	return 0;
}

/* Hands over one piece of the next operation, and moves on if that was its last. */
static int tpb_feed_piece(struct tpb_feed *feed)
{
	struct tpb_job *job = feed->job;
	const struct tpb_job_op *op = &job->ops[job->next];
	int result = 0;

	if (tpb_flight_full(feed->flight))
		return TPB_NEEDS_ROOM;

	if (op->size)
		result = tpb_feed_bytes(feed, op);
	else if (op->kind == NEURON_TPB_COPY_SEM_ADD)
		result = tpb_feed_addition(feed, op);
	else if (op->kind == NEURON_TPB_COPY_SEM_WAIT)
		result = tpb_feed_wait(feed, op);

	if (!result && job->offset == op->size) {
		/* For a marker or an addition */
		feed->flight->load += 2 * PIECE_LOAD;
		job->offset = 0;
		job->next++;
	}
	return result;
}

/**
 * tpb_job_feed() - hand as much of a job to the copier as can go now
 * @job: the job
 * @core: its core, whose gate the caller holds
 * @flight: what its claim has in the engine
 *
 * Return: an &enum tpb_need, -ESTALE for a buffer that was revoked, or an error of the copier.
 */
int tpb_job_feed(struct tpb_job *job, struct tpb_core *core, struct tpb_flight *flight)
{
	struct tpb_feed feed = { job, core, flight, false, LIST_HEAD_INIT(feed.used) };
	struct tpb_host *host;
	int result = 0;

	while (!result && job->next < job->count)
		result = tpb_feed_piece(&feed);

	/* An error may have come after some pairs of a piece. */
	if (feed.appended || result < 0) {
		flight->last = tpb_copier_kick(core);
		WRITE_ONCE(flight->busy, true);
	}
	if (list_empty(&feed.used))
		return result;
	list_for_each_entry(host, &feed.used, node)
		host->ticket = flight->last;
	list_splice_tail(&feed.used, &flight->pins);
	return result;
}

static inline void tpb_end_let_go(struct tpb_end *end, struct tpb_core *core,
				  struct list_head *spent, struct hlist_head *kept)
{
	if (end->space == NEURON_TPB_SPACE_HOST && end->host)
		tpb_host_put(end->host, core, spent);
	if (end->space != NEURON_TPB_SPACE_HBM || !end->buffer)
		return;

	if (unlikely(tpb_copier_stuck(core)) && hlist_unhashed(&end->buffer->kept))
		hlist_add_head(&end->buffer->kept, kept);
	else
		tpb_buffer_put(end->buffer);
}

/**
 * tpb_job_let_go() - drop all that a job holds, once its ticket is settled
 * @job: the job
 * @core: its core, whose gate the caller holds
 * @spent: as for tpb_host_put()
 * @kept: gets a reference to each buffer, if the engine has not been seen to stop
 */
void tpb_job_let_go(struct tpb_job *job, struct tpb_core *core, struct list_head *spent,
		    struct hlist_head *kept)
{
	struct tpb_host *host, *next;

	for (struct tpb_job_op *op = job->ops; op < job->ops + job->count; op++) {
		tpb_end_let_go(&op->to, core, spent, kept);
		tpb_end_let_go(&op->from, core, spent, kept);
	}
	list_for_each_entry_safe(host, next, &job->pins, node) {
		list_del(&host->node);
		tpb_host_put(host, core, spent);
	}
}
