#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# A million notifications from the eight Q7s of each generation, in the debug guest.
NOTIFICATIONS=1000000 exec tools/testing/selftests/run debug stream
