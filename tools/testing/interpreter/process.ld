/* SPDX-License-Identifier: GPL-2.0-only */
/* A process in the memories of a Cayman's Q7. Its stack starts at the end of DRAM. */
ENTRY(start_process)

SECTIONS {
	.text 0x1000 : { *(.literal .text .literal.* .text.*) }
	.data 0x80000 : {
		*(.rodata* .data* .bss* COMMON)
		__heap_start = ALIGN(16);
		__heap_end = ABSOLUTE(0xb8000);
		. = 0x40000;
	}
}
