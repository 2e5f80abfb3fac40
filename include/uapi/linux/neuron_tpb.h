/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/* The user interface of neuron_tpb: one NeuronCore (TPB) behind each /dev/tpb<device>c<core>. */
#ifndef _UAPI_LINUX_NEURON_TPB_H
#define _UAPI_LINUX_NEURON_TPB_H

#include <linux/ioctl.h>
#include <linux/types.h>

/**
 * DOC: Opening a core
 *
 * Opening a node with ``O_RDWR`` *claims* the core: the open file is its *owner* until the last
 * descriptor and mapping of that file are gone. Opening with ``O_RDONLY`` makes an *observer*.
 *
 * A claim starts on a core that has been reset and scrubbed, and ``open`` waits for that. With
 * ``O_NONBLOCK`` it starts the work and fails with ``EAGAIN``. A core that has an owner gives
 * ``EBUSY``, a reset that does not finish ``EIO``.
 *
 * ``poll`` reports ``POLLOUT`` when it is worth trying again after ``EAGAIN``: to the owner when
 * its calls need not wait for a reset, and to an observer when the core has no owner and a claim
 * need not wait. A claim can still lose to another, or repeat a reset that has failed.
 *
 * Each call below names who may make it. *Anyone* is any open file. An *inspector* is the owner,
 * an observer opened with the owner's uid, or a privileged observer. A file is *privileged* if its
 * opener had ``CAP_SYS_RAWIO`` or root has set the core's ``trusted`` attribute. Kernel lockdown
 * refuses the privileged calls that change the core.
 *
 * Removal of the device, or a reset that the owner did not ask for, ends the claim: calls fail with
 * ``ENODEV``, ``poll`` reports ``POLLHUP``, and mappings of the chip raise ``SIGBUS``. The ring can
 * still be read.
 */

/**
 * DOC: Calling convention
 *
 * Each argument starts with &struct neuron_tpb_hdr. Zero the struct, set ``hdr.size`` to its size
 * and fill in what you need. Structs only grow: a longer one, of up to 4096 bytes, is accepted if
 * the bytes that this driver does not know are zero. A program that was built with an older,
 * shorter struct keeps working: what it lacks counts as zero, and no reply goes beyond
 * ``hdr.size``. Layouts are the same for 32-bit callers.
 *
 * A refused call has written nothing to the chip. ``hdr.why`` then names the rule that refused it,
 * and the errno gives the kind:
 *
 * - ``ENOTTY``: no such call.
 * - ``E2BIG``: the struct asks for something that this driver does not know.
 * - ``EINVAL``: a field is malformed or out of range.
 * - ``EOPNOTSUPP``: this generation or engine lacks the feature.
 * - ``EBADF``: the call is the owner's, and the file is an observer.
 * - ``EPERM``: the call needs privilege.
 * - ``EACCES``: an address lies outside the claim's reach.
 * - ``EADDRINUSE``: two windows overlap.
 * - ``ENOENT``, ``EFBIG``, ``ENOEXEC``: a blob is missing, too large or malformed.
 * - ``ENODATA``: it is too early; an earlier step is missing.
 * - ``EBUSY``: it is too late; the engine is released or running.
 * - ``EEXIST``: the file has a different ring, or the claim has that buffer already.
 * - ``ESTALE``, ``EXDEV``: a shared buffer has been taken back, or is on another chip.
 * - ``ENOSPC``: a stated limit would be exceeded.
 * - ``EAGAIN``: the core is being reset, and the file is non-blocking.
 * - ``ETIMEDOUT``: the time that the caller allowed has passed.
 * - ``EIO``: the chip misbehaved. The call may have been carried out in part.
 * - ``ENODEV``: the claim has ended or the device is gone, perhaps in the middle of the call.
 * - ``ECANCELED``: a copy was given up before its end, and may have been carried out in part.
 * - ``ENOMEM``: memory is short, or the caller has used up its ``RLIMIT_MEMLOCK``.
 * - ``EFAULT``, ``EINTR``: as usual.
 *
 * A time-out counts on ``CLOCK_MONOTONIC`` from the call's start, also while the caller is stopped
 * or frozen and while the core is being reset. A signal handler ends a call that has one with
 * ``EINTR``, even under ``SA_RESTART``. The driver never changes ``timeout_ns``.
 */

#define NEURON_TPB_ABI_VERSION 1

#define NEURON_TPB_Q7S		      8
#define NEURON_TPB_SEMAPHORES	      256 /* and as many events */
#define NEURON_TPB_MAX_WINDOWS	      40
#define NEURON_TPB_FENCE_ENTRIES      16
#define NEURON_TPB_MAX_SEM_OPS	      4096
#define NEURON_TPB_MAX_HBM_BUFFERS    256 /* not a limit: a claim can have one for each page */
#define NEURON_TPB_MAX_HBM_BYTES      (1ULL << 32) /* of one buffer without an alignment */
#define NEURON_TPB_MAX_OBSERVER_RINGS 32 /* for each user of a core */
#define NEURON_TPB_FREE_RINGS	      8 /* of those, outside RLIMIT_MEMLOCK */
#define NEURON_TPB_MIN_RECORDS	      128
#define NEURON_TPB_DEFAULT_RECORDS    4096
#define NEURON_TPB_MAX_RECORDS	      (1U << 20)
#define NEURON_TPB_SET_NAME_SIZE      64
#define NEURON_TPB_CSR_NAME_SIZE      32
#define NEURON_TPB_MAX_CSR_FIELDS     12
#define NEURON_TPB_INSTRUCTION_SIZE   64
#define NEURON_TPB_CAM_SLOT_SIZE      16
#define NEURON_TPB_TABLE_RECORD_SIZE  128

/*
 * Word 0 of a DRAM image that follows AWS's convention, before and after the host answers it.
 * The second name is unrelated to the claim of a core.
 */
#define NEURON_TPB_SENTINEL_BOOT    0x6099cb34U
#define NEURON_TPB_SENTINEL_CLAIMED 0x502b2da1U

/*
 * A Q7's DRAM image is a module's if it has the mark at the first of these offsets, and a word
 * that is not zero at the second. A module goes to whatever address its owner gives it.
 */
#define NEURON_TPB_MODULE_MARK	  0x43425054U
#define NEURON_TPB_MODULE_MARK_AT 0x48
#define NEURON_TPB_MODULE_AT	  0xac

#define NEURON_TPB_FOREVER     (~0ULL) /* as a time-out */
#define NEURON_TPB_MAX_SPIN_NS 10000000 /* no wait spins for longer, whatever it asks */
#define NEURON_TPB_NONE	       0xff /* as an engine or a part */

/**
 * DOC: Mappings
 *
 * All mappings are ``MAP_SHARED``. The file's ring is at ``NEURON_TPB_MMAP_RING`` and read-only.
 * The owner can also map the core's EVT_SEM registers at ``NEURON_TPB_MMAP_EVT_SEM``, its SBUF at
 * ``NEURON_TPB_MMAP_SBUF``, and each HBM buffer at the offset that its allocation gave. Use aligned
 * 32-bit accesses on these. An access waits while the owner resets the core. One to the gap behind
 * an SBUF partition's ``sbuf_partition_size`` bytes raises ``SIGBUS``, and so does one to a buffer
 * that has been freed or revoked.
 *
 * A debugger can read the ring. Except during a reset, it can read and write SBUF and HBM.
 *
 * In the EVT_SEM mapping, word *i* from each ``NEURON_TPB_EVT_SEM_*`` offset belongs to event or
 * semaphore *i*.
 */
#define NEURON_TPB_MMAP_RING	0x00000000
#define NEURON_TPB_MMAP_EVT_SEM 0x10000000
#define NEURON_TPB_MMAP_SBUF	0x20000000

#define NEURON_TPB_EVT_SEM_EVENT 0x0000 /* read and write, bit 0 */
#define NEURON_TPB_EVT_SEM_GET	 0x1000 /* read only */
#define NEURON_TPB_EVT_SEM_SET	 0x1400 /* this and the next two: write only */
#define NEURON_TPB_EVT_SEM_INC	 0x1800
#define NEURON_TPB_EVT_SEM_DEC	 0x1c00
#define NEURON_TPB_EVT_SEM_SIZE	 0x2000

/**
 * enum neuron_tpb_arch - a chip generation
 * @NEURON_TPB_ARCH_SUNDA: Trn1 and Inf2
 * @NEURON_TPB_ARCH_CAYMAN: Trn2
 * @NEURON_TPB_ARCH_MARIANA: Trn3
 */
enum neuron_tpb_arch {
	NEURON_TPB_ARCH_SUNDA = 2,
	NEURON_TPB_ARCH_CAYMAN = 3,
	NEURON_TPB_ARCH_MARIANA = 4,
};

/**
 * enum neuron_tpb_engine - an engine of a core; each has a control processor, its NX
 * @NEURON_TPB_ENGINE_PE: tensor engine
 * @NEURON_TPB_ENGINE_ACT: scalar engine
 * @NEURON_TPB_ENGINE_POOL: general SIMD engine, with eight Q7 processors
 * @NEURON_TPB_ENGINE_DVE: vector engine
 * @NEURON_TPB_ENGINE_SP: sync engine; it has no CAM
 * @NEURON_TPB_ENGINES: the number of engines
 */
enum neuron_tpb_engine {
	NEURON_TPB_ENGINE_PE,
	NEURON_TPB_ENGINE_ACT,
	NEURON_TPB_ENGINE_POOL,
	NEURON_TPB_ENGINE_DVE,
	NEURON_TPB_ENGINE_SP,
	NEURON_TPB_ENGINES,
};

