// SPDX-License-Identifier: GPL-2.0-only
/* The device's options, and the chip's properties as QEMU's. */
#include "neuron.h"

#include "hw/qdev-properties.h"
#include "qapi/visitor.h"

static bool is(const char *text, const char *word)
{
	return text && !g_ascii_strcasecmp(text, word);
}

static bool choose_generation(struct neuron *neuron, Error **errp)
{
	const char *name = neuron->arch || neuron->device_id ? neuron->arch : "cayman";
	uint16_t id = neuron->device_id;

	for (const struct generation *gen = generations; gen <= &generations[SOC_MARIANA]; gen++) {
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

bool neuron_configure(struct neuron *neuron, Error **errp)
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
	/* Listening would remove a file of that name. */
	if (neuron->gdb_socket && !access(neuron->gdb_socket, F_OK)) {
		error_setg(errp, "gdb must name a new socket, but '%s' exists", neuron->gdb_socket);
		return false;
	}
	config->gdb = neuron->gdb_socket;
	if (neuron->mmio_log) {
		config->mmio_log = fopen(neuron->mmio_log, "we");
		if (!config->mmio_log) {
			error_setg_file_open(errp, errno, neuron->mmio_log);
			return false;
		}
	}
	return choose_generation(neuron, errp);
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

static Property neuron_properties[] = {
	DEFINE_PROP_STRING("arch", struct neuron, arch),
	DEFINE_PROP_UINT16("device-id", struct neuron, device_id, 0),
	DEFINE_PROP_STRING("msix", struct neuron, msix),
	DEFINE_PROP_STRING("assumed", struct neuron, assumed),
	DEFINE_PROP_STRING("mmio-log", struct neuron, mmio_log),
	DEFINE_PROP_STRING("gdb", struct neuron, gdb_socket),
	DEFINE_PROP_BOOL("live", struct neuron, config.live, false),
	DEFINE_PROP("serial", struct neuron, config.serial, qdev_prop_uint64, uint64_t),
	DEFINE_PROP("routing-id", struct neuron, config.routing_id, qdev_prop_uint32, uint32_t),
	DEFINE_PROP_END_OF_LIST(),
};

void neuron_add_properties(ObjectClass *class)
{
	device_class_set_props(DEVICE_CLASS(class), neuron_properties);
	for (const struct chip_property *p = chip_properties; p->name; p++)
		object_class_property_add(class, p->name, p->max == 1 ? "bool" : "uint64",
					  get_property, set_property, NULL, (void *)p);
}
