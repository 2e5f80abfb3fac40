// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>

#include "../../firmware/include/neuron-tpb/abi.h"
#include "base/parse.h"
#include "base/report.h"
#include "core/core.h"
#include "core/transfer.h"
#include "core/windows.h"
#include "kernels/renew.h"

#define SBUF_PARTITIONS	  128
#define SUNDA_CORE_WINDOW 8

struct contents {
	struct neuron_tpb_window windows[NEURON_TPB_ENGINES][NEURON_TPB_MAX_WINDOWS];
	unsigned int window_counts[NEURON_TPB_ENGINES];
	/* The kernels' run-time has the other semaphores. */
	struct neuron_tpb_sem_op ops[NTPB_FW_SEM_FIRST + NEURON_TPB_SEMAPHORES];
	char *partitions[SBUF_PARTITIONS]; /* NULL for zeros */
};

/* The reset is of the whole core, and nothing can bring other engines' firmware back. */
static void check_other_engines(struct ntpb_core *core)
{
	const uint32_t cam = BIT(NEURON_TPB_PART_CAM);
	struct neuron_tpb_status status[NEURON_TPB_ENGINES];

	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++) {
		check(ntpb_status(core, engine, 0, &status[engine]));
		if (status[engine].run == NEURON_TPB_RUN_RUNNING)
			die(EXIT_BUSY,
			    "the Q7s need a reset, but %s is running a program; halt it, or reset the core",
			    engine_name(engine));
	}
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
		if (status[engine].loaded & (engine == NEURON_TPB_ENGINE_POOL ? cam : ~0U))
			note("the Q7s need a reset, which also unloads %s's %s",
			     engine_name(engine),
			     engine == NEURON_TPB_ENGINE_POOL ? "CAM" : "firmware");
}

static void save_semaphores(struct ntpb_core *core, struct contents *contents)
{
	struct neuron_tpb_sem_op *op = contents->ops;

	for (unsigned int index = 0; index < NTPB_FW_SEM_FIRST; index++)
		*op++ = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_GET, index, 0 };
	for (unsigned int index = 0; index < NEURON_TPB_SEMAPHORES; index++)
		*op++ = (struct neuron_tpb_sem_op){ NEURON_TPB_EVENT_GET, index, 0 };
	check(ntpb_sem_batch(core, contents->ops, ARRAY_SIZE(contents->ops)));
}

static void restore_semaphores(struct ntpb_core *core, struct contents *contents)
{
	unsigned int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(contents->ops); i++) {
		struct neuron_tpb_sem_op op = contents->ops[i];

		op.code = op.code == NEURON_TPB_SEM_GET ? NEURON_TPB_SEM_SET : NEURON_TPB_EVENT_SET;
		if (op.value)
			contents->ops[count++] = op;
	}
	if (count)
		check(ntpb_sem_batch(core, contents->ops, count));
}

static struct position partition_at(struct ntpb_core *core, unsigned int index)
{
	uint64_t pitch = ntpb_info(core)->sbuf_size / SBUF_PARTITIONS;

	return (struct position){ core, NTPB_SBUF, index * pitch };
}

static void save_sbuf(struct ntpb_core *core, struct contents *contents)
{
	size_t size = ntpb_info(core)->sbuf_partition_size;
	char *copy = NULL;

	for (unsigned int i = 0; i < SBUF_PARTITIONS; i++) {
		copy = copy ?: allocate(size, 1);
		download(copy, partition_at(core, i), size);
		if (!all_zeros(copy, size)) {
			contents->partitions[i] = copy;
			copy = NULL;
		}
	}
	free(copy);
}

static void restore_sbuf(struct ntpb_core *core, struct contents *contents)
{
	for (unsigned int i = 0; i < SBUF_PARTITIONS; i++) {
		if (contents->partitions[i])
			upload(partition_at(core, i), contents->partitions[i],
			       ntpb_info(core)->sbuf_partition_size);
		free(contents->partitions[i]);
	}
}

