// SPDX-License-Identifier: MIT
/* A kernel's buffers, and signals through their words. */
#include "dispatch.h"

#define WORD sizeof(uint32_t)

static uint64_t locate(struct ntpb_buffer buffer, uint64_t offset, size_t size, struct call caller)
{
	if (offset > buffer.size || size > buffer.size - offset)
		__ntpb_fail(NTPB_FW_CAUSE_BOUNDS, caller, offset >> 32 ? UINT32_MAX : offset);
	return buffer.addr + offset;
}

void ntpb_get(void *to, struct ntpb_buffer from, uint64_t offset, size_t size)
{
	__ntpb_read(to, locate(from, offset, size, CALLER), size, CALLER);
}

void ntpb_put(struct ntpb_buffer to, uint64_t offset, const void *from, size_t size)
{
	__ntpb_write(locate(to, offset, size, CALLER), from, size, CALLER);
}

static volatile uint32_t *word_at(struct ntpb_buffer buffer, uint64_t offset, struct call caller)
{
	return __ntpb_word(locate(buffer, offset, WORD, caller), caller);
}

static void publish(volatile uint32_t *word, uint32_t value)
{
	ntpb_barrier();
	*word = value;
	ntpb_barrier();
}

static uint32_t await(volatile uint32_t *word, uint32_t value)
{
	uint32_t seen;

	__ntpb_module.activity = NTPB_FW_IN_AWAIT;
	do
		seen = *word;
	while ((int32_t)(seen - value) < 0);
	ntpb_barrier();
	__ntpb_module.activity = NTPB_FW_IN_KERNEL;
	return seen;
}

void ntpb_signal(struct ntpb_buffer buffer, uint64_t offset, uint32_t value)
{
	publish(word_at(buffer, offset, CALLER), value);
}

uint32_t ntpb_await(struct ntpb_buffer buffer, uint64_t offset, uint32_t value)
{
	return await(word_at(buffer, offset, CALLER), value);
}

/* Each word counts the calls of one core and has no other writer, so nothing need be atomic. */
void ntpb_sync_cores(struct ntpb_buffer words, unsigned int core, unsigned int cores)
{
	if (core >= cores)
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, CALLER, core);
	ntpb_sync();
	if (!ntpb_rank()) {
		volatile uint32_t *own = word_at(words, (uint64_t)core * WORD, CALLER);
		uint32_t round = *own + 1;

		publish(own, round);
		for (unsigned int other = 0; other < cores; other++)
			await(word_at(words, (uint64_t)other * WORD, CALLER), round);
	}
	ntpb_sync();
}
