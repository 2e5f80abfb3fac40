// SPDX-License-Identifier: MIT
/* The user remapper: a small CAM that passes, denies or redirects what a TPB sends out. */
#include "soc.h"

#define SOC_ADDRESS_MASK ((1ULL << 58) - 1)
#define BYPASS_ID	 0

void soc_guard_open(struct soc_guard *guard)
{
	*guard = (struct soc_guard){ .read_pass_on_miss = true, .write_pass_on_miss = true };
}

void soc_guard_close(struct soc_guard *guard)
{
	*guard = (struct soc_guard){ 0 };
}

/* An entry covers a naturally aligned power of two, so other ranges take several. */
static bool add_entries(struct soc_guard *guard, uint64_t base, uint64_t size, bool pass)
{
	struct soc_guard grown = *guard;

	for (unsigned int i = 0; size && i < SOC_GUARD_ENTRIES; i++) {
		uint64_t piece = 1ULL << 63;

		if (grown.entry[i].valid)
			continue;
		while (piece > size || base % piece)
			piece /= 2;
		grown.entry[i] = (struct soc_guard_entry){
			.address = base,
			.ignore = piece - 1,
			.valid = true,
			.read_pass = pass,
			.write_pass = pass,
			.any_id = true,
		};
		base += piece;
		size -= piece;
	}
	if (size)
		return false;
	*guard = grown;
	return true;
}

bool soc_guard_allow(struct soc_guard *guard, uint64_t base, uint64_t size)
{
	return add_entries(guard, base, size, true);
}

bool soc_guard_deny(struct soc_guard *guard, uint64_t base, uint64_t size)
{
	return add_entries(guard, base, size, false);
}

static uint64_t redirect(const struct soc_guard *guard, const struct soc_guard_entry *entry,
			 uint64_t soc)
{
	uint64_t first = 1ULL << (guard->swap_bits[0] % 64);
	uint64_t second = 1ULL << (guard->swap_bits[1] % 64);

	if (entry->remap)
		soc = (soc & entry->ignore) | (entry->remap_to & ~entry->ignore);
	if (entry->interleave && !(soc & first) != !(soc & second))
		soc ^= first | second;
	return soc;
}

bool soc_guard_passes(const struct soc_guard *guard, unsigned int axi_id, enum soc_access access,
		      uint64_t *soc, int *entry)
{
	bool write = access == SOC_WRITE;

	*entry = -1;
	if (axi_id == BYPASS_ID)
		return true;
	for (int i = 0; i < SOC_GUARD_ENTRIES; i++) {
		const struct soc_guard_entry *e = &guard->entry[i];

		if (!e->valid || ((*soc ^ e->address) & ~e->ignore & SOC_ADDRESS_MASK) ||
		    (!e->any_id && e->id != axi_id))
			continue;
		*entry = i;
		if (!(write ? e->write_pass : e->read_pass))
			return false;
		*soc = redirect(guard, e, *soc);
		return true;
	}
	return write ? guard->write_pass_on_miss : guard->read_pass_on_miss;
}
