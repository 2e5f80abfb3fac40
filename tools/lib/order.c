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

static int hold_copies(struct ntpb_module *module)
{
	const struct neuron_tpb_copy_op wait = { NEURON_TPB_COPY_SEM_WAIT, NTPB_FW_SEM_DONE,
						 .value = ntpb_position(module, module->queued) };
	struct ntpb_launch *last = ntpb_launch_of(module, module->queued);

	if (module->done == module->queued || last->holds)
		return 0;
	return ntpb_copy_submit(module->core, &wait, 1, NEURON_TPB_COPY_QUEUE, &last->holds);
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

/* A blocking copy waits here and not in the driver, so that it learns of a fault. */
int ntpb_copy_batch(struct ntpb_core *core, const struct neuron_tpb_copy_op *ops,
		    unsigned int count, uint32_t flags, uint64_t *ticket)
{
	struct ntpb_module *module = flags & NEURON_TPB_COPY_UNORDERED ?
					     NULL :
					     ntpb_lock_live_module(core);
	uint64_t timeout_ns = NEURON_TPB_FOREVER;
	bool overlap = flags & NTPB_OVERLAP;
	int err = 0;

	flags &= ~NTPB_OVERLAP;
	if (!module)
		return ntpb_copy_submit(core, ops, count, flags, ticket);
	if (!(flags & NEURON_TPB_COPY_QUEUE)) {
		err = ntpb_module_await(module, overlap ? last_holder(module, 0) : module->queued,
					&timeout_ns);
		pthread_mutex_unlock(&module->lock);
		return err ?: ntpb_copy_submit(core, ops, count, flags, ticket);
	}

	if (!overlap)
		err = ntpb_module_failure(module) ?: hold_copies(module);
	err = err ?: ntpb_copy_submit(core, ops, count, flags, ticket);
	/* If this fails, the next launch tries again. */
	if (!err)
		ntpb_count_copies(module);
	pthread_mutex_unlock(&module->lock);
	return err;
}

int ntpb_copy_wait(struct ntpb_core *core, uint64_t ticket, uint64_t timeout_ns)
{
	struct ntpb_module *module = ntpb_lock_live_module(core);
	int err = 0;

	if (module) {
		err = ntpb_module_await(module, last_holder(module, ticket), &timeout_ns);
		pthread_mutex_unlock(&module->lock);
	}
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
