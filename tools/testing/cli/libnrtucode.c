// SPDX-License-Identifier: GPL-2.0-only
/*
 * A library with the calls, numbering and results of AWS's libnrtucode_extisa.so. Each blob has the
 * shape of a stock one, and its third word tells what was asked for: 0xCCRRFF, for the core, the
 * region (4 and 5 are CAM and table) and the flavour.
 *
 * -DSPOIL='STATEMENT' runs that before each answer, and -DON_LOAD='STATEMENT' as the library loads.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef API_LEVEL
#define API_LEVEL 3
#endif
#ifndef SPOIL
#define SPOIL
#endif
#ifndef ON_LOAD
#define ON_LOAD
#endif

#define SUNDA_Q7   6
#define LAST_CORE  37
#define EMPTY_CORE 36

enum {
	IRAM,
	DRAM,
	SRAM,
	EXTRAM,
	CAM,
	TABLE
};

enum {
	ACT,
	DVE,
	POOL,
	PE,
	SP,
	TOP_SP,
	Q7
};

static uint32_t blob[0x11000];

static void __attribute__((constructor)) load(void)
{
	ON_LOAD;
}

/* Sunda has seven cores, and each later generation eight. */
static unsigned int processor(unsigned int core)
{
	return core <= SUNDA_Q7 ? core : (core + 1) % 8;
}

static int answer(unsigned int core, int region, int flavor, const void **data, size_t *size)
{
	static const size_t sizes[] = { 0xd040, 0x2730, 0, 0, 0x400, 0x2000 };

	memset(blob, 0, sizeof(blob));
	if (region == IRAM)
		memcpy(blob, "\x06\x76\0\0\0\0\x86\x77", 8);
	if (region == DRAM)
		blob[0] = 0x6099cb34;
	blob[2] = core << 16 | region << 8 | flavor;
	*data = blob;
	*size = sizes[region];
	SPOIL;
	return 0;
}

int nrtucode_get_api_level(void)
{
	return API_LEVEL;
}

int nrtucode_get_memory_image(unsigned int core, int region, int flavor, const void **data,
			      size_t *size)
{
	int build = flavor > 16 && core > SUNDA_Q7 && processor(core) == Q7 ? flavor - 16 : flavor;

	if (core > LAST_CORE)
		return 1;
	if (getenv("NRTUCODE_MPLUS_ON_MARIANA"))
		return 8;
	if (core == EMPTY_CORE || region > EXTRAM || build < 1 || build > (core > SUNDA_Q7 ? 3 : 1))
		return 2;
	return answer(core, region, flavor, data, size);
}

int nrtucode_get_hwdecode_table(unsigned int core, int kind, const void **data, size_t *size)
{
	if (core > LAST_CORE)
		return 1;
	if (kind > 1 || core <= SUNDA_Q7 || processor(core) >= SP)
		return 2;
	return answer(core, CAM + kind, 0, data, size);
}
