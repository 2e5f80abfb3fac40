// SPDX-License-Identifier: MIT
/* A program's own semaphores and events. */
#include "runtime.h"

static unsigned int checked(unsigned int index, unsigned int count, struct call caller)
{
	if (index >= count)
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, caller, index);
	__ntpb_need_chip(caller);
	return index;
}

uint32_t ntpb_sem_read(unsigned int semaphore)
{
	return __ntpb_get(VIEW_READ, checked(semaphore, NTPB_SEMAPHORES, CALLER));
}

void ntpb_sem_set(unsigned int semaphore, uint32_t value)
{
	__ntpb_post(VIEW_SET, checked(semaphore, NTPB_SEMAPHORES, CALLER), value);
}

void ntpb_sem_add(unsigned int semaphore, uint32_t amount)
{
	__ntpb_post(VIEW_ADD, checked(semaphore, NTPB_SEMAPHORES, CALLER), amount);
}

void ntpb_sem_sub(unsigned int semaphore, uint32_t amount)
{
	__ntpb_post(VIEW_SUB, checked(semaphore, NTPB_SEMAPHORES, CALLER), amount);
}

uint32_t ntpb_sem_wait(unsigned int semaphore, uint32_t value)
{
	uint32_t seen;

	checked(semaphore, NTPB_SEMAPHORES, CALLER);
	do
		seen = __ntpb_get(VIEW_READ, semaphore);
	while (seen < value);
	return seen;
}

int ntpb_event_read(unsigned int event)
{
	return __ntpb_get(VIEW_EVENT, checked(event, NTPB_EVENTS, CALLER)) & 1;
}

void ntpb_event_set(unsigned int event)
{
	__ntpb_post(VIEW_EVENT, checked(event, NTPB_EVENTS, CALLER), 1);
}

void ntpb_event_clear(unsigned int event)
{
	__ntpb_post(VIEW_EVENT, checked(event, NTPB_EVENTS, CALLER), 0);
}
