#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A device that stops answering at some access of each call and of the driver's own work.
# GLITCHES=0 tries every access of the resets and scrubs too, which takes many hours.
GLITCHES=${GLITCHES:-100} KERNEL=stock exec tools/testing/selftests/run-robust --timeout 200000 -- glitch
