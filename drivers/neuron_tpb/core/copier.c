// SPDX-License-Identifier: GPL-2.0-only
/* Appending to the engine's queue, and choosing between the engine and the CPU. */

#include <linux/scatterlist.h>

#include "core/core.h"
#include "core/direct.h"

/* One slot stays free for the marker. */
#define CAPACITY (TPB_DMA_MAX_PENDING - 1)

/* The highest rate that AWS's driver expects. A waiter that is early only has to look again. */
#define BYTES_PER_NS 32
/* Less than this is done while a waiter spins, and is not worth a look at the clock. */
#define TIMED_BYTES SZ_256K

/* Up to this size, zeros come from the host. More would only keep the link from other cores. */
#define HOST_ZERO_BYTES SZ_256K
#define CPU_STEP_BYTES	SZ_64K

u64 tpb_copier_host(const struct tpb_core *core, dma_addr_t bus)
{
	return bus | core->copier.host;
}

bool tpb_copier_serves(const struct tpb_core *core, enum neuron_tpb_proof path)
{
	return core->copier.state != TPB_COPIER_OFF && tpb_core_proved(core, path);
}

static bool tpb_in_sbuf(const struct tpb_core *core, u64 addr)
{
	return addr - core->soc < TPB_SBUF_SIZE;
}

bool tpb_copier_covers(const struct tpb_core *core, u64 addr)
{
	if (tpb_in_sbuf(core, addr))
		return tpb_copier_serves(core, NEURON_TPB_PROOF_DMA_SBUF);
	if (addr == tpb_core_evt_sem_addr(core))
		return tpb_copier_serves(core, NEURON_TPB_PROOF_DMA_SEMAPHORE);
	return tpb_copier_serves(core, NEURON_TPB_PROOF_DMA);
}

u64 tpb_copier_step(const struct tpb_core *core, u64 addr)
{
	return tpb_copier_covers(core, addr) ? (u64)TPB_COPIER_STEP_PAIRS * TPB_DMA_PAIR_BYTES :
					       CPU_STEP_BYTES;
}

static u32 tpb_copier_known_room(const struct tpb_copier *copier)
{
	return CAPACITY - min_t(u64, copier->appended - copier->landed, CAPACITY);
}

u32 tpb_copier_room(struct tpb_core *core)
{
	tpb_copier_collect(&core->copier);
	return tpb_copier_known_room(&core->copier);
}

/* Makes later writes land after all that has been appended. A kick does so too. */
void tpb_copier_order(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;

	if (copier->appended != copier->kicked)
		tpb_dma_add_barrier(&copier->memory->rings, copier->appended - 1 - copier->origin,
				    TPB_DMA_WRITE_BARRIER);
	copier->wrote_chip = false;
}

static void tpb_copier_put(struct tpb_copier *copier, u64 to, u64 from, u32 size, u64 barriers)
{
	tpb_dma_write_pair(&copier->memory->rings, copier->appended++ - copier->origin, to, from,
			   size, barriers);
}

static void tpb_copier_put_word(struct tpb_copier *copier, u64 to, u32 value, u64 barriers)
{
	u32 index = copier->next_word++ % TPB_DMA_RING_PAIRS;

	copier->memory->words[index] = cpu_to_le32(value);
	tpb_copier_put(copier, to, TPB_COPIER_ADDR(copier, words[index]), sizeof(u32), barriers);
}

static void tpb_copier_estimate(struct tpb_copier *copier)
{
	if (tpb_copier_idle(copier)) {
		copier->due_ns = 0;
		WRITE_ONCE(copier->disturbed, false);
	}
	if (copier->untimed_bytes < TIMED_BYTES)
		return;
	copier->due_ns = max(copier->due_ns, ktime_get_ns()) + copier->untimed_bytes / BYTES_PER_NS;
	copier->untimed_bytes = 0;
}

/* Hands the engine what has been appended. Reads no register. */
struct tpb_ticket tpb_copier_kick(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;

	tpb_core_assert_held(core);
	if (tpb_copier_error(copier))
		return (struct tpb_ticket){ copier->loss.last };

	if (copier->appended != copier->kicked) {
		tpb_copier_order(core);
		tpb_copier_put_word(copier, TPB_COPIER_ADDR(copier, marker), copier->appended + 1,
				    0);
		tpb_copier_estimate(copier);
		tpb_dma_ring(&copier->dma, copier->appended - copier->kicked);
		copier->kicked = copier->appended;
	}
	return (struct tpb_ticket){ copier->kicked, copier->due_ns };
}

