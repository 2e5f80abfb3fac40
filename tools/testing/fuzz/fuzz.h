/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A fuzzer for the driver's calls, mappings and rings. Several threads run short programs on the
 * files of one claim, and keep those that take the driver along a new edge. The kernel's checkers,
 * the device model and the promises of the uAPI header judge the outcome.
 */
#ifndef FUZZ_H
#define FUZZ_H

#include <pthread.h>

#include "chance.h"
#include "health.h"
#include "touch.h"
#include "tour.h"
#include "traffic.h"

#define THREADS	     3
#define PROGRAM_OPS  6
#define PAYLOAD_SIZE 960
#define REQUESTS     64
#define ARG_ROOM     (8 * KIB)
#define BUFFER_ROOM  (512 * KIB)

#define AS(type, arg) ((struct neuron_tpb_##type *)(arg))

enum file_role {
	OWNER,
	INSPECTOR,
	OUTSIDER, /* an observer with no privilege and another uid */
	FILES
};

/* Where a call's argument or buffer is put */
enum place {
	IN_MEMORY,
	UNALIGNED,
	OVER_THE_EDGE,
	READ_ONLY,
	NOWHERE,
	IN_THE_KERNEL,
	IN_SBUF,
	PLACES
};

/* The start of a step's buffer */
union payload {
	u8 bytes[PAYLOAD_SIZE];
	struct neuron_tpb_copy_op ops[PAYLOAD_SIZE / sizeof(struct neuron_tpb_copy_op)];
};

/* A call, made from a step of the tour; or, with no step, a use of the file other than a call */
struct op {
	const struct step *step;
	union any_arg arg;
	union payload payload;
	u8 file;
	u8 arg_place;
	u8 buffer_place;
};

struct program {
	u32 count;
	struct op ops[PROGRAM_OPS];
};

/* A core, and what has been learnt about it */
struct target {
	struct core *core;
	const struct tour *tour;
	u64 addresses[8];

	pthread_mutex_t lock; /* for adding to the corpus */
	struct program *corpus[4096];
	u32 corpus_size;
	u8 edges[1 << 18];
	u32 edge_count;
};

/* Buffers in SBUF start here, and meet a closed page before any generation has a gap. */
#define SBUF_BUFFER	(8 * MIB)
#define SBUF_BUFFER_END (SBUF_BUFFER + 192 * KIB)

/* A claim uses no number twice, so an index below four stands for one of the latest. */
struct handles {
	u32 latest[4];
	u32 vacant; /* the next one goes here */
};

/* One claim */
struct session {
	struct target *target;
	int fds[FILES];
	u32 *sbuf;
	long calls_left;
	long late_below; /* one-way calls wait until fewer are left, or nothing would be stalled */
	int resets_left;
	struct handles buffers, registrations, dmabufs;
	struct core *neighbour; /* lends a buffer and borrows others */
	bool neighbour_ends_first;
	u32 frees_begun, frees_ended; /* a revocation counts as one that never ends */
	int exported; /* a dma-buf for it to import, or 0 */
};

struct mapping {
	u8 *start;
	size_t size;
	u64 offset;
	u32 frees_ended; /* the session's, before it was made */
};

struct worker {
	struct session *session;
	u32 sequence;
	u8 *arg_edge;
	u8 *buffer_edge;
	u8 *read_only;
	struct mapping mappings[4];

	u64 calls[REQUESTS];
	u64 successes[REQUESTS];
	u64 reasons[NEURON_TPB_REASONS];
	u64 file_ops;
};

/* mutate.c */
void op_from_step(struct op *op, const struct step *step);
void make_program(struct program *program, const struct target *target);

/* execute.c: whether the call was made */
bool execute_call(struct worker *worker, const struct op *op);

/* copies.c */
void prepare_copies(struct session *session, const struct core *claim);
void tame_copy_call(struct session *session, const struct step *step, union any_arg *arg,
		    union payload *payload);
void note_handle(struct session *session, unsigned long request, const union any_arg *reply);
void disturb_copies(struct session *session);

/* files.c */
int open_observer(const struct core *core, enum file_role role);
void use_file(struct worker *worker, const struct op *op);
void unmap_all(struct worker *worker);

/* coverage.c: for the calling thread */
void coverage_start(void);
void coverage_stop(void);
/* Whether it has taken a new edge since the last time */
bool coverage_collect(struct target *target);

#endif
