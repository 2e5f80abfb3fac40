#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The KUnit suites, as one test for each case and parameter.
set -o pipefail

tools/testing/rig/kunit 2>&1 | sed 's/^/# /'
status=$?
jq -r '
	def cases($path):
		(.test_cases[] | .name = $path + .name), (.sub_groups[] | cases($path + .name + "."));
	[cases("")] | "1..\(length)", (.[] |
		if .status == "PASS" then "ok - \(.name)"
		elif .status == "SKIP" then "ok - \(.name) # SKIP"
		else "not ok - \(.name)" end)
' build/kunit/results.json && exit "$status"
