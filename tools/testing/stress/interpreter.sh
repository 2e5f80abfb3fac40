#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# needs: qemu-user
# The model's interpreter against many random programs, and with the toolkit against GCC's tests.
# usage: [SEED=N] [PROGRAMS=N] [TORTURE=PATTERN] [OPTIMIZE=OPTIONS] interpreter.sh
. tools/testing/interpreter/checks.sh

check_random_programs "${PROGRAMS:-500}"
check_torture 1
tap_done
