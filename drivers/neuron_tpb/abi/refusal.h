/* SPDX-License-Identifier: GPL-2.0-only */
/* Refusing a call by naming the rule that it broke. */
#ifndef NEURON_TPB_REFUSAL_H
#define NEURON_TPB_REFUSAL_H

#include <linux/errno.h>
#include <linux/neuron_tpb.h>

/* The errno of each reason, so that each errno keeps one meaning */
static inline int tpb_reason_errno(enum neuron_tpb_reason reason)
{
	switch (reason) {
	case NEURON_TPB_WHY_GENERATION:
	case NEURON_TPB_WHY_NOT_ON_ENGINE:
	case NEURON_TPB_WHY_UNPROVED:
		return -EOPNOTSUPP;
	case NEURON_TPB_WHY_NOT_OWNER:
		return -EBADF;
	case NEURON_TPB_WHY_PRIVILEGE:
	case NEURON_TPB_WHY_LOCKDOWN:
	case NEURON_TPB_WHY_UNFENCED:
		return -EPERM;
	case NEURON_TPB_WHY_REACH:
	case NEURON_TPB_WHY_TARGET_SIZE:
		return -EACCES;
	case NEURON_TPB_WHY_OVERLAP:
		return -EADDRINUSE;
	case NEURON_TPB_WHY_BLOB_MISSING:
		return -ENOENT;
	case NEURON_TPB_WHY_BLOB_OVERSIZE:
		return -EFBIG;
	case NEURON_TPB_WHY_BLOB_EMPTY:
	case NEURON_TPB_WHY_BLOB_RAGGED:
	case NEURON_TPB_WHY_BLOB_UNREADABLE:
	case NEURON_TPB_WHY_BLOB_ELF:
	case NEURON_TPB_WHY_NO_SENTINEL:
		return -ENOEXEC;
	case NEURON_TPB_WHY_NO_FIRMWARE:
	case NEURON_TPB_WHY_STALLED:
	case NEURON_TPB_WHY_NEVER_STARTED:
	case NEURON_TPB_WHY_NO_RING:
		return -ENODATA;
	case NEURON_TPB_WHY_RELEASED:
	case NEURON_TPB_WHY_RUNNING:
		return -EBUSY;
	case NEURON_TPB_WHY_RING_EXISTS:
	case NEURON_TPB_WHY_IN_REACH:
		return -EEXIST;
	case NEURON_TPB_WHY_OBSERVERS:
	case NEURON_TPB_WHY_QUEUE_FULL:
	case NEURON_TPB_WHY_HBM_FULL:
	case NEURON_TPB_WHY_HBM_BUFFERS:
		return -ENOSPC;
	case NEURON_TPB_WHY_HUNG:
	case NEURON_TPB_WHY_SENTINEL_LOST:
	case NEURON_TPB_WHY_RESET_FAILED:
	case NEURON_TPB_WHY_COPY_FAILED:
		return -EIO;
	case NEURON_TPB_WHY_CANCELED:
		return -ECANCELED;
	case NEURON_TPB_WHY_REVOKED:
		return -ESTALE;
	case NEURON_TPB_WHY_OTHER_CHIP:
		return -EXDEV;
	case NEURON_TPB_WHY_USER_MEMORY:
		return -EFAULT;
	case NEURON_TPB_WHY_MEMLOCK:
		return -ENOMEM;
	default:
		return -EINVAL;
	}
}

/* Notes @reason for the caller, and returns the negative errno that belongs to it. */
static inline int tpb_refuse(struct neuron_tpb_why *why, enum neuron_tpb_reason reason)
{
	why->reason = reason;
	return tpb_reason_errno(reason);
}

/* Gives a result of the copier its reason. */
static inline int tpb_copy_result(struct neuron_tpb_why *why, int err)
{
	return err == -EIO ? tpb_refuse(why, NEURON_TPB_WHY_COPY_FAILED) : err;
}

#endif
