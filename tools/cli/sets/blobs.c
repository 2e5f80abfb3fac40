// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "base/report.h"
#include "core/core.h"
#include "sets/blobs.h"

char *blob_path(const char *directory, unsigned int engine, unsigned int part)
{
	return format("%s/%s_%s.bin", directory, engine_name(engine),
		      ntpb_name(NTPB_NAMES_PART, part));
}

void check_cam_size(const char *name, unsigned int part, uint64_t size)
{
	bool is_cam = part == NEURON_TPB_PART_CAM;
	unsigned int unit = is_cam ? NEURON_TPB_CAM_SLOT_SIZE : NEURON_TPB_TABLE_RECORD_SIZE;
	unsigned int most = is_cam ? CAM_SLOTS : TABLE_RECORDS;

	if (!size || size % unit || size / unit > most)
		die(EXIT_USAGE, "%s has %" PRIu64 " bytes, but a %s is 1 to %u entries of %u bytes",
		    name, size, is_cam ? "CAM" : "profile table", most, unit);
}
