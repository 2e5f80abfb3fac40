// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device stops answering at each access of a step in turn: for that access, for a few, or for
 * good. The step must then leave the chip as it does without a fault, or fail and end the claims.
 * Either way, no write that sets something going may find the chip other than it should.
 */

#include <linux/jhash.h>
#include <linux/pci.h>

#include "chip.h"
#include "images.h"

#define BOTH	 (NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7)
#define FOR_GOOD U64_MAX

/**
 * struct step - a call, or something that the driver does by itself
 * @name: for the report
 * @prepare: brings a fresh claim to where the step can be taken, or NULL
 * @take: returns its result
 * @features: what it needs of the generation
 * @unrepeatable: it makes a write whose loss shows only if the fault outlasts it
 */
struct step {
	const char *name;
	void (*prepare)(struct fixture *f);
	int (*take)(struct fixture *f);
	u32 features;
	bool unrepeatable;
};

static struct {
	bool learning;
	/* What the chip held at each write that set something going, without a fault */
	u64 moments[256];
	unsigned int moment_count;
	u64 reply;
} sweep;

static u32 guard_of(const struct fixture *f, u64 offset)
{
	for (unsigned int i = 0; i < f->gen->guards; i++)
		if (offset - (f->at->leaf + f->gen->guard[i].regs) < 0x800)
			return f->at->leaf + f->gen->guard[i].regs;
	return 0;
}

/* A release, a start, a window's valid bit, a guard's entry or policy, or the queue's enable */
static bool sets_something_going(const struct fixture *f, u64 offset, u32 value)
{
	u32 guard = guard_of(f, offset);
	u64 reg = offset - regs_of(f, POOL);

	if (guard)
		return offset == guard || offset == guard + 0x144;
	if (offset == f->at->notific + 0x14 || reg == f->gen->start)
		return value;
	if (reg == f->gen->stall)
		return !value;
	return !f->gen->sunda &&
	       (reg == 0x3000 || (reg - 0x2000 < 0x460 && !((reg - 0x2000) % 0x1c) && value));
}

/* The queue's address differs from run to run, so only whether it is right counts. */
static u64 chip_digest(struct fixture *f)
{
	u32 base = f->at->notific + QUEUE_BASE_LO, low = reg_get(base);
	u64 digest;

	if (low && low == lower_32_bits(f->core->events.queue.dma))
		reg_set(base, 1);
	digest = recorder_digest();
	reg_set(base, low);
	return digest;
}

static void check_moment(struct fixture *f, u64 offset, u32 value)
{
	u64 moment = chip_digest(f) + offset + ((u64)value << 32);

	for (unsigned int i = 0; i < sweep.moment_count; i++)
		if (sweep.moments[i] == moment)
			return;
	if (sweep.learning && sweep.moment_count < ARRAY_SIZE(sweep.moments))
		sweep.moments[sweep.moment_count++] = moment;
	else
		KUNIT_FAIL(f->test, "%#x is written to %#llx on top of a fault", value, offset);
}

/* Guards keep their entries, and POOL's firmware takes a start or a halt at once. */
static u32 watchful_chip(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;
	u32 guard = guard_of(f, offset), regs = regs_of(f, POOL);

	if (sets_something_going(f, offset, value))
		check_moment(f, offset, value);

	if (guard && offset == guard + 0x144)
		for (u32 word = 0; word < 16; word += 4)
			reg_set(guard + 0x400 + (value >> 24) * 16 + word,
				reg_get(guard + 0x130 + word));
	if (offset == regs + f->gen->start || (!f->gen->sunda && offset == regs + 0x14)) {
		reg_set(regs + f->gen->run_state, offset == regs + f->gen->start ? 1 : 0x85644);
		return 0;
	}
	return chip_write(test, offset, value);
}

static void note_reply(const void *reply, size_t size)
{
	sweep.reply = jhash(reply, size, 0);
}

static void load_longer_images(struct fixture *f)
{
	struct neuron_tpb_blob old = BLOB(f, 9, 9, 9, 9), blobs[] = { old, old, old, old };

	EXPECT_DONE(f, load_images(f, POOL, BOTH, blobs));
}

static int load(struct fixture *f)
{
	return load_usual(f, POOL, BOTH);
}

static int load_cam(struct fixture *f)
{
	return load_usual_cam(f, POOL, 0);
}

static void be_loaded(struct fixture *f)
{
	EXPECT_DONE(f, load(f));
}

static int release(struct fixture *f)
{
	return release_engine(f, POOL, 0, 0);
}

