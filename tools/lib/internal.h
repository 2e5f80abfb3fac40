/* SPDX-License-Identifier: MIT */
/* What the library's files share. */
#ifndef NTPB_INTERNAL_H
#define NTPB_INTERNAL_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/ioctl.h>

#include "buffers.h"
#include "neuron-tpb.h"
#include "ranges.h"

#define ARRAY_SIZE(array)	 (sizeof(array) / sizeof(*(array)))
#define NTPB_PRINTF(text, first) __attribute__((__format__(__printf__, text, first)))
#define NTPB_COLD		 __attribute__((__cold__))

struct ntpb_mapping {
	void *addr;
	size_t size;
};

struct ntpb_ring {
	struct ntpb_core *core;
	const struct neuron_tpb_ring *shared;
	const struct neuron_tpb_record *slots;
	uint32_t records;
};

enum {
	MAPPING_RING,
	MAPPING_EVT_SEM,
	MAPPING_SBUF,
	MAPPINGS,
};

struct ntpb_core {
	int fd;
	char name[32];
	struct neuron_tpb_info info;
	struct ntpb_ring ring;
	uint64_t spin_ns; /* accessed atomically */
	pthread_mutex_t mappings_lock;
	struct ntpb_mapping mappings[MAPPINGS];
	struct ntpb_buffers buffers; /* under mappings_lock too */
	struct ntpb_ranges registered;
	struct ntpb_module *module; /* set once, at the first load */
};

/* Starts this thread's error message, and returns -err. */
NTPB_COLD NTPB_PRINTF(3, 4) int ntpb_refuse(int err, enum neuron_tpb_reason reason,
					    const char *format, ...);
/* The same for a failure that is about none of the driver's rules. */
#define ntpb_fail(err, ...)  ntpb_refuse(err, NEURON_TPB_WHY_NONE, __VA_ARGS__)
#define ntpb_no_memory(core) ntpb_fail(ENOMEM, "%s: out of memory", (core)->name)
NTPB_PRINTF(1, 2) void ntpb_error_append(const char *format, ...);
void ntpb_error_set_why(const struct neuron_tpb_why *why);
/* Describes the failure of an ioctl, and returns -err. */
NTPB_COLD int ntpb_explain(const struct ntpb_core *core, unsigned long request,
			   const struct neuron_tpb_hdr *hdr, int err);
/* Appends what an errno means when the driver names no rule. */
void ntpb_explain_errno(int err);

#define NTPB_PATH_SIZE (sizeof("/dev/") + sizeof(struct ntpb_node))

void ntpb_node_path(const struct ntpb_node *node, char path[NTPB_PATH_SIZE]);
/* As an observer. These two leave the error message alone: they give -1, and a positive errno. */
int ntpb_open_to_look(const char *path);
int ntpb_describe(int fd, struct neuron_tpb_info *info);
/* Describes the failure of an open(), and returns -err. */
int ntpb_explain_open(const char *path, int err);

/* Whether POOL's Q7s leave their stall only with an NX that has no firmware */
bool ntpb_q7s_lack_nx(struct ntpb_core *core);

int ntpb_map(struct ntpb_core *core, unsigned int which, uint64_t offset, uint64_t size,
	     void **addr);
int ntpb_map_buffer(struct ntpb_core *core, const struct ntpb_buffer *buffer, uint64_t offset,
		    void **addr);
void ntpb_forget_buffer(struct ntpb_core *core, unsigned int index);
void ntpb_unmap_all(struct ntpb_core *core);
/* Asks the driver only about a buffer that the handle has not met. The entry ends at its free. */
int ntpb_buffer_find(struct ntpb_core *core, unsigned int index, struct ntpb_known_buffer **known);
/* ntpb_hbm_free(), without regard to launches */
int ntpb_buffer_free(struct ntpb_core *core, unsigned int index);

/* Names host memory to the driver: by its registration, if one serves, or else by its address. */
struct neuron_tpb_place ntpb_host_place(struct ntpb_core *core, const void *host, size_t size,
					bool written);
void ntpb_unregister_all(struct ntpb_core *core);

static inline uint64_t ntpb_spin_ns(const struct ntpb_core *core)
{
	return __atomic_load_n(&core->spin_ns, __ATOMIC_RELAXED);
}

/* Orders accesses to the chip, write-combined ones too, which C's fences need not cover. */
void ntpb_chip_barrier(void);

/* ntpb_copy_batch() and ntpb_copy_wait(), without regard to launches */
int ntpb_copy_submit(struct ntpb_core *core, const struct neuron_tpb_copy_op *ops,
		     unsigned int count, uint32_t flags, uint64_t *ticket);
int ntpb_copy_await(struct ntpb_core *core, uint64_t ticket, uint64_t timeout_ns);
/* What a wait for all queued copies would give now, and the last one's ticket. Sets no message. */
int ntpb_copies_state(struct ntpb_core *core, uint64_t *last);
/* Submits @first and fewer than NEURON_TPB_MAX_COPY_OPS others as one. Errors count only those. */
int ntpb_copy_submit_behind(struct ntpb_core *core, const struct neuron_tpb_copy_op *first,
			    const struct neuron_tpb_copy_op *ops, unsigned int count,
			    uint32_t flags, uint64_t *ticket);

void ntpb_module_note_reset(struct ntpb_core *core);
void ntpb_module_free(struct ntpb_module *module);

static inline int ntpb_ioctl(struct ntpb_core *core, unsigned long request,
			     struct neuron_tpb_hdr *hdr, uint32_t size)
{
	hdr->size = size;
	if (ioctl(core->fd, request, hdr) < 0)
		return ntpb_explain(core, request, hdr, errno);
	return 0;
}

/* Cuts a number down to a narrow field so that the driver refuses it, where a cast would wrap. */
static inline unsigned int ntpb_saturate(unsigned int value, unsigned int max)
{
	return value < max ? value : max;
}

#endif
