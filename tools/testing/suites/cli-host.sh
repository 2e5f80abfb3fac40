#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What the installed command does without a device: help, arguments and CAM files.
# needs: groff-base jq libdw-dev libelf-dev libjson-c-dev pkgconf
# shellcheck disable=SC2317

set -uo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL NEURON_TPB_FD
. tools/testing/rig/tap.sh
. tools/testing/cli/checks.sh

top=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
usr=$scratch/root/usr
manual=$usr/share/man/man1/neuron-tpb.1
make -s -j"$(nproc)" -C tools DESTDIR="$scratch/root" PREFIX=/usr install-cli >&2 || exit
PATH=$usr/bin:$PATH
cd "$scratch" || exit
# shellcheck source=tools/cli/completion.bash
. "$usr/share/bash-completion/completions/neuron-tpb"
mapfile -t commands < <(_neuron_tpb_commands neuron-tpb)

each_command_has_help_with_an_example()
{
	((${#commands[@]} > 40)) || fail "the overview lists only: ${commands[*]}"
	for command in "${commands[@]}"; do
		read -ra words <<<"$command"
		shows "Usage: neuron-tpb $command*Examples:*neuron-tpb $command" help "${words[@]}"
		prints "$output" "${words[@]}" --help
		prints "$output" "${words[@]}" -h
		# argp would have broken an example that is too long.
		! sed '1,/^Examples:/d' <<<"$output" | grep -v '^  ' ||
			fail "in the help of $command"
	done
	prints "neuron-tpb $(<"$top/VERSION")" --version
}

the_man_page_has_each_command_with_its_options()
{
	local page entry

	page=$(groff -man -ww -Tascii -P-cbou -rLL=500n "$manual" 2>warnings)
	same '' "$(<warnings)"
	for command in "${commands[@]}"; do
		read -ra words <<<"$command"
		entry=$(grep -m1 -E "^ {7}$command( |$)" <<<"$page") || fail "$command is missing"
		same "$(tpb help "${words[@]}" | grep -oP '^ {6}\K--(?!usage)[a-z0-9-]+' | sort)" \
			"$(grep -oP -- '--[a-z0-9-]+' <<<"$entry" | sort)"
	done
}

completes()
{
	COMP_LINE="neuron-tpb ${*:2}"
	COMP_POINT=${#COMP_LINE}
	_neuron_tpb neuron-tpb "${COMP_LINE##*[ :=]}"
	same "$1" "${COMPREPLY[*]}"
}

bash_completes_commands_options_and_values()
{
	completes 'wait window' w
	completes 'batch clear list set' window ''
	completes 'pe pool' window set p
	completes '--q7-dram --q7-iram' load pool --q
	completes 'off on' cam load pool --hw-decode ''
	completes '' load pool --iram p
	completes 'clear' break c
	completes 'doctor' help doc
	completes '0 1 2 3 4 5 6 7' mem write q7:
	completes 'execute' explain --access=e
	completes '' window set pool 1 --at s
}

wrong_command_lines_say_what_to_do()
{
	refuses 2 'Usage: neuron-tpb COMMAND'
	refuses 2 "'nosuch' is not a command" nosuch
	refuses 2 'window set*needs one of' window
	refuses 2 'usage: release ENGINE' release
	refuses 2 "'act' is one argument too many" release pool act
	refuses 2 'pe, act, pool, dve' release gpsimd
	refuses 2 'is a mask' release pool --q7 0
	refuses 2 'is a mask' run --q7 0 k.elf
	refuses 2 'give an ELF file' run
	refuses 2 'claim tpb0c5 -- neuron-tpb run' run tpb0c5 k.elf
	refuses 2 'given twice' up --set a --set b
	refuses 2 '--iram needs --dram' load pool --iram a
	refuses 2 'not both' cam load pool --set a --cam b --table c
	refuses 2 '--to is missing' window set pool 0 --at 0 --size 1M
	refuses 2 'inside a claim' sem get 0
	SUDO_USER=me refuses 2 'sudo does not pass a claim on' up
	refuses 2 'name a CORE' status
	refuses 2 'takes no CORE*claim tpb0c5 -- neuron-tpb reset' reset tpb0c5
	refuses 2 "'up^M' is not a command" $'up\r'
	refuses 2 'Not a directory' up --from "$manual"
	refuses 2 'write it like tpb0c5' claim neuron0
	refuses 2 "'tpb0' is not a core" info tpb0
	refuses 2 'names pe, which is not among' up pool --hw-decode pool,pe
	refuses 2 'names pe, which is not among' up pool,sp act, --hw-decode 'sp, pool,act,pe'
	refuses 2 'pe, act, pool, dve' up ,
	refuses 2 'power of two' claim tpb0c0 --ring 1000
	refuses 2 'not a time' events --timeout nan
	NEURON_TPB_FD=0 refuses 7 'not a core' sem get 0 </dev/null
}

build()
{
	tpb cam build "$1" --cam cam.bin --table table.bin
}

refuses_text()
{
	printf '%b' "$2" >bad.txt
	refuses 2 "$1" cam build bad.txt --cam cam.bin --table table.bin
}

numbers_are_read_as_people_write_them()
{
	echo '010 0XfF 16M 16mib 0x10k 4294967295' | build - || exit
	shows_json '"opcode":10,"mask":255,*\[16777216,16777216,16384,4294967295\]' \
		cam show cam.bin table.bin
	echo '1.5G 16Mi 4096B 0x8000_0000 1_000 0x10B 0.1K 3.999999999K 0.50MiB' | build - || exit
	shows_json '"opcode":1610612736,"mask":16777216,*\[4096,2147483648,1000,267,103,4096,524288\]' \
		cam show cam.bin table.bin
	refuses_text 'too large' '1 3.9999999999G'
	refuses_text 'thousands or in 1024s' '1 16MB'
	refuses_text 'too large' '1 4G'
	refuses_text 'too large' '1 18446744073709551617'
	for number in -1 +1 1.5 0x ff 1e3 1,000 1,5G 1.5B 1.G 0x1.8K _1 1_ 1__0 1Bi; do
		refuses_text "bad.txt:2: mask '$number' is not a number" "\n1 $number"
	done
}

cam_build_lays_out_slots_and_records()
{
	printf '0x1e3 0x1ff 1 0 2\n7 0xff off\n0 0\n' >cam.txt
	build cam.txt
	same '1024 8192' "$(stat -c %s cam.bin table.bin | xargs)"
	same '483 511 1 0 7 255 0 0 0 0 1 0 0' "$(od -v -An -tu4 -N52 cam.bin | xargs)"
	same '1 0 2 0' "$(od -v -An -tu4 -N16 table.bin | xargs)"
}

cam_show_and_build_undo_each_other()
{
	for slot in {1..64}; do
		echo "$slot 0x1ff $(seq "$slot" $((slot + 31)) | xargs)"
	done >cam.txt
	echo '0 0' >>cam.txt
	build cam.txt
	cat cam.bin table.bin >before
	tpb cam show cam.bin table.bin >shown.txt
	rm cam.bin table.bin
	build shown.txt
	cat cam.bin table.bin | cmp - before
}

text_is_read_as_editors_save_it()
{
	printf '1 0xff 5\n2 0xff off\n' | build - || exit
	cat cam.bin table.bin >before
	for text in '\xef\xbb\xbf1 0xff 5\r\n\r\n2 0XFF OFF\r\n' '1\t0xff\xc2\xa05\r2 255 Off#'; do
		printf '%b' "$text" | build - || exit
		cat cam.bin table.bin | cmp - before || exit
	done
	refuses_text 'UTF-16' '\xff\xfe1\x00 \x002\x00'
	refuses_text 'names no slot' '# nothing\n'
	refuses_text 'bad.txt:257: a CAM has at most 256' "$(yes '1 1' | head -n 257)"
	refuses_text 'at most 32 words' "1 1 $(seq 33 | xargs)"
	refuses 2 'too large' cam build /dev/zero --cam cam.bin --table table.bin
}

a_failure_leaves_old_files_as_they_were()
{
	mkdir whole && cd whole && echo old >cam.bin && echo '1 1' >cam.txt || exit
	refuses 3 'cannot create no/such*make its directory' cam build cam.txt --cam cam.bin --table no/such
	refuses 1 'No space' cam build cam.txt --cam cam.bin --table /dev/full
	refuses 2 'different files' cam build cam.txt --cam ./cam.txt --table table.bin
	refuses 2 'different files' cam build cam.txt --cam new.bin --table ./new.bin
	same 'cam.bin cam.txt stderr stdout old 1 1' "$(echo *) $(<cam.bin) $(<cam.txt)"
	! neuron-tpb help >/dev/full
}

# Opening a FIFO that nobody reads holds the command up after it has begun the other file.
a_signal_leaves_no_unfinished_file()
{
	mkdir killed && cd killed && mkfifo fifo && echo '1 1' >cam.txt || exit
	neuron-tpb cam build cam.txt --cam cam.bin --table fifo &
	eventually compgen -G 'cam.bin.*'
	eventually grep -q '^State:.S' /proc/$!/status
	kill $!
	wait $!
	same '143 cam.txt fifo' "$? $(echo *)"
}

cam_show_refuses_other_files()
{
	head -c 20 /dev/zero >ragged.bin
	refuses 2 'ragged.bin has 20 bytes' cam show ragged.bin
	refuses 2 'table.bin has 8192 bytes, but a CAM is' cam show table.bin cam.bin
	printf '%032d' 0 >text.bin
	refuses 2 'not a CAM' cam show text.bin
}

build_library()
{
	cc -shared -fPIC -O0 -o "$@" "$top/tools/testing/cli/libnrt.c" || exit
}

cam_extract_writes_a_set_for_each_generation()
{
	build_library libnrt.so
	same 16 "$(tpb cam extract libnrt.so --to firmware --set aws | wc -l)"
	mark=$((0x30))
	for blobs in firmware/neuron_tpb/{cayman,mariana}/aws/{pe,act,pool,dve}; do
		same "[$mark,$((mark / 16)),$mark]" "$(tpb cam show --json \
			"$blobs"_{cam,table}.bin | jq -c '.slots[] | [.opcode] + .record')"
		same '1024 8192' "$(stat -c %s "$blobs"_{cam,table}.bin | xargs)"
		mark=$((mark == 0x33 ? 0x40 : mark + 1))
	done
}

cam_extract_replaces_other_files_only_by_force()
{
	local edited=firmware/neuron_tpb/mariana/aws/dve_cam.bin

	tpb cam extract libnrt.so --to firmware --set aws
	echo mine >$edited
	refuses 5 "$edited exists and differs" cam extract libnrt.so --to firmware --set aws
	same mine "$(<$edited)"
	tpb cam extract libnrt.so --to firmware --set aws --force
	same 1024 "$(stat -c %s $edited)"
}

cam_extract_explains_a_useless_library()
{
	strip -o stripped.so libnrt.so && objcopy --only-keep-debug libnrt.so debug.so &&
		objcopy --strip-symbol v4_hw_decode_pe_table_bin libnrt.so partial.so || exit
	build_library ragged.so -DCAM_WORDS=255
	refuses 3 'is stripped' cam extract stripped.so --to nothing
	refuses 2 'only debug symbols' cam extract debug.so --to nothing
	refuses 2 'but not v4_hw_decode_pe_table_bin' cam extract partial.so --to nothing
	refuses 2 'has 1020 bytes' cam extract ragged.so --to nothing
	refuses 3 'no symbol like' cam extract "$usr/bin/neuron-tpb" --to nothing
	refuses 2 'not an ELF file' cam extract "$manual" --to nothing
	refuses 2 "not a set's name" cam extract libnrt.so --to nothing --set ../up
	for size in 100 5000 50000 -1; do
		head -c $size libnrt.so >cut.so
		refuses 2 'truncated' cam extract cut.so --to nothing
	done
	[[ ! -e nothing ]]
}

cam_extract_lists_what_it_saw_when_it_misses()
{
	objcopy --redefine-sym v3_hw_decode_act_table_bin=v3_hw_decode_act_tbl libnrt.so renamed.so &&
		objcopy --prefix-symbols x_ libnrt.so prefixed.so || exit
	refuses 2 'saw v3_hw_decode_act_tbl, of 8192 bytes*but not v3_hw_decode_act_table_bin' \
		cam extract renamed.so --to nothing
	refuses 3 'saw x_v4_hw_decode_dve_cam_bin, of 1024*no symbol like' \
		cam extract prefixed.so --to nothing
	refuses 3 'saw no name of a CAM' cam extract "$usr/bin/neuron-tpb" --to nothing
}

build_ucode()
{
	cc -shared -fPIC -s -o ucode.so "$@" "$top/tools/testing/cli/libnrtucode.c" || exit
}

# What the library was asked for each file of a set, as FILE=CCRRFF words
origins()
{
	for file in "$1"/*; do
		name=${file##*/}
		echo "${name%.bin}=$(od -An -tx4 -j8 -N4 "$file" | cut -c4-)"
	done | xargs
}

extract_writes_a_whole_set_for_each_generation()
{
	build_ucode
	same 52 "$(NRTUCODE_MPLUS_ON_MARIANA=1 tpb extract ucode.so --to stock | wc -l)"
	same "$(xargs <<-'END'
		act_nx_dram=000101 act_nx_iram=000001 dve_nx_dram=010101 dve_nx_iram=010001
		pe_nx_dram=030101 pe_nx_iram=030001 pool_nx_dram=020101 pool_nx_iram=020001
		pool_q7_dram=060101 pool_q7_iram=060001 sp_nx_dram=040101 sp_nx_iram=040001
	END
	)" "$(origins stock/neuron_tpb/sunda/default)"
	contains 'act_cam=070400*act_table=070500*pe_nx_iram=0a0001*q7_dram=0d0101*sp_nx_iram=0b0001' \
		"$(origins stock/neuron_tpb/cayman/default)"
	contains 'dve_cam=100400*pool_nx_iram=110001*pool_q7_iram=150001' \
		"$(origins stock/neuron_tpb/mariana/default)"
	same '53312 10032' "$(stat -c %s stock/neuron_tpb/sunda/default/sp_nx_{i,d}ram.bin | xargs)"
	refuses 3 "'neuron-tpb extract' takes them" cam extract ucode.so --to nothing
}

extract_takes_other_flavors_and_revisions()
{
	tpb extract ucode.so --to stock --set b --flavor DEBUG --dynamic --revision B 2>stderr
	contains 'no dynamic debug firmware for sunda' "$(<stderr)"
	same 'cayman mariana' "$(echo stock/neuron_tpb/*/b | tr ' ' '\n' | cut -d/ -f3 | xargs)"
	contains 'pool_nx_iram=090002*pool_q7_iram=0d0012' "$(origins stock/neuron_tpb/cayman/b)"
	contains 'act_cam=170400*pool_q7_iram=1d0012*sp_nx_iram=1b0002' \
		"$(origins stock/neuron_tpb/mariana/b)"
	same 20 "$(tpb extract ucode.so --to stock --set one --arch cayman --flavor test | wc -l)"
	refuses 3 'no test firmware for sunda' extract ucode.so --to nothing --arch sunda --flavor test
	refuses 2 'only mariana' extract ucode.so --to nothing --arch cayman --revision b
}

extract_changes_all_files_or_none()
{
	local set=stock/neuron_tpb/cayman/default before

	before=$(origins $set)
	refuses 5 'exists and differs' extract ucode.so --to stock --flavor test --arch cayman
	rm stock/neuron_tpb/mariana/default/sp_nx_dram.bin
	mkdir stock/neuron_tpb/mariana/default/sp_nx_dram.bin
	refuses 2 'Is a directory' extract ucode.so --to stock --flavor test --force
	same "$before" "$(origins $set)"
	touch $set/pool_q7.elf
	tpb extract ucode.so --to stock --flavor test --arch cayman --force
	contains 'pool_nx_iram=090003 pool_q7_dram=0d0103' "$(origins $set)"
}

# refuses_ucode STATUS PATTERN COMPILER-OPTION [OPTION...]
refuses_ucode()
{
	build_ucode "$3"
	refuses "$1" "$2" extract ucode.so --to nothing "${@:4}"
}

extract_checks_what_comes_out()
{
	refuses_ucode 7 'API level 4' -DAPI_LEVEL=4
	refuses_ucode 7 "cayman's pe_nx_iram*jumps" '-DSPOIL=if (core == 10) blob[1] = 0'
	refuses_ucode 7 "mariana's pool_q7_dram*sentinel" \
		'-DSPOIL=if (core == 21 && region == DRAM) blob[0] = 0'
	refuses_ucode 7 "16388 bytes for sunda's pe_nx_dram*does not fit" \
		'-DSPOIL=if (region == DRAM) *size = 0x4004'
	refuses_ucode 7 'does not fit' '-DSPOIL=*size = -1'
	refuses_ucode 7 'not the size of a table' '-DSPOIL=if (region == TABLE) *size = 0x400'
	refuses_ucode 3 "lacks cayman's pool_q7_iram" '-DSPOIL=if (core == 13) return 3'
	refuses_ucode 3 'revision b' '-DSPOIL=if (core > 22) return 1' --revision b
	[[ ! -e nothing ]]
}

extract_survives_the_library()
{
	ulimit -c 0
	refuses_ucode 1 "crashed while it was asked for cayman's act_nx_iram: Segm" \
		'-DSPOIL=if (core == 7) *data = NULL'
	refuses_ucode 1 'crashed while it was being loaded: Abort' '-DON_LOAD=abort()'
	refuses_ucode 1 'ended its process' '-DSPOIL=exit(0)'
	refuses_ucode 1 'gave error 9' '-DSPOIL=return 9'
	refuses_ucode 6 'hung while' '-DSPOIL=pause()' --timeout 0.2
	refuses_ucode 7 'cannot run*undefined symbol' '-DON_LOAD=extern void absent(void); absent()'
	refuses 3 'has no nrtucode_get_memory_image' extract libnrt.so --to nothing
	refuses 2 'not an ELF file*libnrtucode_extisa.so' extract "$manual" --to nothing
	[[ ! -e nothing ]]
}

# patched OFFSET BYTES: a copy of k.elf with these bytes changed
patched()
{
	cp k.elf bad.elf && printf '%b' "$2" | dd of=bad.elf bs=1 seek="$1" conv=notrunc status=none
}

refuses_elf()
{
	refuses 2 "$1" install "${2:-bad.elf}" --set bad --to nothing
}

a_bad_elf_file_is_named_with_its_fault()
{
	local segment=52 # the first program header

	neuron-tpb-cc -o k.elf "$top/tools/testing/cli/kernel.c" &&
		neuron-tpb-cc -c -o k.o "$top/tools/testing/cli/kernel.c" || exit
	for size in 4 51 100 5000 -1; do
		head -c $size k.elf >bad.elf
		refuses_elf 'bad.elf is truncated'
	done
	refuses_elf 'is not an ELF file' "$manual"
	refuses_elf 'for another machine' "$usr/bin/neuron-tpb"
	refuses_elf 'not an executable' k.o
	patched 24 '\4' && refuses_elf 'starts at 0x4'
	patched 42 '\1' && refuses_elf 'is corrupt: its program headers'
	patched $((segment + 4)) '\377\377\377\377' && refuses_elf 'is truncated'
	patched $((segment + 12)) '\4' && refuses_elf 'no code at 0'
	patched $((segment + 15)) '\100' && refuses_elf 'at 0x40000000, outside IRAM'
	patched $((segment + 20)) '\0\0' && refuses_elf 'holds more than its size'
	patched $((segment + 22)) '\3' && refuses_elf 'too large for mariana*IRAM'
	patched $((segment + 32 + 14)) '\0' && refuses_elf 'overlaps another'
	refuses 2 'for a Q7, not for an NX' install k.elf --set bad --to nothing --engine sp
	refuses 2 "not a set's name" install k.elf --set ../up --to nothing
	[[ ! -e nothing ]]
}

install_changes_a_set_whole_or_not_at_all()
{
	local sets=sets/neuron_tpb before

	neuron-tpb-cc -w -DBALLAST=100000 -o large.elf "$top/tools/testing/cli/kernel.c" || exit
	umask 077
	same 3 "$(tpb install k.elf --set k --to sets | wc -l)"
	same '755 644' "$(stat -c %a $sets/sunda/k{,/pool_q7.elf} | xargs)"
	echo mine >$sets/cayman/k/pool_cam.bin

	# The last generation's folder cannot be carried over.
	mkdir $sets/mariana/k/folder
	before=$(find sets -type f -exec cksum {} + -o -print | sort)
	refuses 4 'cannot keep the other files of' install large.elf --set k --to sets
	same "$before" "$(find sets -type f -exec cksum {} + -o -print | sort)"
	rmdir $sets/mariana/k/folder

	contains 'too large for sunda' "$(tpb install large.elf --set k --to sets 2>&1)"
	cmp large.elf $sets/cayman/k/pool_q7.elf || exit
	same mine "$(<$sets/cayman/k/pool_cam.bin)"
	same 'pool_nx_dram.bin pool_nx_iram.bin' "$(cd $sets/sunda/k && echo *)"

	rm $sets/mariana/k/pool_q7.elf
	refuses 5 'did not come from an ELF file*--force' install k.elf --set k --to sets
	tpb install k.elf --set k --to sets --force
}

run_tests '' each_command_has_help_with_an_example the_man_page_has_each_command_with_its_options \
	bash_completes_commands_options_and_values wrong_command_lines_say_what_to_do \
	numbers_are_read_as_people_write_them cam_build_lays_out_slots_and_records \
	cam_show_and_build_undo_each_other text_is_read_as_editors_save_it \
	a_failure_leaves_old_files_as_they_were a_signal_leaves_no_unfinished_file \
	cam_show_refuses_other_files cam_extract_writes_a_set_for_each_generation \
	cam_extract_replaces_other_files_only_by_force \
	cam_extract_explains_a_useless_library cam_extract_lists_what_it_saw_when_it_misses \
	extract_writes_a_whole_set_for_each_generation extract_takes_other_flavors_and_revisions \
	extract_changes_all_files_or_none extract_checks_what_comes_out extract_survives_the_library \
	a_bad_elf_file_is_named_with_its_fault \
	install_changes_a_set_whole_or_not_at_all
tap_done
