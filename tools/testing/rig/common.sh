# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Paths, messages and the cache, shared by the rig's scripts.

set -euo pipefail
shopt -s inherit_errexit nullglob

RIG=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
TOP=${RIG%/tools/testing/rig}
BUILD=$TOP/build
CACHE=$(realpath -ms -- "${XDG_CACHE_HOME:-$HOME/.cache}/neuron_tpb")
JOBS=$(nproc)

# Debian 12's kernels are built with this compiler, so their modules are too.
KERNEL_CC=gcc-12

# A calling make's variables, such as O= or KDIR=, are not meant for the builds below.
unset MAKEFLAGS MFLAGS MAKELEVEL

say()
{
	echo "rig: $*" >&2
}

die()
{
	say "$@"
	exit 125
}

# digest: a short name for the bytes on standard input.
digest()
{
	local sum

	sum=$(sha256sum)
	echo "${sum:0:12}"
}

# locked FILE COMMAND...: run COMMAND while no other process holds FILE.
locked()
{
	mkdir -p "${1%/*}"
	{
		flock 9
		"${@:2}"
	} 9>"$1"
}

# attempt COMMAND...: sets status. Testing COMMAND directly would switch errexit off inside it.
attempt()
{
	set +e
	(set -e && "$@") </dev/null
	status=$?
	set -e
}

# logged FILE COMMAND...: keep COMMAND's output in FILE, and show its end on failure.
logged()
{
	local status

	mkdir -p "${1%/*}"
	attempt "${@:2}" >"$1" 2>&1
	((status)) || return 0
	tail -n 40 "$1" >&2
	die "that step failed; its whole log is $1"
}

fill_entry()
{
	local dir=$1

	[[ ! -e $dir/.complete ]] || return 0
	say "$2"
	rm -rf "$dir"
	mkdir -p "$dir"
	logged "$dir.log" "$3" "$dir" "${@:4}"
	touch "$dir/.complete"
}

# cached NAME MESSAGE FUNCTION [ARGUMENT...]: print the directory of a cache entry, which
# "FUNCTION DIRECTORY ARGUMENT..." fills on first use. NAME covers all that the entry depends on.
cached()
{
	local dir=$CACHE/$1

	[[ -e $dir/.complete ]] || locked "$dir.lock" fill_entry "$dir" "${@:2}"
	echo "$dir"
}

remake()
{
	local stamp=$1 state=$2 status

	[[ ! -e $stamp || $(<"$stamp") != "$state" ]] || return 0
	rm -f "$stamp"
	attempt "${@:3}" >&2
	((status == 0)) || die "could not build ${stamp%.stamp}"
	echo "$state" >"$stamp"
}

# refreshed NAME INPUTS FUNCTION [ARGUMENT...]: print the directory build/NAME, after running
# "FUNCTION DIRECTORY ARGUMENT..." if the arguments, the rig or a file under INPUTS (paths in the
# checkout, separated by spaces) changed. This is much quicker than asking make.
refreshed()
{
	local dir=$BUILD/$1 inputs state

	read -ra inputs <<<"$2 tools/testing/rig"
	state=$(cd "$TOP" && find "${inputs[@]}" -type f -printf '%p %s %T@\n' | digest)
	mkdir -p "$dir"
	locked "$dir.lock" remake "$dir.stamp" "$state $dir ${*:3}" "$3" "$dir" "${@:4}"
	echo "$dir"
}
