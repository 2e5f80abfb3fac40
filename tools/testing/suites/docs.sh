#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual builds without a warning, and the commands that it shows work.
# needs: python3-sphinx
# shellcheck disable=SC2016,SC2317,SC2329 # Markdown has backquotes, and tap_check calls
. tools/testing/rig/tap.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shown PAGE PATTERN: the lines of its examples that start with one of these commands
shown()
{
	sed -En "s/^    (($2) .*)/\1/p" "$1"
}

# in_guest PAGE: runs its guest commands in order.
in_guest()
{
	shown "$1" 'neuron-tpb|qmp' >"$scratch/page.sh"
	[[ -s $scratch/page.sh ]] &&
		tools/testing/vm --copy "$scratch/page.sh" -- sh -ex page.sh </dev/null
}

man_page_example_works()
{
	sed -n '/^\.SH EXAMPLES/,$ { /^\.EX/,/^\.EE/ { /^\./d; s/\\-/-/g; p } }' \
		tools/cli/neuron-tpb.1 >"$scratch/man.sh"
	tools/testing/vm --copy "$scratch/man.sh" -- sh -e man.sh </dev/null | grep 'sem index=7'
}

# The times differ from run to run, and so may the order in which the Q7s post.
stable_lines()
{
	sed -E 's/^\[[ 0-9.]+\] [0-9]+ //' | sort -u
}

readme_shows_real_output()
{
	local missing

	make -s demo | stable_lines >"$scratch/demo" || return
	sed -n '/^```console/,/^```$/ { /^```/d; /^\.\.\.$/d; p }' README.md |
		stable_lines >"$scratch/readme"
	missing=$(comm -13 "$scratch/demo" "$scratch/readme")
	echo "$missing"
	[[ -s $scratch/readme && ! $missing ]]
}

tap_check "the manual builds" make -s htmldocs
tap_check "the README's output is the demo's" readme_shows_real_output
tap_check "the man page's example works" man_page_example_works
for page in events firmware model; do
	tap_check "the commands in $page.rst work" in_guest "Documentation/$page.rst"
done
tap_done
