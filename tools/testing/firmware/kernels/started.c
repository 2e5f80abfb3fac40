// SPDX-License-Identifier: GPL-2.0-only
/* Posts to semaphore 0, waits for q7.start_ctrl, sets its run_state to c + 1, and posts to 1. */
#include "kernel.h"

int main(void)
{
	ntpb_sem_add(0, 1);
	await_start();
	ntpb_registers()[Q7_RUN_STATE(ntpb_q7())] = ntpb_q7() + 1;
	ntpb_sem_add(1, 1);
	finish();
}
