// SPDX-License-Identifier: GPL-2.0-only
/* Binding to the chip, the PCI core's callbacks, and the module itself. */

#include <linux/dma-mapping.h>
#include <linux/io.h>
#include <linux/module.h>

#include "abi/node.h"
#include "compat.h"

/* How long a shutdown waits for a reset: enough for firmware to lose the request twice */
#define SHUTDOWN_RESET_MS 25000

/* No MODULE_DEVICE_TABLE: loading by itself, this module would race AWS's for the devices. */
static const struct pci_device_id tpb_pci_ids[] = {
	{ PCI_VDEVICE(AMAZON, 0x7164), .driver_data = (kernel_ulong_t)&tpb_sunda }, /* Trn1 */
	{ PCI_VDEVICE(AMAZON, 0x7264), .driver_data = (kernel_ulong_t)&tpb_sunda }, /* Inf2 */
	{ PCI_VDEVICE(AMAZON, 0x7364), .driver_data = (kernel_ulong_t)&tpb_cayman }, /* Trn2 */
	{ PCI_VDEVICE(AMAZON, 0x7564), .driver_data = (kernel_ulong_t)&tpb_mariana }, /* Trn3 */
	{ PCI_VDEVICE(AMAZON, 0x7565), .driver_data = (kernel_ulong_t)&tpb_mariana }, {}
};

static char *chips;
module_param(chips, charp, 0444);
MODULE_PARM_DESC(chips, "Take only these chips when loading, as in 0000:10:1c.0,0000:10:1d.0");

static bool dma = true;
module_param(dma, bool, 0644);
MODULE_PARM_DESC(dma, "Use the DMA engines of chips that are bound from now on (default: true)");

/* Later, any chip can be bound. */
static bool tpb_loading;

static bool tpb_pci_wanted(const struct pci_dev *pdev)
{
	return !tpb_loading || !chips || strstr(chips, pci_name(pdev));
}

static void tpb_pci_destroy(void *tdev)
{
	tpb_device_destroy(tdev);
}

/* Without a BAR that covers all stacks, the device works and has no HBM buffers. */
static int tpb_pci_request_hbm(struct tpb_device *tdev)
{
	const struct tpb_core *last = tdev->cores[tdev->arch->cores - 1];
	resource_size_t start = pci_resource_start(tdev->pdev, TPB_HBM_BAR);
	resource_size_t size = last->hbm.bar_offset + last->hbm.size;
	struct device *dev = &tdev->pdev->dev;

	if (!start || pci_resource_len(tdev->pdev, TPB_HBM_BAR) < size)
		return 0;
	if (!devm_request_mem_region(dev, start, size, KBUILD_MODNAME))
		return -EBUSY;

	tdev->features |= NEURON_TPB_FEATURE_HBM;
	/* Or else x86 would map it uncached for users, whatever we ask for. */
	return devm_arch_io_reserve_memtype_wc(dev, start, size);
}

/* No source shows that an instance gets MSI-X at all, so having none is no error. */
static int tpb_pci_request_vectors(struct tpb_device *tdev)
{
	struct pci_dev *pdev = tdev->pdev;
	int vectors = pci_alloc_irq_vectors(pdev, 1, tdev->arch->cores, PCI_IRQ_MSIX);
	int err = 0;

	if (vectors < 0)
		return vectors == -ENOMEM ? vectors : 0;

	tdev->vectors = vectors;
	for (unsigned int i = 0; i < tdev->arch->cores && !err; i++)
		err = devm_request_irq(&pdev->dev, pci_irq_vector(pdev, i % vectors),
				       tpb_events_interrupt, IRQF_SHARED, KBUILD_MODNAME,
				       &tdev->cores[i]->events);
	return err;
}

static void __iomem *tpb_pci_map(struct pci_dev *pdev, u32 offset, u32 size)
{
	return devm_ioremap(&pdev->dev, pci_resource_start(pdev, TPB_REGISTER_BAR) + offset, size);
}

static int tpb_pci_enable(struct pci_dev *pdev, const struct tpb_arch *arch)
{
	const struct resource *bar0 = &pdev->resource[TPB_REGISTER_BAR];
	int err;

	if (pci_resource_len(pdev, TPB_REGISTER_BAR) < arch->bar0_size)
		return -ENXIO;

	/* The last driver may have left it on, with queues that point at memory long reused. */
	pci_clear_master(pdev);
	err = pcim_enable_device(pdev);
	if (err)
		return err;
	if (!devm_request_mem_region(&pdev->dev, bar0->start, resource_size(bar0), KBUILD_MODNAME))
		return -EBUSY;
	/* The copier cuts a segment into pairs itself, and a pair may cross any boundary. */
	dma_set_max_seg_size(&pdev->dev, UINT_MAX);
	dma_set_seg_boundary(&pdev->dev, ULONG_MAX);
	return dma_set_mask_and_coherent(&pdev->dev, DMA_BIT_MASK(arch->host_bit));
}

static void tpb_pci_remove(struct pci_dev *pdev)
{
	struct tpb_device *tdev = pci_get_drvdata(pdev);

	tpb_device_leave(tdev, KTIME_MAX);
	tpb_nodes_remove(tdev);
}

