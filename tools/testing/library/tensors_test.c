// SPDX-License-Identifier: GPL-2.0-only
/* A runtime's work on a model's tensors, TENSORS_MIB in all. The CPU copies none of it. */
#include "counters.h"
#include "fixture.h"

#define TENSORS	     300
#define DEFAULT_MIB  8
#define MAX_ACCESSES 10000
#define PAGE	     4096

/* A layer: the sizes of its tensors in proportion, with 0 for a small vector */
static const unsigned int layer[] = { 0, 4, 1, 1, 4, 0, 14, 14, 14, 0 };
#define LAYER_TENSORS (sizeof(layer) / sizeof(*layer))
#define LAYER_PARTS   52
#define MOST_PARTS    14

struct tensor {
	struct ntpb_buffer buffer;
	size_t size;
	uint64_t seed;
};

static struct tensor tensors[TENSORS];
static size_t part_size;
static uint64_t *wanted, *seen;

static void generate(const struct tensor *tensor)
{
	uint64_t word = tensor->seed * 0x9e3779b97f4a7c15;

	for (size_t i = 0; i <= tensor->size / sizeof(word); i++)
		wanted[i] = word += 0xd1b54a32d192ed03;
}

/* No size is a multiple of a page, and no two tensors have the same contents. */
static int create(struct ntpb_core *core, struct tensor *tensor, unsigned int number)
{
	tensor->size = layer[number % LAYER_TENSORS] * part_size + 1001 + number;
	tensor->seed = 1 + number;
	generate(tensor);
	return ntpb_hbm_alloc_aligned(core, tensor->size, PAGE, &tensor->buffer) ?:
		       ntpb_upload(core, tensor->buffer.index, 0, wanted, tensor->size);
}

TEST_F_TIMEOUT(core, a_model_is_loaded_half_replaced_and_read_back_by_dma, 900)
{
	uint64_t total = strtoull(getenv("TENSORS_MIB") ?: "0", NULL, 10) ?: DEFAULT_MIB;
	uint64_t accesses, uploaded = 0;

	part_size = ((total << 20) / (TENSORS / LAYER_TENSORS * LAYER_PARTS) | (PAGE - 1)) + 1;
	wanted = malloc(MOST_PARTS * part_size + PAGE);
	seen = malloc(MOST_PARTS * part_size + PAGE);
	ASSERT_TRUE(wanted && seen);
	model(self->core, "count-memory", "true");
	accesses = all_accesses(self->core);

	for (unsigned int i = 0; i < TENSORS; i++) {
		ASSERT_OK(create(self->core, &tensors[i], i));
		uploaded += tensors[i].size;
	}
	ASSERT_LE(total << 20, uploaded);
	for (unsigned int i = 0; i < TENSORS; i += 2)
		ASSERT_OK(ntpb_hbm_free(self->core, tensors[i].buffer.index));
	for (unsigned int i = 0; i < TENSORS; i += 2)
		ASSERT_OK(create(self->core, &tensors[i], TENSORS + i + 1));
	for (const struct tensor *tensor = tensors; tensor < tensors + TENSORS; tensor++) {
		generate(tensor);
		ASSERT_OK(ntpb_download(self->core, seen, tensor->buffer.index, 0, tensor->size));
		ASSERT_EQ(0, memcmp(wanted, seen, tensor->size))
		TH_LOG("tensor %td differs", tensor - tensors);
	}

	accesses = all_accesses(self->core) - accesses;
	model(self->core, "count-memory", "false");
	TH_LOG("%lu MiB with %lu accesses", uploaded >> 20, accesses);
	EXPECT_LT(0, accesses);
	EXPECT_GT(MAX_ACCESSES, accesses);
}

TEST_HARNESS_MAIN
