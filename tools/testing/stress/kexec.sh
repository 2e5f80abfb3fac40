#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A new kernel starts while cores are at work.
exec tools/testing/selftests/run-robust --device sunda --device cayman --device mariana -- kexec
