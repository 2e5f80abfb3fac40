/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of a firmware set */
#ifndef CLI_BLOBS_H
#define CLI_BLOBS_H

#include <stdint.h>

/* Above every memory's size, so that each file that might be meant is judged for what it is */
#define MAX_BLOB_SIZE (1 << 20)

/* The apertures; AWS's CAMs fill a quarter of theirs. */
#define CAM_SLOTS     256
#define TABLE_RECORDS 64

char *blob_path(const char *directory, unsigned int engine, unsigned int part);
/* Ends the program unless a CAM or a table, as @part says, can have that size. */
void check_cam_size(const char *name, unsigned int part, uint64_t size);

#endif
