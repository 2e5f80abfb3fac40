// SPDX-License-Identifier: MIT
/* An engine's DRAM and registers. */
#include <endian.h>
#include <strings.h>

#include "internal.h"

static int mem_call(struct ntpb_core *core, unsigned long request, enum neuron_tpb_engine engine,
		    int processor, uint32_t offset, const void *data, uint32_t length)
{
	struct neuron_tpb_mem arg = {
		.engine = engine,
		.offset = offset,
		.length = length,
		.data = (uintptr_t)data,
	};

	if (processor != NTPB_NX) {
		arg.hdr.flags = NEURON_TPB_MEM_Q7;
		arg.q7 = processor;
	}
	return ntpb_ioctl(core, request, &arg.hdr, sizeof(arg));
}

int ntpb_mem_read(struct ntpb_core *core, enum neuron_tpb_engine engine, int processor,
		  uint32_t offset, void *data, uint32_t length)
{
	return mem_call(core, NEURON_TPB_MEM_READ, engine, processor, offset, data, length);
}

int ntpb_mem_write(struct ntpb_core *core, enum neuron_tpb_engine engine, int processor,
		   uint32_t offset, const void *data, uint32_t length)
{
	return mem_call(core, NEURON_TPB_MEM_WRITE, engine, processor, offset, data, length);
}

int ntpb_tensor_set(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index,
		    const uint16_t step[4], const uint16_t count[4])
{
	struct neuron_tpb_tensor_set arg = { .engine = engine, .index = index };

	memcpy(arg.step, step, sizeof(arg.step));
	memcpy(arg.count, count, sizeof(arg.count));
	return ntpb_ioctl(core, NEURON_TPB_TENSOR_SET, &arg.hdr, sizeof(arg));
}

int ntpb_lr_set(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index,
		uint32_t value)
{
	struct neuron_tpb_lr_set arg = { .engine = engine, .index = index, .value = value };

	return ntpb_ioctl(core, NEURON_TPB_LR_SET, &arg.hdr, sizeof(arg));
}

int ntpb_configure(struct ntpb_core *core, enum neuron_tpb_engine engine, uint32_t setting,
		   uint32_t value)
{
	struct neuron_tpb_config arg = { .hdr.flags = setting, .engine = engine };
	uint32_t bytes = htole32(value);

	switch (setting) {
	case NEURON_TPB_CONFIG_NX_INTERRUPTS:
		arg.nx_interrupts = value;
		break;
	case NEURON_TPB_CONFIG_Q7_INTERRUPTS:
		arg.q7_interrupts = value;
		break;
	case NEURON_TPB_CONFIG_Q7_NOTIFY:
		arg.q7_notify = value;
		break;
	case NEURON_TPB_CONFIG_TIMESTAMP_STEP:
		arg.timestamp_step = value;
		break;
	case NEURON_TPB_CONFIG_CAM_SEARCH:
		memcpy(arg.cam_search, &bytes, sizeof(bytes));
		break;
	default:
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS,
				   "%s: 0x%x is not one NEURON_TPB_CONFIG_* setting", core->name,
				   setting);
	}
	return ntpb_ioctl(core, NEURON_TPB_CONFIG, &arg.hdr, sizeof(arg));
}

int ntpb_atomic_read(struct ntpb_core *core, enum neuron_tpb_engine engine,
		     enum neuron_tpb_atomic_array array, unsigned int index, uint32_t *value)
{
	struct neuron_tpb_atomic arg = { .engine = engine, .array = array, .index = index };
	int err = ntpb_ioctl(core, NEURON_TPB_ATOMIC, &arg.hdr, sizeof(arg));

	if (!err)
		*value = arg.value;
	return err;
}

int ntpb_atomic_write(struct ntpb_core *core, enum neuron_tpb_engine engine,
		      enum neuron_tpb_atomic_array array, unsigned int index, uint32_t value)
{
	struct neuron_tpb_atomic arg = {
		.hdr.flags = NEURON_TPB_ATOMIC_WRITE,
		.engine = engine,
		.array = array,
		.index = index,
		.value = value,
	};

	return ntpb_ioctl(core, NEURON_TPB_ATOMIC, &arg.hdr, sizeof(arg));
}

int ntpb_csr_find(struct ntpb_core *core, const char *bundle, const char *name)
{
	struct neuron_tpb_csr_describe csr;

	for (unsigned int i = 0; i < core->info.csrs; i++) {
		int err = ntpb_csr_describe(core, i, &csr, NULL);

		if (err)
			return err;
		if (!strcasecmp(csr.bundle, bundle) && !strcasecmp(csr.name, name))
			return (int)i;
	}
	return ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
			   "%s: %s has no register %.64s/%.64s; \"neuron-tpb csr\" lists them",
			   core->name, ntpb_name(NTPB_NAMES_ARCH, core->info.arch), bundle, name);
}

int ntpb_csr_read(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int csr,
		  unsigned int first, uint32_t *values, unsigned int count)
{
	struct neuron_tpb_csr_read arg = {
		.engine = engine,
		.csr = csr,
		.first = first,
		.count = count,
		.values = (uintptr_t)values,
	};

	return ntpb_ioctl(core, NEURON_TPB_CSR_READ, &arg.hdr, sizeof(arg));
}
