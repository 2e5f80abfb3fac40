/* SPDX-License-Identifier: GPL-2.0-only */
/* The forms in which a sample is written; a file for each */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include <stdio.h>

#include "top/sample.h"

void write_sample_table(FILE *stream, const struct sample *sample);
void write_sample_json(FILE *stream, const struct sample *sample);
void write_sample_prometheus(FILE *stream, const struct sample *sample);

#endif
