/* SPDX-License-Identifier: GPL-2.0-only */
/* Following a kernel to its end */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include <stdbool.h>

#include <neuron-tpb.h>

/*
 * Prints the output and the failures of the Q7s in @q7_mask, and gives the exit status. It returns
 * early when interrupted, which a closed pipe does too. @running gets those that have not ended.
 * @elf is empty for a set.
 */
int watch_kernel(struct ntpb_core *core, const struct ntpb_blob *elf, uint32_t q7_mask,
		 uint64_t timeout_ns, uint32_t *running);
/* The same for the launch that is queued. @ended gets whether it came to its proper end. */
int watch_launch(struct ntpb_core *core, struct ntpb_module *module, const struct ntpb_blob *elf,
		 uint64_t timeout_ns, bool *ended);

#endif
