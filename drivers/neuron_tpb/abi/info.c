// SPDX-License-Identifier: GPL-2.0-only
/* What a core tells anyone about itself. */

#include <linux/pci.h>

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
	info->evt_sem_addr = tpb_core_control_addr(core, TPB_EVT_SEM);
	info->hbm_addr = core->hbm.addr;
	info->hbm_size = core->hbm.size;
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		info->engine_addr[i] = tpb_engine_addr(&core->engines[i]);
	memcpy(info->part_size, arch->part_size, sizeof(info->part_size));
	info->windows = arch->windows;
	info->csrs = arch->csrs->count;
}

int tpb_ioctl_get_info(struct tpb_call *call, void *arg)
{
	const struct tpb_file *file = call->file, *owner;
	struct neuron_tpb_info *info = arg;
	struct tpb_core *core = call->core;

	memset_after(info, 0, hdr);
	tpb_info_describe(core, info);

	guard(mutex)(&core->gate);
	owner = core->owner;
	info->access = (owner == file ? NEURON_TPB_ACCESS_OWNER : 0) |
		       (tpb_file_may_inspect(file) ? NEURON_TPB_ACCESS_INSPECTOR : 0) |
		       (tpb_file_privileged(file) ? NEURON_TPB_ACCESS_PRIVILEGED : 0);
	if (owner && owner->started && tpb_file_may_inspect(file))
		info->hbm_buffers = core->hbm.count;
	info->state = core->state;
	info->event_mode = tpb_events_mode(core);
	info->fence = tpb_fence_state(core);
	info->owner_pid = owner ? pid_vnr(owner->pid) : 0;
	info->owner_uid = owner ? from_kuid_munged(current_user_ns(), owner->uid) : U32_MAX;
	memcpy(info->proofs, core->proofs, sizeof(core->proofs));
	return 0;
}
