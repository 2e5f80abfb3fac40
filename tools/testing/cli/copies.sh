#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# mem read and mem write with files and pipes, in the guest of guest.sh.
# shellcheck disable=SC2317,SC2002 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

# holds FILE OFFSET: hbm:0 has the file's bytes there.
holds()
{
	tpb mem read "hbm:0+$2" "$(wc -c <"$1")" --output - | cmp - "$1" || exit
}

files_and_pipes_of_any_size_go_anywhere()
{
	printf abcde | tpb mem write hbm:0+0x200003 --input -
	prints '00200000: 61000000 65646362 00000000' mem read hbm:0+2M 12
	refuses 2 'not whole words' mem read hbm:0 5
	tpb mem write hbm:0 --input /dev/null

	tpb mem write hbm:0+0x300001 --input large
	holds large 0x300001
	tail -c +1002 large >rest
	{ dd bs=1001 count=1 of=/dev/null 2>&1; tpb mem write hbm:0+0x600003 --input -; } <large
	holds rest 0x600003
	cat large | tpb mem write hbm:0+0x600002 --input -
	holds large 0x600002
}

a_refused_copy_changes_neither_memory_nor_file()
{
	tpb mem write hbm:0+15M --input data
	tpb mem read hbm:0+13M 3M --output before
	cat rest rest >too-large
	refuses 2 'too-large is too large*over 3145728 bytes' mem write hbm:0+13M --input too-large
	cat too-large | refuses 2 'standard input is too large' mem write hbm:0+13M --input - || exit
	cat too-large | TMPDIR=/nowhere refuses 1 'set TMPDIR' mem write hbm:0+13M --input - || exit
	refuses 2 'do not fit' mem read hbm:0+13M 4M --output before
	holds before 13M
}

# The file is also longer than what the command maps at a time.
a_copy_needs_less_memory_than_it_moves()
{
	buffer=$(tpb hbm alloc 64M) || exit
	cat large large large large large large large large >huge
	size=$(wc -c <huge) sum=$(md5sum <huge)
	# shellcheck disable=SC3045 # busybox has it
	ulimit -d 8192 || exit
	tpb mem write "$buffer+1" --input huge
	cat huge | tpb mem write "$buffer+0x2000003" --input - || exit
	rm huge
	for offset in 1 0x2000003; do
		same "$sum" "$(tpb mem read "$buffer+$offset" "$size" --output - | md5sum)"
	done
}

model()
{
	qmp "qom-$1" "{\"path\":\"${NEURON_TPB_CORE%c*}\",\"property\":\"$2\"${3:+,\"value\":$3}}"
}

accesses()
{
	echo $(($(model get memory-reads) + $(model get memory-writes)))
}

# The second run has to reset the core, and keeps SBUF in the host meanwhile.
neither_mem_nor_a_second_run_copies_by_cpu()
{
	tpb run --q7 1 kernel.elf
	model set count-memory true
	before=$(accesses)
	tpb mem write sbuf+0x40001 --input data
	tpb run --q7 1 kernel.elf
	tpb mem read sbuf+0x40001 70000 --output copy
	tpb mem write hbm:0 --input large
	holds large 0
	spent=$(($(accesses) - before))
	model set count-memory false
	cmp data copy || exit
	[ "$spent" -lt 1000 ] || fail "$spent accesses"
}

write_slowly()
{
	{ cat large; sleep 1; cat large; } | tpb mem write hbm:0 --input -
}

only_a_terminal_shows_progress()
{
	# script gives up at the end of its input, so the FIFO stays open.
	mkfifo keyboard && exec 7<>keyboard || exit
	write_slowly 2>stderr &
	contains 'wrote [1-4] MiB, * MiB/s' "$(./script -qc "sh $0 write_slowly" /dev/null <&7)"
	wait $! && rm keyboard || exit
	same '' "$(cat stderr)"
}

in_a_claim()
{
	read -r arch <"/sys/class/neuron_tpb/$NEURON_TPB_CORE/arch"
	neuron-tpb hbm alloc 16M >/dev/null || exit
	run_tests "$arch: " files_and_pipes_of_any_size_go_anywhere \
		neither_mem_nor_a_second_run_copies_by_cpu
	[ "$arch" != cayman ] || run_tests '' a_refused_copy_changes_neither_memory_nor_file \
		a_copy_needs_less_memory_than_it_moves only_a_terminal_shows_progress
	tap_done
}

# A test runs part of itself in another setting.
[ $# = 0 ] || { "$1"; exit; }

head -c 70000 /dev/urandom >data
# shellcheck disable=SC2046 # each is a word
cat $(yes data | head -n 32) >large
failed=0
for core in tpb0c0 tpb1c0 tpb2c0; do
	neuron-tpb claim $core -- sh "$0" in_a_claim || failed=1
done
rm -f large rest too-large before
exit $failed
