// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "copy.h"
#include "program.h"
#include "tour.h"

/* More than the driver keeps on its stack */
#define BATCH_OPS 100
/* Its pieces cross pages. */
#define COPY_SIZE (10 * KIB)
/* Far from where programs start */
#define SBUF_SPOT (4 * MIB)

/* All calls that give or take a buffer or a registration have its index first. */
#define INDEX(arg)  (((struct neuron_tpb_handle *)(arg))->index)
#define DMABUF(arg) (((struct neuron_tpb_hbm_share *)(arg))->fd)

static struct step *add_step(struct tour *tour, const char *name, unsigned long request,
			     const void *arg, size_t size)
{
	struct step *step = &tour->steps[tour->count++];

	MUST(tour->count <= ARRAY_SIZE(tour->steps) && size <= sizeof(step->arg));
	step->name = name;
	step->request = request;
	memcpy(&step->arg, arg, size);
	step->arg.hdr.size = size;
	return step;
}

#define ADD(tour, name, type, ...)                                                           \
	add_step(tour, #name, NEURON_TPB_##name, &(struct neuron_tpb_##type){ __VA_ARGS__ }, \
		 sizeof(struct neuron_tpb_##type))

static void note_buffer(struct step *step, void *buffer, size_t size)
{
	step->buffer = buffer;
	step->buffer_size = size;
	while (step->arg.quads[step->buffer_quad] != address_of(buffer))
		MUST(++step->buffer_quad < ARRAY_SIZE(step->arg.quads));
}

#define NAME_SET(step, type, name) strcpy(((struct neuron_tpb_##type *)&(step)->arg)->set, name)

static void add_queries(struct tour *tour, const struct core *core)
{
	struct neuron_tpb_csr_field *fields = zalloc(NEURON_TPB_MAX_CSR_FIELDS * sizeof(*fields));
	struct neuron_tpb_csr_describe first = {};
	u32 *values = zalloc(64);

	DO(CALL(core, CSR_DESCRIBE, &first));
	ADD(tour, GET_INFO, info);
	note_buffer(ADD(tour, CSR_DESCRIBE, csr_describe, .fields = address_of(fields)), fields,
		    first.field_count * sizeof(*fields));
	note_buffer(ADD(tour, CSR_READ, csr_read, .count = 1, .values = address_of(values)), values,
		    sizeof(*values));
	ADD(tour, RING_SETUP, ring_setup);
	ADD(tour, RING_ADVANCE, ring_advance);
}

static void add_reach(struct tour *tour, const struct core *core)
{
	struct neuron_tpb_window *window = zalloc(sizeof(*window));

	*window = (struct neuron_tpb_window){ .index = BIG_WINDOW,
					      .size_mib = SLOT_SIZE / MIB,
					      .at = BIG_WINDOW_AT,
					      .target = core->info.sbuf_addr };
	note_buffer(ADD(tour, WINDOW_SET, window_set, .engine = POOL, .count = 1,
			.windows = address_of(window)),
		    window, sizeof(*window));
	ADD(tour, HBM_ALLOC, hbm, .size = MIB);
	ADD(tour, HBM_QUERY, hbm);
	ADD(tour, FENCE_SET, fence_set, .state = NEURON_TPB_FENCE_ON);
	ADD(tour, FENCE_GET, fence_get);
	if (!(core->info.features & NEURON_TPB_FEATURE_FREE_WINDOWS))
		ADD(tour, WINDOW_PLACE, window_place, .index = BIG_WINDOW);
}

static void add_semaphores(struct tour *tour)
{
	struct neuron_tpb_sem_op *ops = zalloc(BATCH_OPS * sizeof(*ops));

	ops[0] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_INC, 101, 1 };
	ADD(tour, SEM, sem, .op = { NEURON_TPB_SEM_SET, 100, 7 });
	note_buffer(ADD(tour, SEM_BATCH, sem_batch, .count = BATCH_OPS, .ops = address_of(ops)),
		    ops, BATCH_OPS * sizeof(*ops));
	ADD(tour, SEM_WAIT, sem_wait, .index = 100, .value = 7);
}

static void add_copy(struct tour *tour, u32 flags, const struct neuron_tpb_copy_op *ops, u32 count)
{
	void *kept = memcpy(zalloc(count * sizeof(*ops)), ops, count * sizeof(*ops));

	note_buffer(ADD(tour, COPY, copy, .hdr.flags = flags, .count = count,
			.ops = address_of(kept)),
		    kept, count * sizeof(*ops));
}

/* The first buffer and the first registration stay for the whole claim. */
static void add_copies(struct tour *tour)
{
	u8 *source = patterned_pages(2 * COPY_SIZE, 1), *target = patterned_pages(COPY_SIZE, 2);
	u32 *buffer = zalloc(sizeof(*buffer)), *registration = zalloc(sizeof(*registration));

	ADD(tour, HOST_REGISTER, host_register, .addr = address_of(source), .size = 2 * COPY_SIZE);
	add_copy(tour, 0,
		 OP_LIST(OP_BYTES(AT_HBM(0, 1), AT_USER(source), COPY_SIZE),
			 OP_BYTES(AT_SBUF(SBUF_SPOT), AT_HBM(0, 1), COPY_SIZE),
			 OP_FILL(AT_SBUF(SBUF_SPOT + COPY_SIZE), 0x11, 99),
			 OP_BYTES(AT_USER(target), AT_SBUF(SBUF_SPOT), COPY_SIZE),
			 OP_SEM_ADD(102, 1)));
	ADD(tour, HBM_ALLOC, hbm, .size = COPY_SIZE, .align = 4 * KIB)->gives = buffer;
	ADD(tour, HOST_REGISTER, host_register, .hdr.flags = NEURON_TPB_HOST_READ_ONLY,
	    .addr = address_of(source), .size = COPY_SIZE)
		->gives = registration;
	add_copy(tour, NEURON_TPB_COPY_QUEUE,
		 OP_LIST(OP_SEM_WAIT(102, 1), OP_BYTES(AT_HBM(0, 0), AT_HOST(0, 0), COPY_SIZE),
			 OP_BYTES(AT_HOST(0, COPY_SIZE), AT_HBM(0, 0), COPY_SIZE),
			 OP_BYTES(AT_USER(target), AT_HBM(0, 0), COPY_SIZE)));
	ADD(tour, COPY_WAIT, copy_wait, .timeout_ns = PATIENCE);
	ADD(tour, HBM_FREE, handle)->takes = buffer;
	ADD(tour, HOST_UNREGISTER, handle)->takes = registration;
}

static void add_loads(struct tour *tour, const struct core *core)
{
	struct blob iram = stock_blob(PE, NX_IRAM), cam = stock_blob(PE, CAM);
	const char *set = stock_set(core->chip);
	u32 *data = patterned_blob(64, 1).words;

	NAME_SET(ADD(tour, LOAD, load, .engine = PE), load, set);
	note_buffer(ADD(tour, LOAD, load, .hdr.flags = NEURON_TPB_FROM_MEMORY, .engine = PE,
			.blobs = { user_blob(iram), user_blob(stock_blob(PE, NX_DRAM)) }),
		    iram.words, iram.size);
	note_buffer(ADD(tour, MEM_WRITE, mem, .engine = PE, .offset = 0x800, .length = 64,
			.data = address_of(data)),
		    data, 64);
	note_buffer(ADD(tour, MEM_READ, mem, .engine = PE, .offset = 0x800, .length = 64,
			.data = address_of(data)),
		    data, 64);
	if (!(core->info.features & NEURON_TPB_FEATURE_CAM))
		return;

	NAME_SET(ADD(tour, CAM_LOAD, cam_load, .engine = PE), cam_load, set);
	note_buffer(ADD(tour, CAM_LOAD, cam_load, .hdr.flags = NEURON_TPB_FROM_MEMORY, .engine = PE,
			.cam = user_blob(cam), .table = user_blob(stock_blob(PE, TABLE))),
		    cam.words, cam.size);
}

static void add_registers(struct tour *tour, const struct core *core)
{
	u32 features = core->info.features;

	if (features & NEURON_TPB_FEATURE_REGISTERS) {
		ADD(tour, TENSOR_SET, tensor_set, .engine = DVE, .index = 3, .count = { 1, 2 });
		ADD(tour, LR_SET, lr_set, .engine = DVE, .index = 50, .value = 1);
		ADD(tour, CONFIG, config, .hdr.flags = NEURON_TPB_CONFIG_NX_INTERRUPTS,
		    .engine = POOL, .nx_interrupts = 1);
	}
	if (features & NEURON_TPB_FEATURE_BREAKPOINTS)
		ADD(tour, BREAK_SET, break_set, .engine = PE, .arm = NEURON_TPB_BREAK_ADDR0,
		    .addr = { core->info.sbuf_addr + INSN_SIZE });
	if (features & NEURON_TPB_FEATURE_ATOMICS)
		ADD(tour, ATOMIC, atomic, .hdr.flags = NEURON_TPB_ATOMIC_WRITE, .value = 1);
}

/* Zeroed SBUF is a program that ends at once. */
static void add_runs(struct tour *tour, const struct core *core)
{
	struct neuron_tpb_blob(*blobs)[PARTS] = zalloc(ENGINES * sizeof(*blobs));

	blobs[SP][NX_IRAM] = user_blob(stock_blob(SP, NX_IRAM));
	blobs[SP][NX_DRAM] = user_blob(stock_blob(SP, NX_DRAM));
	ADD(tour, RELEASE, release, .engine = PE);
	NAME_SET(ADD(tour, BRING_UP, bring_up, .engines = BIT(POOL)), bring_up,
		 stock_set(core->chip));
	note_buffer(ADD(tour, BRING_UP, bring_up, .hdr.flags = NEURON_TPB_FROM_MEMORY,
			.engines = BIT(SP), .blobs = address_of(blobs)),
		    blobs, ENGINES * sizeof(*blobs));
	if (core->info.features & NEURON_TPB_FEATURE_RUN_CONTROL) {
		ADD(tour, START, start, .hdr.flags = NEURON_TPB_START_AT, .engine = PE,
		    .addr = core->info.sbuf_addr);
		ADD(tour, HALT, halt, .engine = PE);
	} else {
		ADD(tour, START, start, .engine = PE);
	}
	ADD(tour, STATUS, status, .engine = PE);
}

/* The import lasts through the reset. */
static void add_sharing_and_reset(struct tour *tour, const struct core *core)
{
	u32 *import = zalloc(sizeof(*import));
	struct step *step;

	tour->lender = core_beside(core);
	tour->loan = zalloc(sizeof(*tour->loan));
	ADD(tour, HBM_EXPORT, hbm_share);
	step = ADD(tour, HBM_IMPORT, hbm_share);
	step->takes = tour->loan;
	step->gives = import;
	ADD(tour, RESET, reset);
	ADD(tour, HBM_FREE, handle)->takes = import;
}

struct tour *tour_of(const struct core *core)
{
	struct tour *tour = zalloc(sizeof(*tour));

	add_queries(tour, core);
	add_reach(tour, core);
	add_semaphores(tour);
	add_copies(tour);
	add_loads(tour, core);
	add_registers(tour, core);
	add_runs(tour, core);
	add_sharing_and_reset(tour, core);
	return tour;
}

void end_loan(const struct tour *tour)
{
	if (tour->lender->fd < 0)
		return;
	core_close(tour->lender);
	if (*tour->loan)
		MUST(!close(*tour->loan));
	*tour->loan = 0;
}

/* The buffer takes two entries of the importer's fence. */
bool lend_to_tour(const struct tour *tour)
{
	struct neuron_tpb_hbm_share share = {};
	struct core *lender = tour->lender;
	int outcome;

	end_loan(tour);
	lender->fd = open(core_node(lender), O_RDWR);
	if (lender->fd < 0) {
		MUST(errno == ENODEV || errno == ENOENT);
		return false;
	}
	outcome = TRY(lender, HBM_ALLOC, hbm, .size = 12 * KIB, .align = 4 * KIB) ?:
			  CALL(lender, HBM_EXPORT, &share);
	if (outcome == OUTCOME(ENODEV, 0))
		return false;
	DO(outcome);
	*tour->loan = share.fd;
	return true;
}

u64 calls_of(const struct tour *tour)
{
	u64 calls = 0;

	for_each_step(step, tour)
		calls |= 1ULL << _IOC_NR(step->request);
	return calls;
}

void give_handle(const struct step *step, union any_arg *arg)
{
	if (step->request == NEURON_TPB_HBM_IMPORT)
		DMABUF(arg) = *step->takes;
	else if (step->takes)
		INDEX(arg) = *step->takes;
}

int take_step_with(int fd, const struct step *step, union any_arg *arg, size_t size)
{
	int outcome;

	give_handle(step, arg);
	outcome = call_sized(fd, step->request, arg, size);
	if (step->gives && !outcome)
		*step->gives = INDEX(arg);
	if (step->request == NEURON_TPB_HBM_EXPORT && !outcome)
		MUST(!close(DMABUF(arg)));
	return outcome;
}

int take_step(int fd, const struct step *step)
{
	union any_arg arg = step->arg;

	return take_step_with(fd, step, &arg, arg.hdr.size);
}
