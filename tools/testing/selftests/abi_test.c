// SPDX-License-Identifier: GPL-2.0-only
/* Every call with arguments of the wrong size, in the wrong place or with stray bits */
#include <sys/ioctl.h>

#include "lib/copy.h"
#include "lib/fixture.h"
#include "lib/touch.h"
#include "lib/tour.h"

#define LONGEST 4096
#define FAULT	OUTCOME(EFAULT, 0)
#define POISON	0xa5

#define RESERVED(name, type) \
	[_IOC_NR(NEURON_TPB_##name)] = offsetof(struct neuron_tpb_##type, reserved)

static const u8 reserved_offsets[256] = {
	RESERVED(LOAD, load),
	RESERVED(CAM_LOAD, cam_load),
	RESERVED(BRING_UP, bring_up),
	RESERVED(SEM_BATCH, sem_batch),
	RESERVED(RING_ADVANCE, ring_advance),
	RESERVED(HALT, halt),
	RESERVED(LR_SET, lr_set),
	RESERVED(HBM_ALLOC, hbm),
	RESERVED(HBM_QUERY, hbm),
	RESERVED(FENCE_SET, fence_set),
	RESERVED(CSR_DESCRIBE, csr_describe),
	RESERVED(HBM_FREE, handle),
	RESERVED(HOST_REGISTER, host_register),
	RESERVED(HOST_UNREGISTER, handle),
};

static const struct tour *tour;
static u8 *edge;
static int kernel_log, fd;

static struct core *prepare(struct core *core)
{
	core = claim_quietly(core);
	tour = tour_of(core);
	edge = page_edge(2 * LONGEST);
	kernel_log = log_watch();
	fd = core->fd;
	return core;
}

/* A copy of the argument, cut or padded with zeros to @room bytes, that ends at the page's edge */
static void *at_edge(const struct step *step, size_t room)
{
	size_t size = step->arg.hdr.size;

	memset(edge - room, 0, room);
	return memcpy(edge - room, &step->arg, room < size ? room : size);
}

static void expect(const struct step *step, const char *what, int expected, int seen)
{
	if (seen != expected)
		fail("%s %s gave %d, not %d", step->name, what, seen, expected);
}

static int raw_outcome(unsigned long request, void *arg)
{
	return ioctl(fd, request, arg) ? OUTCOME(errno, 0) : 0;
}

static void try_wrong_sizes(const struct step *step)
{
	size_t size = step->arg.hdr.size;
	size_t first_size = size;
	u8 *arg;

	if (step->request == NEURON_TPB_CSR_DESCRIBE)
		first_size = offsetof(struct neuron_tpb_csr_describe, capacity);
	if (step->request == NEURON_TPB_SEM_WAIT)
		first_size = offsetof(struct neuron_tpb_sem_wait, spin_ns);
	if (step->request == NEURON_TPB_RING_ADVANCE)
		first_size = offsetof(struct neuron_tpb_ring_advance, spin_ns);
	if (step->request == NEURON_TPB_HBM_ALLOC || step->request == NEURON_TPB_HBM_QUERY)
		first_size = offsetof(struct neuron_tpb_hbm, align);
	for (size_t room = sizeof(u32); room < first_size; room += sizeof(u32)) {
		bool has_why = room >= sizeof(struct neuron_tpb_hdr);

		arg = at_edge(step, room);
		*(u32 *)arg = room;
		expect(step, "too short", OUTCOME(EINVAL, 0), raw_outcome(step->request, arg));
		MUST(!has_why ||
		     ((struct neuron_tpb_hdr *)arg)->why.reason == NEURON_TPB_WHY_STRUCT_SIZE);
	}

	arg = at_edge(step, LONGEST + 8);
	expect(step, "too long", OUTCOME(E2BIG, 0),
	       call_sized(fd, step->request, arg, LONGEST + 1));
	expect(step, "4 GiB long", OUTCOME(E2BIG, 0), call_sized(fd, step->request, arg, ~0U));
	arg[size] = 1;
	expect(step, "with a new field", OUTCOME(E2BIG, 0),
	       call_sized(fd, step->request, arg, size + 1));
	arg[size] = 0;
	arg[LONGEST - 1] = 1;
	expect(step, "with a last byte", OUTCOME(E2BIG, 0),
	       call_sized(fd, step->request, arg, LONGEST));
}

static void try_wrong_places(const struct step *step)
{
	size_t size = step->arg.hdr.size;

	expect(step, "at NULL", FAULT, raw_outcome(step->request, NULL));
	expect(step, "at the top", FAULT, raw_outcome(step->request, (void *)-4096L));
	expect(step, "with half a size", FAULT, raw_outcome(step->request, at_edge(step, 2)));
	expect(step, "a byte over", FAULT, raw_outcome(step->request, at_edge(step, size - 1)));
	expect(step, "with padding over the edge", FAULT,
	       call_sized(fd, step->request, at_edge(step, size + 8), size + 9));
}

static void try_stray_bits(const struct step *step)
{
	size_t reserved = reserved_offsets[_IOC_NR(step->request)];

	for (int bit = 0; bit < 32; bit++) {
		struct step changed = *step;

		changed.arg.words[reserved / 4] |= BIT(bit);
		if (reserved)
			expect(step, "with padding", REFUSAL(EINVAL, RESERVED),
			       take_step(fd, &changed));
		changed = *step;
		changed.arg.hdr.flags |= BIT(bit);
		if (bit >= 7)
			expect(step, "with a flag", REFUSAL(EINVAL, FLAGS),
			       take_step(fd, &changed));
	}
}

/* An address is 64 bits wide for a 32-bit caller too. */
static void try_wrong_buffers(const struct step *step)
{
	const u64 addresses[] = { address_of(edge), address_of(edge) - step->buffer_size + 1,
				  address_of(step->buffer) | 1ULL << 46 | 1ULL << 45,
				  0xffffffff81000000, -4ULL };
	struct step changed = *step;

	memcpy(edge - step->buffer_size + 1, step->buffer, step->buffer_size - 1);
	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
		changed.arg.quads[step->buffer_quad] = addresses[i];
		expect(step, format("with buffer %zu", i), FAULT, take_step(fd, &changed));
	}
}

CORE_FIXTURE(abi, prepare);
ON_EACH_GENERATION(abi);

TEST_F(abi, malformed_calls_are_refused_in_silence)
{
	u64 writes = model_writes(self->device);

	for_each_step(step, tour) {
		try_wrong_sizes(step);
		try_wrong_places(step);
		try_stray_bits(step);
		if (step->buffer_size)
			try_wrong_buffers(step);
		expect(step, "with a direction", OUTCOME(ENOTTY, 0),
		       raw_outcome(step->request | IOC_OUT, at_edge(step, LONGEST)));
		/* A read finds its buffer bad only after it has rung the DMA engine's doorbell. */
		if (step->request == NEURON_TPB_MEM_READ)
			writes = model_writes(self->device);
		expect(step, "as a count of writes", 0, model_writes(self->device) - writes);
	}
	EXPECT_STREQ("", log_next(kernel_log));
}

/* Those of a 32-bit caller must not be cut down to ones that it has. */
TEST_F(abi, memory_to_copy_must_be_the_callers_to_its_last_byte)
{
	const u64 good = address_of(edge) - LONGEST;
	const u64 ranges[][2] = {
		{ good + 1, LONGEST },
		{ address_of(zalloc(LONGEST)) | 1ULL << 46 | 1ULL << 45, LONGEST },
		{ good, 1ULL << 32 | LONGEST },
		{ good, -good },
		{ 0xffffffff81000000, LONGEST },
		{ -4ULL, 8 },
	};
	u32 hbm = alloc_hbm(self->core, MIB).index;

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		struct neuron_tpb_place user = PLACE(USER, 0, ranges[i][0]);
		u64 size = ranges[i][1];

		EXPECT_REFUSED(EFAULT, USER_MEMORY,
			       TRY(self->core, HOST_REGISTER, host_register, .addr = user.offset,
				   .size = size));
		EXPECT_REFUSED(EFAULT, USER_MEMORY,
			       COPY_NOW(self->core, OP_BYTES(user, AT_HBM(hbm, 0), size)));
		EXPECT_REFUSED(EFAULT, USER_MEMORY,
			       COPY_NOW(self->core, OP_BYTES(AT_HBM(hbm, 0), user, size)));
	}
	EXPECT_EQ(0, pinned_pages());
}

