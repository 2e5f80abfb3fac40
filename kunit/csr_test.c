// SPDX-License-Identifier: GPL-2.0-only
/* The table of registers, against the published list of their fields. */

#include "fixture.h"

struct register_facts {
	const char *name;
	u32 offset;
	u32 count;
	u32 stride;
	u32 reset;
	const char *fields[NEURON_TPB_MAX_CSR_FIELDS]; /* each as name:msb:lsb */
};

/* Cayman lacks the last four. */
/* clang-format off */
static const struct register_facts mariana_registers[] = {
	{ "nx.release_run_stall", 0x0000, 1, 0x0, 0x1, { "run_stall:0:0" } },
	{ "nx.start_ctrl", 0x0004, 1, 0x0, 0x0, { "ctrl:0:0" } },
	{ "nx.run_state", 0x0008, 1, 0x0, 0x0, { "state:31:0" } },
	{ "nx.dma_rx_base", 0x000c, 1, 0x0, 0x0, { "base:31:0" } },
	{ "nx.dma_tx_base", 0x0010, 1, 0x0, 0x0, { "base:31:0" } },
	{ "nx.instr_halt_ctrl", 0x0014, 1, 0x0, 0x0, { "halt_req:0:0" } },
	{ "nx.intr_ctrl", 0x0018, 1, 0x0, 0x0, { "en:3:0" } },
	{ "nx.intr_info", 0x001c, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "general.lr", 0x1000, 60, 0x20, 0x0, { "value:31:0" } },
	{ "window.control", 0x2000, 40, 0x1c, 0x0,
	  { "window_valid:0:0", "nx_dedicated:1:1", "q7_dedicated:2:2", "single_q7_enable:3:3",
	    "single_q7_select:6:4", "reserved:31:7" } },
	{ "window.mask_lo", 0x2004, 40, 0x1c, 0x0, { "value:31:20" } },
	{ "window.mask_hi", 0x2008, 40, 0x1c, 0x0, { "value:7:0" } },
	{ "window.match_lo", 0x200c, 40, 0x1c, 0x0, { "value:31:20" } },
	{ "window.match_hi", 0x2010, 40, 0x1c, 0x0, { "value:7:0" } },
	{ "window.replace_lo", 0x2014, 40, 0x1c, 0x0, { "value:31:20" } },
	{ "window.replace_hi", 0x2018, 40, 0x1c, 0x0, { "value:25:0" } },
	{ "q7.release_run_stall", 0x3000, 1, 0x0, 0xff, { "run_stall:7:0" } },
	{ "q7.start_ctrl", 0x3004, 1, 0x0, 0x0, { "ctrl:0:0" } },
	{ "q7.run_state_0", 0x3008, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_1", 0x300c, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_2", 0x3010, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_3", 0x3014, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_4", 0x3018, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_5", 0x301c, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_6", 0x3020, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.run_state_7", 0x3024, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7.intr_ctrl", 0x3028, 1, 0x0, 0x0, { "en:31:0" } },
	{ "q7.intr_info_0", 0x302c, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_1", 0x3030, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_2", 0x3034, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_3", 0x3038, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_4", 0x303c, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_5", 0x3040, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_6", 0x3044, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7.intr_info_7", 0x3048, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "hw_decode.control", 0x4000, 1, 0x0, 0x7ffc,
	  { "disable_hw_decode:0:0", "instr_ordering_mode:1:1", "iram_block_size_mask:18:2",
	    "iram_ctrl_flush_en:20:20" } },
	{ "hw_decode.breakpoint_ctrl", 0x4004, 1, 0x0, 0x7,
	  { "breakpoint_instr_enable:0:0", "breakpoint_profile_table_enable:1:1",
	    "ucode_force_pause_enable:2:2", "breakpoint_step_valid:3:3",
	    "breakpoint_addr0_valid:4:4", "breakpoint_addr1_valid:5:5", "ic0_valid:6:6",
	    "ic1_valid:7:7", "immediate_pause:8:8" } },
	{ "hw_decode.breakpoint_step", 0x4008, 1, 0x0, 0x0, { "num_instr:31:0" } },
	{ "hw_decode.breakpoint_match", 0x400c, 1, 0x0, 0x0,
	  { "ic0_mask:7:0", "ic0_opcode:15:8", "ic1_mask:23:16", "ic1_opcode:31:24" } },
	{ "hw_decode.breakpoint_ic0", 0x4010, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.breakpoint_ic1", 0x4014, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.breakpoint_addr0_lo", 0x4018, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.breakpoint_addr0_hi", 0x401c, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.breakpoint_addr1_lo", 0x4020, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.breakpoint_addr1_hi", 0x4024, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.profile_cam_search_vector", 0x4028, 1, 0x0, 0x3020100,
	  { "profile_cam_search_byte_0:5:0", "profile_cam_search_byte_1:13:8",
	    "profile_cam_search_byte_2:21:16", "profile_cam_search_byte_3:29:24" } },
	{ "hw_decode.hw_decode_flush_cntr", 0x402c, 1, 0x0, 0x10, { "value:7:0" } },
	{ "hw_decode.spare0", 0x4030, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode.spare1", 0x4034, 1, 0x0, 0x0, { "value:31:0" } },
	{ "tensor_replace.tensor_4d_dim_0", 0x5000, 32, 0x20, 0x0,
	  { "step_size_x:15:0", "step_size_y:31:16" } },
	{ "tensor_replace.tensor_4d_dim_1", 0x5004, 32, 0x20, 0x0,
	  { "step_size_z:15:0", "step_size_w:31:16" } },
	{ "tensor_replace.tensor_4d_dim_2", 0x5008, 32, 0x20, 0x0,
	  { "num_elem_x:15:0", "num_elem_y:31:16" } },
	{ "tensor_replace.tensor_4d_dim_3", 0x500c, 32, 0x20, 0x0,
	  { "num_elem_z:15:0", "num_elem_w:31:16" } },
	{ "notific.sw_queue_num0", 0x6000, 1, 0x0, 0x0,
	  { "Q7_0:3:0", "Q7_1:7:4", "Q7_2:11:8", "Q7_3:15:12" } },
	{ "notific.cfg_timestamp_inc", 0x6004, 1, 0x0, 0xb2924, { "val:23:0" } },
	{ "atomic_rdwr.atomic_rdwr", 0x8000, 64, 0x10, 0x0, { "value:31:0" } },
	{ "atomic_inc.atomic_inc", 0x8400, 64, 0x10, 0x0, { "value:31:0" } },
	{ "atomic_dec.atomic_dec", 0x8800, 64, 0x10, 0x0, { "value:31:0" } },
	{ "atomic_addiff0.atomic_addiff0", 0x8c00, 64, 0x10, 0x0, { "value:31:0" } },
};

/* clang-format on */

static const struct register_facts sunda_registers[] = {
	{ "nx.release_run_stall", 0x004, 1, 0, 1 },
	{ "nx.start_ctrl", 0x010, 1 },
	{ "nx.run_state", 0x014, 1 },
	{ "nx.engine_base_address_lo", 0x028, 1 },
	{ "nx.engine_base_address_hi", 0x02c, 1 },
	{ "nx.dma_ctrl", 0x040, 1 },
	{ "nx.dma_rx_head", 0x058, 1 },
	{ "nx.dma_rx_tail", 0x05c, 1 },
	{ "nx.dma_tx_base", 0x070, 1 },
	{ "nx.dma_tx_length", 0x074, 1 },
	{ "sequencer_window.lo", 0x100, 1 },
	{ "sequencer_window.hi", 0x104, 1 },
	{ "mem_window.lo", 0x200, 8, 8 },
	{ "mem_window.hi", 0x204, 8, 8 },
	{ "tpb_window.lo", 0x300, 2, 8 },
	{ "tpb_window.hi", 0x304, 2, 8 },
	{ "nx.instr_dbg_ctrl", 0x804, 1 },
	{ "q7.intr_info", 0x838, 1 },
	{ "rsvd_space.value", 0x83c, 5, 4 },
};

static u32 register_count(const struct fixture *f)
{
	return f->gen->sunda ? 19 : f->gen->mariana ? 59 : 55;
}

/* Fills in @csr, and returns what is published under the same name. */
static const struct register_facts *describe(struct fixture *f, u32 number,
					     struct neuron_tpb_csr_describe *csr)
{
	const struct register_facts *facts = f->gen->sunda ? sunda_registers : mariana_registers;
	static const struct neuron_tpb_csr_field room[NEURON_TPB_MAX_CSR_FIELDS];
	char name[2 * NEURON_TPB_CSR_NAME_SIZE];

	*csr = (struct neuron_tpb_csr_describe){ .csr = number,
						 .fields = to_user(f, room, sizeof(room)) };
	EXPECT_DONE(f, CALL(f, CSR_DESCRIBE, csr));
	snprintf(name, sizeof(name), "%s.%s", csr->bundle, csr->name);
	for (u32 i = 0; i < register_count(f); i++)
		if (!strcmp(facts[i].name, name))
			return &facts[i];
	KUNIT_FAIL_AND_ABORT(f->test, "no register is called %s", name);
	return NULL;
}

static void each_register_is_listed_once_with_its_reset_value(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_csr_describe csr;
	struct neuron_tpb_info info = {};
	u64 seen = 0;

	EXPECT_DONE(f, CALL(f, GET_INFO, &info));
	KUNIT_ASSERT_EQ(test, info.csrs, register_count(f));
	for (u32 i = 0; i < info.csrs; i++) {
		const struct register_facts *facts = describe(f, i, &csr);

		seen |= BIT_ULL(facts - (f->gen->sunda ? sunda_registers : mariana_registers));
		KUNIT_EXPECT_EQ_MSG(test, csr.reset, facts->reset, "%s", facts->name);
		KUNIT_EXPECT_EQ_MSG(test, csr.count, facts->count, "%s", facts->name);
		KUNIT_EXPECT_EQ(test, !!(csr.properties & NEURON_TPB_CSR_RESET_ASSUMED),
				f->gen->sunda || facts->offset >= 0x8000);
	}
	KUNIT_EXPECT_EQ(test, hweight64(seen), info.csrs);
	EXPECT_REFUSED(f, CALL(f, CSR_DESCRIBE, ARG(csr_describe, .csr = info.csrs)), EINVAL,
		       INDEX);
}

static void all_84_or_88_fields_have_their_names_and_bits(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_csr_describe csr;
	u32 total = 0;

	for (u32 i = 0; i < register_count(f); i++) {
		const struct register_facts *facts = describe(f, i, &csr);

		for (u32 n = 0; n < csr.field_count; n++) {
			struct neuron_tpb_csr_field field;
			char text[64];

			from_user(f, &field, csr.fields + n * sizeof(field), sizeof(field));
			KUNIT_EXPECT_EQ(test, field.mask,
					GENMASK(__fls(field.mask), __ffs(field.mask)));
			snprintf(text, sizeof(text), "%s:%lu:%lu", field.name, __fls(field.mask),
				 __ffs(field.mask));
			KUNIT_EXPECT_STREQ(test, text, facts->fields[n]);
		}
		total += csr.field_count;
	}
	KUNIT_EXPECT_EQ(test, total, f->gen->mariana ? 88 : 84);
}

static void each_register_holds_its_address(struct kunit *test, u64 offset)
{
	reg_set(offset, offset);
}

static void check_read(struct fixture *f, u32 engine, u32 number,
		       const struct register_facts *facts)
{
	struct neuron_tpb_csr_read read = { .engine = engine,
					    .csr = number,
					    .count = facts->count };
	u64 reads = recorder_reads();
	u32 values[64] = {};

	read.values = to_user(f, values, sizeof(values));
	if (facts->offset >= 0x8000) {
		EXPECT_REFUSED(f, CALL(f, CSR_READ, &read), EINVAL, INDEX);
		KUNIT_EXPECT_EQ(f->test, recorder_reads(), reads);
		return;
	}

	EXPECT_DONE(f, CALL(f, CSR_READ, &read));
	from_user(f, values, read.values, sizeof(values));
	for (u32 i = 0; i < facts->count; i++)
		KUNIT_EXPECT_EQ_MSG(f->test, values[i],
				    regs_of(f, engine) + facts->offset + i * facts->stride, "%s",
				    facts->name);
	read.first = 1;
	EXPECT_REFUSED(f, CALL(f, CSR_READ, &read), EINVAL, RANGE);
	KUNIT_EXPECT_EQ(f->test, recorder_reads() - reads, facts->count);
}

static void reading_touches_only_the_register_and_never_an_atomic(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_csr_describe csr;

	f->hooks.read = each_register_holds_its_address;
	for (u32 i = 0; i < register_count(f); i++)
		for (u32 engine = 0; engine < ENGINES; engine++)
			check_read(f, engine, i, describe(f, i, &csr));
	EXPECT_NO_WRITES();
}

static struct kunit_case csr_cases[] = {
	ON_ALL(each_register_is_listed_once_with_its_reset_value),
	AFTER_SUNDA(all_84_or_88_fields_have_their_names_and_bits),
	ON_ALL(reading_touches_only_the_register_and_never_an_atomic),
	{},
};

FIXTURE_SUITE(csr, csr_cases);
