// SPDX-License-Identifier: GPL-2.0-only
/* The directory "health" of a chip's PCI device. */

#include "abi/node.h"

struct tpb_health_attr {
	struct device_attribute attr;
	size_t member; /* its offset in struct tpb_health */
	unsigned int stacks; /* the chip has the file if it has this many */
	unsigned int dies; /* likewise */
};

static const struct tpb_health_attr *to_health_attr(const struct attribute *attr)
{
	return container_of(attr, struct tpb_health_attr, attr.attr);
}

static int tpb_health_value(struct device *dev, const struct device_attribute *attr, bool exact)
{
	struct tpb_device *tdev = dev_get_drvdata(dev);
	struct tpb_health health = tpb_monitor_read(&tdev->monitor, exact, ktime_get_ns());

	return *(const int *)((const void *)&health + to_health_attr(&attr->attr)->member);
}

static ssize_t count_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	int count = tpb_health_value(dev, attr, true);

	return count < 0 ? count : sysfs_emit(buf, "%d\n", count);
}

/* The cores of a die draw on it together, so not even an owner gets the exact figure. */
static ssize_t power_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	int power = tpb_health_value(dev, attr, tpb_reader_privileged());

	return power < 0 ? power : sysfs_emit(buf, "%d\n", power);
}

static ssize_t repair_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const names[] = { "none", "pending", "failed" };
	int repair = tpb_health_value(dev, attr, true);

	static_assert(ARRAY_SIZE(names) == TPB_REPAIR_FAILED + 1);
	return repair < 0 ? repair : sysfs_emit(buf, "%s\n", names[repair]);
}

#define HEALTH_ATTR(name, show, field, ...)                                             \
	(&((struct tpb_health_attr){ __ATTR(name, 0444, show, NULL),                    \
				     offsetof(struct tpb_health, field), __VA_ARGS__ }) \
		  .attr.attr)

static struct attribute *tpb_health_attrs[] = {
	HEALTH_ATTR(sram_ecc_corrected, count_show, sram.corrected),
	HEALTH_ATTR(sram_ecc_uncorrected, count_show, sram.uncorrected),
	HEALTH_ATTR(hbm0_ecc_corrected, count_show, hbm[0].corrected),
	HEALTH_ATTR(hbm0_ecc_uncorrected, count_show, hbm[0].uncorrected),
	HEALTH_ATTR(hbm1_ecc_corrected, count_show, hbm[1].corrected, .stacks = 2),
	HEALTH_ATTR(hbm1_ecc_uncorrected, count_show, hbm[1].uncorrected, .stacks = 2),
	HEALTH_ATTR(hbm2_ecc_corrected, count_show, hbm[2].corrected, .stacks = 3),
	HEALTH_ATTR(hbm2_ecc_uncorrected, count_show, hbm[2].uncorrected, .stacks = 3),
	HEALTH_ATTR(hbm3_ecc_corrected, count_show, hbm[3].corrected, .stacks = 4),
	HEALTH_ATTR(hbm3_ecc_uncorrected, count_show, hbm[3].uncorrected, .stacks = 4),
	HEALTH_ATTR(hbm_repair, repair_show, hbm_repair),
	HEALTH_ATTR(die0_power, power_show, power[0]),
	HEALTH_ATTR(die1_power, power_show, power[1], .dies = 2),
	NULL,
};

static umode_t tpb_health_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	const struct tpb_device *tdev = dev_get_drvdata(kobj_to_dev(kobj));
	const struct tpb_health_attr *health = to_health_attr(attr);
	const struct tpb_arch *arch = tdev->arch;

	if (health->attr.show == repair_show && !arch->repairs_hbm)
		return 0;
	return health->stacks <= tpb_arch_stacks(arch) && health->dies <= arch->dies ? attr->mode :
										       0;
}

const struct attribute_group *tpb_chip_groups[] = {
	&(const struct attribute_group){
		.name = "health",
		.attrs = tpb_health_attrs,
		.is_visible = tpb_health_is_visible,
	},
	NULL,
};