/* Kicks, and waits for the ticket without leaving the gate. No signal ends that. */
int tpb_copier_finish(struct tpb_core *core)
{
	return tpb_copier_wait(core, tpb_copier_kick(core), TASK_UNINTERRUPTIBLE, 0);
}

/* Afterwards at least one pair can be put. */
static int tpb_copier_make_room(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;
	int err = tpb_copier_error(copier);

	if (likely(err || tpb_copier_known_room(copier)) || tpb_copier_room(core))
		return err;

	tpb_copier_kick(core);
	/* The engine can fail just behind this place, so what counts is its state. */
	tpb_copier_wait(core, (struct tpb_ticket){ copier->appended - CAPACITY / 2 },
			TASK_UNINTERRUPTIBLE, 0);
	return tpb_copier_error(copier);
}

/* Each pair's source lies @stride behind the one before. The first pair gets @barriers. */
static int tpb_copier_put_range(struct tpb_core *core, u64 to, u64 from, u64 size, u32 stride,
				u64 barriers)
{
	struct tpb_copier *copier = &core->copier;

	tpb_core_assert_held(core);
	trace_tpb_copy(core->minor, to, from, size);
	/* AWS's driver never lets a write to the host overtake one to the chip. */
	if (to & copier->host && copier->wrote_chip)
		tpb_copier_order(core);

	while (size) {
		u32 bytes = min_t(u64, size, TPB_DMA_PAIR_BYTES);
		int err = tpb_copier_make_room(core);

		if (err)
			return err;
		tpb_copier_put(copier, to, from, bytes, barriers);
		copier->untimed_bytes += bytes;
		barriers = 0;
		to += bytes;
		from += stride;
		size -= bytes;
	}
	copier->wrote_chip |= !(to & copier->host);
	return 0;
}

/* This and the next two use the engine, whether or not it is proved to cover the memory. */
int tpb_copier_append(struct tpb_core *core, u64 to, u64 from, u64 size)
{
	return tpb_copier_put_range(core, to, from, size, TPB_DMA_PAIR_BYTES, 0);
}

int tpb_copier_append_zeros(struct tpb_core *core, u64 to, u64 size)
{
	return tpb_copier_put_range(core, to, TPB_COPIER_ADDR(&core->copier, zeros), size, 0, 0);
}

int tpb_copier_append_sem_add(struct tpb_core *core, unsigned int semaphore, u32 value)
{
	u64 to = tpb_core_evt_sem_addr(core) + NEURON_TPB_EVT_SEM_INC + semaphore * sizeof(u32);
	int err = tpb_copier_make_room(core);

	if (err)
		return err;
	tpb_copier_order(core);
	tpb_copier_put_word(&core->copier, to, value, TPB_DMA_WRITE_BARRIER);
	return 0;
}

/* The engine cannot fill. So the start comes from the host, and the rest is copied from there. */
static int tpb_copier_append_fill(struct tpb_core *core, u64 to, u8 value, u64 size)
{
	struct tpb_copier *copier = &core->copier;
	u64 seed = value ? TPB_COPIER_ADDR(copier, patterns[value]) :
			   TPB_COPIER_ADDR(copier, zeros);
	u64 done = min_t(u64, size, value ? TPB_COPIER_PATTERN_BYTES : TPB_DMA_PAIR_BYTES);
	int err;

	if (!value && size <= HOST_ZERO_BYTES)
		return tpb_copier_append_zeros(core, to, size);

	err = tpb_copier_put_range(core, to, seed, done, 0, TPB_DMA_MEMORY_BARRIER);
	for (; !err && done < size && done < TPB_DMA_PAIR_BYTES; done *= 2)
		err = tpb_copier_put_range(core, to + done, to, min(done, size - done), 0,
					   TPB_DMA_MEMORY_BARRIER);
	if (err || done >= size)
		return err;
	return tpb_copier_put_range(core, to + done, to, size - done, 0, TPB_DMA_MEMORY_BARRIER);
}

