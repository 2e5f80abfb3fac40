# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2317,SC2329 # tap_check calls
# The model's interpreter and the toolkit against what others wrote, for the suites.

. tools/testing/rig/common.sh
. tools/testing/rig/qemu.sh
. tools/testing/rig/tap.sh
. tools/testing/interpreter/process.sh

# Those that need nothing beyond the safe subset, such as the exceptions of an older core
QEMU_TESTS=(b bi bz extui mul16 mul32 nsa rst0 sar shift)

make_tools()
{
	make -s -C "$HERE" O="$1"
}

tools=$(refreshed interpreter "tools/firmware tools/testing/interpreter tools/testing/model" make_tools)
toolkit=$("$RIG/path" toolkit)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

passes_qemus_test()
{
	link_process "$work/test.elf" -I "$qemu_source/target/xtensa/core-lx106" \
		-D'simcall=mov a2, a3; j exit_process' "$qemu_source/tests/tcg/xtensa/test_$1.S" &&
		xtensa-lx106-elf-nm "$work/test.elf" | grep ' T test_' &&
		"$tools/xtensa-run" "$work/test.elf"
}

check_qemus_tests()
{
	local name qemu_source

	qemu_source=$(qemu_tree)/source
	for name in "${QEMU_TESTS[@]}"; do
		tap_check "QEMU's test_$name.S" passes_qemus_test "$name"
	done
}

agrees_with_qemu()
{
	"$tools/generate" "$1" >"$work/random.s" &&
		link_process "$work/random.elf" "$work/random.s" &&
		under_qemu "$work/random.elf" >"$work/theirs" && [[ -s $work/theirs ]] &&
		"$tools/xtensa-run" "$work/random.elf" >"$work/ours" && cmp "$work/theirs" "$work/ours"
}

# check_random_programs COUNT: from $SEED on.
check_random_programs()
{
	local seed

	for ((seed = ${SEED:-1}; seed < ${SEED:-1} + $1; seed++)); do
		tap_check "random program $seed" agrees_with_qemu "$seed"
	done
}

# Some of the programs include files from gcc.dg.
fill_torture()
{
	mkdir "$1/package"
	unpack_packages "$1/package" bookworm gcc-12-source
	tar -xf "$1"/package/usr/src/gcc-12/gcc-12*.tar.xz -C "$1" --strip-components=3 \
		--wildcards '*/gcc/testsuite/gcc.c-torture/execute' '*/gcc/testsuite/gcc.dg/*.[ch]'
	rm -r "$1/package"
}

# Prints the options that a torture program asks for on every target, and on those like ours.
options_of()
{
	echo -DSTACK_SIZE=65536 -DSIGNAL_SUPPRESS
	sed -En 's/.*dg-(additional-)?options[ {]*"([^"]*)" *}.*/\2/p' "$1"
	[[ ! -e ${1%.c}.x ]] || grep -o '"-f[a-z-]*"' "${1%.c}.x" || true
}

# These two take GCC's arguments.
build_for_q7()
{
	"$toolkit/neuron-tpb-cc" --generation cayman -o "$work/q7.elf" "$@"
}

build_for_qemu()
{
	link_process "$work/process.elf" -O2 -fno-builtin "$HERE/process_libc.c" "$@" \
		-Wl,--start-group -lc -lgcc "$toolkit/libneuron-tpb.a" -Wl,--end-group
}

# Or else failing under qemu-xtensa would prove nothing.
passes_under_qemu()
{
	build_for_qemu -w "$1" && under_qemu "$work/process.elf"
}

# behaves KIND TEXT GCC-ARGUMENT...: see "exceptions" for the kinds.
behaves()
{
	case $1 in
	passes) build_for_q7 "${@:3}" && "$tools/xtensa-run" "$work/q7.elf" ;;
	refused) tap_ends_with 1 "$2" build_for_q7 "${@:3}" ;;
	large) build_for_q7 "${@:3}" && tap_ends_with 125 "$2" "$tools/xtensa-run" "$work/q7.elf" ;;
	both) behaves large "${@:2}" && build_for_qemu "${@:3}" && ! under_qemu "$work/process.elf" ;;
	*) false ;;
	esac
}

# An exception that another compiler or $OPTIMIZE lets pass is no failure.
passes_or_behaves()
{
	behaves passes '' "${@:3}" || behaves "$@"
}

# check_torture STRIDE: every so many of the programs whose names match $TORTURE.
check_torture()
{
	local directory source name kind text options count=0

	directory=$(cached gcc-12-torture "fetching GCC's torture tests, once (80 MB)" fill_torture)
	directory+=/gcc.c-torture/execute
	tap_check "qemu-xtensa can run a torture program" passes_under_qemu "$directory/printf-1.c"
	for source in "$directory"/{,ieee/}*.c; do
		name=${source#"$directory/"}
		# shellcheck disable=SC2053 # it is a pattern
		if [[ $name != ${TORTURE:-*} ]] || ((count++ % $1)); then
			continue
		fi
		read -r _ kind text < <(grep "^$name " "$HERE/exceptions" || echo)
		read -ra options <<<"${OPTIMIZE:--O2} $(options_of "$source" | xargs)"
		tap_check "GCC's $name${kind:+, or $kind: $text}" \
			passes_or_behaves "$kind" "$text" -w "${options[@]}" "$source"
	done
}
