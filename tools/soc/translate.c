// SPDX-License-Identifier: MIT
/* neuron_translate(): three windows taken in turn, and on Sunda two fixed ones. */
#include "soc.h"

static const struct {
	uint32_t base, size;
	unsigned int sunda_window;
} entries[SOC_TLB_ENTRIES] = {
	{ 0x07000000, 0x1000000, 3 },
	{ 0x09000000, 0x1000000, 5 },
	{ 0x0a000000, 0x1000000, 6 },
	{ 0x80000000, 0x4000000, SOC_SUNDA_TPB_WINDOW },
	{ 0x84000000, 0x4000000, SOC_SUNDA_TPB_WINDOW + 1 },
};

static uint64_t tag_of(unsigned int entry, uint64_t soc)
{
	return soc - soc % entries[entry].size;
}

void soc_tlb_init(struct soc_tlb *tlb, enum soc_arch arch, unsigned int tpb, uint64_t scratch)
{
	*tlb = (struct soc_tlb){ 0 };
	if (arch != SOC_SUNDA)
		return;
	tlb->tag[SOC_TLB_MOVABLE] = soc_tpb_address(arch, tpb, 0);
	tlb->tag[SOC_TLB_MOVABLE + 1] = tag_of(SOC_TLB_MOVABLE + 1, scratch);
	tlb->valid[SOC_TLB_MOVABLE] = true;
	tlb->valid[SOC_TLB_MOVABLE + 1] = true;
}

struct soc_translation soc_translate(struct soc_tlb *tlb, enum soc_arch arch, uint64_t soc)
{
	struct soc_translation result = { 0 };
	unsigned int i = 0;

	while (i < SOC_TLB_ENTRIES && !(tlb->valid[i] && tlb->tag[i] == tag_of(i, soc)))
		i++;
	if (i == SOC_TLB_ENTRIES) {
		i = tlb->next;
		result.miss = true;
		result.evicted = tlb->valid[i];
		tlb->next = (i + 1) % SOC_TLB_MOVABLE;
		tlb->tag[i] = tag_of(i, soc);
		tlb->valid[i] = true;
	}
	result.entry = i;
	result.tag = tlb->tag[i];
	result.base = entries[i].base;
	result.pointer = result.base + (soc - result.tag);
	/* No source says which windows it takes after Sunda; assume the last three. */
	result.window = arch == SOC_SUNDA ? entries[i].sunda_window :
					    SOC_WINDOWS - SOC_TLB_MOVABLE + i;
	return result;
}
