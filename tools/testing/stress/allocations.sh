#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each allocation fails in turn: in every call, in Sunda's probe, and a sample in the others'.
DENSE=${DENSE:-1600} exec tools/testing/selftests/run-robust --device sunda \
	--device sunda,msix=none --device cayman,msix=none --device mariana,msix=none -- allocation
