// SPDX-License-Identifier: GPL-2.0-only
/* One side of a shared buffer ends while the borrower's DMA engine has copies of it to make. */
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/traffic.h"

#define SIZE	  MIB
#define OPS	  2048
#define FOREVER	  0xffffffff
#define NEXT_SEED 5
/* In this time, a driver that did not wait for the engine would have handed the buffer on. */
#define A_WHILE (300 * MSEC)

static struct core *borrower;
static struct neuron_tpb_hbm lent, import;
static u8 *downloads;

static struct core *lend(struct core *core)
{
	int dmabuf;

	core = core_claim(core);
	borrower = claim_neighbour(core);
	must_have_dma(borrower);
	lent = alloc_hbm(core, SIZE);
	dmabuf = export_hbm(core, lent.index);
	import = import_hbm(borrower, dmabuf);
	MUST(!close(dmabuf));
	downloads = patterned_pages(SIZE, 0);
	model_pace_dma(core->device, SLOW_MB_PER_S);
	return core;
}

CORE_FIXTURE(loan, lend);
ON_EACH_GENERATION(loan);

/* For five seconds, the borrower reads the first half of the buffer and writes the second. */
static u64 start_copies(void)
{
	struct neuron_tpb_copy_op *ops = zalloc(OPS * sizeof(*ops));
	u8 *secrets = patterned_pages(SIZE, 0);
	u32 from, to;

	fill32((u32 *)secrets, SIZE, HBM_SECRET);
	from = register_host(borrower, secrets, SIZE);
	to = register_host(borrower, downloads, SIZE);
	for (u32 i = 0; i < OPS; i++)
		ops[i] = i % 32 < 16 ? OP_BYTES(AT_HBM(import.index, SIZE / 2), AT_HOST(from, 0),
						SIZE / 2) :
				       OP_BYTES(AT_HOST(to, 0), AT_HBM(import.index, 0), SIZE / 2);
	return queue_ops(borrower, 0, ops, OPS);
}

/* When this engine wakes it goes on with its pairs, whatever it was told. */
static u64 start_copies_that_hang(void)
{
	model_switch(borrower->device, "dma-ignores-disable", true);
	model_hang_dma(borrower, true);
	return start_copies();
}

static u32 fill_next_buffer(const struct core *lender)
{
	u32 next = alloc_hbm(lender, SIZE).index;
	u8 *back = patterned_pages(SIZE, 1);

	DO(COPY_NOW(lender, OP_BYTES(AT_USER(back), AT_HBM(next, 0), SIZE),
		    OP_BYTES(AT_HBM(next, 0), AT_USER(patterned_pages(SIZE, NEXT_SEED)), SIZE)));
	MUST(has_pattern(back, SIZE, 0));
	return next;
}

/* The borrower has neither written that buffer nor read it. */
static void must_be_private(const struct core *lender, u32 next)
{
	u8 *back = patterned_pages(SIZE, 0);

	sleep_ns(A_WHILE);
	DO(COPY_NOW(lender, OP_BYTES(AT_USER(back), AT_HBM(next, 0), SIZE)));
	MUST(has_pattern(back, SIZE, NEXT_SEED) && has_pattern(downloads, SIZE, 0));
}

static void must_leave_nothing(void)
{
	if (borrower->fd >= 0)
		core_close(borrower);
	borrower = core_claim(borrower);
	must_be_clean(borrower);
	must_hold_no_pins();
	must_copy(borrower);
}

TEST_F(loan, the_lenders_end_fails_the_copies_and_keeps_them_from_its_next_claim)
{
	u64 ticket = start_copies();
	const struct core *lender;

	core_close(self->core);
	lender = core_claim(self->core);
	must_be_private(lender, fill_next_buffer(lender));
	EXPECT_EQ(REFUSAL(ESTALE, REVOKED), copy_wait(borrower, ticket, PATIENCE));
	DO(reset_core(borrower));
	must_copy(borrower);
	must_leave_nothing();
}

TEST_F(loan, the_lenders_wipe_waits_for_an_engine_that_is_held_up)
{
	u64 ticket = start_copies_that_hang();
	const struct core *lender;

	core_close(self->core);
	sleep_ns(A_WHILE);
	model_hang_dma(borrower, false);
	lender = core_claim(self->core);
	must_be_private(lender, fill_next_buffer(lender));
	EXPECT_NE(0, copy_wait(borrower, ticket, PATIENCE));
	must_leave_nothing();
}

static void must_outlast_the_hang(struct core *lender, u64 ticket)
{
	u32 next;

	core_close(lender);
	lender = core_claim(lender);
	next = fill_next_buffer(lender);
	model_hang_dma(borrower, false);
	must_be_private(lender, next);
	MUST(copy_wait(borrower, ticket, PATIENCE));
	must_leave_nothing();
}

TEST_F(loan, a_borrower_that_hangs_for_good_does_not_cost_the_lender_its_core)
{
	must_outlast_the_hang(self->core, start_copies_that_hang());
}

/* The driver has failed the copies and the import has no number, but the engine has not let go. */
TEST_F(loan, a_hung_borrower_that_has_freed_the_import_is_waited_for_too)
{
	u64 ticket = start_copies_that_hang();

	EXPECT_EQ(REFUSAL(EIO, COPY_FAILED), copy_wait(borrower, ticket, PATIENCE));
	DO(free_hbm(borrower, import.index));
	must_outlast_the_hang(self->core, ticket);
}

TEST_F(loan, the_borrowers_end_leaves_nothing_in_flight_for_the_lenders_next_buffer)
{
	start_copies();
	DO(free_hbm(self->core, lent.index));
	core_close(borrower);
	must_be_private(self->core, fill_next_buffer(self->core));
	must_leave_nothing();
}

/* While firmware is busy, the reset that would end the engine does not come. */
TEST_F(loan, a_dead_borrowers_hung_engine_keeps_the_buffer_until_its_reset)
{
	u32 next;

	start_copies_that_hang();
	model_fault(self->device, "busy-ms", FOREVER);
	core_close(borrower);
	DO(free_hbm(self->core, lent.index));
	next = fill_next_buffer(self->core);
	model_hang_dma(borrower, false);
	must_be_private(self->core, next);

	model_set(self->device, "busy-ms", 0);
	must_leave_nothing();
	DO(free_hbm(self->core, next));
	EXPECT_STREQ("0", core_attr(self->core, "hbm_used"));
}

TEST_F(loan, a_dead_lenders_wipe_waits_for_that_reset)
{
	const struct core *lender;

	start_copies_that_hang();
	model_fault(self->device, "busy-ms", FOREVER);
	core_close(borrower);
	core_close(self->core);
	sleep_ns(A_WHILE);
	model_hang_dma(borrower, false);
	sleep_ns(A_WHILE);
	model_set(self->device, "busy-ms", 0);
	lender = core_claim(self->core);
	must_be_private(lender, fill_next_buffer(lender));
	must_leave_nothing();
}

TEST_HARNESS_MAIN
