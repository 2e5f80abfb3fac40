/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests of launches share. Their module is built from ../firmware/kernels/module.c. */
#ifndef LIBRARY_LAUNCHES_H
#define LIBRARY_LAUNCHES_H

#include <poll.h>

#include "fixture.h"

#define MODULE	 "/usr/share/kernels/module.elf"
#define A_MOMENT (100 * NTPB_MILLISECOND)
#define GATE	 7 /* the semaphore that the kernel "gate" waits for */

#define LAUNCH_TEST(name) TEST_F_TIMEOUT(core, name, 120)

/* Unlike NTPB_LAUNCH(), with a mask and flags. Gives the ticket. */
#define LAUNCH(module, kernel, q7_mask, flags, ...)                                      \
	({                                                                               \
		const struct ntpb_argument list[] = { __VA_ARGS__ };                     \
		uint64_t issued;                                                         \
		int refusal = ntpb_launch(module, kernel, q7_mask, list,                 \
					  sizeof(list) / sizeof(*list), flags, &issued); \
		refusal ?: (int)issued;                                                  \
	})

/* Gives the index of a buffer of 1 MiB. */
static inline int new_buffer(struct ntpb_core *core)
{
	struct ntpb_buffer buffer;

	return ntpb_hbm_alloc_aligned(core, 1 << 20, 1 << 20, &buffer) ?: (int)buffer.index;
}

static inline int64_t word_of(struct ntpb_core *core, unsigned int buffer, uint64_t offset)
{
	uint32_t word;

	return ntpb_download(core, &word, buffer, offset, sizeof(word)) ?: (int64_t)word;
}

/* The loop of runtime.rst. Gives -ETIME if the descriptor stays silent. */
static inline int await_by_poll(struct ntpb_core *core, struct ntpb_module *module,
				struct ntpb_ring *ring, int timeout_ms)
{
	struct pollfd watched = { ntpb_fd(core), POLLIN };
	struct neuron_tpb_record records[64];
	int result = -ETIMEDOUT;

	while (result == -ETIMEDOUT) {
		if (poll(&watched, 1, timeout_ms) != 1)
			return -ETIME;
		ntpb_ring_read(ring, records, 64, 0);
		result = ntpb_launch_wait(module, 0, 0);
	}
	return result;
}

#endif
