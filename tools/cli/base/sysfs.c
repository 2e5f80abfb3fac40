// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/report.h"
#include "base/sysfs.h"

bool read_start(const char *path, char *text, size_t size)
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

long long core_counter(const char *core, const char *name)
{
	char *text = core_attribute(core, name);
	long long count = text ? strtoll(text, NULL, 10) : -1;

	free(text);
	return count;
}
