// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "util.h"

void fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	fputs("# ", stderr);
	vfprintf(stderr, fmt, args);
	fputc('\n', stderr);
	va_end(args);
	abort();
}

void must(bool holds, const char *file, int line, const char *text)
{
	if (!holds)
		fail("%s:%d: %s does not hold (errno: %m)", file, line, text);
}

u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SEC + now.tv_nsec;
}

void sleep_ns(u64 ns)
{
	nanosleep(&(struct timespec){ .tv_sec = ns / SEC, .tv_nsec = ns % SEC }, NULL);
}

bool pause_if_patient(u64 start)
{
	u64 waited = now_ns() - start;

	sleep_ns(waited < 100 * MSEC ? 2 * MSEC : 20 * MSEC);
	return waited < PATIENCE;
}

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	MUST(vasprintf(&text, fmt, args) >= 0);
	va_end(args);
	return text;
}

void *zalloc(size_t size)
{
	void *memory = calloc(1, size);

	MUST(memory);
	return memory;
}

char *try_read_text(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t room = 0;
	ssize_t length;
	int error;

	if (!file)
		return NULL;
	length = getdelim(&text, &room, '\0', file);
	error = ferror(file) ? errno : 0;
	fclose(file);
	if (error || length <= 0) {
		free(text);
		errno = error;
		return error ? NULL : zalloc(1);
	}
	if (text[length - 1] == '\n')
		text[length - 1] = '\0';
	return text;
}

char *read_text(const char *path)
{
	char *text = try_read_text(path);

	if (!text)
		fail("cannot read %s: %m", path);
	return text;
}

int write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC);
	int error;

	if (fd < 0)
		return errno;
	error = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return error;
}

void fill32(u32 *words, size_t bytes, u32 value)
{
	for (size_t i = 0; i < bytes / 4; i++)
		store32(&words[i], value);
}

size_t first_nonzero(const u32 *words, size_t bytes)
{
	size_t i = 0;

	while (i < bytes / 4 && !load32(&words[i]))
		i++;
	return i * 4;
}

int reap(pid_t child)
{
	int status;

	MUST(waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool has_exited(pid_t child)
{
	siginfo_t info = {};

	return !waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid;
}

void await_syscall(pid_t pid, long number)
{
	const char *path = format("/proc/%d/syscall", pid);
	const char *prefix = format("%ld ", number);

	MUST(EVENTUALLY(has_exited(pid) || !strncmp(read_text(path), prefix, strlen(prefix))));
}

static void ignore_signal(int number)
{
}

void let_interrupt(int signal)
{
	MUST(!sigaction(signal, &(struct sigaction){ .sa_handler = ignore_signal }, NULL));
}

void interrupt_every(u64 ns)
{
	struct timeval period = { .tv_sec = ns / SEC, .tv_usec = ns % SEC / 1000 };

	let_interrupt(SIGALRM);
	MUST(!setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL));
}
