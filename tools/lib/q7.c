// SPDX-License-Identifier: MIT
/* Watching a Q7 that runs a kernel from neuron-tpb-cc: its state, its output and its end. */
#include <sys/param.h>

#include "image.h"

#define POOL	   NEURON_TPB_ENGINE_POOL
#define CHUNK_SIZE 4096

_Static_assert(NTPB_Q7_RUNNING == NTPB_FW_RUNNING, "states pass through");
_Static_assert(NTPB_Q7_EXITED == NTPB_FW_EXITED, "states pass through");
_Static_assert(NTPB_Q7_FAULTED == NTPB_FW_FAULTED, "states pass through");

static const struct {
	uint32_t cause;
	const char *text;
} causes[] = {
	{ 0x064, "stack overflow" },
	{ 0x101, "illegal instruction" },
	{ 0x102, "unaligned load or store" },
	{ 0x103, "bad address" },
	{ 0x113, "bus data error" },
	{ 0x122, "bad access to local memory" },
	{ 0x123, "bus time-out" },
	{ 0x201, "unknown instruction" },
	{ 0x314, "trap (break instruction)" },
	{ 0x322, "narrow load from IRAM" },
	{ NTPB_FW_CAUSE_ABORT, "abort" },
	{ NTPB_FW_CAUSE_ASSERT, "failed assertion" },
	{ NTPB_FW_CAUSE_DIVIDE, "division by zero" },
	{ NTPB_FW_CAUSE_NO_CHIP, "use of a chip whose generation or core it was not told" },
	{ NTPB_FW_CAUSE_ARGUMENT, "bad argument to a call of <neuron-tpb/device.h>" },
	{ NTPB_FW_CAUSE_NULL, "call through a null pointer" },
	{ NTPB_FW_CAUSE_WINDOW,
	  "SoC addresses need the window with this Q7's number; clear it, and use window 9" },
	{ NTPB_FW_CAUSE_BOUNDS, "access past the end of a buffer" },
	{ NTPB_FW_CAUSE_QUEUE, "overwritten queue of launches" },
};

const char *ntpb_q7_cause(uint32_t cause)
{
	for (size_t i = 0; i < ARRAY_SIZE(causes); i++)
		if (causes[i].cause == cause)
			return causes[i].text;
	return "unknown exception";
}

/* The driver reads upwards, so the state is no newer than the fields that go with it. */
int ntpb_q7_control(struct ntpb_core *core, unsigned int q7, struct ntpb_fw_control *control)
{
	int err = ntpb_mem_read(core, POOL, (int)ntpb_saturate(q7, NEURON_TPB_Q7S),
				NTPB_FW_CONTROL_OFFSET, control, sizeof(*control));

	return err   ?:
		       control->mark == NTPB_FW_MARK && control->version == NTPB_FW_VERSION &&
			       control->state <= NTPB_FW_FAULTED;
}

static void describe(const struct ntpb_fw_control *control, bool ours,
		     struct ntpb_q7_status *status)
{
	*status = (struct ntpb_q7_status){ .state = NTPB_Q7_FOREIGN };
	if (!ours)
		return;
	status->state = control->state;
	status->dropped = control->dropped;
	if (control->state == NTPB_FW_EXITED)
		status->exit_code = control->exit_code;
	if (control->state == NTPB_FW_FAULTED) {
		status->cause = control->cause;
		status->pc = control->pc;
		status->address = control->address;
		status->return_address = control->return_address;
		status->stack_pointer = control->stack_pointer;
	}
}

int ntpb_q7_get_status(struct ntpb_core *core, unsigned int q7, struct ntpb_q7_status *status)
{
	struct ntpb_fw_control control;
	int ours = ntpb_q7_control(core, q7, &control);

	if (ours < 0)
		return ours;
	describe(&control, ours, status);
	return 0;
}

int ntpb_q7_listen(struct ntpb_core *core, uint32_t q7_mask)
{
	uint32_t old;
	int err = ntpb_check_q7_mask(core, q7_mask) ?: ntpb_sem_get(core, NTPB_FW_SEM_READER, &old);

	return err   ?:
		       ntpb_sem_set(core, NTPB_FW_SEM_READER,
				    ((old & ~ALL_Q7S) + NTPB_FW_PULSE) | q7_mask);
}

/* A kernel can write over its control block, so nothing in it is trusted. */
static bool ring_is_sound(const struct ntpb_core *core, const struct ntpb_fw_control *control,
			  uint32_t taken)
{
	uint64_t offset = control->output - NTPB_FW_DRAM;

	return offset % WORD == 0 && control->output_size % WORD == 0 &&
	       offset + control->output_size <= core->info.part_size[NEURON_TPB_PART_Q7_DRAM] &&
	       control->written - taken <= control->output_size;
}

static int copy_output(struct ntpb_core *core, unsigned int q7,
		       const struct ntpb_fw_control *control, uint32_t from, char *text,
		       uint32_t size)
{
	while (size) {
		uint32_t at = from % control->output_size, skip = at % WORD;
		uint32_t length = MIN(MIN(size, control->output_size - at), CHUNK_SIZE - skip);
		char chunk[CHUNK_SIZE];
		int err = ntpb_mem_read(core, POOL, (int)q7,
					control->output - NTPB_FW_DRAM + at - skip, chunk,
					roundup(skip + length, WORD));

		if (err)
			return err;
		text = mempcpy(text, chunk + skip, length);
		from += length;
		size -= length;
	}
	return 0;
}

int ntpb_q7_read(struct ntpb_core *core, unsigned int q7, void *text, size_t size,
		 struct ntpb_q7_status *status)
{
	struct ntpb_fw_control control;
	int ours = ntpb_q7_control(core, q7, &control), err;
	uint32_t taken, count;

	if (ours < 0)
		return ours;
	if (status)
		describe(&control, ours, status);
	if (!ours || !control.written)
		return 0;

	err = ntpb_sem_get(core, NTPB_FW_SEM_TAKEN(q7), &taken);
	if (err)
		return err;
	if (!ring_is_sound(core, &control, taken))
		return ntpb_fail(EBADMSG,
				 "%s: cannot read the output of q7:%u: %s %u was overwritten",
				 core->name, q7, "its control block or semaphore",
				 NTPB_FW_SEM_TAKEN(q7));
	count = MIN(size, control.written - taken);
	if (count)
		err = copy_output(core, q7, &control, taken, text, count) ?:
			      ntpb_sem_set(core, NTPB_FW_SEM_TAKEN(q7), taken + count);
	return err ?: (int)count;
}

int ntpb_q7_wait(struct ntpb_core *core, uint32_t *seen, uint64_t timeout_ns)
{
	return ntpb_sem_wait(core, NTPB_FW_SEM_DOORBELL, *seen + 1, timeout_ns, seen);
}

int ntpb_q7_ended(const struct neuron_tpb_record *record, unsigned int *q7,
		  struct ntpb_q7_status *status)
{
	uint32_t value = record->hw.value, number = record->index - NTPB_FW_SEM_END(0);

	if (record->type != NEURON_TPB_RECORD_SEM || number >= NEURON_TPB_Q7S)
		return 0;
	if (value == NTPB_FW_END(NTPB_FW_EXITED, value))
		*status = (struct ntpb_q7_status){ NTPB_Q7_EXITED, .exit_code = (int16_t)value };
	else if (value == NTPB_FW_END(NTPB_FW_FAULTED, value))
		*status = (struct ntpb_q7_status){ NTPB_Q7_FAULTED, .cause = (uint16_t)value };
	else
		return 0;
	*q7 = number;
	return 1;
}
