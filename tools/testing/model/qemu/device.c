// SPDX-License-Identifier: GPL-2.0-only
/* The PCIe function around struct chip: its capabilities, and its life in QEMU. */
#include "neuron.h"

#include "hw/pci/msix.h"
#include "hw/pci/pcie.h"
#include "migration/vmstate.h"
#include "qemu/module.h"

#define VENDOR_AMAZON	0x1d0f
#define PM_CAPABILITY	0x40
#define PCIE_CAPABILITY 0x80
#define AER_CAPABILITY	0x100
#define MSIX_BAR	2
#define MSIX_PBA	0x800

static void add_capabilities(struct neuron *neuron)
{
	unsigned int vectors = neuron->config.vectors;
	PCIDevice *pci = &neuron->pci;

	pci_add_capability(pci, PCI_CAP_ID_PM, PM_CAPABILITY, PCI_PM_SIZEOF, &error_fatal);
	pci_set_word(pci->config + PM_CAPABILITY + PCI_PM_PMC, PCI_PM_CAP_VER_1_2);
	pci_set_word(pci->wmask + PM_CAPABILITY + PCI_PM_CTRL, PCI_PM_CTRL_STATE_MASK);
	pcie_endpoint_cap_init(pci, PCIE_CAPABILITY);
	pcie_cap_deverr_init(pci);
	pcie_cap_flr_init(pci);
	pcie_aer_init(pci, PCI_ERR_VER, AER_CAPABILITY, PCI_ERR_SIZEOF, &error_fatal);
	if (!vectors)
		return;
	memory_region_init(&neuron->bar2, OBJECT(neuron), "neuron-bar2", 2 * MSIX_PBA);
	pci_register_bar(pci, MSIX_BAR, PCI_BASE_ADDRESS_SPACE_MEMORY, &neuron->bar2);
	msix_init(pci, vectors, &neuron->bar2, MSIX_BAR, 0, &neuron->bar2, MSIX_BAR, MSIX_PBA, 0,
		  &error_fatal);
	while (vectors--)
		msix_vector_use(pci, vectors);
}

static void neuron_realize(PCIDevice *pci, Error **errp)
{
	struct neuron *neuron = to_neuron(pci);
	int err;

	if (!neuron_configure(neuron, errp))
		return;
	err = chip_start(&neuron->chip, &neuron->config);
	if (err) {
		error_setg_errno(errp, -err, "cannot map the chip's memories");
		return;
	}
	neuron_add_bars(neuron);
	add_capabilities(neuron);
}

static void neuron_exit(PCIDevice *pci)
{
	struct neuron *neuron = to_neuron(pci);

	neuron->chip.started = false;
	neuron_gdb_close(neuron);
	address_space_destroy(&neuron->sbuf_space);
	pcie_aer_exit(pci);
	pcie_cap_exit(pci);
	msix_uninit(pci, &neuron->bar2, &neuron->bar2);
}

static void neuron_reset(DeviceState *device)
{
	struct neuron *neuron = to_neuron(device);

	pci_set_word(neuron->pci.config + PM_CAPABILITY + PCI_PM_CTRL, 0);
	pcie_cap_deverr_reset(&neuron->pci);
	chip_reset(&neuron->chip);
}

static void neuron_write_config(PCIDevice *pci, uint32_t address, uint32_t value, int size)
{
	uint16_t power;

	pci_default_write_config(pci, address, value, size);
	pcie_aer_write_config(pci, address, value, size);
	pcie_cap_flr_write_config(pci, address, value, size);
	power = pci_get_word(pci->config + PM_CAPABILITY + PCI_PM_CTRL) & PCI_PM_CTRL_STATE_MASK;
	chip_set_power(&to_neuron(pci)->chip, power == 0);
}

static void timer_fired(void *chip)
{
	chip_tick(chip);
}

static void neuron_init(Object *object)
{
	struct neuron *neuron = to_neuron(object);
	static uint32_t made;

	neuron->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, timer_fired, &neuron->chip);
	neuron->gdb_listener = -1;
	neuron->gdb_connection = -1;
	chip_init(&neuron->chip, &neuron_host);
	/* Unless the user chooses, each device differs from those before it. */
	neuron->config.serial = 0x5eed000000000000 + made;
	neuron->config.routing_id = made++ % 64;
}

/* Not in neuron_exit(): a CPU may still be in the BARs then. */
static void neuron_finalize(Object *object)
{
	struct neuron *neuron = to_neuron(object);

	timer_free(neuron->timer);
	chip_free(&neuron->chip);
	if (neuron->config.mmio_log)
		fclose(neuron->config.mmio_log);
}

static const VMStateDescription neuron_vmstate = { .name = TYPE_NEURON_TPB, .unmigratable = 1 };

static void neuron_class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);
	DeviceClass *device = DEVICE_CLASS(class);

	pci->realize = neuron_realize;
	pci->exit = neuron_exit;
	pci->config_write = neuron_write_config;
	pci->vendor_id = VENDOR_AMAZON;
	pci->class_id = PCI_CLASS_SYSTEM_OTHER;
	pci->revision = 1;
	device->desc = "Model of an AWS Neuron chip's TPBs";
	device->reset = neuron_reset;
	device->vmsd = &neuron_vmstate;
	neuron_add_properties(class);
}

static InterfaceInfo neuron_interfaces[] = { { INTERFACE_PCIE_DEVICE }, { 0 } };

static const TypeInfo neuron_type = {
	.name = TYPE_NEURON_TPB,
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(struct neuron),
	.instance_init = neuron_init,
	.instance_finalize = neuron_finalize,
	.class_init = neuron_class_init,
	.interfaces = neuron_interfaces,
};

static void neuron_register(void)
{
	type_register_static(&neuron_type);
}

type_init(neuron_register)
