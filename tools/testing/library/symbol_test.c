// SPDX-License-Identifier: GPL-2.0-only
/* The header's inline calls as other languages get them: by their symbols. */
#include <dlfcn.h>

#include "fixture.h"

#define SYMBOL(name) ((__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))

TEST_F(core, symbols_fill_the_same_structs_and_no_more)
{
	struct {
		struct neuron_tpb_info info;
		struct neuron_tpb_status status;
		struct neuron_tpb_csr_describe csr;
		uint64_t after;
	} inlined, called;

	memset(&inlined, 0xa5, sizeof(inlined));
	called = inlined;
	ASSERT_OK(ntpb_csr_describe(self->core, 1, &inlined.csr, NULL));
	ASSERT_OK(ntpb_status(self->core, SP, 0, &inlined.status));
	ASSERT_OK(ntpb_get_info(self->core, &inlined.info));
	ASSERT_OK(SYMBOL(ntpb_csr_describe)(self->core, 1, &called.csr, NULL));
	ASSERT_OK(SYMBOL(ntpb_status)(self->core, SP, 0, &called.status));
	ASSERT_OK(SYMBOL(ntpb_get_info)(self->core, &called.info));
	EXPECT_EQ(0, memcmp(&inlined, &called, sizeof(called)));
	EXPECT_REFUSAL(SYMBOL(ntpb_status)(self->core, 9, 0, &called.status), EINVAL, "engine");
}

TEST_F(core, symbols_work_on_the_page)
{
	struct ntpb_sem_page *page;
	uint32_t value;

	ASSERT_OK(ntpb_sem_page_map(self->core, &page));
	ASSERT_OK(SYMBOL(ntpb_page_sem_get)(page, 3, &value));
	EXPECT_EQ(0, value);
	EXPECT_EQ(0, SYMBOL(ntpb_page_event_get)(page, 3));
	EXPECT_REFUSAL(SYMBOL(ntpb_page_sem_inc)(page, 256, 1), EINVAL, "below 256");
	ASSERT_OK(ntpb_sem_set(self->core, 3, 7));
	ASSERT_OK(SYMBOL(ntpb_page_sem_inc)(page, 3, 2));
	ASSERT_OK(SYMBOL(ntpb_page_sem_get)(page, 3, &value));
	EXPECT_EQ(9, value);
}

TEST_HARNESS_MAIN
