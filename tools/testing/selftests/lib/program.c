// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../../firmware/include/neuron-tpb/abi.h"
#include "program.h"

static struct blob read_image(const char *name, const char *part)
{
	int fd = open(format("/usr/share/kernels/%s.%s", name, part), O_RDONLY | O_CLOEXEC);
	struct stat file;
	struct blob blob;

	MUST(fd >= 0 && !fstat(fd, &file));
	blob = (struct blob){ zalloc(file.st_size), file.st_size };
	MUST(read(fd, blob.words, blob.size) == file.st_size && !close(fd));
	return blob;
}

struct kernel prepare_kernel(const struct core *core, const char *name, struct exchange args)
{
	struct kernel kernel = { read_image(name, "iram"), read_image(name, "dram") };
	struct ntpb_fw_control *control = (void *)kernel.dram.words + NTPB_FW_CONTROL_OFFSET;

	control->generation = core->chip->arch;
	memcpy(&kernel.dram.words[(control->extension - NTPB_FW_DRAM) / 4], &args, sizeof(args));
	kernel.dram_used = control->heap - NTPB_FW_DRAM;
	return kernel;
}

void start_q7s(const struct core *core, struct kernel kernel)
{
	DO(load_nx(core, POOL, stock_blob(POOL, NX_IRAM), stock_blob(POOL, NX_DRAM)));
	DO(load_q7(core, kernel.iram, kernel.dram));
	DO(release(core, POOL));
}

void start_posting(const struct core *core, u64 posts)
{
	START_Q7S(core, "post", OWN_SEMAPHORE, posts);
}

#define CONTROL(core, q7, field) \
	q7_word(core, q7, NTPB_FW_CONTROL_OFFSET + offsetof(struct ntpb_fw_control, field))
#define EXCHANGE_OFFSET(core, q7, field) \
	(CONTROL(core, q7, extension) - NTPB_FW_DRAM + offsetof(struct exchange, field))

void q7_set_argument(const struct core *core, int q7, int index, u64 value)
{
	u32 offset = EXCHANGE_OFFSET(core, q7, arg[index]);

	DO(TRY(core, MEM_WRITE, mem, .hdr.flags = NEURON_TPB_MEM_Q7, .engine = POOL, .q7 = q7,
	       .offset = offset, .length = sizeof(value), .data = address_of(&value)));
}

u32 q7_result(const struct core *core, int q7, int index)
{
	return q7_word(core, q7, EXCHANGE_OFFSET(core, q7, result[index]));
}

bool q7_is_done(const struct core *core, int q7)
{
	if (CONTROL(core, q7, state) == NTPB_FW_FAULTED)
		fail("Q7 %d of %s has faulted at %#x, with cause %#x", q7, core->name,
		     CONTROL(core, q7, pc), CONTROL(core, q7, cause));
	return q7_word(core, q7, EXCHANGE_OFFSET(core, q7, done));
}

void await_q7s(const struct core *core)
{
	for (int q7 = 0; q7 < Q7S; q7++)
		if (!EVENTUALLY(q7_is_done(core, q7)))
			fail("Q7 %d of %s does not finish", q7, core->name);
}

static u32 program_offset(int engine)
{
	return engine * STANDIN_SUNDA_PROGRAM_STRIDE;
}

u64 put_program(const struct core *core, int engine, const struct standin_insn *insns, size_t count)
{
	size_t size = count * sizeof(*insns);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF + program_offset(engine), size);

	for (size_t i = 0; i < size / 4; i++) {
		u32 word;

		memcpy(&word, (const u8 *)insns + 4 * i, sizeof(word));
		store32(&sbuf[i], word);
	}
	munmap(sbuf, size);
	return core->info.sbuf_addr + program_offset(engine);
}

int start_program(const struct core *core, int engine)
{
	if (is_sunda(core->chip))
		return resume(core, engine);
	return start_at(core, engine, core->info.sbuf_addr + program_offset(engine));
}
