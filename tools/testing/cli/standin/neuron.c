// SPDX-License-Identifier: GPL-2.0-only
/* Stands in for AWS's driver in hand-over tests: the same name, a node, and no chip access. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/pci.h>

static bool refuse;
module_param(refuse, bool, 0644);
MODULE_PARM_DESC(refuse, "Fail each probe");

static int standin_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	return refuse ? -EIO : 0;
}

static const struct pci_device_id standin_ids[] = {
	{ PCI_DEVICE(0x1d0f, 0x7164) },
	{ PCI_DEVICE(0x1d0f, 0x7364) },
	{ PCI_DEVICE(0x1d0f, 0x7564) },
	{},
};

static struct pci_driver standin_driver = {
	.name = "neuron",
	.id_table = standin_ids,
	.probe = standin_probe,
};

static const struct file_operations standin_fops = {
	.owner = THIS_MODULE,
};

static struct miscdevice standin_node = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "neuron0",
	.fops = &standin_fops,
};

static int __init standin_init(void)
{
	int err = misc_register(&standin_node);

	if (err)
		return err;
	err = pci_register_driver(&standin_driver);
	if (err)
		misc_deregister(&standin_node);
	return err;
}

static void __exit standin_exit(void)
{
	pci_unregister_driver(&standin_driver);
	misc_deregister(&standin_node);
}

module_init(standin_init);
module_exit(standin_exit);
MODULE_DESCRIPTION("Stand-in for AWS's Neuron driver");
MODULE_LICENSE("GPL");
