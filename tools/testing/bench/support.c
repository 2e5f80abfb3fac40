// SPDX-License-Identifier: GPL-2.0-only
/* The measured core, other programs, and inputs from the seed. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include "bench.h"

struct ntpb_core *core;
int core_fd;

int must(int result)
{
	if (result < 0)
		errx(1, "%s", ntpb_error());
	return result;
}

void claim(void)
{
	must(ntpb_open(NODE, 0, &core));
	core_fd = ntpb_fd(core);
}

static const char *attribute(const char *directory, const char *name)
{
	static char text[64];
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/class/neuron_tpb/" NODE "/%s/%s", directory, name);
	file = fopen(path, "re");
	if (!file || !fgets(text, sizeof(text), file))
		err(1, "%s", path);
	fclose(file);
	return text;
}

void await_ready(void)
{
	while (strcmp(attribute(".", "state"), "ready\n"))
		usleep(1000);
}

void unclaim(void)
{
	ntpb_close(core);
	await_ready();
}

uint64_t counter(const char *name)
{
	return strtoull(attribute("counters", name), NULL, 10);
}

void run(const char *const *argv)
{
	posix_spawn_file_actions_t actions;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	errno = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		err(1, "%s", argv[0]);
	if (status)
		errx(1, "%s failed", argv[0]);
	posix_spawn_file_actions_destroy(&actions);
}

uint32_t draw(uint32_t limit)
{
	return random() % limit;
}

void draw_bytes(void *data, size_t size)
{
	for (uint8_t *byte = data; size--; byte++)
		*byte = random();
}
