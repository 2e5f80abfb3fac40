// SPDX-License-Identifier: GPL-2.0-only
/* Keeping windows apart, and programming them. Each window has been checked by itself. */

#include <linux/bitfield.h>

#include "compat.h"
#include "hw/regs.h"
#include "hw/window.h"

/* What decides whether a window takes an access: its address in MiB, and who makes it */
#define ACCESS_MIB   GENMASK(19, 0)
#define ACCESS_BY_Q7 BIT(20)
#define ACCESS_Q7    GENMASK(23, 21)

static const struct {
	u32 match;
	u32 mask;
	u32 control;
} requesters[] = {
	[NEURON_TPB_FOR_ALL] = {},
	[NEURON_TPB_FOR_NX] = { 0, ACCESS_BY_Q7, TPB_WINDOW_NX_ONLY },
	[NEURON_TPB_FOR_Q7S] = { ACCESS_BY_Q7, ACCESS_BY_Q7, TPB_WINDOW_Q7_ONLY },
	[NEURON_TPB_FOR_ONE_Q7] = { ACCESS_BY_Q7, ACCESS_BY_Q7 | ACCESS_Q7,
				    TPB_WINDOW_Q7_ONLY | TPB_WINDOW_ONE_Q7 },
};

/*
 * A window's span has the ACCESS_* bits that it needs set in its low word, and those that it needs
 * clear in its high word. A window of 4 MiB at 8 MiB, for anyone, needs bit 3 set and bits 2 and 4
 * to 19 clear.
 */
static u64 tpb_window_span(const struct neuron_tpb_window *window)
{
	u32 mask = requesters[window->requester].mask | (ACCESS_MIB & ~(window->size_mib - 1));
	u32 match = requesters[window->requester].match | window->at / SZ_1M |
		    FIELD_PREP(ACCESS_Q7, window->q7);

	return (u64)(mask & ~match) << 32 | match;
}

/* Returns a window that takes an access which @span takes too, or -1. */
static int tpb_windows_find(const struct tpb_windows *windows, u64 span)
{
	u64 opposite = rol64(span, 32);
	size_t place = 0;

	/* Two windows are apart if one needs a bit set that the other needs clear. */
	while (windows->spans[place] & opposite)
		place++;
	return place < windows->count ? windows->numbers[place] : -1;
}

static void tpb_windows_add(struct tpb_windows *windows, unsigned int number, u64 span)
{
	unsigned int place = windows->count++;

	windows->spans[place] = span;
	windows->numbers[place] = number;
	windows->places[number] = place;
}

/* Returns the window's span, or 0 if it was not in the list. The last entry takes its place. */
static inline u64 tpb_windows_remove(struct tpb_windows *windows, unsigned int number)
{
	unsigned int place = windows->places[number], last = windows->count - 1;
	u64 span = windows->spans[place];

	if (!span || windows->numbers[place] != number)
		return 0;
	windows->spans[place] = windows->spans[last];
	windows->numbers[place] = windows->numbers[last];
	windows->places[windows->numbers[last]] = place;
	windows->spans[last] = 0;
	windows->count = last;
	return span;
}

void tpb_windows_forget(struct tpb_windows *windows, unsigned int number)
{
	tpb_windows_remove(windows, number);
}

/*
 * Notes all of @batch in @windows, or none. No source says which of two windows wins, so they must
 * not overlap for any one requester. If two do, returns false with the position in @batch
 * of one, and the number of the other.
 */
bool tpb_windows_place(struct tpb_windows *windows, const struct neuron_tpb_window *batch,
		       unsigned int count, u16 *item, u16 *in_the_way)
{
	u64 before[NEURON_TPB_MAX_WINDOWS] __uninitialized;
	unsigned int i;
	int other = -1;

	for (i = 0; i < count; i++)
		before[i] = tpb_windows_remove(windows, batch[i].index);

	for (i = 0; i < count; i++) {
		u64 span = tpb_window_span(&batch[i]);

		if (batch[i].flags & NEURON_TPB_WINDOW_CLEAR)
			continue;
		other = tpb_windows_find(windows, span);
		if (other >= 0)
			break;
		tpb_windows_add(windows, batch[i].index, span);
	}
	if (other < 0)
		return true;

	*item = i;
	*in_the_way = other;
	for (i = 0; i < count; i++) {
		tpb_windows_remove(windows, batch[i].index);
		if (before[i])
			tpb_windows_add(windows, batch[i].index, before[i]);
	}
	return false;
}

