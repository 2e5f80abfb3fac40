// SPDX-License-Identifier: GPL-2.0-only
/* Each Q7 copies its slice from the host's window onto HBM to the one onto SBUF, and says so. */
#include "set.h"

int main(void)
{
	copy_slice(SBUF_WINDOW, HBM_WINDOW, SLICE_BYTES);
	ntpb_sem_add(0, 1);
	idle();
}
