// SPDX-License-Identifier: MIT
/* Semaphores and events. */
#include "internal.h"

static inline int operate(struct ntpb_core *core, enum neuron_tpb_sem_code code, unsigned int index,
			  uint32_t operand, uint32_t *result)
{
	struct neuron_tpb_sem arg = { .op = { code, ntpb_saturate(index, UINT16_MAX), operand } };
	int err = ntpb_ioctl(core, NEURON_TPB_SEM, &arg.hdr, sizeof(arg));

	if (result && !err)
		*result = arg.op.value;
	return err;
}

int ntpb_sem_get(struct ntpb_core *core, unsigned int index, uint32_t *value)
{
	return operate(core, NEURON_TPB_SEM_GET, index, 0, value);
}

int ntpb_sem_set(struct ntpb_core *core, unsigned int index, uint32_t value)
{
	return operate(core, NEURON_TPB_SEM_SET, index, value, NULL);
}

int ntpb_sem_inc(struct ntpb_core *core, unsigned int index, uint32_t amount)
{
	return operate(core, NEURON_TPB_SEM_INC, index, amount, NULL);
}

int ntpb_sem_dec(struct ntpb_core *core, unsigned int index, uint32_t amount)
{
	return operate(core, NEURON_TPB_SEM_DEC, index, amount, NULL);
}

int ntpb_event_get(struct ntpb_core *core, unsigned int index)
{
	uint32_t value = 0;

	return operate(core, NEURON_TPB_EVENT_GET, index, 0, &value) ?: (int)value;
}

int ntpb_event_set(struct ntpb_core *core, unsigned int index, uint32_t value)
{
	return operate(core, NEURON_TPB_EVENT_SET, index, value, NULL);
}

int ntpb_sem_batch(struct ntpb_core *core, struct neuron_tpb_sem_op *ops, unsigned int count)
{
	struct neuron_tpb_sem_batch arg = { .count = count, .ops = (uintptr_t)ops };

	return ntpb_ioctl(core, NEURON_TPB_SEM_BATCH, &arg.hdr, sizeof(arg));
}

int ntpb_sem_wait(struct ntpb_core *core, unsigned int index, uint32_t value, uint64_t timeout_ns,
		  uint32_t *seen)
{
	struct neuron_tpb_sem_wait arg = {
		.index = index,
		.value = value,
		.timeout_ns = timeout_ns,
		.spin_ns = ntpb_spin_ns(core),
	};
	int err = ntpb_ioctl(core, NEURON_TPB_SEM_WAIT, &arg.hdr, sizeof(arg));

	if (seen && !err)
		*seen = arg.value;
	return err;
}

int ntpb_sem_page_map(struct ntpb_core *core, struct ntpb_sem_page **page)
{
	void *addr;
	int err = ntpb_map(core, MAPPING_EVT_SEM, NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE,
			   &addr);

	*page = addr;
	return err;
}

void ntpb_refuse_index(unsigned int index)
{
	ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
		    "no semaphore or event %u: the index must be below %d", index,
		    NEURON_TPB_SEMAPHORES);
}
