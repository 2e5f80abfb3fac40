#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Owners that die, and devices that go away or stall. "make stress" has the full counts.
exec tools/testing/selftests/run-robust -- kill rebind recovery "management -F patient" crowd
