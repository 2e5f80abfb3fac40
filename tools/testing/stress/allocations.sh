#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Each allocation fails in turn: all of Sunda's probe, and as many of the others'.
DENSE=${DENSE:-1500} exec tools/testing/selftests/run-robust -- allocation
