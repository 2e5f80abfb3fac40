// SPDX-License-Identifier: GPL-2.0-only
/* What copies and fills do to the bytes, and which memory they take. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "lib/chance.h"
#include "lib/copy.h"
#include "lib/fixture.h"

#define PAGE  (4 * KIB)
#define PITCH (SBUF_SIZE / 128)

CORE_FIXTURE(copy, core_claim);
ON_EACH_GENERATION(copy);
ON_DEVICE(copy, by_cpu, "sunda,dma-absent=on");

/* For what does not depend on the chip */
CORE_FIXTURE(memory, claim_quietly);
ON_EACH_GENERATION(memory);

/* Memory that operations may name, and what it ought to hold */
struct area {
	struct neuron_tpb_place start;
	const u32 *mapping; /* how the test sees it without a copy */
	u8 *expected;
};

#define AREA_SIZE (136 * KIB)

enum {
	HBM_A,
	HBM_B,
	SBUF_AREA,
	CHIP_AREAS,
	ORDINARY = CHIP_AREAS,
	REGISTERED,
	AREAS
};

static void set_up_areas(const struct core *core, struct area *areas)
{
	/* Across a boundary of 2 MiB, where the driver ends a step, and not on a page */
	u8 *pages = patterned_pages(4 * MIB, 0);
	u8 *memory = pages + 4 * MIB - address_of(pages + MIB) % (2 * MIB) - MIB - 70 * KIB - 12;
	u8 *expected = zalloc(AREA_SIZE);

	for (int i = HBM_A; i <= HBM_B; i++) {
		struct neuron_tpb_hbm hbm = alloc_hbm(core, AREA_SIZE);

		areas[i] = (struct area){ AT_HBM(hbm.index, 0),
					  core_map(core, hbm.mmap_offset, AREA_SIZE),
					  zalloc(AREA_SIZE) };
	}
	areas[SBUF_AREA] =
		(struct area){ AT_SBUF(5 * PITCH),
			       core_map(core, NEURON_TPB_MMAP_SBUF + 5 * PITCH, AREA_SIZE),
			       zalloc(AREA_SIZE) };

	/* The same memory under two names */
	memcpy(memory, patterned_pages(AREA_SIZE, 1), AREA_SIZE);
	memcpy(expected, memory, AREA_SIZE);
	areas[ORDINARY] = (struct area){ AT_USER(memory), (u32 *)memory, expected };
	areas[REGISTERED] = areas[ORDINARY];
	areas[REGISTERED].start = AT_HOST(register_host(core, memory, AREA_SIZE), 0);
}

/* Returns an operation of any kind, size and alignment, and notes its effect. */
static struct neuron_tpb_copy_op draw_op(const struct area *areas, bool small)
{
	u32 size = draw(draw(8) || small ? (draw(2) ? 9 : 5000) : AREA_SIZE / 2);
	u32 to_offset = draw(AREA_SIZE - size + 1), from_offset = draw(AREA_SIZE - size + 1);
	int to = draw(AREAS), from = draw(to < CHIP_AREAS ? AREAS : CHIP_AREAS);
	bool overlap = to == from && to_offset < from_offset + size &&
		       from_offset < to_offset + size;
	struct neuron_tpb_copy_op op = OP_BYTES(areas[to].start, areas[from].start, size);

	if (overlap || (to < CHIP_AREAS && !draw(6))) {
		op = OP_FILL(areas[to].start, draw(256), size);
		memset(areas[to].expected + to_offset, op.value, size);
	} else {
		op.from.offset += from_offset;
		memcpy(areas[to].expected + to_offset, areas[from].expected + from_offset, size);
	}
	op.to.offset += to_offset;
	return op;
}

static size_t first_difference(const struct area *area)
{
	const u32 *expected = (u32 *)area->expected;
	size_t word = 0;

	while (word < AREA_SIZE / 4 && load32(&area->mapping[word]) == expected[word])
		word++;
	return 4 * word;
}

