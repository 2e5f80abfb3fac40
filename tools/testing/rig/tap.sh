# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# TAP output for suites, on the host or in a guest.

tap_count=0
tap_failures=0

# tap_check NAME COMMAND...: one test, run in a subshell. Its output is shown if it fails.
# "set -e" has no effect inside COMMAND; chain the steps with "&&".
tap_check()
{
	tap_name=$1
	shift
	tap_count=$((tap_count + 1))
	if tap_output=$("$@" 2>&1); then
		echo "ok $tap_count - $tap_name"
	else
		tap_failures=$((tap_failures + 1))
		printf '%s\n' "$tap_output" | sed 's/^/# /'
		echo "not ok $tap_count - $tap_name"
	fi
}

# tap_ends_with STATUS TEXT COMMAND...: succeeds if COMMAND ends with STATUS and says TEXT.
tap_ends_with()
(
	wanted=$1 text=$2 status=0
	shift 2
	said=$("$@" 2>&1) || status=$?
	printf '%s\nstatus %d\n' "$said" "$status"
	[ "$status" -eq "$wanted" ] && [ "${said#*"$text"}" != "$said" ]
)

# Prints the plan, and fails if a test did.
tap_done()
{
	echo "1..$tap_count"
	[ "$tap_failures" -eq 0 ]
}
