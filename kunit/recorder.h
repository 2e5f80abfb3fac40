/* SPDX-License-Identifier: GPL-2.0-only */
/* BAR0 and BAR4 as plain storage that remembers the order of the driver's writes. */
#ifndef NEURON_TPB_KUNIT_RECORDER_H
#define NEURON_TPB_KUNIT_RECORDER_H

#include <kunit/test.h>
#include <linux/bits.h>

/* Offsets count from the start of BAR0, and BAR4 follows at a distance. */
#define RECORDER_PHYS BIT_ULL(44)
#define RECORDER_BAR4 BIT_ULL(40)

/* A word, or with @bytes that many bytes of zeros in rising order */
struct write {
	u64 offset;
	u32 value;
	u32 bytes;
};

/* What the chip does about an access. The write hook returns what the register then holds. */
struct recorder_hooks {
	void (*read)(struct kunit *test, u64 offset);
	u32 (*write)(struct kunit *test, u64 offset, u32 value);
};

struct pci_dev;

void recorder_start(struct kunit *test, const struct recorder_hooks *hooks);
void __iomem *recorder_map(struct pci_dev *pdev, u32 offset, u32 size);

/*
 * The driver makes some writes twice, with a read of a witness register in between. The log shows
 * them once, unless the test has called recorder_expect_no_repeat() since the first.
 */
void recorder_add_witness(u64 offset);
void recorder_expect_no_repeat(void);

/*
 * From the access after the next @skip on, @length accesses read all ones or are dropped. In a
 * run of rising addresses, only the first eight words and the 1,000th count.
 */
void recorder_glitch(u64 skip, u64 length);
/* Calls it off, and returns whether it has struck */
bool recorder_end_glitch(void);

/* The chip's side, which is not recorded */
u32 reg_get(u64 offset);
void reg_set(u64 offset, u32 value);
void reg_clear(u64 offset, u64 size);

/* Stands for all that the chip holds */
u64 recorder_digest(void);

u64 recorder_reads(void);
u64 recorder_writes(void);

/* Of the writes that have been neither expected nor forgotten */
u64 bytes_written(u64 offset, u64 size);
bool all_zeroed(u64 offset, u64 size);
void forget_writes(void);
void skip_writes_until(u64 offset);
void expect_writes(const char *where, u64 base, const struct write *writes, size_t count);
void expect_no_writes(const char *where);

#define HERE __FILE_NAME__ ":" __stringify(__LINE__)

/* The oldest writes are these, in this order, at offsets from @base */
#define EXPECT_WRITES(base, ...)                                         \
	expect_writes(HERE, base, (const struct write[]){ __VA_ARGS__ }, \
		      sizeof((const struct write[]){ __VA_ARGS__ }) / sizeof(struct write))

#define EXPECT_NO_WRITES() expect_no_writes(HERE)

/* And nothing follows them */
#define EXPECT_LAST_WRITES(base, ...) (EXPECT_WRITES(base, __VA_ARGS__), EXPECT_NO_WRITES())

#endif
