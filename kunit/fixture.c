// SPDX-License-Identifier: GPL-2.0-only
/* Setting up a test's device and files, and making its calls. */

#include <linux/mman.h>
#include <linux/moduleparam.h>
#include <linux/pci.h>
#include <linux/uaccess.h>

#include "abi/ioctl.h"
#include "chip.h"
#include "compat.h"
#include "events/ring.h"

#define USER_BYTES SZ_1M

static unsigned long kunit_seed = 1;
module_param(kunit_seed, ulong, 0);
MODULE_PARM_DESC(kunit_seed, "Seed of the property tests");

struct fake_function {
	struct pci_dev pdev;
	struct pci_bus bus;
};

struct fake_file {
	struct tpb_file file;
	struct file filp;
	struct address_space mapping;
};

static int config_read(struct pci_bus *bus, unsigned int devfn, int where, int size, u32 *value)
{
	const struct fixture *f = bus->sysdata;

	if (f->config_silent)
		*value = U32_MAX;
	else if (where == PCI_VENDOR_ID)
		*value = PCI_VENDOR_ID_AMAZON;
	else
		*value = where == PCI_COMMAND ? f->command : 0;
	return PCIBIOS_SUCCESSFUL;
}

static int config_write(struct pci_bus *bus, unsigned int devfn, int where, int size, u32 value)
{
	struct fixture *f = bus->sysdata;

	if (where == PCI_COMMAND && !f->config_silent)
		f->command = value;
	return PCIBIOS_SUCCESSFUL;
}

static void function_release(struct device *dev)
{
	kfree(container_of(dev, struct fake_function, pdev.dev));
}

KUNIT_DEFINE_ACTION_WRAPPER(put_function, pci_dev_put, struct pci_dev *);
KUNIT_DEFINE_ACTION_WRAPPER(destroy_device, tpb_device_destroy, struct tpb_device *);

static struct pci_dev *create_function(struct fixture *f)
{
	static struct pci_ops config_ops = { .read = config_read, .write = config_write };
	struct fake_function *function = kzalloc(sizeof(*function), GFP_KERNEL);
	struct pci_dev *pdev;

	KUNIT_ASSERT_NOT_NULL(f->test, function);
	function->bus.ops = &config_ops;
	function->bus.sysdata = f;

	pdev = &function->pdev;
	pdev->bus = &function->bus;
	pdev->error_state = pci_channel_io_normal;
	pdev->resource[4] = DEFINE_RES_MEM(RECORDER_PHYS + RECORDER_BAR4, RECORDER_BAR4);
	device_initialize(&pdev->dev);
	pdev->dev.init_name = "0000:01:00.0";
	pdev->dev.release = function_release;
	pdev->dev.coherent_dma_mask = f->gen->host_bit - 1;
	pdev->dev.dma_mask = &pdev->dev.coherent_dma_mask;
	KUNIT_ASSERT_EQ(f->test, kunit_add_action_or_reset(f->test, put_function, pdev), 0);
	return pdev;
}

/* A scrub is ten million writes, so only the tests that are about it go through one. */
static void make_ready(struct fixture *f, struct tpb_core *core)
{
	core->state = NEURON_TPB_STATE_READY;
	core->proofs.done = true;
	memset(core->proofs.verdicts, NEURON_TPB_CONFIRMED, NEURON_TPB_PROOF_DMA);
	core->proofs.verdicts[NEURON_TPB_PROOF_VECTOR] = NEURON_TPB_UNTESTED;
	/* Tests call poll_events(), so that no timer decides the order of writes. */
	disable_work(&core->events.work);
	core->events.poller = &f->poller;
}

static enum hrtimer_restart never_look(struct hrtimer *timer)
{
	return HRTIMER_NORESTART;
}

KUNIT_DEFINE_ACTION_WRAPPER(exit_poller, tpb_poller_exit, struct tpb_poller *);

static void create_poller(struct fixture *f)
{
	tpb_poller_init(&f->poller);
	hrtimer_setup(&f->poller.timer, never_look, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	KUNIT_ASSERT_EQ(f->test, kunit_add_action_or_reset(f->test, exit_poller, &f->poller), 0);
}

static void create_device(struct fixture *f, struct pci_dev *pdev)
{
	struct kunit *test = f->test;

	recorder_start(test, &f->hooks);
	recorder_add_witness(f->gen->mailbox + 0x808);
	for (unsigned int i = 0; i < f->gen->cores; i++)
		recorder_add_witness(f->gen->core[i].notific + WITNESS);
	chip_stall_cores(f, U32_MAX);
	f->tdev = tpb_device_create(pdev, f->gen->arch, &tpb_claim_ops, recorder_map, 0);
	KUNIT_ASSERT_NOT_NULL(test, f->tdev);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, destroy_device, f->tdev), 0);
	f->tdev->features |= NEURON_TPB_FEATURE_HBM;
	f->tdev->needs_reset = false;
	for (unsigned int i = 0; i < f->gen->cores; i++)
		make_ready(f, f->tdev->cores[i]);

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	forget_writes();
}

int fixture_init(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	test->priv = f;
	f->test = test;
	f->gen = test->param_value;
	f->hooks.write = chip_write;
	prandom_seed_state(&f->random, kunit_seed * 8 + f->gen->arch->id);
	f->user = kunit_vm_mmap(test, NULL, 0, USER_BYTES, PROT_READ | PROT_WRITE,
				MAP_ANONYMOUS | MAP_PRIVATE, 0);
	KUNIT_ASSERT_TRUE(test, f->user && !IS_ERR_VALUE(f->user));

	create_poller(f);
	create_device(f, create_function(f));
	return 0;
}

