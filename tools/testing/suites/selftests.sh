#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The selftests in the debug guest, behind the IOMMU.
exec tools/testing/selftests/run debug
