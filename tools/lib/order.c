// SPDX-License-Identifier: MIT
/*
 * Keeps copies and frees in order with launches. Copies have a queue of their own, in which they
 * stand between a wait for NTPB_FW_SEM_DONE and an addition to NTPB_FW_SEM_COPIED.
 */
#include "module.h"

int ntpb_count_copies(struct ntpb_module *module)
{
	const struct neuron_tpb_copy_op add = { NEURON_TPB_COPY_SEM_ADD, NTPB_FW_SEM_COPIED,
						.value = 1 };
	int err = ntpb_copy_submit(module->core, &add, 1, NEURON_TPB_COPY_QUEUE, NULL);

	module->copies_uncounted = err;
	module->copies += !err;
	return err;
}

/* The wait goes into the same call as the copies, so that the driver takes both or neither. */
static int queue_behind_launches(struct ntpb_module *module, const struct neuron_tpb_copy_op *ops,
				 unsigned int count, uint32_t flags, uint64_t *ticket)
{
	const struct neuron_tpb_copy_op wait = { NEURON_TPB_COPY_SEM_WAIT, NTPB_FW_SEM_DONE,
						 .value = ntpb_position(module, module->queued) };
	struct ntpb_launch *last = ntpb_launch_of(module, module->queued);
	bool malformed = !ops || !count || count > NEURON_TPB_MAX_COPY_OPS;
	struct ntpb_core *core = module->core;
	int err;

	if (module->failure)
		return ntpb_module_failure(module);
	if (module->done == module->queued || last->holds || malformed)
		return ntpb_copy_submit(core, ops, count, flags, ticket);
	if (count < NEURON_TPB_MAX_COPY_OPS) {
		err = ntpb_copy_submit_behind(core, &wait, ops, count, flags, &last->holds);
		if (!err && ticket)
			*ticket = last->holds;
		return err;
	}

	/* A full batch has no room for it. */
	err = ntpb_copy_submit(core, &wait, 1, NEURON_TPB_COPY_QUEUE, &last->holds);
	return err ?: ntpb_copy_submit(core, ops, count, flags, ticket);
}

static int queue_copies(struct ntpb_module *module, const struct neuron_tpb_copy_op *ops,
			unsigned int count, uint32_t flags, uint64_t *ticket)
{
	int err;

	if (flags & NTPB_OVERLAP)
		err = ntpb_copy_submit(module->core, ops, count, flags & ~NTPB_OVERLAP, ticket);
	else
		err = queue_behind_launches(module, ops, count, flags, ticket);
	/* If this fails, the next launch tries again. */
	if (!err)
		ntpb_count_copies(module);
	return err;
}

/* The last launch that holds up the copy with that ticket, or with 0 any copy */
static int64_t last_holder(struct ntpb_module *module, uint64_t ticket)
{
	int64_t launch = module->queued;

	for (; launch > module->done; launch--) {
		uint64_t holds = ntpb_launch_of(module, launch)->holds;

		if (holds && (!ticket || holds <= ticket))
			break;
	}
	return launch;
}

/*
 * Waits for a launch, and for the copies that are queued now. Releases the module's lock. It names
 * the last copy, since "all copies" may come to include one behind a launch that faults.
 */
static int await_queues(struct ntpb_module *module, int64_t launch, uint64_t timeout_ns)
{
	uint64_t last;
	int state = ntpb_copies_state(module->core, &last);
	int err = ntpb_module_await(module, launch, &timeout_ns);

	pthread_mutex_unlock(&module->lock);
	return err || !state ? err : ntpb_copy_await(module->core, last, timeout_ns);
}

/*
 * A blocking copy waits here, so that it learns of a fault. It stays out of the driver's queue,
 * where another thread could put a wait for a later launch before it.
 */
int ntpb_copy_batch(struct ntpb_core *core, const struct neuron_tpb_copy_op *ops,
		    unsigned int count, uint32_t flags, uint64_t *ticket)
{
	struct ntpb_module *module = flags & NEURON_TPB_COPY_UNORDERED ?
					     NULL :
					     ntpb_lock_live_module(core);
	uint32_t plain = flags & ~NTPB_OVERLAP;
	int err;

	if (!module)
		return ntpb_copy_submit(core, ops, count, plain, ticket);
	if (flags & NEURON_TPB_COPY_QUEUE) {
		err = queue_copies(module, ops, count, flags, ticket);
		pthread_mutex_unlock(&module->lock);
		return err;
	}

	err = await_queues(module, flags & NTPB_OVERLAP ? last_holder(module, 0) : module->queued,
			   NEURON_TPB_FOREVER);
	return err ?: ntpb_copy_submit(core, ops, count, plain | NEURON_TPB_COPY_UNORDERED, ticket);
}

int ntpb_copy_wait(struct ntpb_core *core, uint64_t ticket, uint64_t timeout_ns)
{
	struct ntpb_module *module = ntpb_lock_live_module(core);
	int err;

	if (!module)
		return ntpb_copy_await(core, ticket, timeout_ns);
	if (!ticket)
		return await_queues(module, last_holder(module, 0), timeout_ns);

	err = ntpb_module_await(module, last_holder(module, ticket), &timeout_ns);
	pthread_mutex_unlock(&module->lock);
	return err ?: ntpb_copy_await(core, ticket, timeout_ns);
}

/* A kernel that still ran would write into whatever is allocated there next. */
static int await_users(struct ntpb_module *module, unsigned int index)
{
	uint64_t timeout_ns = NEURON_TPB_FOREVER;
	struct ntpb_known_buffer *known;
	int err = 0;

	if (module->slots && index == module->queue.index)
		return ntpb_fail(EBUSY, "%s: hbm:%u holds the queue of launches; unload the module",
				 module->core->name, index);
	/* The wait drops the lock, so another thread may launch with the buffer meanwhile. */
	while (!err && module->live && !ntpb_buffer_find(module->core, index, &known) &&
	       MIN(known->last_launch, module->queued) > module->done)
		err = ntpb_module_await(module, MIN(known->last_launch, module->queued),
					&timeout_ns);
	return err;
}

int ntpb_hbm_free(struct ntpb_core *core, unsigned int index)
{
	struct ntpb_module *module = __atomic_load_n(&core->module, __ATOMIC_ACQUIRE);
	int err;

	if (!module)
		return ntpb_buffer_free(core, index);
	pthread_mutex_lock(&module->lock);
	err = await_users(module, index) ?: ntpb_buffer_free(core, index);
	pthread_mutex_unlock(&module->lock);
	return err;
}
