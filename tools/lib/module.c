// SPDX-License-Identifier: MIT
/* Loading a module, giving it a queue, and letting it go. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "module.h"

#define QUEUE_SIZE (NTPB_FW_SLOTS * sizeof(struct ntpb_fw_slot))
/* For the Q7s to leave their stall and run the module's constructors */
#define START_NS (60 * NTPB_SECOND)

/* The driver knows a module by these. */
#define IN_DRAM(member) (NTPB_FW_CONTROL_OFFSET + offsetof(struct ntpb_fw_control, member))
_Static_assert(NEURON_TPB_MODULE_MARK == NTPB_FW_MARK, "the mark");
_Static_assert(IN_DRAM(mark) == NEURON_TPB_MODULE_MARK_AT, "its place");
_Static_assert(IN_DRAM(module) == NEURON_TPB_MODULE_AT, "the module's place");

/* Makes it at the first use, and gives NULL if that fails. */
static struct ntpb_module *module_of(struct ntpb_core *core)
{
	struct ntpb_module *module = __atomic_load_n(&core->module, __ATOMIC_ACQUIRE),
			   *other = NULL;

	if (!module) {
		module = calloc(1, sizeof(*module));
		if (!module)
			return NULL;
		module->core = core;
		pthread_mutex_init(&module->lock, NULL);
		pthread_mutex_init(&module->change, NULL);
		if (!__atomic_compare_exchange_n(&core->module, &other, module, false,
						 __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
			free(module);
			module = other;
		}
	}
	return module;
}

static void begin_change(struct ntpb_module *module)
{
	pthread_mutex_lock(&module->change);
	pthread_mutex_lock(&module->lock);
}

static void end_change(struct ntpb_module *module)
{
	pthread_mutex_unlock(&module->lock);
	pthread_mutex_unlock(&module->change);
}

static void free_source(struct ntpb_source *source)
{
	free(source->set);
	for (unsigned int memory = 0; memory < MEMORIES; memory++)
		free((void *)source->images[memory].data);
	*source = (struct ntpb_source){ 0 };
}

static int allocate_queue(struct ntpb_module *module)
{
	struct ntpb_core *core = module->core;
	void *slots;
	int err;

	if (module->slots)
		return 0;
	err = ntpb_sem_page_map(core, &module->page) ?:
		      ntpb_hbm_alloc_aligned(core, QUEUE_SIZE, NTPB_FW_QUEUE_ALIGNMENT,
					     &module->queue);
	if (err)
		return err;
	err = ntpb_hbm_map(core, module->queue.index, &slots);
	if (err)
		ntpb_buffer_free(core, module->queue.index);
	module->slots = slots;
	return err;
}

static int free_queue(struct ntpb_module *module)
{
	int err = module->slots ? ntpb_buffer_free(module->core, module->queue.index) : 0;

	if (!err)
		module->slots = NULL;
	return err;
}

static void retire(struct ntpb_module *module, int err, const char *what)
{
	module->live = false;
	module->failure = err;
	snprintf(module->message, sizeof(module->message), "%s: %s", module->core->name, what);
	ntpb_output_finish(module);
}

/* Forgets all launches, and counts on from what the semaphores say. */
static int begin(struct ntpb_module *module, uint32_t position)
{
	struct ntpb_kernels kernels = { 0 };
	int activity = ntpb_kernels_read(module->core, &kernels);

	if (activity < 0) {
		ntpb_kernels_free(&kernels);
		return activity;
	}
	ntpb_kernels_free(&module->kernels);
	module->kernels = kernels;
	module->activity = activity;
	module->failure = 0;
	module->doorbell = 0;
	module->visit_due = true;
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		module->lines[q7].dropped = 0;

	/* The launch that attaches the queue borrows the last ticket. */
	module->forgotten = module->queued;
	module->done = module->queued - 1;
	module->origin = position - (uint32_t)module->done * NTPB_FW_SHARES;
	module->copies = module->queue.addr / NTPB_FW_QUEUE_ALIGNMENT;
	*ntpb_launch_of(module, module->queued) = (struct ntpb_launch){ .copies = module->copies };
	return 0;
}

/* The Q7s cannot be stopped, so signals are ignored. */
static int hand_queue_over(struct ntpb_module *module)
{
	struct neuron_tpb_sem_op ops[] = {
		{ NEURON_TPB_SEM_SET, NTPB_FW_SEM_COPIED, module->copies },
		{ NEURON_TPB_SEM_SET, NTPB_FW_SEM_QUEUED,
		  ntpb_position(module, module->queued) | NTPB_FW_ATTACH },
	};
	struct ntpb_core *core = module->core;
	uint64_t timeout_ns = START_NS;
	int err = ntpb_q7_listen(core, module->output ? ALL_Q7S : 0) ?:
			  ntpb_sem_batch(core, ops, ARRAY_SIZE(ops));

	if (err)
		return err;
	do
		err = ntpb_module_await(module, module->queued, &timeout_ns);
	while (err == -EINTR);
	return err;
}

/* A Q7 could take a slot from before the reset for the launch that now has its position. */
static int clear_queue(struct ntpb_module *module)
{
	struct neuron_tpb_copy_op op;
	int err;

	if (module->queued == module->forgotten)
		return 0;
	ntpb_op_fill(&op, module->queue.index, 0, 0, QUEUE_SIZE);
	do
		err = ntpb_copy_submit(module->core, &op, 1, NEURON_TPB_COPY_UNORDERED, NULL);
	while (err == -EINTR);
	return err;
}

static int connect_queue(struct ntpb_module *module, uint32_t position)
{
	int err;

	module->live = false;
	err = clear_queue(module) ?: begin(module, position) ?: hand_queue_over(module);
	module->live = !err;
	if (err)
		return ntpb_module_stop(module, err);
	module->copies_uncounted = false;
	if (ntpb_copies_state(module->core, NULL) == -ETIMEDOUT)
		ntpb_count_copies(module);
	return 0;
}

static int boot(struct ntpb_core *core, const struct ntpb_source *source)
{
	struct ntpb_firmware firmware = { .set = source->set };

	memcpy(&firmware.blobs[NEURON_TPB_ENGINE_POOL][NEURON_TPB_PART_Q7_IRAM], source->images,
	       sizeof(source->images));
	return ntpb_start_module(core, &firmware);
}

/* Gives where the semaphores stand. An addition that is still queued would spoil the handover. */
static int check_idle(struct ntpb_core *core, uint32_t *position)
{
	struct neuron_tpb_sem_op ops[] = { { .index = NTPB_FW_SEM_QUEUED },
					   { .index = NTPB_FW_SEM_DONE } };
	struct ntpb_fw_control control;
	int err;

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
		err = ntpb_q7_control(core, q7, &control);
		if (err < 0)
			return err;
		if (!err || !control.module || control.state == NTPB_FW_NOT_STARTED)
			return ntpb_fail(ENODATA, "%s: the Q7s run no module; load one",
					 core->name);
		if (control.state != NTPB_FW_RUNNING)
			return ntpb_fail(EBUSY, "%s: the module has ended on q7:%u; reset the core",
					 core->name, q7);
	}
	err = ntpb_sem_batch(core, ops, ARRAY_SIZE(ops));
	*position = ops[1].value;
	if (!err && ((ops[0].value & ~NTPB_FW_ATTACH) != *position ||
		     ntpb_copies_state(core, NULL) == -ETIMEDOUT))
		return ntpb_fail(EBUSY, "%s: launches or copies have not ended; reset the core",
				 core->name);
	return err;
}

