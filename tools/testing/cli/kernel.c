// SPDX-License-Identifier: GPL-2.0-only
/* The kernel of the tests of "run". Its first argument names what it does; markers name lines. */
#include <neuron-tpb/device.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WINDOW	     ((volatile uint32_t *)0x05000000)
#define NOT_INLINED  __attribute__((noipa))
#define GO_SEMAPHORE 9

#ifdef BALLAST
volatile char ballast[BALLAST];
#endif

static inline int load(const volatile int *pointer)
{
	return *pointer; /* LOAD */
}

static NOT_INLINED int misalign(char *text)
{
	return load((int *)((uintptr_t)text | 1)) + 1; /* MISALIGN */
}

static NOT_INLINED int divide(int by)
{
	return 1000 / by + 1; /* DIVIDE */
}

/* Its frame is built in steps, and the fault is deep in the C library. */
static NOT_INLINED void print_wild(void)
{
	char text[3000];

	snprintf(text, sizeof(text), "%9s", (char *)0x30000000); /* WILD */
	puts(text);
}

static void keep_count(void)
{
	uint32_t *sbuf = ntpb_sbuf();

	WINDOW[0]++;
	sbuf[0]++;
	printf("%lu %lu %lu %d\n", (long)WINDOW[0], (long)sbuf[0], (long)ntpb_sem_read(5),
	       ntpb_event_read(6));
	/* On Sunda, a Q7 borrows the window with its own number for this. */
	ntpb_load32(ntpb_core_address());
}

int main(int argc, char **argv)
{
	const char *job = argc > 1 ? argv[1] : "";
	unsigned int q7 = ntpb_q7();

	if (!strcmp(job, "count")) {
		keep_count();
	} else if (!strcmp(job, "lines")) {
		for (int i = 0; i < atoi(argv[2]); i++)
			printf("line %d of Q7 %u, with some more to fill the ring\n", i, q7);
	} else if (!strcmp(job, "bytes")) {
		fwrite("\033[2J\0\t\303\251\302\233\377\r\n\nlast", 1, 18, stdout);
	} else if (!strcmp(job, "wait")) {
		printf("waiting\nunfinished");
		ntpb_sem_wait(GO_SEMAPHORE, 1);
	} else if (!strcmp(job, "fail")) {
		if (q7 == 0)
			print_wild(); /* MAIN_WILD */
		if (q7 == 1)
			return -3;
		if (q7 == 2)
			printf("%d\n", misalign(argv[1])); /* MAIN */
		if (q7 == 3)
			printf("%d\n", divide(argc - 2)); /* MAIN_DIVIDE */
		if (q7 == 4)
			ntpb_sem_wait(GO_SEMAPHORE, 1);
	} else {
		for (int i = 0; i < argc; i++)
			printf("[%s]", argv[i]);
		putchar('\n');
	}
	return 0;
}
