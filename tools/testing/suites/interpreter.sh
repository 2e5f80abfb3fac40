#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# needs: qemu-user
# The model's interpreter against QEMU's tests, and samples of random programs and of GCC's tests.
. tools/testing/interpreter/checks.sh

check_qemus_tests
check_random_programs 8
check_torture 64
tap_done
