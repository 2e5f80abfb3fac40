// SPDX-License-Identifier: GPL-2.0-only
/* Each Q7 stores a word through the host's window onto SBUF, and then does as the default set. */
#include "set.h"

int main(void)
{
	((uint32_t *)SBUF_WINDOW)[ntpb_q7()] = 0x51370000 + ntpb_q7();
	RESULT(0) = post_and_trespass();
	idle();
}
