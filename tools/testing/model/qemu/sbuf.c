// SPDX-License-Identifier: GPL-2.0-only
/*
 * SBUF as fast as RAM, yet with a complaint for its gaps. A memory region for each partition
 * would exceed QEMU's limit of 4096 with four chips. So SBUF is an IOMMU region: QEMU asks it
 * about each page that a CPU touches, and then goes straight to the RAM behind.
 */
#include "neuron.h"

#include "qemu/main-loop.h"
#include "qemu/module.h"

#define TYPE_NEURON_SBUF "neuron-tpb-sbuf"
#define PAGE_OFFSET_MASK ((1u << PAGE_BITS) - 1)

/* A CPU that looks up a page may or may not hold the lock that the model relies on. */
static void report_gap(struct chip *chip, uint32_t offset)
{
	bool was_locked = qemu_mutex_iothread_locked();

	if (!was_locked)
		qemu_mutex_lock_iothread();
	chip_touch_gap(chip, offset);
	if (!was_locked)
		qemu_mutex_unlock_iothread();
}

static IOMMUTLBEntry sbuf_translate(IOMMUMemoryRegion *region, hwaddr offset,
				    IOMMUAccessFlags access, int index)
{
	struct neuron *neuron = to_neuron(memory_region_owner(&region->parent_obj));
	struct chip *chip = &neuron->chip;
	uint32_t in_bar0 = layout_slot(&chip->layout, region - neuron->sbuf) + offset;

	if (layout_in_sbuf_gap(&chip->layout, offset))
		report_gap(chip, in_bar0);
	return (IOMMUTLBEntry){
		.target_as = &neuron->sbuf_space,
		.iova = offset & ~PAGE_OFFSET_MASK,
		.translated_addr = in_bar0 & ~PAGE_OFFSET_MASK,
		.addr_mask = PAGE_OFFSET_MASK,
		.perm = IOMMU_RW,
	};
}

static int sbuf_attrs_to_index(IOMMUMemoryRegion *region, MemTxAttrs attributes)
{
	return 0;
}

void neuron_add_sbufs(struct neuron *neuron)
{
	struct chip *chip = &neuron->chip;

	memory_region_init(&neuron->sbuf_root, OBJECT(neuron), "neuron-sbufs",
			   chip->layout.gen.bar0_size);
	for_each_tpb(chip, tpb) {
		uint32_t slot = layout_slot(&chip->layout, tpb->index);
		IOMMUMemoryRegion *sbuf = &neuron->sbuf[tpb->index];
		MemoryRegion *ram = &neuron->sbuf_ram[tpb->index];

		neuron_init_ram(neuron, ram, "neuron-ram", tpb->slot, SBUF_SIZE);
		memory_region_add_subregion(&neuron->sbuf_root, slot, ram);
		memory_region_init_iommu(sbuf, sizeof(*sbuf), TYPE_NEURON_SBUF, OBJECT(neuron),
					 "neuron-sbuf", SBUF_SIZE);
		memory_region_add_subregion(&neuron->bar0, slot, &sbuf->parent_obj);
	}
	address_space_init(&neuron->sbuf_space, &neuron->sbuf_root, "neuron-sbufs");
}

static void sbuf_class_init(ObjectClass *class, void *data)
{
	IOMMUMemoryRegionClass *iommu = IOMMU_MEMORY_REGION_CLASS(class);

	iommu->translate = sbuf_translate;
	iommu->attrs_to_index = sbuf_attrs_to_index;
}

static const TypeInfo sbuf_type = {
	.name = TYPE_NEURON_SBUF,
	.parent = TYPE_IOMMU_MEMORY_REGION,
	.class_init = sbuf_class_init,
};

static void sbuf_register(void)
{
	type_register_static(&sbuf_type);
}

type_init(sbuf_register)