/* Writes nothing to the chip, so that what a crash has left can be inspected. */
static int tpb_pci_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	/* Not @id: driver_override and new_id can make one without a descriptor. */
	const struct pci_device_id *known = pci_match_id(tpb_pci_ids, pdev);
	struct device *dev = &pdev->dev;
	const struct tpb_arch *arch;
	struct tpb_device *tdev;
	int number, err;

	if (!known || !tpb_pci_wanted(pdev))
		return -ENODEV;
	arch = (const struct tpb_arch *)known->driver_data;

	err = tpb_pci_enable(pdev, arch);
	if (err)
		return dev_err_probe(dev, err, "cannot enable the device\n");
	number = tpb_nodes_number(pdev);
	if (number < 0)
		return dev_err_probe(dev, number, "cannot number the device\n");

	tdev = tpb_device_create(pdev, arch, &tpb_claim_ops, tpb_pci_map, number);
	if (!tdev)
		return -ENOMEM;
	err = devm_add_action_or_reset(dev, tpb_pci_destroy, tdev);
	if (err)
		return err;
	pci_set_drvdata(pdev, tdev);
	tdev->dma = dma;

	err = tpb_pci_request_hbm(tdev);
	if (err)
		return dev_err_probe(dev, err, "cannot reserve HBM\n");
	err = tpb_pci_request_vectors(tdev);
	if (err)
		return dev_err_probe(dev, err, "cannot request interrupts\n");
	/* Error recovery restores this state. */
	err = pci_save_state(pdev);
	if (err)
		return err;

	tdev->serial = tpb_mailbox_read_serial(&tdev->mailbox);
	err = tpb_nodes_add(tdev);
	if (err) {
		tpb_pci_remove(pdev);
		return dev_err_probe(dev, err, "cannot add the nodes\n");
	}
	return 0;
}

/* The next kernel must find no queue that writes to this one's memory, and no data of a claim. */
static void tpb_pci_shutdown(struct pci_dev *pdev)
{
	tpb_device_leave(pci_get_drvdata(pdev), ktime_add_ms(ktime_get(), SHUTDOWN_RESET_MS));
}

static pci_ers_result_t tpb_pci_error_detected(struct pci_dev *pdev, pci_channel_state_t state)
{
	struct tpb_device *tdev = pci_get_drvdata(pdev);

	if (state == pci_channel_io_perm_failure) {
		tpb_device_stop(tdev, NEURON_TPB_END_REMOVED);
		return PCI_ERS_RESULT_DISCONNECT;
	}

	/* Even a non-fatal error has lost some access, and nobody knows whose. */
	tpb_device_stop(tdev, NEURON_TPB_END_ERROR);
	return state == pci_channel_io_frozen ? PCI_ERS_RESULT_NEED_RESET :
						PCI_ERS_RESULT_CAN_RECOVER;
}

static pci_ers_result_t tpb_pci_slot_reset(struct pci_dev *pdev)
{
	pci_restore_state(pdev);
	return PCI_ERS_RESULT_RECOVERED;
}

static void tpb_pci_reset_prepare(struct pci_dev *pdev)
{
	tpb_device_stop(pci_get_drvdata(pdev), NEURON_TPB_END_RESET);
}

static void tpb_pci_restart(struct pci_dev *pdev)
{
	/* Restoring the saved state has used it up. */
	pci_save_state(pdev);
	tpb_device_restart(pci_get_drvdata(pdev));
}

static int tpb_pci_suspend(struct device *dev)
{
	tpb_device_stop(dev_get_drvdata(dev), NEURON_TPB_END_SUSPEND);
	return 0;
}

static int tpb_pci_resume(struct device *dev)
{
	tpb_pci_restart(to_pci_dev(dev));
	return 0;
}

static DEFINE_SIMPLE_DEV_PM_OPS(tpb_pm_ops, tpb_pci_suspend, tpb_pci_resume);

static const struct pci_error_handlers tpb_error_handlers = {
	.error_detected = tpb_pci_error_detected,
	.slot_reset = tpb_pci_slot_reset,
	.resume = tpb_pci_restart,
	.reset_prepare = tpb_pci_reset_prepare,
	.reset_done = tpb_pci_restart,
};

static struct pci_driver tpb_pci_driver = {
	.name = KBUILD_MODNAME,
	.id_table = tpb_pci_ids,
	.probe = tpb_pci_probe,
	.remove = tpb_pci_remove,
	.shutdown = tpb_pci_shutdown,
	.err_handler = &tpb_error_handlers,
	.dev_groups = tpb_chip_groups,
	.driver.probe_type = PROBE_FORCE_SYNCHRONOUS, /* for tpb_loading */
	.driver.pm = pm_sleep_ptr(&tpb_pm_ops),
};

static int __init tpb_init(void)
{
	int err;

	tpb_workqueue = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	if (!tpb_workqueue)
		return -ENOMEM;
	tpb_poller_init(&tpb_poller);

	err = tpb_nodes_init();
	if (err)
		goto destroy_workqueue;
	tpb_loading = true;
	err = pci_register_driver(&tpb_pci_driver);
	tpb_loading = false;
	if (err)
		goto exit_nodes;
	return 0;

exit_nodes:
	tpb_nodes_exit();
destroy_workqueue:
	destroy_workqueue(tpb_workqueue);
	return err;
}
module_init(tpb_init);

static void __exit tpb_exit(void)
{
	pci_unregister_driver(&tpb_pci_driver);
	tpb_nodes_exit();
	tpb_poller_exit(&tpb_poller);
	destroy_workqueue(tpb_workqueue);
}
module_exit(tpb_exit);

MODULE_DESCRIPTION("Control of the TPB engines in AWS Neuron chips");
MODULE_LICENSE("GPL");
MODULE_VERSION(TPB_VERSION);
