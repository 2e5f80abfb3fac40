// SPDX-License-Identifier: GPL-2.0-only
/*
 * The least that a driver can do: copy the argument and touch the registers. It checks nothing and
 * works behind the real driver's back, on a core that the benchmark has claimed. For guests only.
 */

#include <linux/firmware.h>
#include <linux/hrtimer.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/tick.h>
#include <linux/uaccess.h>

#include "tpb_floor.h"

#define CAYMAN_ID 0x7364
#define SLOT	  0xd0000000
#define SET_PATH  "neuron_tpb/cayman/" FLOOR_SET "/"

static const u16 status_registers[FLOOR_STATUS_WORDS] = FLOOR_STATUS_REGISTERS;

static struct pci_dev *pdev;
static void __iomem *slot;
static u32 bounce[SZ_128K / 4];
static DECLARE_WAIT_QUEUE_HEAD(sleepers);
static struct hrtimer timer;
static u64 fired;

static __always_inline long floor_stores(const void __user *user, unsigned int count)
{
	const struct floor_store *stores = (void *)bounce;

	if (copy_from_user(bounce, user, count * sizeof(*stores)))
		return -EFAULT;
	for (unsigned int i = 0; i < count; i++)
		writel(stores[i].value, slot + stores[i].offset);
	return 0;
}

/* Word 0 has the valid bit. */
static __always_inline long floor_windows(const void __user *user, unsigned int count)
{
	const struct floor_window *windows = (void *)bounce;

	if (copy_from_user(bounce, user, count * sizeof(*windows)))
		return -EFAULT;
	for (unsigned int i = 0; i < count; i++)
		writel(0, slot + windows[i].offset);
	for (unsigned int i = 0; i < count; i++) {
		void __iomem *regs = slot + windows[i].offset;

		__iowrite32_copy(regs + 4, &windows[i].words[1], FLOOR_WINDOW_WORDS - 1);
		writel(windows[i].words[0], regs);
	}
	return 0;
}

static noinline long floor_copy(const void __user *user)
{
	struct floor_block block;

	if (copy_from_user(&block, user, sizeof(block)) ||
	    copy_from_user(bounce, (const void __user *)block.data, block.size))
		return -EFAULT;
	__iowrite32_copy(slot + block.offset, bounce, block.size / 4);
	return 0;
}

static noinline long floor_zero(const void __user *user)
{
	struct floor_block block;

	if (copy_from_user(&block, user, sizeof(block)))
		return -EFAULT;
	for (u32 at = 0; at < block.size; at += PAGE_SIZE)
		__iowrite32_copy(slot + block.offset + at, empty_zero_page, PAGE_SIZE / 4);
	return 0;
}

static noinline long floor_firmware(const char *name, u32 offset)
{
	const struct firmware *firmware;
	int err = request_firmware(&firmware, name, &pdev->dev);

	if (err)
		return err;
	__iowrite32_copy(slot + offset, firmware->data, firmware->size / 4);
	release_firmware(firmware);
	return 0;
}

static long floor_status(void __user *user)
{
	for (unsigned int i = 0; i < FLOOR_STATUS_WORDS; i++)
		bounce[i] = readl(slot + FLOOR_POOL_REGS + status_registers[i]);
	return copy_to_user(user, bounce, FLOOR_STATUS_WORDS * sizeof(u32)) ? -EFAULT : 0;
}

/* The device's vectors are the real driver's, so a timer supplies the interrupt. */
static enum hrtimer_restart floor_interrupt(struct hrtimer *unused)
{
	WRITE_ONCE(fired, rdtsc());
	wake_up(&sleepers);
	return HRTIMER_NORESTART;
}

static noinline long floor_sleep(u64 __user *user)
{
	fired = 0;
	hrtimer_start(&timer, NSEC_PER_MSEC, HRTIMER_MODE_REL);
	wait_event(sleepers, READ_ONCE(fired));
	return put_user(fired, user);
}

static long floor_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	void __user *user = (void __user *)arg;

	switch (cmd) {
	case FLOOR_EMPTY:
		return 0;
	case FLOOR_STORE:
		return floor_stores(user, 1);
	case FLOOR_STORES:
		return floor_stores(user, FLOOR_STORE_COUNT);
	case FLOOR_WINDOW:
		return floor_windows(user, 1);
	case FLOOR_WINDOWS:
		return floor_windows(user, FLOOR_WINDOW_COUNT);
	case FLOOR_COPY:
		return floor_copy(user);
	case FLOOR_ZERO:
		return floor_zero(user);
	case FLOOR_FIRMWARE:
		return floor_firmware(SET_PATH "pool_cam.bin", FLOOR_POOL_CAM) ?:
			       floor_firmware(SET_PATH "pool_table.bin", FLOOR_POOL_TABLE);
	case FLOOR_STATUS:
		return floor_status(user);
	case FLOOR_SLEEP:
		return floor_sleep(user);
	case FLOOR_IDLE:
		return put_user(get_cpu_idle_time_us(0, NULL) * NSEC_PER_USEC, (u64 __user *)user);
	default:
		return -ENOTTY;
	}
}

static const struct file_operations floor_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = floor_ioctl,
};

static struct miscdevice floor_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &floor_operations,
};

/* There is no way out: the guest ends with the benchmark. */
static int __init floor_init(void)
{
	pdev = pci_get_device(PCI_VENDOR_ID_AMAZON, CAYMAN_ID, NULL);
	/* Beside another generation, only the calls that need no register are made. */
	if (pdev) {
		slot = ioremap(pci_resource_start(pdev, 0) + SLOT, SZ_64M);
		if (!slot)
			return -ENOMEM;
	}

	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	timer.function = floor_interrupt;
	return misc_register(&floor_device);
}
module_init(floor_init);

MODULE_DESCRIPTION("The floor of neuron_tpb's benchmark");
MODULE_LICENSE("GPL");
