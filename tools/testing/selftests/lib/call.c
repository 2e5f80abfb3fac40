// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "call.h"

__thread struct neuron_tpb_why last_why;

int call_sized(int fd, unsigned long request, void *arg, size_t size)
{
	struct neuron_tpb_hdr *hdr = arg;
	int failed;

	hdr->size = size;
	hdr->why = (struct neuron_tpb_why){};
	failed = ioctl(fd, request, arg);
	last_why = hdr->why;
	return failed ? OUTCOME(errno, hdr->why.reason) : 0;
}

void must_succeed(int outcome, const char *file, int line)
{
	if (outcome)
		fail("%s:%d: %s, reason %d, engine %u, part %u, item %u", file, line,
		     strerror(outcome / 1000), outcome % 1000, last_why.engine, last_why.part,
		     last_why.item);
}

int reset_core(const struct core *core)
{
	return TRY(core, RESET, reset);
}

void start_reset(const struct core *core)
{
	MUST(!fcntl(core->fd, F_SETFL, O_NONBLOCK));
	MUST(reset_core(core) == OUTCOME(EAGAIN, 0));
	MUST(!fcntl(core->fd, F_SETFL, 0));
}

int load_set(const struct core *core, int engine, const char *set, u32 flags)
{
	struct neuron_tpb_load arg = { .hdr.flags = flags, .engine = engine };

	snprintf(arg.set, sizeof(arg.set), "%s", set);
	return CALL(core, LOAD, &arg);
}

int load_cam_set(const struct core *core, int engine, const char *set, u32 flags)
{
	struct neuron_tpb_cam_load arg = { .hdr.flags = flags, .engine = engine };

	snprintf(arg.set, sizeof(arg.set), "%s", set);
	return CALL(core, CAM_LOAD, &arg);
}

int bring_up_set(const struct core *core, u32 engines, const char *set, u32 flags)
{
	struct neuron_tpb_bring_up arg = { .hdr.flags = flags, .engines = engines };

	snprintf(arg.set, sizeof(arg.set), "%s", set);
	return CALL(core, BRING_UP, &arg);
}

int release(const struct core *core, int engine)
{
	return TRY(core, RELEASE, release, .engine = engine);
}

int start_at(const struct core *core, int engine, u64 addr)
{
	return TRY(core, START, start, .hdr.flags = NEURON_TPB_START_AT, .engine = engine,
		   .addr = addr);
}

int resume(const struct core *core, int engine)
{
	return TRY(core, START, start, .engine = engine);
}

int halt(const struct core *core, int engine)
{
	return TRY(core, HALT, halt, .engine = engine);
}

int set_windows(const struct core *core, int engine, const struct neuron_tpb_window *windows,
		u32 count)
{
	return TRY(core, WINDOW_SET, window_set, .engine = engine, .count = count,
		   .windows = address_of(windows));
}

int sem_op(const struct core *core, int code, int index, u32 value)
{
	return TRY(core, SEM, sem, .op = { code, index, value });
}

int sem_batch(const struct core *core, struct neuron_tpb_sem_op *ops, u32 count)
{
	return TRY(core, SEM_BATCH, sem_batch, .count = count, .ops = address_of(ops));
}

int await_sem(const struct core *core, int index, u32 value)
{
	return TRY(core, SEM_WAIT, sem_wait, .index = index, .value = value,
		   .timeout_ns = PATIENCE);
}

int set_fence(const struct core *core, u32 state)
{
	return TRY(core, FENCE_SET, fence_set, .state = state);
}

struct neuron_tpb_info get_info(const struct core *core)
{
	struct neuron_tpb_info arg = {};

	DO(CALL(core, GET_INFO, &arg));
	return arg;
}

static struct neuron_tpb_status status_after(const struct core *core, int engine, u64 timeout_ns)
{
	struct neuron_tpb_status arg = { .engine = engine, .timeout_ns = timeout_ns };

	DO(CALL(core, STATUS, &arg));
	return arg;
}

struct neuron_tpb_status get_status(const struct core *core, int engine)
{
	return status_after(core, engine, 0);
}

struct neuron_tpb_status await_stop(const struct core *core, int engine)
{
	return status_after(core, engine, PATIENCE);
}

struct neuron_tpb_hbm alloc_hbm(const struct core *core, u64 size)
{
	struct neuron_tpb_hbm arg = { .size = size };

	DO(CALL(core, HBM_ALLOC, &arg));
	return arg;
}

static u32 read_op(const struct core *core, int code, int index)
{
	struct neuron_tpb_sem arg = { .op = { code, index } };

	DO(CALL(core, SEM, &arg));
	return arg.op.value;
}

u32 get_sem(const struct core *core, int index)
{
	return read_op(core, NEURON_TPB_SEM_GET, index);
}

u32 get_event(const struct core *core, int index)
{
	return read_op(core, NEURON_TPB_EVENT_GET, index);
}

static u32 dram_word(const struct core *core, u32 flags, int engine, int q7, u32 offset)
{
	u32 word;

	DO(TRY(core, MEM_READ, mem, .hdr.flags = flags, .engine = engine, .q7 = q7,
	       .offset = offset, .length = sizeof(word), .data = address_of(&word)));
	return word;
}

u32 nx_word(const struct core *core, int engine, u32 offset)
{
	return dram_word(core, 0, engine, 0, offset);
}

u32 q7_word(const struct core *core, int q7, u32 offset)
{
	return dram_word(core, NEURON_TPB_MEM_Q7, POOL, q7, offset);
}
