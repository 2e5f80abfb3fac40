#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Errors, resets and removals on each generation, and firmware that runs out the driver's patience.
BUSY_SECONDS=10 exec tools/testing/selftests/run-robust -- recovery management wipe
