// SPDX-License-Identifier: GPL-2.0-only
/* Breakpoints, and the processors' DRAM. */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include "abi/blob.h"
#include "abi/ioctl.h"
#include "hw/regs.h"

#define BREAK_UNITS    2
#define BREAK_ADDR(n)  (NEURON_TPB_BREAK_ADDR0 << (n))
#define BREAK_COUNT(n) (NEURON_TPB_BREAK_COUNT0 << (n))
#define ALL_BREAKS     (BREAK_ADDR(0) | BREAK_ADDR(1) | BREAK_COUNT(0) | BREAK_COUNT(1))

static enum neuron_tpb_reason tpb_break_check(const struct neuron_tpb_break_set *set)
{
	if ((set->arm | set->disarm) & ~ALL_BREAKS || set->arm & set->disarm)
		return NEURON_TPB_WHY_FLAGS;

	for (unsigned int n = 0; n < BREAK_UNITS; n++) {
		bool counts = set->arm & BREAK_COUNT(n);

		if ((!(set->arm & BREAK_ADDR(n)) && set->addr[n]) ||
		    (!counts && (set->opcode[n] || set->mask[n] || set->count[n])))
			return NEURON_TPB_WHY_RESERVED;
		if (!IS_ALIGNED(set->addr[n], NEURON_TPB_INSTRUCTION_SIZE))
			return NEURON_TPB_WHY_ALIGNMENT;
		if (counts && !set->count[n])
			return NEURON_TPB_WHY_COUNT;
		/* It could never match. */
		if (set->opcode[n] & ~set->mask[n])
			return NEURON_TPB_WHY_VALUE;
	}
	return NEURON_TPB_WHY_NONE;
}

static u32 tpb_break_control_bits(u32 breaks)
{
	u32 bits = 0;

	for (unsigned int n = 0; n < BREAK_UNITS; n++)
		bits |= (breaks & BREAK_ADDR(n) ? TPB_BREAK_ADDR_VALID(n) : 0) |
			(breaks & BREAK_COUNT(n) ? TPB_BREAK_COUNT_VALID(n) : 0);
	return bits;
}

int tpb_ioctl_break_set(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_break_set *set = arg;
	enum neuron_tpb_reason reason = tpb_break_check(set);
	struct tpb_engine *engine = call->engine;
	int err;

	err = reason ? tpb_refuse(&call->why, reason) : tpb_call_needs_stopped(call);
	if (err)
		return err;

	/* Each goes off before it changes, which also returns a counter to 0. */
	engine->breakpoints &= ~tpb_break_control_bits(set->arm | set->disarm);
	engine->break_once = false;
	tpb_engine_write(engine, TPB_BREAK_CTRL, TPB_BREAK_MASTER_ENABLES | engine->breakpoints);
	if (!set->arm)
		return 0;

	for (unsigned int n = 0; n < BREAK_UNITS; n++) {
		if (set->arm & BREAK_ADDR(n)) {
			tpb_engine_write(engine, TPB_BREAK_ADDR_LO(n), lower_32_bits(set->addr[n]));
			tpb_engine_write(engine, TPB_BREAK_ADDR_HI(n), upper_32_bits(set->addr[n]));
		}
		if (set->arm & BREAK_COUNT(n)) {
			u32 mask = TPB_BREAK_MATCH_MASK(n), opcode = TPB_BREAK_MATCH_OPCODE(n);
			u32 match = (u32)set->mask[n] << __ffs(mask);

			match |= (u32)set->opcode[n] << __ffs(opcode);
			tpb_update(&engine->regs, TPB_BREAK_MATCH, mask | opcode, match);
			tpb_engine_write(engine, TPB_BREAK_COUNT(n), set->count[n]);
		}
	}
	engine->breakpoints |= tpb_break_control_bits(set->arm);
	tpb_engine_write(engine, TPB_BREAK_CTRL, TPB_BREAK_MASTER_ENABLES | engine->breakpoints);
	return 0;
}

static enum neuron_tpb_part tpb_mem_part(const struct neuron_tpb_mem *mem)
{
	return mem->hdr.flags & NEURON_TPB_MEM_Q7 ? NEURON_TPB_PART_Q7_DRAM :
						    NEURON_TPB_PART_NX_DRAM;
}

static u32 tpb_mem_offset(const struct tpb_call *call, const struct neuron_tpb_mem *mem)
{
	return tpb_part_offset(call->engine, tpb_mem_part(mem), mem->q7) + mem->offset;
}

static int tpb_mem_check(struct tpb_call *call, const struct neuron_tpb_mem *mem)
{
	enum neuron_tpb_part part = tpb_mem_part(mem);
	struct neuron_tpb_why *why = &call->why;

	why->part = part;
	if (!(call->engine->has_parts & BIT(part)))
		return tpb_refuse(why, NEURON_TPB_WHY_NOT_ON_ENGINE);
	if (mem->q7 && part != NEURON_TPB_PART_Q7_DRAM)
		return tpb_refuse(why, NEURON_TPB_WHY_RESERVED);
	if (mem->q7 >= NEURON_TPB_Q7S)
		return tpb_refuse(why, NEURON_TPB_WHY_INDEX);
	if (!mem->length)
		return tpb_refuse(why, NEURON_TPB_WHY_COUNT);
	if (!IS_ALIGNED(mem->offset | mem->length, sizeof(u32)))
		return tpb_refuse(why, NEURON_TPB_WHY_ALIGNMENT);
	if ((u64)mem->offset + mem->length > call->core->arch->part_size[part])
		return tpb_refuse(why, NEURON_TPB_WHY_RANGE);
	return 0;
}

int tpb_ioctl_mem_read(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_mem *mem = arg;
	int err = tpb_mem_check(call, mem);
	u32 *words;

	if (err)
		return err;
	words = kvmalloc(mem->length, GFP_KERNEL_ACCOUNT);
	if (!words)
		return -ENOMEM;

	err = tpb_call_enter(call);
	if (!err) {
		tpb_read_block(&call->core->slot, tpb_mem_offset(call, mem), words, mem->length);
		err = tpb_call_leave(call, 0);
	}
	if (!err && copy_to_user(u64_to_user_ptr(mem->data), words, mem->length))
		err = -EFAULT;
	kvfree(words);
	return err;
}

/* Running firmware may take a word and clear it, so for that the words are written only once. */
static void tpb_mem_post(struct tpb_call *call, u32 offset, const struct tpb_blob *blob)
{
	struct tpb_core *core = call->core;

	if (tpb_engine_released(call->engine)) {
		tpb_post_block(&core->slot, offset, blob->data, blob->size);
		tpb_link_check(&core->link);
		return;
	}
	tpb_twice(&core->link)
		tpb_post_block(&core->slot, offset, blob->data, blob->size);
}

int tpb_ioctl_mem_write(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_mem *mem = arg;
	struct tpb_part *part = &call->engine->parts[tpb_mem_part(mem)];
	struct tpb_blob blob = {};
	int err = tpb_mem_check(call, mem) ?: tpb_blob_copy(&blob, mem->data, mem->length);

	if (!err)
		err = tpb_call_enter(call);
	if (!err) {
		part->dirty = max(part->dirty, mem->offset + mem->length);
		tpb_mem_post(call, tpb_mem_offset(call, mem), &blob);
		err = tpb_call_leave(call, 0);
	}
	kvfree(blob.data);
	return err;
}
