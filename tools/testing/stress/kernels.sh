#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The module builds without a warning for each kernel, compiler and architecture.
exec tools/testing/rig/kernels
