// SPDX-License-Identifier: GPL-2.0-only
/* The attributes of a core. None of them touches a register. */

#include "abi/node.h"

static struct tpb_core *to_core(struct device *dev)
{
	return container_of(dev, struct tpb_core, dev);
}

static ssize_t arch_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", to_core(dev)->arch->name);
}
static DEVICE_ATTR_RO(arch);

static ssize_t core_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", to_core(dev)->index);
}
static DEVICE_ATTR_RO(core);

static ssize_t serial_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	u64 serial = READ_ONCE(to_core(dev)->tdev->serial);

	return serial ? sysfs_emit(buf, "%016llx\n", serial) : sysfs_emit(buf, "\n");
}
static DEVICE_ATTR_RO(serial);

static ssize_t state_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const names[] = {
		"unknown", "resetting", "unscrubbed", "scrubbing", "ready",
		"claimed", "failed",	"offline",    "gone",
	};

	static_assert(ARRAY_SIZE(names) == NEURON_TPB_STATE_GONE + 1);
	return sysfs_emit(buf, "%s\n", names[READ_ONCE(to_core(dev)->state)]);
}
static DEVICE_ATTR_RO(state);

static ssize_t event_mode_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const names[] = { "unavailable", "poll", "msix" };

	return sysfs_emit(buf, "%s\n", names[tpb_proof_event_mode(to_core(dev))]);
}
static DEVICE_ATTR_RO(event_mode);

static ssize_t event_mode_reason_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", tpb_proof_events_reason(to_core(dev)));
}
static DEVICE_ATTR_RO(event_mode_reason);

static ssize_t queue_records_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tpb_core *core = to_core(dev);
	const struct tpb_queue *queue = &core->events.queue;

	guard(mutex)(&core->gate);
	return sysfs_emit(buf, "%zu\n", queue->slots ? queue->size / sizeof(*queue->slots) - 1 : 0);
}
static DEVICE_ATTR_RO(queue_records);

static ssize_t fence_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const names[] = { "unavailable", "off", "on" };

	guard(mutex)(&to_core(dev)->gate);
	return sysfs_emit(buf, "%s\n", names[tpb_claim_fence_state(to_core(dev))]);
}
static DEVICE_ATTR_RO(fence);

static ssize_t fence_reason_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tpb_core *core = to_core(dev);
	const char *reason = tpb_proof_fence_reason(core);

	guard(mutex)(&core->gate);
	if (!*reason && core->owner && core->owner->fence_off)
		reason = "the owner has switched it off";
	return sysfs_emit(buf, "%s\n", reason);
}
static DEVICE_ATTR_RO(fence_reason);

static ssize_t dma_reason_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", tpb_proof_copies_reason(to_core(dev)));
}
static DEVICE_ATTR_RO(dma_reason);

static ssize_t owner_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tpb_core *core = to_core(dev);

	guard(mutex)(&core->gate);
	if (!core->owner)
		return sysfs_emit(buf, "none\n");
	return sysfs_emit(buf, "%d\n", pid_vnr(core->owner->file->pid));
}
static DEVICE_ATTR_RO(owner);

static ssize_t owner_uid_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tpb_core *core = to_core(dev);

	guard(mutex)(&core->gate);
	if (!core->owner)
		return sysfs_emit(buf, "none\n");
	return sysfs_emit(buf, "%u\n", from_kuid_munged(current_user_ns(), core->owner->file->uid));
}
static DEVICE_ATTR_RO(owner_uid);

static ssize_t trusted_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", READ_ONCE(to_core(dev)->trusted));
}

static ssize_t trusted_store(struct device *dev, struct device_attribute *attr, const char *buf,
			     size_t count)
{
	struct tpb_core *core = to_core(dev);
	bool trusted;

	/* Nobody can grant what they lack, such as root in a container with a writable /sys. */
	if (!capable(CAP_SYS_RAWIO))
		return -EPERM;
	if (kstrtobool(buf, &trusted))
		return -EINVAL;

	guard(mutex)(&core->gate);
	WRITE_ONCE(core->trusted, trusted);
	tpb_claim_choose_listeners(core);
	return count;
}
static DEVICE_ATTR_RW(trusted);

/* Watching them rise would tell another user the timing of the owner's work. */
static bool tpb_counters_are_private(const struct tpb_core *core)
{
	const struct tpb_claim *owner = core->owner;

	return owner && owner->started && !uid_eq(owner->file->uid, current_euid()) &&
	       !tpb_reader_privileged();
}

static struct tpb_usage tpb_usage_for_reader(struct tpb_core *core, bool *exact)
{
	guard(mutex)(&core->gate);
	*exact = !tpb_counters_are_private(core);
	return *exact ? tpb_usage_exact(core, ktime_get_ns()) :
			tpb_usage_public(core->owner, ktime_get_ns());
}

