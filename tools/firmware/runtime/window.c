// SPDX-License-Identifier: MIT
/*
 * The windows. An engine's processors share them and have no lock, so each window either belongs
 * to one processor, or gets the same values from all and is never made invalid.
 */
#include "chip.h"

#define MIB	0x100000u
#define EVT_SEM 0x2700000

/* Registers, as offsets in words */
#define SUNDA_MEM_WINDOW(k) ((0x200 + 8 * (k)) / 4)
#define SUNDA_TPB_WINDOW(k) ((0x300 + 8 * (k)) / 4)
#define WINDOW(index)	    ((0x2000 + 0x1c * (index)) / 4)
#define WINDOW_MASK	    1
#define WINDOW_MATCH	    3
#define WINDOW_REPLACE	    5

#define WINDOW_VALID	  0x1
#define WINDOW_FOR_NX	  0x2
#define WINDOW_FOR_Q7(q7) (0xc | (q7) << 4)

#define SUNDA_MEM_AT(k) (0x04000000 + 16 * MIB * (k))
#define SUNDA_TPB_AT(k) (0x80000000 + 64 * MIB * (k))

enum {
	NX_INDEX = NTPB_FW_WINDOW_FIRST,
	SBUF_INDEX,
	EVT_SEM_INDEX,
	Q7_INDEX
};

#define OWN_SIZE   (256 * MIB)
#define SBUF_SIZE  (32 * MIB)
#define OWN_AT	   NTPB_FW_WINDOW_START
#define SBUF_AT	   (OWN_AT + OWN_SIZE)
#define EVT_SEM_AT (SBUF_AT + SBUF_SIZE)

static bool is_sunda(void)
{
	return __ntpb_control.generation == NTPB_FW_SUNDA;
}

/* Stores through the old setting must have left, and the new one must hold before the next. */
static void write_pair(volatile uint32_t *pair, uint64_t value)
{
	ntpb_barrier();
	pair[1] = value >> 32;
	pair[0] = value;
	ntpb_barrier();
}

static void open_window(unsigned int index, uint32_t at, uint32_t size, uint64_t target,
			uint32_t requester)
{
	volatile uint32_t *window = __ntpb_chip.registers + WINDOW(index);

	write_pair(window + WINDOW_MASK, (1ULL << 40) - size);
	write_pair(window + WINDOW_MATCH, at);
	write_pair(window + WINDOW_REPLACE, target);
	*window = WINDOW_VALID | requester;
	ntpb_barrier();
}

static char *open_sunda_core(void)
{
	write_pair(__ntpb_chip.registers + SUNDA_TPB_WINDOW(0), __ntpb_chip.core);
	return (char *)SUNDA_TPB_AT(0);
}

void *ntpb_sbuf(void)
{
	static char *sbuf;

	if (sbuf)
		return sbuf;

	__ntpb_need_chip(CALLER);
	if (is_sunda()) {
		sbuf = open_sunda_core();
	} else {
		open_window(SBUF_INDEX, SBUF_AT, SBUF_SIZE, __ntpb_chip.core, 0);
		sbuf = (char *)SBUF_AT;
	}
	return sbuf;
}

volatile uint32_t *__ntpb_evt_sem(void)
{
	static void *evt_sem;

	if (evt_sem)
		return evt_sem;

	if (is_sunda()) {
		evt_sem = open_sunda_core() + EVT_SEM;
	} else {
		open_window(EVT_SEM_INDEX, EVT_SEM_AT, MIB,
			    __ntpb_chip.core + CONTROL_DISTANCE + EVT_SEM, 0);
		evt_sem = (void *)EVT_SEM_AT;
	}
	return evt_sem;
}

/* The window that this processor has to itself */
static struct {
	struct view view;
	volatile uint32_t *target_register;
	uint64_t target;
} own;

/* An engine's processors share this window, so moving one that the host set misdirects them. */
static void take_sunda_window(uint32_t at, uint32_t size, unsigned int offset, struct call caller)
{
	volatile uint32_t *pair = __ntpb_chip.registers + offset;

	if (((uint64_t)pair[1] << 32 | pair[0]) != __ntpb_chip.core)
		__ntpb_fail(NTPB_FW_CAUSE_WINDOW, caller, at);
	own.view = (struct view){ (char *)at, size };
	own.target_register = pair;
}

static void take_own_window(struct call caller)
{
	bool nx = __ntpb_control.role == NTPB_FW_ROLE_NX;
	unsigned int q7 = nx ? 0 : ntpb_q7();
	unsigned int index = nx ? NX_INDEX : Q7_INDEX + q7;

	if (!is_sunda()) {
		own.view = (struct view){ (char *)OWN_AT, OWN_SIZE };
		own.target_register = __ntpb_chip.registers + WINDOW(index) + WINDOW_REPLACE;
		open_window(index, OWN_AT, OWN_SIZE, __ntpb_chip.core,
			    nx ? WINDOW_FOR_NX : WINDOW_FOR_Q7(q7));
	} else if (nx) {
		take_sunda_window(SUNDA_TPB_AT(1), 64 * MIB, SUNDA_TPB_WINDOW(1), caller);
	} else {
		take_sunda_window(SUNDA_MEM_AT(q7), 16 * MIB, SUNDA_MEM_WINDOW(q7), caller);
	}
	own.target = UINT64_MAX;
}

/* Points that window at @address. Returns where it is seen, and how much follows. */
struct view __ntpb_view(uint64_t address, struct call caller)
{
	uint32_t offset;

	if (!own.target_register)
		take_own_window(caller);

	offset = address & (own.view.size - 1);
	if (own.target != address - offset) {
		own.target = address - offset;
		write_pair(own.target_register, own.target);
	}
	return (struct view){ own.view.start + offset, own.view.size - offset };
}

/* For when the host may have set the window. The next use finds out, unless it is unchanged. */
void __ntpb_doubt_view(void)
{
	volatile uint32_t *pair = own.target_register;

	if (pair && (!is_sunda() || ((uint64_t)pair[1] << 32 | pair[0]) != own.target))
		own.target_register = NULL;
}

bool __ntpb_in_view(const void *pointer)
{
	return (uintptr_t)pointer - (uintptr_t)own.view.start < own.view.size;
}
