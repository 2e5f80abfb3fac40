# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs programs both on the host and on the model's interpreter, for the suites.

. tools/testing/rig/tap.sh

HERE=$PWD/tools/testing/toolkit
interpreter=$PWD/build/interpreter
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

unset MAKEFLAGS MFLAGS MAKELEVEL
PATH=$(tools/testing/rig/path toolkit):$PATH || exit
mkdir -p "$interpreter"
# The interpreter's own suite builds it there too, under the same lock.
flock "$interpreter.lock" make -s -C tools/testing/interpreter O="$interpreter" || exit

# output_of COMMAND...: all that it prints, and its status
output_of()
{
	"$@" </dev/null 2>&1
	echo "status $?"
}

# agrees_with_the_host SOURCE [OPTION...]: only a -D goes to the host's compiler too.
agrees_with_the_host()
{
	local defines

	mapfile -t defines < <(printf '%s\n' "$@" | grep '^-D')
	cc -O1 "${defines[@]}" -o "$work/host" "$HERE/$1" -lm &&
		neuron-tpb-cc -Wall -Werror "${@:2}" -o "$work/q7.elf" "$HERE/$1" -lm &&
		diff <(output_of "$work/host") <(output_of "$interpreter/xtensa-run" "$work/q7.elf")
}
