// SPDX-License-Identifier: GPL-2.0-only
/* The registers of a user remapper. soc_guard_passes() makes its decisions. */
#include <string.h>

#include "intc.h"
#include "remapper.h"

#define PASS_ON_MISS   0x000
#define READS_PASS     0x10u
#define WRITES_PASS    0x01u
#define SWAP	       0x040
#define READ_BUFFER    0x100
#define READ_INDEX     0x120
#define WRITE_BUFFER   0x130
#define COMMIT	       (WRITE_BUFFER + 0x14)
#define COUNTERS       0x200
#define CLEAR_COUNTERS 0x220

#define ENTRY_VALID	  0x80000000u
#define ENTRY_WRITES_PASS 0x40000000u
#define ENTRY_READS_PASS  0x20000000u
#define ENTRY_ANY_ID	  0x10000000u
#define ENTRY_INTERLEAVE  0x08000000u
#define ENTRY_REMAP	  0x04000000u
#define ADDRESS_HIGH	  0x03ffffffu
#define REMAP_HIGH	  0x3fffu

#define COUNTER_MASK   0xffffffffffffULL
#define SPROT_TRIGGERS 6

static const struct reg remapper_regs[] = {
	REGS(COUNTERS, 8, 4, READ_ONLY, 0),
	REG(PASS_ON_MISS, READS_PASS | WRITES_PASS, READS_PASS | WRITES_PASS),
	REG(SWAP, 0x3f3f, 0),
	REGS(READ_BUFFER, 6, 4, READ_ONLY, 0),
	REG(READ_INDEX, 0x7f, 0),
	WRITE_ONLY_REGS(WRITE_BUFFER, 3, 4, ALL_BITS),
	WRITE_ONLY_REGS(WRITE_BUFFER + 0xc, 1, 4, ADDRESS_HIGH),
	WRITE_ONLY_REGS(WRITE_BUFFER + 0x10, 2, 4, ALL_BITS),
	WRITE_ONLY_REGS(CLEAR_COUNTERS, 1, 4, 0x1),
	REGS(0x7f0, 2, 4, ALL_BITS, 0),
	REGS(0x7f8, 2, 4, ALL_BITS, ALL_BITS),
	{ 0 },
};

void remapper_reset(struct remapper *remapper, struct soc_guard *guard, enum soc_arch arch)
{
	memset(remapper, 0, sizeof(*remapper));
	regs_reset(remapper_regs, remapper->reg);
	for (unsigned int i = 0; arch != SOC_SUNDA && i < SOC_GUARD_ENTRIES; i++)
		remapper->entry[i][1] = ENTRY_ANY_ID;
	remapper->guard = guard;
	soc_guard_open(guard);
}

static void commit_entry(struct chip *chip, struct remapper *remapper)
{
	const uint32_t *word = &AT(remapper->reg, WRITE_BUFFER);
	uint32_t id = word[5] >> 14 & (chip->config.arch == SOC_SUNDA ? 0xff : 0x3ff);
	unsigned int index = word[5] >> 24;

	if (index >= SOC_GUARD_ENTRIES)
		return;
	memcpy(remapper->entry[index], word, sizeof(remapper->entry[index]));
	remapper->entry[index][5] = id << 16 | (word[5] & REMAP_HIGH);
	remapper->guard->entry[index] = (struct soc_guard_entry){
		.address = (uint64_t)(word[1] & ADDRESS_HIGH) << 32 | word[0],
		.ignore = (uint64_t)word[3] << 32 | word[2],
		.remap_to = ((uint64_t)(word[5] & REMAP_HIGH) << 32 | word[4]) << 12,
		.id = id,
		.valid = word[1] & ENTRY_VALID,
		.read_pass = word[1] & ENTRY_READS_PASS,
		.write_pass = word[1] & ENTRY_WRITES_PASS,
		.any_id = word[1] & ENTRY_ANY_ID,
		.remap = word[1] & ENTRY_REMAP,
		.interleave = word[1] & ENTRY_INTERLEAVE,
	};
}

uint32_t remapper_read(struct chip *chip, struct remapper *remapper, uint32_t offset)
{
	uint32_t index = AT(remapper->reg, READ_INDEX);

	if (!regs_readable(chip, remapper_regs, offset))
		return NO_ANSWER;
	if (offset >= COUNTERS && offset < CLEAR_COUNTERS)
		return (remapper->count[(offset - COUNTERS) / 8] & COUNTER_MASK) >> offset % 8 * 8;
	if (offset >= READ_BUFFER && offset < READ_INDEX)
		return index < SOC_GUARD_ENTRIES ?
			       AT(remapper->entry[index], offset - READ_BUFFER) :
			       0;
	return AT(remapper->reg, offset);
}

void remapper_write(struct chip *chip, struct remapper *remapper, uint32_t offset, uint32_t value)
{
	if (!regs_accept(chip, remapper_regs, offset, &value))
		return;
	AT(remapper->reg, offset) = value;
	for_each_tpb(chip, tpb)
		tpb->routes_version += remapper == tpb->remapper;
	switch (offset) {
	case PASS_ON_MISS:
		remapper->guard->read_pass_on_miss = value & READS_PASS;
		remapper->guard->write_pass_on_miss = value & WRITES_PASS;
		break;
	case SWAP:
		remapper->guard->swap_bits[0] = value;
		remapper->guard->swap_bits[1] = value >> 8;
		break;
	case COMMIT:
		commit_entry(chip, remapper);
		break;
	case CLEAR_COUNTERS:
		if (value)
			memset(remapper->count, 0, sizeof(remapper->count));
		break;
	}
}

/* A deny by the amzn remapper raises the same line, but the user's counters show a pass. */
void remapper_account(struct tpb *tpb, unsigned int sprot, enum soc_access access,
		      enum soc_wall wall, unsigned int count)
{
	bool denied = wall == SOC_WALL_USER_REMAPPER;

	tpb->remapper[sprot].count[2 * (access == SOC_WRITE) + denied] += count;
	if (denied || wall == SOC_WALL_AMZN_REMAPPER)
		intc_trigger(tpb, tpb->chip->layout.gen.deny_trigger + sprot * SPROT_TRIGGERS);
}
