#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# neuron-tpb-cc: what it builds and refuses, and its run-time on each generation.
# shellcheck disable=SC2317,SC2329 # tap_check calls
. tools/testing/toolkit/checks.sh
. tools/testing/rig/pages.sh

TOP=$PWD
EMPTY='int main(void) {}'

# compile TEXT [OPTION...]
compile()
{
	printf '%s\n' "$1" >k.c && neuron-tpb-cc "${@:2}" -o k.elf k.c
}

# refuses MESSAGE TEXT [OPTION...]: and leaves no file.
refuses()
{
	rm -f k.elf
	tap_ends_with 1 "$1" compile "${@:2}" && [[ ! -e k.elf ]]
}

runs_with_status()
{
	[[ $(output_of "$interpreter/xtensa-run" "$2") == "status $1" ]]
}

builds_in_steps()
{
	mkdir 'a folder' && cd 'a folder' || return
	echo 'int two(void), three(void); int main(void) { return two() * three(); }' >main.c
	echo 'int two(void) { return __NEURON_TPB__ + 1; }' >two.c
	printf '%s\n' '#define THREE 3' '.global three' '.align 4' 'three: movi a2, THREE' ret >three.S
	neuron-tpb-cc -E two.c | grep -F '1 + 1' && neuron-tpb-cc -S two.c &&
		neuron-tpb-cc -c main.c three.S && neuron-tpb-cc -r -o both.o main.o three.o &&
		neuron-tpb-cc both.o two.s && runs_with_status 6 a.out
}

names_an_unsafe_instruction()
{
	local text=$'void nap(void) {\n__asm__("waiti 0"); }\n'$EMPTY

	refuses 'k.c:2: error: waiti (0x007000 at' "$text" && refuses ', in nap)' "$text" &&
		compile "$text" --any-instruction
}

# These words would be waiti and a bundle.
skips_data()
{
	compile 'int main(void) { __asm__("j 1f; .word 0x7000; .align 4; 1:"); return 0x7000ff; }'
}

agrees_with_the_decoder()
{
	cc -O2 -I"$TOP/tools/firmware/include" -o subset "$HERE/subset.c" \
		"$TOP/tools/testing/model/processors/decode.c" -ldw && ./subset
}

fits_later_generations()
{
	local text="char table[100000]; $EMPTY"

	tap_ends_with 0 "note: the data" compile "$text" && runs_with_status 0 k.elf &&
		refuses "the 65536 of Sunda's Q7 DRAM" "$text" --generation sunda &&
		refuses "the 65536 of the largest NX DRAM" "$text" --nx &&
		[[ ! $(compile "$text" --generation=Cayman 2>&1) ]]
}

makes_raw_images()
{
	compile "int mine __attribute__((section(\".mine\"))) = 0x656e696d; $EMPTY" &&
		xtensa-lx106-elf-objcopy -O binary -j .text k.elf iram &&
		xtensa-lx106-elf-objcopy -O binary -R .text k.elf dram &&
		[[ $(od -An -tx4 -N4 dram) == ' 6099cb34' && $(tail -c 4 dram) == mine ]] &&
		(($(od -An -tu1 -N1 iram) % 64 == 6))
}

make_tools()
{
	make -s -C "$TOP/tools" O="$TOP/build/guest/tools/objects" "$@"
}

works_after_a_move()
{
	make_tools DESTDIR="$work/stage" PREFIX=/opt/tpb install-toolkit &&
		mv stage/opt/tpb 'new place' && ln -s 'new place/bin/neuron-tpb-cc' link &&
		./link -O2 -o k.elf "$HERE/libc.c" -Wl,--trace | grep -F 'new place' &&
		"$interpreter/xtensa-run" k.elf | grep -x atexit
}

# A dry run shows every command, and still says what is left out.
does_without_the_compiler()
{
	make -n -C "$TOP/tools" O="$work/none" TARGET_PREFIX=absent- install >commands &&
		grep 'Leaving out neuron-tpb-cc.*gcc-xtensa-lx106' commands &&
		grep -q cli/neuron-tpb commands && ! grep '^absent-\|firmware/neuron-tpb-cc' commands
}

build_for_the_guest()
{
	local toolkit name

	toolkit=$(dirname "$(command -v neuron-tpb-cc)")
	mkdir guest && cp "$toolkit/nx.elf" "$HERE"/{guest.sh,faults.c,stray.c} "$TOP/tools/testing/rig/tap.sh" guest &&
		neuron-tpb-cc -O2 --nx -o guest/on-nx.elf "$HERE/nx.c" &&
		neuron-tpb-cc -o guest/faults.elf "$HERE/faults.c" || return
	for name in device flood quiet stray; do
		neuron-tpb-cc -Wall -Werror -O2 -o "guest/$name.elf" "$HERE/$name.c" || return
	done
}

# The page's first command runs here, and its second in the guest.
follow_the_page()
{
	cd guest && examples "$TOP/Documentation/toolkit.rst" >page &&
		printf '#include <stdio.h>\nint main(void) { puts("hello"); }\n' >hello.c &&
		sed -n 1p page | sh -e && sed -i 1d page
}

cd "$work" || exit
tap_check "arithmetic gives the host's results" agrees_with_the_host arithmetic.c -O2 -DCASES=5000
tap_check "so does the C library" agrees_with_the_host libc.c
tap_check "and without l32r" agrees_with_the_host libc.c -O2 --const16
tap_check "-E, -S, -c, -r and assembler files work" builds_in_steps
tap_check "the device header is also C89" compile $'#include <neuron-tpb/device.h>\nint main(void) { return 0; }' \
	-std=c89 -pedantic -Wall -Werror
tap_check "an unsafe instruction is refused by name, function and line" names_an_unsafe_instruction
tap_check "so is one that is written as bytes" refuses 'quou (0xc22340' \
	'int main(void) { __asm__(".byte 0x40, 0x23, 0xc2"); }'
tap_check "and a register that the chip lacks" refuses 'wsr on special register 228' \
	'int main(void) { __asm__("wsr.intenable a2"); }'
tap_check "data among the code is not taken for code" skips_data
tap_check "the check and the model agree on every instruction" agrees_with_the_decoder
tap_check "too much data is refused, and named" refuses '300000  table' "char table[300000]; $EMPTY"
tap_check "so is too much code" refuses 'the 131072 of the largest Q7 IRAM' \
	'int main(void) { __asm__(".rept 70000; nop.n; .endr"); }'
tap_check "the stack counts" refuses 'the stack (262144)' "$EMPTY" --stack 256K
tap_check "a program may fit only some generations" fits_later_generations
tap_check "a program needs the start-up code" refuses "no start-up code" "$EMPTY" -nostdlib
tap_check "a bad size is refused" refuses "'lots' is not a size" "$EMPTY" --stack lots
tap_check "so is a bad generation" refuses "'trn9' is not sunda" "$EMPTY" --generation trn9
tap_check "objcopy makes raw images" makes_raw_images
tap_check "an installed toolkit can be moved" works_after_a_move
tap_check "without the cross compiler, make says what it leaves out" does_without_the_compiler
tap_check "the programs for the guest build" build_for_the_guest
tap_check "so does that of the manual" follow_the_page
tap_done || exit

"$TOP/tools/testing/vm" --device={sunda,cayman,mariana},expect-crashes=on --timeout 300 \
	--copy guest -- sh -c 'cd guest && sh guest.sh' </dev/null
