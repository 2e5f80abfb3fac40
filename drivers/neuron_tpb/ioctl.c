// SPDX-License-Identifier: GPL-2.0-only
/* The table of calls, and the checks and copies that they all share. */

#include <linux/nospec.h>
#include <linux/security.h>
#include <linux/uaccess.h>

#include "compat.h"
#include "ioctl.h"

#define MAX_ARG_SIZE 4096

union tpb_arg {
	struct {
		struct neuron_tpb_hdr hdr;
		u32 engine;
	};
	u32 words[sizeof(struct neuron_tpb_info) / 4];
	struct neuron_tpb_info largest;
};

/* What the dispatcher sees to, so that handlers need not */
#define OWNER	   BIT(0) /* refuses observers */
#define ENGINE	   BIT(1) /* checks the engine, which follows the header */
#define PRIVILEGED BIT(2)
#define GATED	   BIT(3) /* runs the handler inside the gate */
#define REPLIES	   BIT(4) /* copies the argument back on success */

/**
 * struct tpb_op - one call
 * @handler: what is particular to it
 * @size: of its argument; all are still at their first version
 * @reserved: offset of a word that must be zero, or 0
 * @checks: what the dispatcher does for it
 * @flags: the flags that it knows
 * @features: what it needs of the generation
 */
struct tpb_op {
	tpb_handler *handler;
	u16 size;
	u8 reserved;
	u8 checks;
	u16 flags;
	u16 features;
};

#define NR(cmd)	       _IOC_NR(NEURON_TPB_##cmd)
#define ARG_SIZE(type) (sizeof(type) + BUILD_BUG_ON_ZERO(sizeof(type) > sizeof(union tpb_arg)))
#define RESERVED(arg)  .reserved = offsetof(struct neuron_tpb_##arg, reserved)
#define OP(cmd, name, arg, ...)                                  \
	[NR(cmd)] = { .handler = tpb_ioctl_##name,               \
		      .size = ARG_SIZE(struct neuron_tpb_##arg), \
		      .checks = __VA_ARGS__ }

static const struct tpb_op tpb_ops[] = {
	OP(GET_INFO, get_info, info, REPLIES),
	OP(RESET, reset, reset, OWNER),
	OP(LOAD, load, load, OWNER | ENGINE | REPLIES, RESERVED(load),
	   .flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7),
	OP(CAM_LOAD, cam_load, cam_load, OWNER | ENGINE, RESERVED(cam_load),
	   .flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_CAM_HW_DECODE,
	   .features = NEURON_TPB_FEATURE_CAM),
	OP(RELEASE, release, release, OWNER | ENGINE | GATED,
	   .flags = NEURON_TPB_RELEASE_NX_ONLY | NEURON_TPB_RELEASE_START_Q7),
	OP(BRING_UP, bring_up, bring_up, OWNER, RESERVED(bring_up),
	   .flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_UP_NO_Q7 | NEURON_TPB_UP_NO_CAM |
		    NEURON_TPB_UP_NO_SENTINEL),
	OP(WINDOW_SET, window_set, window_set, OWNER | ENGINE),
	OP(SEM, sem, sem, OWNER),
	OP(SEM_BATCH, sem_batch, sem_batch, OWNER, RESERVED(sem_batch)),
	OP(SEM_WAIT, sem_wait, sem_wait, OWNER | REPLIES),
	OP(RING_SETUP, ring_setup, ring_setup, REPLIES),
	OP(RING_ADVANCE, ring_advance, ring_advance, 0, RESERVED(ring_advance)),
	OP(START, start, start, OWNER | ENGINE | PRIVILEGED,
	   .flags = NEURON_TPB_START_AT | NEURON_TPB_START_PAUSE),
	OP(HALT, halt, halt, OWNER | ENGINE, RESERVED(halt),
	   .features = NEURON_TPB_FEATURE_RUN_CONTROL),
	OP(STATUS, status, status, ENGINE | REPLIES),
	OP(BREAK_SET, break_set, break_set, OWNER | ENGINE | GATED,
	   .features = NEURON_TPB_FEATURE_BREAKPOINTS),
	OP(MEM_READ, mem_read, mem, ENGINE, .flags = NEURON_TPB_MEM_Q7),
	OP(MEM_WRITE, mem_write, mem, OWNER | ENGINE | PRIVILEGED, .flags = NEURON_TPB_MEM_Q7),
	OP(TENSOR_SET, tensor_set, tensor_set, OWNER | ENGINE | GATED,
	   .features = NEURON_TPB_FEATURE_REGISTERS),
	OP(LR_SET, lr_set, lr_set, OWNER | ENGINE | PRIVILEGED | GATED, RESERVED(lr_set),
	   .features = NEURON_TPB_FEATURE_REGISTERS),
	OP(CONFIG, config, config, OWNER | ENGINE | GATED,
	   .flags = NEURON_TPB_CONFIG_NX_INTERRUPTS | NEURON_TPB_CONFIG_Q7_INTERRUPTS |
		    NEURON_TPB_CONFIG_Q7_NOTIFY | NEURON_TPB_CONFIG_TIMESTAMP_STEP |
		    NEURON_TPB_CONFIG_CAM_SEARCH,
	   .features = NEURON_TPB_FEATURE_REGISTERS),
	OP(ATOMIC, atomic, atomic, OWNER | ENGINE | GATED | REPLIES,
	   .flags = NEURON_TPB_ATOMIC_WRITE, .features = NEURON_TPB_FEATURE_ATOMICS),
	OP(HBM_ALLOC, hbm_alloc, hbm, OWNER | REPLIES, RESERVED(hbm),
	   .features = NEURON_TPB_FEATURE_HBM),
	OP(HBM_QUERY, hbm_query, hbm, GATED | REPLIES, RESERVED(hbm),
	   .features = NEURON_TPB_FEATURE_HBM),
	OP(FENCE_SET, fence_set, fence_set, OWNER | GATED, RESERVED(fence_set)),
	OP(CSR_DESCRIBE, csr_describe, csr_describe, REPLIES, RESERVED(csr_describe)),
	OP(CSR_READ, csr_read, csr_read, ENGINE),
};

int tpb_call_await(struct tpb_call *call)
{
	int err = tpb_gate_await(call->core, call->file, tpb_gate_wait_of(call->file),
				 call->deadline);

	if (err == -EPERM)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_PRIVILEGE);
	if (err == -EIO)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESET_FAILED);
	return err;
}

