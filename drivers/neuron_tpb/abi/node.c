// SPDX-License-Identifier: GPL-2.0-only
/* Naming cores, publishing them, and finding them again by minor number. */

#include <linux/cdev.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/xarray.h>

#include "abi/node.h"

#define MAX_DEVICES 256
#define MINORS	    (MAX_DEVICES * TPB_MAX_CORES)

static struct class tpb_class = {
	.name = KBUILD_MODNAME,
	.dev_groups = tpb_core_groups,
};

/* One for all cores: an inode made by mknod would keep a core's own cdev after the core is gone. */
static struct cdev tpb_cdev;
static dev_t tpb_first_devt;

/* Protects the two arrays */
static DEFINE_MUTEX(tpb_nodes_lock);
/* Published cores, by minor number */
static DEFINE_XARRAY(tpb_cores);
/* The PCI address of each device number. It is never forgotten, so names survive a rebind. */
static DEFINE_XARRAY_ALLOC(tpb_addresses);

static unsigned long tpb_address_of(const struct pci_dev *pdev)
{
	return (unsigned long)pci_domain_nr(pdev->bus) << 16 |
	       PCI_DEVID(pdev->bus->number, pdev->devfn);
}

static int tpb_number_of(unsigned long address)
{
	unsigned long number;
	void *entry;

	lockdep_assert_held(&tpb_nodes_lock);
	xa_for_each(&tpb_addresses, number, entry)
		if (xa_to_value(entry) == address)
			return number;
	return -ENOENT;
}

/* The lowest address without a number, among @pdev and all other functions that match @ids */
static unsigned long tpb_next_address(const struct pci_dev *pdev, const struct pci_device_id *ids)
{
	unsigned long lowest = tpb_address_of(pdev);
	struct pci_dev *other = NULL;

	for_each_pci_dev(other)
		if (pci_match_id(ids, other) && tpb_number_of(tpb_address_of(other)) < 0)
			lowest = min(lowest, tpb_address_of(other));
	return lowest;
}

/*
 * Returns the device number of a function that is being probed, or a negative errno. Chips at lower
 * addresses get theirs first, whichever driver has them, so the order of binding does not matter.
 */
int tpb_nodes_number(const struct pci_dev *pdev)
{
	int number;

	guard(mutex)(&tpb_nodes_lock);
	while ((number = tpb_number_of(tpb_address_of(pdev))) < 0) {
		unsigned long next = tpb_next_address(pdev, pdev->driver->id_table);
		u32 given;
		int err = xa_alloc(&tpb_addresses, &given, xa_mk_value(next),
				   XA_LIMIT(0, MAX_DEVICES - 1), GFP_KERNEL);

		if (err)
			return err;
	}
	return number;
}

/* Returns the core with a reference, or NULL. */
struct tpb_core *tpb_node_get(unsigned int minor)
{
	struct tpb_core *core;

	guard(mutex)(&tpb_nodes_lock);
	core = xa_load(&tpb_cores, minor);
	if (core)
		get_device(&core->dev);
	return core;
}

static int tpb_node_add(struct tpb_core *core)
{
	struct device *dev = &core->dev;
	int err;

	dev->class = &tpb_class;
	dev->parent = &core->tdev->pdev->dev;
	dev->devt = tpb_first_devt + core->minor;
	/* Not "neuron...": AWS's udev rule opens every such node to all. */
	err = dev_set_name(dev, "tpb%uc%u", core->tdev->number, core->index);
	if (err)
		return err;

	scoped_guard(mutex, &tpb_nodes_lock)
		err = xa_insert(&tpb_cores, core->minor, core, GFP_KERNEL);
	if (err)
		return err;

	/* udev hears of the core once its directory is whole. */
	dev_set_uevent_suppress(dev, true);
	err = device_add(dev) ?: tpb_sysfs_add_engines(core);
	if (err)
		return err;
	dev_set_uevent_suppress(dev, false);
	kobject_uevent(&dev->kobj, KOBJ_ADD);
	return 0;
}

/* On failure the caller stops the device, which may have been opened, and removes the nodes. */
int tpb_nodes_add(struct tpb_device *tdev)
{
	int err = 0;

	for (unsigned int i = 0; i < tdev->arch->cores && !err; i++)
		err = tpb_node_add(tdev->cores[i]);
	return err;
}

/* The cores must be gone already: sysfs waits for readers, who may be waiting at a gate. */
void tpb_nodes_remove(struct tpb_device *tdev)
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		struct tpb_core *core = tdev->cores[i];

		scoped_guard(mutex, &tpb_nodes_lock)
			xa_erase(&tpb_cores, core->minor);
		tpb_sysfs_remove_engines(core);
		if (device_is_registered(&core->dev))
			device_del(&core->dev);
	}
}

int __init tpb_nodes_init(void)
{
	int err = alloc_chrdev_region(&tpb_first_devt, 0, MINORS, KBUILD_MODNAME);

	if (err)
		return err;

	cdev_init(&tpb_cdev, &tpb_file_operations);
	tpb_cdev.owner = THIS_MODULE;
	err = cdev_add(&tpb_cdev, tpb_first_devt, MINORS);
	if (err)
		goto unregister_region;

	err = class_register(&tpb_class);
	if (err)
		goto delete_cdev;
	return 0;

delete_cdev:
	cdev_del(&tpb_cdev);
unregister_region:
	unregister_chrdev_region(tpb_first_devt, MINORS);
	return err;
}

void tpb_nodes_exit(void)
{
	class_unregister(&tpb_class);
	cdev_del(&tpb_cdev);
	unregister_chrdev_region(tpb_first_devt, MINORS);
	xa_destroy(&tpb_addresses);
	xa_destroy(&tpb_cores);
}
