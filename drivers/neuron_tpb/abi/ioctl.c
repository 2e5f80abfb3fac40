// SPDX-License-Identifier: GPL-2.0-only
/* The table of calls, and the checks and copies that they all share. */

#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/security.h>
#include <linux/uaccess.h>

#include "abi/ioctl.h"
#include "compat.h"

#define MAX_ARG_SIZE 4096

union tpb_arg {
	struct {
		struct neuron_tpb_hdr hdr;
		u32 engine;
	};
	u32 words[sizeof(struct neuron_tpb_fence_get) / 4];
	struct neuron_tpb_fence_get largest;
};

/* What the dispatcher sees to, so that handlers need not */
#define OWNER	   BIT(0) /* refuses observers */
#define ENGINE	   BIT(1) /* checks the engine, which follows the header */
#define PRIVILEGED BIT(2)
#define GATED	   BIT(3) /* runs the handler inside the gate */
#define REPLIES	   BIT(4) /* copies the argument back on success */

/* One call */
struct tpb_op {
	tpb_handler *handler; /* what is particular to it */
	u16 size; /* of its argument */
	/* Of that argument's first version, which is the least that a caller may bring */
	u16 first_size;
	u8 reserved; /* offset of a word that must be zero, or 0 */
	u8 checks; /* what the dispatcher does for it */
	u8 flags; /* the flags that it knows */
	u8 features; /* what it needs of the generation */
};

#define NR(cmd)	      _IOC_NR(NEURON_TPB_##cmd)
#define RESERVED(arg) .reserved = offsetof(struct neuron_tpb_##arg, reserved)

#define ARG_SIZE(type) \
	(sizeof(type) + BUILD_BUG_ON_ZERO(sizeof(type) % 8 || sizeof(type) > sizeof(union tpb_arg)))