/* A refused call leaves its argument where the driver keeps the next one's. */
static void poison_kernel_stack(void)
{
	struct neuron_tpb_info info;

	memset(&info, POISON, sizeof(info));
	MUST(call_sized(fd, NEURON_TPB_GET_INFO, &info, sizeof(info)) == REFUSAL(EINVAL, FLAGS));
}

static bool is_innocent(const void *reply, size_t size)
{
	const u8 poison[] = { POISON, POISON, POISON };
	u64 quad;

	for (size_t at = 0; at + sizeof(quad) <= size; at += sizeof(quad)) {
		memcpy(&quad, reply + at, sizeof(quad));
		if (quad >> 48 == 0xffff && quad >> 32 != ~0U)
			return false;
	}
	return !memmem(reply, size, poison, sizeof(poison));
}

/* Argument and buffer each end at an edge. Every other call is a longer one from the future. */
static void take_tour_at_edges(int longer)
{
	u8 *buffer_edge = page_edge(2 * LONGEST);

	for_each_step(step, tour) {
		size_t size = (step - tour->steps) % 2 == longer ? LONGEST : step->arg.hdr.size;
		union any_arg *arg = at_edge(step, size);
		u8 *buffer = buffer_edge - step->buffer_size;

		if (step->buffer) {
			memcpy(buffer, step->buffer, step->buffer_size);
			arg->quads[step->buffer_quad] = address_of(buffer);
		}
		poison_kernel_stack();
		expect(step, "at an edge", 0, take_step_with(fd, step, arg, size));
		if (!is_innocent(arg, size) || !is_innocent(buffer, step->buffer_size))
			fail("%s gave the kernel's bytes away", step->name);
		MUST(first_nonzero((u32 *)(edge - size + step->arg.hdr.size),
				   size - step->arg.hdr.size) == size - step->arg.hdr.size);
	}
}

