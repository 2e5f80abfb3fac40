// SPDX-License-Identifier: GPL-2.0-only
/* An access on its way: the engine's registers or its windows, the remappers, the target. */
#include "../blocks/remapper.h"
#include "../bus/fabric.h"
#include "bus.h"

/* No source says which sprot carries which master. */
#define PROCESSORS_SPROT 0

static unsigned int requester(const struct processor *processor)
{
	return is_nx(processor) ? SOC_NX : processor->owner - ENGINES;
}

static void follow(const struct processor *processor, const struct bus_access *access,
		   enum soc_access direction, struct soc_path *path)
{
	const struct tpb *tpb = processor->tpb;
	uint32_t registers = tpb->chip->layout.gen.engine_base[engine_of(processor)] +
			     LOCAL_REG_OFFSET;

	if (access->to_registers)
		*path = (struct soc_path){
			.place = { SOC_ENGINES, tpb->index, registers + access->address },
		};
	else
		soc_follow_address(&tpb->soc, requester(processor), access->address, direction,
				   path);
	/* A base of Sunda's windows, or a remapper's exchange of bits, can undo the alignment. */
	path->place.offset -= path->place.offset % access->size;
}

static enum bus_target classify(const struct processor *processor, const struct bus_route *route)
{
	const struct soc_path *path = &route->path;
	enum block_kind kind;

	if (route->access.to_registers)
		return BUS_OWN_REGISTERS;
	if (path->wall == SOC_WALL_USER_REMAPPER || path->wall == SOC_WALL_AMZN_REMAPPER)
		return BUS_DENIED;
	if (path->wall != SOC_LANDS)
		return BUS_NOTHING;
	kind = fabric_kind(processor->tpb->chip, &path->place);
	if (kind == BLOCK_HOLE)
		return BUS_NOTHING;
	if (kind == BLOCK_EVT_SEM)
		return path->place.unit == processor->tpb->index ? BUS_OWN_EVT_SEM :
								   BUS_OTHER_EVT_SEM;
	return kind < BLOCK_LOCAL_REG ? BUS_MEMORY : BUS_OTHER_REGISTERS;
}

void bus_find(struct processor *processor, uint32_t pointer, unsigned int size,
	      enum soc_access direction, struct bus_route *route)
{
	const struct soc_core *windows = &processor->tpb->engine[engine_of(processor)].windows;
	struct bus_access *access = &route->access;

	*access = (struct bus_access){ .size = size };
	route->by_shortcut = shortcut_by_pointer(processor, pointer, direction, &route->path);
	if (route->by_shortcut) {
		access->address = route->path.soc;
		route->target = BUS_MEMORY;
		return;
	}
	if (soc_is_register(windows->arch, pointer)) {
		access->to_registers = true;
		access->address = pointer - soc_registers_pointer(windows->arch);
	} else if (soc_find_window(windows, requester(processor), pointer, &access->address) < 0) {
		route->target = BUS_NO_WINDOW;
		return;
	}
	follow(processor, access, direction, &route->path);
	route->target = classify(processor, route);
	if (route->target == BUS_MEMORY)
		shortcut_add(processor, pointer, &route->path);
}

static void account(const struct processor *processor, const struct soc_path *path)
{
	if (path->on_fabric)
		remapper_account(processor->tpb, PROCESSORS_SPROT, path->access, path->wall, 1);
}

uint32_t bus_peek(const struct processor *processor, const struct bus_route *route)
{
	unsigned int size = route->access.size;

	if (route->path.wall != SOC_LANDS)
		return part_of_word(NO_ANSWER, route->access.address, size);
	return fabric_read(processor->tpb->chip, &route->path.place, size);
}

uint32_t bus_read(const struct processor *processor, const struct bus_route *route)
{
	account(processor, &route->path);
	return bus_peek(processor, route);
}

/* The remappers judge a store when it leaves the write buffer, not when it enters. */
void bus_write(struct processor *processor, const struct bus_access *access)
{
	struct soc_path path;

	if (access->to_registers ||
	    !shortcut_by_address(processor, access->address, SOC_WRITE, &path))
		follow(processor, access, SOC_WRITE, &path);
	account(processor, &path);
	if (path.wall == SOC_LANDS)
		fabric_write(processor->tpb->chip, &path.place, access->value, access->size);
}
