#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Claims on a host whose free memory is in small pieces.
KERNEL=stock exec tools/testing/selftests/run-robust --device cayman --memory 384M -- fragment
