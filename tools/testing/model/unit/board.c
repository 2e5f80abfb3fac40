// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"

#define TPB_7(deny)                                                                         \
	{                                                                                   \
		.tpb = 7, .slot = 0xec000000, .pool = 0xef000000, .q7_dram = 0xef180000,    \
		.q7_stride = 0x100000, .stall = 0x0, .start = 0x4, .run_state = 0x8,        \
		.evt_sem = 0xee700000, .file = 0x46580000, .notific = 0x46581000,           \
		.leaf = 0x4cb00000, .root = 0x46c82000, .remapper = 0x4cb05000,             \
		.misc_ram = 0x06c84000, .reset_map = 0x808080, .deny_bit = 1u << (deny),    \
		.sbuf = 0x807000000000, .pool_soc = 0x807803000000, .host_bit = 1ULL << 46, \
		.guard_soc = 0x80800cb05000,                                                \
	}

static const struct addresses addresses[] = {
	{
		.tpb = 1,
		.slot = 0x04000000,
		.pool = 0x06900000,
		.q7_dram = 0x06990000,
		.q7_stride = 0x20000,
		.stall = 0x4,
		.start = 0x10,
		.run_state = 0x14,
		.evt_sem = 0x06700000,
		.file = 0x30c34000,
		.notific = 0x30c35000,
		.leaf = 0x30c30000,
		.root = 0x30f82000,
		.remapper = 0x30c33000,
		.misc_ram = 0x30fa0000,
		.reset_map = 0x3802,
		.deny_bit = 1u << 3,
		.sbuf = 0xfffc4000000,
		.pool_soc = 0xfffc6900000,
		.guard_soc = 0xffff0c33000,
		.host_bit = 1ULL << 44,
	},
	TPB_7(8),
	TPB_7(4),
};

struct board board = { .config.vectors = VECTORS };
const struct addresses *at;

static uint64_t now(struct chip *chip)
{
	return board.now_ns;
}

static void set_timer(struct chip *chip, uint64_t when_ns)
{
	board.timer_ns = when_ns;
}

static enum dma_result dma_probe(struct chip *chip, uint64_t address, size_t size, bool write)
{
	uint64_t offset = address - RING_DMA;

	if (!board.bus_master)
		return DMA_NO_BUS_MASTER;
	if (offset >= sizeof(board.memory) || size > sizeof(board.memory) - offset)
		return DMA_REFUSED;
	return DMA_DONE;
}

static enum dma_result dma_read(struct chip *chip, uint64_t address, void *data, size_t size)
{
	enum dma_result result = dma_probe(chip, address, size, false);

	if (result == DMA_DONE)
		memcpy(data, (char *)board.memory + (address - RING_DMA), size);
	return result;
}

static enum dma_result dma_write(struct chip *chip, uint64_t address, const void *data, size_t size)
{
	enum dma_result result = dma_probe(chip, address, size, true);

	if (result == DMA_DONE)
		memcpy((char *)board.memory + (address - RING_DMA), data, size);
	return result;
}

static bool guest_is_idle(struct chip *chip)
{
	return board.guest_is_idle;
}

static bool interrupt(struct chip *chip, unsigned int vector)
{
	board.interrupts[vector]++;
	return true;
}

static void complain(struct chip *chip, const char *text)
{
	if (!*board.complaint)
		snprintf(board.complaint, sizeof(board.complaint), "%s", text);
}

static void map_memories(struct chip *chip, bool mapped)
{
}

static const struct chip_host host = {
	now,	   set_timer, guest_is_idle, dma_read,	   dma_write,
	dma_probe, interrupt, complain,	     map_memories,
};

/* A complaint that a test did not ask for fails it. */
bool next_chip_of(enum soc_arch first, enum soc_arch last)
{
	struct chip_config config = board.config;

	if (!silent())
		exit(1);
	config.arch = at ? config.arch + 1 : first;
	chip_free(&board.chip);
	at = NULL;
	if (config.arch > last)
		return false;
	at = &addresses[config.arch];
	board = (struct board){ .config = config,
				.now_ns = board.now_ns,
				.timer_ns = NEVER,
				.bus_master = true };
	chip_init(&board.chip, &host);
	if (chip_start(&board.chip, &config) || !set_property("tpb", at->tpb))
		errx(1, "cannot start a chip");
	return true;
}

