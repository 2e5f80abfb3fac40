/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's windows as its registers have them now, whether the host or firmware set them */
#ifndef CLI_WINDOWS_H
#define CLI_WINDOWS_H

#include <neuron-tpb.h>

#include "../../soc/soc.h"
#include "base/to_json.h"

/* The raw registers; needs NEURON_TPB_FEATURE_FREE_WINDOWS. */
void read_free_windows(struct ntpb_core *core, unsigned int engine,
		       struct soc_window windows[SOC_WINDOWS]);

/* On any generation: gives the valid ones, and their number. */
unsigned int read_windows(struct ntpb_core *core, unsigned int engine,
			  struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS]);

/* Adds the valid ones to the array @json, or prints them if that is NULL. */
void show_windows(struct ntpb_core *core, unsigned int engine, struct json_object *json);

#endif