int tpb_call_needs(struct tpb_call *call, u32 features)
{
	if (!tpb_core_has(call->core, features))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_GENERATION);
	return 0;
}

/* Code on a core can reach whatever the device can, so choosing it is as good as raw I/O. */
int tpb_call_needs_privilege(struct tpb_call *call)
{
	if (!tpb_file_privileged(call->file))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_PRIVILEGE);
	if (security_locked_down(LOCKDOWN_PCI_ACCESS))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_LOCKDOWN);
	return 0;
}

static __always_inline int tpb_copy_arg(struct tpb_call *call, const struct tpb_op *op,
					union tpb_arg *arg)
{
	u32 size;

	if (get_user(size, (u32 __user *)call->user))
		return -EFAULT;
	if (size < op->size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_STRUCT_SIZE);
	if (size > MAX_ARG_SIZE)
		return -E2BIG;
	return copy_struct_from_user(arg, op->size, call->user, size);
}

static __always_inline int tpb_check_arg(struct tpb_call *call, const struct tpb_op *op,
					 const union tpb_arg *arg)
{
	int err;

	if (arg->hdr.flags & ~(u32)op->flags)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_FLAGS);
	if (op->reserved && arg->words[op->reserved / 4])
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	if (op->checks & OWNER && !call->file->claims)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_NOT_OWNER);
	if (op->checks & ENGINE) {
		if (arg->engine >= NEURON_TPB_ENGINES)
			return tpb_refuse(&call->why, NEURON_TPB_WHY_ENGINE);
		call->why.engine = array_index_nospec(arg->engine, NEURON_TPB_ENGINES);
		call->engine = &call->core->engines[call->why.engine];
	}

	err = op->features ? tpb_call_needs(call, op->features) : 0;
	if (!err && op->checks & PRIVILEGED)
		err = tpb_call_needs_privilege(call);
	return err;
}

