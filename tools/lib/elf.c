// SPDX-License-Identifier: MIT
/* The loadable segments of an Xtensa executable. A runtime that links us needs no libelf for it. */
#include "image.h"

/* Each memory has this much of the processor's address space to itself. */
#define MEMORY_SPAN NTPB_FW_DRAM

#define reject(name, text, ...) ntpb_fail(ENOEXEC, "%s " text, name, ##__VA_ARGS__)

static uint64_t mix(uint64_t sum, uint64_t word)
{
	sum = (sum ^ word) * 0x9e3779b97f4a7c15;
	return sum ^ sum >> 32;
}

/* Tells a rebuilt file from the loaded one. It takes words, since debug information is large. */
uint32_t ntpb_elf_checksum(const struct ntpb_blob *elf)
{
	size_t whole = elf->size & -sizeof(uint64_t);
	uint64_t sum = elf->size, word;

	for (size_t at = 0; at < whole; at += sizeof(word)) {
		memcpy(&word, elf->data + at, sizeof(word));
		sum = mix(sum, word);
	}
	word = 0;
	memcpy(&word, elf->data + whole, elf->size - whole);
	return mix(sum, word);
}

/* Headers are copied out, since the caller's bytes need not be aligned. */
static Elf32_Ehdr file_header(const struct ntpb_blob *elf)
{
	Elf32_Ehdr header;

	memcpy(&header, elf->data, sizeof(header));
	return header;
}

/* Gives whether the segment takes up memory. */
static bool get_segment(const struct ntpb_blob *elf, unsigned int index, Elf32_Phdr *segment)
{
	memcpy(segment, elf->data + file_header(elf).e_phoff + index * sizeof(*segment),
	       sizeof(*segment));
	return segment->p_type == PT_LOAD && (segment->p_memsz || segment->p_filesz);
}

static int check_in_file(const struct ntpb_blob *elf, const char *name, uint64_t offset,
			 uint64_t size)
{
	if (size && offset + size > elf->size)
		return reject(name, "is truncated: it has %zu bytes of at least %ju; copy it again",
			      elf->size, (uintmax_t)(offset + size));
	return 0;
}

static int check_header(const struct ntpb_blob *elf, const char *name)
{
	Elf32_Ehdr header;

	if (!ntpb_is_elf(elf))
		return reject(name, "is not an ELF file; build one with neuron-tpb-cc");
	if (elf->size > NTPB_MAX_ELF_SIZE)
		return reject(name, "has more than %d MiB; strip it", NTPB_MAX_ELF_SIZE >> 20);
	if (check_in_file(elf, name, 0, sizeof(header)))
		return -ENOEXEC;
	header = file_header(elf);
	if (header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
	    header.e_machine != EM_XTENSA)
		return reject(name, "is for another machine than 32-bit little-endian Xtensa; %s",
			      "build it with neuron-tpb-cc");
	if (header.e_type != ET_EXEC)
		return reject(name, "is not an executable; link it with neuron-tpb-cc");
	if (header.e_phentsize != sizeof(Elf32_Phdr))
		return reject(name, "is corrupt: its program headers have %u bytes each",
			      header.e_phentsize);
	if (header.e_entry)
		return reject(name, "starts at 0x%x, but a processor starts at 0; %s",
			      header.e_entry, "link it with neuron-tpb-cc");
	/* The section headers come last, so they show any cut. */
	return check_in_file(elf, name, header.e_phoff, header.e_phnum * sizeof(Elf32_Phdr)) ?:
		       check_in_file(elf, name, header.e_shoff,
				     (uint64_t)header.e_shnum * header.e_shentsize);
}

static int check_segment(const struct ntpb_blob *elf, const char *name, const Elf32_Phdr *segment)
{
	if (segment->p_filesz > segment->p_memsz)
		return reject(name, "is corrupt: its segment at 0x%x holds more than its size",
			      segment->p_paddr);
	if (segment->p_paddr >= MEMORIES * MEMORY_SPAN ||
	    segment->p_memsz > MEMORY_SPAN - segment->p_paddr % MEMORY_SPAN)
		return reject(name, "has %u bytes at 0x%x, outside IRAM (at 0) and DRAM (at 0x%x)",
			      segment->p_memsz, segment->p_paddr, NTPB_FW_DRAM);
	return check_in_file(elf, name, segment->p_offset, segment->p_filesz);
}

int ntpb_elf_measure(const struct ntpb_blob *elf, const char *name, uint32_t sizes[MEMORIES])
{
	bool has_reset_vector = false;
	Elf32_Phdr segment;

	sizes[IRAM] = 0;
	sizes[DRAM] = 0;
	if (check_header(elf, name))
		return -ENOEXEC;
	for (unsigned int i = 0; i < file_header(elf).e_phnum; i++) {
		uint32_t *size;

		if (!get_segment(elf, i, &segment))
			continue;
		if (check_segment(elf, name, &segment))
			return -ENOEXEC;
		size = &sizes[segment.p_paddr / MEMORY_SPAN];
		if (segment.p_paddr % MEMORY_SPAN < *size)
			return reject(name, "is corrupt: its segment at 0x%x %s", segment.p_paddr,
				      "overlaps another, or is out of order");
		*size = segment.p_paddr % MEMORY_SPAN + segment.p_memsz;
		has_reset_vector |= !segment.p_paddr && segment.p_filesz;
	}
	return has_reset_vector ? 0 : reject(name, "has no code at 0, where a processor starts");
}

void ntpb_elf_copy(const struct ntpb_blob *elf, unsigned int memory, void *image, uint32_t size)
{
	Elf32_Phdr segment;

	for (unsigned int i = 0; i < file_header(elf).e_phnum; i++) {
		bool loaded = get_segment(elf, i, &segment);
		uint32_t offset = segment.p_paddr - memory * MEMORY_SPAN;

		if (loaded && offset < size && segment.p_filesz)
			memcpy(image + offset, elf->data + segment.p_offset,
			       MIN(segment.p_filesz, size - offset));
	}
}
