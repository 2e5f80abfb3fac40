# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Sessions with gdb on debugged.c, for the suites.

. tools/testing/rig/tap.sh

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
toolkit=$(tools/testing/rig/path toolkit) &&
	"$toolkit/neuron-tpb-cc" -Og -o "$scratch/k.elf" tools/testing/interpreter/debugged.c || exit

# debug ARGUMENT...: gives gdb the commands on standard input.
debug()
{
	cat >"$scratch/commands"
	timeout 600 tools/testing/gdb --batch --ex "source $scratch/commands" "$scratch/k.elf" "$@" \
		</dev/null >"$scratch/said" 2>&1
	sed 's/^/# /' "$scratch/said"
}

# shellcheck disable=SC2317,SC2329 # tap_check calls it
has_line()
{
	local line

	while read -r line; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $line != *$1* ]] || return 0
	done <"$scratch/said"
	false
}

# said NAME PATTERN: a test that a line of the last session has this in it.
said()
{
	tap_check "$1" has_line "$2"
}