/* Before the files are closed, which would otherwise reset their cores. */
void fixture_exit(struct kunit *test)
{
	struct fixture *f = test->priv;

	if (!f || !f->tdev)
		return;
	f->hooks = (struct recorder_hooks){ .write = chip_write };
	tpb_device_stop(f->tdev, NEURON_TPB_END_REMOVED);
}

static void close_file(void *data)
{
	struct tpb_file *file = data;

	tpb_file_close(file);
	tpb_ring_destroy(file->ring);
}

/* Starts again with another device. The test may have one file open. */
void fixture_renew(struct fixture *f)
{
	struct pci_dev *pdev = f->tdev->pdev;

	fixture_exit(f->test);
	kunit_release_action(f->test, close_file, f->file);
	kunit_release_action(f->test, destroy_device, f->tdev);
	create_device(f, pdev);
}

/* The new file makes the calls from now on. The earlier ones stay open. */
int open_core(struct fixture *f, unsigned int index, bool claim)
{
	struct fake_file *fake = kunit_kzalloc(f->test, sizeof(*fake), GFP_KERNEL);
	int err;

	KUNIT_ASSERT_NOT_NULL(f->test, fake);
	f->core = f->tdev->cores[index];
	f->at = &f->gen->core[index];
	f->file = &fake->file;
	f->records_read = 0;

	address_space_init_once(&fake->mapping);
	fake->filp.f_mapping = &fake->mapping;
	fake->filp.private_data = f->file;
	f->file->core = f->core;
	f->file->filp = &fake->filp;
	f->file->rawio = true;
	init_waitqueue_head(&f->file->wait);

	err = tpb_file_open(f->file, claim);
	return err ?: kunit_add_action_or_reset(f->test, close_file, f->file);
}

/* Returns when the work that follows the close is done. */
void close_core(struct fixture *f)
{
	kunit_release_action(f->test, close_file, f->file);
	drain_workqueue(tpb_workqueue);
}

void reclaim_core(struct fixture *f)
{
	close_core(f);
	forget_writes();
	EXPECT_DONE(f, open_core(f, f->core->index, true));
}

/* The copy lasts until the memory has been used up once more. */
u64 to_user(struct fixture *f, const void *data, size_t size)
{
	u64 addr;

	if (f->user_used + size > USER_BYTES)
		f->user_used = 0;
	addr = f->user + f->user_used;
	f->user_used += ALIGN(size, 8);
	KUNIT_ASSERT_EQ(f->test, copy_to_user(u64_to_user_ptr(addr), data, size), 0);
	return addr;
}

void from_user(struct fixture *f, void *data, u64 addr, size_t size)
{
	KUNIT_ASSERT_EQ(f->test, copy_from_user(data, u64_to_user_ptr(addr), size), 0);
}

int call_driver(struct fixture *f, unsigned int cmd, void *arg, size_t size)
{
	struct neuron_tpb_hdr *hdr = arg;
	u64 writes = recorder_writes();
	u64 user;
	int err;

	recorder_expect_no_repeat();
	hdr->size = size;
	hdr->why = (struct neuron_tpb_why){};
	user = to_user(f, arg, size);
	err = tpb_ioctl(f->file->filp, cmd, user);
	from_user(f, arg, user, size);
	f->why = hdr->why;
	f->wrote = recorder_writes() - writes;
	return err;
}

void expect_outcome(struct fixture *f, const char *where, int result, int err, unsigned int reason)
{
	if (result != err || (err && f->why.reason != reason))
		KUNIT_FAIL_AND_ABORT(f->test, "%s: expected %d with reason %u, got %d with %u",
				     where, err, reason, result, f->why.reason);
	if (err && f->wrote)
		KUNIT_FAIL_AND_ABORT(f->test, "%s: a refused call wrote %llu words", where,
				     f->wrote);
}

void set_up_ring(struct fixture *f, u32 records)
{
	EXPECT_DONE(f, CALL(f, RING_SETUP, ARG(ring_setup, .records = records)));
}

/* However slow the host is, the queue never seems to have been stuck for long. */
void poll_events(struct fixture *f)
{
	f->core->events.progress_ns = S64_MAX;
	f->core->events.work.func(&f->core->events.work);
}

/* Reads the ring as its mapping shows it, and gives no slot back. */
const struct neuron_tpb_record *next_record(struct fixture *f)
{
	const struct neuron_tpb_ring *ring = f->file->ring->shared;
	const struct neuron_tpb_record *slots = (const void *)ring + ring->offset;

	return f->records_read == ring->head ? NULL : &slots[f->records_read++ % ring->records];
}

const struct neuron_tpb_record *expect_record(struct fixture *f, const char *where, u16 type,
					      u32 index)
{
	const struct neuron_tpb_record *record = next_record(f);

	if (!record)
		KUNIT_FAIL_AND_ABORT(f->test, "%s: expected a record, got none", where);
	if (record->type != type || record->index != index)
		KUNIT_FAIL_AND_ABORT(f->test, "%s: expected type %u with index %u, got %u with %u",
				     where, type, index, record->type, record->index);
	return record;
}