/**
 * enum neuron_tpb_part - a blob of an engine, named ``neuron_tpb/<arch>/<set>/<engine>_<part>.bin``
 * @NEURON_TPB_PART_NX_IRAM: ``nx_iram``, code of the NX
 * @NEURON_TPB_PART_NX_DRAM: ``nx_dram``, data of the NX
 * @NEURON_TPB_PART_Q7_IRAM: ``q7_iram``, code of each Q7
 * @NEURON_TPB_PART_Q7_DRAM: ``q7_dram``, data of each Q7
 * @NEURON_TPB_PART_CAM: ``cam``, the hardware decoder's CAM
 * @NEURON_TPB_PART_TABLE: ``table``, its profile table
 * @NEURON_TPB_PARTS: the number of parts
 */
enum neuron_tpb_part {
	NEURON_TPB_PART_NX_IRAM,
	NEURON_TPB_PART_NX_DRAM,
	NEURON_TPB_PART_Q7_IRAM,
	NEURON_TPB_PART_Q7_DRAM,
	NEURON_TPB_PART_CAM,
	NEURON_TPB_PART_TABLE,
	NEURON_TPB_PARTS,
};

/**
 * enum neuron_tpb_reason - the rule that refused a call
 * @NEURON_TPB_WHY_NONE: the errno says all that is known
 * @NEURON_TPB_WHY_STRUCT_SIZE: ``EINVAL``; ``hdr.size`` is below the struct's first version
 * @NEURON_TPB_WHY_FLAGS: ``EINVAL``; an unknown flag, or flags that exclude each other
 * @NEURON_TPB_WHY_RESERVED: ``EINVAL``; a reserved field, or one that the flags leave unused, is
 *	not zero
 * @NEURON_TPB_WHY_ENGINE: ``EINVAL``; no such engine
 * @NEURON_TPB_WHY_INDEX: ``EINVAL``; no such semaphore, window, register, slot, buffer or Q7
 * @NEURON_TPB_WHY_VALUE: ``EINVAL``; a value does not fit its field
 * @NEURON_TPB_WHY_COUNT: ``EINVAL``; a count or size is zero or above its limit
 * @NEURON_TPB_WHY_ALIGNMENT: ``EINVAL``; an address, offset or length is misaligned
 * @NEURON_TPB_WHY_RANGE: ``EINVAL``; the range runs past the end of the memory or address space
 * @NEURON_TPB_WHY_DUPLICATE: ``EINVAL``; a batch names one window twice
 * @NEURON_TPB_WHY_SET_NAME: ``EINVAL``; not a valid name for a firmware set
 * @NEURON_TPB_WHY_WINDOW_SIZE: ``EINVAL``; a window is a power of two from 1 MiB to 512 GiB
 * @NEURON_TPB_WHY_WINDOW_FIXED: ``EINVAL``; this window has another, fixed address or size
 * @NEURON_TPB_WHY_RING_POSITION: ``EINVAL``; the reader gave back slots that it never had
 * @NEURON_TPB_WHY_GENERATION: ``EOPNOTSUPP``; this generation lacks the feature
 * @NEURON_TPB_WHY_NOT_ON_ENGINE: ``EOPNOTSUPP``; this engine lacks the feature
 * @NEURON_TPB_WHY_UNPROVED: ``EOPNOTSUPP``; the hardware that is needed did not prove itself
 * @NEURON_TPB_WHY_NOT_OWNER: ``EBADF``; the file is an observer
 * @NEURON_TPB_WHY_PRIVILEGE: ``EPERM``; the file is not privileged
 * @NEURON_TPB_WHY_LOCKDOWN: ``EPERM``; the kernel is locked down
 * @NEURON_TPB_WHY_REACH: ``EACCES``; not the core's own SBUF, EVT_SEM or HBM buffers
 * @NEURON_TPB_WHY_OVERLAP: ``EADDRINUSE``; the window overlaps another of the same requester
 * @NEURON_TPB_WHY_BLOB_MISSING: ``ENOENT``; no such firmware file
 * @NEURON_TPB_WHY_BLOB_OVERSIZE: ``EFBIG``; the blob is larger than its memory
 * @NEURON_TPB_WHY_BLOB_EMPTY: ``ENOEXEC``; the blob is empty, or its file gives no bytes (it is
 *	not a regular file, or it is compressed and does not unpack into the memory's size)
 * @NEURON_TPB_WHY_BLOB_RAGGED: ``ENOEXEC``; the blob ends inside a CAM slot or table record
 * @NEURON_TPB_WHY_BLOB_UNREADABLE: ``ENOEXEC``; the firmware loader could not read the file
 * @NEURON_TPB_WHY_NO_SENTINEL: ``ENOEXEC``; the DRAM image does not start with the boot sentinel
 * @NEURON_TPB_WHY_NO_FIRMWARE: ``ENODATA``; nothing is loaded that could be released
 * @NEURON_TPB_WHY_STALLED: ``ENODATA``; the processor has not been released
 * @NEURON_TPB_WHY_NEVER_STARTED: ``ENODATA``; there is no program to resume
 * @NEURON_TPB_WHY_NO_RING: ``ENODATA``; the file has no ring
 * @NEURON_TPB_WHY_RELEASED: ``EBUSY``; the processor has been released, and only a reset undoes it
 * @NEURON_TPB_WHY_RUNNING: ``EBUSY``; the engine is running a program
 * @NEURON_TPB_WHY_RING_EXISTS: ``EEXIST``; the file has a ring of another size
 * @NEURON_TPB_WHY_OBSERVERS: ``ENOSPC``; this user has the most observers' rings that a core allows
 * @NEURON_TPB_WHY_HBM_FULL: ``ENOSPC``; the core's share of HBM has no such block free
 * @NEURON_TPB_WHY_HBM_BUFFERS: ``ENOSPC``; the fence has too few entries left for this import
 * @NEURON_TPB_WHY_HUNG: ``EIO``; firmware did not answer, and the core needs a reset
 * @NEURON_TPB_WHY_SENTINEL_LOST: ``EIO``; bring-up wrote a boot sentinel and did not read it back
 * @NEURON_TPB_WHY_RESET_FAILED: ``EIO``; the core did not come out of its reset
 * @NEURON_TPB_WHY_BLOB_ELF: ``ENOEXEC``; the blob is an ELF file, not a raw image
 * @NEURON_TPB_WHY_WINDOW_HIDDEN: ``EINVAL``; the window takes in the MiB at 0 or at 0x04000000,
 *	where a processor sees its own memories and registers instead
 * @NEURON_TPB_WHY_TARGET_SIZE: ``EACCES``; the target is smaller than the window's fixed size
 * @NEURON_TPB_WHY_MEMLOCK: ``ENOMEM``; the ring or the pinned memory would take its user past
 *	``RLIMIT_MEMLOCK``
 * @NEURON_TPB_WHY_USER_MEMORY: ``EFAULT``; the caller's memory is not mapped, does not allow the
 *	access, or cannot be pinned
 * @NEURON_TPB_WHY_READ_ONLY: ``EINVAL``; the destination was registered as read-only
 * @NEURON_TPB_WHY_COPY_ENDS: ``EINVAL``; no end of the operation is on the chip
 * @NEURON_TPB_WHY_COPY_OVERLAP: ``EINVAL``; the source and the destination overlap
 * @NEURON_TPB_WHY_QUEUE_FULL: ``ENOSPC``; the claim has too many operations queued
 * @NEURON_TPB_WHY_COPY_FAILED: ``EIO``; the DMA engine hung or aborted, and the core needs a reset
 * @NEURON_TPB_WHY_CANCELED: ``ECANCELED``; the owner has reset the core
 * @NEURON_TPB_WHY_REVOKED: ``ESTALE``; the claim that exported the buffer has ended
 * @NEURON_TPB_WHY_NOT_EXPORTED: ``EINVAL``; the descriptor is not a dma-buf of this driver
 * @NEURON_TPB_WHY_OTHER_CHIP: ``EXDEV``; the buffer was exported on another chip
 * @NEURON_TPB_WHY_IN_REACH: ``EEXIST``; the buffer is the claim's own, or is imported already
 * @NEURON_TPB_WHY_UNFENCED: ``EPERM``; on a core without a fence, a module needs privilege
 * @NEURON_TPB_REASONS: the number of reasons; later drivers may know more
 */
enum neuron_tpb_reason {
	NEURON_TPB_WHY_NONE,
	NEURON_TPB_WHY_STRUCT_SIZE,
	NEURON_TPB_WHY_FLAGS,
	NEURON_TPB_WHY_RESERVED,
	NEURON_TPB_WHY_ENGINE,
	NEURON_TPB_WHY_INDEX,
	NEURON_TPB_WHY_VALUE,
	NEURON_TPB_WHY_COUNT,
	NEURON_TPB_WHY_ALIGNMENT,
	NEURON_TPB_WHY_RANGE,
	NEURON_TPB_WHY_DUPLICATE,
	NEURON_TPB_WHY_SET_NAME,
	NEURON_TPB_WHY_WINDOW_SIZE,
	NEURON_TPB_WHY_WINDOW_FIXED,
	NEURON_TPB_WHY_RING_POSITION,
	NEURON_TPB_WHY_GENERATION,
	NEURON_TPB_WHY_NOT_ON_ENGINE,
	NEURON_TPB_WHY_UNPROVED,
	NEURON_TPB_WHY_NOT_OWNER,
	NEURON_TPB_WHY_PRIVILEGE,
	NEURON_TPB_WHY_LOCKDOWN,
	NEURON_TPB_WHY_REACH,
	NEURON_TPB_WHY_OVERLAP,
	NEURON_TPB_WHY_BLOB_MISSING,
	NEURON_TPB_WHY_BLOB_OVERSIZE,
	NEURON_TPB_WHY_BLOB_EMPTY,
	NEURON_TPB_WHY_BLOB_RAGGED,
	NEURON_TPB_WHY_BLOB_UNREADABLE,
	NEURON_TPB_WHY_NO_SENTINEL,
	NEURON_TPB_WHY_NO_FIRMWARE,
	NEURON_TPB_WHY_STALLED,
	NEURON_TPB_WHY_NEVER_STARTED,
	NEURON_TPB_WHY_NO_RING,
	NEURON_TPB_WHY_RELEASED,
	NEURON_TPB_WHY_RUNNING,
	NEURON_TPB_WHY_RING_EXISTS,
	NEURON_TPB_WHY_OBSERVERS,
	NEURON_TPB_WHY_HBM_FULL,
	NEURON_TPB_WHY_HBM_BUFFERS,
	NEURON_TPB_WHY_HUNG,
	NEURON_TPB_WHY_SENTINEL_LOST,
	NEURON_TPB_WHY_RESET_FAILED,
	NEURON_TPB_WHY_BLOB_ELF,
	NEURON_TPB_WHY_WINDOW_HIDDEN,
	NEURON_TPB_WHY_TARGET_SIZE,
	NEURON_TPB_WHY_MEMLOCK,
	NEURON_TPB_WHY_USER_MEMORY,
	NEURON_TPB_WHY_READ_ONLY,
	NEURON_TPB_WHY_COPY_ENDS,
	NEURON_TPB_WHY_COPY_OVERLAP,
	NEURON_TPB_WHY_QUEUE_FULL,
	NEURON_TPB_WHY_COPY_FAILED,
	NEURON_TPB_WHY_CANCELED,
	NEURON_TPB_WHY_REVOKED,
	NEURON_TPB_WHY_NOT_EXPORTED,
	NEURON_TPB_WHY_OTHER_CHIP,
	NEURON_TPB_WHY_IN_REACH,
	NEURON_TPB_WHY_UNFENCED,
	NEURON_TPB_REASONS,
};

