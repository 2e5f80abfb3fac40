# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Which test follows which part of "First steps".

. tools/testing/rig/pages.sh

FIRST_STEPS=Documentation/first-steps.rst

declare -A SECTIONS=(
	[debian]='Debian and Ubuntu'
	[rpm]='Amazon Linux 2023'
	[source]='DKMS without packages|By hand'
	[guest]="Give the driver a chip|Let users in|Check the driver's assumptions"
	[signed]='Signed modules'
)
SECTIONS[guest]+='|Install firmware|Containers'

NOT_RUN=(
	-e '^sudo dnf install rpm-build ' # the rig has no Amazon Linux
	-e '^podman run '                 # stress/podman.sh runs it, in a system of its own
)

# The commands of "Writing a runtime" that need no chip
# shellcheck disable=SC2034 # for the suites
BUILDS='^(neuron-tpb-)?cc '

sections_for()
{
	local sections section

	IFS='|' read -ra sections <<<"${SECTIONS[$1]}"
	for section in "${sections[@]}"; do
		examples "$FIRST_STEPS" "$section" || return
	done
}

# page_for TEST: the lines that it has to follow.
page_for()
{
	sections_for "$1" | grep -v "${NOT_RUN[@]}"
}

# "examples" does not see a block that a directive introduces.
each_section_has_a_test()
{
	local name

	diff <(examples "$FIRST_STEPS" | sort) \
		<(for name in "${!SECTIONS[@]}"; do sections_for "$name"; done | sort) &&
		! grep -E '^\.\. (code|sourcecode|parsed-literal)' "$FIRST_STEPS" Documentation/runtime.rst |
		grep -vE 'runtime.rst:.*:: (c|text)$'
}