bool next_chip(void)
{
	return next_chip_of(SOC_SUNDA, SOC_MARIANA);
}

bool next_two_die_chip(void)
{
	return next_chip_of(SOC_CAYMAN, SOC_MARIANA);
}

uint32_t get(uint32_t offset)
{
	return chip_read(&board.chip, offset, 4);
}

void put(uint32_t offset, uint32_t value)
{
	chip_write(&board.chip, offset, value, 4);
}

void put_words(uint32_t offset, const void *words, size_t size)
{
	for (size_t done = 0; done < size; done += 4)
		put(offset + done, AT((const uint32_t *)words, done));
}

void run_for(uint64_t ns)
{
	uint64_t end_ns = board.now_ns + ns;

	while (board.timer_ns <= end_ns) {
		if (board.now_ns < board.timer_ns)
			board.now_ns = board.timer_ns;
		board.timer_ns = NEVER;
		chip_tick(&board.chip);
	}
	board.now_ns = end_ns;
}

void run_until_idle(void)
{
	run_for(1000000000);
	if (board.timer_ns != NEVER)
		errx(1, "the timer still runs after a second");
}

static const struct chip_property *find_property(const char *name)
{
	for (const struct chip_property *p = chip_properties; p->name; p++)
		if (!strcmp(p->name, name))
			return p;
	errx(1, "no property %s", name);
}

bool set_property(const char *name, uint64_t value)
{
	return !chip_set(&board.chip, find_property(name), value);
}

uint64_t property(const char *name)
{
	uint64_t value;

	if (chip_get(&board.chip, find_property(name), &value))
		errx(1, "cannot read %s", name);
	return value;
}

bool complained(const char *words)
{
	bool found = strstr(board.complaint, words);

	if (!found)
		printf("# %s: wanted \"%s\", got \"%s\"\n", board.chip.layout.gen.name, words,
		       board.complaint);
	*board.complaint = '\0';
	board.chip.counters.complaints = 0;
	board.chip.complaints_shown = 0;
	return found;
}

bool silent(void)
{
	return !*board.complaint || complained("no complaint");
}

/* Queue 4, which gets everything, and drops when full. */
void start_queue(unsigned int records)
{
	put(at->notific + 0x1a4, at->host_bit >> 32);
	put(at->notific + 0x1a0, RING_DMA);
	put(at->notific + 0x1a8, 16 * records);
	put(at->notific + 0x1b4, 1);
	put(at->notific + 0x30, ~0u);
	put(at->notific + 0x34, ~0u);
	put(at->notific + 0x14, 0x10);
	put(at->notific + 0xc0, 0x10);
	put(at->file + 0xa00, 0x04440444);
	put(at->file + 0xa08, 0x00040044);
	put(at->file + 0xa0c, 4);
	put(at->file + 0x808, 1);
}

void route_interrupts(unsigned int trigger, unsigned int vector)
{
	uint32_t unit = at->leaf + trigger / 128 * 0x1000;

	put(at->root + 0x808 + 16 * at->tpb, vector);
	put(at->root + 0x28, 0x4);
	put(at->root + 0x18, ~(1u << at->tpb));
	put(unit + 0x808 + 16 * (trigger % 128), at->tpb);
	put(unit + trigger % 128 / 32 * 0x40 + 0x18, ~(1u << trigger % 32));
}

static void allow(unsigned int index, uint64_t base, uint32_t size)
{
	const uint32_t entry[] = { base, 0xf0000000 | base >> 32, size - 1, 0, 0, index << 24 };

	put_words(at->remapper + 0x130, entry, sizeof(entry));
}

void raise_fence(void)
{
	allow(0, at->sbuf, 0x4000000);
	allow(1, at->pool_soc - (at->pool - at->evt_sem), 0x100000);
	put(at->remapper, 0);
}

