// SPDX-License-Identifier: MIT
/* Sets of address ranges, as search trees. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "ranges.h"

struct ntpb_ranges ntpb_chip_mappings = { .inherited = true };

/* One lock for all sets, so that fork() can hold it. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static unsigned int forks;

static void lock_to_change(void)
{
	pthread_rwlock_wrlock(&lock);
}

static void unlock(void)
{
	pthread_rwlock_unlock(&lock);
}

/* The lock remembers the parent's thread, so the child cannot unlock it. */
static void start_child(void)
{
	pthread_rwlock_init(&lock, NULL);
	forks++;
}

static void watch_forks(void)
{
	pthread_atfork(lock_to_change, unlock, start_child);
}

static bool is_the_parents(const struct ntpb_ranges *ranges)
{
	return !ranges->inherited && ranges->forks != forks;
}

/* Ranges that overlap count as equal. */
static int compare(const void *left, const void *right)
{
	const struct ntpb_range *a = left, *b = right;

	if (a->start < b->start)
		return b->start - a->start < a->size ? 0 : -1;
	return a->start - b->start < b->size ? 0 : 1;
}

static struct ntpb_range *range_at(const struct ntpb_ranges *ranges, const void *addr)
{
	const struct ntpb_range key = { .start = (uintptr_t)addr, .size = 1 };
	struct ntpb_range **node = tfind(&key, &ranges->root, compare);

	return node && !is_the_parents(ranges) ? *node : NULL;
}

static void forget_the_parents(struct ntpb_ranges *ranges)
{
	if (is_the_parents(ranges)) {
		tdestroy(ranges->root, free);
		ranges->root = NULL;
	}
	ranges->forks = forks;
}

int ntpb_ranges_add(struct ntpb_ranges *ranges, const struct ntpb_range *range)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct ntpb_range *copy = malloc(sizeof(*copy)), **node;
	int err;

	if (!copy)
		return -ENOMEM;
	*copy = *range;
	pthread_once(&once, watch_forks);

	lock_to_change();
	forget_the_parents(ranges);
	node = tsearch(copy, &ranges->root, compare);
	err = !node ? -ENOMEM : *node != copy ? -EEXIST : 0;
	unlock();
	if (err)
		free(copy);
	return err;
}

bool ntpb_ranges_find(struct ntpb_ranges *ranges, const void *addr, size_t size,
		      struct ntpb_range *range)
{
	const struct ntpb_range *found;

	/* This fails in a signal handler that has interrupted a change. */
	if (pthread_rwlock_rdlock(&lock))
		return false;
	found = range_at(ranges, addr);
	if (found)
		*range = *found;
	unlock();
	return found && size <= range->size - ((uintptr_t)addr - range->start);
}

bool ntpb_ranges_remove(struct ntpb_ranges *ranges, const void *start, struct ntpb_range *range)
{
	struct ntpb_range *found;
	bool starts_there;

	lock_to_change();
	found = range_at(ranges, start);
	starts_there = found && found->start == (uintptr_t)start;
	if (starts_there) {
		if (range)
			*range = *found;
		tdelete(found, &ranges->root, compare);
		free(found);
	}
	unlock();
	return starts_there;
}

bool ntpb_ranges_pop(struct ntpb_ranges *ranges, struct ntpb_range *range)
{
	const struct ntpb_range everything = { .size = SIZE_MAX };
	struct ntpb_range **node;

	forget_the_parents(ranges);
	node = tfind(&everything, &ranges->root, compare);
	return node && ntpb_ranges_remove(ranges, (const void *)(*node)->start, range);
}