/**
 * struct neuron_tpb_why - where and why a call failed
 * @reason: an &enum neuron_tpb_reason
 * @engine: the engine concerned, or ``NEURON_TPB_NONE``
 * @part: the blob concerned, or ``NEURON_TPB_NONE``
 * @item: the position of the refused item in a batch
 * @other: with ``NEURON_TPB_WHY_OVERLAP``, the index of the window that is in the way
 */
struct neuron_tpb_why {
	__u16 reason;
	__u8 engine;
	__u8 part;
	__u16 item;
	__u16 other;
};

/**
 * struct neuron_tpb_hdr - the start of every argument
 * @size: the size of the whole argument
 * @flags: flags of the call; unknown ones are refused
 * @why: ignored on input; filled in when the call fails
 */
struct neuron_tpb_hdr {
	__u32 size;
	__u32 flags;
	struct neuron_tpb_why why;
};

#define NEURON_TPB_IOCTL(nr) _IO(0xe7, nr)

/* Features; a call that needs a missing one fails with EOPNOTSUPP */
#define NEURON_TPB_FEATURE_CAM		(1U << 0) /* CAM, profile table and search vector */
#define NEURON_TPB_FEATURE_FREE_WINDOWS (1U << 1) /* any address, size and requester */
#define NEURON_TPB_FEATURE_Q7_CONTROL	(1U << 2) /* release by mask, start, run states */
#define NEURON_TPB_FEATURE_RUN_CONTROL	(1U << 3) /* start address, halt, PC */
#define NEURON_TPB_FEATURE_BREAKPOINTS	(1U << 4)
#define NEURON_TPB_FEATURE_REGISTERS	(1U << 5) /* lr, tensor_replace, interrupts, timestamp */
#define NEURON_TPB_FEATURE_ATOMICS	(1U << 6)
#define NEURON_TPB_FEATURE_HBM		(1U << 7) /* BAR4 covers the core's share */

/**
 * enum neuron_tpb_state - what a core is doing
 * @NEURON_TPB_STATE_UNKNOWN: as it was found; a claim will reset it
 * @NEURON_TPB_STATE_RESETTING: waiting for its reset, or in it
 * @NEURON_TPB_STATE_UNSCRUBBED: reset with its device; a claim will scrub it
 * @NEURON_TPB_STATE_SCRUBBING: being cleaned
 * @NEURON_TPB_STATE_READY: clean and free
 * @NEURON_TPB_STATE_CLAIMED: in use
 * @NEURON_TPB_STATE_FAILED: the last reset failed; a claim will try again
 * @NEURON_TPB_STATE_OFFLINE: the device is suspended or recovering from an error
 * @NEURON_TPB_STATE_GONE: the device has been removed or has failed for good
 */
enum neuron_tpb_state {
	NEURON_TPB_STATE_UNKNOWN,
	NEURON_TPB_STATE_RESETTING,
	NEURON_TPB_STATE_UNSCRUBBED,
	NEURON_TPB_STATE_SCRUBBING,
	NEURON_TPB_STATE_READY,
	NEURON_TPB_STATE_CLAIMED,
	NEURON_TPB_STATE_FAILED,
	NEURON_TPB_STATE_OFFLINE,
	NEURON_TPB_STATE_GONE,
};

/**
 * enum neuron_tpb_event_mode - how the driver hears of notifications
 * @NEURON_TPB_EVENTS_UNAVAILABLE: they do not, or the core has not been claimed yet
 * @NEURON_TPB_EVENTS_POLL: the driver polls the hardware's queue while a ring listens
 * @NEURON_TPB_EVENTS_MSIX: by interrupt
 */
enum neuron_tpb_event_mode {
	NEURON_TPB_EVENTS_UNAVAILABLE,
	NEURON_TPB_EVENTS_POLL,
	NEURON_TPB_EVENTS_MSIX,
};

/**
 * enum neuron_tpb_fence_state - whether the guards hold the core to its reach
 * @NEURON_TPB_FENCE_UNAVAILABLE: they are not proved, or the core has not been claimed yet
 * @NEURON_TPB_FENCE_OFF: the owner switched the fence off, or it would block notifications
 * @NEURON_TPB_FENCE_ON: they do, during each claim
 */
enum neuron_tpb_fence_state {
	NEURON_TPB_FENCE_UNAVAILABLE,
	NEURON_TPB_FENCE_OFF,
	NEURON_TPB_FENCE_ON,
};

/**
 * enum neuron_tpb_proof - an assumption that the driver tests before a core's first claim
 * @NEURON_TPB_PROOF_ROUTING: the notification routes are where expected, and are this core's
 * @NEURON_TPB_PROOF_QUEUE: records arrive in host memory
 * @NEURON_TPB_PROOF_LEAF: the leaf interrupt controller is where expected, and is this core's
 * @NEURON_TPB_PROOF_ROOT: the root interrupt controller shows its signature
 * @NEURON_TPB_PROOF_VECTOR: an MSI-X vector fires; untested if the device offers none
 * @NEURON_TPB_PROOF_REMAPPER: the guards show their signature
 * @NEURON_TPB_PROOF_FENCE: records still arrive while the fence is up
 * @NEURON_TPB_PROOF_DMA: the core's DMA engine copies from host memory and from HBM. If not, the
 *	rest stay untested. Where one of these is not confirmed, the CPU makes the copies
 * @NEURON_TPB_PROOF_DMA_SBUF: it writes and reads SBUF, at any alignment
 * @NEURON_TPB_PROOF_DMA_DRAM: it writes and reads the processors' DRAM
 * @NEURON_TPB_PROOF_DMA_IRAM: likewise their IRAM
 * @NEURON_TPB_PROOF_DMA_TABLES: likewise the CAMs and tables; untested if there are none
 * @NEURON_TPB_PROOF_DMA_SEMAPHORE: it adds to a semaphore, and that gives a record
 * @NEURON_TPB_PROOFS: the number of proofs
 */
enum neuron_tpb_proof {
	NEURON_TPB_PROOF_ROUTING,
	NEURON_TPB_PROOF_QUEUE,
	NEURON_TPB_PROOF_LEAF,
	NEURON_TPB_PROOF_ROOT,
	NEURON_TPB_PROOF_VECTOR,
	NEURON_TPB_PROOF_REMAPPER,
	NEURON_TPB_PROOF_FENCE,
	NEURON_TPB_PROOF_DMA,
	NEURON_TPB_PROOF_DMA_SBUF,
	NEURON_TPB_PROOF_DMA_DRAM,
	NEURON_TPB_PROOF_DMA_IRAM,
	NEURON_TPB_PROOF_DMA_TABLES,
	NEURON_TPB_PROOF_DMA_SEMAPHORE,
	NEURON_TPB_PROOFS,
};

/**
 * enum neuron_tpb_verdict - the outcome of a proof
 * @NEURON_TPB_UNTESTED: not tried yet, or something that it depends on is missing
 * @NEURON_TPB_CONFIRMED: this machine behaves as assumed
 * @NEURON_TPB_REFUTED: it does not
 */
enum neuron_tpb_verdict {
	NEURON_TPB_UNTESTED,
	NEURON_TPB_CONFIRMED,
	NEURON_TPB_REFUTED,
};

#define NEURON_TPB_ACCESS_OWNER	     (1U << 0)
#define NEURON_TPB_ACCESS_INSPECTOR  (1U << 1)
#define NEURON_TPB_ACCESS_PRIVILEGED (1U << 2)

