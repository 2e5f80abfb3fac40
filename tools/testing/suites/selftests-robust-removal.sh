#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Owners that die, and devices and DMA engines that go away or stall. "make stress" has all of it.
sunda="-V cayman -V mariana"
exec tools/testing/selftests/run-robust -- kill "rebind -V mariana" "recovery -v sunda" \
	"management -F patient -v sunda" crowd "wipe -F patient -v sunda" \
	"glitch -t in_the_close_of_the_last_ring -t in_an_open $sunda -t in_an_unbind" \
	"inflight $sunda -t munmap_leaves_the_copy_its_pages_and_spares_the_next_mapping" \
	"jam $sunda -t an_abort_at_any_pair_is_reported_and_a_reset_cures_it \
		-t a_hung_queue_keeps_a_dead_owners_pages_until_the_reset \
		-t a_neighbours_copies_come_to_no_harm" \
	"loan $sunda -t the_lenders_wipe_waits_for_an_engine_that_is_held_up"
