// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in for Q7 firmware: runs the operations in its DRAM, each access by the real path. */
#include "../firmware/standin.h"
#include "chip.h"

#define Q7_SPROT	    0
#define BURST_SIZE	    256u
#define MOVABLE_WINDOW_MASK 0xffff000000ULL
#define SCRATCH_WINDOW	    (REACH_SUNDA_TPB_WINDOW + 1)

/* A Q7 during one operation. */
struct turn {
	struct tpb *tpb;
	struct q7 *q7;
	unsigned int core;
	uint32_t next; /* operation */
	enum standin_q7_status status;
};

static void set_status(struct tpb *tpb, unsigned int core, enum standin_q7_status status)
{
	tpb->q7[core].running = status == Q7_RUNNING;
	tpb->q7[core].dram->status = status;
	if (!is_sunda(tpb))
		AT(tpb->engine[POOL].reg, Q7_RUN_STATE(core)) = status;
}

static void follow(struct turn *turn, uint32_t pointer, enum reach_access access,
		   struct reach_path *path)
{
	reach_follow_pointer(&turn->tpb->reach, turn->core, pointer, access, path);
	if (pointer % 4 || turn->status != Q7_RUNNING)
		*path = (struct reach_path){ .wall = REACH_WALL_MPU };
	if (path->wall == REACH_WALL_MPU)
		turn->status = Q7_MPU_FAULT;
}

static bool arrives(struct turn *turn, const struct reach_path *path, unsigned int words)
{
	if (path->on_fabric)
		remapper_account(turn->tpb, Q7_SPROT, path->access, path->wall, words);
	return path->wall == REACH_LANDS;
}

static uint32_t load(struct turn *turn, uint32_t pointer)
{
	struct reach_path path;

	follow(turn, pointer, REACH_READ, &path);
	return arrives(turn, &path, 1) ? fabric_read(turn->tpb->chip, &path.place) : NO_ANSWER;
}

static void store(struct turn *turn, uint32_t pointer, uint32_t value)
{
	struct reach_path path;

	follow(turn, pointer, REACH_WRITE, &path);
	if (arrives(turn, &path, 1))
		fabric_write(turn->tpb->chip, &path.place, value);
}

static void store_pair(struct turn *turn, uint32_t pointer, uint64_t value)
{
	store(turn, pointer + 4, value >> 32);
	store(turn, pointer, value);
}

static void point_window(struct turn *turn, uint32_t index, uint32_t pointer, uint64_t soc)
{
	uint32_t registers = reach_registers_pointer(turn->tpb->reach.arch);
	uint32_t window = registers + WINDOW(index);

	if (index >= (is_sunda(turn->tpb) ? REACH_SUNDA_WINDOWS : REACH_WINDOWS)) {
		turn->status = Q7_BAD_OP;
	} else if (is_sunda(turn->tpb)) {
		store_pair(turn, registers + SUNDA_WINDOW(index), soc);
	} else {
		store(turn, window, 0);
		store_pair(turn, window + WINDOW_MASK, MOVABLE_WINDOW_MASK);
		store_pair(turn, window + WINDOW_MATCH, pointer);
		store_pair(turn, window + WINDOW_REPLACE, soc);
		store(turn, window, WINDOW_VALID | WINDOW_Q7_ONLY);
	}
}

static uint32_t translate(struct turn *turn, uint64_t soc)
{
	struct tpb *tpb = turn->tpb;
	struct reach_translation result = reach_translate(&tpb->tlb, tpb->reach.arch, soc);

	if (result.miss)
		point_window(turn, result.window, result.base, result.tag);
	return result.pointer;
}

static uint32_t semaphore_pointer(struct turn *turn, uint32_t view, uint8_t index)
{
	const struct reach_core *own = &turn->tpb->reach;

	return translate(turn,
			 reach_tpb_address(own->arch, own->tpb, EVT_SEM_BASE) + view + 4 * index);
}

/* The plain memory behind @size bytes at @pointer, if one path leads to all of them. */
static uint32_t *find_burst(struct turn *turn, uint32_t pointer, uint32_t size,
			    enum reach_access access, struct reach_path *path)
{
	struct chip *chip = turn->tpb->chip;
	struct reach_path last;
	uint32_t *memory;

	follow(turn, pointer, access, path);
	reach_follow_pointer(&turn->tpb->reach, turn->core, pointer + size - 4, access, &last);
	if (path->wall != REACH_LANDS || last.wall != REACH_LANDS)
		return NULL;
	memory = fabric_memory(chip, &path->place);
	return memory && fabric_memory(chip, &last.place) == &AT(memory, size - 4) ? memory : NULL;
}

/* One burst of a copy, fill or search, or one word of it where the target is not memory. */
static uint32_t move_burst(struct turn *turn, uint8_t code, uint32_t pointer, uint32_t operand,
			   uint32_t size, uint64_t *found)
{
	enum reach_access access = code == Q7_SEARCH ? REACH_READ : REACH_WRITE;
	struct reach_path path, source_path;
	uint32_t *memory = find_burst(turn, pointer, size, access, &path);
	uint32_t *source = NULL;

	if (code == Q7_COPY)
		source = find_burst(turn, operand, size, REACH_READ, &source_path);
	if (!memory || (code == Q7_COPY && !source)) {
		if (code == Q7_SEARCH)
			*found += load(turn, pointer) == operand;
		else
			store(turn, pointer, code == Q7_COPY ? load(turn, operand) : operand);
		return 4;
	}
	arrives(turn, &path, size / 4);
	if (source)
		arrives(turn, &source_path, size / 4);
	for (uint32_t i = 0; i < size / 4; i++) {
		if (code == Q7_SEARCH)
			*found += memory[i] == operand;
		else
			memory[i] = source ? source[i] : operand;
	}
	return size;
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
		q7->progress += move_burst(turn, op->code, a + q7->progress,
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
		*d = load(turn, a);
		break;
	case Q7_STORE:
		store(turn, a, b);
		break;
	case Q7_TRANSLATE:
		*d = translate(turn, a);
		break;
	case Q7_LOAD_SOC:
		*d = load(turn, translate(turn, a));
		break;
	case Q7_STORE_SOC:
		store(turn, translate(turn, a), b);
		break;
	case Q7_COPY:
	case Q7_FILL:
	case Q7_SEARCH:
		move(turn, op, a, b, d);
		break;
	case Q7_POST:
		store(turn, semaphore_pointer(turn, EVT_SEM_ADD, a), b);
		break;
	case Q7_WAIT:
		if (load(turn, semaphore_pointer(turn, EVT_SEM_READ, a)) >= b)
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
		point_window(turn, op->n, a, b);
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
		point_window(&turn, REACH_SUNDA_TPB_WINDOW, 0, dram->reg[Q7_SBUF]);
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
