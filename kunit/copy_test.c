// SPDX-License-Identifier: GPL-2.0-only
/* The calls for copies: what they refuse, and the rules of their queue. */

#include "claim/pinning.h"
#include "dma.h"

#define PLACE(space, index, offset)                     \
	{                                               \
		NEURON_TPB_SPACE_##space, index, offset \
	}
#define OP(what, ...)                                       \
	{                                                   \
		.kind = NEURON_TPB_COPY_##what, __VA_ARGS__ \
	}

#define QUEUED	 NEURON_TPB_COPY_QUEUE
#define RECORDED (NEURON_TPB_COPY_QUEUE | NEURON_TPB_COPY_RECORD)

static int copy(struct fixture *f, u32 flags, const struct neuron_tpb_copy_op *ops, u32 count)
{
	return CALL(f, COPY,
		    ARG(copy, .hdr.flags = flags, .count = count,
			.ops = to_user(f, ops, count * sizeof(*ops))));
}

#define COPY_ONE(f, flags, op) copy(f, flags, &(struct neuron_tpb_copy_op)op, 1)

static int look(struct fixture *f, u64 ticket)
{
	return CALL(f, COPY_WAIT, ARG(copy_wait, .ticket = ticket));
}

static void set_semaphore(struct fixture *f, unsigned int index, u32 value)
{
	reg_set(f->at->slot + 0x2701000 + 4 * index, value);
}

static void a_bad_operation_is_named_and_stops_the_good_ones_before_it(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 partition = f->core->arch->sbuf_partition_size, user = f->user;
	const struct {
		struct neuron_tpb_copy_op op;
		unsigned int reason;
	} bad[] = {
#define BAD(reason, ...) { OP(__VA_ARGS__), NEURON_TPB_WHY_##reason }
		{ { .kind = 4 }, NEURON_TPB_WHY_VALUE },
		BAD(VALUE, BYTES, .to = { 4 }),
		BAD(VALUE, FILL, .to = PLACE(SBUF, 0, 0), .value = 256),
		BAD(RESERVED, BYTES, .to = PLACE(SBUF, 0, 0), .value = 1),
		BAD(RESERVED, BYTES, .to = PLACE(SBUF, 1, 0)),
		BAD(RESERVED, FILL, .to = PLACE(SBUF, 0, 0), .from.offset = 1),
		BAD(RESERVED, SEM_ADD, .size = 1),
		BAD(RESERVED, SEM_WAIT, .to.index = 1),
		BAD(INDEX, SEM_ADD, .semaphore = 256),
		BAD(INDEX, FILL, .to = PLACE(HBM, 1, 0)),
		BAD(INDEX, BYTES, .to = PLACE(HBM, 0, 0), .from = PLACE(HOST, 1, 0)),
		BAD(COPY_ENDS, FILL, .to = PLACE(USER, 0, user), .size = 1),
		BAD(COPY_ENDS, BYTES, .to = PLACE(USER, 0, user), .from = PLACE(HOST, 0, 0)),
		BAD(RANGE, FILL, .to = PLACE(HBM, 0, 1), .size = SZ_4K),
		BAD(RANGE, FILL, .to = PLACE(HBM, 0, U64_MAX), .size = 2),
		BAD(RANGE, FILL, .to = PLACE(HBM, 0, 2), .size = U64_MAX),
		BAD(RANGE, FILL, .to = PLACE(SBUF, 0, partition - 1), .size = 2),
		BAD(RANGE, FILL, .to = PLACE(SBUF, 0, SZ_32M), .size = 1),
		BAD(RANGE, BYTES, .to = PLACE(HBM, 0, 0), .from = PLACE(HOST, 0, 1), .size = 100),
		BAD(READ_ONLY, BYTES, .to = PLACE(HOST, 0, 0), .from = PLACE(HBM, 0, 0), .size = 1),
		BAD(COPY_OVERLAP, BYTES, .to = PLACE(HBM, 0, 7), .from = PLACE(HBM, 0, 0),
		    .size = 8),
		BAD(COPY_OVERLAP, BYTES, .to = PLACE(SBUF, 0, 0), .from = PLACE(SBUF, 0, 7),
		    .size = 8),
	};

	EXPECT_DONE(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = SZ_4K, .align = SZ_4K)));
	EXPECT_DONE(f, CALL(f, HOST_REGISTER,
			    ARG(host_register, .hdr.flags = NEURON_TPB_HOST_READ_ONLY, .addr = user,
				.size = 100)));
	for (unsigned int i = 0; i < ARRAY_SIZE(bad); i++) {
		struct neuron_tpb_copy_op ops[] = {
			OP(BYTES, .to = PLACE(HBM, 0, 0), .from = PLACE(HOST, 0, 0), .size = 100),
			bad[i].op,
		};

		expect_outcome(f, HERE, copy(f, i % 2 ? QUEUED : 0, ops, 2), -EINVAL,
			       bad[i].reason);
		KUNIT_EXPECT_EQ(test, f->why.item, 1);
	}

	/* The refusals have kept no reference. */
	KUNIT_EXPECT_EQ(test, ((struct tpb_host *)xa_load(&f->file->claim->copies.hosts, 0))->users,
			1);
	EXPECT_DONE(f, CALL(f, HBM_FREE, ARG(handle)));
	KUNIT_EXPECT_EQ(test, tpb_buffers_used(&f->file->claim->buffers), 0);
}

