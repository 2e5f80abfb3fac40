// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: [SEED=N] [CALLS=N] [CLAIM_CALLS=N] neuron-tpb-fuzz
 *
 * Takes the guest's devices in turn, a claim at a time, and prints TAP. The seed fixes each
 * thread's draws, but not how the threads interleave.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz.h"
#include "guest.h"
#include "model.h"

#define SIGNAL_PERIOD (20 * MSEC)

static struct worker workers[THREADS];
static unsigned int checks, failures;

static void keep(struct target *target, const struct op *ops, u32 count)
{
	struct program *program;

	pthread_mutex_lock(&target->lock);
	if (target->corpus_size < ARRAY_SIZE(target->corpus)) {
		program = zalloc(sizeof(*program));
		program->count = count;
		memcpy(program->ops, ops, count * sizeof(*ops));
		target->corpus[target->corpus_size] = program;
		__atomic_store_n(&target->corpus_size, target->corpus_size + 1, __ATOMIC_RELEASE);
	}
	pthread_mutex_unlock(&target->lock);
}

/* An op that found something is kept alone, and now and then with those that led up to it. */
static void run_program(struct worker *worker, const struct program *program)
{
	struct session *session = worker->session;

	for (u32 i = 0; i < program->count; i++) {
		const struct op *op = &program->ops[i];

		if (!op->step)
			use_file(worker, op);
		else if (execute_call(worker, op))
			__atomic_fetch_sub(&session->calls_left, 1, __ATOMIC_RELAXED);

		if (coverage_collect(session->target)) {
			u32 first = one_in(2) ? i : 0;

			keep(session->target, &program->ops[first], i + 1 - first);
		}
	}
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	struct session *session = worker->session;
	struct program program;

	seed_draws(worker->sequence);
	pay_for_pins(true);
	coverage_start();
	while (__atomic_load_n(&session->calls_left, __ATOMIC_RELAXED) > 0) {
		make_program(&program, session->target);
		run_program(worker, &program);
	}
	unmap_all(worker);
	coverage_stop();
	return NULL;
}

/* Signals end the waits that would not end by themselves. */
static void run_workers(struct session *session, u32 claim)
{
	pthread_t threads[THREADS];

	let_interrupt(SIGUSR1);
	for (int i = 0; i < THREADS; i++) {
		workers[i].session = session;
		workers[i].sequence = claim * THREADS + i;
		MUST(!pthread_create(&threads[i], NULL, work, &workers[i]));
	}
	for (int running = THREADS; running;) {
		sleep_ns(SIGNAL_PERIOD);
		disturb_copies(session);
		for (int i = 0; i < running; i++)
			pthread_kill(threads[i], SIGUSR1);
		while (running && !pthread_tryjoin_np(threads[running - 1], NULL))
			running--;
	}
}

static void must_be_as_new(const struct core *claim)
{
	struct core *neighbour = claim_neighbour(claim);

	must_be_clean(claim);
	must_be_clean(neighbour);
	core_close(neighbour);
	must_hold_no_pins();
	must_owe_nothing(claim);
}

static void fuzz_claim(struct target *target, u32 number, long calls)
{
	struct core *claim = core_claim(target->core);
	struct session session = {
		.target = target,
		.fds = { claim->fd, open_observer(claim, INSPECTOR),
			 open_observer(claim, OUTSIDER) },
		.sbuf = core_map(claim, NEURON_TPB_MMAP_SBUF, SBUF_SIZE),
		.calls_left = calls,
		.late_below = calls * 2 / 3,
		.resets_left = number % 2,
		.neighbour_ends_first = one_in(2),
	};

	must_be_as_new(claim);
	prepare_copies(&session, claim);
	/* A claim that may reset its core also sees its DMA engine abort. */
	if (session.resets_left)
		model_abort_dma(claim, calls / 2 + draw(calls));
	MUST(!mprotect((u8 *)session.sbuf + SBUF_BUFFER_END, 4096, PROT_NONE));
	run_workers(&session, number);
	MUST(!munmap(session.sbuf, SBUF_SIZE));
	/* The three files, the neighbour's, and all dma-bufs */
	MUST(!close_range(claim->fd, ~0U, 0));
}

