// SPDX-License-Identifier: GPL-2.0-only
/* A processor that executes its IRAM: joins the interpreter to the bus and to the schedule. */
#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "../base/complaint.h"
#include "../blocks/ram.h"
#include "bus.h"
#include "debugger.h"

/* A turn starts short, since a woken program often has little to do, and then doubles. */
#define FIRST_TURN_STEPS   64
#define LONGEST_TURN_STEPS 0x40000
#define BUS_NS_IN_TURN	   50000
#define TRIAL_STEPS	   512
#define PROGRESS_STEPS	   (8 * TRIAL_STEPS) /* a turn this long was no wait */

/* One instruction counts as 1 ns, both as the host's work and on a resting program's clock. */
#define WORK_OF_TURN_NS	    500
#define WORK_OF_ACCESS_NS   200
#define WORK_OF_SHORTCUT_NS 40

#define STORE_DELAY_STEPS 50000

/* Nothing tells of a change in plain memory, so a program that polls it is run now and then. */
#define LEAST_POLL_NS	50000
#define LONGEST_POLL_NS 10000000

/* Only the low three bits are known to be the Q7's number, except on Sunda. */
#define UNKNOWN_PRID_BITS 0x5a8

static struct processor *processor_of(struct xtensa *cpu)
{
	return (struct processor *)((char *)cpu - offsetof(struct processor, program.cpu));
}

static void complain(struct xtensa *cpu, bool is_crash, const char *text)
{
	struct processor *processor = processor_of(cpu);
	struct tpb *tpb = processor->tpb;
	const struct chip_knobs *knobs = &tpb->chip->knobs;

	debugger_notice_complaint(processor, text);
	if (knobs->lenient_programs || (is_crash && knobs->expect_crashes))
		return;
	chip_complain(tpb->chip, "TPB %u %s%s at pc 0x%x: %s", tpb->index,
		      layout_owner_name(processor->owner), is_nx(processor) ? " NX" : "", cpu->pc,
		      text);
}

static enum xtensa_cause begin_access(struct xtensa *cpu, uint32_t pointer, unsigned int size,
				      enum soc_access direction, struct bus_route *route)
{
	const char *what = direction == SOC_READ ? "load" : "store";
	struct processor *processor = processor_of(cpu);

	bus_find(processor, pointer, size, direction, route);
	processor->program.bus_ns += route->by_shortcut ? WORK_OF_SHORTCUT_NS : WORK_OF_ACCESS_NS;
	if (route->target == BUS_NO_WINDOW) {
		xtensa_complain(cpu, true, "a %s at 0x%x hits no memory and no window", what,
				pointer);
		return XTENSA_BUS_ADDRESS;
	}
	if (route->target == BUS_NOTHING) {
		xtensa_complain(cpu, true, "a %s at 0x%x hits no memory at SoC address 0x%" PRIx64,
				what, pointer, route->access.address);
		return XTENSA_BUS_ADDRESS;
	}
	if (route->target > BUS_MEMORY && size != 4)
		xtensa_complain(cpu, false,
				"a %s of %u bytes at 0x%x; registers and EVT_SEM take only 32 bits",
				what, size, pointer);
	return XTENSA_NO_FAULT;
}

static void end_access(struct processor *processor)
{
	if (processor->program.bus_ns >= BUS_NS_IN_TURN || processor->tpb->notific.stalling)
		processor->program.cpu.stop = XTENSA_YIELDED;
}

static enum xtensa_cause load(struct xtensa *cpu, uint32_t pointer, unsigned int size,
			      uint32_t *value)
{
	struct processor *processor = processor_of(cpu);
	struct bus_route route;
	enum xtensa_cause cause = begin_access(cpu, pointer, size, SOC_READ, &route);

	if (cause)
		return cause;
	if (buffer_overlaps(processor, &route.access))
		buffer_drain(processor);
	*value = bus_read(processor, &route);
	end_access(processor);
	return XTENSA_NO_FAULT;
}