static void a_bad_call_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 ops = to_user(f, &(struct neuron_tpb_copy_op)OP(SEM_ADD),
			  sizeof(struct neuron_tpb_copy_op));

#define COPY_WITH(...) CALL(f, COPY, ARG(copy, .ops = ops, __VA_ARGS__))
	EXPECT_REFUSED(f, COPY_WITH(.count = 0), EINVAL, COUNT);
	EXPECT_REFUSED(f, COPY_WITH(.count = 4097), EINVAL, COUNT);
	EXPECT_REFUSED(f, COPY_WITH(.count = 1, .done = 1), EINVAL, VALUE);
	EXPECT_REFUSED(f, COPY_WITH(.count = 1, .done_bytes = 1), EINVAL, VALUE);
	EXPECT_REFUSED(f, COPY_WITH(.count = 2, .done = 1, .hdr.flags = QUEUED), EINVAL, RESERVED);
	EXPECT_REFUSED(f, COPY_WITH(.count = 1, .hdr.flags = NEURON_TPB_COPY_RECORD), EINVAL,
		       FLAGS);
	EXPECT_REFUSED(f, COPY_WITH(.count = 1, .hdr.flags = QUEUED | NEURON_TPB_COPY_UNORDERED),
		       EINVAL, FLAGS);
	EXPECT_REFUSED(f, COPY_WITH(.count = 1, .hdr.flags = RECORDED), ENODATA, NO_RING);
	EXPECT_REFUSED(f, look(f, 1), EINVAL, INDEX);
	EXPECT_REFUSED(f, CALL(f, HOST_REGISTER, ARG(host_register, .addr = f->user)), EINVAL,
		       COUNT);
	EXPECT_REFUSED(f,
		       CALL(f, HOST_REGISTER, ARG(host_register, .addr = f->user, .size = U64_MAX)),
		       EFAULT, USER_MEMORY);
	EXPECT_REFUSED(f, CALL(f, HOST_UNREGISTER, ARG(handle)), EINVAL, INDEX);
}

static void a_wait_for_a_semaphore_survives_its_wrap(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_semaphore(f, 9, U32_MAX - 1);
	EXPECT_DONE(f, COPY_ONE(f, QUEUED, OP(SEM_WAIT, .semaphore = 9, .value = 2)));
	KUNIT_EXPECT_EQ(test, look(f, 1), -ETIMEDOUT);
	set_semaphore(f, 9, 1);
	KUNIT_EXPECT_EQ(test, look(f, 0), -ETIMEDOUT);
	set_semaphore(f, 9, 2);
	EXPECT_DONE(f, look(f, 1));
	EXPECT_DONE(f, COPY_ONE(f, 0, OP(SEM_WAIT, .semaphore = 9, .value = U32_MAX - 5)));
}

