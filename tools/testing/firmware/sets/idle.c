// SPDX-License-Identifier: GPL-2.0-only
/* Boots, and does nothing. */
#include "set.h"

int main(void)
{
	idle();
}
