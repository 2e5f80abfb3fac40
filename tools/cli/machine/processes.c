// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "machine/processes.h"

char *process_name(pid_t pid)
{
	char directory[32], *name;

	snprintf(directory, sizeof(directory), "/proc/%d", pid);
	name = read_attribute(directory, "comm");
	/* A process chooses its own name, escape sequences included. */
	for (char *c = name; c && *c; c++)
		if (!isprint((unsigned char)*c))
			*c = '?';
	return name;
}

static void note_processes(const char *files, bool (*matches)(const char *path, const char *what),
			   const char *what, const char *role)
{
	glob_t found = {};
	pid_t last = 0;

	glob(files, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		pid_t pid = (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		char *name;

		if (pid == last || pid == getpid() || !matches(found.gl_pathv[i], what))
			continue;
		name = process_name(pid);
		note("process %d (%s) %s", pid, name ?: "ended", role);
		free(name);
		last = pid;
	}
	globfree(&found);
}

static bool fdinfo_shows_owner(const char *path, const char *core_line)
{
	char text[1024];

	return read_start(path, text, sizeof(text)) && strstr(text, core_line) &&
	       strstr(text, DRIVER "-role:\towner\n");
}

/* An observer maps its ring too, but only a file that is open for writing gives the flag "sh". */
static bool smaps_shows_owner(const char *path, const char *node_ending)
{
	bool on_node = false, found = false;
	FILE *smaps = fopen(path, "re");
	char line[PATH_MAX + 128];

	if (!smaps)
		return false;
	while (!found && fgets(line, sizeof(line), smaps)) {
		if (!strncmp(line, "VmFlags:", strlen("VmFlags:"))) {
			found = on_node && strstr(line, " sh ");
			on_node = false;
		} else if (strstr(line, node_ending)) {
			on_node = true;
		}
	}
	fclose(smaps);
	return found;
}

void note_owners(const char *core)
{
	char *core_line = format(DRIVER "-core:\t%s\n", core);
	char *node_ending = format("/%s\n", core);

	note_processes("/proc/[0-9]*/fdinfo/*", fdinfo_shows_owner, core_line,
		       "holds the claim's descriptor");
	note_processes("/proc/[0-9]*/smaps", smaps_shows_owner, node_ending,
		       "holds the claim by a mapping");
	free(core_line);
	free(node_ending);
}

static bool link_matches(const char *path, const char *pattern)
{
	char target[PATH_MAX] = "";

	return readlink(path, target, sizeof(target) - 1) > 0 && !fnmatch(pattern, target, 0);
}

void note_aws_users(void)
{
	note_processes("/proc/[0-9]*/fd/*", link_matches, "/dev/neuron[0-9]*",
		       "has a node of AWS's driver open");
}
