// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "machine/modules.h"

static bool run_modprobe(const char *first, char *const *rest)
{
	const char **command;
	posix_spawn_file_actions_t files;
	int status = -1, error;
	size_t count = 0;
	pid_t child;

	while (rest[count])
		count++;
	command = allocate(count + 3, sizeof(*command));
	command[0] = "modprobe";
	command[1] = first;
	memcpy(command + 2, rest, count * sizeof(*rest));

	/* Under udev and cron, PATH has no sbin. */
	setenv("PATH", format("%s:/usr/sbin:/sbin", getenv("PATH") ?: "/usr/bin:/bin"), true);
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	error = posix_spawnp(&child, command[0], &files, NULL, (char *const *)command, environ);
	posix_spawn_file_actions_destroy(&files);
	if (error)
		note("cannot run modprobe: %s", strerror(error));
	else
		waitpid(child, &status, 0);
	free(command);
	return status == 0;
}

bool module_is_loaded(const char *module)
{
	char *directory = format("/sys/module/%s", module);
	bool loaded = !access(directory, F_OK);

	free(directory);
	return loaded;
}

bool module_is_installed(const char *module)
{
	return run_modprobe("-D", (char *[]){ (char *)module, NULL });
}

char **module_parameters(const char *module)
{
	char *directory = format("/sys/module/%s/parameters", module);
	char *pattern = format("%s/*", directory), **words, **next;
	glob_t found = {};

	glob(pattern, 0, NULL, &found);
	words = allocate(found.gl_pathc + 1, sizeof(*words));
	next = words;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = basename(found.gl_pathv[i]);
		char *value = read_attribute(directory, name);

		if (value && *value && strcmp(value, "(null)") != 0)
			*next++ = format("%s=%s", name, value);
		free(value);
	}
	globfree(&found);
	free(pattern);
	free(directory);
	return words;
}

bool load_module(const char *module, char *const *parameters)
{
	return run_modprobe(module, parameters) && module_is_loaded(module);
}

/* Not "modprobe -r", which would also unload the modules that a softdep line names. */
bool unload_module(const char *module)
{
	return !syscall(SYS_delete_module, module, O_NONBLOCK);
}
