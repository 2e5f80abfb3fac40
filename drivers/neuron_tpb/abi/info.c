// SPDX-License-Identifier: GPL-2.0-only
/* What a core tells about itself and its registers. */

#include <linux/nospec.h>
#include <linux/pci.h>
#include <linux/uaccess.h>

#include "abi/ioctl.h"
#include "hw/csr.h"

static void tpb_info_describe(const struct tpb_core *core, struct neuron_tpb_info *info)
{
	const struct tpb_device *tdev = core->tdev;
	const struct tpb_arch *arch = core->arch;

	info->abi_version = NEURON_TPB_ABI_VERSION;
	info->arch = arch->id;
	info->features = tdev->features;
	info->device = tdev->number;
	info->core = core->index;
	info->cores = arch->cores;
	info->pci_id = tdev->pdev->device;
	strscpy(info->pci_name, pci_name(tdev->pdev), sizeof(info->pci_name));
	info->serial = READ_ONCE(tdev->serial);

	info->sbuf_addr = core->soc;
	info->sbuf_size = TPB_SBUF_SIZE;
	info->sbuf_partition_size = arch->sbuf_partition_size;
	info->evt_sem_addr = tpb_core_evt_sem_addr(core);
	info->hbm_addr = core->hbm.addr;
	info->hbm_size = core->hbm.size;
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		info->engine_addr[i] = core->engines[i].addr;
	memcpy(info->part_size, arch->part_size, sizeof(info->part_size));
	info->windows = arch->windows;
	info->csrs = arch->csrs->count;
}

int tpb_ioctl_get_info(struct tpb_call *call, void *arg)
{
	const struct tpb_file *file = call->file;
	const struct tpb_claim *owner;
	struct neuron_tpb_info *info = arg;
	struct tpb_core *core = call->core;

	memset_after(info, 0, hdr);
	tpb_info_describe(core, info);

	guard(mutex)(&core->gate);
	owner = core->owner;
	info->access = (owner && owner == file->claim ? NEURON_TPB_ACCESS_OWNER : 0) |
		       (tpb_file_may_inspect(file) ? NEURON_TPB_ACCESS_INSPECTOR : 0) |
		       (tpb_file_privileged(file) ? NEURON_TPB_ACCESS_PRIVILEGED : 0);
	if (owner && tpb_file_may_inspect(file))
		info->hbm_buffers = owner->buffers.count;
	info->state = core->state;
	info->event_mode = tpb_proof_event_mode(core);
	info->fence = tpb_claim_fence_state(core);
	info->owner_pid = owner ? pid_vnr(owner->file->pid) : 0;
	info->owner_uid = owner ? from_kuid_munged(current_user_ns(), owner->file->uid) : U32_MAX;
	memcpy(info->proofs, core->proofs.verdicts, sizeof(core->proofs.verdicts));
	return 0;
}

/* The room that a caller has who does not tell its capacity */
#define FIRST_FIELD_CAPACITY 12

static const struct tpb_csr *tpb_csr_by_number(const struct tpb_core *core, u32 number)
{
	const struct tpb_csr_table *table = core->arch->csrs;

	return number < table->count ? &table->csrs[array_index_nospec(number, table->count)] :
				       NULL;
}

int tpb_ioctl_csr_describe(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_csr_describe *reply = arg;
	struct neuron_tpb_csr_field __user *fields = u64_to_user_ptr(reply->fields);
	const struct tpb_csr *csr = tpb_csr_by_number(call->core, reply->csr);
	u32 capacity = reply->capacity ?: FIRST_FIELD_CAPACITY;
	u32 i;

	if (reply->reserved2)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	if (!csr)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);

	for (i = 0; csr->fields[i].name; i++) {
		struct neuron_tpb_csr_field field = { .mask = csr->fields[i].mask };

		strscpy(field.name, csr->fields[i].name, sizeof(field.name));
		if (fields && i < capacity && copy_to_user(&fields[i], &field, sizeof(field)))
			return -EFAULT;
	}

	reply->field_count = i;
	reply->count = csr->bundle->count;
	reply->reset = csr->reset;
	reply->properties = csr->flags & TPB_CSR_PUBLIC_FLAGS;
	strscpy_pad(reply->bundle, csr->bundle->name, sizeof(reply->bundle));
	strscpy_pad(reply->name, csr->attr.name, sizeof(reply->name));
	return 0;
}

int tpb_ioctl_csr_read(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_csr_read *read = arg;
	const struct tpb_csr *csr = tpb_csr_by_number(call->core, read->csr);
	u32 values[TPB_CSR_MAX_COUNT];
	int err;

	if (!csr || csr->flags & NEURON_TPB_CSR_SIDE_EFFECT)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	if (!read->count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if ((u64)read->first + read->count > csr->bundle->count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RANGE);

	err = tpb_call_enter(call);
	if (err)
		return err;
	err = tpb_csr_read(&call->engine->regs, csr, read->first, read->count, values);
	tpb_gate_leave(call->core);

	if (!err && copy_to_user(u64_to_user_ptr(read->values), values, read->count * sizeof(u32)))
		return -EFAULT;
	return err;
}
