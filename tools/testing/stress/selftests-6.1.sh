#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The selftests on the oldest supported kernel.
exec tools/testing/selftests/run 6.1
