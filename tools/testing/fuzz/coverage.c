// SPDX-License-Identifier: GPL-2.0-only
/* Edges between the driver's basic blocks, from KCOV */
#include <fcntl.h>
#include <linux/kcov.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

/* Only the loops of a load fill this. */
#define TRACE_WORDS 8192

/* The number of addresses, and then the addresses */
static __thread unsigned long *trace;
static __thread int kcov;

void coverage_start(void)
{
	kcov = open("/sys/kernel/debug/kcov", O_RDWR);
	if (kcov < 0)
		fail("cannot open KCOV, which the debug guest has: %m");
	MUST(!ioctl(kcov, KCOV_INIT_TRACE, TRACE_WORDS));
	trace = mmap(NULL, TRACE_WORDS * sizeof(*trace), PROT_READ | PROT_WRITE, MAP_SHARED, kcov,
		     0);
	MUST(trace != MAP_FAILED && !ioctl(kcov, KCOV_ENABLE, KCOV_TRACE_PC));
}

void coverage_stop(void)
{
	MUST(!ioctl(kcov, KCOV_DISABLE, 0) && !munmap(trace, TRACE_WORDS * sizeof(*trace)));
	close(kcov);
}

bool coverage_collect(struct target *target)
{
	unsigned long count = __atomic_exchange_n(trace, 0, __ATOMIC_RELAXED);
	bool news = false;
	u32 previous = 0;

	for (unsigned long i = 1; i <= count; i++) {
		u32 block = (u32)trace[i] * 0x9e3779b1 >> 8;
		u8 *edge = &target->edges[(block ^ previous) % sizeof(target->edges)];

		previous = block >> 1;
		if (__atomic_load_n(edge, __ATOMIC_RELAXED) ||
		    __atomic_exchange_n(edge, 1, __ATOMIC_RELAXED))
			continue;
		__atomic_fetch_add(&target->edge_count, 1, __ATOMIC_RELAXED);
		news = true;
	}
	return news;
}
