// SPDX-License-Identifier: GPL-2.0-only
/* The QEMU side of the model: a PCIe function around struct chip. */
#include "qemu/osdep.h"

#include "hw/pci/msix.h"
#include "hw/pci/pci.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "qemu/module.h"
#include "qemu/timer.h"

#include "chip.h"

#define TYPE_NEURON_TPB "neuron-tpb"
#define VENDOR_AMAZON	0x1d0f
#define PM_CAPABILITY	0x40
#define PCIE_CAPABILITY 0x80
#define AER_CAPABILITY	0x100
#define MSIX_BAR	2
#define MSIX_PBA	0x800
/* A bridge has room for a BAR this large only in its prefetchable window. */
#define LARGE_BAR (PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH)

struct neuron {
	PCIDevice pci;
	struct chip chip;
	QEMUTimer *timer;
	MemoryRegion bar0, bar2, bar4;
	MemoryRegion ram[MAX_TPBS + MAX_STACKS];
	unsigned int rams;

	char *arch, *msix, *assumed, *mmio_log;
	uint16_t device_id;
	struct chip_config config;
};

static struct neuron *neuron_of(struct chip *chip)
{
	return container_of(chip, struct neuron, chip);
}

static struct neuron *to_neuron(void *object)
{
	return OBJECT_CHECK(struct neuron, object, TYPE_NEURON_TPB);
}