static int bring_up(struct fixture *f)
{
	struct neuron_tpb_blob blobs[ENGINES][PARTS];

	usual_images(f, blobs[POOL]);
	return CALL(f, BRING_UP,
		    ARG(bring_up, .hdr.flags = NEURON_TPB_FROM_MEMORY, .engines = BIT(POOL),
			.blobs = to_user(f, blobs, sizeof(blobs))));
}

static void be_released(struct fixture *f)
{
	boot_nx(f, POOL);
	reg_set(regs_of(f, POOL) + f->gen->run_state, 0x85644);
}

static int start(struct fixture *f)
{
	if (f->gen->sunda)
		return CALL(f, START, ARG(start, .engine = POOL));
	return CALL(f, START,
		    ARG(start, .hdr.flags = NEURON_TPB_START_AT, .engine = POOL, .steps = 2,
			.addr = f->at->sbuf + 64));
}

static void be_running(struct fixture *f)
{
	be_released(f);
	EXPECT_DONE(f, start(f));
}

static int halt(struct fixture *f)
{
	return CALL(f, HALT, ARG(halt, .engine = POOL));
}

static int get_status(struct fixture *f)
{
	struct neuron_tpb_status status = { .engine = POOL };
	int err = CALL(f, STATUS, &status);

	note_reply(&status, sizeof(status));
	return err;
}

static int set_windows(struct fixture *f)
{
	const struct neuron_tpb_window batch[] = {
		{ .index = 3, .at = 0x07000000, .size_mib = 16, .target = f->at->sbuf + SZ_16M },
		{ .index = 8, .at = 0x80000000, .size_mib = 64, .target = f->at->sbuf },
	};

	return CALL(f, WINDOW_SET,
		    ARG(window_set, .engine = POOL, .count = ARRAY_SIZE(batch),
			.windows = to_user(f, batch, sizeof(batch))));
}

static int write_memory(struct fixture *f)
{
	return CALL(f, MEM_WRITE,
		    ARG(mem, .engine = POOL, .length = 12, .data = BLOB(f, 1, U32_MAX, 3).data));
}

static void have_written_memory(struct fixture *f)
{
	EXPECT_DONE(f, write_memory(f));
}

static int read_memory(struct fixture *f)
{
	u32 words[4] = {};
	u64 user = to_user(f, words, sizeof(words));
	int err = CALL(f, MEM_READ,
		       ARG(mem, .engine = POOL, .length = sizeof(words), .data = user));

	from_user(f, words, user, sizeof(words));
	note_reply(words, sizeof(words));
	return err;
}

static int read_register(struct fixture *f)
{
	u32 value = 0;
	u64 user = to_user(f, &value, sizeof(value));
	int err = CALL(f, CSR_READ, ARG(csr_read, .count = 1, .values = user));

	from_user(f, &value, user, sizeof(value));
	note_reply(&value, sizeof(value));
	return err;
}

static int change_settings(struct fixture *f)
{
	struct neuron_tpb_tensor_set tensor = { .engine = POOL,
						.step = { 1, 2, 3, 4 },
						.count = { U16_MAX, U16_MAX } };
	struct neuron_tpb_config config = { .hdr.flags = 0x1f,
					    .engine = POOL,
					    .nx_interrupts = 1,
					    .q7_interrupts = 1,
					    .timestamp_step = 1 };
	struct neuron_tpb_break_set breaks = { .engine = POOL,
					       .arm = 0xf,
					       .mask = { 1, 1 },
					       .count = { 1, 1 },
					       .addr = { 64, 64 } };
	struct neuron_tpb_lr_set lr = { .engine = POOL, .index = 50, .value = 1 };
	int err = CALL(f, TENSOR_SET, &tensor) ?: CALL(f, LR_SET, &lr);

	if (err)
		return err;
	return CALL(f, CONFIG, &config) ?: CALL(f, BREAK_SET, &breaks);
}

static int get_semaphore(struct fixture *f)
{
	struct neuron_tpb_sem get = { .op = { NEURON_TPB_SEM_GET, 7 } };
	int err = CALL(f, SEM, &get);

	note_reply(&get, sizeof(get));
	return err;
}

static int wait_in_vain(struct fixture *f)
{
	int err = CALL(f, SEM_WAIT, ARG(sem_wait, .value = 1));

	note_reply(&err, sizeof(err));
	return err == -ETIMEDOUT ? 0 : err;
}

static int change_semaphores(struct fixture *f)
{
	const struct neuron_tpb_sem_op ops[] = { { NEURON_TPB_SEM_INC, 1, 1 },
						 { NEURON_TPB_SEM_SET, 2, 5 } };
	struct neuron_tpb_sem_batch batch = { .count = ARRAY_SIZE(ops),
					      .ops = to_user(f, ops, sizeof(ops)) };
	struct neuron_tpb_sem set = { .op = { NEURON_TPB_EVENT_SET, 3, 1 } };

	return CALL(f, SEM, &set) ?: CALL(f, SEM_BATCH, &batch);
}

