// SPDX-License-Identifier: GPL-2.0-only
/* Semaphores: by ioctl, in a batch and on the mapped page. */
#include "bench.h"

#define BATCH FLOOR_STORE_COUNT
#define CODES (NEURON_TPB_SEM_DEC + 1)

static struct ntpb_sem_page *page;

/* Gets, sets, increments and decrements take turns. */
static struct neuron_tpb_sem_op draw_op(unsigned int n)
{
	return (struct neuron_tpb_sem_op){ n % CODES, draw(NEURON_TPB_SEMAPHORES), draw(1000) };
}

static void draw_batch(struct neuron_tpb_sem_op *ops)
{
	for (unsigned int i = 0; i < BATCH; i++)
		ops[i] = draw_op(i);
}

static void one_op(unsigned int n)
{
	struct neuron_tpb_sem sem = { .hdr.size = sizeof(sem), .op = draw_op(n) };

	meter_ioctl(core_fd, NEURON_TPB_SEM, &sem);
}

static void one_get(unsigned int n)
{
	one_op(NEURON_TPB_SEM_GET);
}

static void one_by_library(unsigned int n)
{
	struct neuron_tpb_sem_op op = draw_op(n);

	METER(ntpb_sem_inc(core, op.index, op.value));
}

static void batch(unsigned int n)
{
	struct neuron_tpb_sem_op ops[BATCH];
	struct neuron_tpb_sem_batch arg = {
		.hdr.size = sizeof(arg),
		.count = BATCH,
		.ops = (uintptr_t)ops,
	};

	draw_batch(ops);
	meter_ioctl(core_fd, NEURON_TPB_SEM_BATCH, &arg);
}

/* The loop, and the loads of index and amount, are counted too. */
static void mapped(unsigned int n)
{
	struct neuron_tpb_sem_op ops[BATCH];

	draw_batch(ops);
	meter_start();
	for (unsigned int i = 0; i < BATCH; i++)
		if (ntpb_page_sem_inc(page, ops[i].index, ops[i].value))
			must(-EINVAL);
	meter_stop();
}

static void wait_satisfied(unsigned int n)
{
	struct neuron_tpb_sem_op op = draw_op(n);

	must(ntpb_sem_set(core, op.index, op.value));
	METER(ntpb_sem_wait(core, op.index, op.value, NTPB_SECOND, NULL));
}

static struct floor_store draw_store(void)
{
	return (struct floor_store){ FLOOR_SEM_INC + 4 * draw(NEURON_TPB_SEMAPHORES), draw(1000) };
}

static void floor_empty(unsigned int n)
{
	meter_ioctl(floor_fd, FLOOR_EMPTY, NULL);
}

static void floor_one(unsigned int n)
{
	struct floor_store store = draw_store();

	meter_ioctl(floor_fd, FLOOR_STORE, &store);
}

static void floor_batch(unsigned int n)
{
	struct floor_store stores[BATCH];

	for (unsigned int i = 0; i < BATCH; i++)
		stores[i] = draw_store();
	meter_ioctl(floor_fd, FLOOR_STORES, stores);
}

GROUP(semaphores)
{
	claim();
	measure("empty_ioctl", floor_empty, 256, 1);
	measure("sem", one_op, 256, 1);
	measure("sem_get", one_get, 256, 1);
	measure("lib_sem", one_by_library, 256, 1);
	measure("sem_batch", batch, 32, BATCH);
	measure("sem_wait", wait_satisfied, 256, 1);
	measure("floor_sem", floor_one, 256, 1);
	measure("floor_sem_batch", floor_batch, 32, BATCH);

	/* The first access takes a page fault. */
	must(ntpb_sem_page_map(core, &page));
	mapped(0);
	measure("sem_mapped", mapped, 32, BATCH);
	unclaim();
}
