#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Every selftest on each generation, in the debug guest.
exec tools/testing/selftests/run debug
