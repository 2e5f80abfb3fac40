/* SPDX-License-Identifier: GPL-2.0-only */
/* A device on the recorder, a claim of one of its cores, and calls as user space makes them. */
#ifndef NEURON_TPB_KUNIT_FIXTURE_H
#define NEURON_TPB_KUNIT_FIXTURE_H

#include <linux/prandom.h>

#include "claim/claim.h"
#include "facts.h"
#include "recorder.h"

/**
 * struct fixture - what each test starts with
 * @test: the test
 * @gen: its generation
 * @tdev: the device; its cores are clean, all but the vector is proved, and the CPU copies
 * @core: the core that was opened last
 * @at: where that core's blocks are
 * @poller: that of its cores, which looks only when a test makes a pass
 * @file: the file that makes the calls, at first a privileged owner
 * @why: the reason that the last call gave
 * @wrote: how many words that call wrote to the chip
 * @hooks: what the chip does about accesses, at first chip_write()
 * @user: the test's user memory
 * @user_used: how much of that has been handed out
 * @records_read: how many records next_record() has returned
 * @phase: the phase bit of the queue's next record
 * @queue_dropped: the queue has dropped a record since it last wrote one
 * @command: the PCI command register
 * @config_silent: configuration space reads all ones and drops writes
 * @random: a generator with the run's seed
 */
struct fixture {
	struct kunit *test;
	const struct generation *gen;
	struct tpb_device *tdev;
	struct tpb_core *core;
	const struct core_facts *at;
	struct tpb_poller poller;
	struct tpb_file *file;
	struct neuron_tpb_why why;
	u64 wrote;
	struct recorder_hooks hooks;
	unsigned long user;
	size_t user_used;
	u32 records_read;
	u32 phase;
	bool queue_dropped;
	u16 command;
	bool config_silent;
	struct rnd_state random;
};

int fixture_init(struct kunit *test);
void fixture_renew(struct fixture *f);
void fixture_exit(struct kunit *test);

#define FIXTURE_SUITE(topic, cases)                 \
	static struct kunit_suite topic##_suite = { \
		.name = "neuron_tpb_" #topic,       \
		.init = fixture_init,               \
		.exit = fixture_exit,               \
		.test_cases = cases,                \
	};                                          \
	kunit_test_suite(topic##_suite)

int open_core(struct fixture *f, unsigned int index, bool claim);
void close_core(struct fixture *f);
void reclaim_core(struct fixture *f);

u64 to_user(struct fixture *f, const void *data, size_t size);
void from_user(struct fixture *f, void *data, u64 addr, size_t size);
int call_driver(struct fixture *f, unsigned int cmd, void *arg, size_t size);
void expect_outcome(struct fixture *f, const char *where, int result, int err, unsigned int reason);

#define ARG(type, ...)	     (&(struct neuron_tpb_##type){ __VA_ARGS__ })
#define CALL(f, cmd, arg)    call_driver(f, NEURON_TPB_##cmd, arg, sizeof(*(arg)))
#define EXPECT_DONE(f, call) expect_outcome(f, HERE, call, 0, 0)

/* With this errno and reason, and with nothing written */
#define EXPECT_REFUSED(f, call, err, reason) \
	expect_outcome(f, HERE, call, -(err), NEURON_TPB_WHY_##reason)

void set_up_ring(struct fixture *f, u32 records);
void poll_events(struct fixture *f);
const struct neuron_tpb_record *next_record(struct fixture *f);
const struct neuron_tpb_record *expect_record(struct fixture *f, const char *where, u16 type,
					      u32 index);

#define EXPECT_RECORD(f, type, index) expect_record(f, HERE, NEURON_TPB_RECORD_##type, index)
#define EXPECT_NO_RECORD(f)	      KUNIT_EXPECT_NULL((f)->test, next_record(f))

/* Where an engine's registers are in BAR0 */
static inline u32 regs_of(const struct fixture *f, unsigned int engine)
{
	return f->at->slot + f->gen->engine[engine].regs;
}

static inline u32 random_below(struct fixture *f, u32 limit)
{
	return prandom_u32_state(&f->random) % limit;
}

#endif
