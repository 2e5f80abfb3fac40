/* SPDX-License-Identifier: MIT */
/* A processor's two images, on their way from a caller's bytes to the driver. */
#ifndef NTPB_IMAGE_H
#define NTPB_IMAGE_H

#include <elf.h>
#include <sys/param.h>

#include "../firmware/include/neuron-tpb/abi.h"
#include "internal.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "images are used in place");

#define FIRMWARE_DIRECTORY "/lib/firmware"
#define UNNAMED_ELF	   "the ELF file"
#define ALL_Q7S		   ((1U << NEURON_TPB_Q7S) - 1)
#define WORD		   sizeof(uint32_t)

/* As parts count from a processor's first */
enum {
	IRAM,
	DRAM,
	MEMORIES
};

struct ntpb_images {
	enum neuron_tpb_arch arch;
	enum neuron_tpb_part first;
	const char *name; /* for messages */
	struct ntpb_blob blobs[MEMORIES];
	char *copies[MEMORIES]; /* NULL, or the blob's bytes with room for the whole memory */
};

/* What the control block's origin points at */
struct ntpb_origin {
	uint32_t checksum;
	char path[];
};

static inline bool ntpb_is_elf(const struct ntpb_blob *blob)
{
	return blob->data && blob->size >= SELFMAG && !memcmp(blob->data, ELFMAG, SELFMAG);
}

static inline bool ntpb_is_q7(enum neuron_tpb_part part)
{
	return part >= NEURON_TPB_PART_Q7_IRAM;
}

static inline uint32_t ntpb_role(enum neuron_tpb_part part)
{
	return ntpb_is_q7(part) ? NTPB_FW_ROLE_Q7 : NTPB_FW_ROLE_NX;
}

static inline int ntpb_check_q7_mask(const struct ntpb_core *core, uint32_t q7_mask)
{
	if (q7_mask & ~ALL_Q7S)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
				   "%s: 0x%x is no mask of Q7s 0 to 7", core->name, q7_mask);
	return 0;
}

/* elf.c */

uint32_t ntpb_elf_checksum(const struct ntpb_blob *elf);
/* Checks the whole file, and gives the number of bytes that it takes in each memory. */
int ntpb_elf_measure(const struct ntpb_blob *elf, const char *name, uint32_t sizes[MEMORIES]);
/* For a checked file: copies what it has for the first @size bytes of a memory. */
void ntpb_elf_copy(const struct ntpb_blob *elf, unsigned int memory, void *image, uint32_t size);

/* image.c */

/* Turns @images->blobs into images for that generation. Free them even after a failure. */
int ntpb_images_prepare(struct ntpb_images *images);
void ntpb_images_free(struct ntpb_images *images);
/* Of prepared images; NULL unless neuron-tpb-cc made them */
struct ntpb_fw_control *ntpb_images_control(const struct ntpb_images *images);
void ntpb_images_note_origin(struct ntpb_images *images, const struct ntpb_blob *elf,
			     const char *path);
int ntpb_images_add_arguments(struct ntpb_images *images, char *const *argv);

/* Arguments as a processor finds them at @address: the pointers, a 0, and the strings */
size_t ntpb_arguments_size(char *const *argv);
void ntpb_arguments_pack(void *block, uint32_t address, char *const *argv);
int ntpb_arguments_check(const char *name, char *const *argv,
			 const struct ntpb_fw_control *control);

/* start.c */

/* Loads a set or images, and releases all Q7s into the dispatcher. */
int ntpb_start_module(struct ntpb_core *core, const struct ntpb_firmware *firmware);

/* q7.c */

/* Gives 1, or 0 if the Q7's DRAM has no control block. */
int ntpb_q7_control(struct ntpb_core *core, unsigned int q7, struct ntpb_fw_control *control);

/* NX firmware that does nothing, for Q7s that cannot leave their stall alone */
extern const struct ntpb_blob ntpb_idle_nx[MEMORIES];

#endif
