#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual's commands that are too slow for suites/docs.sh, with the benchmarks' budgets.
# shellcheck disable=SC2317,SC2329 # tap_check calls
. tools/testing/rig/tap.sh
. tools/testing/rig/pages.sh

# on_host PAGE [SECTION]: a test for each command.
on_host()
{
	local commands command

	commands=$(examples "Documentation/$1.rst" "${2-}") || exit
	while read -r command <&3; do
		tap_check "$1.rst: $command" bash -c "$command"
	done 3<<<"$commands"
}

on_host performance
on_host testing "Mistreating the driver"
tap_done