static bool is_runtimes(const struct neuron_tpb_window *window)
{
	return window->index >= NTPB_FW_WINDOW_FIRST && window->at >= NTPB_FW_WINDOW_START &&
	       window->at < NTPB_FW_WINDOW_END;
}

/* The driver refuses only windows that it has not set, which were therefore firmware's. */
static void restore_window(struct ntpb_core *core, unsigned int engine,
			   const struct neuron_tpb_window *window)
{
	int err = is_runtimes(window) ? 0 : ntpb_window_set(core, engine, window, 1);

	if (err != -EACCES && err != -EINVAL && err != -EADDRINUSE)
		check(err);
}

static void check_window(struct ntpb_core *core, const struct neuron_tpb_window *window)
{
	if (!has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS)) {
		if (window->index == SUNDA_CORE_WINDOW &&
		    window->target != ntpb_info(core)->sbuf_addr)
			die(EXIT_USAGE,
			    "on sunda a kernel needs pool's window 8 for sbuf; clear it, and use window 9");
	} else if (window->requester != NEURON_TPB_FOR_NX && window->at < NTPB_FW_WINDOW_END &&
		   window->at + window->size_mib * MIB > NTPB_FW_WINDOW_START) {
		die(EXIT_USAGE, "a kernel needs the addresses 0x%x to 0x%x; move pool's window %u",
		    NTPB_FW_WINDOW_START, NTPB_FW_WINDOW_END - 1, window->index);
	} else if (window->index > NTPB_FW_WINDOW_FIRST) {
		die(EXIT_USAGE, "a kernel needs pool's window %u; clear it, and use one below %d",
		    window->index, NTPB_FW_WINDOW_FIRST);
	}
}

void keep_windows(struct ntpb_core *core, struct kept_windows *kept)
{
	kept->count = read_windows(core, NEURON_TPB_ENGINE_POOL, kept->windows);
	for (unsigned int i = 0; i < kept->count; i++)
		if (!is_runtimes(&kept->windows[i]))
			check_window(core, &kept->windows[i]);
}

void restore_borrowed_windows(struct ntpb_core *core, const struct kept_windows *kept)
{
	if (has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS))
		return;
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		restore_window(core, NEURON_TPB_ENGINE_POOL, &kept->windows[q7]);
}

/* A launch that ends well gives Sunda's windows back. After another they are still the Q7s'. */
static bool windows_are_borrowed(struct ntpb_core *core)
{
	struct neuron_tpb_sem_op ops[] = { { .index = NTPB_FW_SEM_QUEUED },
					   { .index = NTPB_FW_SEM_DONE } };

	if (has_feature(core, NEURON_TPB_FEATURE_FREE_WINDOWS))
		return false;
	check(ntpb_sem_batch(core, ops, ARRAY_SIZE(ops)));
	return (ops[0].value & ~NTPB_FW_ATTACH) != ops[1].value;
}

void renew_core(struct ntpb_core *core)
{
	unsigned int borrowed = windows_are_borrowed(core) ? NEURON_TPB_Q7S : 0;
	struct contents contents = {};
	sigset_t stops, before;

	check_other_engines(core);
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
		contents.window_counts[engine] = read_windows(core, engine,
							      contents.windows[engine]);
	save_semaphores(core, &contents);
	save_sbuf(core, &contents);

	/* Hold signals back while this process has the only copy of the saved state. */
	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGHUP);
	sigaddset(&stops, SIGPIPE);
	sigprocmask(SIG_BLOCK, &stops, &before);
	reset_core(core);
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
		for (unsigned int i = engine == NEURON_TPB_ENGINE_POOL ? borrowed : 0;
		     i < contents.window_counts[engine]; i++)
			restore_window(core, engine, &contents.windows[engine][i]);
	restore_sbuf(core, &contents);
	restore_semaphores(core, &contents);
	sigprocmask(SIG_SETMASK, &before, NULL);
}
