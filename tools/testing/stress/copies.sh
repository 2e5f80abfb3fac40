#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Copies that are disturbed, DMA engines that fail, and shared buffers that end under a copy.
JAMS=${JAMS:-1000} exec tools/testing/selftests/run-robust --parallel \
	--device sunda --device cayman --device mariana -- inflight jam loan pinning
