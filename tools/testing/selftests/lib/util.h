/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Small things that every test needs. Each test runs in a process of its own, so helpers neither
 * free memory nor return errors that no test looks at: they end the test through fail().
 */
#ifndef SELFTESTS_UTIL_H
#define SELFTESTS_UTIL_H

#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>
#include <string.h>
#include <sys/types.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define BIT(n) (1U << (n))
#define KIB    1024ULL
#define MIB    (1024 * KIB)
#define GIB    (1024 * MIB)
#define MSEC   1000000ULL
#define SEC    (1000 * MSEC)

/* How long to wait for something that must happen. Only a failing test waits this long. */
#define PATIENCE (30 * SEC)

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

noreturn void fail(const char *fmt, ...);

#define MUST(condition) must(!!(condition), __FILE__, __LINE__, #condition)
void must(bool holds, const char *file, int line, const char *text);

u64 now_ns(void);
void sleep_ns(u64 ns);

/* Whether the condition comes true within PATIENCE */
#define EVENTUALLY(condition)                                    \
	({                                                       \
		u64 start__ = now_ns();                          \
		bool holds__;                                    \
		do {                                             \
			holds__ = (condition);                   \
		} while (!holds__ && pause_if_patient(start__)); \
		holds__;                                         \
	})
bool pause_if_patient(u64 start);

char *format(const char *fmt, ...);
void *zalloc(size_t size);

/* A file's text without its last newline, or NULL with errno set */
char *try_read_text(const char *path);
char *read_text(const char *path);
/* 0 or an errno */
int write_text(const char *path, const char *text);

/* One aligned 32-bit access, as the chip requires */
static inline u32 load32(const u32 *word)
{
	return __atomic_load_n(word, __ATOMIC_RELAXED);
}

static inline void store32(u32 *word, u32 value)
{
	__atomic_store_n(word, value, __ATOMIC_RELAXED);
}

void fill32(u32 *words, size_t bytes, u32 value);
/* The offset of the first word that is not zero, or @bytes */
size_t first_nonzero(const u32 *words, size_t bytes);

/* A child's exit status, or 128 plus the signal that ended it */
int reap(pid_t child);
/* Wait until a process sleeps in a system call, such as SYS_ioctl, or has exited */
void await_syscall(pid_t pid, long number);
/* Have this signal end waits, and do nothing else */
void let_interrupt(int signal);
/* Make a signal interrupt this process's waits every @ns; 0 stops that */
void interrupt_every(u64 ns);

#endif
