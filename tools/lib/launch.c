// SPDX-License-Identifier: MIT
/* Queuing a launch: stores to the queue and to a semaphore, and no read of the chip. */
#include "module.h"

/* A launch's arguments, as they go into its slot */
struct packet {
	uint32_t words[NTPB_FW_PARAMETERS * sizeof(struct neuron_tpb_range) / WORD];
	size_t length;
};

static int locate(struct ntpb_module *module, const struct ntpb_kernel *kernel, unsigned int index,
		  const struct ntpb_argument *argument, struct neuron_tpb_range *range)
{
	struct ntpb_known_buffer *known;
	struct ntpb_buffer buffer;
	int err;

	if (argument->kind != NTPB_ARGUMENT_BUFFER)
		return ntpb_refuse_argument(module, kernel, index, "must be a buffer");
	if (argument->buffer == module->queue.index)
		return ntpb_refuse_argument(module, kernel, index,
					    "is hbm:%u, which holds the queue of launches",
					    argument->buffer);
	err = ntpb_buffer_find(module->core, argument->buffer, &known);
	if (err == -EINVAL)
		return ntpb_refuse_argument(module, kernel, index,
					    "is hbm:%u, which was freed or never allocated",
					    argument->buffer);
	if (err)
		return err;
	known->last_launch = module->queued + 1;
	buffer = known->buffer;
	if (argument->value > buffer.size || argument->size > buffer.size - argument->value)
		return ntpb_refuse_argument(module, kernel, index,
					    "runs past the end of hbm:%u, which has %ju bytes",
					    argument->buffer, (uintmax_t)buffer.size);
	range->addr = buffer.addr + argument->value;
	range->size = argument->size ?: buffer.size - argument->value;
	return 0;
}

static int pack(struct ntpb_module *module, struct ntpb_launch *launch,
		const struct ntpb_argument *arguments, struct packet *packet)
{
	const struct neuron_tpb_info *info = &module->core->info;
	const struct ntpb_kernel *kernel = launch->kernel;

	packet->length = 0;
	for (unsigned int i = 0; i < kernel->count; i++) {
		union {
			struct neuron_tpb_range range;
			uint64_t bits;
		} value = { 0 };
		int err = NTPB_FW_KIND(kernel->types[i]) == NTPB_FW_BUFFER ?
				  locate(module, kernel, i, &arguments[i], &value.range) :
				  ntpb_kernel_convert(module, kernel, i, &arguments[i],
						      &value.bits);

		if (err)
			return err;
		if (value.range.size && value.range.addr - info->hbm_addr >= info->hbm_size)
			launch->imports.indices[launch->imports.count++] = arguments[i].buffer;
		memcpy(&packet->words[packet->length], &value, sizeof(value));
		packet->length += NTPB_FW_WORDS(kernel->types[i]);
	}
	return 0;
}

/* Another thread may take the slot that comes free, or stop the module. */
static int make_room(struct ntpb_module *module, uint32_t flags)
{
	uint64_t timeout_ns = flags & NTPB_NONBLOCK ? 0 : NEURON_TPB_FOREVER;
	int err = 0;

	if (!module->failure && module->queued - module->done < NTPB_FW_SLOTS)
		return 0;
	while (!err && !module->failure && module->queued - module->done == NTPB_FW_SLOTS)
		err = ntpb_module_await(module, module->done + 1, &timeout_ns);
	if (err == -ETIMEDOUT)
		return ntpb_fail(EAGAIN, "%s: %d launches are queued; wait for some",
				 module->core->name, NTPB_FW_SLOTS);
	return err ?: ntpb_module_failure(module);
}

static void submit(struct ntpb_module *module, const struct ntpb_launch *launch,
		   const struct packet *packet)
{
	uint32_t position = ntpb_position(module, module->queued);
	volatile struct ntpb_fw_slot *slot =
		&module->slots[position / NTPB_FW_SHARES % NTPB_FW_SLOTS];
	uint32_t order = launch->kernel->index << NEURON_TPB_Q7S | launch->q7_mask;
	uint32_t check = ntpb_fw_check_start(position, order, launch->copies);

	*ntpb_launch_of(module, ++module->queued) = *launch;
	slot->order = order;
	slot->copies = launch->copies;
	for (size_t i = 0; i < packet->length; i++) {
		slot->words[i] = packet->words[i];
		check = ntpb_fw_check_fold(check, packet->words[i]);
	}
	slot->check = check;
	ntpb_chip_barrier();
	ntpb_page_sem_set(module->page, NTPB_FW_SEM_QUEUED, position + NTPB_FW_SHARES);
}

static int queue(struct ntpb_module *module, const char *name, uint32_t q7_mask,
		 const struct ntpb_argument *arguments, unsigned int count, uint32_t flags)
{
	struct ntpb_launch launch = { .q7_mask = q7_mask ?: ALL_Q7S };
	int err = make_room(module, flags);
	struct packet packet;

	if (err)
		return err;
	/* A launch would take the place of the one that attaches the queue. */
	if (!module->live)
		return ntpb_fail(ECANCELED, "%s: another thread is resetting or loading the module",
				 module->core->name);
	launch.kernel = ntpb_kernel_find(module, name);
	if (!launch.kernel)
		return -ENOENT;
	if (count != launch.kernel->count)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_COUNT, "%s: %.512s takes %u %s, not %u",
				   module->core->name, launch.kernel->text, launch.kernel->count,
				   launch.kernel->count == 1 ? "argument" : "arguments", count);
	err = pack(module, &launch, arguments, &packet);
	if (!err && module->copies_uncounted && !(flags & NTPB_OVERLAP))
		err = ntpb_count_copies(module);
	if (err)
		return err;

	/* The launch before it has to end first, so what that waits for costs nothing more. */
	launch.copies = flags & NTPB_OVERLAP ? ntpb_launch_of(module, module->queued)->copies :
					       module->copies;
	submit(module, &launch, &packet);
	return 0;
}

int ntpb_launch(struct ntpb_module *module, const char *kernel, uint32_t q7_mask,
		const struct ntpb_argument *arguments, unsigned int count, uint32_t flags,
		uint64_t *ticket)
{
	int err;

	if (flags & ~(NTPB_OVERLAP | NTPB_NONBLOCK))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS, "%s: unknown flags 0x%x",
				   module->core->name, flags);
	if (ntpb_check_q7_mask(module->core, q7_mask))
		return -EINVAL;

	pthread_mutex_lock(&module->lock);
	err = queue(module, kernel, q7_mask, arguments, count, flags);
	if (ticket && !err)
		*ticket = module->queued;
	pthread_mutex_unlock(&module->lock);
	return err;
}