/* @last is the last member of the argument's first version, and never changes. */
#define OP(cmd, name, arg, last, ...)                                           \
	[NR(cmd)] = { .handler = tpb_ioctl_##name,                              \
		      .size = ARG_SIZE(struct neuron_tpb_##arg),                \
		      .first_size = offsetofend(struct neuron_tpb_##arg, last), \
		      .checks = __VA_ARGS__ }

static const struct tpb_op tpb_ops[] = {
	OP(GET_INFO, get_info, info, proofs, REPLIES),
	OP(RESET, reset, reset, hdr, OWNER),
	OP(LOAD, load, load, reserved, OWNER | ENGINE | REPLIES, RESERVED(load),
	   .flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7),
	OP(CAM_LOAD, cam_load, cam_load, table, OWNER | ENGINE, RESERVED(cam_load),
	   .flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_CAM_HW_DECODE,
	   .features = NEURON_TPB_FEATURE_CAM),
	OP(RELEASE, release, release, q7_mask, OWNER | ENGINE | GATED,
	   .flags = NEURON_TPB_RELEASE_NX_ONLY | NEURON_TPB_RELEASE_START_Q7),
	OP(BRING_UP, bring_up, bring_up, blobs, OWNER, RESERVED(bring_up),
	   .flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_UP_NO_Q7 | NEURON_TPB_UP_NO_CAM |
		    NEURON_TPB_UP_NO_SENTINEL),
	OP(WINDOW_SET, window_set, window_set, windows, OWNER | ENGINE),
	OP(SEM, sem, sem, op, OWNER),
	OP(SEM_BATCH, sem_batch, sem_batch, ops, OWNER, RESERVED(sem_batch)),
	OP(SEM_WAIT, sem_wait, sem_wait, timeout_ns, OWNER | REPLIES),
	OP(RING_SETUP, ring_setup, ring_setup, mmap_size, REPLIES),
	OP(RING_ADVANCE, ring_advance, ring_advance, timeout_ns, 0, RESERVED(ring_advance)),
	OP(START, start, start, addr, OWNER | ENGINE | PRIVILEGED,
	   .flags = NEURON_TPB_START_AT | NEURON_TPB_START_PAUSE),
	OP(HALT, halt, halt, reserved, OWNER | ENGINE, RESERVED(halt),
	   .features = NEURON_TPB_FEATURE_RUN_CONTROL),
	OP(STATUS, status, status, q7_run_state, ENGINE | REPLIES),
	OP(BREAK_SET, break_set, break_set, addr, OWNER | ENGINE | GATED,
	   .features = NEURON_TPB_FEATURE_BREAKPOINTS),
	OP(MEM_READ, mem_read, mem, data, ENGINE, .flags = NEURON_TPB_MEM_Q7),
	OP(MEM_WRITE, mem_write, mem, data, OWNER | ENGINE | PRIVILEGED,
	   .flags = NEURON_TPB_MEM_Q7),
	OP(TENSOR_SET, tensor_set, tensor_set, count, OWNER | ENGINE | GATED,
	   .features = NEURON_TPB_FEATURE_REGISTERS),
	OP(LR_SET, lr_set, lr_set, reserved, OWNER | ENGINE | PRIVILEGED | GATED, RESERVED(lr_set),
	   .features = NEURON_TPB_FEATURE_REGISTERS),
	OP(CONFIG, config, config, cam_search, OWNER | ENGINE | GATED,
	   .flags = NEURON_TPB_CONFIG_NX_INTERRUPTS | NEURON_TPB_CONFIG_Q7_INTERRUPTS |
		    NEURON_TPB_CONFIG_Q7_NOTIFY | NEURON_TPB_CONFIG_TIMESTAMP_STEP |
		    NEURON_TPB_CONFIG_CAM_SEARCH,
	   .features = NEURON_TPB_FEATURE_REGISTERS),
	OP(ATOMIC, atomic, atomic, value, OWNER | ENGINE | GATED | REPLIES,
	   .flags = NEURON_TPB_ATOMIC_WRITE, .features = NEURON_TPB_FEATURE_ATOMICS),
	OP(HBM_ALLOC, hbm_alloc, hbm, mmap_offset, OWNER | REPLIES, RESERVED(hbm),
	   .features = NEURON_TPB_FEATURE_HBM),
	OP(HBM_QUERY, hbm_query, hbm, mmap_offset, GATED | REPLIES, RESERVED(hbm),
	   .flags = NEURON_TPB_HBM_NEXT | NEURON_TPB_HBM_AT, .features = NEURON_TPB_FEATURE_HBM),
	OP(HBM_FREE, hbm_free, handle, reserved, OWNER | GATED, RESERVED(handle),
	   .features = NEURON_TPB_FEATURE_HBM),
	OP(HBM_EXPORT, hbm_export, hbm_share, mmap_offset, OWNER | REPLIES,
	   .features = NEURON_TPB_FEATURE_HBM),
	OP(HBM_IMPORT, hbm_import, hbm_share, mmap_offset, OWNER | REPLIES,
	   .features = NEURON_TPB_FEATURE_HBM),
	OP(COPY, copy, copy, done_bytes, OWNER,
	   .flags = NEURON_TPB_COPY_QUEUE | NEURON_TPB_COPY_RECORD | NEURON_TPB_COPY_UNORDERED),
	OP(COPY_WAIT, copy_wait, copy_wait, last, OWNER),
	OP(HOST_REGISTER, host_register, host_register, size, OWNER | REPLIES,
	   RESERVED(host_register), .flags = NEURON_TPB_HOST_READ_ONLY),
	OP(HOST_UNREGISTER, host_unregister, handle, reserved, OWNER, RESERVED(handle)),
	OP(FENCE_SET, fence_set, fence_set, reserved, OWNER | GATED, RESERVED(fence_set)),
	OP(CSR_DESCRIBE, csr_describe, csr_describe, fields, REPLIES, RESERVED(csr_describe)),
	OP(CSR_READ, csr_read, csr_read, values, ENGINE),
	OP(WINDOW_PLACE, window_place, window_place, at, REPLIES),
	OP(FENCE_GET, fence_get, fence_get, ranges, GATED | REPLIES),
};

/* Arrays in the structs have literal sizes, so that a new enum value cannot move a member. */
#define BYTES(arg, member) sizeof_field(struct neuron_tpb_##arg, member)
static_assert(BYTES(info, engine_addr) == NEURON_TPB_ENGINES * sizeof(u64));
static_assert(BYTES(info, part_size) == NEURON_TPB_PARTS * sizeof(u32));
static_assert(BYTES(info, proofs) >= NEURON_TPB_PROOFS);
static_assert(BYTES(status, q7_run_state) == NEURON_TPB_Q7S * sizeof(u32));
static_assert(BYTES(fence_get, ranges) ==
	      NEURON_TPB_FENCE_ENTRIES * sizeof(struct neuron_tpb_range));
static_assert(BYTES(csr_describe, name) == NEURON_TPB_CSR_NAME_SIZE);
static_assert(BYTES(load, set) == NEURON_TPB_SET_NAME_SIZE);

/* Sets @known to the size of the part that both the caller and the driver know. */
static int tpb_copy_arg(struct tpb_call *call, const struct tpb_op *op, union tpb_arg *arg,
			u32 *known)
{
	u32 size;

	if (!op->size) /* a gap in the table */
		return -ENOTTY;
	if (get_user(size, (u32 __user *)call->user))
		return -EFAULT;
	if (size < op->first_size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_STRUCT_SIZE);
	if (size > MAX_ARG_SIZE)
		return -E2BIG;

	*known = min_t(u32, size, op->size);
	if (likely(size == op->size))
		return tpb_get_words(arg, call->user, size);
	return copy_struct_from_user(arg, op->size, call->user, size);
}

static int tpb_check_arg(struct tpb_call *call, const struct tpb_op *op, const union tpb_arg *arg)
{
	int err;

	if (arg->hdr.flags & ~(u32)op->flags)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_FLAGS);
	if (op->reserved && arg->words[op->reserved / 4])
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	if (op->checks & OWNER && !call->file->claim)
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
static bool tpb_arg_writable(const struct tpb_call *call, const union tpb_arg *arg, u32 size)
{
	const u8 *bytes = (const u8 *)arg;
	u8 __user *user = call->user;

	if (offset_in_page(user) + size > PAGE_SIZE && put_user(bytes[size - 1], user + size - 1))
		return false;
	return !put_user(bytes[0], user);
}

static int tpb_run_op(struct tpb_call *call, const struct tpb_op *op, union tpb_arg *arg)
{
	u32 size = 0;
	int err = tpb_copy_arg(call, op, arg, &size) ?: tpb_check_arg(call, op, arg);

	if (err)
		return err;
	/* Find out before anything is done, not afterwards, that the reply has nowhere to go. */
	if (op->checks & REPLIES && !tpb_arg_writable(call, arg, size))
		return -EFAULT;

	err = op->checks & GATED ? tpb_call_gated(call, op->handler, arg) : op->handler(call, arg);
	if (!err && op->checks & REPLIES && copy_to_user(call->user, arg, size))
		return -EFAULT;
	return err;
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
	/* With every member named, the compiler need not clear the struct first. */
	struct tpb_call call = {
		.file = file,
		.core = file->core,
		.engine = NULL,
		.user = (void __user *)user,
		.deadline = 0,
		.spin_end = 0,
		.why = { NEURON_TPB_WHY_NONE, NEURON_TPB_NONE, NEURON_TPB_NONE, 0, 0 },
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
		err = tpb_run_op(&call, &tpb_ops[array_index_nospec(nr, ARRAY_SIZE(tpb_ops))],
				 &arg);

	trace_tpb_command(call.core->minor, nr, err, call.why.reason);
	if (err)
		tpb_tell_why(&call);
	return err;
}
