#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# With the two 6.12 builds of the linters, this covers each kernel, compiler and architecture.
# "make stress" builds every combination.
exec tools/testing/rig/kernels 6.1-gcc-amd64 newest-clang-arm64