/* One file, since a rate needs the counts together with their time. */
static ssize_t usage_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	bool exact;
	struct tpb_usage usage = tpb_usage_for_reader(to_core(dev), &exact);
	int length = sysfs_emit(buf, "exact=%d time_ns=%llu hbm_used=%llu", exact, usage.time_ns,
				usage.hbm_used);

	return length + sysfs_emit_at(buf, length, " bytes_copied=%llu records=%llu denies=%llu\n",
				      usage.bytes_copied, usage.records, usage.denies);
}
static DEVICE_ATTR_RO(usage);

static ssize_t hbm_used_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	bool exact;

	return sysfs_emit(buf, "%llu\n", tpb_usage_for_reader(to_core(dev), &exact).hbm_used);
}
static DEVICE_ATTR_RO(hbm_used);

static ssize_t hbm_size_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%llu\n", to_core(dev)->hbm.size);
}
static DEVICE_ATTR_RO(hbm_size);

static struct attribute *tpb_core_attrs[] = {
	&dev_attr_arch.attr,
	&dev_attr_core.attr,
	&dev_attr_serial.attr,
	&dev_attr_state.attr,
	&dev_attr_event_mode.attr,
	&dev_attr_event_mode_reason.attr,
	&dev_attr_fence.attr,
	&dev_attr_fence_reason.attr,
	&dev_attr_dma_reason.attr,
	&dev_attr_owner.attr,
	&dev_attr_owner_uid.attr,
	&dev_attr_trusted.attr,
	&dev_attr_queue_records.attr,
	&dev_attr_usage.attr,
	&dev_attr_hbm_used.attr,
	&dev_attr_hbm_size.attr,
	NULL,
};

/* One of several files that share a show function */
struct tpb_keyed_attr {
	struct device_attribute attr;
	size_t key;
};

#define KEYED_ATTR(name, show, value) \
	(&((struct tpb_keyed_attr){ __ATTR(name, 0444, show, NULL), value }).attr.attr)

static size_t key_of(const struct device_attribute *attr)
{
	return container_of(attr, struct tpb_keyed_attr, attr)->key;
}

static ssize_t proof_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const names[] = { "untested", "confirmed", "refuted" };

	return sysfs_emit(buf, "%s\n",
			  names[READ_ONCE(to_core(dev)->proofs.verdicts[key_of(attr)])]);
}

static struct attribute *tpb_proof_attrs[] = {
	KEYED_ATTR(routing, proof_show, NEURON_TPB_PROOF_ROUTING),
	KEYED_ATTR(queue, proof_show, NEURON_TPB_PROOF_QUEUE),
	KEYED_ATTR(leaf, proof_show, NEURON_TPB_PROOF_LEAF),
	KEYED_ATTR(root, proof_show, NEURON_TPB_PROOF_ROOT),
	KEYED_ATTR(vector, proof_show, NEURON_TPB_PROOF_VECTOR),
	KEYED_ATTR(remapper, proof_show, NEURON_TPB_PROOF_REMAPPER),
	KEYED_ATTR(fence, proof_show, NEURON_TPB_PROOF_FENCE),
	KEYED_ATTR(dma, proof_show, NEURON_TPB_PROOF_DMA),
	KEYED_ATTR(dma_sbuf, proof_show, NEURON_TPB_PROOF_DMA_SBUF),
	KEYED_ATTR(dma_dram, proof_show, NEURON_TPB_PROOF_DMA_DRAM),
	KEYED_ATTR(dma_iram, proof_show, NEURON_TPB_PROOF_DMA_IRAM),
	KEYED_ATTR(dma_tables, proof_show, NEURON_TPB_PROOF_DMA_TABLES),
	KEYED_ATTR(dma_semaphore, proof_show, NEURON_TPB_PROOF_DMA_SEMAPHORE),
	NULL,
};

static ssize_t counter_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct tpb_core *core = to_core(dev);
	const void *counters;

	guard(mutex)(&core->gate);
	counters = tpb_counters_are_private(core) ? &core->owner->counters_before : &core->counters;
	return sysfs_emit(buf, "%llu\n", READ_ONCE(*(const u64 *)(counters + key_of(attr))));
}

#define COUNTER_ATTR(name) KEYED_ATTR(name, counter_show, offsetof(struct tpb_counters, name))

static struct attribute *tpb_counter_attrs[] = {
	COUNTER_ATTR(claims),	     COUNTER_ATTR(resets),	 COUNTER_ATTR(records),
	COUNTER_ATTR(dropped),	     COUNTER_ATTR(overflows),	 COUNTER_ATTR(garbage),
	COUNTER_ATTR(interrupts),    COUNTER_ATTR(polls),	 COUNTER_ATTR(denied_reads),
	COUNTER_ATTR(denied_writes), COUNTER_ATTR(bytes_copied), NULL,
};

const struct attribute_group *tpb_core_groups[] = {
	&(const struct attribute_group){ .attrs = tpb_core_attrs },
	&(const struct attribute_group){ .name = "proof", .attrs = tpb_proof_attrs },
	&(const struct attribute_group){ .name = "counters", .attrs = tpb_counter_attrs },
	NULL,
};
