#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual builds without a warning, and the commands that it shows work. The slow ones are in
# stress/{docs,tutorial}.sh, and those for an instance in the packaging tests.
# needs: python3-sphinx
# shellcheck disable=SC2016,SC2317,SC2329 # Markdown has backquotes, and tap_check calls
. tools/testing/rig/tap.sh
. tools/testing/rig/pages.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# in_guest PAGE PATTERN [VM-OPTION...]: runs the commands that start like this, in order.
in_guest()
{
	examples "Documentation/$1.rst" | grep -E "^($2) " >"$scratch/page.sh" &&
		tools/testing/vm "${@:3}" --copy "$scratch/page.sh" -- sh -ex page.sh </dev/null
}

# In a folder of its own, since they read and write files there.
ways_to_run_a_guest_work()
{
	examples Documentation/testing.rst "Running a guest" >"$scratch/guests.sh" &&
		ln -s "$PWD/tools" "$scratch" && cd "$scratch" &&
		printf '#!/bin/sh\nneuron-tpb claim tpb0c0 -- true\n' >my-test && chmod +x my-test &&
		bash -ex guests.sh </dev/null && grep -q '^W ' accesses.txt
}

example_suite_passes()
{
	sed -n '/^\.\. code-block:: sh/,/^[^ .]/ s/^    //p' Documentation/testing.rst |
		sh -s | grep '^ok 1 '
}

# The page is written for a machine that has the chip, so its last command goes to a guest.
signal_arrives()
{
	local top=$PWD command

	mkdir "$scratch/signal" && cd "$scratch/signal" &&
		session "$top/Documentation/firmware.rst" >page.sh && head -n -1 page.sh | sh -e &&
		command=$(tail -n 1 page.sh) || return
	[[ $("$top/tools/testing/vm" --device sunda --device cayman --copy . -- \
		sh -ec "$command; ${command/tpb0c0/tpb1c0}" </dev/null) == $'8\n8' ]]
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
	local count missing

	make -s demo >"$scratch/output" && stable_lines <"$scratch/output" >"$scratch/demo" || return
	for count in '24 ^q7:.: added' '24 sem index' '24 exit q7=. code=0' '3 deny .* reads=1' \
		'3 sum are right' '2 cam load'; do
		[[ $(grep -c "${count#* }" "$scratch/output") == "${count%% *}" ]] ||
			{ echo "the demo does not show $count" && return 1; }
	done
	sed -n '/^```console/,/^```$/ { /^```/d; /^\.\.\.$/d; p }' README.md |
		stable_lines >"$scratch/readme"
	missing=$(comm -13 "$scratch/demo" "$scratch/readme")
	echo "$missing"
	[[ -s $scratch/readme && ! $missing ]]
}

diagram_shows_each_file()
{
	diff <(awk '$1 == "pci.c", !NF {
			if ($1 ~ /\/$/) folder = $1
			for (i = 1; i <= NF; i++) if ($i ~ /\.c$/) print folder $i
		}' Documentation/architecture.rst | sort) \
		<(find drivers/neuron_tpb -name '*.c' ! -name '*.mod.c' -printf '%P\n' | sort)
}

tap_check "the manual builds" make -s htmldocs
tap_check "the diagram in architecture.rst has each file in its layer" diagram_shows_each_file
tap_check "the demo does its job, and the README shows its output" readme_shows_real_output
tap_check "the man page's example works" man_page_example_works
tap_check "the signal in firmware.rst arrives on sunda and cayman" signal_arrives
for page in events memory model; do
	tap_check "the commands in $page.rst work" in_guest "$page" 'neuron-tpb|qmp'
done
tap_check "the commands in copies.rst work" in_guest copies 'head|neuron-tpb|cmp'
tap_check "the guests in testing.rst run" ways_to_run_a_guest_work
tap_check "the faults in testing.rst can be injected" in_guest testing 'qmp|until'
tap_check "the suspend in testing.rst works" in_guest testing echo --kernel debug
tap_check "the suite in testing.rst passes" example_suite_passes
tap_done
