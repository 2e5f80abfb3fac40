// SPDX-License-Identifier: MIT
/* A module's main(): runs the launches that the host queues. <neuron-tpb/abi.h> has the rules. */
#include "dispatch.h"

#define SHARES NTPB_FW_SHARES

typedef void (*entry_t)(const union ntpb_value *values);

struct launch {
	const struct ntpb_fw_kernel *kernel;
	uint32_t q7_mask, copies;
	union ntpb_value values[NTPB_FW_PARAMETERS];
};

volatile struct ntpb_fw_module __ntpb_module = {
	(uintptr_t)__ntpb_kernels,
	(uintptr_t)__ntpb_kernel_texts,
	(uintptr_t)__ntpb_kernel_texts_end,
	NTPB_FW_IDLE,
};

static struct {
	unsigned int rank, ranks, share;
} team;

static uint64_t queue;

static uint32_t get(unsigned int semaphore)
{
	return __ntpb_get(VIEW_READ, semaphore);
}

static uint32_t whole(uint32_t shares)
{
	return shares & -SHARES;
}

static bool is_at_least(uint32_t count, uint32_t goal)
{
	return (int32_t)(count - goal) >= 0;
}

static void join(uint32_t q7_mask)
{
	team.ranks = __builtin_popcount(q7_mask);
	team.rank = __builtin_popcount(q7_mask & ((1u << ntpb_q7()) - 1));
	team.share = team.rank ? 1 : SHARES - (team.ranks - 1);
}

unsigned int ntpb_rank(void)
{
	return team.rank;
}

unsigned int ntpb_ranks(void)
{
	return team.ranks;
}

void ntpb_sync(void)
{
	uint32_t round;

	/* A constructor belongs to no launch. */
	if (!team.ranks)
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, CALLER, 0);
	round = whole(get(NTPB_FW_SEM_SYNC));
	__ntpb_module.activity = NTPB_FW_IN_SYNC;
	__ntpb_post(VIEW_ADD, NTPB_FW_SEM_SYNC, team.share);
	while (whole(get(NTPB_FW_SEM_SYNC)) == round)
		;
	__ntpb_module.activity = NTPB_FW_IN_KERNEL;
}

static void finish(uint32_t position)
{
	__ntpb_module.activity = NTPB_FW_IDLE;
	__ntpb_post(VIEW_ADD, NTPB_FW_SEM_DONE, team.share);
	if (whole(get(NTPB_FW_SEM_DONE)) != position)
		__ntpb_post(VIEW_ADD, NTPB_FW_SEM_DOORBELL, NTPB_FW_RING_DONE);
}

static void attach(uint32_t position)
{
	queue = (uint64_t)get(NTPB_FW_SEM_COPIED) * NTPB_FW_QUEUE_ALIGNMENT;
	/* If this Q7's window is taken, the load fails and not a later launch. */
	__ntpb_doubt_view();
	ntpb_load32(queue);
	join((1u << NTPB_Q7S) - 1);
	finish(position);
}

/* The owner of a named set may be unprivileged, and must not be able to choose an address. */
static const struct ntpb_fw_kernel *find_kernel(uint32_t number)
{
	if (number >= (__ntpb_module.texts - __ntpb_module.kernels) / sizeof(*__ntpb_kernels))
		__ntpb_fail(NTPB_FW_CAUSE_QUEUE, CALLER, number);
	return &__ntpb_kernels[number];
}

/* A Q7 that is not in a launch may look at its slot too late, when that holds something else. */
static bool is_current(uint32_t position)
{
	return whole(get(NTPB_FW_SEM_DONE)) == position &&
	       is_at_least(get(NTPB_FW_SEM_QUEUED), position + SHARES);
}

/* Gives false if the slot has not arrived in full, or is no longer that launch's. */
static bool read_slot(uint32_t position, struct launch *launch)
{
	uint64_t at = queue + position / SHARES % NTPB_FW_SLOTS * sizeof(struct ntpb_fw_slot);
	size_t size = sizeof(struct ntpb_fw_slot);
	const volatile struct ntpb_fw_slot *slot = ntpb_map(at, &size);
	const volatile uint32_t *word = slot->words;
	uint32_t order = slot->order, check;
	const uint8_t *types;

	if (!is_current(position))
		return false;
	launch->kernel = find_kernel(order >> NTPB_Q7S);
	launch->q7_mask = (uint8_t)order;
	launch->copies = slot->copies;
	check = ntpb_fw_check_start(position, order, launch->copies);
	types = launch->kernel->types;
	for (unsigned int i = 0; i < NTPB_FW_PARAMETERS && types[i]; i++) {
		for (unsigned int n = 0; n < NTPB_FW_WORDS(types[i]); n++) {
			launch->values[i].words[n] = *word++;
			check = ntpb_fw_check_fold(check, launch->values[i].words[n]);
		}
	}
	return check == slot->check;
}

static void launch(uint32_t position)
{
	struct launch launch;

	while (!read_slot(position, &launch))
		if (!is_current(position))
			return;
	if (!(launch.q7_mask >> ntpb_q7() & 1))
		return;
	while (!is_at_least(get(NTPB_FW_SEM_COPIED), launch.copies))
		;
	if (!is_current(position))
		return;

	join(launch.q7_mask);
	__ntpb_module.activity = NTPB_FW_IN_KERNEL;
	((entry_t)launch.kernel->call)(launch.values);
	if (__ntpb_announce_output)
		__ntpb_announce_output(NULL);
	finish(position);
}

int __ntpb_dispatch(int argc, char **argv)
{
	__ntpb_need_chip(CALLER);
	for (;;) {
		uint32_t position = whole(get(NTPB_FW_SEM_DONE)), queued = get(NTPB_FW_SEM_QUEUED);

		if (!is_at_least(queued, position + SHARES))
			continue;
		if (queued == ((position + SHARES) | NTPB_FW_ATTACH))
			attach(position);
		else
			launch(position);
		while (whole(get(NTPB_FW_SEM_DONE)) == position)
			;
	}
}

int main(int argc, char **argv) __attribute__((weak, alias("__ntpb_dispatch")));
