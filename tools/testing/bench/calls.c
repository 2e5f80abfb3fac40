// SPDX-License-Identifier: GPL-2.0-only
/* An engine's state, and each remaining call through its wrapper in the library. */
#include <standin.h>

#include "bench.h"

#define LR_COUNT  60
#define FREE_LR	  20 /* firmware gives no meaning to those from here on */
#define TENSORS	  32
#define ATOMICS	  64
#define DRAM_SIZE (64 * KIB)

static const struct ntpb_firmware idle_set = { .set = "idle" };
static uint32_t words[DRAM_SIZE / 4];
static void *sbuf;

static void status(unsigned int n)
{
	struct neuron_tpb_status arg = { .hdr.size = sizeof(arg), .engine = POOL };

	meter_ioctl(core_fd, NEURON_TPB_STATUS, &arg);
}

static void status_by_library(unsigned int n)
{
	struct neuron_tpb_status reply;

	METER(ntpb_status(core, POOL, 0, &reply));
}

static void floor_status(unsigned int n)
{
	meter_ioctl(floor_fd, FLOOR_STATUS, words);
}

GROUP(status)
{
	claim();
	must(ntpb_bring_up(core, &idle_set, 1 << POOL, 0, 0));
	measure("status", status, 64, 1);
	measure("lib_status", status_by_library, 64, 1);
	measure("floor_status", floor_status, 64, 1);
	unclaim();
}

static enum neuron_tpb_engine draw_engine(void)
{
	return draw(NEURON_TPB_ENGINES);
}

static void get_info(unsigned int n)
{
	struct neuron_tpb_info info;

	METER(ntpb_get_info(core, &info));
}

static void refusal(unsigned int n)
{
	unsigned int index = NEURON_TPB_SEMAPHORES + draw(1000);

	METER(ntpb_sem_inc(core, index, 1) == -EINVAL ? 0 : -1);
}

static void tensor_set(unsigned int n)
{
	unsigned int engine = draw_engine(), index = draw(TENSORS);
	uint16_t shape[2][4];

	draw_bytes(shape, sizeof(shape));
	METER(ntpb_tensor_set(core, engine, index, shape[0], shape[1]));
}

static void lr_set(unsigned int n)
{
	unsigned int engine = draw_engine(), index = FREE_LR + draw(LR_COUNT - FREE_LR);
	uint32_t value = random();

	METER(ntpb_lr_set(core, engine, index, value));
}

static void configure(unsigned int n)
{
	unsigned int engine = draw_engine(), step = draw(1 << 24);

	METER(ntpb_configure(core, engine, NEURON_TPB_CONFIG_TIMESTAMP_STEP, step));
}

static void break_set(unsigned int n)
{
	uint64_t addr = ntpb_info(core)->sbuf_addr + draw(1000) * NEURON_TPB_INSTRUCTION_SIZE;

	METER(ntpb_break_at(core, NEURON_TPB_ENGINE_PE, n % 2, addr));
}

static void fence_set(unsigned int n)
{
	METER(ntpb_fence_set(core, n % 2 ? NEURON_TPB_FENCE_ON : NEURON_TPB_FENCE_OFF));
}

static void write_dram(uint32_t size)
{
	uint32_t offset = draw(DRAM_SIZE / size) * size;

	draw_bytes(words, size);
	METER(ntpb_mem_write(core, NEURON_TPB_ENGINE_PE, NTPB_NX, offset, words, size));
}

static void read_dram(uint32_t size)
{
	uint32_t offset = draw(DRAM_SIZE / size) * size;

	METER(ntpb_mem_read(core, NEURON_TPB_ENGINE_PE, NTPB_NX, offset, words, size));
}

static void write_word(unsigned int n)
{
	write_dram(sizeof(uint32_t));
}

static void write_all(unsigned int n)
{
	write_dram(DRAM_SIZE);
}

static void read_word(unsigned int n)
{
	read_dram(sizeof(uint32_t));
}

