// SPDX-License-Identifier: GPL-2.0-only
/* Who may make which call, and on which generation. */

#include "abi/ioctl.h"
#include "images.h"

static void what_a_generation_lacks_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;

	if (f->gen->mariana)
		EXPECT_DONE(f, CALL(f, ATOMIC, ARG(atomic)));
	else
		EXPECT_REFUSED(f, CALL(f, ATOMIC, ARG(atomic)), EOPNOTSUPP, GENERATION);
	if (!f->gen->sunda)
		return;

	EXPECT_REFUSED(f, load_usual_cam(f, POOL, 0), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, CALL(f, BRING_UP, ARG(bring_up, .hw_decode = 1)), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, CALL(f, HALT, ARG(halt)), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, CALL(f, BREAK_SET, ARG(break_set)), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, CALL(f, TENSOR_SET, ARG(tensor_set)), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, CALL(f, LR_SET, ARG(lr_set)), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, CALL(f, CONFIG, ARG(config)), EOPNOTSUPP, GENERATION);
}

static void choosing_code_needs_privilege(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7));
	f->file->rawio = false;
	EXPECT_REFUSED(f, load_usual(f, PE, NEURON_TPB_LOAD_NX), EPERM, PRIVILEGE);
	EXPECT_REFUSED(f, CALL(f, BRING_UP, ARG(bring_up, .hdr.flags = NEURON_TPB_FROM_MEMORY)),
		       EPERM, PRIVILEGE);
	EXPECT_REFUSED(f, CALL(f, MEM_WRITE, ARG(mem)), EPERM, PRIVILEGE);
	EXPECT_REFUSED(f, CALL(f, START, ARG(start)), EPERM, PRIVILEGE);
	EXPECT_REFUSED(f, CALL(f, FENCE_SET, ARG(fence_set, .state = NEURON_TPB_FENCE_OFF)), EPERM,
		       PRIVILEGE);
	if (!f->gen->sunda) {
		EXPECT_REFUSED(f, load_usual_cam(f, PE, 0), EPERM, PRIVILEGE);
		EXPECT_REFUSED(f, CALL(f, LR_SET, ARG(lr_set)), EPERM, PRIVILEGE);
		EXPECT_REFUSED(f, release_engine(f, POOL, 0, NEURON_TPB_RELEASE_START_Q7), EPERM,
			       PRIVILEGE);
	}
	EXPECT_DONE(f, release_engine(f, POOL, 0, 0));

	f->core->trusted = true;
	EXPECT_DONE(f, load_usual(f, PE, NEURON_TPB_LOAD_NX));
}

static void an_observer_cannot_make_the_owners_calls(struct kunit *test)
{
	static const unsigned int calls[] = {
		NEURON_TPB_RESET,      NEURON_TPB_LOAD,	      NEURON_TPB_CAM_LOAD,
		NEURON_TPB_RELEASE,    NEURON_TPB_BRING_UP,   NEURON_TPB_WINDOW_SET,
		NEURON_TPB_SEM,	       NEURON_TPB_SEM_BATCH,  NEURON_TPB_SEM_WAIT,
		NEURON_TPB_START,      NEURON_TPB_HALT,	      NEURON_TPB_BREAK_SET,
		NEURON_TPB_MEM_WRITE,  NEURON_TPB_TENSOR_SET, NEURON_TPB_LR_SET,
		NEURON_TPB_CONFIG,     NEURON_TPB_ATOMIC,     NEURON_TPB_HBM_ALLOC,
		NEURON_TPB_FENCE_SET,  NEURON_TPB_HBM_FREE,   NEURON_TPB_HBM_EXPORT,
		NEURON_TPB_HBM_IMPORT,
	};
	struct fixture *f = test->priv;
	u64 zeros[32] = {};

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, false));
	for (unsigned int i = 0; i < ARRAY_SIZE(calls); i++)
		EXPECT_REFUSED(f, call_driver(f, calls[i], zeros, sizeof(zeros)), EBADF, NOT_OWNER);
}

