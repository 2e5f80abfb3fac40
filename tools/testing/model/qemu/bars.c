// SPDX-License-Identifier: GPL-2.0-only
/* BAR0 and BAR4. SBUF and HBM are laid over them as RAM. */
#include "neuron.h"

/* A bridge has room for a BAR this large only in its prefetchable window. */
#define LARGE_BAR (PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH)

static uint64_t bar0_ops_read(void *chip, hwaddr offset, unsigned int size)
{
	return chip_read(chip, offset, size);
}

static void bar0_ops_write(void *chip, hwaddr offset, uint64_t value, unsigned int size)
{
	chip_write(chip, offset, value, size);
}

static uint64_t bar4_ops_read(void *chip, hwaddr offset, unsigned int size)
{
	return chip_read_hbm(chip, offset, size);
}

static void bar4_ops_write(void *chip, hwaddr offset, uint64_t value, unsigned int size)
{
	chip_write_hbm(chip, offset, value, size);
}

/* Every access arrives as the guest made it, so that the model can judge its width. */
#define ANY_WIDTH                                                             \
	{                                                                     \
		.min_access_size = 1, .max_access_size = 8, .unaligned = true \
	}
#define BAR_OPS(reader, writer)                                                      \
	{                                                                            \
		.read = reader, .write = writer, .endianness = DEVICE_LITTLE_ENDIAN, \
		.valid = ANY_WIDTH, .impl = ANY_WIDTH,                               \
	}

static const MemoryRegionOps bar0_ops = BAR_OPS(bar0_ops_read, bar0_ops_write);
static const MemoryRegionOps bar4_ops = BAR_OPS(bar4_ops_read, bar4_ops_write);

/* QEMU asks for huge pages, with which a single word would cost the host 2 MiB. */
void neuron_init_ram(struct neuron *neuron, MemoryRegion *region, const char *name, void *memory,
		     uint64_t size)
{
	memory_region_init_ram_ptr(region, OBJECT(neuron), name, size, memory);
	madvise(memory, size, MADV_NOHUGEPAGE);
}

static void add_hbm(struct neuron *neuron, unsigned int stack)
{
	const struct generation *gen = &neuron->chip.layout.gen;

	neuron_init_ram(neuron, &neuron->hbm[stack], "neuron-hbm",
			&AT(neuron->chip.hbm[stack], FIRMWARE_HBM_SIZE),
			soc_hbm_size(gen->arch) - FIRMWARE_HBM_SIZE);
	memory_region_add_subregion(&neuron->bar4,
				    stack * (gen->bar4_size / gen->stacks) + FIRMWARE_HBM_SIZE,
				    &neuron->hbm[stack]);
}

void neuron_add_bars(struct neuron *neuron)
{
	struct chip *chip = &neuron->chip;
	const struct generation *gen = &chip->layout.gen;

	memory_region_init_io(&neuron->bar0, OBJECT(neuron), &bar0_ops, chip, "neuron-bar0",
			      gen->bar0_size);
	memory_region_init_io(&neuron->bar4, OBJECT(neuron), &bar4_ops, chip, "neuron-bar4",
			      gen->bar4_size);
	neuron_add_sbufs(neuron);
	for (unsigned int stack = 0; stack < gen->stacks; stack++)
		add_hbm(neuron, stack);
	neuron_map_memories(chip, chip->memories_mapped);
	pci_register_bar(&neuron->pci, 0, LARGE_BAR, &neuron->bar0);
	pci_register_bar(&neuron->pci, 4, LARGE_BAR, &neuron->bar4);
}

void neuron_map_memories(struct chip *chip, bool mapped)
{
	struct neuron *neuron = neuron_of(chip);

	memory_region_transaction_begin();
	for_each_tpb(chip, tpb)
		memory_region_set_enabled(&neuron->sbuf[tpb->index].parent_obj, mapped);
	for (unsigned int stack = 0; stack < chip->layout.gen.stacks; stack++)
		memory_region_set_enabled(&neuron->hbm[stack], mapped);
	memory_region_transaction_commit();
}
