// SPDX-License-Identifier: MIT
#include "neuron-tpb.h"

const char *ntpb_version(void)
{
	return VERSION;
}
