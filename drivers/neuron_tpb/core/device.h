/* SPDX-License-Identifier: GPL-2.0-only */
/* One chip, from binding until the last reference to one of its cores. */
#ifndef NEURON_TPB_DEVICE_H
#define NEURON_TPB_DEVICE_H

#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "hw/arch.h"
#include "hw/io.h"

struct pci_dev;

/* Maps a part of BAR0 for as long as the device is bound, or returns NULL */
typedef void __iomem *tpb_mapper(struct pci_dev *pdev, u32 offset, u32 size);

/**
 * struct tpb_device - a chip
 * @ref: each core holds one reference, and so does the binding
 * @pdev: its PCI function; referenced, but bound only until the cores are gone
 * @arch: its generation
 * @number: its number in node names
 * @features: those of @arch, and HBM if BAR4 covers it
 * @vectors: MSI-X vectors granted
 * @serial: its serial number, or 0 while unknown
 * @map: maps parts of BAR0
 * @mailbox: the management firmware's; only @reset_work writes it
 * @link: the way to @mailbox; each core has its own
 * @cores: its cores
 * @root_lock: protects the words of the root interrupt controllers, which cores share
 * @stop_lock: serialises stopping and restarting; taken before any gate
 * @stopped: tells @reset_work to ask for no more resets
 * @leaving: the device is stopped for good, and being wiped; under @stop_lock
 * @reset_deadline: when a stopped device gives up waiting for a reset
 * @needs_reset: the next reset is of the whole device, and bus mastering is off until then.
 *	Belongs to @reset_work, or to whoever has stopped the device
 * @in_reset: a reset was asked for and not seen to finish; likewise
 * @reset_work: performs the resets that cores wait for
 * @lost_work: ends all claims when the device stops answering
 * @tidy_work: after a restart, has the cores cleaned that those claims have used
 */
struct tpb_device {
	struct kref ref;
	struct pci_dev *pdev;
	const struct tpb_arch *arch;
	unsigned int number;
	u32 features;
	unsigned int vectors;
	u64 serial;
	tpb_mapper *map;
	struct tpb_block mailbox;
	struct tpb_link link;
	struct tpb_core *cores[TPB_MAX_CORES];
	struct mutex root_lock; /* see above */
	struct mutex stop_lock; /* see above */
	bool stopped;
	bool leaving;
	ktime_t reset_deadline;
	bool needs_reset;
	bool in_reset;
	struct work_struct reset_work;
	struct work_struct lost_work;
	struct delayed_work tidy_work;
};

#define TPB_REGISTER_BAR 0
#define TPB_HBM_BAR	 4

/* Unbound, so that no core's work waits for another's. */
extern struct workqueue_struct *tpb_workqueue;

struct tpb_device *tpb_device_create(struct pci_dev *pdev, const struct tpb_arch *arch,
				     tpb_mapper *map, unsigned int number);
bool tpb_device_map(const struct tpb_device *tdev, struct tpb_link *link, struct tpb_block *block,
		    u32 offset, u32 size);
void tpb_device_init_link(struct tpb_device *tdev, struct tpb_link *link, struct tpb_block witness);
bool tpb_device_lost(const struct tpb_device *tdev);
void tpb_device_mend_links(struct tpb_device *tdev);
void tpb_device_destroy(struct tpb_device *tdev);
void tpb_device_put(struct tpb_device *tdev);
void tpb_device_stop(struct tpb_device *tdev, enum neuron_tpb_end cause);
void tpb_device_restart(struct tpb_device *tdev);
void tpb_device_leave(struct tpb_device *tdev);

#endif
