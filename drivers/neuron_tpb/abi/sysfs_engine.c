// SPDX-License-Identifier: GPL-2.0-only
/* The directory of each engine: its state, its firmware and its registers. */

#include <linux/slab.h>

#include "abi/node.h"
#include "hw/csr.h"

/* An engine's directory, or one below it */
struct tpb_dir {
	struct kobject kobj; /* the directory */
	struct tpb_engine *engine; /* the engine; removal of the directory waits for its readers */
	struct list_head node; /* in the core's list */
};

static const struct attribute state_attr = { .name = "state", .mode = 0444 };

static const struct attribute part_attrs[NEURON_TPB_PARTS] = {
	{ .name = "nx_iram", .mode = 0444 }, { .name = "nx_dram", .mode = 0444 },
	{ .name = "q7_iram", .mode = 0444 }, { .name = "q7_dram", .mode = 0444 },
	{ .name = "cam", .mode = 0444 },     { .name = "table", .mode = 0444 },
};

static struct tpb_engine *to_engine(struct kobject *kobj)
{
	return container_of(kobj, struct tpb_dir, kobj)->engine;
}

static struct tpb_core *core_of(struct tpb_engine *engine)
{
	return container_of(engine - engine->id, struct tpb_core, engines[0]);
}

static ssize_t tpb_state_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	static const char *const names[] = {
		"stalled", "idle", "running", "paused", "halted", "stopped", "hung",
	};
	struct tpb_engine *engine = to_engine(kobj);

	static_assert(ARRAY_SIZE(names) == NEURON_TPB_RUN_HUNG + 1);
	guard(mutex)(&core_of(engine)->gate);
	switch (core_of(engine)->state) {
	case NEURON_TPB_STATE_UNKNOWN:
	case NEURON_TPB_STATE_FAILED:
	case NEURON_TPB_STATE_OFFLINE:
	case NEURON_TPB_STATE_GONE:
		return sysfs_emit(buf, "unknown\n");
	default:
		return sysfs_emit(buf, "%s\n", names[engine->run]);
	}
}

static ssize_t tpb_part_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	struct tpb_engine *engine = to_engine(kobj);
	const struct tpb_part *part = &engine->parts[attr - part_attrs];

	guard(mutex)(&core_of(engine)->gate);
	if (!(engine->loaded & BIT(attr - part_attrs)))
		return sysfs_emit(buf, "none\n");
	if (!part->set[0])
		return sysfs_emit(buf, "memory size=%u\n", part->size);
	return sysfs_emit(buf, "set=%s size=%u crc32=0x%08x\n", part->set, part->size, part->crc);
}

static ssize_t tpb_csr_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	const struct tpb_csr *csr = container_of(attr, struct tpb_csr, attr);
	struct tpb_engine *engine = to_engine(kobj);
	u32 values[TPB_CSR_MAX_COUNT];
	int err, length = 0;

	mutex_lock(&core_of(engine)->gate);
	err = tpb_gate_await(core_of(engine),
			     &(struct tpb_visit){ .wait = TPB_GATE_INTERRUPTIBLE });
	if (err)
		return err;
	err = tpb_csr_read(&engine->regs, csr, 0, csr->bundle->count, values);
	tpb_gate_leave(core_of(engine));

	for (u32 i = 0; i < csr->bundle->count; i++)
		length += sysfs_emit_at(buf, length, "0x%08x\n", values[i]);
	return err ?: length;
}

static void tpb_dir_free(struct kobject *kobj)
{
	kfree(container_of(kobj, struct tpb_dir, kobj));
}

static const struct kobj_type tpb_engine_type = {
	.release = tpb_dir_free,
	.sysfs_ops = &(const struct sysfs_ops){ .show = tpb_state_show },
};

static const struct kobj_type tpb_firmware_type = {
	.release = tpb_dir_free,
	.sysfs_ops = &(const struct sysfs_ops){ .show = tpb_part_show },
};

static const struct kobj_type tpb_csr_type = {
	.release = tpb_dir_free,
	.sysfs_ops = &(const struct sysfs_ops){ .show = tpb_csr_show },
};

/* On success, sets @kobj to a directory that lasts until tpb_sysfs_remove_engines(). */
static int tpb_dir_add(struct kobject **kobj, struct tpb_engine *engine, struct kobject *parent,
		       const struct kobj_type *type, const char *name)
{
	struct tpb_dir *dir = kzalloc(sizeof(*dir), GFP_KERNEL);

	if (!dir)
		return -ENOMEM;

	dir->engine = engine;
	list_add(&dir->node, &core_of(engine)->sysfs_dirs);
	*kobj = &dir->kobj;
	return kobject_init_and_add(&dir->kobj, type, parent, "%s", name);
}

static int tpb_sysfs_add_firmware(struct tpb_engine *engine, struct kobject *parent)
{
	struct kobject *dir;
	int err = tpb_dir_add(&dir, engine, parent, &tpb_firmware_type, "firmware");

	for (unsigned int part = 0; part < NEURON_TPB_PARTS && !err; part++)
		if (engine->has_parts & BIT(part))
			err = sysfs_create_file(dir, &part_attrs[part]);
	return err;
}

/* A register of an array is one file with a line for each instance, which keeps the count low. */
static int tpb_sysfs_add_csrs(struct tpb_engine *engine, struct kobject *parent)
{
	const struct tpb_csr_table *table = engine->arch->csrs;
	const struct tpb_csr_bundle *bundle = NULL;
	struct kobject *top, *dir = NULL;
	int err = tpb_dir_add(&top, engine, parent, &tpb_csr_type, "csr");

	for (unsigned int i = 0; i < table->count && !err; i++) {
		const struct tpb_csr *csr = &table->csrs[i];

		if (csr->flags & NEURON_TPB_CSR_SIDE_EFFECT)
			continue;
		if (csr->bundle != bundle)
			err = tpb_dir_add(&dir, engine, top, &tpb_csr_type, csr->bundle->name);
		bundle = csr->bundle;
		if (!err)
			err = sysfs_create_file(dir, &csr->attr);
	}
	return err;
}

/* Whether this succeeds or not, tpb_sysfs_remove_engines() cleans up. */
int tpb_sysfs_add_engines(struct tpb_core *core)
{
	int err = 0;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++) {
		struct tpb_engine *engine = &core->engines[i];
		struct kobject *dir;

		err = tpb_dir_add(&dir, engine, &core->dev.kobj, &tpb_engine_type,
				  tpb_engine_names[i]);
		if (!err)
			err = sysfs_create_file(dir, &state_attr);
		if (!err)
			err = tpb_sysfs_add_firmware(engine, dir);
		if (!err)
			err = tpb_sysfs_add_csrs(engine, dir);
	}
	return err;
}

void tpb_sysfs_remove_engines(struct tpb_core *core)
{
	struct tpb_dir *dir, *next;

	list_for_each_entry_safe(dir, next, &core->sysfs_dirs, node) {
		list_del(&dir->node);
		kobject_del(&dir->kobj);
		kobject_put(&dir->kobj);
	}
}
