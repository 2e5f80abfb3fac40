#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A model of 300 tensors and 1 GiB on each generation, with fewer than 10,000 accesses by the CPU.

set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL

build=$PWD/build/tensors
source=$(tools/testing/rig/path source)
make -s -j"$(nproc)" -C tools O="$build" PREFIX="$build/usr" install-lib
PKG_CONFIG_LIBDIR=$build/usr/lib/pkgconfig \
	make -s -C tools/testing/library O="$build" KSRC="$source" "$build/tensors_test"
tools/testing/vm --device sunda --device cayman --device mariana --copy "$build/tensors_test" \
	-- sh -c 'TENSORS_MIB=1024 ./tensors_test 2>&1' </dev/null
