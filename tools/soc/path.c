// SPDX-License-Identifier: MIT
/* One access by a Q7, from its pointer to its target. */
#include "soc.h"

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
#define MAY_USE	    (MAY(SOC_READ) | MAY(SOC_WRITE))

/* Stock firmware's regions. Each runs from its start to the next one's. */
static bool mpu_grants(enum soc_arch arch, uint32_t pointer, enum soc_access access)
{
	const struct {
		uint32_t start;
		unsigned int rights;
	} mpu[] = {
		{ 0, MAY(SOC_EXECUTE) },
		{ soc_q7_bank_size(arch, SOC_Q7_IRAM), 0 },
		{ DRAM_POINTER, MAY_USE },
		{ DRAM_POINTER + soc_q7_bank_size(arch, SOC_Q7_DRAM), 0 },
		{ LOCAL_END, MAY_USE },
		{ SCRATCH_POINTER, MAY_USE | MAY(SOC_EXECUTE) },
		{ SCRATCH_POINTER + SCRATCH_SIZE, MAY_USE },
	};
	size_t i = sizeof(mpu) / sizeof(*mpu) - 1;

	while (pointer < mpu[i].start)
		i--;
	return mpu[i].rights & MAY(access);
}

bool soc_is_register(enum soc_arch arch, uint32_t pointer)
{
	return pointer - soc_registers_pointer(arch) < (arch == SOC_SUNDA ? 0x850 : 0x10000);
}

static bool find_local(const struct soc_core *core, struct soc_path *path)
{
	struct soc_place *place = &path->place;

	if (path->pointer < LOCAL_END) {
		enum soc_target memory = path->pointer < DRAM_POINTER ? SOC_Q7_IRAM : SOC_Q7_DRAM;
		uint32_t offset = path->pointer % DRAM_POINTER;

		if (offset >= soc_q7_bank_size(core->arch, memory))
			return false;
		place->target = memory;
		place->offset = soc_q7_bank(core->arch, path->q7, memory) + offset;
	} else if (soc_is_register(core->arch, path->pointer)) {
		place->target = SOC_REGISTERS;
		place->offset = path->pointer - soc_registers_pointer(core->arch);
	} else {
		return false;
	}
	place->unit = core->tpb;
	return true;
}

static enum soc_wall local_wall(const struct soc_path *path)
{
	enum soc_access impossible = path->place.target == SOC_Q7_IRAM ? SOC_WRITE : SOC_EXECUTE;

	return path->access == impossible ? SOC_WALL_NO_BUS_PATH : SOC_LANDS;
}

/* A window in the terms that all generations share: pointer & @mask == @match. */
struct mapping {
	uint64_t mask, match, base;
};

static uint64_t pair(uint32_t hi, uint32_t lo)
{
	return (uint64_t)hi << 32 | lo;
}

static int window_count(const struct soc_core *core)
{
	return core->arch == SOC_SUNDA ? SOC_SUNDA_WINDOWS : SOC_WINDOWS;
}

static bool window_serves(const struct soc_core *core, int index, unsigned int q7,
			  struct mapping *map)
{
	const struct soc_window *w = &core->window[index];
	uint32_t for_others = q7 == SOC_NX ? WINDOW_Q7_ONLY : WINDOW_NX_ONLY;

	if (core->arch == SOC_SUNDA) {
		const struct soc_fixed_window *fixed = &core->sunda_window[index];

		*map = (struct mapping){ -fixed->size, fixed->at, fixed->target };
		return fixed->size > 0;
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
int soc_find_window(const struct soc_core *core, unsigned int q7, uint32_t pointer, uint64_t *soc)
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

static bool find_window(const struct soc_core *core, struct soc_path *path)
{
	path->window = soc_find_window(core, path->q7, path->pointer, &path->soc);
	return path->window >= 0;
}

static enum soc_wall cross_fabric(const struct soc_core *core, struct soc_path *path)
{
	bool passes;

	path->on_fabric = true;
	path->remapped = path->soc;
	passes = soc_guard_passes(&core->guard, Q7_AXI_ID + path->q7, path->access, &path->remapped,
				  &path->guard_entry);
	path->place = soc_locate(core->arch, path->remapped);
	if (!passes)
		return SOC_WALL_USER_REMAPPER;

	switch (path->place.target) {
	case SOC_MANAGEMENT: /* no amzn entry covers it, and that remapper denies on a miss */
		return SOC_WALL_AMZN_REMAPPER;
	case SOC_PSUM:
		return SOC_WALL_NO_BUS_PATH;
	case SOC_NOTHING:
	case SOC_SBUF_PADDING:
		return SOC_WALL_NO_TARGET;
	default:
		return SOC_LANDS;
	}
}

static void begin(struct soc_path *path, unsigned int q7, enum soc_access access)
{
	*path = (struct soc_path){ .access = access, .q7 = q7, .window = -1, .guard_entry = -1 };
}

void soc_follow_address(const struct soc_core *core, unsigned int q7, uint64_t soc,
			enum soc_access access, struct soc_path *path)
{
	begin(path, q7, access);
	path->soc = soc;
	path->wall = cross_fabric(core, path);
}

void soc_follow_pointer(const struct soc_core *core, unsigned int q7, uint32_t pointer,
			enum soc_access access, struct soc_path *path)
{
	begin(path, q7, access);
	path->from_pointer = true;
	path->pointer = pointer;
	if (core->stock_firmware && !mpu_grants(core->arch, pointer, access))
		path->wall = SOC_WALL_MPU;
	else if (find_local(core, path))
		path->wall = local_wall(path);
	else if (!find_window(core, path))
		path->wall = SOC_WALL_NO_WINDOW;
	else
		path->wall = cross_fabric(core, path);
}

bool soc_find_pointer(const struct soc_core *core, unsigned int q7, uint64_t soc, uint32_t *pointer)
{
	struct soc_path path;
	struct mapping map;

	for (int i = 0; i < window_count(core); i++) {
		if (!window_serves(core, i, q7, &map))
			continue;
		/* Follow the candidate, since another window or a local memory may hide it. */
		soc_follow_pointer(core, q7, map.match + (soc - map.base), SOC_READ, &path);
		if (path.on_fabric && path.soc == soc) {
			*pointer = path.pointer;
			return true;
		}
	}
	return false;
}
