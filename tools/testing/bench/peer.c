// SPDX-License-Identifier: GPL-2.0-only
/* AWS's driver, in its best form for each job. It takes the device over, so it comes last. */
#include <x86intrin.h>

#include "peer.h"

#define WINDOW_SIZE (FLOOR_WINDOW_WORDS * sizeof(uint32_t))
#define CAM_SIZE    KIB
#define TABLE_SIZE  (8 * KIB)
/* A DMA engine reaches an engine's memories through this bit of their address. */
#define THROUGH_DMA  (1ULL << 35)
#define POOL_CONTROL (FLOOR_POOL_REGS + 0x4000)

/* Core 0's notification block and routes in BAR0, and its first queue that is not coalesced */
#define NOTIFIC	   0x6001000
#define ROUTES	   0x6000000
#define QUEUE	   4
#define QUEUE_HEAD (NOTIFIC + 0x10c + QUEUE * 0x28)
#define SLOTS	   1024

static struct peer_registers registers;
static uint8_t blob[128 * KIB];
static unsigned int head;

struct slot {
	uint32_t kind;
	uint32_t value;
	uint64_t time;
};

static volatile struct slot *slots;

static void write_register(uint32_t offset, uint32_t value)
{
	registers.count = 0;
	peer_add_register(&registers, offset, value);
	peer_write_registers(&registers);
}

/* Each window is made invalid, filled in, and made valid. */
static void set_windows(unsigned int first, unsigned int count)
{
	registers.count = 0;
	for (unsigned int index = first; index < first + count; index++) {
		uint32_t at = PEER_SLOT + FLOOR_POOL_WINDOWS + index * WINDOW_SIZE;
		const uint32_t fields[] = { -MIB, 0xff, (128 + index) * MIB, 0, 0, 0x20 };

		peer_add_register(&registers, at, 0);
		for (unsigned int i = 0; i < ARRAY_SIZE(fields); i++)
			peer_add_register(&registers, at + (1 + i) * sizeof(uint32_t), fields[i]);
		peer_add_register(&registers, at, 1);
	}
	meter_start();
	peer_write_registers(&registers);
	meter_stop();
}

static void one_window(unsigned int n)
{
	set_windows(draw(FLOOR_WINDOW_COUNT), 1);
}

static void all_windows(unsigned int n)
{
	set_windows(0, FLOOR_WINDOW_COUNT);
}

static void semaphore(unsigned int n)
{
	struct neuron_tpb_sem_op op = { n % (NEURON_TPB_SEM_DEC + 1), draw(NEURON_TPB_SEMAPHORES),
					draw(1000) };

	peer_meter_semaphore(op);
}

static void status(unsigned int n)
{
	static const uint16_t offsets[] = FLOOR_STATUS_REGISTERS;

	registers.count = 0;
	for (unsigned int i = 0; i < ARRAY_SIZE(offsets); i++)
		peer_add_register(&registers, PEER_SLOT + FLOOR_POOL_REGS + offsets[i], 0);
	meter_start();
	peer_read_registers(&registers);
	meter_stop();
}

static void load(uint32_t offset, uint32_t size)
{
	peer_load_memory((PEER_SLOT_SOC | THROUGH_DMA) + offset, blob, size);
}

static void image(unsigned int n)
{
	meter_start();
	load(FLOOR_POOL_IRAM, sizeof(blob));
	meter_stop();
}

static void cam(unsigned int n)
{
	meter_start();
	load(FLOOR_POOL_CAM, CAM_SIZE);
	load(FLOOR_POOL_TABLE, TABLE_SIZE);
	write_register(PEER_SLOT + POOL_CONTROL, 0);
	meter_stop();
}

/* It sets only the queue's memory; the rest is up to its runtime. */
static void start_queue(void)
{
	slots = peer_map_queue(QUEUE, SLOTS * sizeof(*slots));
	write_register(NOTIFIC + 0x30, UINT32_MAX);
	write_register(NOTIFIC + 0x14, 1 << QUEUE);
	write_register(ROUTES + 0xa08, QUEUE << 16);
	write_register(ROUTES + 0x808, 1);
}

/* As its runtime waits */
static void nap(unsigned int index, uint32_t value)
{
	while (!slots[head].kind)
		usleep(1);
}

static void spin(unsigned int index, uint32_t value)
{
	while (!slots[head].kind)
		;
}

/* Slots go back to the chip half a queue at a time. */
static uint64_t take_slot(unsigned int index, uint32_t value)
{
	uint64_t sent = slots[head].time / PS_PER_NS;

	if (slots[head].value != value)
		errx(1, "the queue has not got the record of semaphore %u", index);
	slots[head].kind = 0;
	head = (head + 1) % SLOTS;
	if (head % (SLOTS / 2) == 0)
		write_register(QUEUE_HEAD, head * sizeof(*slots));
	return sent;
}

static double naps_in_a_second(void)
{
	uint64_t end = __rdtsc() + NTPB_SECOND;
	unsigned int naps = 0;

	for (; !slots[head].kind && __rdtsc() < end; naps++)
		usleep(1);
	return naps;
}

static void measure_waits(void)
{
	start_queue();
	measure_waiter("peer_wake", &(struct waiter){ peer_read_semaphore, nap, take_slot, false });
	measure_waiter("peer_wake_spin",
		       &(struct waiter){ peer_read_semaphore, spin, take_slot, true });
	if (wanted("peer_idle_wakeups"))
		report("peer_idle_wakeups", naps_in_a_second());
}

GROUP(peer)
{
	long free_before;

	RUN("rmmod", "neuron_tpb");
	free_before = free_kib();
	peer_load();
	peer_open();
	report("peer_idle_kib", free_before - free_kib());

	measure("peer_window", one_window, 256, 1);
	measure("peer_windows_40", all_windows, 32, 1);
	measure("peer_sem", semaphore, 256, 1);
	measure("peer_status", status, 64, 1);
	draw_bytes(blob, sizeof(blob));
	measure("peer_image_128k", image, 2, 1);
	measure("peer_cam_memory", cam, 16, 1);
	if (wanted("peer_cam_writes"))
		report("peer_cam_writes", count_cost(cam, 4, 1, 1).mmio.writes);
	peer_measure_copies();
	measure_waits();
}
