// SPDX-License-Identifier: MIT
/* Making a processor's images from an ELF file or raw bytes, and filling in their control block. */
#include <stdlib.h>

#include "image.h"

#define HEAP_ALIGNMENT 16

struct dram_start {
	uint32_t sentinel;
	char unused[NTPB_FW_CONTROL_OFFSET - WORD];
	struct ntpb_fw_control control;
};

static const unsigned char jump_to_itself[WORD] = { 0x06, 0xff, 0xff };

static const struct dram_start idle_dram = {
	.sentinel = NTPB_FW_SENTINEL,
	.control = { NTPB_FW_MARK, NTPB_FW_VERSION, NTPB_FW_ROLE_NX,
		     .heap = NTPB_FW_DRAM + roundup(sizeof(idle_dram), HEAP_ALIGNMENT) },
};

const struct ntpb_blob ntpb_idle_nx[MEMORIES] = {
	{ jump_to_itself, sizeof(jump_to_itself) },
	{ &idle_dram, sizeof(idle_dram) },
};

static uint32_t capacity(const struct ntpb_images *images, unsigned int memory)
{
	return memory == IRAM ? NTPB_FW_IRAM_SIZE(images->arch) :
				ntpb_fw_dram_size(ntpb_role(images->first), images->arch);
}

static int check_fit(const struct ntpb_images *images, unsigned int memory, uint64_t size)
{
	if (size <= capacity(images, memory))
		return 0;
	return ntpb_refuse(EFBIG, NEURON_TPB_WHY_BLOB_OVERSIZE,
			   "%s is too large for %s: it needs %ju bytes of %s, and %s has %u",
			   images->name, ntpb_name(NTPB_NAMES_ARCH, images->arch), (uintmax_t)size,
			   memory == IRAM ? "IRAM" : "DRAM",
			   ntpb_is_q7(images->first) ? "a Q7" : "an NX", capacity(images, memory));
}

/* Replaces the blob by @size zeros of our own. */
static int make_copy(struct ntpb_images *images, unsigned int memory, size_t size)
{
	char *copy = calloc(1, capacity(images, memory));

	if (!copy)
		return ntpb_fail(ENOMEM, "%s: out of memory", images->name);
	images->copies[memory] = copy;
	images->blobs[memory] = (struct ntpb_blob){ copy, roundup(size ?: 1, WORD) };
	return 0;
}

static bool has_mark(const struct ntpb_blob *dram)
{
	return dram->data && dram->size >= sizeof(struct dram_start) &&
	       !memcmp(dram->data + NTPB_FW_CONTROL_OFFSET, &idle_dram.control.mark, WORD);
}

static int prepare_memory(struct ntpb_images *images, unsigned int memory)
{
	struct ntpb_blob source = images->blobs[memory];
	uint32_t sizes[MEMORIES];
	int err;

	if (ntpb_is_elf(&source)) {
		err = ntpb_elf_measure(&source, images->name, sizes)   ?:
			      check_fit(images, memory, sizes[memory]) ?:
			      make_copy(images, memory, sizes[memory]);
		if (!err)
			ntpb_elf_copy(&source, memory, images->copies[memory], sizes[memory]);
		return err;
	}

	/* Raw bytes go to the driver as they are, unless they have a control block to fill in. */
	if (memory != DRAM || !has_mark(&source) || source.size > capacity(images, memory))
		return 0;
	err = make_copy(images, memory, source.size);
	if (!err)
		memcpy(images->copies[memory], source.data, source.size);
	return err;
}

/* An ELF file in the place of one image also stands for the other. */
static int share_elf(struct ntpb_images *images)
{
	struct ntpb_blob *blobs = images->blobs;

	for (unsigned int memory = 0; memory < MEMORIES; memory++)
		if (ntpb_is_elf(&blobs[memory]) && !blobs[!memory].size)
			blobs[!memory] = blobs[memory];
	if (!ntpb_is_elf(&blobs[IRAM]) || !ntpb_is_elf(&blobs[DRAM]) ||
	    (blobs[IRAM].size == blobs[DRAM].size &&
	     !memcmp(blobs[IRAM].data, blobs[DRAM].data, blobs[IRAM].size)))
		return 0;
	return ntpb_fail(EINVAL, "code and data come from two different ELF files; give one");
}

