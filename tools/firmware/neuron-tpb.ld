/* SPDX-License-Identifier: MIT */
/*
 * The layout of <neuron-tpb/abi.h>, for the Q7s and the NXs. neuron-tpb-cc defines the role, the
 * generation and the stack's size. Sizes are checked after the link, where the message can say more.
 */
ENTRY(_start)

PHDRS
{
	iram PT_LOAD FLAGS(5);
	dram PT_LOAD FLAGS(6);
}

SECTIONS
{
	.text 0 : {
		KEEP(*(.vectors))
		*(.literal .text .literal.* .text.* .gnu.linkonce.literal.* .gnu.linkonce.t.*)
		INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_EXECINSTR) *(*)
		. = ALIGN(4);
	} :iram

	/* Constants too: a load of less than 32 bits from IRAM may fault. */
	.data 0x80000 : {
		KEEP(*(.control))
		. = ALIGN(4);
		__init_array_start = .;
		KEEP(*(.preinit_array))
		KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
		__init_array_end = .;
		/* What later versions of picolibc look for */
		__bothinit_array_start = __init_array_start;
		__bothinit_array_end = __init_array_end;
		__fini_array_start = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
		KEEP(*(.fini_array_onexit))
		__fini_array_end = .;
		__ntpb_ctors = .;
		KEEP(*(.ctors))
		KEEP(*(SORT(.ctors.*)))
		__ntpb_ctors_end = .;
		__ntpb_dtors = .;
		KEEP(*(.dtors))
		KEEP(*(SORT(.dtors.*)))
		__ntpb_dtors_end = .;
		__ntpb_kernels = .;
		KEEP(*(.kernels))
		__ntpb_kernel_texts = .;
		KEEP(*(.kernel_texts))
		. = ALIGN(4);
		__ntpb_kernel_texts_end = .;
		/* Below the program's arrays, so that an overrun of one can still be reported */
		*libneuron-tpb.a:*(.rodata .rodata.* .data .bss)
		*(.rodata .rodata.* .data .data.*)
		__ntpb_output_wanted = .;
		KEEP(*(.output))
		__ntpb_output_size = ABSOLUTE(. == __ntpb_output_wanted ? 0 : __ntpb_ring_size);
		. = ALIGN(4);
	} :dram

	/* Constants in sections with names of their own follow this one, and not the code. */
	.rodata : { *(.rodata1) } :dram

	.bss (NOLOAD) : ALIGN(4) {
		__ntpb_output = .;
		. += __ntpb_output_size;
		*(.bss .bss.* COMMON)
	} :dram

	/* Sections with names of the program's own come before this. */
	.heap (NOLOAD) : ALIGN(16) {
		__ntpb_heap = .;
	} :dram

	/* Which bytes of IRAM are instructions */
	.xt.prop 0 : { KEEP(*(.xt.prop .xt.prop.* .gnu.linkonce.prop.*)) }

	/DISCARD/ : { *(.eh_frame .gcc_except_table* .note.*) }
}

/* The run-time's own main() is the dispatcher, which is linked if the program has none. */
__ntpb_has_kernels = __ntpb_kernel_texts != __ntpb_kernels;
ASSERT(__ntpb_has_kernels || !DEFINED(__ntpb_dispatch),
       "define main(), or else kernels with NTPB_KERNEL(), which alone may use <neuron-tpb/kernel.h>")
ASSERT(!__ntpb_has_kernels || (DEFINED(__ntpb_dispatch) ? main == __ntpb_dispatch : 0),
       "a module has kernels in place of main(); leave one or the other out")
ASSERT(!__ntpb_has_kernels || __ntpb_role == 1, "kernels are for the Q7s; leave --nx out")
