// SPDX-License-Identifier: MIT
/* The windows through which firmware sees memory. */
#include "internal.h"

int ntpb_window_set(struct ntpb_core *core, enum neuron_tpb_engine engine,
		    const struct neuron_tpb_window *windows, unsigned int count)
{
	struct neuron_tpb_window_set arg = {
		.engine = engine,
		.count = count,
		.windows = (uintptr_t)windows,
	};

	return ntpb_ioctl(core, NEURON_TPB_WINDOW_SET, &arg.hdr, sizeof(arg));
}

int ntpb_window_clear(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index)
{
	struct neuron_tpb_window window = {
		.index = ntpb_saturate(index, UINT8_MAX),
		.flags = NEURON_TPB_WINDOW_CLEAR,
	};

	return ntpb_window_set(core, engine, &window, 1);
}

int ntpb_window_place(struct ntpb_core *core, unsigned int index, struct neuron_tpb_window *window)
{
	struct neuron_tpb_window_place arg = { .index = index };
	int err = ntpb_ioctl(core, NEURON_TPB_WINDOW_PLACE, &arg.hdr, sizeof(arg));

	if (!err)
		*window = (struct neuron_tpb_window){
			.index = index,
			.size_mib = arg.size_mib,
			.at = arg.at,
		};
	return err;
}