static void inspecting_needs_the_owners_uid_or_privilege(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, false));
	f->file->rawio = false;
	EXPECT_DONE(f, CALL(f, STATUS, ARG(status)));
	f->file->uid = KUIDT_INIT(1000);
	EXPECT_REFUSED(f, CALL(f, STATUS, ARG(status)), EPERM, PRIVILEGE);
	EXPECT_REFUSED(f, CALL(f, MEM_READ, ARG(mem, .length = 4)), EPERM, PRIVILEGE);
	EXPECT_REFUSED(f, CALL(f, CSR_READ, ARG(csr_read, .count = 1)), EPERM, PRIVILEGE);
	f->file->rawio = true;
	EXPECT_DONE(f, CALL(f, STATUS, ARG(status)));
}

static void a_struct_may_grow_but_not_shrink_or_hide_bits(struct kunit *test)
{
	struct {
		struct neuron_tpb_sem sem;
		u64 more;
	} longer = {};
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CALL(f, SEM, &longer));
	longer.more = 1;
	EXPECT_REFUSED(f, CALL(f, SEM, &longer), E2BIG, NONE);
	EXPECT_REFUSED(f, CALL(f, SEM, &longer.sem.hdr), EINVAL, STRUCT_SIZE);
	EXPECT_REFUSED(f, CALL(f, SEM, ARG(sem, .hdr.flags = BIT(31))), EINVAL, FLAGS);
	EXPECT_REFUSED(f, CALL(f, SEM_BATCH, ARG(sem_batch, .reserved = 1)), EINVAL, RESERVED);
	EXPECT_REFUSED(f, CALL(f, STATUS, ARG(status, .engine = ENGINES)), EINVAL, ENGINE);
	EXPECT_REFUSED(f, call_driver(f, NEURON_TPB_IOCTL(0xff), &longer, sizeof(longer)), ENOTTY,
		       NONE);
}

/* The first struct ended before the capacity. Register 9 is a window's control, with six fields. */
static void a_struct_that_has_grown_serves_old_programs(struct kunit *test)
{
	const u32 first_size = 112;
	struct neuron_tpb_csr_describe about = { .hdr.size = first_size, .csr = 9, .capacity = 1 };
	struct neuron_tpb_csr_field fields[6] = {};
	struct fixture *f = test->priv;
	u64 user;

	about.fields = to_user(f, fields, sizeof(fields));
	about.reserved2 = 0x55;
	user = to_user(f, &about, sizeof(about));
	KUNIT_ASSERT_EQ(test, tpb_ioctl(f->file->filp, NEURON_TPB_CSR_DESCRIBE, user), 0);
	from_user(f, &about, user, sizeof(about));
	from_user(f, fields, about.fields, sizeof(fields));
	KUNIT_EXPECT_STREQ(test, fields[5].name, "reserved");
	KUNIT_EXPECT_EQ(test, about.capacity, 1);
	KUNIT_EXPECT_EQ(test, about.reserved2, 0x55);

	EXPECT_REFUSED(f, call_driver(f, NEURON_TPB_CSR_DESCRIBE, &about, first_size - 1), EINVAL,
		       STRUCT_SIZE);
	EXPECT_REFUSED(f, CALL(f, CSR_DESCRIBE, &about), EINVAL, RESERVED);
}

static void no_more_fields_are_written_than_the_caller_has_room_for(struct kunit *test)
{
	struct neuron_tpb_csr_describe about = { .csr = 9, .capacity = 2 };
	struct neuron_tpb_csr_field fields[3] = {};
	struct fixture *f = test->priv;

	about.fields = to_user(f, fields, sizeof(fields));
	EXPECT_DONE(f, CALL(f, CSR_DESCRIBE, &about));
	from_user(f, fields, about.fields, sizeof(fields));
	KUNIT_EXPECT_EQ(test, about.field_count, 6);
	KUNIT_EXPECT_STREQ(test, fields[1].name, "nx_dedicated");
	KUNIT_EXPECT_STREQ(test, fields[2].name, "");
}

static struct kunit_case access_cases[] = {
	ON_CAYMAN(a_struct_that_has_grown_serves_old_programs),
	ON_CAYMAN(no_more_fields_are_written_than_the_caller_has_room_for),
	ON_ALL(what_a_generation_lacks_is_refused),
	ON_ALL(choosing_code_needs_privilege),
	ON_ALL(an_observer_cannot_make_the_owners_calls),
	ON_ALL(inspecting_needs_the_owners_uid_or_privilege),
	ON_ALL(a_struct_may_grow_but_not_shrink_or_hide_bits),
	{},
};

FIXTURE_SUITE(access, access_cases);
