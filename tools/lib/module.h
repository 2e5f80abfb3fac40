/* SPDX-License-Identifier: MIT */
/* A loaded module and its queue of launches, as the library's files share them. */
#ifndef NTPB_MODULE_H
#define NTPB_MODULE_H

#include "image.h"

#define LINE_SIZE 4096

struct ntpb_kernel {
	char *name;
	char *text; /* the name with its parameters */
	uint32_t index;
	uint32_t count; /* of parameters */
	uint8_t types[NTPB_FW_PARAMETERS];
};

/* A module's kernels, sorted by name */
struct ntpb_kernels {
	struct ntpb_kernel *list;
	unsigned int count;
};

/* Those of a launch's buffers that belong to other cores */
struct ntpb_imports {
	unsigned int count;
	unsigned int indices[NTPB_FW_PARAMETERS];
};

/* What the host remembers of a launch that has not ended */
struct ntpb_launch {
	const struct ntpb_kernel *kernel; /* NULL for the one that attaches the queue */
	uint32_t q7_mask;
	uint32_t copies; /* what it waits for in NTPB_FW_SEM_COPIED */
	uint64_t holds; /* the first ticket of a copy that waits for it, or 0 */
	struct ntpb_imports imports;
};

/* A Q7's output since its last newline */
struct ntpb_line {
	uint32_t dropped; /* as last told */
	size_t length;
	char text[LINE_SIZE + 1];
};

/* Where a module came from, to load it again: a set's name, images, or neither if attached */
struct ntpb_source {
	char *set;
	struct ntpb_blob images[MEMORIES];
};

/* Each handle has one, from its first load until it is closed. The lock protects all of it. */
struct ntpb_module {
	struct ntpb_core *core;
	pthread_mutex_t lock;
	pthread_mutex_t change; /* taken before it, for a whole load, reset or unload */

	struct ntpb_source source;
	struct ntpb_kernels kernels;
	uint32_t activity; /* the offset of that word in a Q7's DRAM */

	struct ntpb_buffer queue;
	volatile struct ntpb_fw_slot *slots; /* or NULL while there is no queue */
	struct ntpb_sem_page *page;

	bool live; /* not unloaded, nor lost to a reset */
	int failure; /* the errno that ends all launches, or 0 */
	char message[512]; /* and its text */

	/* Launches up to these tickets are: from before the last load; over; written */
	int64_t forgotten, done, queued;
	uint32_t origin; /* see ntpb_position() */
	struct ntpb_launch launches[NTPB_FW_SLOTS];

	uint32_t copies; /* NTPB_FW_SEM_COPIED, once the queued copies have ended */
	bool copies_uncounted; /* some are queued with no addition behind them yet */

	uint32_t doorbell; /* as it was before the last look at NTPB_FW_SEM_DONE */
	uint8_t news; /* its low bits, as they were before the last visit to the Q7s */
	bool visit_due;
	ntpb_output_fn output;
	void *context;
	struct ntpb_line lines[NEURON_TPB_Q7S];
};

/* What NTPB_FW_SEM_DONE holds when that launch is over */
static inline uint32_t ntpb_position(const struct ntpb_module *module, int64_t ticket)
{
	return module->origin + (uint32_t)ticket * NTPB_FW_SHARES;
}

static inline struct ntpb_launch *ntpb_launch_of(struct ntpb_module *module, int64_t ticket)
{
	return &module->launches[(uint64_t)ticket % NTPB_FW_SLOTS];
}

/* kernels.c */

/* Reads the table from a Q7, and gives the offset of the module's activity in DRAM. */
int ntpb_kernels_read(struct ntpb_core *core, struct ntpb_kernels *kernels);
void ntpb_kernels_free(struct ntpb_kernels *kernels);
const struct ntpb_kernel *ntpb_kernel_find(const struct ntpb_module *module, const char *name);
/* Converts a number to its parameter's type, or says why that cannot be done. */
int ntpb_kernel_convert(const struct ntpb_module *module, const struct ntpb_kernel *kernel,
			unsigned int index, const struct ntpb_argument *argument, uint64_t *bits);
/* Starts a message about an argument, and gives -EINVAL. */
NTPB_COLD NTPB_PRINTF(4, 5) int ntpb_refuse_argument(const struct ntpb_module *module,
						     const struct ntpb_kernel *kernel,
						     unsigned int index, const char *format, ...);

/* progress.c */

/* Gives NULL unless the core has a live module. All calls below need its lock. */
struct ntpb_module *ntpb_lock_live_module(struct ntpb_core *core);
/* Makes the thread's last error that of all launches from now on, and returns @err. */
int ntpb_module_stop(struct ntpb_module *module, int err);
/* Gives that error again, or 0. */
int ntpb_module_failure(const struct ntpb_module *module);
/* Drops the lock while it sleeps, and takes what has passed off *@timeout_ns. */
int ntpb_module_await(struct ntpb_module *module, int64_t ticket, uint64_t *timeout_ns);

/* output.c */

/* Hands a Q7's output to the caller, and gives the number of bytes. */
int ntpb_output_take(struct ntpb_module *module, unsigned int q7, struct ntpb_q7_status *status);
/* The same for lines that have no newline */
void ntpb_output_finish(struct ntpb_module *module);

/* order.c */

/* Queues an addition behind the queued copies, for later launches to wait for. */
int ntpb_count_copies(struct ntpb_module *module);

#endif
