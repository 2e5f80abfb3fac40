// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in for Q7 firmware: runs the operations in its DRAM. */
#include "q7bus.h"

#define BURST_SIZE     256u
#define SCRATCH_WINDOW (REACH_SUNDA_TPB_WINDOW + 1)

static void set_status(struct tpb *tpb, unsigned int core, enum standin_q7_status status)
{
	tpb->q7[core].running = status == Q7_RUNNING;
	tpb->q7[core].dram->status = status;
	if (!is_sunda(tpb))
		AT(tpb->engine[POOL].reg, Q7_RUN_STATE(core)) = status;
}

static uint32_t semaphore_pointer(struct turn *turn, uint32_t view, uint8_t index)
{
	const struct reach_core *own = &turn->tpb->reach;

	return q7_translate(turn, reach_tpb_address(own->arch, own->tpb, EVT_SEM_BASE) + view +
					  4 * index);
}

static void move(struct turn *turn, const struct standin_q7_op *op, uint32_t a, uint32_t b,
		 uint64_t *d)
{
	struct q7 *q7 = turn->q7;
	uint32_t left;

	if (op->n % 4 || q7->progress > op->n) {
		turn->status = Q7_BAD_OP;
		return;
	}
	if (!q7->progress)
		q7->found = 0;
	left = op->n - q7->progress;
	if (left)
		q7->progress += q7_move_burst(turn, op->code, a + q7->progress,
					      op->code == Q7_COPY ? b + q7->progress : b,
					      left < BURST_SIZE ? left : BURST_SIZE, &q7->found);
	if (q7->progress < op->n) {
		turn->next--;
		return;
	}
	q7->progress = 0;
	if (op->code == Q7_SEARCH)
		*d = q7->found;
}

static bool branches(uint8_t code, uint64_t a, uint64_t b, uint64_t *d)
{
	switch (code) {
	case Q7_JUMP_EQ:
		return a == b;
	case Q7_JUMP_NE:
		return a != b;
	case Q7_JUMP_LT:
		return a < b;
	default:
		return --*d;
	}
}

/* False if the operation has to wait. */
static bool execute(struct turn *turn, const struct standin_q7_op *op, uint64_t now_ns)
{
	uint64_t *reg = turn->q7->dram->reg;
	uint64_t a = reg[op->a % Q7_REGS] + op->x, b = reg[op->b % Q7_REGS] + op->y;
	uint64_t *d = &reg[op->d % Q7_REGS];

	switch (op->code) {
	case Q7_END:
		turn->status = Q7_DONE;
		break;
	case Q7_ADD:
		*d = a + b;
		break;
	case Q7_MUL:
		*d = a * b;
		break;
	case Q7_AND:
		*d = a & b;
		break;
	case Q7_LOAD:
		*d = q7_load(turn, a);
		break;
	case Q7_STORE:
		q7_store(turn, a, b);
		break;
	case Q7_TRANSLATE:
		*d = q7_translate(turn, a);
		break;
	case Q7_LOAD_SOC:
		*d = q7_load(turn, q7_translate(turn, a));
		break;
	case Q7_STORE_SOC:
		q7_store(turn, q7_translate(turn, a), b);
		break;
	case Q7_COPY:
	case Q7_FILL:
	case Q7_SEARCH:
		move(turn, op, a, b, d);
		break;
	case Q7_POST:
		q7_store(turn, semaphore_pointer(turn, EVT_SEM_ADD, a), b);
		break;
	case Q7_WAIT:
		if (q7_load(turn, semaphore_pointer(turn, EVT_SEM_READ, a)) >= b)
			break;
		turn->tpb->waiting = true;
		return false;
	case Q7_WAIT_START:
		if (!turn->q7->rung)
			return false;
		turn->q7->rung = false;
		break;
	case Q7_DELAY:
		turn->q7->resume_ns = a < NEVER - now_ns ? now_ns + a : NEVER;
		break;
	case Q7_WINDOW:
		q7_point_window(turn, op->n, a, b);
		break;
	case Q7_JUMP_EQ:
	case Q7_JUMP_NE:
	case Q7_JUMP_LT:
	case Q7_LOOP:
		if (branches(op->code, a, b, d))
			turn->next = op->n;
		break;
	default:
		turn->status = Q7_BAD_OP;
	}
	reg[Q7_ZERO] = 0;
	return true;
}