static void the_queue_holds_a_stated_number_of_operations(struct kunit *test)
{
	struct neuron_tpb_copy_op *ops = kunit_kcalloc(test, 4096, sizeof(*ops), GFP_KERNEL);
	struct fixture *f = test->priv;

	KUNIT_ASSERT_NOT_NULL(test, ops);
	for (unsigned int i = 0; i < 4096; i++)
		ops[i] = (struct neuron_tpb_copy_op)OP(FILL, .to = PLACE(SBUF, 0, 0));
	ops[0] = (struct neuron_tpb_copy_op)OP(SEM_WAIT, .value = 1);
	for (unsigned int i = 0; i < 16; i++)
		EXPECT_DONE(f, copy(f, QUEUED, ops, 4096));
	KUNIT_EXPECT_EQ(test, copy(f, QUEUED, ops, 1), -ENOSPC);
	KUNIT_EXPECT_EQ(test, f->why.reason, NEURON_TPB_WHY_QUEUE_FULL);

	set_semaphore(f, 0, 1);
	EXPECT_DONE(f, CALL(f, COPY_WAIT, ARG(copy_wait, .timeout_ns = NEURON_TPB_FOREVER)));
	EXPECT_DONE(f, copy(f, QUEUED, ops, 1));
}

static void the_end_of_the_claim_is_told_to_each_call_that_asked(struct kunit *test)
{
	const struct neuron_tpb_record *record;
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	EXPECT_DONE(f, COPY_ONE(f, RECORDED, OP(SEM_WAIT, .value = 0)));
	EXPECT_DONE(f, COPY_ONE(f, QUEUED, OP(SEM_WAIT, .value = 1)));
	EXPECT_DONE(f, COPY_ONE(f, RECORDED, OP(SEM_ADD, .value = 1)));
	tpb_device_stop(f->tdev, NEURON_TPB_END_ERROR);

	KUNIT_EXPECT_EQ(test, EXPECT_RECORD(f, COPY, 0)->copy.error, 0);
	record = EXPECT_RECORD(f, COPY, 0);
	KUNIT_EXPECT_EQ(test, record->copy.ticket, 3);
	KUNIT_EXPECT_EQ(test, record->copy.error, ENODEV);
	EXPECT_RECORD(f, END, NEURON_TPB_END_ERROR);
	EXPECT_REFUSED(f, look(f, 3), ENODEV, NONE);
}

static void completions_cannot_crowd_out_the_drivers_alerts(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, NEURON_TPB_MIN_RECORDS);
	for (unsigned int i = 0; i < NEURON_TPB_MIN_RECORDS; i++)
		EXPECT_DONE(f, COPY_ONE(f, RECORDED, OP(SEM_WAIT, .value = 0)));
	KUNIT_EXPECT_EQ(test, tpb_ring_room(f->file->ring), 32);
}

/* Gives the claim the buffer 0, and an engine. Returns the buffer's address. */
static u64 begin_with_dma(struct fixture *f)
{
	struct neuron_tpb_hbm hbm = { .size = SZ_16K, .align = SZ_4K };

	use_dma(f);
	EXPECT_DONE(f, CALL(f, HBM_ALLOC, &hbm));
	return hbm.addr;
}

static void a_call_ends_only_with_its_marker(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 addr = begin_with_dma(f), text = to_user(f, "tensor", 6);

	dma_allow(f, 0);
	EXPECT_DONE(f, COPY_ONE(f, QUEUED,
				OP(BYTES, .to = PLACE(HBM, 0, 3), .from = PLACE(USER, 0, text),
				   .size = 5)));
	dma_allow(f, 1);
	KUNIT_EXPECT_EQ(test, soc_get(f, addr + 7), 'o');
	KUNIT_EXPECT_EQ(test, soc_get(f, addr + 8), 0);
	KUNIT_EXPECT_EQ(test, look(f, 1), -ETIMEDOUT);
	KUNIT_EXPECT_EQ(test, f->core->counters.bytes_copied, 0);

	dma_allow(f, U64_MAX);
	EXPECT_DONE(f, look(f, 1));
	KUNIT_EXPECT_EQ(test, f->core->counters.bytes_copied, 5);
}

