// SPDX-License-Identifier: MIT
/* A module's main(): runs the launches that the host queues. <neuron-tpb/abi.h> has the rules. */
#include "dispatch.h"

#define SHARES NTPB_FW_SHARES

typedef void (*entry_t)(const union ntpb_value *values);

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

static void launch(uint32_t position)
{
	uint64_t slot = queue + position / SHARES % NTPB_FW_SLOTS * sizeof(struct ntpb_fw_slot);
	union ntpb_value values[NTPB_FW_PARAMETERS];
	size_t size = sizeof(struct ntpb_fw_slot);
	const volatile struct ntpb_fw_slot *shared = ntpb_map(slot, &size);
	const volatile uint32_t *word = shared->words;
	const struct ntpb_fw_kernel *kernel;
	uint32_t order = shared->order, copies;

	if (!(order >> ntpb_q7() & 1) || !is_current(position))
		return;
	kernel = find_kernel(order >> NTPB_Q7S);
	copies = shared->copies;
	for (unsigned int i = 0; i < NTPB_FW_PARAMETERS && kernel->types[i]; i++)
		for (unsigned int n = 0; n < NTPB_FW_WORDS(kernel->types[i]); n++)
			values[i].words[n] = *word++;
	while (!is_at_least(get(NTPB_FW_SEM_COPIED), copies))
		;
	if (!is_current(position))
		return;

	join((uint8_t)order);
	__ntpb_module.activity = NTPB_FW_IN_KERNEL;
	((entry_t)kernel->call)(values);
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