static struct target *make_target(const struct device *device)
{
	struct core *core = core_claim(core_at(device, device->chip->cores - 1));
	const struct neuron_tpb_info *info = &core->info;
	struct target *target = zalloc(sizeof(*target));
	const u64 addresses[ARRAY_SIZE(target->addresses)] = {
		info->sbuf_addr, info->sbuf_addr,	  info->evt_sem_addr,	info->hbm_addr,
		info->hbm_addr,	 info->engine_addr[POOL], device->chip->soc[0], device->chip->host,
	};

	pthread_mutex_init(&target->lock, NULL);
	memcpy(target->addresses, addresses, sizeof(addresses));
	model_pace_dma(device, 5 * SLOW_MB_PER_S);
	target->core = core;
	target->tour = tour_of(core);
	for_each_step(step, target->tour) {
		struct op op;

		op_from_step(&op, step);
		keep(target, &op, 1);
	}
	core_close(core);
	MUST(!chmod(core_node(core), 0644));
	return target;
}

static void check(bool holds, const char *name)
{
	failures += !holds;
	printf("%sok %u - %s\n", holds ? "" : "not ", ++checks, name);
}

/* A fuzzer that gets nowhere would pass, so see how far this one got. */
static void check_spread(u64 wanted, int known_kinds)
{
	u64 calls = 0, successes = 0, file_ops = 0, kinds = 0;
	u32 reasons = 0;

	for (struct worker *worker = workers; worker < workers + THREADS; worker++) {
		file_ops += worker->file_ops;
		for (int i = 0; i < REQUESTS; i++) {
			calls += worker->calls[i];
			successes += worker->successes[i];
			kinds |= worker->successes[i] ? 1ULL << i : 0;
		}
	}
	for (int reason = 1; reason < NEURON_TPB_REASONS; reason++) {
		bool seen = false;

		for (int i = 0; i < THREADS; i++)
			seen |= workers[i].reasons[reason];
		reasons += seen;
	}

	printf("# %llu calls, of which %llu succeeded, and %llu other uses of the files\n", calls,
	       successes, file_ops);
	printf("# %d of %d kinds of call succeeded; %u of %d reasons were given\n",
	       __builtin_popcountll(kinds), known_kinds, reasons, NEURON_TPB_REASONS - 1);
	check(calls >= wanted, "each outcome was as documented, and each claim began clean");
	check(__builtin_popcountll(kinds) > known_kinds * 3 / 4 && reasons > NEURON_TPB_REASONS / 2,
	      "most calls succeeded and most rules refused at some time");
}

int main(void)
{
	u64 calls = setting("CALLS", 15000), claim_calls = setting("CLAIM_CALLS", 5000);
	struct target *targets[32];
	size_t count = 0;
	u64 kinds = 0;

	setlinebuf(stdout);
	seed_draws(0);
	printf("# SEED=%llu\n", setting("SEED", 1));
	for_each_device(device, all_devices())
		targets[count++] = make_target(device);
	for (struct worker *worker = workers; worker < workers + THREADS; worker++) {
		worker->arg_edge = page_edge(ARG_ROOM);
		worker->buffer_edge = page_edge(BUFFER_ROOM);
		worker->read_only = page_edge(BUFFER_ROOM) - BUFFER_ROOM;
		MUST(!mprotect(worker->read_only, BUFFER_ROOM, PROT_READ));
	}

	for (u32 claim = 0; claim * claim_calls < calls; claim++) {
		if (claim && !(claim % 10))
			printf("# %llu calls at %llu s\n", claim * claim_calls, now_ns() / SEC);
		fuzz_claim(targets[claim % count], claim, claim_calls);
	}

	for (size_t i = 0; i < count; i++) {
		const struct target *target = targets[i];
		struct core *claim = core_claim(target->core);

		must_be_as_new(claim);
		kinds |= calls_of(target->tour);
		printf("# %s: %u edges, %u programs, %llu resets\n", claim->chip->name,
		       target->edge_count, target->corpus_size, core_counter(claim, "resets"));
		check(target->corpus_size > 2 * target->tour->count,
		      format("coverage guided the search on %s", claim->name));
	}
	check_spread(calls, __builtin_popcountll(kinds));
	printf("1..%u\n", checks);
	return !!failures;
}
