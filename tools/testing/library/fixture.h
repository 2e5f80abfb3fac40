/* SPDX-License-Identifier: GPL-2.0-only */
/* A claimed core of each generation. The guest's devices are a Sunda, a Cayman and a Mariana. */
#ifndef LIBRARY_FIXTURE_H
#define LIBRARY_FIXTURE_H

#include <kselftest_harness.h>
#include <neuron-tpb.h>

#define POOL	 NEURON_TPB_ENGINE_POOL
#define SP	 NEURON_TPB_ENGINE_SP
#define PATIENCE (20 * NTPB_SECOND)

#define ASSERT_OK(call)                     \
	do {                                \
		int outcome = (call);       \
		ASSERT_LE(0, outcome)       \
		TH_LOG("%s", ntpb_error()); \
	} while (0)

#define EXPECT_REFUSAL(call, err, words)                     \
	do {                                                 \
		EXPECT_EQ(-(err), (call));                   \
		EXPECT_NE(NULL, strstr(ntpb_error(), words)) \
		TH_LOG("the message is: %s", ntpb_error());  \
	} while (0)

/* clang-format off */
FIXTURE(core) {
	struct ntpb_core *core;
	const struct neuron_tpb_info *info;
};

FIXTURE_VARIANT(core) {
	const char *name;
	const char *arch;
};

FIXTURE_VARIANT_ADD(core, sunda) { "tpb0c0", "sunda" };
FIXTURE_VARIANT_ADD(core, cayman) { "tpb1c0", "cayman" };
FIXTURE_VARIANT_ADD(core, mariana) { "tpb2c0", "mariana" };
/* clang-format on */

FIXTURE_SETUP(core)
{
	ASSERT_OK(ntpb_open(variant->name, 0, &self->core));
	self->info = ntpb_info(self->core);
}

FIXTURE_TEARDOWN(core)
{
	ntpb_close(self->core);
}

#endif
