// SPDX-License-Identifier: GPL-2.0-only
/* The tracepoints, and the order of writes that they show */
#include "lib/fixture.h"

CORE_FIXTURE(trace, claim_quietly);
ON_EACH_GENERATION(trace);

/* Where the trace has a write to this offset of the core's slot */
static ssize_t find_write(const struct trace *trace, const char *event, const struct core *core,
			  u32 offset)
{
	return trace_find(trace, format("%s: tpb%d offset=0x%08x", event, core->device->number,
					core_offset(core, offset)));
}

/* A memory is written by the CPU or by DMA, depending on the blob's size. */
static ssize_t find_step(const struct trace *trace, bool memory, const struct core *core,
			 u32 offset)
{
	ssize_t at = find_write(trace, memory ? "tpb_write_block" : "tpb_write", core, offset);

	if (at >= 0 || !memory)
		return at;
	return trace_find(trace, format("tpb_copy: %s to=0x%llx ", core->name,
					soc_address(core->chip, core->number, offset)));
}

TEST_F(trace, shows_commands_register_accesses_records_and_states)
{
	const u32 sem = core_offset(self->core, EVT_SEM_OFFSET + 4 * 9);
	struct ring *ring = ring_open(self->core, 0);
	struct trace *trace =
		trace_start_all("tpb_read tpb_write tpb_command tpb_record tpb_state");
	const char *name = self->core->name;
	char *const expected[] = {
		access_line("tpb_write", self->device, sem + NEURON_TPB_EVT_SEM_SET, 0x77),
		access_line("tpb_read", self->device, sem + NEURON_TPB_EVT_SEM_GET, 0x77),
		format("tpb_command: %s nr=0x07 result=0 ", name),
		format("tpb_command: %s nr=0x04 result=%d reason=%d", name, -ENODATA,
		       NEURON_TPB_WHY_NO_FIRMWARE),
		format("tpb_record: %s type=%d index=9 ", name, NEURON_TPB_RECORD_SEM),
		format("tpb_state: %s state=%d", name, NEURON_TPB_STATE_CLAIMED),
	};

	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 9, 0x77));
	EXPECT_EQ(0x77, get_sem(self->core, 9));
	EXPECT_NE(0, release(self->core, PE));
	ring_next(ring);
	ring_unmap(ring);
	core_close(self->core);
	core_claim(self->core);
	trace_stop(trace);
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		if (trace_find(trace, expected[i]) < 0)
			fail("the trace lacks '%s'", expected[i]);
}

TEST_F(trace, shows_bring_up_in_the_documented_order)
{
	static const int order[] = { POOL, ACT, DVE, PE, SP };
	const struct core *core = self->core;
	const struct chip *chip = self->chip;
	const char *set = stock_set(chip);
	struct trace *trace = trace_start("tpb_write tpb_write_block tpb_copy");
	ssize_t previous = -1;

	DO(bring_up_set(core, 0, set, 0));
	trace_stop(trace);
	for (int i = 0; i < ENGINES; i++) {
		const int engine = order[i];
		const bool q7s = engine == POOL, cam = has_part(chip, engine, CAM);
		const u32 registers = registers_offset(chip, engine);
		const struct {
			bool taken;
			bool memory;
			u32 offset;
		} steps[] = {
			{ true, true, part_offset(chip, engine, NX_IRAM, 0) },
			{ true, true, part_offset(chip, engine, NX_DRAM, 0) },
			{ q7s, true, part_offset(chip, engine, Q7_DRAM, 0) },
			{ q7s, true, part_offset(chip, engine, Q7_IRAM, 0) },
			{ q7s, true, part_offset(chip, engine, Q7_IRAM, 7) },
			{ cam, true, part_offset(chip, engine, CAM, 0) },
			{ cam, true, part_offset(chip, engine, TABLE, 0) },
			{ cam, false, registers + 0x4000 },
			{ true, false, registers + (is_sunda(chip) ? 4 : 0) },
			{ q7s && !is_sunda(chip), false, registers + 0x3000 },
			{ true, false, part_offset(chip, engine, NX_DRAM, 0) },
		};

		for (size_t s = 0; s < ARRAY_SIZE(steps); s++) {
			ssize_t position = find_step(trace, steps[s].memory, core, steps[s].offset);

			if (!steps[s].taken)
				continue;
			if (position <= previous)
				fail("step %zu of %s is missing or early", s, engine_names[engine]);
			previous = position;
		}
	}
}

TEST_HARNESS_MAIN