/**
 * struct neuron_tpb_info - ioctl(NEURON_TPB_GET_INFO): describe the core; anyone
 * @hdr: no flags. All other fields are output, and no register is touched
 * @abi_version: ``NEURON_TPB_ABI_VERSION`` of the driver
 * @arch: an &enum neuron_tpb_arch
 * @features: ``NEURON_TPB_FEATURE_*``
 * @access: ``NEURON_TPB_ACCESS_*``: what this file is
 * @device: the device's number in the node's name
 * @core: the core's number in the node's name
 * @cores: how many cores the device has
 * @pci_id: PCI device id
 * @pci_name: PCI address, as in sysfs
 * @serial: the chip's serial number, or 0 while its firmware has not given one
 * @sbuf_addr: SoC address of the core's SBUF
 * @evt_sem_addr: SoC address of its events and semaphores
 * @hbm_addr: SoC address of its share of HBM
 * @hbm_size: size of that share
 * @engine_addr: SoC address of each engine's block
 * @sbuf_size: size of SBUF: 128 partitions at equal distances
 * @sbuf_partition_size: usable bytes at the start of each partition
 * @part_size: size of the memory behind each &enum neuron_tpb_part, or 0
 * @windows: translation windows of each engine
 * @csrs: registers that ``NEURON_TPB_CSR_DESCRIBE`` knows
 * @hbm_buffers: how many the present claim has, imports too; 0 unless the file is an inspector
 * @state: an &enum neuron_tpb_state
 * @event_mode: an &enum neuron_tpb_event_mode
 * @fence: an &enum neuron_tpb_fence_state
 * @owner_pid: the process that opened the claim, in the caller's PID namespace, or 0. It may have
 *	passed the file on and exited
 * @owner_uid: its effective uid, or ~0 if the core has no owner
 * @proofs: an &enum neuron_tpb_verdict for each &enum neuron_tpb_proof
 */
struct neuron_tpb_info {
	struct neuron_tpb_hdr hdr;
	__u32 abi_version;
	__u32 arch;
	__u32 features;
	__u32 access;
	__u32 device;
	__u32 core;
	__u32 cores;
	__u32 pci_id;
	char pci_name[24];
	__aligned_u64 serial;
	__aligned_u64 sbuf_addr;
	__aligned_u64 evt_sem_addr;
	__aligned_u64 hbm_addr;
	__aligned_u64 hbm_size;
	__aligned_u64 engine_addr[5];
	__u32 sbuf_size;
	__u32 sbuf_partition_size;
	__u32 part_size[6];
	__u32 windows;
	__u32 csrs;
	__u32 hbm_buffers;
	__u32 state;
	__u32 event_mode;
	__u32 fence;
	__u32 owner_pid;
	__u32 owner_uid;
	__u8 proofs[16];
};

#define NEURON_TPB_GET_INFO NEURON_TPB_IOCTL(0x00)

/**
 * struct neuron_tpb_reset - ioctl(NEURON_TPB_RESET): reset and scrub the core, and keep it; owner
 * @hdr: no flags
 *
 * The ring, the mappings, the HBM buffers with their contents and the fence's setting stay. Other
 * calls wait meanwhile. After ``EAGAIN`` or ``EINTR`` the reset goes on, and the same call again
 * waits for it, unless the core has been written to since it finished, by a call or through a
 * mapping of SBUF or EVT_SEM. A reset that fails ends the claim.
 *
 * Copies that have not ended are canceled. Registered memory stays.
 */
struct neuron_tpb_reset {
	struct neuron_tpb_hdr hdr;
};

#define NEURON_TPB_RESET NEURON_TPB_IOCTL(0x01)

/**
 * struct neuron_tpb_blob - bytes in the caller's memory
 * @data: their address
 * @size: their number; an image that ends inside a word is padded with zeros
 */
struct neuron_tpb_blob {
	__aligned_u64 data;
	__aligned_u64 size;
};

/* Flags of NEURON_TPB_LOAD, NEURON_TPB_CAM_LOAD and NEURON_TPB_BRING_UP */
#define NEURON_TPB_FROM_MEMORY	  (1U << 0) /* blobs instead of a named set; privileged */
#define NEURON_TPB_LOAD_NX	  (1U << 1)
#define NEURON_TPB_LOAD_Q7	  (1U << 2)
#define NEURON_TPB_CAM_HW_DECODE  (1U << 3)
#define NEURON_TPB_UP_NO_Q7	  (1U << 4)
#define NEURON_TPB_UP_NO_CAM	  (1U << 5)
#define NEURON_TPB_UP_NO_SENTINEL (1U << 6)

/**
 * struct neuron_tpb_load - ioctl(NEURON_TPB_LOAD): load firmware into a stalled engine; owner
 * @hdr: ``NEURON_TPB_FROM_MEMORY``; ``NEURON_TPB_LOAD_NX``, ``NEURON_TPB_LOAD_Q7`` or both. With
 *	neither, each pair of IRAM and DRAM images that the source has is loaded
 * @engine: an &enum neuron_tpb_engine
 * @cache_block_size: for NX firmware, a power of two from 1024 to 16384 (privileged, and needs
 *	``NEURON_TPB_FEATURE_REGISTERS``), or 0 for 8192
 * @set: name of the firmware set: letters, digits and ``._+-``, with no dot at the start or after
 *	a dot, ended by NUL. Empty means ``default``; it must be empty with blobs
 * @blobs: with ``NEURON_TPB_FROM_MEMORY``, the four images by &enum neuron_tpb_part; a pair
 *	that the flags leave out is ignored
 * @loaded: output: bit *n* is set if part *n* was loaded
 * @reserved: zero
 *
 * Each memory then holds its image, padded with zeros; all Q7s get the same pair. The Q7s can be
 * loaded after the NX has been released, where ``NEURON_TPB_FEATURE_Q7_CONTROL`` is present.
 */
struct neuron_tpb_load {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 cache_block_size;
	char set[64];
	struct neuron_tpb_blob blobs[4];
	__u32 loaded;
	__u32 reserved;
};

#define NEURON_TPB_LOAD NEURON_TPB_IOCTL(0x02)

/**
 * struct neuron_tpb_cam_load - ioctl(NEURON_TPB_CAM_LOAD): load a stalled engine's CAM; owner
 * @hdr: ``NEURON_TPB_FROM_MEMORY``; ``NEURON_TPB_CAM_HW_DECODE`` lets the hardware decoder feed the
 *	engine, which otherwise decodes in firmware
 * @engine: an &enum neuron_tpb_engine
 * @reserved: zero
 * @set: as in &struct neuron_tpb_load
 * @cam: with ``NEURON_TPB_FROM_MEMORY``, slots of four words: opcode, mask, enable, 0
 * @table: likewise, the profile table: a record for each slot
 */
struct neuron_tpb_cam_load {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 reserved;
	char set[64];
	struct neuron_tpb_blob cam;
	struct neuron_tpb_blob table;
};

#define NEURON_TPB_CAM_LOAD NEURON_TPB_IOCTL(0x03)

#define NEURON_TPB_RELEASE_NX_ONLY  (1U << 0)
#define NEURON_TPB_RELEASE_START_Q7 (1U << 1) /* then ring q7.start_ctrl; privileged */

/**
 * struct neuron_tpb_release - ioctl(NEURON_TPB_RELEASE): let loaded firmware run; owner
 * @hdr: ``NEURON_TPB_RELEASE_*``
 * @engine: an &enum neuron_tpb_engine
 * @q7_mask: the Q7s to release, or 0 for all if they are loaded
 *
 * Releases the NX if it is loaded and stalled, then the Q7s, and answers the boot sentinel of each
 * image that has one. Call again for more Q7s, or only to ring their start. Without
 * ``NEURON_TPB_FEATURE_Q7_CONTROL`` all Q7s leave their stall with the NX, which must be loaded.
 */
struct neuron_tpb_release {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 q7_mask;
};

#define NEURON_TPB_RELEASE NEURON_TPB_IOCTL(0x04)

/**
 * struct neuron_tpb_bring_up - ioctl(NEURON_TPB_BRING_UP): load and release engines; owner
 * @hdr: ``NEURON_TPB_FROM_MEMORY``; ``NEURON_TPB_UP_NO_Q7`` and ``NEURON_TPB_UP_NO_CAM`` leave
 *	those parts out; ``NEURON_TPB_UP_NO_SENTINEL`` accepts images without the boot sentinel
 * @engines: bit *n* selects engine *n*; 0 selects all
 * @hw_decode: likewise, the engines that the hardware decoder shall feed
 * @cache_block_size: as in &struct neuron_tpb_load
 * @reserved: zero
 * @set: as in &struct neuron_tpb_load
 * @blobs: with ``NEURON_TPB_FROM_MEMORY``, the address of an array of &struct neuron_tpb_blob
 *	with the dimensions ``[NEURON_TPB_ENGINES][NEURON_TPB_PARTS]``; unneeded ones are ignored
 *
 * Reads and checks every blob, then takes the engines in the order POOL, ACT, DVE, PE, SP: NX
 * firmware, Q7 firmware, CAM, release, sentinel. ``hdr.why`` names the engine and part that failed.
 */
struct neuron_tpb_bring_up {
	struct neuron_tpb_hdr hdr;
	__u32 engines;
	__u32 hw_decode;
	__u32 cache_block_size;
	__u32 reserved;
	char set[64];
	__aligned_u64 blobs;
};

#define NEURON_TPB_BRING_UP NEURON_TPB_IOCTL(0x05)

/**
 * enum neuron_tpb_requester - whose accesses a window translates
 * @NEURON_TPB_FOR_ALL: the NX and the Q7s
 * @NEURON_TPB_FOR_NX: the NX
 * @NEURON_TPB_FOR_Q7S: all Q7s
 * @NEURON_TPB_FOR_ONE_Q7: the Q7 named in the window
 */
enum neuron_tpb_requester {
	NEURON_TPB_FOR_ALL,
	NEURON_TPB_FOR_NX,
	NEURON_TPB_FOR_Q7S,
	NEURON_TPB_FOR_ONE_Q7,
};

#define NEURON_TPB_WINDOW_CLEAR (1U << 0) /* then only the index may be set */