static int use_atomic(struct fixture *f)
{
	struct neuron_tpb_atomic read = {};
	int err = CALL(f, ATOMIC, ARG(atomic, .hdr.flags = NEURON_TPB_ATOMIC_WRITE, .value = 1)) ?:
			  CALL(f, ATOMIC, &read);

	note_reply(&read, sizeof(read));
	return err;
}

/* A buffer of the real size would take a thousand times as long. */
static void leave_words_in_hbm(struct fixture *f)
{
	static struct tpb_arch small_buffers;

	small_buffers = *f->gen->arch;
	small_buffers.min_window = SZ_4K;
	f->core->arch = &small_buffers;
	for (u32 word = 0; word < 1010; word++)
		reg_set(RECORDER_BAR4 + f->at->hbm_in_bar4 + word * 4, 0x55);
}

static int allocate(struct fixture *f)
{
	return CALL(f, HBM_ALLOC, ARG(hbm, .size = 1));
}

static int switch_fence(struct fixture *f)
{
	return CALL(f, FENCE_SET, ARG(fence_set, .state = NEURON_TPB_FENCE_OFF)) ?:
		       CALL(f, FENCE_SET, ARG(fence_set, .state = NEURON_TPB_FENCE_ON));
}

static int claim(struct fixture *f)
{
	return open_core(f, f->gen->usual_core, true);
}

static int close(struct fixture *f)
{
	close_core(f);
	return f->core->state == NEURON_TPB_STATE_READY ? tpb_link_error(&f->core->link) : -ENODEV;
}

static void have_used_memories(struct fixture *f)
{
	have_written_memory(f);
	EXPECT_DONE(f, CALL(f, SEM, ARG(sem, .op = { NEURON_TPB_EVENT_SET, 0, 1 })));
	reg_set(f->at->evt_sem + 0x1404, 5);
}

static void have_used_hbm(struct fixture *f)
{
	leave_words_in_hbm(f);
	EXPECT_DONE(f, allocate(f));
	leave_words_in_hbm(f);
}

static void be_set_up(struct fixture *f)
{
	be_loaded(f);
	EXPECT_DONE(f, set_windows(f));
}

static void use_interrupts(struct fixture *f)
{
	f->tdev->vectors = 8;
	f->core->proofs.verdicts[NEURON_TPB_PROOF_VECTOR] = NEURON_TPB_CONFIRMED;
}

static int listen(struct fixture *f)
{
	return CALL(f, RING_SETUP, ARG(ring_setup, .records = 128));
}

static void be_listening(struct fixture *f)
{
	use_interrupts(f);
	EXPECT_DONE(f, listen(f));
}

#define CAYMAN_ON NEURON_TPB_FEATURE_REGISTERS

static const struct step steps[] = {
	{ "open", close_core, claim },
	{ "load", load_longer_images, load },
	{ "CAM load", NULL, load_cam, CAYMAN_ON },
	{ "release", be_loaded, release },
	{ "bring-up", NULL, bring_up },
	{ "start", be_released, start, .unrepeatable = true },
	{ "halt", be_running, halt, CAYMAN_ON, .unrepeatable = true },
	{ "status", be_running, get_status },
	{ "windows", NULL, set_windows },
	{ "memory write", NULL, write_memory },
	{ "live memory write", be_released, write_memory, .unrepeatable = true },
	{ "memory read", have_written_memory, read_memory },
	{ "register read", NULL, read_register },
	{ "settings", NULL, change_settings, CAYMAN_ON },
	{ "semaphore read", NULL, get_semaphore },
	{ "semaphore wait", NULL, wait_in_vain },
	{ "semaphore writes", NULL, change_semaphores, .unrepeatable = true },
	{ "atomic", NULL, use_atomic, NEURON_TPB_FEATURE_ATOMICS, .unrepeatable = true },
	{ "allocation", leave_words_in_hbm, allocate },
	{ "fence", NULL, switch_fence },
	{ "ring", use_interrupts, listen },
	{ "close", have_used_memories, close },
	{ "close with firmware and windows", be_set_up, close },
	{ "close with a buffer", have_used_hbm, close },
	{ "close with a ring", be_listening, close },
};

/* Stopping a device that has a queue takes a tick of the clock, which adds up. */
static void drop_queue(struct fixture *f)
{
	guard(mutex)(&f->core->gate);
	f->hooks.write = chip_write;
	f->core->link.lost = false;
	tpb_events_stop(&f->core->events);
	if (f->core->events.queue.slots)
		tpb_events_free_queue(&f->core->events, &f->core->events.queue);
}

