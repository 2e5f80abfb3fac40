// SPDX-License-Identifier: GPL-2.0-only
/* Kernel lockdown. It cannot be lifted, so this is the last program that a guest runs. */
#include "lib/fixture.h"
#include "lib/privilege.h"

#define LOCKDOWN "/sys/kernel/security/lockdown"

/* The first test's file is opened before the lockdown begins. */
static struct core *claim_then_lock_down(struct core *core)
{
	core = ready_for_privileged_calls(claim_quietly(core));
	if (strstr(read_text(LOCKDOWN), "[none]"))
		MUST(!write_text(LOCKDOWN, "integrity"));
	return core;
}

CORE_FIXTURE(lockdown, claim_then_lock_down);
ON_EACH_GENERATION(lockdown);

TEST_F(lockdown, refuses_code_even_to_root_on_a_trusted_core_but_not_named_firmware)
{
	const struct core *core = self->core;
	u64 writes = model_writes(self->device);

	trust(core);
	EXPECT_TRUE(privileged_calls_give(core, REFUSAL(EPERM, LOCKDOWN)));
	EXPECT_EQ(writes, model_writes(self->device));

	ASSERT_EQ(0, bring_up_set(core, BIT(POOL), "default", 0));
	EXPECT_EQ(0, await_sem(core, Q7S - 1, 1));
	EXPECT_EQ(REFUSAL(EPERM, LOCKDOWN), start_program(core, POOL));
	EXPECT_EQ(NEURON_TPB_SENTINEL_CLAIMED, nx_word(core_observe(core), POOL, 0));
}

TEST_HARNESS_MAIN
