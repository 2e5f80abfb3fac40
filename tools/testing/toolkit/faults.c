// SPDX-License-Identifier: GPL-2.0-only
/* Each Q7 ends in another way. A comment gives what "run" has to say of that line. */
#include <assert.h>
#include <stdlib.h>

#include <neuron-tpb/device.h>

static volatile int zero;

static int recurse(void)
{
	return zero ? 0 : recurse() + recurse();
}

/* The heap stops short of the stack, and the stack of the heap. */
static void use_up_memory(void)
{
	while (malloc(100))
		;
	recurse();
}

int main(void)
{
	size_t size = 4;

	switch (ntpb_q7()) {
	case 0:
		abort(); /* q7:0 abort */
	case 1:
		assert(zero); /* q7:1 failed assertion */
		break;
	case 2:
		return 7 / zero; /* q7:2 division by zero */
	case 3:
		return 7LL % zero; /* q7:3 division by zero */
	case 4:
		ntpb_sem_add(NTPB_SEMAPHORES, 1); /* q7:4 bad argument */
		break;
	case 5:
		ntpb_read(ntpb_map(ntpb_core_address(), &size), 0, 4); /* q7:5 bad argument */
		break;
	case 6:
		return *(volatile int *)((char *)&zero + zero + 1); /* q7:6 unaligned */
	default:
		use_up_memory();
	}
}