struct ntpb_fw_control *ntpb_images_control(const struct ntpb_images *images)
{
	if (!images->copies[DRAM] || !has_mark(&images->blobs[DRAM]))
		return NULL;
	return &((struct dram_start *)images->copies[DRAM])->control;
}

/* Comes before the check of sizes, whose message would mislead for the wrong processor. */
static int check_role(const struct ntpb_images *images, const struct ntpb_fw_control *control)
{
	if (control->mark != NTPB_FW_MARK)
		return 0;
	if (control->version != NTPB_FW_VERSION)
		return ntpb_fail(ENOEXEC, "%s is from another version of neuron-tpb-cc; rebuild it",
				 images->name);
	if (control->role == ntpb_role(images->first))
		return 0;
	return ntpb_fail(ENOEXEC, "%s is for %s", images->name,
			 ntpb_is_q7(images->first) ?
				 "an NX, not for a Q7; build it without --nx" :
				 "a Q7, not for an NX; build it with neuron-tpb-cc --nx");
}

/* Gives zeros if the source has no control block. */
static int peek_control(const struct ntpb_blob *source, const char *name, struct dram_start *start)
{
	uint32_t sizes[MEMORIES];

	memset(start, 0, sizeof(*start));
	if (ntpb_is_elf(source)) {
		if (ntpb_elf_measure(source, name, sizes))
			return -ENOEXEC;
		ntpb_elf_copy(source, DRAM, start, sizeof(*start));
	} else if (has_mark(source)) {
		memcpy(start, source->data, sizeof(*start));
	}
	return 0;
}

int ntpb_images_prepare(struct ntpb_images *images)
{
	struct ntpb_fw_control *control;
	struct dram_start start;
	int err;

	err = share_elf(images) ?: peek_control(&images->blobs[DRAM], images->name, &start);
	if (!err)
		err = check_role(images, &start.control);
	for (unsigned int memory = 0; memory < MEMORIES && !err; memory++)
		err = prepare_memory(images, memory);
	control = ntpb_images_control(images);
	if (err || !control)
		return err;

	if (control->heap < NTPB_FW_DRAM + sizeof(start) || control->heap % WORD)
		return ntpb_fail(ENOEXEC, "%s is corrupt: its heap starts at 0x%x", images->name,
				 control->heap);
	control->generation = images->arch;
	return check_fit(images, DRAM, ntpb_fw_dram_needed(control));
}

void ntpb_images_free(struct ntpb_images *images)
{
	free(images->copies[IRAM]);
	free(images->copies[DRAM]);
}

static uint64_t room(const struct ntpb_fw_control *control)
{
	uint64_t size = ntpb_fw_dram_size(control->role, control->generation);

	return size > ntpb_fw_dram_needed(control) ? size - ntpb_fw_dram_needed(control) : 0;
}

/* Takes @size bytes, for which there is room, from the start of the heap. */
static void *reserve(struct ntpb_images *images, size_t size)
{
	struct ntpb_fw_control *control = ntpb_images_control(images);
	uint32_t offset = control->heap - NTPB_FW_DRAM;

	control->heap += size;
	if (images->blobs[DRAM].size < offset + size)
		images->blobs[DRAM].size = offset + size;
	return images->copies[DRAM] + offset;
}

/* A program that leaves no room for this still runs. */
void ntpb_images_note_origin(struct ntpb_images *images, const struct ntpb_blob *elf,
			     const char *path)
{
	size_t size = roundup(sizeof(struct ntpb_origin) + strlen(path) + 1, HEAP_ALIGNMENT);
	struct ntpb_fw_control *control = ntpb_images_control(images);
	struct ntpb_origin *origin;

	if (!control || size > room(control))
		return;
	control->origin = control->heap;
	origin = reserve(images, size);
	origin->checksum = ntpb_elf_checksum(elf);
	strcpy(origin->path, path);
}

