/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests know of each generation. The driver's and the model's tables are not used. */
#ifndef SELFTESTS_CHIP_H
#define SELFTESTS_CHIP_H

#include <linux/neuron_tpb.h>

#include "../../../../kunit/names.h"
#include "util.h"

#define Q7S NEURON_TPB_Q7S

/* Offsets in a core's slot of BAR0 */
#define SLOT_SIZE      (64 * MIB)
#define SBUF_SIZE      (32 * MIB)
#define PSUM_OFFSET    0x2000000
#define EVT_SEM_OFFSET 0x2700000

#define FIRMWARE_HBM_SIZE (16 * MIB)

struct chip {
	const char *name;
	u32 arch;
	u32 features;
	u32 cores;
	u32 windows;
	u32 partition_size;
	u32 part_size[PARTS];
	u32 first_slot; /* in BAR0 */
	u32 block[ENGINES]; /* this and the next three: offsets in the slot */
	u32 cam[ENGINES];
	u32 q7_iram;
	u32 q7_dram;
	u32 q7_stride;
	u64 soc[8];
	u64 fold; /* what SoC addresses above SBUF have beyond their offset in the slot */
	u64 guard[8]; /* SoC address of the user remapper that fences a core's Q7s */
	u64 hbm[4]; /* SoC address of each stack */
	u64 hbm_size;
	u64 min_buffer;
	u64 host; /* SoC address of host memory */
};

extern const struct chip sunda_chip, cayman_chip, mariana_chip;
extern const char *const engine_names[ENGINES];
extern const char *const part_names[PARTS];

bool is_sunda(const struct chip *chip);
bool has_part(const struct chip *chip, int engine, int part);
/* How many processors get this part: eight Q7s, or one */
int part_copies(int part);
u32 part_offset(const struct chip *chip, int engine, int part, int q7);
u32 registers_offset(const struct chip *chip, int engine);
u64 soc_address(const struct chip *chip, int core, u32 offset);

#endif
