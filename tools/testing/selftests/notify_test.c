// SPDX-License-Identifier: GPL-2.0-only
/* The same notifications arrive whichever way the unconfirmed hardware turns out. */
#include <sys/epoll.h>

#include "lib/fixture.h"

CORE_FIXTURE(notify, core_claim);
ON_EACH_GENERATION(notify);
ON_DEVICE(notify, sunda_no_msix, "sunda,msix=none");
ON_DEVICE(notify, sunda_one_vector, "sunda,msix=one");
ON_DEVICE(notify, sunda_dead_vectors, "sunda,msix=dead");
ON_DEVICE(notify, sunda_absent, "sunda,assumed=absent");
ON_DEVICE(notify, sunda_decoy, "sunda,assumed=decoy");
ON_DEVICE(notify, sunda_live, "sunda,id=7264,live");
ON_DEVICE(notify, cayman_no_msix, "cayman,msix=none");
ON_DEVICE(notify, cayman_one_vector, "cayman,msix=one");
ON_DEVICE(notify, cayman_dead_vectors, "cayman,msix=dead");
ON_DEVICE(notify, cayman_absent, "cayman,assumed=absent");
ON_DEVICE(notify, cayman_decoy, "cayman,assumed=decoy");
ON_DEVICE(notify, cayman_live, "cayman,live");
ON_DEVICE(notify, mariana_no_msix, "mariana,msix=none");
ON_DEVICE(notify, mariana_one_vector, "mariana,msix=one");
ON_DEVICE(notify, mariana_dead_vectors, "mariana,msix=dead");
ON_DEVICE(notify, mariana_absent, "mariana,assumed=absent");
ON_DEVICE(notify, mariana_decoy, "mariana,assumed=decoy");
ON_DEVICE(notify, mariana_live, "mariana,id=7565,live");

static bool verdict_is(const struct core *core, int proof, u8 verdict)
{
	static const char *const proofs[] = { "routing", "queue",    "leaf", "root",
					      "vector",	 "remapper", "fence" };
	static const char *const verdicts[] = { "untested", "confirmed", "refuted" };

	return core->info.proofs[proof] == verdict &&
	       core_attr_is(core, format("proof/%s", proofs[proof]), verdicts[verdict]);
}

TEST_F(notify, what_was_proved_decides_the_mode_and_the_fence)
{
	const bool blocks = !strstr(variant->device, "assumed=");
	const bool dead = strstr(variant->device, "msix=dead");
	const bool vector = blocks && !dead && !strstr(variant->device, "msix=none");
	const u8 behind_leaf = blocks ? NEURON_TPB_CONFIRMED : NEURON_TPB_UNTESTED;
	const struct core *core = self->core;

	EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_ROUTING, NEURON_TPB_CONFIRMED));
	EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_QUEUE, NEURON_TPB_CONFIRMED));
	EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_LEAF,
			       blocks ? NEURON_TPB_CONFIRMED : NEURON_TPB_REFUTED));
	EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_VECTOR,
			       vector ? NEURON_TPB_CONFIRMED :
			       dead   ? NEURON_TPB_REFUTED :
					NEURON_TPB_UNTESTED));
	EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_REMAPPER, behind_leaf));
	EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_FENCE, behind_leaf));
	if (blocks)
		EXPECT_TRUE(verdict_is(core, NEURON_TPB_PROOF_ROOT, NEURON_TPB_CONFIRMED));

	EXPECT_EQ(vector ? NEURON_TPB_EVENTS_MSIX : NEURON_TPB_EVENTS_POLL, core->info.event_mode);
	EXPECT_STREQ(vector ? "msix" : "poll", core_attr(core, "event_mode"));
	EXPECT_EQ(vector, core_attr_is(core, "event_mode_reason", ""));
	EXPECT_EQ(blocks ? NEURON_TPB_FENCE_ON : NEURON_TPB_FENCE_UNAVAILABLE, core->info.fence);
	EXPECT_STREQ(blocks ? "on" : "unavailable", core_attr(core, "fence"));
	EXPECT_EQ(blocks, core_attr_is(core, "fence_reason", ""));
	EXPECT_EQ(blocks ? 0 : REFUSAL(EOPNOTSUPP, UNPROVED), set_fence(core, NEURON_TPB_FENCE_ON));
}

TEST_F(notify, a_sleeping_reader_is_woken_and_a_hardware_overflow_reported)
{
	struct epoll_event event = { .events = EPOLLIN };
	const struct core *core = self->core;
	const bool msix = core->info.event_mode == NEURON_TPB_EVENTS_MSIX;
	int epoll = epoll_create1(0);
	struct ring *ring;
	u64 interrupts;

	model_aim_bursts(core, 12, 20 * MSEC);
	ring = ring_open(core, 0);
	interrupts = core_counter(core, "interrupts");
	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, core->fd, &event));
	model_set(self->device, "burst", 1);
	ASSERT_EQ(1, epoll_wait(epoll, &event, 1, PATIENCE / MSEC));
	EXPECT_EQ(NEURON_TPB_RECORD_SEM, ring_next(ring)->type);
	EXPECT_EQ(12, ring->record.index);
	EXPECT_EQ(1, ring->record.hw.value);
	EXPECT_TRUE(EVENTUALLY(msix == (core_counter(core, "interrupts") > interrupts)));

	/* Nothing follows the burst, so no later record can carry the hardware's flag. */
	model_set(self->device, "burst", 2 * HARDWARE_QUEUE_RECORDS);
	while (!(ring_find(ring, NEURON_TPB_RECORD_LOST)->flags & NEURON_TPB_RECORD_HARDWARE))
		;
	EXPECT_EQ(0, await_sem(core, 12, 1 + 2 * HARDWARE_QUEUE_RECORDS));
}

TEST_F(notify, all_eight_q7s_are_heard_and_a_deny_if_there_is_a_fence)
{
	const struct core *core = self->core;
	const u64 denies = core->info.fence == NEURON_TPB_FENCE_ON ? Q7S : 0;
	struct ring *ring = ring_open(core, 0);
	u64 denied = 0;
	u32 heard = 0;

	START_Q7S(core, "trespass", true);
	while (heard != BIT(Q7S) - 1 || denied < denies) {
		const struct neuron_tpb_record *record = ring_next(ring);

		if (record->type == NEURON_TPB_RECORD_DENY) {
			denied += record->deny.reads;
			continue;
		}
		ASSERT_EQ(NEURON_TPB_RECORD_SEM, record->type);
		ASSERT_EQ(record->index + 1, record->hw.value);
		heard |= BIT(record->index);
	}
	EXPECT_EQ(denies, denied);

	/* By now the driver has proved, armed, served, disarmed and reset the core. */
	if (denies)
		return;
	ring_unmap(ring);
	core_close(self->core);
	device_settle(self->device);
	EXPECT_EQ(0, model_get(self->device, "assumed-writes"));
}

TEST_HARNESS_MAIN
