// SPDX-License-Identifier: GPL-2.0-only
/* Calls that pin and map much memory at once: registrations and queued copies */
#include <pthread.h>
#include <sys/wait.h>

#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/traffic.h"

#define PAGE	    (4 * KIB)
#define PIECE	    (2 * MIB)
#define PIECES	    128
#define SIZE	    (PIECES * PIECE)
#define SEED	    1
#define INTERRUPTED OUTCOME(EINTR, 0)

/* Each piece shows the same pages, so it is large at little cost. */
static u8 *memory;
static u32 buffer;

static struct core *prepare(struct core *core)
{
	int file = memfd_create("piece", 0);

	MUST(write(file, patterned_pages(PIECE, SEED), PIECE) == PIECE);
	memory = mmap(NULL, SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	for (u8 *piece = memory; piece < memory + SIZE; piece += PIECE)
		MUST(mmap(piece, PIECE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) ==
		     piece);
	MUST(!madvise(memory, SIZE, MADV_POPULATE_WRITE));

	core = core_claim(core);
	buffer = alloc_pages_of_hbm(core, PIECE).index;
	pay_for_pins(true);
	let_interrupt(SIGUSR1);
	return core;
}

CORE_FIXTURE(pinning, prepare);
ON_EACH_GENERATION(pinning);

static int register_all(const struct core *core)
{
	struct neuron_tpb_host_register range = { .addr = address_of(memory), .size = SIZE };

	return CALL(core, HOST_REGISTER, &range) ?: unregister_host(core, range.index);
}

static int queue_all(const struct core *core)
{
	struct neuron_tpb_copy_op ops[PIECES];

	for (u32 i = 0; i < PIECES; i++)
		ops[i] = OP_BYTES(AT_HBM(buffer, 0), AT_USER(memory + i * PIECE), PIECE);
	return TRY(core, COPY, copy, .hdr.flags = NEURON_TPB_COPY_QUEUE, .count = PIECES,
		   .ops = address_of(ops));
}

struct caller {
	const struct core *core;
	int (*call)(const struct core *core);
	u32 ended;
	int outcome;
};

static void *make_call(void *arg)
{
	struct caller *caller = arg;

	caller->outcome = caller->call(caller->core);
	store32(&caller->ended, true);
	return NULL;
}

/* Sends a signal when the call has pinned all and so is mapping it, unless it has got further. */
static int interrupt_mapping(const struct core *core, int (*call)(const struct core *))
{
	struct caller caller = { core, call };
	pthread_t thread;

	must_hold_no_pins();
	MUST(!pthread_create(&thread, NULL, make_call, &caller));
	while (!load32(&caller.ended) && pinned_pages() < SIZE / PAGE)
		;
	pthread_kill(thread, SIGUSR1);
	MUST(!pthread_join(thread, NULL));
	return caller.outcome;
}

TEST_F(pinning, a_signal_ends_the_mapping_and_leaves_nothing)
{
	EXPECT_TRUE(EVENTUALLY(interrupt_mapping(self->core, register_all) == INTERRUPTED));
	EXPECT_TRUE(EVENTUALLY(interrupt_mapping(self->core, queue_all) == INTERRUPTED));
	must_hold_no_pins();
	must_owe_nothing(self->core);
}

/* Whether the child stopped within its call, and held nothing meanwhile. The call must succeed. */
static bool stop_mapping(const struct core *core, u32 *ended)
{
	struct neuron_tpb_host_register range = { .addr = address_of(memory), .size = SIZE };
	bool yielded;
	pid_t child;

	must_hold_no_pins();
	store32(ended, false);
	child = fork();
	if (!child) {
		int outcome = CALL(core, HOST_REGISTER, &range);

		store32(ended, true);
		_exit(outcome || unregister_host(core, range.index));
	}
	while (!load32(ended) && pinned_pages() < SIZE / PAGE)
		;
	kill(child, SIGSTOP);
	MUST(!waitid(P_PID, child, &(siginfo_t){}, WSTOPPED | WEXITED | WNOWAIT));
	yielded = !load32(ended) && !pinned_pages();
	kill(child, SIGCONT);
	MUST(!reap(child));
	return yielded;
}

TEST_F(pinning, a_stop_suspends_the_mapping)
{
	u32 *ended = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	EXPECT_TRUE(EVENTUALLY(stop_mapping(self->core, ended)));
	must_owe_nothing(self->core);
}

/* A call that needs a minute would take sixteen tries. In between, the caller does other work. */
static void must_get_through(const struct core *core, int (*call)(const struct core *))
{
	struct neuron_tpb_host_register page = { .addr = address_of(memory), .size = PAGE };
	int outcome;

	for (int tries = 1; (outcome = call(core)) == INTERRUPTED && tries < 20; tries++) {
		u64 end = now_ns() + 50 * MSEC;

		DO(CALL(core, HOST_REGISTER, &page) ?: unregister_host(core, page.index));
		while (now_ns() < end)
			;
	}
	DO(outcome);
}

TEST_F(pinning, a_periodic_signal_interrupts_a_call_but_cannot_starve_it)
{
	u8 *back = patterned_pages(PIECE, 0);

	interrupt_every(2 * MSEC);
	EXPECT_EQ(INTERRUPTED, queue_all(self->core));
	must_get_through(self->core, queue_all);
	/* Now each page takes a fault. */
	MUST(!madvise(memory, SIZE, MADV_DONTNEED));
	must_get_through(self->core, register_all);
	interrupt_every(0);

	DO(COPY_NOW(self->core, OP_BYTES(AT_USER(back), AT_HBM(buffer, 0), PIECE)));
	EXPECT_TRUE(has_pattern(back, PIECE, SEED));
	must_hold_no_pins();
}

TEST_HARNESS_MAIN