/**
 * struct neuron_tpb_window - a translation from a processor's addresses to SoC addresses
 * @index: which of the engine's windows
 * @flags: ``NEURON_TPB_WINDOW_CLEAR``
 * @requester: an &enum neuron_tpb_requester
 * @q7: with ``NEURON_TPB_FOR_ONE_Q7``, which one
 * @size_mib: size in MiB, a power of two
 * @at: the processor's address, aligned to the size and below 2^40
 * @target: the SoC address, aligned to the size; the whole range must be in the claim's reach
 *
 * Without ``NEURON_TPB_FEATURE_FREE_WINDOWS`` each window is for all and has a fixed place, which
 * zero in both @at and @size_mib also selects. Window *k* up to 7 is 16 MiB at 0x04000000 +
 * *k* * 16 MiB; 8 and 9 are 64 MiB at 0x80000000 and 0x84000000; 10, for instruction fetch, is
 * taken to be 16 MiB at 0. A cleared one points at the core's SBUF.
 */
struct neuron_tpb_window {
	__u8 index;
	__u8 flags;
	__u8 requester;
	__u8 q7;
	__u32 size_mib;
	__aligned_u64 at;
	__aligned_u64 target;
};

/**
 * struct neuron_tpb_window_set - ioctl(NEURON_TPB_WINDOW_SET): program or clear windows; owner
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine
 * @count: 1 to ``NEURON_TPB_MAX_WINDOWS``
 * @windows: address of that many &struct neuron_tpb_window
 *
 * All or nothing, at any time. Overlap is judged on the result, among the windows that the host has
 * programmed: the driver does not know those that firmware takes for itself.
 */
struct neuron_tpb_window_set {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 count;
	__aligned_u64 windows;
};

#define NEURON_TPB_WINDOW_SET NEURON_TPB_IOCTL(0x06)

/**
 * enum neuron_tpb_sem_code - an operation on a semaphore or an event
 * @NEURON_TPB_SEM_GET: read a semaphore into the value
 * @NEURON_TPB_SEM_SET: set it to the value
 * @NEURON_TPB_SEM_INC: add the value, modulo 2^32
 * @NEURON_TPB_SEM_DEC: subtract the value, modulo 2^32
 * @NEURON_TPB_EVENT_GET: read an event into the value
 * @NEURON_TPB_EVENT_SET: set it to the value, 0 or 1
 */
enum neuron_tpb_sem_code {
	NEURON_TPB_SEM_GET,
	NEURON_TPB_SEM_SET,
	NEURON_TPB_SEM_INC,
	NEURON_TPB_SEM_DEC,
	NEURON_TPB_EVENT_GET,
	NEURON_TPB_EVENT_SET,
};

/**
 * struct neuron_tpb_sem_op - one operation
 * @code: an &enum neuron_tpb_sem_code
 * @index: below ``NEURON_TPB_SEMAPHORES``
 * @value: the operand, or output of a read
 */
struct neuron_tpb_sem_op {
	__u16 code;
	__u16 index;
	__u32 value;
};

/**
 * struct neuron_tpb_sem - ioctl(NEURON_TPB_SEM): operate on one semaphore or event; owner
 * @hdr: no flags
 * @op: the operation
 */
struct neuron_tpb_sem {
	struct neuron_tpb_hdr hdr;
	struct neuron_tpb_sem_op op;
};

#define NEURON_TPB_SEM NEURON_TPB_IOCTL(0x07)

/**
 * struct neuron_tpb_sem_batch - ioctl(NEURON_TPB_SEM_BATCH): many, in order, all or nothing; owner
 * @hdr: no flags
 * @count: 1 to ``NEURON_TPB_MAX_SEM_OPS``
 * @reserved: zero
 * @ops: address of that many &struct neuron_tpb_sem_op; written only if one of them reads
 */
struct neuron_tpb_sem_batch {
	struct neuron_tpb_hdr hdr;
	__u32 count;
	__u32 reserved;
	__aligned_u64 ops;
};

#define NEURON_TPB_SEM_BATCH NEURON_TPB_IOCTL(0x08)

/**
 * struct neuron_tpb_sem_wait - ioctl(NEURON_TPB_SEM_WAIT): wait until a semaphore is high; owner
 * @hdr: no flags
 * @index: below ``NEURON_TPB_SEMAPHORES``
 * @value: wait until the semaphore is at least this, unsigned; output: the value seen
 * @timeout_ns: how long, or ``NEURON_TPB_FOREVER``
 * @spin_ns: as in &struct neuron_tpb_ring_advance
 *
 * Takes nothing from the ring and needs none.
 */
struct neuron_tpb_sem_wait {
	struct neuron_tpb_hdr hdr;
	__u32 index;
	__u32 value;
	__aligned_u64 timeout_ns;
	__aligned_u64 spin_ns;
};

#define NEURON_TPB_SEM_WAIT NEURON_TPB_IOCTL(0x09)

/**
 * enum neuron_tpb_record_type - what a record tells
 * @NEURON_TPB_RECORD_SEM: semaphore ``index`` changed to ``hw.value``
 * @NEURON_TPB_RECORD_EVENT: event ``index`` changed to ``hw.value``
 * @NEURON_TPB_RECORD_NOTIFY: a program ran an explicit notification; ``index`` is the low 20 bits
 *	of its PC in instructions, ``hw.detail`` its debug hint, ``hw.value`` the second word
 * @NEURON_TPB_RECORD_INSTRUCTION_START: an instruction started; fields likewise
 * @NEURON_TPB_RECORD_INSTRUCTION_END: an instruction ended; fields likewise
 * @NEURON_TPB_RECORD_ERROR: the core reports error ``index``, with ``hw.detail`` and ``hw.value``
 * @NEURON_TPB_RECORD_OTHER: a DMA, interrupt or activity notification of hardware type ``index``
 * @NEURON_TPB_RECORD_GARBAGE: the device gave a record or pointer that means nothing, in ``hw.raw``
 * @NEURON_TPB_RECORD_DENY: guard ``index`` denied accesses; the hardware tells no address
 * @NEURON_TPB_RECORD_STOP: an engine's program stopped; ``index`` is an &enum neuron_tpb_run
 * @NEURON_TPB_RECORD_RESET: the owner resets the core
 * @NEURON_TPB_RECORD_END: the claim or the device ended; ``index`` is an &enum neuron_tpb_end
 * @NEURON_TPB_RECORD_LOST: records are missing here
 * @NEURON_TPB_RECORD_COPY: a call that was queued with ``NEURON_TPB_COPY_RECORD`` has ended
 */
enum neuron_tpb_record_type {
	NEURON_TPB_RECORD_SEM = 1,
	NEURON_TPB_RECORD_EVENT,
	NEURON_TPB_RECORD_NOTIFY,
	NEURON_TPB_RECORD_INSTRUCTION_START,
	NEURON_TPB_RECORD_INSTRUCTION_END,
	NEURON_TPB_RECORD_ERROR,
	NEURON_TPB_RECORD_OTHER,
	NEURON_TPB_RECORD_GARBAGE,
	NEURON_TPB_RECORD_DENY,
	NEURON_TPB_RECORD_STOP,
	NEURON_TPB_RECORD_RESET,
	NEURON_TPB_RECORD_END,
	NEURON_TPB_RECORD_LOST,
	NEURON_TPB_RECORD_COPY,
};

/**
 * enum neuron_tpb_end - why a claim ended
 * @NEURON_TPB_END_CLOSED: the owner closed its file
 * @NEURON_TPB_END_RESET: a function reset, a failed reset, or a hung copy of a revoked import
 * @NEURON_TPB_END_ERROR: a PCI error, or the device stopped answering
 * @NEURON_TPB_END_SUSPEND: the system is suspending
 * @NEURON_TPB_END_REMOVED: the device is gone; observers hang up too
 */
enum neuron_tpb_end {
	NEURON_TPB_END_CLOSED,
	NEURON_TPB_END_RESET,
	NEURON_TPB_END_ERROR,
	NEURON_TPB_END_SUSPEND,
	NEURON_TPB_END_REMOVED,
};

#define NEURON_TPB_RECORD_REPEATED (1U << 0) /* EVENT: it had this value already */
#define NEURON_TPB_RECORD_HARDWARE (1U << 1) /* LOST: its queue was full, and counts no drops */

/**
 * struct neuron_tpb_record - one slot of a ring; unused fields are zero
 * @seq: counts from 0 for each ring. Records that the ring dropped use up their numbers, and the
 *	record that reports them has the first of these
 * @host_ns: ``CLOCK_MONOTONIC`` when the driver began to collect it; a batch shares one
 * @device_time: the hardware's timestamp, nominally in picoseconds, or 0 if it gave none
 * @type: an &enum neuron_tpb_record_type; skip unknown ones
 * @engine: the source, or ``NEURON_TPB_NONE``: the host and the Q7s' stores have none
 * @flags: ``NEURON_TPB_RECORD_REPEATED``, ``NEURON_TPB_RECORD_HARDWARE``
 * @index: depends on @type
 * @hw: for the types up to ``NEURON_TPB_RECORD_GARBAGE``
 * @hw.value: depends on @type
 * @hw.detail: depends on @type; for semaphores and events, the update mode
 * @hw.raw: the first two words as the hardware wrote them
 * @deny: for ``NEURON_TPB_RECORD_DENY``; all zero if the chip's own firewall denied
 * @deny.reads: reads denied since this guard's last record
 * @deny.writes: writes likewise
 * @deny.total_reads: reads denied by this guard during the claim
 * @deny.total_writes: writes likewise
 * @stop: for ``NEURON_TPB_RECORD_STOP``
 * @stop.pc: the address that firmware saved; 0 without ``NEURON_TPB_FEATURE_RUN_CONTROL``
 * @stop.run_state: the raw register
 * @lost: for ``NEURON_TPB_RECORD_LOST``
 * @lost.count: records that this ring had no room for
 * @copy: for ``NEURON_TPB_RECORD_COPY``
 * @copy.ticket: the call's number
 * @copy.error: 0 if it was carried out in full, or else a positive errno
 * @copy.reason: an &enum neuron_tpb_reason for that error
 * @words: the whole payload
 */
