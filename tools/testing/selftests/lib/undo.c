// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "undo.h"
#include "util.h"

struct undo_list {
	size_t count;
	char commands[15][256];
};

static struct undo_list *list;

static void __attribute__((constructor)) share_list(void)
{
	list = mmap(NULL, sizeof(*list), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(list != MAP_FAILED && !atexit(undo_all));
}

void undo_later(const char *command)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(list->commands[i], command))
			return;
	MUST(list->count < ARRAY_SIZE(list->commands));
	MUST(strlen(command) < sizeof(list->commands[0]));
	snprintf(list->commands[list->count++], sizeof(list->commands[0]), "%s", command);
}

void undo_all(void)
{
	while (list->count)
		if (system(list->commands[--list->count]))
			fail("'%s' failed", list->commands[list->count]);
}