static uint64_t host_now(struct chip *chip)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void host_set_timer(struct chip *chip, uint64_t when_ns)
{
	timer_mod_ns(neuron_of(chip)->timer, MIN(when_ns, INT64_MAX));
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

static enum dma_result host_dma_write(struct chip *chip, uint64_t address, const uint32_t *words,
				      size_t count)
{
	PCIDevice *pci = &neuron_of(chip)->pci;
	AddressSpace *space = pci_get_address_space(pci);
	MemTxResult result;

	if (!is_bus_master(pci))
		return DMA_NO_BUS_MASTER;
	/* The probe also refuses what is not RAM, which the single store below would not. */
	if (!address_space_access_valid(space, address, 4 * count, true, dma_attributes))
		return DMA_REFUSED;
	result = dma_memory_write(space, address + 4, words + 1, 4 * (count - 1), dma_attributes);
	smp_wmb(); /* a reader takes the first word as proof of the rest */
	if (result == MEMTX_OK)
		address_space_stl_le(space, address, words[0], dma_attributes, &result);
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

static void host_complain_line(struct chip *chip, const char *text)
{
	const char *id = neuron_of(chip)->pci.qdev.id;

	fprintf(stderr, "neuron-model: complaint: %s: %s\n", id ? id : TYPE_NEURON_TPB, text);
}

static void host_answering_changed(struct chip *chip)
{
	struct neuron *neuron = neuron_of(chip);

	memory_region_transaction_begin();
	for (unsigned int i = 0; i < neuron->rams; i++)
		memory_region_set_enabled(&neuron->ram[i], chip_answers(chip));
	memory_region_transaction_commit();
}

static const struct chip_host qemu_host = {
	.now_ns = host_now,
	.set_timer = host_set_timer,
	.dma_read = host_dma_read,
	.dma_write = host_dma_write,
	.interrupt = host_interrupt,
	.complain = host_complain_line,
	.answering_changed = host_answering_changed,
};

static uint64_t bar0_ops_read(void *chip, hwaddr offset, unsigned int size)
{
	return chip_read(chip, offset, size);
}

static void bar0_ops_write(void *chip, hwaddr offset, uint64_t value, unsigned int size)
{
	chip_write(chip, offset, value, size);
}

/* Reached only where no HBM is laid over BAR4. */
static uint64_t bar4_ops_read(void *chip, hwaddr offset, unsigned int size)
{
	if (chip_answers(chip))
		chip_complain(chip, "BAR4 + 0x%" PRIx64 " is a hole or the management firmware's",
			      offset);
	return chip_answers(chip) ? NO_ANSWER : UINT64_MAX;
}

static void bar4_ops_write(void *chip, hwaddr offset, uint64_t value, unsigned int size)
{
	bar4_ops_read(chip, offset, size);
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

static void add_ram(struct neuron *neuron, MemoryRegion *bar, uint64_t offset, void *memory,
		    uint64_t size)
{
	MemoryRegion *ram = &neuron->ram[neuron->rams++];

	memory_region_init_ram_ptr(ram, OBJECT(neuron), "neuron-ram", size, memory);
	memory_region_add_subregion(bar, offset, ram);
}

static void add_bars(struct neuron *neuron)
{
	struct chip *chip = &neuron->chip;
	const struct generation *gen = &chip->layout.gen;

	memory_region_init_io(&neuron->bar0, OBJECT(neuron), &bar0_ops, chip, "neuron-bar0",
			      gen->bar0_size);
	memory_region_init_io(&neuron->bar4, OBJECT(neuron), &bar4_ops, chip, "neuron-bar4",
			      gen->bar4_size);
	for_each_tpb(chip, tpb)
		add_ram(neuron, &neuron->bar0, layout_slot(&chip->layout, tpb->index), tpb->slot,
			SBUF_SIZE + (chip->config.mmio_log ? 0 : PSUM_SIZE));
	for (unsigned int stack = 0; stack < gen->stacks; stack++)
		add_ram(neuron, &neuron->bar4,
			stack * (gen->bar4_size / gen->stacks) + FIRMWARE_HBM_SIZE,
			&AT(chip->hbm[stack], FIRMWARE_HBM_SIZE),
			reach_hbm_size(gen->arch) - FIRMWARE_HBM_SIZE);
	pci_register_bar(&neuron->pci, 0, LARGE_BAR, &neuron->bar0);
	pci_register_bar(&neuron->pci, 4, LARGE_BAR, &neuron->bar4);
}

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

static bool is(const char *text, const char *word)
{
	return text && !g_ascii_strcasecmp(text, word);
}

static bool choose_generation(struct neuron *neuron, Error **errp)
{
	const char *name = neuron->arch || neuron->device_id ? neuron->arch : "cayman";
	uint16_t id = neuron->device_id;

	for (const struct generation *gen = generations; gen <= &generations[REACH_MARIANA];
	     gen++) {
		if ((name && !is(name, gen->name)) ||
		    (id && id != gen->device_id[0] && id != gen->device_id[1]))
			continue;
		neuron->config.arch = gen->arch;
		pci_config_set_device_id(neuron->pci.config, id ? id : gen->device_id[0]);
		return true;
	}
	error_setg(errp,
		   "arch and device-id must fit sunda (0x7164, 0x7264), cayman (0x7364) or %s",
		   "mariana (0x7564, 0x7565)");
	return false;
}

static bool configure(struct neuron *neuron, Error **errp)
{
	struct chip_config *config = &neuron->config;

	config->vectors = is(neuron->msix, "none") ? 0 : is(neuron->msix, "one") ? 1 : VECTORS;
	config->vectors_dead = is(neuron->msix, "dead");
	if (neuron->msix && config->vectors == VECTORS && !config->vectors_dead) {
		error_setg(errp, "msix must be none, one or dead, not '%s'", neuron->msix);
		return false;
	}
	if (is(neuron->assumed, "absent")) {
		config->assumed = ASSUMED_ABSENT;
	} else if (is(neuron->assumed, "decoy")) {
		config->assumed = ASSUMED_DECOY;
	} else if (neuron->assumed) {
		error_setg(errp, "assumed must be absent or decoy, not '%s'", neuron->assumed);
		return false;
	}
	if (neuron->mmio_log) {
		config->mmio_log = fopen(neuron->mmio_log, "we");
		if (!config->mmio_log) {
			error_setg_file_open(errp, errno, neuron->mmio_log);
			return false;
		}
	}
	return choose_generation(neuron, errp);
}

static void neuron_realize(PCIDevice *pci, Error **errp)
{
	struct neuron *neuron = to_neuron(pci);
	int err;

	if (!configure(neuron, errp))
		return;
	err = chip_start(&neuron->chip, &neuron->config);
	if (err) {
		error_setg_errno(errp, -err, "cannot map the chip's memories");
		return;
	}
	add_bars(neuron);
	add_capabilities(neuron);
}

static void neuron_exit(PCIDevice *pci)
{
	struct neuron *neuron = to_neuron(pci);

	neuron->chip.started = false;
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

static bool visit_value(Visitor *visitor, const char *name, const struct chip_property *property,
			uint64_t *value, Error **errp)
{
	bool on = *value;

	if (property->max != 1)
		return visit_type_uint64(visitor, name, value, errp);
	if (!visit_type_bool(visitor, name, &on, errp))
		return false;
	*value = on;
	return true;
}

static void get_property(Object *object, Visitor *visitor, const char *name, void *property,
			 Error **errp)
{
	uint64_t value;
	const char *refusal = chip_get(&to_neuron(object)->chip, property, &value);

	if (refusal)
		error_setg(errp, "%s %s", name, refusal);
	else
		visit_value(visitor, name, property, &value, errp);
}

static void set_property(Object *object, Visitor *visitor, const char *name, void *property,
			 Error **errp)
{
	const char *refusal;
	uint64_t value = 0;

	if (!visit_value(visitor, name, property, &value, errp))
		return;
	refusal = chip_set(&to_neuron(object)->chip, property, value);
	if (refusal)
		error_setg(errp, "%s %s", name, refusal);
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
	chip_init(&neuron->chip, &qemu_host);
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

static Property neuron_properties[] = {
	DEFINE_PROP_STRING("arch", struct neuron, arch),
	DEFINE_PROP_UINT16("device-id", struct neuron, device_id, 0),
	DEFINE_PROP_STRING("msix", struct neuron, msix),
	DEFINE_PROP_STRING("assumed", struct neuron, assumed),
	DEFINE_PROP_STRING("mmio-log", struct neuron, mmio_log),
	DEFINE_PROP_BOOL("live", struct neuron, config.live, false),
	DEFINE_PROP("serial", struct neuron, config.serial, qdev_prop_uint64, uint64_t),
	DEFINE_PROP("routing-id", struct neuron, config.routing_id, qdev_prop_uint32, uint32_t),
	DEFINE_PROP_END_OF_LIST(),
};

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
	device_class_set_props(device, neuron_properties);
	for (const struct chip_property *p = chip_properties; p->name; p++)
		object_class_property_add(class, p->name, p->max == 1 ? "bool" : "uint64",
					  get_property, set_property, NULL, (void *)p);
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
