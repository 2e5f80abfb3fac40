// SPDX-License-Identifier: MIT
/* Starting main() on some Q7s, with arguments, or a module's dispatcher on all. */
#include <stdlib.h>
#include <time.h>

#include "image.h"

#define POOL NEURON_TPB_ENGINE_POOL

/* How often and how long to look whether the Q7s have fetched their arguments */
#define FETCH_PAUSE_NS 200000
#define FETCH_LOOKS    100000

static int refuse_foreign(const char *name)
{
	return ntpb_fail(ENOEXEC, "%s is not from neuron-tpb-cc, and cannot be watched; %s", name,
			 "load and release it instead");
}

static int check_kind(const char *name, const struct ntpb_fw_control *control, bool as_module)
{
	if (!control)
		return refuse_foreign(name);
	if (as_module && !control->module)
		return ntpb_fail(ENOEXEC, "%s has main() and no NTPB_KERNEL(); run it instead",
				 name);
	if (!as_module && control->module)
		return ntpb_fail(ENOEXEC, "%s is a module and has no main(); launch its kernels",
				 name);
	return 0;
}

/* Clears what the protocol uses, without a record for each semaphore that is clear already. */
static int prepare_semaphores(struct ntpb_core *core, uint32_t q7_mask, uint32_t answer)
{
	struct neuron_tpb_sem_op ops[2 * NEURON_TPB_Q7S + 6] = {
		{ .index = NTPB_FW_SEM_READER },   { .index = NTPB_FW_SEM_START },
		{ .index = NTPB_FW_SEM_DOORBELL }, { .index = NTPB_FW_SEM_QUEUED },
		{ .index = NTPB_FW_SEM_DONE },	   { .index = NTPB_FW_SEM_COPIED },
	};
	const uint32_t wanted[ARRAY_SIZE(ops)] = { q7_mask, answer };
	unsigned int count = 6;
	int err;

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
		ops[count++].index = NTPB_FW_SEM_TAKEN(q7);
		ops[count++].index = NTPB_FW_SEM_END(q7);
	}
	err = ntpb_sem_batch(core, ops, count);
	for (unsigned int i = 0; i < count && !err; i++)
		if (ops[i].value != wanted[i])
			err = ntpb_sem_set(core, ops[i].index, wanted[i]);
	return err;
}

static bool releases_by_mask(const struct ntpb_core *core)
{
	return core->info.features & NEURON_TPB_FEATURE_Q7_CONTROL;
}

static int release(struct ntpb_core *core, uint32_t q7_mask, uint32_t answer)
{
	return prepare_semaphores(core, q7_mask, answer) ?:
		       ntpb_release(core, POOL, releases_by_mask(core) ? q7_mask : 0, 0);
}

static int start_from_memory(struct ntpb_core *core, const struct ntpb_firmware *source,
			     uint32_t q7_mask, char *const *argv, bool as_module)
{
	const struct ntpb_blob *given = &source->blobs[POOL][NEURON_TPB_PART_Q7_IRAM];
	struct ntpb_images images = { core->info.arch, NEURON_TPB_PART_Q7_IRAM, "the program",
				      .blobs = { given[IRAM], given[DRAM] } };
	struct ntpb_firmware firmware = { 0 };
	int err = ntpb_images_prepare(&images);

	if (!err)
		err = check_kind(images.name, ntpb_images_control(&images), as_module);
	if (!err && argv)
		err = ntpb_images_add_arguments(&images, argv);
	if (!err) {
		ntpb_images_control(&images)->skip = ALL_Q7S & ~q7_mask;
		memcpy(&firmware.blobs[POOL][images.first], images.blobs, sizeof(images.blobs));
		err = ntpb_load(core, POOL, &firmware, NEURON_TPB_FROM_MEMORY | NEURON_TPB_LOAD_Q7);
	}
	ntpb_images_free(&images);
	return err < 0 ? err : release(core, q7_mask, 0);
}

