#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Unbinding and binding under load.
REBINDS=${REBINDS:-200} exec tools/testing/selftests/run-robust --parallel -- rebind