TEST_F(copy, random_operations_act_as_if_one_after_the_other)
{
	bool by_cpu = strchr(variant->device, ',');
	struct neuron_tpb_copy_op ops[24];
	struct area areas[AREAS];

	set_up_areas(self->core, areas);
	for (int call = 0; call < 40; call++) {
		u32 count = 1 + draw(ARRAY_SIZE(ops));

		for (u32 i = 0; i < count; i++)
			ops[i] = draw_op(areas, by_cpu && call % 8);
		if (draw(2))
			queue_ops(self->core, 0, ops, count);
		else
			ASSERT_EQ(0, copy_ops(self->core, ops, count));
	}
	ASSERT_EQ(0, copy_wait(self->core, 0, PATIENCE));

	for (int i = 0; i < AREAS; i++)
		EXPECT_EQ(AREA_SIZE, first_difference(&areas[i]));
}

TEST_F(copy, an_addition_follows_the_data_and_a_wait_holds_it_back)
{
	struct neuron_tpb_hbm hbm = alloc_hbm(self->core, PAGE);
	u8 *in = patterned_pages(PAGE, 3), *out = patterned_pages(PAGE, 0);
	u64 ticket = COPY_LATER(self->core, OP_BYTES(AT_HBM(hbm.index, 0), AT_USER(in), PAGE),
				OP_SEM_ADD(7, 5), OP_SEM_WAIT(8, 1),
				OP_BYTES(AT_USER(out), AT_HBM(hbm.index, 0), PAGE),
				OP_SEM_ADD(7, -2), OP_SEM_WAIT(7, 3));
	u32 *words = core_map(self->core, hbm.mmap_offset, PAGE);

	ASSERT_EQ(0, await_sem(self->core, 7, 5));
	EXPECT_TRUE(has_pattern(words, PAGE, 3));
	EXPECT_EQ(OUTCOME(ETIMEDOUT, 0), copy_wait(self->core, ticket, 20 * MSEC));
	EXPECT_TRUE(has_pattern(out, PAGE, 0));

	fill32(words, PAGE, 0x5a5a5a5a);
	DO(sem_op(self->core, NEURON_TPB_SEM_INC, 8, 1));
	EXPECT_EQ(0, copy_wait(self->core, ticket, PATIENCE));
	EXPECT_EQ(0x5a, out[PAGE - 1]);
	EXPECT_EQ(3, get_sem(self->core, 7));
}

static u64 fdinfo_bytes(const struct core *core)
{
	static const char key[] = "neuron_tpb-bytes-copied:";
	const char *line = strstr(read_text(format("/proc/self/fdinfo/%d", core->fd)), key);

	MUST(line);
	return strtoull(line + strlen(key), NULL, 10);
}

TEST_F(memory, a_long_copy_goes_by_dma_and_is_counted)
{
	const u64 size = 35 * MIB, before = core_counter(self->core, "bytes_copied");
	u8 *in = patterned_pages(size, 1), *out = patterned_pages(size + PAGE, 0);
	u32 a = alloc_hbm(self->core, size + PAGE).index, b = alloc_hbm(self->core, size).index;
	u64 pins = pinned_pages();
	u64 moved = model_get(self->device, "dma-bytes");
	u32 host = register_host(self->core, out, size + PAGE);

	ASSERT_EQ(0, COPY_NOW(self->core, OP_BYTES(AT_HBM(a, 3), AT_USER(in), size),
			      OP_BYTES(AT_HBM(b, 0), AT_HBM(a, 3), size),
			      OP_BYTES(AT_HOST(host, 4), AT_HBM(b, 0), size)));
	DO(unregister_host(self->core, host));
	EXPECT_TRUE(has_pattern(out + 4, size, 1));
	EXPECT_LE(moved + 3 * size, model_get(self->device, "dma-bytes"));
	EXPECT_EQ(pins, pinned_pages());
	EXPECT_EQ(3 * size, fdinfo_bytes(self->core));
	EXPECT_EQ(before + 3 * size, core_counter(self->core, "bytes_copied"));
}

