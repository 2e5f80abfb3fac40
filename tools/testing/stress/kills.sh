#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Owners that are killed at a random point.
KILLS=${KILLS:-300} exec tools/testing/selftests/run-robust --parallel \
	--device sunda --device cayman --device mariana -- kill
