#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Copies where all DMA goes through bounce buffers, as in a confidential guest. The CPU then copies
# registered and queued memory, so the two tests that need the engine for that are left out.
KERNEL=stock exec tools/testing/selftests/run-robust --append swiotlb=force \
	--device sunda --device cayman --device mariana -- \
	"copy -T a_long_copy_goes_by_dma_and_is_counted -V by_cpu" \
	"copy_queue -T an_abort_fails_all_behind_it_until_a_reset -V polled"
