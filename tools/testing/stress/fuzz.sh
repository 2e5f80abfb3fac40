#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A million fuzzed calls.
CALLS=${CALLS:-1000000} CLAIM_CALLS=${CLAIM_CALLS:-8000} exec tools/testing/fuzz/run --parallel
