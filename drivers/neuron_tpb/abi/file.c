// SPDX-License-Identifier: GPL-2.0-only
/* The file operations of a core's node. */

#include <linux/module.h>
#include <linux/poll.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "abi/ioctl.h"
#include "abi/node.h"

static void tpb_file_free(struct tpb_file *file)
{
	tpb_ring_destroy(file->ring);
	tpb_deadlines_free(file);
	put_pid(file->pid);
	put_device(&file->core->dev);
	kfree(file);
}

static int tpb_node_open(struct inode *inode, struct file *filp)
{
	struct tpb_core *core = tpb_node_get(iminor(inode));
	struct tpb_file *file;
	int err;

	if (!core)
		return -ENODEV;
	file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);
	if (!file) {
		put_device(&core->dev);
		return -ENOMEM;
	}

	file->core = core;
	file->filp = filp;
	/* Most openers do not need it, so lacking it is nothing to audit. */
	file->rawio = ns_capable_noaudit(&init_user_ns, CAP_SYS_RAWIO);
	file->uid = current_euid();
	file->pid = get_task_pid(current, PIDTYPE_TGID);
	init_waitqueue_head(&file->wait);

	err = tpb_file_open(file, filp->f_mode & FMODE_WRITE);
	if (err) {
		tpb_file_free(file);
		return err;
	}
	filp->private_data = file;
	return nonseekable_open(inode, filp);
}

static int tpb_node_close(struct inode *inode, struct file *filp)
{
	tpb_file_close(filp->private_data);
	tpb_file_free(filp->private_data);
	return 0;
}

static __poll_t tpb_file_poll(struct file *filp, poll_table *table)
{
	struct tpb_file *file = filp->private_data;
	const struct tpb_ring *ring;
	__poll_t events = 0;

	poll_wait(filp, &file->wait, table);
	poll_wait(filp, &file->core->wait, table);
	if (file->claim)
		poll_wait(filp, &file->claim->copies.emptied, table);
	/* Pairs with wq_has_sleeper() in tpb_ring_commit() and tpb_copies_end_job(). */
	smp_mb();

	if (tpb_file_hung_up(file))
		events |= EPOLLHUP;
	else if (READ_ONCE(file->core->owner) == file->claim && tpb_gate_ready(file->core))
		events |= EPOLLOUT | EPOLLWRNORM;
	if (file->claim && tpb_copies_all_ended(&file->claim->copies))
		events |= EPOLLWRBAND;
	ring = tpb_file_ring(file);
	if (ring && tpb_ring_readable(ring))
		events |= EPOLLIN | EPOLLRDNORM;
	else if (ring && tpb_ring_listens(ring))
		tpb_events_expect(&file->core->events);
	return events;
}

/* Finds the holders of a claim whose opener has passed it on, and shows what it holds. */
static void tpb_file_show_fdinfo(struct seq_file *seq, struct file *filp)
{
	const struct tpb_file *file = filp->private_data;
	const char *role = file->claim ? "owner" : "observer";

	seq_printf(seq, "neuron_tpb-core:\t%s\n", dev_name(&file->core->dev));
	seq_printf(seq, "neuron_tpb-role:\t%s\n", tpb_file_hung_up(file) ? "ended" : role);

	guard(mutex)(&file->core->gate);
	if (!file->claim || file->ended)
		return;
	seq_printf(seq, "neuron_tpb-hbm-buffers:\t%u\n", file->claim->buffers.count);
	seq_printf(seq, "neuron_tpb-hbm-used:\t%llu KiB\n",
		   tpb_buffers_used(&file->claim->buffers) / SZ_1K);
	seq_printf(seq, "neuron_tpb-hbm-imported:\t%llu KiB\n",
		   tpb_imports_size(file->claim) / SZ_1K);
	seq_printf(seq, "neuron_tpb-bytes-copied:\t%llu\n",
		   file->core->counters.bytes_copied - file->claim->counters_before.bytes_copied);
}

const struct file_operations tpb_file_operations = {
	.owner = THIS_MODULE,
	.open = tpb_node_open,
	.release = tpb_node_close,
	.unlocked_ioctl = tpb_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = tpb_mmap,
	.poll = tpb_file_poll,
	.show_fdinfo = tpb_file_show_fdinfo,
};
