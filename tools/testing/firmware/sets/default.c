// SPDX-License-Identifier: GPL-2.0-only
/* Each Q7 posts its semaphore, and Q7 0 meets the fence. */
#include "set.h"

int main(void)
{
	RESULT(0) = post_and_trespass();
	idle();
}
