// SPDX-License-Identifier: GPL-2.0-only
/* What QEMU supplies to the chip: time, DMA, interrupts and standard error. */
#include "neuron.h"

#include "hw/core/cpu.h"
#include "hw/pci/msix.h"
#include "sysemu/cpu-timers.h"

static uint64_t host_now(struct chip *chip)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void host_set_timer(struct chip *chip, uint64_t when_ns)
{
	timer_mod_ns(neuron_of(chip)->timer, MIN(when_ns, INT64_MAX));
}

/* Under -icount a rest costs an idle guest no host time, and a short one would slow its clock. */
static bool host_guest_is_idle(struct chip *chip)
{
	CPUState *cpu;

	if (icount_enabled())
		return false;
	for (cpu = first_cpu; cpu; cpu = CPU_NEXT(cpu))
		if (!cpu->halted || cpu->interrupt_request)
			return false;
	return true;
}

static bool is_bus_master(PCIDevice *pci)
{
	return pci->has_power && (pci_get_word(pci->config + PCI_COMMAND) & PCI_COMMAND_MASTER);
}

/* Memory only: a stray address must not come back into a device's registers. */
static const MemTxAttrs dma_attributes = { .memory = true };

static enum dma_result host_dma_read(struct chip *chip, uint64_t address, void *data, size_t size)
{
	PCIDevice *pci = &neuron_of(chip)->pci;

	if (!is_bus_master(pci))
		return DMA_NO_BUS_MASTER;
	if (dma_memory_read(pci_get_address_space(pci), address, data, size, dma_attributes))
		return DMA_REFUSED;
	return DMA_DONE;
}

static enum dma_result host_dma_probe(struct chip *chip, uint64_t address, size_t size, bool write)
{
	PCIDevice *pci = &neuron_of(chip)->pci;
	AddressSpace *space = pci_get_address_space(pci);

	if (!is_bus_master(pci))
		return DMA_NO_BUS_MASTER;
	if (!address_space_access_valid(space, address, size, write, dma_attributes))
		return DMA_REFUSED;
	return DMA_DONE;
}

static enum dma_result host_dma_write(struct chip *chip, uint64_t address, const void *data,
				      size_t size)
{
	AddressSpace *space = pci_get_address_space(&neuron_of(chip)->pci);
	/* The probe also refuses what is not RAM, which the single store below would not. */
	enum dma_result probed = host_dma_probe(chip, address, size, true);
	MemTxResult result;

	if (probed != DMA_DONE)
		return probed;
	if (size < 4)
		return dma_memory_write(space, address, data, size, dma_attributes) ? DMA_REFUSED :
										      DMA_DONE;
	result = dma_memory_write(space, address + 4, data + 4, size - 4, dma_attributes);
	smp_wmb(); /* a reader takes the first word as proof of the rest */
	if (result == MEMTX_OK)
		address_space_stl_le(space, address, ldl_le_p(data), dma_attributes, &result);
	return result == MEMTX_OK ? DMA_DONE : DMA_REFUSED;
}

static bool host_interrupt(struct chip *chip, unsigned int vector)
{
	PCIDevice *pci = &neuron_of(chip)->pci;

	if (!msix_enabled(pci) || !is_bus_master(pci))
		return false;
	msix_notify(pci, vector);
	return true;
}

static void host_complain(struct chip *chip, const char *text)
{
	const char *id = neuron_of(chip)->pci.qdev.id;

	fprintf(stderr, "neuron-model: complaint: %s: %s\n", id ? id : TYPE_NEURON_TPB, text);
}

const struct chip_host neuron_host = {
	.now_ns = host_now,
	.set_timer = host_set_timer,
	.guest_is_idle = host_guest_is_idle,
	.dma_read = host_dma_read,
	.dma_write = host_dma_write,
	.dma_probe = host_dma_probe,
	.interrupt = host_interrupt,
	.complain = host_complain,
	.map_memories = neuron_map_memories,
	.gdb_listen = neuron_gdb_listen,
	.gdb_unlisten = neuron_gdb_unlisten,
	.gdb_write = neuron_gdb_write,
};
