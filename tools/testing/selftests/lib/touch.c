// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "touch.h"

static __thread void *volatile escape;

/* Any other fault happens again on return, and is then fatal. */
static void on_fault(int number)
{
	if (escape)
		siglongjmp(escape, number);
	signal(number, SIG_DFL);
}

static void catch_faults(void)
{
	const struct sigaction action = { .sa_handler = on_fault, .sa_flags = SA_NODEFER };

	MUST(!sigaction(SIGBUS, &action, NULL) && !sigaction(SIGSEGV, &action, NULL));
}

static int try_copy(volatile u32 *to, const volatile u32 *from)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	sigjmp_buf here;
	int number;

	pthread_once(&once, catch_faults);
	number = sigsetjmp(here, 0);
	if (!number) {
		escape = here;
		*to = *from;
	}
	escape = NULL;
	return number;
}

int try_load32(const u32 *word, u32 *value)
{
	return try_copy(value, word);
}

int try_store32(u32 *word, u32 value)
{
	return try_copy(word, &value);
}

u8 *page_edge(size_t size)
{
	size_t page = getpagesize(), room = (size / page + 1) * page;
	u8 *start = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			 0);

	MUST(start != MAP_FAILED && !mprotect(start + room, page, PROT_NONE));
	return start + room;
}

int mmap_error(const struct core *core, u64 offset, size_t size, int prot, int flags)
{
	return mmap(NULL, size, prot, flags, core->fd, offset) == MAP_FAILED ? errno : 0;
}
