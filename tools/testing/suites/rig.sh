#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The rig must never take a failure for a success. This tries a copy of it, with a cache of its own.
# shellcheck disable=SC2016,SC2317,SC2329 # the copy expands, and tap_check calls
. tools/testing/rig/tap.sh

scratch=$(mktemp -d /tmp/neuron-tpb-rig.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache

mkdir -p "$scratch"/{tools/testing/suites,tools/firmware,drivers,include,kunit,kernel}
cp -r tools/testing/rig "$scratch/tools/testing"
cd "$scratch" || exit
touch Kbuild VERSION .gitignore
echo toolkit: >tools/Makefile

# in_rig SCRIPT
in_rig()
{
	bash -c '. tools/testing/rig/common.sh; . "$RIG/cross.sh"; '"$1"
}

# suite_ends STATUS TEXT SCRIPT
suite_ends()
{
	printf '#!/bin/sh\n%s\n' "$3" | install /dev/stdin tools/testing/suites/staged.sh &&
		tap_ends_with "$1" "$2" tools/testing/rig/run-suites suites staged
}

broken_entry_is_filled_again()
{
	tap_ends_with 125 'that step failed' \
		in_rig "fill() { touch \"\$1/half\"; $1; true; }; cached broken-$2 filling fill" &&
		in_rig "[[ ! -e \$(cached broken-$2 filling true)/half ]]"
}

entry_is_filled_once()
{
	in_rig 'fill() { echo >>fills; sleep 0.2; }
		for _ in 1 2 3; do cached shared filling fill & done; wait' &&
		(($(wc -l <fills) == 1))
}

warning_fails_each_build()
{
	printf 'modules: $(M)/a.o\n$(M)/a.o:\n\techo staged warning; touch $@\n' >kernel/Makefile
	for _ in first second; do
		tap_ends_with 125 'staged warning' \
			in_rig 'refreshed module drivers make_quiet_module kernel' || return
	done
}

path_is_refused()
{
	mkdir "$1" && cp -r tools "$1" && tap_ends_with 125 "$2" "$1/tools/testing/rig/path" qemu
}

# layers_end STATUS TEXT FILE:CODE...: the lint on a program whose folder "upper" is above "lower"
layers_end()
{
	local part

	rm -rf program && mkdir -p program/{upper,lower,other} && touch program/upper/a.h || return
	for part in 'upper/a:void b(void); void a(void) { b(); }' 'lower/b:void b(void) {}' "${@:3}"; do
		echo "${part#*:}" >"program/${part%%:*}.c" &&
			gcc -w -Iprogram -c "program/${part%%:*}.c" -o "program/${part%%:*}.o" || return
	done
	tap_ends_with "$1" "$2" bash -c 'tools/testing/rig/layers program program upper lower && echo fine'
}

calls()
{
	echo "lower/$1:void $2(void); void $1(void) { $2(); }"
}

tap_check "a suite that passes" suite_ends 0 '1 passed, 0 failed' 'echo 1..1; echo ok'
tap_check "a failed test" suite_ends 1 '0 passed, 1 failed' 'echo 1..1; echo not ok'
tap_check "a suite that ends with an error" suite_ends 1 'status 3' 'echo 1..1; echo ok; exit 3'
tap_check "a suite that stops short" suite_ends 1 'planned 2 tests' 'echo 1..2; echo ok'
tap_check "a suite that only skips" suite_ends 1 'ran no test' 'echo 1..1; echo "ok # SKIP"'
tap_check "a failed step leaves no cache entry" broken_entry_is_filled_again false failed
tap_check "nor does a killed one" broken_entry_is_filled_again 'kill -9 $BASHPID' killed
tap_check "checkouts that ask together fill an entry once" entry_is_filled_once
tap_check "a warning fails a strict build every time" warning_fails_each_build
tap_check "a path with a space is refused" path_is_refused 'my checkout' "the ' ' in it"
tap_check "three objects may be in a circle" \
	layers_end 0 fine "$(calls b c)" "$(calls c d)" "$(calls d b)"
tap_check "four may not" \
	layers_end 1 '4 objects' "$(calls b c)" "$(calls c d)" "$(calls d e)" "$(calls e b)"
tap_check "a call may not go upwards" layers_end 1 'lower/c.c uses a of upper/a.c' "$(calls c a)"
tap_check "nor may an include" layers_end 1 'includes upper/a.h' 'lower/c:#include "../upper/a.h"'
tap_check "even in angle brackets" layers_end 1 'includes upper/a.h' 'lower/c:# include <upper/a.h>'
tap_check "each folder is a layer" layers_end 1 'other/c.c is in no layer' other/c:
tap_done
