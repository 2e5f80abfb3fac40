// SPDX-License-Identifier: GPL-2.0-only
/* Ordinary C, which has to print the same on a Q7, on an NX and on the host. */
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static jmp_buf escape;
static _Thread_local int per_thread = 7;
static int in_own_section __attribute__((section(".mine"))) = 11;
static const char constant[] __attribute__((section(".my_constants"))) = "longjmp";

static __attribute__((constructor(200))) void second(void)
{
	puts("second constructor");
}

static __attribute__((constructor)) void last(void)
{
	puts("last constructor");
}

static __attribute__((constructor(101))) void first(void)
{
	puts("first constructor");
}

static __attribute__((destructor(101))) void late(void)
{
	puts("late destructor");
}

static __attribute__((destructor)) void early(void)
{
	puts("early destructor");
}

static void leave(void)
{
	puts("atexit");
}

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static __attribute__((noinline, section(".my_code"))) void jump(void)
{
	longjmp(escape, per_thread + in_own_section++);
}

static void use_the_heap(void)
{
	int *numbers = calloc(100, sizeof(*numbers));

	for (int i = 0; i < 100; i++)
		numbers[i] += i * 37 % 101;
	numbers = realloc(numbers, 1000);
	qsort(numbers, 100, sizeof(*numbers), compare);
	printf("%d %d %d, aligned: %d\n", numbers[0], numbers[64], numbers[99],
	       (uintptr_t)numbers % sizeof(double) == 0);
	free(numbers);
}

int main(int argc, char **argv)
{
	volatile double two = 2;
	char text[32];
	int value;

	printf("%d %u %#x %5s|%-5c|%zu\n", -42, 42u, 255, "ab", 'c', strlen("four"));
	printf("%lld %llu %llx\n", -1234567890123LL, ~0ULL, 0x123456789abcdefULL);
	printf("%f %.3e %g %.15g %a\n", two / 3, two * 1e100, two / 1e9, two / 7, two + 0.5);
	printf("%.6f %.6f %.6f %.4f\n", sqrt(two), sin(two), pow(two, 0.3), expf(two));
	snprintf(text, sizeof(text), "%d %.2f", 17, two);
	if (sscanf(text, "%d", &value) != 1)
		return 1;
	printf("%g %ld\n", strtod(text + 3, NULL), atol(text));
	printf("%d %d %d\n", value, !argv[argc], getchar());
	use_the_heap();

	switch (setjmp(escape)) {
	case 0:
		jump();
		break;
	case 18:
		puts(constant);
	}

	fflush(stdout);
	printf("%d\n", fflush(NULL));
	fflush(NULL);
	fputs("stderr\n", stderr);
	printf("%d\n", (int)write(STDOUT_FILENO, "write\n", 6));
	atexit(leave);
	return 5;
}
