/* SPDX-License-Identifier: GPL-2.0-only */
/* The ioctls, raw */
#ifndef SELFTESTS_CALL_H
#define SELFTESTS_CALL_H

#include "core.h"

/* A call's outcome is 0, or its errno and reason in one number: 22004 is EINVAL for reason 4. */
#define OUTCOME(error, reason) (1000 * (error) + (reason))
#define REFUSAL(error, reason) OUTCOME(error, NEURON_TPB_WHY_##reason)

/* The header's account of this thread's last call */
extern __thread struct neuron_tpb_why last_why;

int call_sized(int fd, unsigned long request, void *arg, size_t size);

/* CALL(core, HALT, &arg) sets the size and makes the call. */
#define CALL(core, name, arg) call_sized((core)->fd, NEURON_TPB_##name, arg, sizeof(*(arg)))
/* TRY(core, HALT, halt, .engine = SP) builds the argument too. */
#define TRY(core, name, type, ...) CALL(core, name, (&(struct neuron_tpb_##type){ __VA_ARGS__ }))

/* End the test unless the outcome is 0 */
#define DO(outcome) must_succeed(outcome, __FILE__, __LINE__)
void must_succeed(int outcome, const char *file, int line);

static inline u64 address_of(const void *pointer)
{
	return (unsigned long)pointer;
}

/* These give the call's outcome... */
int reset_core(const struct core *core);
int load_set(const struct core *core, int engine, const char *set, u32 flags);
int load_cam_set(const struct core *core, int engine, const char *set, u32 flags);
int bring_up_set(const struct core *core, u32 engines, const char *set, u32 flags);
int release(const struct core *core, int engine);
int start_at(const struct core *core, int engine, u64 addr);
int resume(const struct core *core, int engine);
int halt(const struct core *core, int engine);
int set_windows(const struct core *core, int engine, const struct neuron_tpb_window *windows,
		u32 count);
int sem_op(const struct core *core, int code, int index, u32 value);
int sem_batch(const struct core *core, struct neuron_tpb_sem_op *ops, u32 count);
int await_sem(const struct core *core, int index, u32 value);
int set_fence(const struct core *core, u32 state);

#define SET_WINDOW(core, engine, ...) \
	set_windows(core, engine, &(struct neuron_tpb_window){ __VA_ARGS__ }, 1)

/* ...and these end the test if it fails. */
void start_reset(const struct core *core); /* without waiting for it */
struct neuron_tpb_info get_info(const struct core *core);
struct neuron_tpb_status get_status(const struct core *core, int engine);
struct neuron_tpb_status await_stop(const struct core *core, int engine);
struct neuron_tpb_hbm alloc_hbm(const struct core *core, u64 size);
u32 get_sem(const struct core *core, int index);
u32 get_event(const struct core *core, int index);
u32 nx_word(const struct core *core, int engine, u32 offset);
u32 q7_word(const struct core *core, int q7, u32 offset);

#endif
