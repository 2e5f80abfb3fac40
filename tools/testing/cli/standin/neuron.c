// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands in for AWS's driver in hand-over tests. It touches no chip, but behaves as release 2.25
 * does in all that a hand-over meets:
 *
 * - The module is "neuron", and its PCI driver "neuron-driver".
 * - Each chip has a node /dev/neuronN, and an open node holds a reference to the module.
 * - A chip can be probed once for each load. A second probe fails as a duplicate routing id, and
 *   the module then has itself unloaded ten seconds later.
 */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/umh.h>

#define MAX_CHIPS 64

static int dup_helper_enable = 1;
module_param(dup_helper_enable, int, 0660);
MODULE_PARM_DESC(dup_helper_enable, "Unload the module after a duplicate routing id");

static char refuse[16];
module_param_string(refuse, refuse, sizeof(refuse), 0660);
MODULE_PARM_DESC(refuse, "For tests only: fail the probe of this PCI address");

static const struct class standin_class = {
	.name = "neuron_device",
};

static const struct file_operations standin_fops = {
	.owner = THIS_MODULE,
};

static DECLARE_BITMAP(probed, MAX_CHIPS);
static int major;

/* Each chip of the guest has a bus to itself. */
static dev_t standin_node(const struct pci_dev *pdev)
{
	return MKDEV(major, (pdev->bus->number - 1) % MAX_CHIPS);
}

static void standin_schedule_unload(void)
{
	static const char *const command[] = { "/bin/sh", "-c", "sleep 10 && modprobe -r neuron",
					       NULL };
	static const char *const environment[] = { "PATH=/usr/sbin:/usr/bin", NULL };

	call_usermodehelper(command[0], (char **)command, (char **)environment, UMH_WAIT_EXEC);
}

static int standin_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	dev_t node = standin_node(pdev);

	if (sysfs_streq(refuse, pci_name(pdev)))
		return -EIO;
	if (test_and_set_bit(MINOR(node), probed)) {
		pci_err(pdev, "duplicate routing id\n");
		if (dup_helper_enable)
			standin_schedule_unload();
		return -ENODEV;
	}
	return PTR_ERR_OR_ZERO(device_create(&standin_class, NULL, node, NULL, "neuron%u",
					     MINOR(node)));
}

static void standin_remove(struct pci_dev *pdev)
{
	device_destroy(&standin_class, standin_node(pdev));
}

static const struct pci_device_id standin_ids[] = {
	{ PCI_VDEVICE(AMAZON, 0x7164) }, { PCI_VDEVICE(AMAZON, 0x7264) },
	{ PCI_VDEVICE(AMAZON, 0x7364) }, { PCI_VDEVICE(AMAZON, 0x7564) },
	{ PCI_VDEVICE(AMAZON, 0x7565) }, {},
};

static struct pci_driver standin_driver = {
	.name = "neuron-driver",
	.id_table = standin_ids,
	.probe = standin_probe,
	.remove = standin_remove,
};

static int __init standin_init(void)
{
	int err;

	major = register_chrdev(0, "neuron", &standin_fops);
	if (major < 0)
		return major;
	err = class_register(&standin_class);
	if (err)
		goto unregister_nodes;
	err = pci_register_driver(&standin_driver);
	if (err)
		goto unregister_class;
	return 0;

unregister_class:
	class_unregister(&standin_class);
unregister_nodes:
	unregister_chrdev(major, "neuron");
	return err;
}

static void __exit standin_exit(void)
{
	pci_unregister_driver(&standin_driver);
	class_unregister(&standin_class);
	unregister_chrdev(major, "neuron");
}

module_init(standin_init);
module_exit(standin_exit);
MODULE_DESCRIPTION("Stand-in for AWS's Neuron driver");
MODULE_LICENSE("GPL");
MODULE_VERSION("0-standin");