static void a_read_is_handed_over_only_after_the_write_has_landed(struct kunit *test)
{
	const struct neuron_tpb_copy_op ops[] = {
		OP(FILL, .to = PLACE(HBM, 0, 0), .value = 9, .size = 8),
		OP(BYTES, .to = PLACE(HBM, 0, 100), .from = PLACE(HBM, 0, 7), .size = 2),
	};
	struct fixture *f = test->priv;
	u64 addr = begin_with_dma(f);
	u32 before = dma.rung[0];

	dma_allow(f, 0);
	EXPECT_DONE(f, copy(f, QUEUED, ops, 2));
	KUNIT_EXPECT_EQ(test, look(f, 1), -ETIMEDOUT);
	KUNIT_EXPECT_EQ(test, dma.rung[0], before + 2); /* the fill and its marker */

	dma_allow(f, U64_MAX);
	EXPECT_DONE(f, look(f, 1));
	KUNIT_EXPECT_EQ(test, soc_get(f, addr + 100), 9);
}

static void an_engine_that_does_not_stop_keeps_memory_until_the_reset(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_claim *claim = f->file->claim;

	begin_with_dma(f);
	dma_abort_after(0);
	dma.never_stops = true;
	KUNIT_EXPECT_EQ(test,
			COPY_ONE(f, 0,
				 OP(BYTES, .to = PLACE(USER, 0, f->user + SZ_512K),
				    .from = PLACE(HBM, 0, 0), .size = 5)),
			-EIO);
	EXPECT_DONE(f, CALL(f, HBM_FREE, ARG(handle)));
	KUNIT_EXPECT_EQ(test, tpb_buffers_used(&claim->buffers), SZ_16K);
	KUNIT_EXPECT_EQ(test, list_count_nodes(&f->core->copier.holds), 1);

	EXPECT_DONE(f, CALL(f, RESET, ARG(reset)));
	KUNIT_EXPECT_EQ(test, tpb_buffers_used(&claim->buffers), 0);
	KUNIT_EXPECT_TRUE(test, list_empty(&f->core->copier.holds));
}

static void an_abort_in_another_call_ends_the_waits_for_semaphores(struct kunit *test)
{
	struct fixture *f = test->priv;

	begin_with_dma(f);
	EXPECT_DONE(f, COPY_ONE(f, QUEUED, OP(SEM_WAIT, .value = 1)));
	dma_abort_after(0);
	KUNIT_EXPECT_EQ(test,
			CALL(f, MEM_READ, ARG(mem, .engine = SP, .length = 64, .data = f->user)),
			-EIO);
	KUNIT_EXPECT_EQ(test, CALL(f, COPY_WAIT, ARG(copy_wait, .timeout_ns = NSEC_PER_SEC)), -EIO);
	KUNIT_EXPECT_EQ(test, f->why.reason, NEURON_TPB_WHY_COPY_FAILED);
}

/* Plays another thread, which acts just before the caller first looks at the semaphore. */
static void write_and_raise_semaphore(struct kunit *test, u64 offset)
{
	struct fixture *f = test->priv;

	if (offset != f->at->evt_sem + 0x1000 || !current->mm)
		return;
	/* That thread would not hold the gate in its page fault. */
	lockdep_off();
	KUNIT_EXPECT_EQ(test, put_user(7, (u8 __user *)(f->user + SZ_512K)), 0);
	lockdep_on();
	set_semaphore(f, 0, 1);
}

static void a_source_that_is_first_written_during_an_earlier_wait_is_seen(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 addr = begin_with_dma(f);

	EXPECT_DONE(f, COPY_ONE(f, QUEUED, OP(SEM_WAIT, .value = 1)));
	f->hooks.read = write_and_raise_semaphore;
	EXPECT_DONE(f, COPY_ONE(f, 0,
				OP(BYTES, .to = PLACE(HBM, 0, 0),
				   .from = PLACE(USER, 0, f->user + SZ_512K), .size = 1)));
	KUNIT_EXPECT_EQ(test, soc_get(f, addr), 7);
}