TEST_F(memory, one_call_scatters_and_gathers_the_most_pieces)
{
	const u32 count = NEURON_TPB_MAX_COPY_OPS, piece = 12;
	struct neuron_tpb_copy_op *ops = zalloc(count * sizeof(*ops));
	u8 *in = patterned_pages(count * piece, 9), *out = patterned_pages(count * piece, 0);
	u32 hbm = alloc_hbm(self->core, MIB).index;

	for (u32 i = 0; i < count; i++)
		ops[i] = OP_BYTES(AT_HBM(hbm, i * 101), AT_USER(in + i * piece), piece);
	ASSERT_EQ(0, copy_ops(self->core, ops, count));
	for (u32 i = 0; i < count; i++)
		ops[i] = OP_BYTES(AT_USER(out + i * piece), AT_HBM(hbm, i * 101), piece);
	ASSERT_EQ(0, copy_ops(self->core, ops, count));
	EXPECT_TRUE(has_pattern(out, count * piece, 9));
}

static u8 *map_file(size_t size, size_t mapped, int protection, int flags)
{
	int fd = memfd_create("copy", 0);
	u8 *memory;

	MUST(write(fd, patterned_pages(size, 4), size) == size);
	memory = mmap(NULL, mapped, protection, flags, fd, 0);
	MUST(memory != MAP_FAILED);
	return memory;
}

static int try_register(const struct core *core, void *memory, u64 size, u32 flags, u32 *index)
{
	struct neuron_tpb_host_register arg = { .hdr.flags = flags,
						.addr = address_of(memory),
						.size = size };
	int outcome = CALL(core, HOST_REGISTER, &arg);

	*index = arg.index;
	return outcome;
}

TEST_F(memory, a_read_only_file_is_a_source_and_no_destination)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	const int kinds[] = { MAP_SHARED, MAP_PRIVATE };
	const u64 size = 5 * PAGE;
	struct core *core = self->core;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		u8 *file = map_file(size, size, PROT_READ, kinds[i]);
		struct neuron_tpb_place sources[] = { AT_USER(file), AT_USER(file), AT_HOST(0, 0) };

		EXPECT_EQ(REFUSAL(EFAULT, USER_MEMORY),
			  try_register(core, file, size, 0, &sources[2].index));
		DO(try_register(core, file, size, NEURON_TPB_HOST_READ_ONLY, &sources[2].index));
		for (size_t way = 0; way < ARRAY_SIZE(sources); way++) {
			u8 *out = patterned_pages(size, 0);

			DO(COPY_NOW(core, OP_FILL(hbm, 0, size)));
			if (way)
				COPY_LATER(core, OP_BYTES(hbm, sources[way], size));
			else
				DO(COPY_NOW(core, OP_BYTES(hbm, sources[way], size)));
			DO(COPY_NOW(core, OP_BYTES(AT_USER(out), hbm, size)));
			EXPECT_TRUE(has_pattern(out, size, 4));
		}
		EXPECT_EQ(REFUSAL(EFAULT, USER_MEMORY),
			  COPY_NOW(core, OP_BYTES(sources[0], hbm, 1)));
		EXPECT_EQ(REFUSAL(EINVAL, READ_ONLY), COPY_NOW(core, OP_BYTES(sources[2], hbm, 1)));
	}
}

TEST_F(memory, bad_memory_is_refused_before_anything_is_done)
{
	struct neuron_tpb_hbm hbm = alloc_hbm(self->core, MIB);
	u8 *holed = patterned_pages(3 * PAGE, 1), *shut = patterned_pages(PAGE, 1);
	u32 *chip = core_map(self->core, hbm.mmap_offset, 3 * PAGE);
	const void *bad[] = { NULL, holed, shut, chip, (void *)-PAGE, (void *)(-1UL << 47) };

	munmap(holed + PAGE, PAGE);
	mprotect(shut, PAGE, PROT_NONE);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(REFUSAL(EFAULT, USER_MEMORY),
			  COPY_NOW(self->core, OP_FILL(AT_HBM(hbm.index, 0), 1, 4),
				   OP_SEM_ADD(0, 1),
				   OP_BYTES(AT_HBM(hbm.index, PAGE), AT_USER(bad[i]), 3 * PAGE)));
		EXPECT_EQ(2, last_why.item);
	}
	EXPECT_EQ(0, load32(chip));
	EXPECT_EQ(0, get_sem(self->core, 0));
}