static void read_all(unsigned int n)
{
	read_dram(DRAM_SIZE);
}

static void csr_describe(unsigned int n)
{
	struct neuron_tpb_csr_field fields[NEURON_TPB_MAX_CSR_FIELDS];
	struct neuron_tpb_csr_describe description;

	METER(ntpb_csr_describe(core, n, &description, fields));
}

static void csr_find(unsigned int n)
{
	struct neuron_tpb_csr_describe description;

	must(ntpb_csr_describe(core, n, &description, NULL));
	METER(ntpb_csr_find(core, description.bundle, description.name));
}

static void csr_read(unsigned int n)
{
	METER(ntpb_csr_read(core, POOL, n, 0, words, 1));
}

static void hbm_alloc(unsigned int n)
{
	struct ntpb_buffer buffer;

	METER(ntpb_hbm_alloc(core, MIB, &buffer));
}

static void hbm_query(unsigned int n)
{
	struct ntpb_buffer buffer;

	METER(ntpb_hbm_query(core, 0, &buffer));
}

static void copy_to(unsigned int n)
{
	draw_bytes(words, sizeof(words));
	METER(ntpb_copy_to(sbuf, words, sizeof(words)));
}

static void copy_from(unsigned int n)
{
	METER(ntpb_copy_from(words, sbuf, sizeof(words)));
}

static void map_sbuf(unsigned int n)
{
	METER(ntpb_sbuf_map(core, &sbuf) ?: ntpb_copy_to(sbuf, words, sizeof(words)));
}

static void release(unsigned int n)
{
	must(ntpb_load(core, POOL, &idle_set, 0));
	METER(ntpb_release(core, POOL, 0, 0));
}

static int start_pool(void)
{
	return ntpb_start(core, POOL, ntpb_info(core)->sbuf_addr, 0, NEURON_TPB_START_AT);
}

static void start(unsigned int n)
{
	METER(start_pool());
	must(ntpb_halt(core, POOL));
}

static void halt(unsigned int n)
{
	must(start_pool());
	METER(ntpb_halt(core, POOL));
}

static void measure_programs(void)
{
	const struct standin_insn spin = { .opcode = INSN_JUMP, .words = INSN_WORDS };

	model_set("start-delay-us", 0);
	measure_step("release", release);
	must(ntpb_copy_to(sbuf, &spin, sizeof(spin)));
	measure("start", start, 16, 1);
	measure("halt", halt, 16, 1);
}

GROUP(calls)
{
	unsigned int csrs;

	claim();
	csrs = ntpb_info(core)->csrs;
	measure("get_info", get_info, 64, 1);
	measure("refusal", refusal, 64, 1);
	measure("tensor_set", tensor_set, 64, 1);
	measure("lr_set", lr_set, 64, 1);
	measure("config", configure, 64, 1);
	measure("break_set", break_set, 64, 1);
	measure("fence_set", fence_set, 64, 1);
	measure("mem_write", write_word, 64, 1);
	measure("mem_write_64k", write_all, 1, 1);
	measure("mem_read", read_word, 64, 1);
	measure("mem_read_64k", read_all, 1, 1);
	measure("csr_describe", csr_describe, csrs, 1);
	measure("csr_find", csr_find, csrs, 1);
	measure("csr_read", csr_read, csrs, 1);
	measure_step("hbm_alloc", hbm_alloc);
	measure("hbm_query", hbm_query, 64, 1);
	measure_step("sbuf_map", map_sbuf);
	measure("copy_to", copy_to, 1, 1);
	measure("copy_from", copy_from, 1, 1);
	measure_programs();
	unclaim();
}

static void atomic(unsigned int n)
{
	unsigned int engine = draw_engine(), index = draw(ATOMICS);

	METER(ntpb_atomic_write(core, engine, NEURON_TPB_ATOMIC_INC, index, 1));
}

/* Only Mariana has them. */
GROUP(atomics)
{
	claim();
	measure("atomic", atomic, 64, 1);
	unclaim();
}
