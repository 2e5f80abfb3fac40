#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The selftests in the debug guest, behind the IOMMU. "make stress" has all of Mariana's.
BRIEF=1 exec tools/testing/selftests/run debug
