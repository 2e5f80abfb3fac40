// SPDX-License-Identifier: GPL-2.0-only
/* Remembers the way to a few pages. Searching windows and remappers costs far more than a load. */
#include "bus.h"

#define IN_PAGE ((1u << PAGE_BITS) - 1)

static unsigned int count_valid(struct processor *processor)
{
	struct shortcuts *shortcuts = &processor->shortcuts;

	if (shortcuts->routes_version != processor->tpb->routes_version) {
		shortcuts->routes_version = processor->tpb->routes_version;
		shortcuts->made = 0;
	}
	return shortcuts->made < SHORTCUTS ? shortcuts->made : SHORTCUTS;
}

static void move(struct soc_path *path, int64_t bytes)
{
	path->soc += bytes;
	path->remapped += bytes;
	path->place.offset += bytes;
}

static bool judges_whole_pages(const struct soc_guard *guard)
{
	for (const struct soc_guard_entry *e = guard->entry; e < guard->entry + SOC_GUARD_ENTRIES;
	     e++)
		if (e->valid && ((~e->ignore & IN_PAGE) || e->interleave))
			return false;
	return true;
}

void shortcut_add(struct processor *processor, uint32_t pointer, const struct soc_path *path)
{
	struct shortcuts *shortcuts = &processor->shortcuts;
	struct shortcut *shortcut;

	if ((path->place.target != SOC_SBUF && path->place.target != SOC_HBM) ||
	    ((pointer ^ path->soc) & IN_PAGE) || !judges_whole_pages(&processor->tpb->soc.guard))
		return;
	count_valid(processor);
	shortcut = &shortcuts->page[shortcuts->made++ % SHORTCUTS];
	*shortcut = (struct shortcut){ pointer & ~IN_PAGE, *path };
	move(&shortcut->path, -(int64_t)(pointer & IN_PAGE));
}

static bool take(const struct shortcut *shortcut, uint64_t distance, enum soc_access direction,
		 struct soc_path *path)
{
	if (distance > IN_PAGE || shortcut->path.access != direction)
		return false;
	*path = shortcut->path;
	move(path, distance);
	return true;
}

bool shortcut_by_pointer(struct processor *processor, uint32_t pointer, enum soc_access direction,
			 struct soc_path *path)
{
	const struct shortcut *page = processor->shortcuts.page;

	for (unsigned int left = count_valid(processor); left; left--, page++)
		if (take(page, pointer - page->pointer, direction, path))
			return true;
	return false;
}

bool shortcut_by_address(struct processor *processor, uint64_t soc, enum soc_access direction,
			 struct soc_path *path)
{
	const struct shortcut *page = processor->shortcuts.page;

	for (unsigned int left = count_valid(processor); left; left--, page++)
		if (take(page, soc - page->path.soc, direction, path))
			return true;
	return false;
}
