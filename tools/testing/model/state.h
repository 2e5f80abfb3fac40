/* SPDX-License-Identifier: GPL-2.0-only */
/* What each block of a chip remembers. */
#ifndef MODEL_STATE_H
#define MODEL_STATE_H

#include "layout.h"
#include "localreg.h"
#include "processors/processor.h"
#include "regs.h"

#define QUEUES 10

struct intc {
	uint32_t reg[0x1000 / 4];
	int tpb; /* whose leaf this is; -1 in a root */
};

struct remapper {
	uint32_t reg[0x800 / 4];
	uint32_t entry[REACH_GUARD_ENTRIES][6];
	uint64_t count[4];
	struct reach_guard *guard; /* the entries, decoded */
};

struct record {
	uint32_t word[4];
};

struct posted_write {
	uint64_t due_ns, address;
	struct record record;
};

/* Room for what engines that are about to stall still send. */
#define BACKLOG_SLOTS 32

struct queue {
	bool second_lap, overflowed;
	bool garbled; /* since it started, so the host cannot know where its tail is */
	unsigned int backlog_count;
	struct record backlog[BACKLOG_SLOTS]; /* held by back-pressure, oldest first */
	unsigned int posted_first, posted_count;
	struct posted_write *posted; /* behind the tail, but not in memory yet */
};

struct notific {
	uint32_t reg[0x290 / 4];
	struct queue queue[QUEUES];
	uint32_t stalling; /* queues whose backlog holds the engines up */
	bool left_running; /* by another driver */
};

enum nx_state {
	NX_INERT,
	NX_IDLE,
	NX_STARTING, /* acknowledged, but run_state is still the old one */
	NX_RUNNING,
	NX_PAUSED
};

/* The breakpoint registers, as firmware sampled them at the start. */
struct breakpoints {
	uint32_t control, match, threshold[2];
	uint64_t address[2];
	uint32_t count[2], steps_left;
	bool step_armed;
};

struct engine {
	uint32_t reg[LOCAL_REG_END / 4];
	uint64_t host_windows; /* valid, and made so by the host */
	struct reach_core windows; /* a copy of them; its guard is not used */

	/* Of the stock stand-in */
	enum nx_state state;
	uint64_t pc, running_from_ns;
	struct breakpoints breakpoints;
};

struct schedule {
	uint64_t run_ns, rest_until_ns;
	uint32_t woken; /* a bit for each owner */
	unsigned int next; /* owner to get a turn */
	bool watches_evt_sem; /* a processor rests until it changes */
};

struct tpb {
	struct chip *chip;
	unsigned int index;
	uint32_t *slot; /* every memory, at its offset in the slot */
	uint32_t released; /* a bit for each owner */
	bool in_reset;

	struct engine engine[ENGINES];
	struct processor processor[OWNERS];
	struct schedule schedule;
	uint64_t routes_version; /* changes with whatever may send an access elsewhere */
	struct reach_core reach; /* holds sprot 0's entries; the windows are the engines' */

	bool event[256];
	uint32_t semaphore[256];
	uint32_t file[0x1000 / 4];
	struct notific notific;

	struct intc leaf[2];
	struct remapper remapper[MAX_SPROTS];
	struct reach_guard other_guards[MAX_SPROTS - 1];
};

struct management {
	uint32_t ram[0x1000 / 4];
	uint64_t busy_until_ns;
	/* A reset begins, then its request word clears, then its status word. */
	uint64_t began_ns, answer_ns, status_ns, done_ns;
	bool resetting_device, answered;
	uint32_t resetting_tpbs;
};

struct glitch {
	bool active;
	uint64_t accesses_left, until_ns;
	uint64_t next_address; /* of the run that is under way, or UINT64_MAX */
};

#endif
