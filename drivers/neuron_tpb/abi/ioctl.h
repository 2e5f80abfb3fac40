/* SPDX-License-Identifier: GPL-2.0-only */
/* A call from user space, as its handler sees it. */
#ifndef NEURON_TPB_IOCTL_H
#define NEURON_TPB_IOCTL_H

#include "abi/refusal.h"
#include "core/gate.h"

/**
 * struct tpb_call - one ioctl
 * @file: who calls
 * @core: on which core
 * @engine: the engine that the argument names, if it names one
 * @user: the argument in the caller's memory
 * @deadline: when its waits end, in ktime_get_ns(), or 0 if the caller has set no limit
 * @why: reported if the call fails
 */
struct tpb_call {
	struct tpb_file *file;
	struct tpb_core *core;
	struct tpb_engine *engine;
	void __user *user;
	u64 deadline;
	struct neuron_tpb_why why;
};

/* @arg is a kernel copy of the argument, already checked as the table in ioctl.c says. */
typedef int tpb_handler(struct tpb_call *call, void *arg);

int tpb_call_await(struct tpb_call *call);

/* tpb_gate_enter() for a call, with a reason for each refusal */
static inline int tpb_call_enter(struct tpb_call *call)
{
	mutex_lock(&call->core->gate);
	return likely(tpb_gate_open_for(call->core, call->file)) ? 0 : tpb_call_await(call);
}

/* Leaves the gate. Returns @err, or -ENODEV if an access of the call may have failed. */
static __always_inline int tpb_call_leave(struct tpb_call *call, int err)
{
	if (tpb_link_error(&call->core->link)) {
		call->why.reason = NEURON_TPB_WHY_NONE;
		err = -ENODEV;
	}
	tpb_gate_leave(call->core);
	return err;
}

/* Runs @handler inside the gate. */
static __always_inline int tpb_call_gated(struct tpb_call *call, tpb_handler *handler, void *arg)
{
	int err = tpb_call_enter(call);

	if (err)
		return err;
	return tpb_call_leave(call, handler(call, arg));
}

int tpb_call_needs(struct tpb_call *call, u32 features);
int tpb_call_needs_privilege(struct tpb_call *call);

long tpb_ioctl(struct file *filp, unsigned int cmd, unsigned long arg);

tpb_handler tpb_ioctl_atomic;
tpb_handler tpb_ioctl_break_set;
tpb_handler tpb_ioctl_bring_up;
tpb_handler tpb_ioctl_cam_load;
tpb_handler tpb_ioctl_config;
tpb_handler tpb_ioctl_csr_describe;
tpb_handler tpb_ioctl_csr_read;
tpb_handler tpb_ioctl_fence_get;
tpb_handler tpb_ioctl_fence_set;
tpb_handler tpb_ioctl_get_info;
tpb_handler tpb_ioctl_halt;
tpb_handler tpb_ioctl_hbm_alloc;
tpb_handler tpb_ioctl_hbm_query;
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
