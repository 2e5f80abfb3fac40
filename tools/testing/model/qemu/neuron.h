/* SPDX-License-Identifier: GPL-2.0-only */
/* The model as a QEMU device. This header comes first, because QEMU's osdep.h must. */
#ifndef MODEL_QEMU_NEURON_H
#define MODEL_QEMU_NEURON_H

#include "qemu/osdep.h"

#include "hw/pci/pci.h"
#include "qapi/error.h"
#include "qemu/timer.h"

#include "../chip/chip.h"

#define TYPE_NEURON_TPB "neuron-tpb"

struct neuron {
	PCIDevice pci;
	struct chip chip;
	QEMUTimer *timer;
	MemoryRegion bar0, bar2, bar4;
	MemoryRegion hbm[MAX_STACKS];
	IOMMUMemoryRegion sbuf[MAX_TPBS];
	MemoryRegion sbuf_ram[MAX_TPBS], sbuf_root;
	AddressSpace sbuf_space;

	char *arch, *msix, *assumed, *mmio_log, *gdb_socket;
	int gdb_listener, gdb_connection; /* or -1 */
	uint16_t device_id;
	struct chip_config config;
};

static inline struct neuron *neuron_of(struct chip *chip)
{
	return container_of(chip, struct neuron, chip);
}

static inline struct neuron *to_neuron(void *object)
{
	return OBJECT_CHECK(struct neuron, object, TYPE_NEURON_TPB);
}

extern const struct chip_host neuron_host;

void neuron_init_ram(struct neuron *neuron, MemoryRegion *region, const char *name, void *memory,
		     uint64_t size);
void neuron_add_bars(struct neuron *neuron);
void neuron_add_sbufs(struct neuron *neuron);
void neuron_map_memories(struct chip *chip, bool mapped);

void neuron_gdb_listen(struct chip *chip);
void neuron_gdb_unlisten(struct chip *chip);
void neuron_gdb_write(struct chip *chip, const char *text);
void neuron_gdb_close(struct neuron *neuron);

void neuron_add_properties(ObjectClass *class);
bool neuron_configure(struct neuron *neuron, Error **errp);

#endif
