#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The fuzzer, for one claim on each generation.
exec tools/testing/fuzz/run
