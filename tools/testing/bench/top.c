// SPDX-License-Identifier: GPL-2.0-only
/* With 128 claimed cores: what top costs from spawn to exit, and what they cost when idle. */
#include "bench.h"

#define IDLE_SECONDS 20

static void prometheus(unsigned int n)
{
	METER_RUN("neuron-tpb", "top", "--prometheus");
}

static void table(unsigned int n)
{
	METER_RUN("neuron-tpb", "top", "--once", "--interval", "10ms");
}

static void json(unsigned int n)
{
	METER_RUN("neuron-tpb", "top", "--json", "--interval", "10ms");
}

/* The driver's reading of each chip's health grows stale first, as between two scrapes. */
static void measure_fresh(const char *key, sample_fn *sample)
{
	sleep(2);
	measure_once(key, sample, 1);
}

static void idle(unsigned int n)
{
	meter_start();
	sleep(IDLE_SECONDS);
	meter_stop();
}

GROUP(top)
{
	claim_crowd();
	claim();
	RUN("neuron-tpb", "top", "--prometheus");
	measure_fresh("top_prometheus", prometheus);
	measure_fresh("top_table", table);
	measure_fresh("top_json", json);
	measure_once("crowd_idle_cost", idle, IDLE_SECONDS);
	unclaim();
}