TEST_F(memory, the_end_of_a_file_ends_the_call_there_and_not_the_queue)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	u8 *file = map_file(PAGE, 2 * PAGE, PROT_READ, MAP_SHARED);
	u64 pins = pinned_pages();

	EXPECT_EQ(REFUSAL(EFAULT, USER_MEMORY),
		  COPY_NOW(self->core, OP_BYTES(hbm, AT_USER(file), PAGE), OP_SEM_ADD(0, 1),
			   OP_BYTES(hbm, AT_USER(file), 2 * PAGE), OP_SEM_ADD(0, 2)));
	EXPECT_EQ(2, last_why.item);
	EXPECT_EQ(1, get_sem(self->core, 0));
	EXPECT_EQ(pins, pinned_pages());
	EXPECT_EQ(0, COPY_NOW(self->core, OP_BYTES(hbm, AT_USER(file), PAGE)));
}

TEST_F(memory, a_source_that_was_registered_untouched_shows_later_writes)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	u8 *source = patterned_pages(PAGE, 0), byte = 0;
	u32 index;

	DO(try_register(self->core, source, PAGE, NEURON_TPB_HOST_READ_ONLY, &index));
	source[0] = 77;
	DO(COPY_NOW(self->core, OP_BYTES(hbm, AT_HOST(index, 0), 1),
		    OP_BYTES(AT_USER(&byte), hbm, 1)));
	EXPECT_EQ(77, byte);
}

TEST_F(memory, what_is_given_up_stays_until_its_queued_copy_has_ended)
{
	u32 freed = alloc_hbm(self->core, MIB).index, kept = alloc_hbm(self->core, MIB).index;
	u8 *in = patterned_pages(MIB, 6), *out = patterned_pages(MIB, 0);
	u64 pins = pinned_pages();
	u32 host = register_host(self->core, in, MIB);

	COPY_LATER(self->core, OP_SEM_WAIT(0, 1), OP_BYTES(AT_HBM(freed, 0), AT_HOST(host, 0), MIB),
		   OP_BYTES(AT_HBM(kept, 0), AT_HBM(freed, 0), MIB));
	DO(unregister_host(self->core, host));
	DO(free_hbm(self->core, freed));
	munmap(in, MIB);
	EXPECT_EQ(pins + MIB / PAGE, pinned_pages());
	EXPECT_EQ(REFUSAL(EINVAL, INDEX), unregister_host(self->core, host));
	EXPECT_NE(host, register_host(self->core, out, MIB));

	DO(sem_op(self->core, NEURON_TPB_SEM_INC, 0, 1));
	DO(COPY_NOW(self->core, OP_BYTES(AT_USER(out), AT_HBM(kept, 0), MIB)));
	EXPECT_TRUE(has_pattern(out, MIB, 6));
	EXPECT_TRUE(EVENTUALLY(pinned_pages() == pins + MIB / PAGE));
	core_close(self->core);
	EXPECT_EQ(pins, pinned_pages());
}

TEST_F(memory, lasting_pins_count_against_the_limit_on_locked_memory)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	u8 *memory = patterned_pages(MIB, 1);
	struct core *core = self->core;
	struct neuron_tpb_copy_op op = OP_BYTES(hbm, AT_USER(memory), 2 * PAGE);
	u32 index;

	MUST(!setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 4 * PAGE, 4 * PAGE }));
	MUST(!setresuid(1000, 1000, 0));
	EXPECT_EQ(REFUSAL(ENOMEM, MEMLOCK), try_register(core, memory + 1, 4 * PAGE, 0, &index));
	index = register_host(core, memory, 3 * PAGE);
	EXPECT_EQ(REFUSAL(ENOMEM, MEMLOCK),
		  TRY(core, COPY, copy, .hdr.flags = NEURON_TPB_COPY_QUEUE, .count = 1,
		      .ops = address_of(&op)));
	EXPECT_EQ(0, COPY_NOW(core, OP_BYTES(hbm, AT_USER(memory), MIB)));

	DO(unregister_host(core, index));
	for (int i = 0; i < 20; i++)
		DO(copy_wait(core, COPY_LATER(core, op, op), PATIENCE));
	register_host(core, memory, 4 * PAGE);
}

TEST_HARNESS_MAIN