struct neuron_tpb_record {
	__aligned_u64 seq;
	__aligned_u64 host_ns;
	__aligned_u64 device_time;
	__u16 type;
	__u8 engine;
	__u8 flags;
	__u32 index;
	union {
		struct {
			__u32 value;
			__u32 detail;
			__u32 raw[2];
		} hw;
		struct {
			__aligned_u64 reads;
			__aligned_u64 writes;
			__aligned_u64 total_reads;
			__aligned_u64 total_writes;
		} deny;
		struct {
			__aligned_u64 pc;
			__aligned_u64 run_state;
		} stop;
		struct {
			__aligned_u64 count;
		} lost;
		struct {
			__aligned_u64 ticket;
			__u32 error;
			__u32 reason;
		} copy;
		__aligned_u64 words[4];
	};
};

/**
 * struct neuron_tpb_ring - the start of a ring's mapping
 * @head: how many records the driver has written, modulo 2^32. Load it with acquire semantics
 * @tail: how many the reader has given back
 * @records: the number of slots, a power of two. Record *n* is in slot *n* mod @records
 * @offset: where in the mapping slot 0 is
 */
struct neuron_tpb_ring {
	__u32 head;
	__u32 tail;
	__u32 records;
	__u32 offset;
};

/**
 * struct neuron_tpb_ring_setup - ioctl(NEURON_TPB_RING_SETUP): give this file a ring; anyone
 * @hdr: no flags
 * @records: a power of two from ``NEURON_TPB_MIN_RECORDS`` to ``NEURON_TPB_MAX_RECORDS``, or 0 for
 *	the file's present ring or else the default; output: the number in effect
 * @mmap_size: output: bytes to map at ``NEURON_TPB_MMAP_RING``
 *
 * An observer's ring gets the records of each claim that it may inspect. The last 32 slots are kept
 * for denies, stops, resets and the end. ``poll`` reports ``POLLIN`` while head and tail differ.
 *
 * The ring counts against the caller's memory cgroup, and against ``RLIMIT_MEMLOCK`` together with
 * those of the user's other processes, unless the caller has ``CAP_IPC_LOCK``. Up to the default
 * size, the owner's ring is exempt from that limit, and so are ``NEURON_TPB_FREE_RINGS`` rings of
 * observers for each user of a core.
 */
struct neuron_tpb_ring_setup {
	struct neuron_tpb_hdr hdr;
	__u32 records;
	__u32 mmap_size;
};

#define NEURON_TPB_RING_SETUP NEURON_TPB_IOCTL(0x0a)

/**
 * struct neuron_tpb_ring_advance - ioctl(NEURON_TPB_RING_ADVANCE): give slots back, wait; anyone
 * @hdr: no flags
 * @tail: the new tail, from the present tail up to the head
 * @reserved: zero
 * @timeout_ns: how long to wait then for a record, or ``NEURON_TPB_FOREVER``. 0 does not wait and
 *	succeeds on an empty ring too
 * @spin_ns: how much of that time to spend on the CPU, looking for the record, before going to
 *	sleep; at most ``NEURON_TPB_MAX_SPIN_NS`` of it counts
 *
 * The slots are given back even if the wait fails. Once nothing more can come and the ring is
 * empty, a wait fails with ``ENODEV``.
 */
struct neuron_tpb_ring_advance {
	struct neuron_tpb_hdr hdr;
	__u32 tail;
	__u32 reserved;
	__aligned_u64 timeout_ns;
	__aligned_u64 spin_ns;
};

#define NEURON_TPB_RING_ADVANCE NEURON_TPB_IOCTL(0x0b)

#define NEURON_TPB_START_AT    (1U << 0)
#define NEURON_TPB_START_PAUSE (1U << 1) /* set immediate_pause for this run */

/**
 * struct neuron_tpb_start - ioctl(NEURON_TPB_START): start or resume a program; privileged owner
 * @hdr: ``NEURON_TPB_START_AT`` starts at @addr; without it the engine resumes or, lacking
 *	``NEURON_TPB_FEATURE_RUN_CONTROL``, starts where its firmware chooses
 * @engine: an &enum neuron_tpb_engine, released and not running
 * @steps: stop after this many instructions; 0 for no limit
 * @addr: SoC address of an instruction in the claim's reach
 *
 * Sets ``run_state`` to 0, and returns when firmware has acknowledged and, unless it resumes from a
 * pause, has written ``run_state``. After a second without that, the engine counts as hung.
 */
struct neuron_tpb_start {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 steps;
	__aligned_u64 addr;
};

#define NEURON_TPB_START NEURON_TPB_IOCTL(0x0c)

/**
 * struct neuron_tpb_halt - ioctl(NEURON_TPB_HALT): stop a program between instructions; owner
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine, released; one that is not running is left alone
 * @reserved: zero
 *
 * Returns when the engine has stopped. After a second without that, it counts as hung until it
 * does stop. The request is never withdrawn: firmware would not survive that. So if the program
 * ends before firmware has seen the request, it halts the next run instead.
 */
struct neuron_tpb_halt {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 reserved;
};

#define NEURON_TPB_HALT NEURON_TPB_IOCTL(0x0d)

/**
 * enum neuron_tpb_run - where an engine's NX stands
 * @NEURON_TPB_RUN_STALLED: not released
 * @NEURON_TPB_RUN_IDLE: released and never started
 * @NEURON_TPB_RUN_RUNNING: running a program
 * @NEURON_TPB_RUN_PAUSED: the program paused itself
 * @NEURON_TPB_RUN_HALTED: stopped on the host's request
 * @NEURON_TPB_RUN_STOPPED: stopped by a breakpoint, a step, a fault or its end; no register tells
 *	which
 * @NEURON_TPB_RUN_HUNG: firmware did not answer a start or a halt
 */
enum neuron_tpb_run {
	NEURON_TPB_RUN_STALLED,
	NEURON_TPB_RUN_IDLE,
	NEURON_TPB_RUN_RUNNING,
	NEURON_TPB_RUN_PAUSED,
	NEURON_TPB_RUN_HALTED,
	NEURON_TPB_RUN_STOPPED,
	NEURON_TPB_RUN_HUNG,
};

/**
 * struct neuron_tpb_status - ioctl(NEURON_TPB_STATUS): an engine's state; inspector
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine
 * @run: output, like all below but @timeout_ns: an &enum neuron_tpb_run
 * @timeout_ns: first wait this long for a running program to stop; 0 does not wait
 * @pc: start address or saved PC, from ``lr[3]`` and ``lr[4]``
 * @loaded: bit *n* is set if part *n* has been loaded
 * @stall: this and the rest are raw registers, 0 where the engine has none: ``release_run_stall``
 * @start_ctrl: a start that firmware has not taken
 * @run_state: bit 0 is set while a program runs
 * @halt_ctrl: a halt request that firmware has not taken
 * @identity: ``lr[17]``, which stock firmware sets when it has booted
 * @decode_control: ``hw_decode.control``
 * @breakpoint_ctrl: ``hw_decode.breakpoint_ctrl``
 * @q7_stall: a stall bit for each Q7
 * @q7_start_ctrl: ``q7.start_ctrl``
 * @q7_run_state: ``q7.run_state_0`` and on
 */
struct neuron_tpb_status {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 run;
	__aligned_u64 timeout_ns;
	__aligned_u64 pc;
	__u32 loaded;
	__u32 stall;
	__u32 start_ctrl;
	__u32 run_state;
	__u32 halt_ctrl;
	__u32 identity;
	__u32 decode_control;
	__u32 breakpoint_ctrl;
	__u32 q7_stall;
	__u32 q7_start_ctrl;
	__u32 q7_run_state[8];
};

#define NEURON_TPB_STATUS NEURON_TPB_IOCTL(0x0e)

#define NEURON_TPB_BREAK_ADDR0	(1U << 0)
#define NEURON_TPB_BREAK_ADDR1	(1U << 1)
#define NEURON_TPB_BREAK_COUNT0 (1U << 2)
#define NEURON_TPB_BREAK_COUNT1 (1U << 3)

/**
 * struct neuron_tpb_break_set - ioctl(NEURON_TPB_BREAK_SET): arm or disarm breakpoints; owner
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine that is not running
 * @arm: ``NEURON_TPB_BREAK_*`` to arm with the values below, which are zero for the others
 * @disarm: ``NEURON_TPB_BREAK_*`` to disarm; those in neither mask stay as they are
 * @opcode: counter *n* counts instructions whose opcode, under @mask, is this
 * @mask: see @opcode
 * @count: counter *n* stops the program at this many; arming starts it from 0
 * @addr: stop after the instruction at this SoC address
 */
struct neuron_tpb_break_set {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 arm;
	__u32 disarm;
	__u8 opcode[2];
	__u8 mask[2];
	__u32 count[2];
	__aligned_u64 addr[2];
};

#define NEURON_TPB_BREAK_SET NEURON_TPB_IOCTL(0x0f)

#define NEURON_TPB_MEM_Q7 (1U << 0)

/**
 * struct neuron_tpb_mem - ioctl(NEURON_TPB_MEM_READ), inspector, and ioctl(NEURON_TPB_MEM_WRITE),
 *	privileged owner: the DRAM of an NX or a Q7
 * @hdr: ``NEURON_TPB_MEM_Q7`` selects a Q7 instead of the NX
 * @engine: an &enum neuron_tpb_engine
 * @q7: which Q7
 * @offset: into the DRAM, a multiple of 4
 * @length: in bytes, a multiple of 4
 * @data: address of the caller's bytes
 */
struct neuron_tpb_mem {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 q7;
	__u32 offset;
	__u32 length;
	__aligned_u64 data;
};

#define NEURON_TPB_MEM_READ  NEURON_TPB_IOCTL(0x10)
#define NEURON_TPB_MEM_WRITE NEURON_TPB_IOCTL(0x11)

/**
 * struct neuron_tpb_tensor_set - ioctl(NEURON_TPB_TENSOR_SET): a tensor_replace descriptor; owner
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine
 * @index: below 32
 * @step: step sizes x, y, z, w
 * @count: element counts x, y, z, w
 */
