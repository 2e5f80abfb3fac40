// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts the words that are the complement of ARG(0), which is thus not in the image itself: in
 * ARG(3) bytes at each of the pointers ARG(1) and ARG(2), and in the DRAM behind the image.
 */
#include "kernel.h"

static uint32_t count(uintptr_t start, size_t size)
{
	const uint32_t *word = (uint32_t *)start, complement = ARG(0);
	uint32_t found = 0;

	for (size_t i = 0; i < size / 4; i++)
		found += word[i] + complement == UINT32_MAX;
	return found;
}

int main(void)
{
	const struct ntpb_fw_control *control = (void *)(NTPB_FW_DRAM + NTPB_FW_CONTROL_OFFSET);

	RESULT(2) = count(control->heap,
			  NTPB_FW_DRAM + NTPB_FW_Q7_DRAM_SIZE(ntpb_generation()) - control->heap);
	RESULT(0) = count(ARG(1), ARG(3));
	RESULT(1) = count(ARG(2), ARG(3));
	finish();
}