/* 16 MiB. On Sunda the pointer alone chooses the window. */
void set_window(unsigned int index, uint32_t control, uint32_t pointer, uint64_t soc)
{
	const uint32_t window[] = { 0, 0xff000000, 0xff, pointer, 0, soc, soc >> 32 };

	if (board.config.arch == SOC_SUNDA) {
		put_words(POOL_REG(pointer == 0x80000000 ? 0x300 : 0x308), &soc, sizeof(soc));
		return;
	}
	put_words(POOL_REG(0x2000 + 0x1c * index), window, sizeof(window));
	put(POOL_REG(0x2000 + 0x1c * index), control);
}

void set_boot_values(void)
{
	if (board.config.arch == SOC_SUNDA) {
		put_words(POOL_REG(0x28), &at->pool_soc, 8);
		put_words(POOL_REG(0x100), &at->sbuf, 8);
		/* As the driver leaves them; a kernel takes only a window that points at SBUF. */
		for (unsigned int window = 0; window < 8; window++)
			put_words(POOL_REG(0x200 + 8 * window), &at->sbuf, 8);
		return;
	}
	put(POOL_REG(0x1020), at->pool_soc);
	put(POOL_REG(0x1040), at->pool_soc >> 32);
	put(POOL_REG(0x1260), 8192);
}

/* Leaves the Q7s with zeroed memories. */
void load_pool(void)
{
	set_property("fill", 0);
	put(at->pool + 0x40000, STANDIN_SENTINEL);
	set_boot_values();
}

void release_pool(void)
{
	put(POOL_REG(at->stall), 0);
}

void release_q7s(void)
{
	release_pool();
	if (board.config.arch != SOC_SUNDA)
		put(POOL_REG(0x3000), 0);
}

uint32_t semaphore(unsigned int index)
{
	return get(at->evt_sem + 0x1000 + 4 * index);
}

struct image {
	uint32_t words[0x4000];
	size_t size;
};

static void read_image(struct image *image, const char *folder, const char *name, const char *part)
{
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s.%s", folder, name, part);
	file = fopen(path, "r");
	if (!file)
		err(1, "%s", path);
	image->size = fread(image->words, 1, sizeof(image->words), file);
	fclose(file);
}

uint32_t iram_of(unsigned int core)
{
	return core == NX ? at->pool + 0x20000 : Q7_IRAM(core);
}

uint32_t dram_of(unsigned int core)
{
	return core == NX ? at->pool + 0x40000 : Q7_IMAGE(core);
}

static void load_program(const char *folder, const char *name, const struct exchange *args)
{
	static struct image iram, dram;
	struct ntpb_fw_control *control = (void *)&AT(dram.words, NTPB_FW_CONTROL_OFFSET);

	read_image(&iram, folder, name, "iram");
	read_image(&dram, folder, name, "dram");
	if (args) {
		control->generation = NTPB_FW_SUNDA + board.config.arch;
		memcpy(&AT(dram.words, control->extension - NTPB_FW_DRAM), args, sizeof(*args));
	}
	load_pool();
	for (unsigned int core = 0; core <= NX; core++) {
		if (control->role != (core == NX ? NTPB_FW_ROLE_NX : NTPB_FW_ROLE_Q7))
			continue;
		put_words(iram_of(core), iram.words, iram.size);
		put_words(dram_of(core), dram.words, dram.size);
	}
}

void load_kernel(const char *name, const struct exchange *args)
{
	load_program("kernels", name, args);
}

void load_q7_set(const char *name)
{
	load_program(board.chip.layout.gen.name, name, NULL);
}

static void get_words(uint32_t offset, void *data, size_t size)
{
	for (size_t done = 0; done < size; done += 4)
		AT((uint32_t *)data, done) = get(offset + done);
}

struct ntpb_fw_control control_of(unsigned int core)
{
	struct ntpb_fw_control control;

	get_words(dram_of(core) + NTPB_FW_CONTROL_OFFSET, &control, sizeof(control));
	return control;
}

struct exchange exchange_of(unsigned int core)
{
	struct exchange exchange;

	get_words(dram_of(core) + control_of(core).extension - NTPB_FW_DRAM, &exchange,
		  sizeof(exchange));
	return exchange;
}