struct neuron_tpb_tensor_set {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 index;
	__u16 step[4];
	__u16 count[4];
};

#define NEURON_TPB_TENSOR_SET NEURON_TPB_IOCTL(0x12)

/**
 * struct neuron_tpb_lr_set - ioctl(NEURON_TPB_LR_SET): write an lr register; privileged owner
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine
 * @index: below 60. Loading NX firmware sets 1, 2 and 19, so override those afterwards
 * @value: firmware gives it its meaning
 * @reserved: zero
 */
struct neuron_tpb_lr_set {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 index;
	__u32 value;
	__u32 reserved;
};

#define NEURON_TPB_LR_SET NEURON_TPB_IOCTL(0x13)

#define NEURON_TPB_CONFIG_NX_INTERRUPTS	 (1U << 0)
#define NEURON_TPB_CONFIG_Q7_INTERRUPTS	 (1U << 1)
#define NEURON_TPB_CONFIG_Q7_NOTIFY	 (1U << 2)
#define NEURON_TPB_CONFIG_TIMESTAMP_STEP (1U << 3)
#define NEURON_TPB_CONFIG_CAM_SEARCH	 (1U << 4)

/**
 * struct neuron_tpb_config - ioctl(NEURON_TPB_CONFIG): an engine's settings; owner
 * @hdr: ``NEURON_TPB_CONFIG_*`` selects the fields to apply; the others are zero
 * @engine: an &enum neuron_tpb_engine
 * @nx_interrupts: four enable bits
 * @q7_interrupts: four enable bits for each Q7
 * @q7_notify: the Q7s whose own notifications are routed to the rings; at first all. Their stores
 *	to semaphores notify in any case
 * @timestamp_step: 24 bits, added to the engine's timestamp at each clock
 * @cam_search: the four bytes of an instruction, each below 64, that form the CAM's key; not while
 *	the engine is running
 */
struct neuron_tpb_config {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 nx_interrupts;
	__u32 q7_interrupts;
	__u32 q7_notify;
	__u32 timestamp_step;
	__u8 cam_search[4];
};

#define NEURON_TPB_CONFIG NEURON_TPB_IOCTL(0x14)

/**
 * enum neuron_tpb_atomic_array - an array of atomic registers; only their names are documented
 * @NEURON_TPB_ATOMIC_RDWR: read and write
 * @NEURON_TPB_ATOMIC_INC: increment
 * @NEURON_TPB_ATOMIC_DEC: decrement
 * @NEURON_TPB_ATOMIC_ADD_IF_ZERO: add if zero
 */
enum neuron_tpb_atomic_array {
	NEURON_TPB_ATOMIC_RDWR,
	NEURON_TPB_ATOMIC_INC,
	NEURON_TPB_ATOMIC_DEC,
	NEURON_TPB_ATOMIC_ADD_IF_ZERO,
};

#define NEURON_TPB_ATOMIC_WRITE (1U << 0)

/**
 * struct neuron_tpb_atomic - ioctl(NEURON_TPB_ATOMIC): one access to an atomic register; owner
 * @hdr: ``NEURON_TPB_ATOMIC_WRITE`` writes; otherwise the call reads, which may have an effect too
 * @engine: an &enum neuron_tpb_engine
 * @array: an &enum neuron_tpb_atomic_array
 * @index: below 64
 * @value: what to write, or output: what was read
 */
struct neuron_tpb_atomic {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 array;
	__u32 index;
	__u32 value;
};

#define NEURON_TPB_ATOMIC NEURON_TPB_IOCTL(0x15)

/**
 * struct neuron_tpb_hbm - ioctl(NEURON_TPB_HBM_ALLOC), owner, and ioctl(NEURON_TPB_HBM_QUERY),
 *	inspector: a buffer in HBM
 * @hdr: for a query, flag ``NEURON_TPB_HBM_NEXT`` or ``NEURON_TPB_HBM_AT``
 * @index: the buffer's number; input of a query, and output
 * @reserved: zero
 * @size: input of an allocation; output: as rounded up
 * @addr: output: SoC address
 * @mmap_offset: output: where the owner maps it
 * @align: input of an allocation: a power of two, to which @addr is aligned; @size is rounded up to
 *	a page and no further. With 0, @size is rounded up to a power of two that a window can
 *	cover, and @addr is aligned to that
 *
 * A buffer starts as zeros. Numbers count from 0 in each claim, and none comes twice in 2^32 - 1.
 * A window of the smallest size, or of any up to the alignment, can be laid over each part of a
 * buffer. A signal interrupts a long allocation, and the same call again goes on from there.
 */
struct neuron_tpb_hbm {
	struct neuron_tpb_hdr hdr;
	__u32 index;
	__u32 reserved;
	__aligned_u64 size;
	__aligned_u64 addr;
	__aligned_u64 mmap_offset;
	__aligned_u64 align;
};

#define NEURON_TPB_HBM_NEXT (1U << 0) /* describe the first buffer from @index on */
#define NEURON_TPB_HBM_AT   (1U << 1) /* describe the buffer that holds @addr */

#define NEURON_TPB_HBM_ALLOC NEURON_TPB_IOCTL(0x16)
#define NEURON_TPB_HBM_QUERY NEURON_TPB_IOCTL(0x17)

/**
 * struct neuron_tpb_fence_set - ioctl(NEURON_TPB_FENCE_SET): switch the fence; owner
 * @hdr: no flags
 * @state: ``NEURON_TPB_FENCE_ON``, or ``NEURON_TPB_FENCE_OFF`` (privileged), for this claim
 * @reserved: zero
 *
 * The windows that the host programs are held to the claim's reach either way.
 */
struct neuron_tpb_fence_set {
	struct neuron_tpb_hdr hdr;
	__u32 state;
	__u32 reserved;
};

#define NEURON_TPB_FENCE_SET NEURON_TPB_IOCTL(0x18)

/**
 * struct neuron_tpb_csr_field - a field of a register
 * @name: its name
 * @mask: its bits
 */
struct neuron_tpb_csr_field {
	char name[32];
	__u32 mask;
};

#define NEURON_TPB_CSR_SIDE_EFFECT   (1U << 0) /* only NEURON_TPB_ATOMIC reads it */
#define NEURON_TPB_CSR_RESET_ASSUMED (1U << 1) /* no source gives its reset value */

/**
 * struct neuron_tpb_csr_describe - ioctl(NEURON_TPB_CSR_DESCRIBE): a register's names; anyone
 * @hdr: no flags
 * @csr: below ``csrs`` of &struct neuron_tpb_info. Find a register by its name: numbers may change
 * @count: output, like all down to @field_count: the number of its instances in each engine
 * @reset: its value after a reset
 * @properties: ``NEURON_TPB_CSR_*``
 * @bundle: name of its group
 * @name: its own name
 * @field_count: the number of its fields
 * @reserved: zero
 * @fields: address of an array of &struct neuron_tpb_csr_field to fill, or 0
 * @capacity: the length of that array; 0 means 12. Fields beyond it are counted and not written
 * @reserved2: zero
 */
struct neuron_tpb_csr_describe {
	struct neuron_tpb_hdr hdr;
	__u32 csr;
	__u32 count;
	__u32 reset;
	__u32 properties;
	char bundle[32];
	char name[32];
	__u32 field_count;
	__u32 reserved;
	__aligned_u64 fields;
	__u32 capacity;
	__u32 reserved2;
};

#define NEURON_TPB_CSR_DESCRIBE NEURON_TPB_IOCTL(0x19)

/**
 * struct neuron_tpb_csr_read - ioctl(NEURON_TPB_CSR_READ): read a register's instances; inspector
 * @hdr: no flags
 * @engine: an &enum neuron_tpb_engine
 * @csr: as in &struct neuron_tpb_csr_describe; not one with a side effect
 * @first: the first instance
 * @count: how many
 * @values: address of room for that many 32-bit values
 */
struct neuron_tpb_csr_read {
	struct neuron_tpb_hdr hdr;
	__u32 engine;
	__u32 csr;
	__u32 first;
	__u32 count;
	__aligned_u64 values;
};

#define NEURON_TPB_CSR_READ NEURON_TPB_IOCTL(0x1a)

/**
 * struct neuron_tpb_window_place - ioctl(NEURON_TPB_WINDOW_PLACE): where a fixed window is; anyone
 * @hdr: no flags
 * @index: the window
 * @size_mib: output: its size
 * @at: output: where the processors see it
 *
 * Fails with ``EOPNOTSUPP`` on a generation with ``NEURON_TPB_FEATURE_FREE_WINDOWS``.
 */
struct neuron_tpb_window_place {
	struct neuron_tpb_hdr hdr;
	__u32 index;
	__u32 size_mib;
	__aligned_u64 at;
};

#define NEURON_TPB_WINDOW_PLACE NEURON_TPB_IOCTL(0x1b)

/**
 * struct neuron_tpb_range - SoC addresses
 * @addr: the first
 * @size: their number, or 0 for none
 */
struct neuron_tpb_range {
	__aligned_u64 addr;
	__aligned_u64 size;
};

/**
 * struct neuron_tpb_fence_get - ioctl(NEURON_TPB_FENCE_GET): list the fence's entries; inspector
 * @hdr: no flags
 * @ranges: output: what each entry lets pass while the fence is on. They may overlap, and all are 0
 *	without a claim
 */
struct neuron_tpb_fence_get {
	struct neuron_tpb_hdr hdr;
	struct neuron_tpb_range ranges[16];
};

#define NEURON_TPB_FENCE_GET NEURON_TPB_IOCTL(0x1c)

