// SPDX-License-Identifier: MIT
/* One access by a Q7, from its pointer to its target. */
#include "reach.h"

#define Q7_AXI_ID 0x10

#define DRAM_POINTER	0x80000u
#define LOCAL_END	0x100000u
#define SCRATCH_POINTER 0x84000000u
#define SCRATCH_SIZE	0x4000000u

#define WINDOW_VALID	     0x1
#define WINDOW_NX_ONLY	     0x2
#define WINDOW_Q7_ONLY	     0x4
#define WINDOW_SINGLE_Q7     0x8
#define WINDOW_Q7(control)   (((control) >> 4) & 7)
#define WINDOW_COMPARED_BITS 0xfffff00000ULL
#define WINDOW_HIGH_BITS     0x3ffff0000000000ULL

#define MAY(access) (1u << (access))
#define MAY_USE	    (MAY(REACH_READ) | MAY(REACH_WRITE))

/* A region runs from its entry's start to the next entry's. */
static bool mpu_grants(enum reach_arch arch, uint32_t pointer, enum reach_access access)
{
	const struct {
		uint32_t start;
		unsigned int rights;
	} mpu[] = {
		{ 0, MAY(REACH_EXECUTE) },
		{ reach_q7_bank_size(arch, REACH_Q7_IRAM), 0 },
		{ DRAM_POINTER, MAY_USE },
		{ DRAM_POINTER + reach_q7_bank_size(arch, REACH_Q7_DRAM), 0 },
		{ LOCAL_END, MAY_USE },
		{ SCRATCH_POINTER, MAY_USE | MAY(REACH_EXECUTE) },
		{ SCRATCH_POINTER + SCRATCH_SIZE, MAY_USE },
	};
	size_t i = sizeof(mpu) / sizeof(*mpu) - 1;

	while (pointer < mpu[i].start)
		i--;
	return mpu[i].rights & MAY(access);
}

bool reach_is_register(enum reach_arch arch, uint32_t pointer)
{
	return pointer - reach_registers_pointer(arch) < (arch == REACH_SUNDA ? 0x850 : 0x10000);
}

static bool find_local(const struct reach_core *core, struct reach_path *path)
{
	struct reach_place *place = &path->place;

	if (path->pointer < LOCAL_END) {
		place->target = path->pointer < DRAM_POINTER ? REACH_Q7_IRAM : REACH_Q7_DRAM;
		place->offset = reach_q7_bank(core->arch, path->q7, place->target) +
				path->pointer % DRAM_POINTER;
	} else if (reach_is_register(core->arch, path->pointer)) {
		place->target = REACH_REGISTERS;
		place->offset = path->pointer - reach_registers_pointer(core->arch);
	} else {
		return false;
	}
	place->unit = core->tpb;
	return true;
}

/* A window in the terms that all generations share: pointer & @mask == @match. */
struct mapping {
	uint64_t mask, match, base;
};

static uint64_t pair(uint32_t hi, uint32_t lo)
{
	return (uint64_t)hi << 32 | lo;
}

static int window_count(const struct reach_core *core)
{
	return core->arch == REACH_SUNDA ? REACH_SUNDA_WINDOWS : REACH_WINDOWS;
}

static bool window_serves(const struct reach_core *core, int index, unsigned int q7,
			  struct mapping *map)
{
	const struct reach_window *w = &core->window[index];
	uint32_t for_others = q7 == REACH_NX ? WINDOW_Q7_ONLY : WINDOW_NX_ONLY;

	if (core->arch == REACH_SUNDA) {
		bool large = index >= REACH_SUNDA_TPB_WINDOW;

		map->mask = large ? 0xfc000000 : 0xff000000;
		map->match = large ? 0x80000000 + (index - REACH_SUNDA_TPB_WINDOW) * 0x4000000ULL :
				     0x04000000 + index * 0x1000000ULL;
		map->base = core->sunda_window[index];
		return true;
	}
	if ((w->control & (WINDOW_VALID | for_others)) != WINDOW_VALID ||
	    ((w->control & WINDOW_SINGLE_Q7) && WINDOW_Q7(w->control) != q7))
		return false;
	map->mask = pair(w->mask_hi, w->mask_lo) & WINDOW_COMPARED_BITS;
	map->match = pair(w->match_hi, w->match_lo) & map->mask;
	map->base = pair(w->replace_hi, w->replace_lo) & (map->mask | WINDOW_HIGH_BITS);
	return true;
}

/* Priority is not documented; the lowest index wins here. */
int reach_find_window(const struct reach_core *core, unsigned int q7, uint32_t pointer,
		      uint64_t *soc)
{
	struct mapping map;

	for (int i = 0; pointer >= LOCAL_END && i < window_count(core); i++) {
		if (!window_serves(core, i, q7, &map) || (pointer & map.mask) != map.match)
			continue;
		*soc = map.base + (pointer & ~map.mask);
		return i;
	}
	return -1;
}

static bool find_window(const struct reach_core *core, struct reach_path *path)
{
	path->window = reach_find_window(core, path->q7, path->pointer, &path->soc);
	return path->window >= 0;
}

static enum reach_wall cross_fabric(const struct reach_core *core, struct reach_path *path)
{
	bool passes;

	path->on_fabric = true;
	path->remapped = path->soc;
	passes = reach_guard_passes(&core->guard, Q7_AXI_ID + path->q7, path->access,
				    &path->remapped, &path->guard_entry);
	path->place = reach_locate(core->arch, path->remapped);
	if (!passes)
		return REACH_WALL_USER_REMAPPER;

	switch (path->place.target) {
	case REACH_MANAGEMENT: /* no amzn entry covers it, and that remapper denies on a miss */
		return REACH_WALL_AMZN_REMAPPER;
	case REACH_PSUM:
		return REACH_WALL_NO_BUS_PATH;
	case REACH_NOTHING:
	case REACH_SBUF_PADDING:
		return REACH_WALL_NO_TARGET;
	default:
		return REACH_LANDS;
	}
}

static void begin(struct reach_path *path, unsigned int q7, enum reach_access access)
{
	*path = (struct reach_path){ .access = access, .q7 = q7, .window = -1, .guard_entry = -1 };
}

void reach_follow_soc(const struct reach_core *core, unsigned int q7, uint64_t soc,
		      enum reach_access access, struct reach_path *path)
{
	begin(path, q7, access);
	path->soc = soc;
	path->wall = cross_fabric(core, path);
}

void reach_follow_pointer(const struct reach_core *core, unsigned int q7, uint32_t pointer,
			  enum reach_access access, struct reach_path *path)
{
	begin(path, q7, access);
	path->from_pointer = true;
	path->pointer = pointer;
	if (!mpu_grants(core->arch, pointer, access))
		path->wall = REACH_WALL_MPU;
	else if (find_local(core, path))
		path->wall = REACH_LANDS;
	else if (!find_window(core, path))
		path->wall = REACH_WALL_NO_WINDOW;
	else
		path->wall = cross_fabric(core, path);
}

bool reach_find_pointer(const struct reach_core *core, unsigned int q7, uint64_t soc,
			uint32_t *pointer)
{
	struct reach_path path;
	struct mapping map;

	for (int i = 0; i < window_count(core); i++) {
		if (!window_serves(core, i, q7, &map))
			continue;
		/* Following the candidate also catches one that something else shadows. */
		reach_follow_pointer(core, q7, map.match + (soc - map.base), REACH_READ, &path);
		if (path.on_fabric && path.soc == soc) {
			*pointer = path.pointer;
			return true;
		}
	}
	return false;
}