/* Polls, since a Q7 does not report its fetch. It cannot be stopped, so signals are ignored. */
static int await_fetch(struct ntpb_core *core, uint32_t q7_mask)
{
	unsigned int looks = 0;

	while (q7_mask) {
		unsigned int q7 = __builtin_ctz(q7_mask);
		struct ntpb_q7_status status;
		int err = ntpb_q7_get_status(core, q7, &status);

		if (err)
			return err;
		if (status.state != NTPB_Q7_NOT_STARTED)
			q7_mask &= q7_mask - 1;
		else if (++looks == FETCH_LOOKS)
			return ntpb_fail(EIO, "%s: q7:%u did not start; reset the core", core->name,
					 q7);
		else
			nanosleep(&(struct timespec){ .tv_nsec = FETCH_PAUSE_NS }, NULL);
	}
	return 0;
}

/* The owner may have no right to write a Q7's DRAM, so it lends the start of SBUF for a moment. */
static int release_with_arguments(struct ntpb_core *core, uint32_t q7_mask, char *const *argv,
				  uint32_t address)
{
	size_t size = ntpb_arguments_size(argv);
	char *block = calloc(2, size);
	void *sbuf;
	int err;

	if (!block)
		return ntpb_fail(ENOMEM, "%s: out of memory", core->name);
	err = ntpb_sbuf_map(core, &sbuf);
	if (!err) {
		ntpb_arguments_pack(block, address, argv);
		err = ntpb_copy_from(block + size, sbuf, size) ?: ntpb_copy_to(sbuf, block, size);
	}
	if (!err) {
		err = release(core, q7_mask, size << 8 | (ALL_Q7S & ~q7_mask)) ?:
			      await_fetch(core, q7_mask);
		if (err != -ENODEV)
			err = ntpb_copy_to(sbuf, block + size, size) ?: err;
	}
	free(block);
	return err ?: ntpb_sem_set(core, NTPB_FW_SEM_START, ALL_Q7S & ~q7_mask);
}

static int start_from_set(struct ntpb_core *core, const struct ntpb_firmware *firmware,
			  uint32_t q7_mask, char *const *argv, bool as_module)
{
	uint32_t flags = NEURON_TPB_LOAD_Q7 | (ntpb_q7s_lack_nx(core) ? NEURON_TPB_LOAD_NX : 0);
	uint32_t skip = releases_by_mask(core) ? 0 : ALL_Q7S & ~q7_mask;
	/* argv[0] does not count: the set's images already hold its name. */
	bool has_arguments = argv && argv[0] && argv[1];
	struct ntpb_fw_control control;
	int result = ntpb_load(core, POOL, firmware, flags);

	if (result >= 0)
		result = ntpb_q7_control(core, 0, &control);
	if (result >= 0)
		result = check_kind("the set's Q7 firmware", result ? &control : NULL, as_module);
	if (result)
		return result;
	if (control.generation != core->info.arch || (!control.asks && (skip || has_arguments)))
		return ntpb_fail(ENOEXEC, "the set is not prepared for this; %s",
				 "make it from its ELF file with \"neuron-tpb install\"");
	if (!has_arguments)
		return release(core, q7_mask, skip);
	if (ntpb_arguments_size(argv) > core->info.sbuf_partition_size)
		return ntpb_fail(EFBIG, "the arguments of a set take at most %u bytes",
				 core->info.sbuf_partition_size);
	return ntpb_arguments_check("the set", argv, &control) ?:
		       release_with_arguments(core, q7_mask, argv, control.heap);
}

int ntpb_q7_start(struct ntpb_core *core, const struct ntpb_firmware *firmware, uint32_t q7_mask,
		  char *const *argv, uint32_t flags)
{
	if (flags & ~NEURON_TPB_FROM_MEMORY || (flags && (!firmware || firmware->set)))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS,
				   "%s: give a set, or blobs and NEURON_TPB_FROM_MEMORY",
				   core->name);
	if (ntpb_check_q7_mask(core, q7_mask))
		return -EINVAL;
	if (flags)
		return start_from_memory(core, firmware, q7_mask ?: ALL_Q7S, argv, false);
	return start_from_set(core, firmware, q7_mask ?: ALL_Q7S, argv, false);
}

int ntpb_start_module(struct ntpb_core *core, const struct ntpb_firmware *firmware)
{
	return firmware->set ? start_from_set(core, firmware, ALL_Q7S, NULL, true) :
			       start_from_memory(core, firmware, ALL_Q7S, NULL, true);
}