static void tpb_copier_note_write(struct tpb_core *core, u64 to, u64 size)
{
	if (tpb_in_sbuf(core, to))
		core->dirt.sbuf = max_t(u64, core->dirt.sbuf,
					round_up(to - core->soc + size, TPB_SBUF_PITCH));
}

static bool tpb_copier_takes(const struct tpb_core *core, u64 addr)
{
	return addr & core->copier.host || tpb_copier_covers(core, addr);
}

/* The ends do not overlap. If one is in host memory, the engine covers the other. */
int tpb_copier_copy(struct tpb_core *core, u64 to, u64 from, u64 size)
{
	tpb_copier_note_write(core, to, size);
	if (tpb_copier_takes(core, to) && tpb_copier_takes(core, from))
		return tpb_copier_append(core, to, from, size);
	return tpb_copier_finish(core) ?: tpb_direct_copy(core, to, from, size);
}

/**
 * tpb_copier_copy_segments() - copy between mapped host memory and a memory that the engine serves
 * @core: the core
 * @chip: the address on the chip
 * @to_chip: the direction
 * @segment: the first of an array of mapped segments, which is not chained
 * @skip: the bytes to pass over in that
 * @size: the bytes to copy, at least one
 *
 * Return: the number of pairs that it took, or an error as for tpb_copier_copy().
 */
int tpb_copier_copy_segments(struct tpb_core *core, u64 chip, bool to_chip,
			     const struct scatterlist *segment, u32 skip, u32 size)
{
	struct tpb_copier *copier = &core->copier;
	u64 host = tpb_copier_host(core, sg_dma_address(segment) + skip);
	u32 left = sg_dma_len(segment) - skip, room = 0;
	u64 first = copier->appended;

	tpb_core_assert_held(core);
	trace_tpb_copy(core->minor, to_chip ? chip : host, to_chip ? host : chip, size);
	if (to_chip)
		tpb_copier_note_write(core, chip, size);
	else if (copier->wrote_chip)
		tpb_copier_order(core);
	copier->untimed_bytes += size;

	for (;; room--) {
		u32 bytes = min3(size, left, (u32)TPB_DMA_PAIR_BYTES);

		if (!room) {
			int err = tpb_copier_make_room(core);

			if (err)
				return err;
			room = tpb_copier_known_room(copier);
		}
		tpb_copier_put(copier, to_chip ? chip : host, to_chip ? host : chip, bytes, 0);
		size -= bytes;
		if (!size)
			break;
		chip += bytes;
		host += bytes;
		left -= bytes;
		if (!left) {
			segment++;
			host = tpb_copier_host(core, sg_dma_address(segment));
			left = sg_dma_len(segment);
		}
	}
	copier->wrote_chip |= to_chip;
	return copier->appended - first;
}

int tpb_copier_fill(struct tpb_core *core, u64 to, u8 value, u64 size)
{
	tpb_copier_note_write(core, to, size);
	if (tpb_copier_covers(core, to))
		return tpb_copier_append_fill(core, to, value, size);
	return tpb_copier_finish(core) ?: tpb_direct_fill(core, to, value, size);
}

/* The addition follows all earlier writes, and precedes all later ones. */
int tpb_copier_sem_add(struct tpb_core *core, unsigned int semaphore, u32 value)
{
	int err;

	core->dirt.sems = true;
	if (tpb_copier_serves(core, NEURON_TPB_PROOF_DMA_SEMAPHORE))
		return tpb_copier_append_sem_add(core, semaphore, value);

	err = tpb_copier_finish(core);
	if (err)
		return err;
	tpb_write_once(&core->evt_sem, NEURON_TPB_EVT_SEM_INC + semaphore * sizeof(u32), value);
	return tpb_link_error(&core->link);
}

int tpb_copier_write_by_cpu(struct tpb_core *core, u64 to, const void *from, size_t size)
{
	tpb_copier_note_write(core, to, size);
	return tpb_copier_finish(core) ?: tpb_direct_write(core, to, from, size);
}

int tpb_copier_read_by_cpu(struct tpb_core *core, void *to, u64 from, size_t size)
{
	return tpb_copier_finish(core) ?: tpb_direct_read(core, to, from, size);
}
