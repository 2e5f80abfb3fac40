// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/report.h"

struct output {
	struct output *next;
	FILE *stream;
	char *path;
	char *temporary; /* NULL for a device or a pipe, which is written in place */
};

static struct output *outputs;

static void discard_outputs(void)
{
	for (struct output *output = outputs; output; output = output->next)
		if (output->temporary)
			unlink(output->temporary);
}

static void discard_and_end(int signal_number)
{
	discard_outputs();
	raise(signal_number);
}

/* Whoever ignores or handles one of these signals goes on doing so. */
static void discard_outputs_at_end(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM };
	struct sigaction action = { .sa_handler = discard_and_end, .sa_flags = SA_RESETHAND }, old;

	atexit(discard_outputs);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
}

static _Noreturn void cannot_create(const char *path)
{
	const char *advice = "";

	if (errno == ENOENT)
		advice = "; make its directory first";
	else if (errno == EACCES)
		advice = "; run this as a user who may write there";
	die(exit_status_of(errno), "cannot create %s: %m%s", path, advice);
}

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static FILE *create_temporary(struct output *output, mode_t mode)
{
	char *temporary = format("%s.XXXXXX", output->path);
	int fd = mkstemp(temporary);

	if (fd < 0)
		cannot_create(output->path);
	output->temporary = temporary;
	return fchmod(fd, mode) ? NULL : fdopen(fd, "w");
}

FILE *create_output(const char *path)
{
	struct output *output;
	struct stat old;
	bool exists;

	if (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"))
		return stdout;

	output = allocate(1, sizeof(*output));
	/* Replace what a symbolic link points to, not the link. */
	output->path = realpath(path, NULL) ?: format("%s", path);
	if (!outputs)
		discard_outputs_at_end();
	output->next = outputs;
	outputs = output;

	exists = !stat(path, &old);
	if (exists && !S_ISREG(old.st_mode))
		output->stream = fopen(path, "we");
	else if (!exists || !access(path, W_OK))
		output->stream = create_temporary(output,
						  exists ? old.st_mode & 0777 : new_file_mode());
	if (!output->stream)
		cannot_create(path);
	return output->stream;
}

void flush_output(FILE *stream)
{
	const char *name = "standard output";

	for (struct output *output = outputs; output; output = output->next)
		if (output->stream == stream)
			name = output->path;
	if (fflush(stream) || ferror(stream))
		die(EXIT_FAILURE, "cannot write %s: %m", name);
}

void commit_outputs(void)
{
	for (struct output *output = outputs; output; output = output->next) {
		flush_output(output->stream);
		if (output->temporary && fsync(fileno(output->stream)))
			die(EXIT_FAILURE, "cannot write %s: %m", output->path);
	}
	while (outputs) {
		struct output *output = outputs;

		if (output->temporary && rename(output->temporary, output->path))
			die_errno("cannot write %s", output->path);
		outputs = output->next;
		fclose(output->stream);
		free(output->temporary);
		free(output->path);
		free(output);
	}
}

void make_directories(const char *path)
{
	char *partial = format("%s/", path);

	for (char *slash = partial + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
		*slash = '\0';
		if (mkdir(partial, 0777) && errno != EEXIST)
			cannot_create(partial);
	}
	free(partial);
}

/* Like realpath(), but the file itself need not exist yet. */
static char *canonical_path(const char *path)
{
	char *result = realpath(path, NULL), *parent, *directory;

	if (result)
		return result;
	parent = format("%.*s.", (int)(basename(path) - path), path);
	directory = realpath(parent, NULL);
	result = format("%s/%s", directory ?: parent, basename(path));
	free(directory);
	free(parent);
	return result;
}

bool same_file(const char *one, const char *other)
{
	char *first = canonical_path(one), *second = canonical_path(other);
	bool same = !strcmp(first, second);

	free(first);
	free(second);
	return same;
}