static enum xtensa_cause store(struct xtensa *cpu, uint32_t pointer, unsigned int size,
			       uint32_t value)
{
	struct processor *processor = processor_of(cpu);
	struct bus_route route;
	enum xtensa_cause cause = begin_access(cpu, pointer, size, SOC_WRITE, &route);
	bool to_evt_sem = route.target == BUS_OWN_EVT_SEM || route.target == BUS_OTHER_EVT_SEM;

	if (cause)
		return cause;
	if (to_evt_sem && buffer_holds_data(processor))
		xtensa_complain(cpu, false, "a semaphore update may overtake earlier stores");
	route.access.value = value;
	buffer_add(processor, &(struct held_store){ route.access, to_evt_sem, cpu->steps });
	processor->program.stored = true;
	end_access(processor);
	return XTENSA_NO_FAULT;
}

static void barrier(struct xtensa *cpu)
{
	buffer_drain(processor_of(cpu));
	end_access(processor_of(cpu));
}

static const struct xtensa_bus chip_bus = { load, store, barrier, complain };

static void boot(struct processor *processor)
{
	struct tpb *tpb = processor->tpb;
	const struct layout *layout = &tpb->chip->layout;
	unsigned int owner = processor->owner;
	struct xtensa_config config = {
		.bus = &chip_bus,
		.iram = (uint8_t *)ram_of(tpb, BLOCK_IRAM, owner),
		.dram = (uint8_t *)ram_of(tpb, BLOCK_DRAM, owner),
		.iram_size = layout_find(layout, BLOCK_IRAM, owner)->size,
		.dram_size = layout_find(layout, BLOCK_DRAM, owner)->size,
		.is_nx = is_nx(processor),
		.prid = UNKNOWN_PRID_BITS,
	};
	int err;

	if (!config.is_nx)
		config.prid = (is_sunda(tpb) ? 0 : UNKNOWN_PRID_BITS) | (owner - ENGINES);
	processor->program = (struct program){
		.turn_steps = FIRST_TURN_STEPS,
		.resting_since_ns = NEVER,
		.waiting_since_ns = NEVER,
	};
	err = xtensa_init(&processor->program.cpu, &config);
	if (err) {
		chip_complain(tpb->chip, "the model cannot run a program: %s", strerror(-err));
		processor->ops = NULL;
		return;
	}
	debugger_notice_release(processor);
}

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* Returns when to look again, if nothing wakes it. */
static uint64_t rest(struct processor *processor, const struct poll *poll, uint64_t now_ns)
{
	struct program *program = &processor->program;
	uint64_t rest_ns = poll->clock_ns;

	program->turn_steps = FIRST_TURN_STEPS;
	program->resting_since_ns = now_ns;
	program->waiting_since_ns = least(program->waiting_since_ns, now_ns);
	if (poll->for_evt_sem)
		processor->tpb->schedule.watches_evt_sem = true;
	if (poll->for_memory)
		rest_ns = least(rest_ns,
				least(LEAST_POLL_NS + (now_ns - program->waiting_since_ns) / 4,
				      LONGEST_POLL_NS));
	if (processor->buffer.count)
		rest_ns = least(rest_ns, STORE_DELAY_STEPS);
	return rest_ns == NEVER ? NEVER : now_ns + rest_ns;
}

static struct turn take_turn(struct processor *processor, uint64_t now_ns)
{
	struct program *program = &processor->program;
	struct poll poll = { .waits = true, .clock_ns = NEVER };
	struct xtensa *cpu = &program->cpu;
	struct turn turn = { WORK_OF_TURN_NS, now_ns };
	enum xtensa_stop stop;
	uint64_t steps;

	if (processor->tpb->notific.stalling || debugger_holds(processor))
		return (struct turn){ 0, NEVER };
	/* CCOUNT advances as if the program had polled all through its rest. */
	if (program->resting_since_ns != NEVER)
		cpu->steps += now_ns - program->resting_since_ns;
	program->resting_since_ns = NEVER;
	buffer_drain_older(processor, STORE_DELAY_STEPS);

	program->bus_ns = 0;
	program->stored = false;
	steps = cpu->steps;
	stop = debugger_run(processor, program->turn_steps);
	steps = cpu->steps - steps;
	turn.work_ns += steps + program->bus_ns;
	if (program->stored || steps >= PROGRESS_STEPS)
		program->waiting_since_ns = NEVER;

	if (stop != XTENSA_SPINS)
		poll = poll_examine(processor, least(program->turn_steps, TRIAL_STEPS));
	if (poll.waits)
		turn.due_ns = rest(processor, &poll, now_ns);
	else
		program->turn_steps = least(2 * program->turn_steps, LONGEST_TURN_STEPS);
	return turn;
}

const struct processor_ops program_ops = { boot, take_turn };
