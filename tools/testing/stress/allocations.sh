#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each allocation fails in turn: all of Sunda's probe, and the start of the others'.
DENSE=${DENSE:-1600} exec tools/testing/selftests/run-robust \
	--device sunda --device cayman --device mariana -- allocation