static u32 tpb_window_control_reg(const struct neuron_tpb_window *window)
{
	return TPB_WINDOW_CONTROL + window->index * TPB_WINDOW_STRIDE;
}

static u32 tpb_window_control(const struct neuron_tpb_window *window)
{
	return TPB_WINDOW_VALID | requesters[window->requester].control |
	       FIELD_PREP(TPB_WINDOW_Q7_SELECT, window->q7);
}

static void tpb_window_post(const struct tpb_block *file, const struct neuron_tpb_window *window)
{
	const struct tpb_block regs = tpb_block_at(file, window->index * TPB_WINDOW_STRIDE);
	u64 mask = TPB_WINDOW_ADDRESS_LIMIT - (u64)window->size_mib * SZ_1M;

	tpb_post(&regs, TPB_WINDOW_MASK_LO, lower_32_bits(mask));
	tpb_post(&regs, TPB_WINDOW_MASK_HI, upper_32_bits(mask));
	tpb_post(&regs, TPB_WINDOW_MATCH_LO, lower_32_bits(window->at));
	tpb_post(&regs, TPB_WINDOW_MATCH_HI, upper_32_bits(window->at));
	tpb_post(&regs, TPB_WINDOW_REPLACE_LO, lower_32_bits(window->target));
	tpb_post(&regs, TPB_WINDOW_REPLACE_HI, upper_32_bits(window->target));
}

/*
 * The window is live between the writes of its two words, and the wrong pair of words is another
 * core's SBUF or the management firmware's HBM. The low word of the core's own SBUF is safe with
 * the high word of any target of its own: it gives that SBUF, or the core's own share of HBM. On
 * the way to or from an import it gives the lender's share, and only the fence stops that.
 */
static void tpb_window_point(const struct tpb_block *regs, u32 reg, u64 target, u64 sbuf)
{
	if (tpb_read(regs, reg + SUNDA_WINDOW_HI) != upper_32_bits(target)) {
		tpb_write(regs, reg, lower_32_bits(sbuf));
		tpb_write(regs, reg + SUNDA_WINDOW_HI, upper_32_bits(target));
	}
	tpb_write(regs, reg, lower_32_bits(target));
}

/* Fixed windows have no valid bit, and address 0 is the management firmware's memory. */
void tpb_windows_park(const struct tpb_block *regs, const struct tpb_arch *arch, u64 sbuf)
{
	for (unsigned int i = 0; arch->fixed_windows && i < arch->windows; i++)
		tpb_window_point(regs, arch->fixed_windows[i].reg, sbuf, sbuf);
}

/* A fixed window that is cleared points at @sbuf, the SoC address of the engine's own SBUF. */
void tpb_windows_write(const struct tpb_block *file, const struct tpb_arch *arch, u64 sbuf,
		       const struct neuron_tpb_window *batch, unsigned int count)
{
	const struct neuron_tpb_window *window, *end = batch + count;
	const struct tpb_block regs = *file;

	if (arch->fixed_windows) {
		for (window = batch; window < end; window++)
			tpb_window_point(file, arch->fixed_windows[window->index].reg,
					 window->flags ? sbuf : window->target, sbuf);
		return;
	}

	/* All go invalid first, so that windows that trade places never overlap. */
	tpb_twice(regs.link) {
		for (window = batch; window < end; window++)
			tpb_post(&regs, tpb_window_control_reg(window), 0);
	}
	tpb_twice(regs.link) {
		for (window = batch; window < end; window++)
			if (!window->flags)
				tpb_window_post(&regs, window);
	}
	for (window = batch; window < end; window++)
		if (!window->flags)
			tpb_write(&regs, tpb_window_control_reg(window),
				  tpb_window_control(window));
}
