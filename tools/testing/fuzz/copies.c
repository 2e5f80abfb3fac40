// SPDX-License-Identifier: GPL-2.0-only
/* Keeping copies off the fuzzer's own memory, and their buffers, loans and waits alive */
#include <sys/mman.h>

#include "fuzz.h"

#define WRITABLE  (512 * KIB)
#define ARENA	  (WRITABLE + 64 * KIB)
#define GATE	  249
#define GATE_OPEN 1000

/* All user memory that a copy may name. Its end is read-only, and a closed page follows. */
static u8 *arena;

void prepare_copies(struct session *session, const struct core *claim)
{
	if (!arena) {
		arena = page_edge(ARENA) - ARENA;
		MUST(!mprotect(arena + WRITABLE, ARENA - WRITABLE, PROT_READ));
	}
	session->buffers = (struct handles){ { alloc_hbm(claim, MIB).index }, 1 };
	session->registrations = (struct handles){ { register_host(claim, arena, WRITABLE) }, 1 };
	session->neighbour = claim_neighbour(claim);
	session->dmabufs = (struct handles){
		{ export_hbm(session->neighbour, alloc_hbm(session->neighbour, MIB).index) },
		1
	};
}

/* An address that no process can have stays as it is. */
static u64 tame_address(const struct session *session, u64 address)
{
	if (address < 4 * KIB || address >> 47)
		return address;
	if (one_in(64))
		return address_of(session->sbuf) + SBUF_BUFFER;
	return address_of(arena) + address % (one_in(8) ? ARENA : WRITABLE / 2);
}

static void tame_index(const struct handles *handles, u32 *index)
{
	if (*index < ARRAY_SIZE(handles->latest))
		*index = load32(&handles->latest[*index]);
}

static void tame_place(const struct session *session, struct neuron_tpb_place *place)
{
	if (place->space == NEURON_TPB_SPACE_USER)
		place->offset = tame_address(session, place->offset);
	else if (place->space == NEURON_TPB_SPACE_HOST)
		tame_index(&session->registrations, &place->index);
	else if (place->space == NEURON_TPB_SPACE_HBM)
		tame_index(&session->buffers, &place->index);
}

static void tame_op(const struct session *session, struct neuron_tpb_copy_op *op)
{
	tame_place(session, &op->to);
	tame_place(session, &op->from);
	if (op->kind == NEURON_TPB_COPY_SEM_WAIT && op->semaphore < NEURON_TPB_SEMAPHORES) {
		op->semaphore = GATE;
		op->value %= GATE_OPEN;
	}
}

/* As after a signal. Chance would seldom find a place that is valid. */
static void resume_midway(struct neuron_tpb_copy *copy, const union payload *payload)
{
	if (copy->hdr.flags & NEURON_TPB_COPY_QUEUE || copy->count - 1 >= ARRAY_SIZE(payload->ops))
		return;
	copy->done = draw(copy->count);
	copy->done_bytes = draw_bits() % (payload->ops[copy->done].size ?: 1);
}

static void give_up(struct handles *handles, u32 *index)
{
	if (*index < ARRAY_SIZE(handles->latest))
		store32(&handles->vacant, *index);
	tame_index(handles, index);
}

void tame_copy_call(struct session *session, const struct step *step, union any_arg *arg,
		    union payload *payload)
{
	switch (step->request) {
	case NEURON_TPB_COPY:
		for (size_t i = 0; i < ARRAY_SIZE(payload->ops); i++)
			tame_op(session, &payload->ops[i]);
		if (one_in(4))
			resume_midway(AS(copy, arg), payload);
		break;
	case NEURON_TPB_HOST_REGISTER:
		AS(host_register, arg)->addr = tame_address(session, AS(host_register, arg)->addr);
		break;
	case NEURON_TPB_HBM_EXPORT:
		tame_index(&session->buffers, &AS(hbm_share, arg)->index);
		break;
	case NEURON_TPB_HBM_IMPORT:
		tame_index(&session->dmabufs, (u32 *)&AS(hbm_share, arg)->fd);
		break;
	case NEURON_TPB_HBM_FREE:
		give_up(&session->buffers, &AS(handle, arg)->index);
		break;
	case NEURON_TPB_HOST_UNREGISTER:
		give_up(&session->registrations, &AS(handle, arg)->index);
		break;
	}
}

static void add_handle(struct handles *handles, u32 index)
{
	u32 slot = __atomic_exchange_n(&handles->vacant, 1 + draw(ARRAY_SIZE(handles->latest) - 1),
				       __ATOMIC_RELAXED);

	store32(&handles->latest[slot], index);
}

void note_handle(struct session *session, unsigned long request, const union any_arg *reply)
{
	switch (request) {
	case NEURON_TPB_HBM_ALLOC:
	case NEURON_TPB_HBM_IMPORT:
		add_handle(&session->buffers, AS(handle, reply)->index);
		break;
	case NEURON_TPB_HOST_REGISTER:
		add_handle(&session->registrations, AS(handle, reply)->index);
		break;
	case NEURON_TPB_HBM_EXPORT:
		add_handle(&session->dmabufs, AS(hbm_share, reply)->fd);
		store32((u32 *)&session->exported, AS(hbm_share, reply)->fd);
		break;
	}
}

/* The neighbour writes to what the claim exports, until its fence is full. */
static void borrow(struct session *session)
{
	struct neuron_tpb_hbm_share share = {
		.fd = __atomic_exchange_n(&session->exported, 0, __ATOMIC_RELAXED),
	};

	if (!share.fd || CALL(session->neighbour, HBM_IMPORT, &share))
		return;
	COPY_LATER(session->neighbour, OP_FILL(AT_HBM(share.index, 0), 0x5e, share.size));
	if (!one_in(4))
		DO(free_hbm(session->neighbour, share.index));
}

/* If it ends first, then late, since a copy of a revoked buffer fails all later ones too. */
static void move_neighbour(struct session *session)
{
	long calls_left = __atomic_load_n(&session->calls_left, __ATOMIC_RELAXED);

	if (session->neighbour->fd < 0)
		return;
	borrow(session);
	if (session->neighbour_ends_first && calls_left < session->late_below / 4) {
		__atomic_fetch_add(&session->frees_begun, 1, __ATOMIC_SEQ_CST);
		core_close(session->neighbour);
	}
}

/* Take the pages from under the copies, and now and then hold up those that wait. */
void disturb_copies(struct session *session)
{
	struct neuron_tpb_sem gate = { .op = { NEURON_TPB_SEM_SET, GATE,
					       one_in(8) ? 0 : GATE_OPEN } };

	MUST(!madvise(arena + draw(WRITABLE / (4 * KIB)) * 4 * KIB, 64 * KIB, MADV_DONTNEED));
	call_sized(session->fds[OWNER], NEURON_TPB_SEM, &gate, sizeof(gate));
	move_neighbour(session);
}
