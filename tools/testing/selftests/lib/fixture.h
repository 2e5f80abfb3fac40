/* SPDX-License-Identifier: GPL-2.0-only */
/* Fixtures on the kselftest harness. Each *_test.c includes this. */
#ifndef SELFTESTS_FIXTURE_H
#define SELFTESTS_FIXTURE_H

#include <fcntl.h>
#include <kselftest_harness.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "guest.h"
#include "model.h"
#include "program.h"
#include "ring.h"
#include "trace.h"
#include "undo.h"

/* Leave room for a wait to run out of PATIENCE and say what it waited for. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 120

/* clang-format off */

/* A test that times out or fails in its setup gets no teardown, so the next one undoes it. */
#define UNDOING_SETUP(name, ...)						\
	FIXTURE_SETUP(name)							\
	{									\
		undo_all();							\
		__VA_ARGS__;							\
	}									\
	FIXTURE_TEARDOWN_PARENT(name)						\
	{									\
		undo_all();							\
	}									\
	FIXTURE_DATA(name)

/* A fixture whose tests get all devices */
#define GUEST_FIXTURE(name)							\
	FIXTURE(name) {								\
		struct device **devices;					\
	};									\
	UNDOING_SETUP(name, self->devices = all_devices())

/* A fixture whose variants name a device. Its tests get a core of that, as @prepare leaves it. */
#define CORE_FIXTURE(name, prepare)						\
	FIXTURE(name) {								\
		const struct chip *chip;					\
		const struct device *device;					\
		struct core *core;						\
	};									\
	FIXTURE_VARIANT(name) {							\
		const char *device;						\
	};									\
	UNDOING_SETUP(name,							\
		      self->device = device_find(variant->device),		\
		      self->chip = self->device->chip,				\
		      self->core = prepare(core_pick(self->device)))

/* @text is what follows --device on the guest's command line. */
#define ON_DEVICE(name, variant, text) FIXTURE_VARIANT_ADD(name, variant) { text }

#define ON_SUNDA(name) ON_DEVICE(name, sunda, "sunda")
#define ON_CAYMAN(name) ON_DEVICE(name, cayman, "cayman")
#define ON_MARIANA(name) ON_DEVICE(name, mariana, "mariana")
#define SINCE_CAYMAN(name) ON_CAYMAN(name); ON_MARIANA(name)
#define ON_EACH_GENERATION(name) ON_SUNDA(name); SINCE_CAYMAN(name)

/* clang-format on */

/* Ways to prepare a fixture's core, beside core_claim() */
static inline struct core *leave_closed(struct core *core)
{
	return core;
}

/* The model counts for a whole device, so let the other cores finish their clean-up. */
static inline struct core *claim_quietly(struct core *core)
{
	core = core_claim(core);
	device_settle(core->device);
	return core;
}

/* The call has this outcome and writes nothing to the chip. The device must be quiet. */
#define EXPECT_UNWRITTEN(outcome, call)                          \
	do {                                                     \
		u64 writes__ = model_writes(self->device);       \
		EXPECT_EQ(outcome, call);                        \
		EXPECT_EQ(writes__, model_writes(self->device)); \
	} while (0)

#define EXPECT_REFUSED(error, reason, call) \
	EXPECT_UNWRITTEN(OUTCOME(error, NEURON_TPB_WHY_##reason), call)

#endif
