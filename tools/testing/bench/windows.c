// SPDX-License-Identifier: GPL-2.0-only
/* Windows of all sizes and requesters, scattered over a processor's 4 GiB, with all 40 in use. */
#include "bench.h"

#define WINDOWS	    NEURON_TPB_MAX_WINDOWS
#define PLACES	    62
#define FIRST_PLACE 2 /* a processor has its own memories and registers in those below */
#define PLACE_MIB   64
#define SIZES	    7 /* from 1 MiB to a whole place */
#define HBM_BUFFERS 2

/* Window n lies in places[n]; the rest are free. */
static unsigned int places[PLACES], order[WINDOWS];
static struct ntpb_buffer targets[1 + HBM_BUFFERS];

static void swap(unsigned int *a, unsigned int *b)
{
	unsigned int first = *a;

	*a = *b;
	*b = first;
}

static void shuffle(unsigned int *numbers, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		numbers[i] = i;
		swap(&numbers[i], &numbers[draw(i + 1)]);
	}
}

static struct neuron_tpb_window draw_window(unsigned int index)
{
	const struct ntpb_buffer *target = &targets[draw(ARRAY_SIZE(targets))];
	struct neuron_tpb_window window = { .index = index };
	uint64_t size = (uint64_t)MIB << draw(SIZES);

	if (size > target->size)
		size = target->size;
	window.requester = draw(NEURON_TPB_FOR_ONE_Q7 + 1);
	if (window.requester == NEURON_TPB_FOR_ONE_Q7)
		window.q7 = draw(NEURON_TPB_Q7S);
	window.size_mib = size / MIB;
	window.at = (uint64_t)(FIRST_PLACE + places[index]) * PLACE_MIB * MIB;
	window.at += draw(PLACE_MIB / window.size_mib) * size;
	window.target = target->addr + draw(target->size / size) * size;
	return window;
}

static struct neuron_tpb_window draw_move(void)
{
	unsigned int index = draw(WINDOWS);

	swap(&places[index], &places[WINDOWS + draw(PLACES - WINDOWS)]);
	return draw_window(index);
}

static void draw_all(struct neuron_tpb_window *windows)
{
	shuffle(places, PLACES);
	shuffle(order, WINDOWS);
	for (unsigned int i = 0; i < WINDOWS; i++)
		windows[i] = draw_window(order[i]);
}

static void set_windows(const struct neuron_tpb_window *windows, unsigned int count)
{
	struct neuron_tpb_window_set set = {
		.hdr.size = sizeof(set),
		.engine = POOL,
		.count = count,
		.windows = (uintptr_t)windows,
	};

	meter_ioctl(core_fd, NEURON_TPB_WINDOW_SET, &set);
}

static void one_window(unsigned int n)
{
	struct neuron_tpb_window window = draw_move();

	set_windows(&window, 1);
}

static void one_window_by_library(unsigned int n)
{
	struct neuron_tpb_window window = draw_move();

	METER(ntpb_window_set(core, POOL, &window, 1));
}

static void all_windows(unsigned int n)
{
	struct neuron_tpb_window windows[WINDOWS];

	draw_all(windows);
	set_windows(windows, WINDOWS);
}

/* The floor's caller works out the registers' values. */
static struct floor_window encode(struct neuron_tpb_window window)
{
	uint64_t mask = (1ULL << 40) - (uint64_t)window.size_mib * MIB;

	return (struct floor_window){
		.offset = FLOOR_POOL_WINDOWS + window.index * FLOOR_WINDOW_WORDS * sizeof(uint32_t),
		.words = { 1, mask, mask >> 32, window.at, window.at >> 32, window.target,
			   window.target >> 32 },
	};
}

static void floor_one_window(unsigned int n)
{
	struct floor_window window = encode(draw_move());

	meter_ioctl(floor_fd, FLOOR_WINDOW, &window);
}

static void floor_all_windows(unsigned int n)
{
	struct neuron_tpb_window windows[WINDOWS];
	struct floor_window encoded[WINDOWS];

	draw_all(windows);
	for (unsigned int i = 0; i < WINDOWS; i++)
		encoded[i] = encode(windows[i]);
	meter_ioctl(floor_fd, FLOOR_WINDOWS, encoded);
}

GROUP(windows)
{
	claim();
	targets[0] = (struct ntpb_buffer){ .addr = ntpb_info(core)->sbuf_addr, .size = 64 * MIB };
	for (unsigned int i = 1; i <= HBM_BUFFERS; i++)
		must(ntpb_hbm_alloc(core, 2 * MIB << i, &targets[i]));

	all_windows(0);
	measure("window", one_window, 256, 1);
	measure("lib_window", one_window_by_library, 256, 1);
	measure("windows_40", all_windows, 32, 1);
	measure("floor_window", floor_one_window, 256, 1);
	measure("floor_windows_40", floor_all_windows, 32, 1);
	unclaim();
}
