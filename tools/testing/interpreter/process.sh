# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Programs as Linux processes, for qemu-xtensa and for xtensa-run.

HERE=$TOP/tools/testing/interpreter

# link_process OUTPUT GCC-ARGUMENT...
link_process()
{
	xtensa-lx106-elf-gcc -nostdlib -mtext-section-literals -T "$HERE/process.ld" \
		"$HERE/process.S" -o "$@"
}

# QEMU 10 refuses low addresses without -B. A crash must leave no core file.
under_qemu()
(
	ulimit -c 0
	timeout 120 qemu-xtensa -B 0x100000000 -cpu lx106 -xtensa-abi-call0 "$1"
)