/* Takes @source over. An empty one means the module that the Q7s run already. */
static int load(struct ntpb_core *core, struct ntpb_source *source, struct ntpb_module **result)
{
	bool attach = !source->set && !source->images[IRAM].data;
	struct ntpb_module *module = module_of(core);
	uint32_t position = 0;
	int err;

	if (!module) {
		free_source(source);
		return ntpb_no_memory(core);
	}
	begin_change(module);
	if (attach)
		err = check_idle(core, &position) ?: allocate_queue(module);
	else
		err = allocate_queue(module) ?: boot(core, source);
	if (!err) {
		free_source(&module->source);
		module->source = *source;
		*source = (struct ntpb_source){ 0 };
		err = connect_queue(module, position);
	}
	if (err && !module->live)
		free_queue(module);
	end_change(module);
	free_source(source);
	*result = err ? NULL : module;
	return err;
}

int ntpb_module_load_elf(struct ntpb_core *core, const struct ntpb_blob *elf, const char *path,
			 struct ntpb_module **module)
{
	struct ntpb_source source = { 0 };
	int err = ntpb_elf_unpack(elf, path, core->info.arch, NEURON_TPB_PART_Q7_IRAM,
				  source.images);

	*module = NULL;
	return err ?: load(core, &source, module);
}

