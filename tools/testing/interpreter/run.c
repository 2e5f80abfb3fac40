// SPDX-License-Identifier: GPL-2.0-only
/*
 * xtensa-run FILE: runs an ELF file on the model's interpreter, as a Cayman's Q7 without a chip.
 *
 * A file from neuron-tpb-cc starts from the reset. Any other starts at its entry as it would under
 * qemu-xtensa, and can write and exit by Linux's system calls. The exit status is the program's,
 * or BROKEN after a fault, a complaint or too many instructions.
 */
#include <err.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <neuron-tpb/abi.h>

#include "../model/processors/xtensa.h"

#define BROKEN	  125
#define MAX_STEPS 20000000000

/* Zeros there tell a program that it has no chip. */
#define ENGINE_REGISTERS 0x04000000

#define SYS_WRITE 13
#define SYS_EXIT  118

static uint8_t iram[NTPB_FW_IRAM_SIZE(NTPB_FW_CAYMAN)];
static uint8_t dram[NTPB_FW_Q7_DRAM_SIZE(NTPB_FW_CAYMAN)] __attribute__((aligned(4)));

static void *memory_at(uint32_t address, uint64_t size)
{
	if (address + size <= sizeof(iram))
		return iram + address;
	if (address >= XTENSA_DRAM && address - XTENSA_DRAM + size <= sizeof(dram))
		return dram + (address - XTENSA_DRAM);
	errx(BROKEN, "%lu bytes at 0x%x are outside the memories", size, address);
}

/* Returns the entry. */
static uint32_t load_file(const char *path)
{
	int fd = open(path, O_RDONLY);
	const Elf32_Phdr *segments;
	Elf *elf;

	if (fd < 0)
		err(BROKEN, "%s", path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	segments = elf32_getphdr(elf);
	if (!segments)
		errx(BROKEN, "%s: %s", path, elf_errmsg(-1));
	for (const Elf32_Phdr *s = segments; s < segments + elf32_getehdr(elf)->e_phnum; s++) {
		const Elf_Data *data;

		if (s->p_type != PT_LOAD || !s->p_filesz)
			continue;
		data = elf_getdata_rawchunk(elf, s->p_offset, s->p_filesz, ELF_T_BYTE);
		if (!data)
			errx(BROKEN, "%s: %s", path, elf_errmsg(-1));
		memcpy(memory_at(s->p_vaddr, s->p_filesz), data->d_buf, s->p_filesz);
	}
	return elf32_getehdr(elf)->e_entry;
}

static enum xtensa_cause load(struct xtensa *cpu, uint32_t address, unsigned int size,
			      uint32_t *value)
{
	if (address - ENGINE_REGISTERS >= 0x10000)
		errx(BROKEN, "at 0x%x: nothing to read at 0x%x", cpu->pc, address);
	*value = 0;
	return XTENSA_NO_FAULT;
}

static enum xtensa_cause store(struct xtensa *cpu, uint32_t address, unsigned int size,
			       uint32_t value)
{
	errx(BROKEN, "at 0x%x: nothing to write at 0x%x", cpu->pc, address);
}

static void barrier(struct xtensa *cpu)
{
}

static void complain(struct xtensa *cpu, bool is_crash, const char *text)
{
	errx(BROKEN, "at 0x%x: %s", cpu->pc, text);
}

static enum xtensa_stop run_until_stop(struct xtensa *cpu)
{
	enum xtensa_stop stop;

	while ((stop = xtensa_run(cpu, 1 << 20)) == XTENSA_RUNNING)
		if (cpu->steps > MAX_STEPS)
			errx(BROKEN, "at 0x%x: it does not end", cpu->pc);
	return stop;
}

/* The interpreter does not know the syscall instruction, so it faults there. */
static int run_as_process(struct xtensa *cpu)
{
	static const uint8_t syscall[] = { 0x00, 0x50, 0x00 };
	const uint32_t *a = cpu->a;

	cpu->wb = 0;
	cpu->ms = 0;
	while (run_until_stop(cpu) == XTENSA_FAULTED &&
	       !memcmp(memory_at(cpu->epc, sizeof(syscall)), syscall, sizeof(syscall))) {
		if (a[2] == SYS_EXIT)
			return a[6];
		if (a[2] != SYS_WRITE)
			errx(BROKEN, "at 0x%x: system call %u", cpu->epc, a[2]);
		fwrite(memory_at(a[3], a[4]), 1, a[4], stdout);
		cpu->pc = cpu->epc + sizeof(syscall);
		cpu->in_fault = false;
	}
	errx(BROKEN, "it stopped at 0x%x, after cause 0x%x at 0x%x", cpu->pc, cpu->exccause,
	     cpu->epc);
}

/* With no reader the ring of output does not wrap. */
static int run_from_reset(struct xtensa *cpu)
{
	const struct ntpb_fw_control *control = (void *)(dram + NTPB_FW_CONTROL_OFFSET);

	while (run_until_stop(cpu) != XTENSA_SPINS)
		;
	if (control->written)
		fwrite(memory_at(control->output, control->written), 1, control->written, stdout);
	if (control->state != NTPB_FW_EXITED)
		errx(BROKEN, "it stopped in state %u, with cause 0x%x at 0x%x", control->state,
		     control->cause, control->pc);
	return control->exit_code;
}

int main(int argc, char **argv)
{
	static const struct xtensa_bus bus = { load, store, barrier, complain };
	const struct xtensa_config config = { &bus, iram, dram, sizeof(iram), sizeof(dram) };
	struct xtensa cpu;
	int status;

	if (argc != 2)
		errx(BROKEN, "usage: xtensa-run FILE");
	if (xtensa_init(&cpu, &config))
		err(BROKEN, "cannot make a processor");
	cpu.pc = load_file(argv[1]);
	status = cpu.pc ? run_as_process(&cpu) : run_from_reset(&cpu);
	/* An exit status has only 8 bits. */
	return status && !(status & 0xff) ? 1 : status;
}