bool q7_step(struct tpb *tpb, unsigned int core, uint64_t now_ns)
{
	struct q7 *q7 = &tpb->q7[core];
	struct turn turn = { tpb, q7, core, 0, Q7_RUNNING };
	struct standin_q7_op op = { .code = Q7_CODES };
	uint32_t pc;

	if (!q7->running || q7->resume_ns > now_ns || tpb->notific.stalling ||
	    cores_hung(tpb, POOL))
		return false;
	/* The host can write DRAM at any time, so nothing in it is trusted or read twice. */
	pc = q7->dram->pc;
	if (pc <
	    (reach_q7_bank_size(tpb->reach.arch, REACH_Q7_DRAM) - sizeof(*q7->dram)) / sizeof(op))
		op = ((const struct standin_q7_op *)(q7->dram + 1))[pc];
	turn.next = pc + 1;
	if (!execute(&turn, &op, now_ns))
		return false;
	if (turn.status == Q7_RUNNING)
		q7->dram->pc = turn.next;
	else
		set_status(tpb, core, turn.status);
	return true;
}

/* False if no Q7 has firmware that would notice. */
bool q7_ring(struct tpb *tpb)
{
	bool heard = false;

	for (struct q7 *q7 = tpb->q7; q7 < tpb->q7 + REACH_Q7S; q7++) {
		q7->rung = q7->dram;
		heard |= q7->rung;
	}
	return heard;
}

static void boot(struct tpb *tpb, unsigned int core)
{
	const struct reach_core *own = &tpb->reach;
	struct standin_q7_header *dram = tpb->q7[core].dram;
	struct turn turn = { tpb, &tpb->q7[core], core, 0, Q7_RUNNING };

	dram->pc = 0;
	dram->reg[Q7_ZERO] = 0;
	dram->reg[Q7_GUARD] = layout_guard_address(&tpb->chip->layout, own->tpb);
	dram->reg[Q7_NEIGHBOUR] = reach_tpb_address(own->arch, own->tpb ^ 1, 0);
	dram->reg[Q7_EVT_SEM] = reach_tpb_address(own->arch, own->tpb, EVT_SEM_BASE);
	dram->reg[Q7_SBUF] = reach_tpb_address(own->arch, own->tpb, 0);
	dram->reg[Q7_PRID] = core;
	/* neuron_translate counts on this window, if the host has not set it. */
	if (is_sunda(tpb) && !own->sunda_window[REACH_SUNDA_TPB_WINDOW])
		q7_point_window(&turn, REACH_SUNDA_TPB_WINDOW, 0, dram->reg[Q7_SBUF]);
	set_status(tpb, core, Q7_RUNNING);
}

void q7_release(struct tpb *tpb, unsigned int core)
{
	unsigned int owner = ENGINES + core;
	struct q7 *q7 = &tpb->q7[core];

	if (!(tpb->released >> ENGINES))
		reach_tlb_init(&tpb->tlb, tpb->reach.arch, tpb->index,
			       tpb->reach.sunda_window[SCRATCH_WINDOW]);
	tpb->released |= 1u << owner;
	ram_check_loaded(tpb, BLOCK_IRAM, owner);
	ram_check_loaded(tpb, BLOCK_DRAM, owner);
	if (!cores_find_firmware(tpb, owner))
		return;
	q7->dram = (struct standin_q7_header *)ram_of(tpb, BLOCK_DRAM, owner);
	if (q7->dram->magic == STANDIN_Q7_MAGIC)
		boot(tpb, core);
	cores_wake(tpb);
}