/**
 * struct neuron_tpb_handle - ioctl(NEURON_TPB_HBM_FREE) and ioctl(NEURON_TPB_HOST_UNREGISTER):
 *	give up a buffer, or registered memory; owner
 * @hdr: no flags
 * @index: as its allocation, import or registration gave it; refused from now on
 * @reserved: zero
 *
 * Copies that are already queued finish first.
 *
 * A freed buffer's mappings raise ``SIGBUS``. Its memory is allocated again only when no copy,
 * dma-buf or import uses it. Windows onto it stay, and will show the buffers that follow it there;
 * but those onto an import are cleared.
 */
struct neuron_tpb_handle {
	struct neuron_tpb_hdr hdr;
	__u32 index;
	__u32 reserved;
};

#define NEURON_TPB_HBM_FREE NEURON_TPB_IOCTL(0x1d)

/**
 * enum neuron_tpb_space - where one end of a copy lies
 * @NEURON_TPB_SPACE_USER: the caller's memory; ``offset`` is an address
 * @NEURON_TPB_SPACE_HOST: the registered memory ``index``
 * @NEURON_TPB_SPACE_HBM: the buffer ``index``
 * @NEURON_TPB_SPACE_SBUF: the core's SBUF, laid out as in its mapping; within one partition
 */
enum neuron_tpb_space {
	NEURON_TPB_SPACE_USER,
	NEURON_TPB_SPACE_HOST,
	NEURON_TPB_SPACE_HBM,
	NEURON_TPB_SPACE_SBUF,
};

/**
 * struct neuron_tpb_place - one end of a copy
 * @space: an &enum neuron_tpb_space
 * @index: which buffer or registration, or zero
 * @offset: in bytes, with any alignment
 */
struct neuron_tpb_place {
	__u32 space;
	__u32 index;
	__aligned_u64 offset;
};

/**
 * enum neuron_tpb_copy_kind - what an operation does
 * @NEURON_TPB_COPY_BYTES: copy ``size`` bytes. At least one end is on the chip, and the two do not
 *	overlap
 * @NEURON_TPB_COPY_FILL: set ``size`` bytes of the chip at ``to`` to the byte ``value``
 * @NEURON_TPB_COPY_SEM_ADD: add ``value`` to ``semaphore``
 * @NEURON_TPB_COPY_SEM_WAIT: go on only when ``semaphore`` is at least ``value``, which it is if
 *	their difference is not negative as a signed 32-bit number
 */
enum neuron_tpb_copy_kind {
	NEURON_TPB_COPY_BYTES,
	NEURON_TPB_COPY_FILL,
	NEURON_TPB_COPY_SEM_ADD,
	NEURON_TPB_COPY_SEM_WAIT,
};

/**
 * struct neuron_tpb_copy_op - one operation; what its kind does not use is zero
 * @kind: an &enum neuron_tpb_copy_kind
 * @semaphore: its index
 * @value: as the kind says
 * @to: the destination
 * @from: the source
 * @size: in bytes; may be 0
 */
struct neuron_tpb_copy_op {
	__u16 kind;
	__u16 semaphore;
	__u32 value;
	struct neuron_tpb_place to;
	struct neuron_tpb_place from;
	__aligned_u64 size;
};

#define NEURON_TPB_MAX_COPY_OPS	  4096 /* in one call */
#define NEURON_TPB_MAX_QUEUED_OPS 65536 /* in a claim's calls that have not ended */

#define NEURON_TPB_COPY_QUEUE	  (1U << 0) /* return without waiting for the operations */
#define NEURON_TPB_COPY_RECORD	  (1U << 1) /* and put a record into the ring at their end */
#define NEURON_TPB_COPY_UNORDERED (1U << 2) /* block, but do not stand behind other calls */

/**
 * struct neuron_tpb_copy - ioctl(NEURON_TPB_COPY): copy and fill, in order with semaphores; owner
 * @hdr: ``NEURON_TPB_COPY_QUEUE``, alone or with ``NEURON_TPB_COPY_RECORD``; or
 *	``NEURON_TPB_COPY_UNORDERED``
 * @count: 1 to ``NEURON_TPB_MAX_COPY_OPS``
 * @done: zero at first. How many operations an interrupted blocking call has carried out
 * @ops: address of @count &struct neuron_tpb_copy_op
 * @ticket: output of a queued call: its number, which counts from 1 in each claim
 * @done_bytes: zero at first. How many bytes of the next operation that call has carried out
 *
 * All operations are checked before the first starts, and ``hdr.why.item`` names one that is
 * refused. A claim has one queue for blocking and queued calls: each operation sees the effects of
 * those before it, and a wait for a semaphore holds up all behind it.
 *
 * A blocking call pins the caller's memory as it goes, about 32 MiB at most, and has no time-out.
 * If that memory fails it on the way (it is unmapped meanwhile, or lies past the end of a file),
 * the call ends there with ``EFAULT``, and if the kernel's runs short, with ``ENOMEM``. A signal
 * interrupts it at a point that it stores in @done and @done_bytes, so repeating the call with the
 * same struct goes on from there and does nothing twice. Other threads' calls may come in between.
 * Any other end of a call that has begun sets both to zero.
 *
 * A queued call treats the caller's memory as if it were registered until the call has ended. Learn
 * of that from ``NEURON_TPB_COPY_WAIT``, from the record, or from ``poll``, which reports
 * ``POLLWRBAND`` to the owner while all its queued calls have ended, well or not.
 *
 * If the DMA engine hangs or aborts, all calls that have not ended fail with ``EIO``, and so do
 * further ones until ``NEURON_TPB_RESET``. The chip may use their memory until then. A queued call
 * that fails for another reason, such as a revoked buffer, stops the queue likewise with its error.
 */
struct neuron_tpb_copy {
	struct neuron_tpb_hdr hdr;
	__u32 count;
	__u32 done;
	__aligned_u64 ops;
	__aligned_u64 ticket;
	__aligned_u64 done_bytes;
};

#define NEURON_TPB_COPY NEURON_TPB_IOCTL(0x1e)

/**
 * struct neuron_tpb_copy_wait - ioctl(NEURON_TPB_COPY_WAIT): wait for queued copies; owner
 * @hdr: no flags
 * @ticket: the call to wait for, or 0 for all that have been queued since the last reset
 * @timeout_ns: how long, or ``NEURON_TPB_FOREVER``; 0 only looks
 * @spin_ns: as in &struct neuron_tpb_ring_advance
 * @last: out, if @ticket is 0: the last of those calls, or 0 if there is none. It is also set if
 *	the wait fails, unless that was still waiting for a reset.
 *
 * Succeeds only if that call was carried out in full, and with it all that were queued between the
 * last reset before it and itself. After several resets that have canceled calls, the tickets
 * between the first and the last canceled one all count as canceled.
 */
struct neuron_tpb_copy_wait {
	struct neuron_tpb_hdr hdr;
	__aligned_u64 ticket;
	__aligned_u64 timeout_ns;
	__aligned_u64 spin_ns;
	__aligned_u64 last;
};

#define NEURON_TPB_COPY_WAIT NEURON_TPB_IOCTL(0x1f)

#define NEURON_TPB_HOST_READ_ONLY (1U << 0) /* it will only be a source */

/**
 * struct neuron_tpb_host_register - ioctl(NEURON_TPB_HOST_REGISTER): pin memory for copies; owner
 * @hdr: flag ``NEURON_TPB_HOST_READ_ONLY``
 * @index: output: its number
 * @reserved: zero
 * @addr: where it starts in the caller's memory
 * @size: in bytes
 *
 * The pages stay pinned until they are unregistered or the claim ends, and copies use those pages
 * whatever is mapped at @addr later. They count against ``RLIMIT_MEMLOCK`` as rings do, unless the
 * caller has ``CAP_IPC_LOCK``. Linux lets nobody pin a shared mapping of a file on disk for writing
 * for that long. Numbers count from 0, and a claim does not use one twice. A signal interrupts a
 * long registration, which then leaves nothing pinned.
 *
 * Where the chip needs bounce buffers, as in a confidential guest, or does not see the CPU's
 * caches, the CPU copies such memory and that of queued calls. Blocking calls still use DMA.
 */
struct neuron_tpb_host_register {
	struct neuron_tpb_hdr hdr;
	__u32 index;
	__u32 reserved;
	__aligned_u64 addr;
	__aligned_u64 size;
};

#define NEURON_TPB_HOST_REGISTER   NEURON_TPB_IOCTL(0x20)
#define NEURON_TPB_HOST_UNREGISTER NEURON_TPB_IOCTL(0x21)

/**
 * struct neuron_tpb_hbm_share - ioctl(NEURON_TPB_HBM_EXPORT) and ioctl(NEURON_TPB_HBM_IMPORT):
 *	share a buffer with another core of the chip; owner
 * @hdr: no flags
 * @index: the buffer; input of an export, output of an import
 * @fd: a dma-buf, closed on exec; output of an export, input of an import
 * @size: output, like the next two: as in &struct neuron_tpb_hbm
 * @addr: the same on every core
 * @mmap_offset: where the caller maps it
 *
 * An import is a buffer like the claim's own, and lasts without the dma-buf. It adds exactly its
 * bytes to the reach, for which it takes one of 9 entries of the fence for each aligned power of
 * two that it consists of. A window must lie wholly inside it.
 *
 * When the claim that allocated the buffer ends, each import is *revoked*: it is as if freed, but
 * calls that name it fail with ``ESTALE``, and so do copies that have not ended. Freeing it works.
 */
struct neuron_tpb_hbm_share {
	struct neuron_tpb_hdr hdr;
	__u32 index;
	__s32 fd;
	__aligned_u64 size;
	__aligned_u64 addr;
	__aligned_u64 mmap_offset;
};

#define NEURON_TPB_HBM_EXPORT NEURON_TPB_IOCTL(0x22)
#define NEURON_TPB_HBM_IMPORT NEURON_TPB_IOCTL(0x23)

#endif /* _UAPI_LINUX_NEURON_TPB_H */
