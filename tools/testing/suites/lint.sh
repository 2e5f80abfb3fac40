#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
exec tools/testing/rig/lint
