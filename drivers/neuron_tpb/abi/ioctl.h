/* SPDX-License-Identifier: GPL-2.0-only */
/* A call from user space, as its handler sees it. */
#ifndef NEURON_TPB_IOCTL_H
#define NEURON_TPB_IOCTL_H

#include <linux/uaccess.h>

#include "abi/refusal.h"
#include "claim/claim.h"

/* One ioctl */
struct tpb_call {
	struct tpb_file *file; /* who calls */
	struct tpb_core *core; /* on which core */
	struct tpb_engine *engine; /* the engine that the argument names, if it names one */
	void __user *user; /* the argument in the caller's memory */
	u64 deadline; /* when its waits end, in ktime_get_ns(), or 0 for never */
	u64 spin_end; /* until when they spin instead of sleeping, likewise, or 0 */
	struct neuron_tpb_why why; /* reported if the call fails */
};

/* @arg is a kernel copy of the argument, already checked as the table in ioctl.c says. */
typedef int tpb_handler(struct tpb_call *call, void *arg);

/*
 * For the uAPI's small structs, where the set-up of copy_from_user() costs more than the copy.
 * @size is one or more words of 64 bits.
 */
static inline int tpb_get_words(void *to, const void __user *from, size_t size)
{
	size_t i = 0;

	if (!user_read_access_begin(from, size))
		return -EFAULT;
	do {
		unsafe_get_user(((u64 *)to)[i], (const u64 __user *)from + i, fault);
	} while (++i < size / sizeof(u64));
	user_read_access_end();
	return 0;
fault:
	user_read_access_end();
	return -EFAULT;
}

int tpb_call_await(struct tpb_call *call);

/* tpb_file_enter() for a call, with a reason for each refusal */
static inline int tpb_call_enter(struct tpb_call *call)
{
	struct tpb_core *core = call->core;

	mutex_lock(&core->gate);
	if (likely(core->owner == call->file->claim && core->state == NEURON_TPB_STATE_CLAIMED))
		return 0;
	return tpb_call_await(call);
}

/* Leaves the gate. Returns @err, or -ENODEV if an access of the call may have failed. */
static inline int tpb_call_leave(struct tpb_call *call, int err)
{
	if (tpb_link_error(&call->core->link)) {
		call->why.reason = NEURON_TPB_WHY_NONE;
		err = -ENODEV;
	}
	tpb_gate_leave(call->core);
	return err;
}

/* Runs @handler inside the gate. */
static inline int tpb_call_gated(struct tpb_call *call, tpb_handler *handler, void *arg)
{
	int err = tpb_call_enter(call);

	if (err)
		return err;
	return tpb_call_leave(call, handler(call, arg));
}

static inline int tpb_call_needs(struct tpb_call *call, u32 features)
{
	if (!tpb_core_has(call->core, features))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_GENERATION);
	return 0;
}

int tpb_call_needs_privilege(struct tpb_call *call);
int tpb_call_needs_stopped(struct tpb_call *call);

/* A check returns this to be asked again */
#define TPB_PENDING 1
/* Likewise, if the core will have a record as soon as the answer changes */
#define TPB_PENDING_RECORD 2

/* For the handler of a timed call */
static inline void tpb_call_allow_spin(struct tpb_call *call, u64 spin_ns)
{
	if (spin_ns)
		call->spin_end = min_t(u64,
				       ktime_get_ns() + min_t(u64, spin_ns, NEURON_TPB_MAX_SPIN_NS),
				       call->deadline);
}

bool tpb_call_spin(struct tpb_call *call);
int tpb_call_poll(struct tpb_call *call, tpb_handler *check, void *arg, u64 deadline,
		  unsigned int sleep_state);
int tpb_call_timed(struct tpb_call *call, tpb_handler *handler, void *arg, u64 timeout_ns);
void tpb_deadlines_free(struct tpb_file *file);

long tpb_ioctl(struct file *filp, unsigned int cmd, unsigned long arg);

tpb_handler tpb_ioctl_atomic;
tpb_handler tpb_ioctl_break_set;
tpb_handler tpb_ioctl_bring_up;
tpb_handler tpb_ioctl_cam_load;
tpb_handler tpb_ioctl_config;
tpb_handler tpb_ioctl_copy;
tpb_handler tpb_ioctl_copy_wait;
tpb_handler tpb_ioctl_csr_describe;
tpb_handler tpb_ioctl_csr_read;
tpb_handler tpb_ioctl_fence_get;
tpb_handler tpb_ioctl_fence_set;
tpb_handler tpb_ioctl_get_info;
tpb_handler tpb_ioctl_halt;
tpb_handler tpb_ioctl_hbm_alloc;
tpb_handler tpb_ioctl_hbm_export;
tpb_handler tpb_ioctl_hbm_free;
tpb_handler tpb_ioctl_hbm_import;
tpb_handler tpb_ioctl_hbm_query;
tpb_handler tpb_ioctl_host_register;
tpb_handler tpb_ioctl_host_unregister;
tpb_handler tpb_ioctl_load;
tpb_handler tpb_ioctl_lr_set;
tpb_handler tpb_ioctl_mem_read;
tpb_handler tpb_ioctl_mem_write;
tpb_handler tpb_ioctl_release;
tpb_handler tpb_ioctl_reset;
tpb_handler tpb_ioctl_ring_advance;
tpb_handler tpb_ioctl_ring_setup;
tpb_handler tpb_ioctl_sem;
tpb_handler tpb_ioctl_sem_batch;
tpb_handler tpb_ioctl_sem_wait;
tpb_handler tpb_ioctl_start;
tpb_handler tpb_ioctl_status;
tpb_handler tpb_ioctl_tensor_set;
tpb_handler tpb_ioctl_window_place;
tpb_handler tpb_ioctl_window_set;

#endif
