// SPDX-License-Identifier: MIT
/* Host memory that is pinned beforehand. The copy calls recognise it by its address. */
#include "internal.h"

static int unpin(struct ntpb_core *core, uint32_t index)
{
	struct neuron_tpb_handle arg = { .index = index };

	return ntpb_ioctl(core, NEURON_TPB_HOST_UNREGISTER, &arg.hdr, sizeof(arg));
}

int ntpb_host_register(struct ntpb_core *core, const void *host, size_t size, uint32_t flags)
{
	struct neuron_tpb_host_register arg = {
		.hdr.flags = flags,
		.addr = (uintptr_t)host,
		.size = size,
	};
	struct ntpb_range range = {
		.start = (uintptr_t)host,
		.size = size,
		.core = core,
		.space = NEURON_TPB_SPACE_HOST,
		.read_only = flags & NEURON_TPB_HOST_READ_ONLY,
	};
	int err = ntpb_ioctl(core, NEURON_TPB_HOST_REGISTER, &arg.hdr, sizeof(arg));

	if (err)
		return err;
	range.index = arg.index;
	err = ntpb_ranges_add(&core->registered, &range);
	if (!err)
		return 0;
	unpin(core, arg.index);
	return ntpb_fail(-err, "%s: cannot register %zu bytes at %p: %s", core->name, size, host,
			 err == -EEXIST ? "some of them are registered already" : "out of memory");
}

int ntpb_host_unregister(struct ntpb_core *core, const void *host)
{
	struct ntpb_range range;
	int err;

	if (!ntpb_ranges_remove(&core->registered, host, &range))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
				   "%s: cannot unregister %p: no registered memory starts there",
				   core->name, host);
	err = unpin(core, range.index);
	/* The caller may try again. */
	if (err == -EINTR || err == -EAGAIN)
		ntpb_ranges_add(&core->registered, &range);
	return err;
}

/* The claim may outlive this handle, and nobody else knows the registrations' numbers. */
void ntpb_unregister_all(struct ntpb_core *core)
{
	struct ntpb_range range;

	while (ntpb_ranges_pop(&core->registered, &range)) {
		struct neuron_tpb_handle arg = { .hdr.size = sizeof(arg), .index = range.index };

		ioctl(core->fd, NEURON_TPB_HOST_UNREGISTER, &arg);
	}
}