/* Nothing recovers from a loss here, so that its traces can be seen. */
static void prepare(struct fixture *f, const struct step *step)
{
	drop_queue(f);
	fixture_renew(f);
	disable_work(&f->tdev->lost_work);
	f->command = PCI_COMMAND_MASTER;
	sweep.reply = 0;
	if (step->prepare) {
		bool learning = sweep.learning;

		sweep.learning = true;
		f->hooks.write = watchful_chip;
		step->prepare(f);
		sweep.learning = learning;
	}
	f->hooks.write = watchful_chip;
}

/* Returns whether the step has that many accesses. */
static bool try_point(struct fixture *f, const struct step *step, u64 point, u64 length, u64 digest,
		      u64 reply)
{
	bool struck;
	int err;

	prepare(f, step);
	recorder_glitch(point, length);
	err = step->take(f);
	struck = recorder_end_glitch();

	if (err)
		KUNIT_ASSERT_TRUE_MSG(f->test, err == -ENODEV && tpb_device_lost(f->tdev),
				      "%s, %llu from %llu: %d", step->name, length, point, err);
	else
		KUNIT_ASSERT_TRUE_MSG(f->test, chip_digest(f) == digest && sweep.reply == reply,
				      "%s, %llu from %llu: it claims success", step->name, length,
				      point);
	return struck;
}

static void each_step_is_done_or_fails(struct kunit *test)
{
	static const u64 lengths[] = { FOR_GOOD, 1, 3 };
	struct fixture *f = test->priv;

	for (const struct step *step = steps; step < steps + ARRAY_SIZE(steps); step++) {
		u64 digest, reply, point = 0;

		if (!tpb_core_has(f->core, step->features))
			continue;
		sweep.learning = true;
		sweep.moment_count = 0;
		prepare(f, step);
		KUNIT_ASSERT_EQ_MSG(test, step->take(f), 0, "%s", step->name);
		digest = chip_digest(f);
		reply = sweep.reply;
		sweep.learning = false;

		for (unsigned int i = 0; i < (step->unrepeatable ? 1 : ARRAY_SIZE(lengths)); i++)
			for (point = 0; try_point(f, step, point, lengths[i], digest, reply);)
				point++;
		KUNIT_EXPECT_GT_MSG(test, point, 0, "%s", step->name);
	}
}

static u32 drop_requests(struct kunit *test, u64 offset, u32 value)
{
	u64 reg = offset - regs_of(test->priv, POOL);

	return reg == 0x04 || reg == 0x14 ? 0 : value;
}

/* Firmware's answer is the only proof, and it never comes. Each takes a second. */
static void a_dropped_start_or_halt_is_not_taken_for_done(struct kunit *test)
{
	static const struct step released = { .prepare = be_released },
				 running = { .prepare = be_running };
	struct fixture *f = test->priv;

	sweep.learning = true;
	prepare(f, &released);
	f->hooks.write = drop_requests;
	KUNIT_EXPECT_EQ(test, start(f), -EIO);

	prepare(f, &running);
	f->hooks.write = drop_requests;
	KUNIT_EXPECT_EQ(test, halt(f), -EIO);
}

static void close_ring_on_a_silent_device(struct fixture *f)
{
	static const struct step listening = { .prepare = be_listening };

	sweep.learning = true;
	prepare(f, &listening);
	recorder_glitch(0, FOR_GOOD);
	close_core(f);
	recorder_end_glitch();
	KUNIT_ASSERT_EQ(f->test, reg_get(f->at->notific + 0x14), QUEUE_BIT);
	f->core->events.stopped_ns = 0;
}

static void
a_queue_that_did_not_stop_is_freed_only_once_the_device_is_off_the_bus(struct kunit *test)
{
	struct fixture *f = test->priv;

	close_ring_on_a_silent_device(f);
	f->config_silent = true;
	poll_events(f);
	KUNIT_EXPECT_NOT_NULL(test, f->core->events.queue.slots);

	f->config_silent = false;
	poll_events(f);
	KUNIT_EXPECT_NULL(test, f->core->events.queue.slots);
	KUNIT_EXPECT_FALSE(test, f->command & PCI_COMMAND_MASTER);
}

static struct kunit_case glitch_cases[] = {
	ON_ALL(each_step_is_done_or_fails),
	ON_CAYMAN(a_dropped_start_or_halt_is_not_taken_for_done),
	ON_ALL(a_queue_that_did_not_stop_is_freed_only_once_the_device_is_off_the_bus),
	{},
};

FIXTURE_SUITE(glitch, glitch_cases);
