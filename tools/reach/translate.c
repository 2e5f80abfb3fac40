// SPDX-License-Identifier: MIT
/* neuron_translate(): three windows taken in turn, and on Sunda two fixed ones. */
#include "reach.h"

static const struct {
	uint32_t base, size;
	unsigned int sunda_window;
} entries[REACH_TLB_ENTRIES] = {
	{ 0x07000000, 0x1000000, 3 },
	{ 0x09000000, 0x1000000, 5 },
	{ 0x0a000000, 0x1000000, 6 },
	{ 0x80000000, 0x4000000, REACH_SUNDA_TPB_WINDOW },
	{ 0x84000000, 0x4000000, REACH_SUNDA_TPB_WINDOW + 1 },
};

static uint64_t tag_of(unsigned int entry, uint64_t soc)
{
	return soc - soc % entries[entry].size;
}

void reach_tlb_init(struct reach_tlb *tlb, enum reach_arch arch, unsigned int tpb, uint64_t scratch)
{
	*tlb = (struct reach_tlb){ 0 };
	if (arch != REACH_SUNDA)
		return;
	tlb->tag[REACH_TLB_MOVABLE] = reach_tpb_address(arch, tpb, 0);
	tlb->tag[REACH_TLB_MOVABLE + 1] = tag_of(REACH_TLB_MOVABLE + 1, scratch);
	tlb->valid[REACH_TLB_MOVABLE] = true;
	tlb->valid[REACH_TLB_MOVABLE + 1] = true;
}

struct reach_translation reach_translate(struct reach_tlb *tlb, enum reach_arch arch, uint64_t soc)
{
	struct reach_translation result = { 0 };
	unsigned int i = 0;

	while (i < REACH_TLB_ENTRIES && !(tlb->valid[i] && tlb->tag[i] == tag_of(i, soc)))
		i++;
	if (i == REACH_TLB_ENTRIES) {
		i = tlb->next;
		result.miss = true;
		result.evicted = tlb->valid[i];
		tlb->next = (i + 1) % REACH_TLB_MOVABLE;
		tlb->tag[i] = tag_of(i, soc);
		tlb->valid[i] = true;
	}
	result.entry = i;
	result.tag = tlb->tag[i];
	result.base = entries[i].base;
	result.pointer = result.base + (soc - result.tag);
	/* No source says which windows it takes after Sunda; assume the last three. */
	result.window = arch == REACH_SUNDA ? entries[i].sunda_window :
					      REACH_WINDOWS - REACH_TLB_MOVABLE + i;
	return result;
}
