/* SPDX-License-Identifier: GPL-2.0-only */
/* One chip, from binding until the last reference to one of its cores. */
#ifndef NEURON_TPB_DEVICE_H
#define NEURON_TPB_DEVICE_H

#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "core/monitor.h"
#include "hw/mailbox.h"

struct tpb_claim_ops;

/* Maps a part of BAR0 for as long as the device is bound, or returns NULL */
typedef void __iomem *tpb_mapper(struct pci_dev *pdev, u32 offset, u32 size);

/* A chip */
struct tpb_device {
	struct kref ref; /* each core holds one reference, and so does the binding */
	struct pci_dev *pdev; /* referenced, but bound only until the cores are gone */
	const struct tpb_arch *arch;
	unsigned int number; /* its number in node names */
	u32 features; /* those of @arch, and HBM if BAR4 covers it */
	bool dma; /* its DMA engines may be used */
	unsigned int vectors; /* MSI-X vectors granted */
	u64 serial; /* its serial number, or 0 while unknown */
	tpb_mapper *map; /* maps parts of BAR0 */
	const struct tpb_claim_ops *ops; /* how its cores call the layer of claims */
	struct tpb_mailbox mailbox; /* belongs to @reset_work, or to who has stopped the device */
	bool needs_reset; /* likewise; bus mastering is off until all of the chip is reset */
	bool resetting; /* @reset_work waits for firmware; read without a lock */
	bool was_tame; /* until the last stop, only what the driver had started ran on the chip */
	struct tpb_monitor monitor;
	struct tpb_core *cores[TPB_MAX_CORES];
	struct mutex root_lock; /* protects the root interrupt controllers, which cores share */
	struct mutex stop_lock; /* serialises stopping and restarting, and protects the next two */
	bool stopped; /* tells @reset_work to ask for no more resets */
	bool leaving; /* the device is stopped for good, and being wiped */
	struct work_struct reset_work; /* performs the resets that cores wait for */
	struct work_struct lost_work; /* ends all claims when the device stops answering */
	struct delayed_work tidy_work; /* after a restart, has the used cores cleaned */
};

#define TPB_REGISTER_BAR 0
#define TPB_HBM_BAR	 4

bool tpb_device_lost(const struct tpb_device *tdev);
void tpb_device_mend_links(struct tpb_device *tdev);
void tpb_device_stop(struct tpb_device *tdev, enum neuron_tpb_end cause);
void tpb_device_restart(struct tpb_device *tdev);
void tpb_device_destroy(struct tpb_device *tdev);
struct tpb_device *tpb_device_create(struct pci_dev *pdev, const struct tpb_arch *arch,
				     const struct tpb_claim_ops *ops, tpb_mapper *map,
				     unsigned int number);
void tpb_device_leave(struct tpb_device *tdev, ktime_t deadline);

/* reset.c */
void tpb_reset_work(struct work_struct *work);
int tpb_reset_device(struct tpb_device *tdev);

#endif
