// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "report.h"
#include "system.h"

static const struct {
	const char *id;
	const char *arch;
} chips[] = {
	{ "0x7164", "sunda" },	 { "0x7264", "sunda" },	  { "0x7364", "cayman" },
	{ "0x7564", "mariana" }, { "0x7565", "mariana" },
};

static bool read_start(const char *path, char *text, size_t size)
{
	FILE *file = fopen(path, "re");
	size_t length;

	if (!file)
		return false;
	length = fread(text, 1, size - 1, file);
	text[length] = '\0';
	fclose(file);
	return length;
}

char *read_attribute(const char *directory, const char *name)
{
	char path[PATH_MAX], text[512];

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	if (!read_start(path, text, sizeof(text)))
		return NULL;
	return format("%.*s", (int)strcspn(text, "\n"), text);
}

char *read_link_name(const char *directory, const char *name)
{
	char path[PATH_MAX], target[PATH_MAX] = "";

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	if (readlink(path, target, sizeof(target) - 1) < 0)
		return NULL;
	return format("%s", basename(target));
}

char *core_attribute(const char *core, const char *name)
{
	char directory[sizeof(CORE_CLASS) + NAME_MAX];

	snprintf(directory, sizeof(directory), CORE_CLASS "/%s", core);
	return read_attribute(directory, name);
}

static const char *arch_of_function(const char *directory)
{
	char *vendor = read_attribute(directory, "vendor");
	char *id = read_attribute(directory, "device");
	const char *arch = NULL;

	for (size_t i = 0; vendor && id && i < ARRAY_SIZE(chips); i++)
		if (!strcmp(vendor, "0x1d0f") && !strcmp(id, chips[i].id))
			arch = chips[i].arch;
	free(vendor);
	free(id);
	return arch;
}

struct pci_function *find_functions(void)
{
	struct pci_function *functions, *next;
	glob_t found = {};

	glob(PCI_DEVICES "/*", 0, NULL, &found);
	functions = allocate(found.gl_pathc + 1, sizeof(*functions));
	next = functions;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		next->arch = arch_of_function(found.gl_pathv[i]);
		if (!next->arch)
			continue;
		next->address = format("%s", basename(found.gl_pathv[i]));
		next->driver = read_link_name(found.gl_pathv[i], "driver");
		next++;
	}
	globfree(&found);
	return functions;
}

bool function_has_driver(const struct pci_function *function, const char *driver)
{
	return function->driver && !strcmp(function->driver, driver);
}

char *describe_foreign(const struct pci_function *function)
{
	if (!function->driver)
		return format("no driver has it; 'neuron-tpb bind %s' takes it", function->address);
	if (function_has_driver(function, AWS_DRIVER))
		return format("AWS's driver has it; 'neuron-tpb bind %s' takes it over",
			      function->address);
	return format("the driver %s has it", function->driver);
}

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

void note_owners(const char *core)
{
	char *core_line = format(DRIVER "-core:\t%s\n", core);

	note_processes("/proc/[0-9]*/fdinfo/*", fdinfo_shows_owner, core_line,
		       "holds the claim's descriptor");
	free(core_line);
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