/* An argument lies in two pages at most. */
static bool tpb_arg_writable(const struct tpb_call *call, const struct tpb_op *op,
			     const union tpb_arg *arg)
{
	unsigned int last = op->size / sizeof(u32) - 1;
	u32 __user *words = call->user;

	return !put_user(arg->words[0], words) && !put_user(arg->words[last], words + last);
}

static __always_inline int tpb_run_op(struct tpb_call *call, const struct tpb_op *op,
				      union tpb_arg *arg)
{
	int err = tpb_copy_arg(call, op, arg) ?: tpb_check_arg(call, op, arg);

	if (err)
		return err;
	/* Find out before anything is done, not afterwards, that the reply has nowhere to go. */
	if (op->checks & REPLIES && !tpb_arg_writable(call, op, arg))
		return -EFAULT;

	err = op->checks & GATED ? tpb_call_gated(call, op->handler, arg) : op->handler(call, arg);
	if (!err && op->checks & REPLIES && copy_to_user(call->user, arg, op->size))
		return -EFAULT;
	return err;
}

/*
 * The calls of a runtime's inner loop name their entry by a constant. That lets the compiler drop
 * the tests of the entry, fix the size of the copies and call the handler directly.
 */
static int tpb_dispatch(struct tpb_call *call, unsigned int nr, union tpb_arg *arg)
{
	switch (nr) {
	case NR(SEM):
		return tpb_run_op(call, &tpb_ops[NR(SEM)], arg);
	case NR(SEM_BATCH):
		return tpb_run_op(call, &tpb_ops[NR(SEM_BATCH)], arg);
	case NR(STATUS):
		return tpb_run_op(call, &tpb_ops[NR(STATUS)], arg);
	case NR(WINDOW_SET):
		return tpb_run_op(call, &tpb_ops[NR(WINDOW_SET)], arg);
	default:
		return tpb_run_op(call, &tpb_ops[array_index_nospec(nr, ARRAY_SIZE(tpb_ops))], arg);
	}
}

/* The errno stands even if the caller has left no room for the reason. */
static void tpb_tell_why(const struct tpb_call *call)
{
	struct neuron_tpb_hdr __user *hdr = call->user;
	u32 size;

	if (!get_user(size, &hdr->size) && size >= sizeof(*hdr) &&
	    copy_to_user(&hdr->why, &call->why, sizeof(call->why)))
		dev_dbg(&call->core->dev, "cannot report reason %u\n", call->why.reason);
}

long tpb_ioctl(struct file *filp, unsigned int cmd, unsigned long user)
{
	struct tpb_file *file = filp->private_data;
	struct tpb_call call = {
		.file = file,
		.core = file->core,
		.user = (void __user *)user,
		.why = { .engine = NEURON_TPB_NONE, .part = NEURON_TPB_NONE },
	};
	unsigned int nr = cmd - NEURON_TPB_IOCTL(0);
	union tpb_arg arg __uninitialized; /* filled from the caller as far as it is used */
	int err;

	if (nr >= ARRAY_SIZE(tpb_ops))
		return -ENOTTY;

	/* The gate decides; this only spares work, and keeps other errors from hiding the end. */
	if (READ_ONCE(file->ended) && cmd != NEURON_TPB_RING_SETUP &&
	    cmd != NEURON_TPB_RING_ADVANCE)
		err = -ENODEV;
	else
		err = tpb_dispatch(&call, nr, &arg);

	trace_tpb_command(call.core->minor, nr, err, call.why.reason);
	if (err)
		tpb_tell_why(&call);
	return err;
}