TEST_F(abi, exact_and_long_arguments_work_at_a_pages_edge)
{
	MUST(lend_to_tour(tour));
	take_tour_at_edges(0);
	take_tour_at_edges(1);
	EXPECT_STREQ("", log_next(kernel_log));
}

static bool is_padded(const char *name, size_t size)
{
	for (size_t i = strnlen(name, size); i < size; i++)
		if (name[i])
			return false;
	return !name[size - 1];
}

TEST_F(abi, replies_leave_no_output_byte_unwritten)
{
	struct neuron_tpb_status status;
	struct neuron_tpb_info info;

	memset(&info, POISON, sizeof(info));
	info.hdr.flags = 0;
	DO(CALL(self->core, GET_INFO, &info));
	EXPECT_EQ(0, memcmp(&info, &self->core->info, sizeof(info)));
	EXPECT_TRUE(is_padded(info.pci_name, sizeof(info.pci_name)));

	memset(&status, POISON, sizeof(status));
	status.hdr.flags = 0;
	status.engine = SP;
	status.timeout_ns = 0;
	DO(CALL(self->core, STATUS, &status));
	EXPECT_TRUE(is_innocent(&status, sizeof(status)));

	for (u32 csr = 0; csr < info.csrs; csr++) {
		struct neuron_tpb_csr_field fields[NEURON_TPB_MAX_CSR_FIELDS];
		struct neuron_tpb_csr_describe about = { .csr = csr, .fields = address_of(fields) };

		memset(fields, POISON, sizeof(fields));
		memset(about.bundle, POISON, sizeof(about.bundle));
		memset(about.name, POISON, sizeof(about.name));
		DO(CALL(self->core, CSR_DESCRIBE, &about));
		EXPECT_TRUE(is_padded(about.bundle, sizeof(about.bundle)));
		EXPECT_TRUE(is_padded(about.name, sizeof(about.name)));
		for (u32 i = 0; i < about.field_count; i++)
			EXPECT_TRUE(is_padded(fields[i].name, sizeof(fields[i].name)));
	}
}

TEST_F(abi, a_new_ring_holds_only_its_header)
{
	const struct ring *ring = ring_open(self->core, 0);
	size_t rest = ring->mmap_size - sizeof(*ring->shared);

	EXPECT_EQ(rest, first_nonzero((const u32 *)(ring->shared + 1), rest));
}

static bool gives_a_handle(const struct step *step)
{
	return step->gives || step->request == NEURON_TPB_HBM_EXPORT ||
	       (step->request == NEURON_TPB_COPY && step->arg.hdr.flags & NEURON_TPB_COPY_QUEUE);
}

/* The argument is read-only but for its first @writable bytes. */
static int call_read_only(const struct step *step, size_t writable)
{
	u8 *page = edge - getpagesize();
	union any_arg *arg = memcpy(page - writable, &step->arg, sizeof(*arg));
	int outcome;

	give_handle(step, arg);
	MUST(!mprotect(page, 1, PROT_READ));
	outcome = raw_outcome(step->request, arg);
	MUST(!mprotect(page, 1, PROT_READ | PROT_WRITE));
	return outcome;
}

static char *holdings(const struct core *core)
{
	int next_fd = dup(fd);

	close(next_fd);
	return format("%u %llu %d %d", get_info(core).hbm_buffers, pinned_pages(), next_fd,
		      copy_wait(core, 1, 0));
}

TEST_F(abi, a_call_that_could_not_reply_does_nothing)
{
	MUST(lend_to_tour(tour));
	for_each_step(step, tour) {
		if (gives_a_handle(step)) {
			const char *before = holdings(self->core);

			EXPECT_UNWRITTEN(FAULT, call_read_only(step, 0));
			EXPECT_UNWRITTEN(FAULT, call_read_only(step, sizeof(step->arg.hdr)));
			EXPECT_STREQ(before, holdings(self->core));
		}
		/* With a ring, the driver would write to the chip at any time. */
		if (step->request != NEURON_TPB_RING_SETUP &&
		    step->request != NEURON_TPB_RING_ADVANCE)
			DO(take_step(fd, step));
		if (step->request == NEURON_TPB_COPY)
			DO(copy_wait(self->core, 0, PATIENCE));
	}
}

GUEST_FIXTURE(tours);

TEST_F(tours, have_each_call_that_the_driver_knows)
{
	u64 calls = 0;

	for_each_device(device, self->devices) {
		const struct core *core = core_observe(core_at(device, 0));

		calls |= calls_of(tour_of(core));
		fd = core->fd;
	}
	for (u32 number = 0; number < 256; number++) {
		bool known = raw_outcome(NEURON_TPB_IOCTL(number), NULL) != OUTCOME(ENOTTY, 0);

		if (known != (number < 64 && calls >> number & 1))
			fail("call %#x is %s the tour", number, known ? "not in" : "only in");
	}
}

TEST_HARNESS_MAIN
