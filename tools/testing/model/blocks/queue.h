/* SPDX-License-Identifier: GPL-2.0-only */
/* Queue @k of a NOTIFIC, as its registers describe it. */
#ifndef MODEL_QUEUE_H
#define MODEL_QUEUE_H

#include "notific.h"

#define RECORD_SIZE ((uint32_t)sizeof(struct record))

static inline bool has(const struct notific *notific, uint32_t offset, unsigned int queue)
{
	return AT(notific->reg, offset) >> queue & 1;
}

static inline bool size_is_usable(uint32_t size)
{
	return size >= 2 * RECORD_SIZE && !(size & (size - 1));
}

static inline bool is_running(const struct notific *notific, unsigned int k)
{
	return has(notific, NQ_ENABLE, k) && size_is_usable(AT(notific->reg, NQ_SIZE(k)));
}

static inline uint32_t bytes_from(const struct notific *notific, unsigned int k, uint32_t head)
{
	return (AT(notific->reg, NQ_TAIL(k)) - head) & (AT(notific->reg, NQ_SIZE(k)) - 1);
}

static inline uint32_t bytes_used(const struct notific *notific, unsigned int k)
{
	return bytes_from(notific, k, AT(notific->reg, NQ_HEAD(k)));
}

static inline bool is_full(const struct notific *notific, unsigned int k)
{
	return is_running(notific, k) &&
	       bytes_used(notific, k) == AT(notific->reg, NQ_SIZE(k)) - RECORD_SIZE;
}

static inline uint64_t timestamp_ps(struct chip *chip)
{
	return chip_now(chip) * 1000;
}

void queue_send(struct tpb *tpb, unsigned int buffer, unsigned int k, uint32_t word0,
		uint32_t word1);
void queue_head_moved(struct tpb *tpb, unsigned int k);
void queue_stop(struct tpb *tpb, unsigned int k);

#endif