static uint32_t count_arguments(char *const *argv)
{
	uint32_t count = 0;

	while (argv[count])
		count++;
	return count;
}

size_t ntpb_arguments_size(char *const *argv)
{
	size_t size = WORD;

	for (; *argv; argv++)
		size += WORD + strlen(*argv) + 1;
	return roundup(size, HEAP_ALIGNMENT);
}

int ntpb_arguments_check(const char *name, char *const *argv, const struct ntpb_fw_control *control)
{
	if (ntpb_arguments_size(argv) <= room(control))
		return 0;
	return ntpb_fail(EFBIG, "the arguments take %zu bytes, and %s leaves %ju of its DRAM on %s",
			 ntpb_arguments_size(argv), name, (uintmax_t)room(control),
			 ntpb_name(NTPB_NAMES_ARCH, control->generation));
}

void ntpb_arguments_pack(void *block, uint32_t address, char *const *argv)
{
	uint32_t *pointers = block;
	char *text = (char *)(pointers + count_arguments(argv) + 1);

	for (; *argv; argv++) {
		*pointers++ = address + (text - (char *)block);
		text = stpcpy(text, *argv) + 1;
	}
	*pointers = 0;
}

int ntpb_images_add_arguments(struct ntpb_images *images, char *const *argv)
{
	struct ntpb_fw_control *control = ntpb_images_control(images);
	int err = ntpb_arguments_check(images->name, argv, control);

	if (err)
		return err;
	control->argc = count_arguments(argv);
	control->argv = control->heap;
	ntpb_arguments_pack(reserve(images, ntpb_arguments_size(argv)), control->argv, argv);
	return 0;
}

int ntpb_elf_part(const struct ntpb_blob *elf, const char *path, enum neuron_tpb_engine engine)
{
	const char *name = path ?: UNNAMED_ELF;
	struct dram_start start;
	uint32_t sizes[MEMORIES];

	if (ntpb_elf_measure(elf, name, sizes) || peek_control(elf, name, &start))
		return -ENOEXEC;
	if (engine != NEURON_TPB_ENGINE_POOL ||
	    (start.control.mark == NTPB_FW_MARK && start.control.role == NTPB_FW_ROLE_NX))
		return NEURON_TPB_PART_NX_IRAM;
	return NEURON_TPB_PART_Q7_IRAM;
}

int ntpb_elf_unpack(const struct ntpb_blob *elf, const char *path, enum neuron_tpb_arch arch,
		    enum neuron_tpb_part part, struct ntpb_blob result[2])
{
	struct ntpb_images images = { arch, part, path ?: UNNAMED_ELF, .blobs = { *elf } };
	uint32_t sizes[MEMORIES];
	char *absolute;
	int err;

	if (arch < NEURON_TPB_ARCH_SUNDA || arch > NEURON_TPB_ARCH_MARIANA ||
	    (part != NEURON_TPB_PART_NX_IRAM && part != NEURON_TPB_PART_Q7_IRAM))
		return ntpb_fail(EINVAL, "cannot unpack %s for %s of %s", images.name,
				 ntpb_name(NTPB_NAMES_PART, part),
				 ntpb_name(NTPB_NAMES_ARCH, arch));
	err = ntpb_elf_measure(elf, images.name, sizes) ?: ntpb_images_prepare(&images);
	if (err) {
		ntpb_images_free(&images);
		return err;
	}

	absolute = path ? realpath(path, NULL) : NULL;
	if (absolute)
		ntpb_images_note_origin(&images, elf, absolute);
	free(absolute);
	memcpy(result, images.blobs, sizeof(images.blobs));
	return 0;
}