static void a_call_that_goes_on_inside_a_fill_copies_all_of_the_next_source(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 addr = begin_with_dma(f), text = to_user(f, "tensor", 6);
	const struct neuron_tpb_copy_op ops[] = {
		OP(FILL, .to = PLACE(HBM, 0, 0), .value = '-', .size = 4),
		OP(BYTES, .to = PLACE(HBM, 0, 4), .from = PLACE(USER, 0, text), .size = 6),
	};

	EXPECT_DONE(f, CALL(f, COPY,
			    ARG(copy, .count = 2, .done_bytes = 2,
				.ops = to_user(f, ops, sizeof(ops)))));
	for (unsigned int i = 0; i < 10; i++)
		KUNIT_EXPECT_EQ(test, soc_get(f, addr + i), "\0\0--tensor"[i]);
}

static void a_reset_after_an_interrupted_one_restarts_a_stopped_queue(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_claim *claim = f->file->claim;

	begin_with_dma(f);
	claim->resetting = true;
	EXPECT_DONE(f, COPY_ONE(f, QUEUED, OP(SEM_WAIT, .value = 1)));
	EXPECT_DONE(f, COPY_ONE(f, QUEUED, OP(FILL, .to = PLACE(HBM, 0, 0), .size = 1)));
	scoped_guard(mutex, &f->core->gate)
		tpb_buffers_revoke(&claim->buffers, tpb_buffers_from(&claim->buffers, 0));
	set_semaphore(f, 0, 1);
	KUNIT_EXPECT_EQ(test, CALL(f, COPY_WAIT, ARG(copy_wait, .timeout_ns = NEURON_TPB_FOREVER)),
			-ESTALE);

	EXPECT_DONE(f, CALL(f, RESET, ARG(reset)));
	EXPECT_DONE(f, COPY_ONE(f, 0, OP(SEM_WAIT, .value = 0)));
}

static void the_end_of_the_claim_unmaps_what_a_call_has_mapped_so_far(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_copies *copies = &f->file->claim->copies;
	struct tpb_pinning pinning;
	struct tpb_host *first;

	tpb_pinning_begin(&pinning, &copies->pinner, f->core);
	for (unsigned int i = 0; i < 20; i++)
		KUNIT_ASSERT_EQ(test, tpb_pinning_add(&pinning, f->user + i * SZ_4K, 1, true), 0);
	first = list_first_entry(&pinning.pinned, struct tpb_host, node);
	scoped_guard(mutex, &f->core->gate)
		KUNIT_EXPECT_EQ(test, tpb_pinning_map_step(&pinning), 1);
	KUNIT_EXPECT_TRUE(test, first->mapped);

	tpb_device_stop(f->tdev, NEURON_TPB_END_REMOVED);
	KUNIT_EXPECT_FALSE(test, first->mapped);
	tpb_pinning_abandon(&pinning, -ENODEV);
}

static struct kunit_case copy_cases[] = {
	ON_ALL(a_bad_operation_is_named_and_stops_the_good_ones_before_it),
	ON_CAYMAN(a_bad_call_is_refused),
	ON_ALL(a_wait_for_a_semaphore_survives_its_wrap),
	ON_CAYMAN(the_queue_holds_a_stated_number_of_operations),
	ON_CAYMAN(the_end_of_the_claim_is_told_to_each_call_that_asked),
	ON_CAYMAN(completions_cannot_crowd_out_the_drivers_alerts),
	ON_ALL(a_call_ends_only_with_its_marker),
	ON_ALL(a_read_is_handed_over_only_after_the_write_has_landed),
	ON_CAYMAN(an_engine_that_does_not_stop_keeps_memory_until_the_reset),
	ON_CAYMAN(an_abort_in_another_call_ends_the_waits_for_semaphores),
	ON_CAYMAN(a_source_that_is_first_written_during_an_earlier_wait_is_seen),
	ON_CAYMAN(a_call_that_goes_on_inside_a_fill_copies_all_of_the_next_source),
	ON_CAYMAN(a_reset_after_an_interrupted_one_restarts_a_stopped_queue),
	ON_CAYMAN(the_end_of_the_claim_unmaps_what_a_call_has_mapped_so_far),
	{},
};

FIXTURE_SUITE(copy, copy_cases);