/* One byte more than an ELF file may have, so that a longer one is refused. A pipe has no size. */
static size_t room_for(FILE *file)
{
	struct stat status;

	if (fstat(fileno(file), &status) || !S_ISREG(status.st_mode))
		return NTPB_MAX_ELF_SIZE + 1;
	return MIN(status.st_size, NTPB_MAX_ELF_SIZE) + 1;
}

static int read_file(const char *path, struct ntpb_blob *blob)
{
	FILE *file = fopen(path, "rbe");
	size_t room = file ? room_for(file) : 0;
	void *data = file ? malloc(room) : NULL;
	size_t size = data ? fread(data, 1, room, file) : 0;
	int err = !data || ferror(file) ? errno : 0;

	if (file)
		fclose(file);
	*blob = (struct ntpb_blob){ data, size };
	return err ? ntpb_fail(err, "cannot read %.512s: %s", path, strerror(err)) : 0;
}

int ntpb_module_load(struct ntpb_core *core, const char *path, struct ntpb_module **module)
{
	struct ntpb_blob elf;
	int err;

	*module = NULL;
	err = read_file(path, &elf) ?: ntpb_module_load_elf(core, &elf, path, module);
	free((void *)elf.data);
	return err;
}

int ntpb_module_load_set(struct ntpb_core *core, const char *set, struct ntpb_module **module)
{
	struct ntpb_source source = { .set = strdup(set ?: "") };

	*module = NULL;
	return source.set ? load(core, &source, module) : ntpb_no_memory(core);
}

int ntpb_module_attach(struct ntpb_core *core, struct ntpb_module **module)
{
	*module = NULL;
	return load(core, &(struct ntpb_source){ 0 }, module);
}

static int reload(struct ntpb_module *module)
{
	const struct ntpb_source *source = &module->source;
	struct ntpb_core *core = module->core;
	int err;

	if (!source->set && !source->images[IRAM].data)
		return ntpb_fail(ENODATA, "%s: this handle holds no module to load again; %s",
				 core->name, "reset the core, and load one");
	err = ntpb_reset(core);
	if (err)
		return err;
	pthread_mutex_lock(&module->lock);
	err = allocate_queue(module) ?: boot(core, source) ?: connect_queue(module, 0);
	pthread_mutex_unlock(&module->lock);
	return err;
}

int ntpb_module_reset(struct ntpb_module *module)
{
	int err;

	pthread_mutex_lock(&module->change);
	err = reload(module);
	pthread_mutex_unlock(&module->change);
	return err;
}

int ntpb_module_unload(struct ntpb_module *module)
{
	uint64_t no_time = 0;
	int err = 0;

	begin_change(module);
	/* This drops the lock, so its result says nothing of other threads' launches. */
	if (module->live)
		ntpb_module_await(module, module->queued, &no_time);
	/* No Q7 may begin a launch from memory that is about to be freed. */
	if (module->live && module->done < module->queued)
		err = ntpb_sem_set(module->core, NTPB_FW_SEM_QUEUED,
				   ntpb_position(module, module->done - 1));
	if (module->live && module->output && !err)
		err = ntpb_q7_listen(module->core, 0);
	if (!err) {
		retire(module, ENODATA, "the module was unloaded");
		module->output = NULL;
		free_source(&module->source);
		err = free_queue(module);
	}
	end_change(module);
	return err;
}

void ntpb_module_note_reset(struct ntpb_core *core)
{
	struct ntpb_module *module = ntpb_lock_live_module(core);

	if (!module)
		return;
	retire(module, ECANCELED, "the core was reset; reset the module, or load one");
	pthread_mutex_unlock(&module->lock);
}

/* Touches neither the chip nor the queue, since another process may share the claim. */
void ntpb_module_free(struct ntpb_module *module)
{
	if (!module)
		return;
	ntpb_kernels_free(&module->kernels);
	free_source(&module->source);
	pthread_mutex_destroy(&module->lock);
	pthread_mutex_destroy(&module->change);
	free(module);
}
