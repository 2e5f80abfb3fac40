// SPDX-License-Identifier: GPL-2.0-only
#include <linux/pci_regs.h>
#include <stdarg.h>

#include "base/report.h"
#include "doctor/assumptions.h"
#include "machine/pci.h"

#define CLOCK_TOLERANCE 0.05

static PRINTF_LIKE(3, 4) void conclude(struct finding *finding, bool holds, const char *evidence,
				       ...)
{
	va_list values;

	finding->verdict = holds ? NEURON_TPB_CONFIRMED : NEURON_TPB_REFUTED;
	va_start(values, evidence);
	vsnprintf(finding->evidence, sizeof(finding->evidence), evidence, values);
	va_end(values);
}

static void cannot_tell(struct finding *finding, const char *obstacle)
{
	finding->verdict = NEURON_TPB_UNTESTED;
	snprintf(finding->evidence, sizeof(finding->evidence), "%s", obstacle);
}

static bool has_records(const struct experiment *experiment, struct finding *finding)
{
	if (experiment->records < UPDATES)
		cannot_tell(finding, "the test's records did not arrive");
	return experiment->records == UPDATES;
}

static void test_wrap(const struct experiment *experiment, struct finding *finding)
{
	conclude(finding, experiment->below_zero == UINT32_MAX && !experiment->back_up,
		 "0 - 1 gave 0x%x, and adding 1 gave 0x%x", experiment->below_zero,
		 experiment->back_up);
}

static void test_updates(const struct experiment *experiment, struct finding *finding)
{
	if (ntpb_info(experiment->core)->event_mode == NEURON_TPB_EVENTS_UNAVAILABLE)
		cannot_tell(finding, "notifications are unavailable");
	else
		conclude(finding, experiment->records == UPDATES,
			 "%u of %u updates gave one, starting with the values 0xffffffff and 0",
			 experiment->records, UPDATES);
}

static void test_phase(const struct experiment *experiment, struct finding *finding)
{
	uint32_t word = experiment->record[0].hw.raw[0];

	if (has_records(experiment, finding))
		conclude(finding, word >> 31, "the first record starts with 0x%08x", word);
}

static void test_modes(const struct experiment *experiment, struct finding *finding)
{
	static const uint8_t assumed[UPDATES] = { 0x17, 0x15, 0x19, 0x11, 0x12 };
	uint8_t modes[UPDATES];

	if (!has_records(experiment, finding))
		return;
	for (unsigned int i = 0; i < UPDATES; i++)
		modes[i] = experiment->record[i].hw.raw[0] >> 16;
	conclude(finding, !memcmp(modes, assumed, sizeof(modes)),
		 "dec 0x%02x, inc 0x%02x, set 0x%02x, event set 0x%02x, clear 0x%02x", modes[0],
		 modes[1], modes[2], modes[3], modes[4]);
}

/* Each update lies between two readings of the host's clock. A slow host only widens the bounds. */
static void test_clock(const struct experiment *experiment, struct finding *finding)
{
	const unsigned int last = UPDATES - 1;
	double ticks =
		(double)(experiment->record[last].device_time - experiment->record[0].device_time);
	double shortest_ns = (double)(experiment->before_ns[last] - experiment->after_ns[0]);
	double longest_ns = (double)(experiment->after_ns[last] - experiment->before_ns[0]);

	if (has_records(experiment, finding))
		conclude(finding,
			 ticks / shortest_ns >= 1000 * (1 - CLOCK_TOLERANCE) &&
				 ticks / longest_ns <= 1000 * (1 + CLOCK_TOLERANCE),
			 "%.4g to %.4g ticks in a nanosecond", ticks / longest_ns,
			 ticks / shortest_ns);
}

static void test_threshold(const struct experiment *experiment, struct finding *finding)
{
	if (ntpb_info(experiment->core)->event_mode != NEURON_TPB_EVENTS_MSIX)
		cannot_tell(finding, "the driver gets no interrupts");
	else if (experiment->interrupts < 0)
		cannot_tell(finding, "the count of interrupts is in /sys, which is absent");
	else if (has_records(experiment, finding))
		conclude(finding, experiment->interrupts >= 2,
			 "%lld interrupts for %u single records", experiment->interrupts, UPDATES);
}

static bool read_config_space(struct ntpb_core *core, uint8_t config[PCI_CFG_SPACE_SIZE])
{
	char *path = format(PCI_DEVICES "/%s/config", ntpb_info(core)->pci_name);
	FILE *file = fopen(path, "re");
	bool whole = file && fread(config, PCI_CFG_SPACE_SIZE, 1, file);

	if (file)
		fclose(file);
	free(path);
	return whole;
}

static void test_msix(const struct experiment *experiment, struct finding *finding)
{
	uint8_t config[PCI_CFG_SPACE_SIZE + PCI_CAP_MSIX_SIZEOF] = {}, at;
	unsigned int vectors, bar, hops = PCI_CFG_SPACE_SIZE / 4;

	if (!read_config_space(experiment->core, config)) {
		cannot_tell(finding, "reading PCI capabilities needs root and /sys");
		return;
	}
	at = config[PCI_CAPABILITY_LIST];
	while (at && config[at] != PCI_CAP_ID_MSIX)
		at = --hops ? config[at + PCI_CAP_LIST_NEXT] : 0;
	if (!at) {
		conclude(finding, false, "it has no MSI-X capability");
		return;
	}
	vectors = config[at + PCI_MSIX_FLAGS] | config[at + PCI_MSIX_FLAGS + 1] << 8;
	vectors = (vectors & PCI_MSIX_FLAGS_QSIZE) + 1;
	bar = config[at + PCI_MSIX_TABLE] & PCI_MSIX_TABLE_BIR;
	conclude(finding, vectors == 8 && bar == 2, "it offers %u, with the table in BAR%u",
		 vectors, bar);
}

static enum stage_verdict fence_stage(const struct experiment *experiment)
{
	return experiment->probe.results[ON_Q7S][PROBE_FENCE].verdict;
}

static void test_guard(const struct experiment *experiment, struct finding *finding)
{
	if (fence_stage(experiment) == STAGE_PASSED)
		conclude(finding, true, "the probe's reads outside the reach were denied");
	else if (fence_stage(experiment) == STAGE_FAILED)
		conclude(finding, false, "the probe's reads outside the reach got through");
	else
		cannot_tell(finding, "needs a result of the probe's stage 'fence'");
}

static void test_counters(const struct experiment *experiment, struct finding *finding)
{
	if (experiment->probe.denied.reads || experiment->probe.denied.writes)
		conclude(finding, !experiment->probe.denied.writes,
			 "the probe's denied reads counted as %lld reads and %lld writes",
			 experiment->probe.denied.reads, experiment->probe.denied.writes);
	else
		cannot_tell(finding, "no deny of the probe's was counted");
}

/* The driver reads a remapper's counters only after its trigger has fired. */
static void test_deny(const struct experiment *experiment, struct finding *finding)
{
	struct denies heard = count_denies(experiment->core);
	long long denies = heard.reads + heard.writes;

	if (denies > 0)
		conclude(finding, true, "the driver has heard of %lld on this core", denies);
	else if (denies < 0)
		cannot_tell(finding, "the count of denies is in /sys, which is absent");
	else if (fence_stage(experiment) == STAGE_PASSED)
		conclude(finding, false, "the driver did not hear of the probe's");
	else
		cannot_tell(finding, "nothing has been denied on this core");
}

#define NEEDS_ENTRIES "needs remapper entries that the driver never writes"

const struct assumption assumptions[] = {
	{
		.name = "routing",
		.statement = "The core's notification routes are at the expected address",
		.proof = NEURON_TPB_PROOF_ROUTING,
	},
	{
		.name = "queue",
		.statement = "Notification records arrive in host memory",
		.proof = NEURON_TPB_PROOF_QUEUE,
	},
	{
		.name = "leaf",
		.statement = "The core's interrupt controller is at the expected address",
		.proof = NEURON_TPB_PROOF_LEAF,
	},
	{
		.name = "root",
		.statement = "The die's interrupt controller is at the expected address",
		.proof = NEURON_TPB_PROOF_ROOT,
	},
	{
		.name = "vector",
		.statement = "An interrupt travels through both controllers to the host",
		.proof = NEURON_TPB_PROOF_VECTOR,
	},
	{
		.name = "remapper",
		.statement = "The core's user remappers are at the expected addresses",
		.proof = NEURON_TPB_PROOF_REMAPPER,
	},
	{
		.name = "fence",
		.statement = "Closed remappers do not block notifications",
		.proof = NEURON_TPB_PROOF_FENCE,
	},
	{
		.name = "dma",
		.statement = "The core's DMA engine copies between host memory and HBM",
		.proof = NEURON_TPB_PROOF_DMA,
	},
	{
		.name = "dma_sbuf",
		.statement = "That engine writes and reads SBUF, at any alignment",
		.proof = NEURON_TPB_PROOF_DMA_SBUF,
	},
	{
		.name = "dma_dram",
		.statement = "That engine writes and reads the processors' DRAM",
		.proof = NEURON_TPB_PROOF_DMA_DRAM,
	},
	{
		.name = "dma_iram",
		.statement = "That engine writes and reads the processors' IRAM",
		.proof = NEURON_TPB_PROOF_DMA_IRAM,
	},
	{
		.name = "dma_tables",
		.statement = "That engine writes and reads the CAMs and tables",
		.proof = NEURON_TPB_PROOF_DMA_TABLES,
	},
	{
		.name = "dma_semaphore",
		.statement = "That engine adds to a semaphore, which gives a record",
		.proof = NEURON_TPB_PROOF_DMA_SEMAPHORE,
	},
	{
		.name = "msix_layout",
		.statement = "The function has 8 MSI-X vectors, with their table in BAR2",
		.test = test_msix,
	},
	{
		.name = "wrap_around",
		.statement = "Semaphores wrap around at 2^32",
		.test = test_wrap,
	},
	{
		.name = "every_update",
		.statement = "At the reset thresholds, each update gives a record",
		.test = test_updates,
	},
	{
		.name = "first_phase",
		.statement = "Records of a queue's first lap have phase 1",
		.test = test_phase,
	},
	{
		.name = "update_modes",
		.statement = "Bits 23:16 of a record give the kind of update",
		.test = test_modes,
	},
	{
		.name = "timestamp",
		.statement = "Timestamps count picoseconds",
		.test = test_clock,
	},
	{
		.name = "threshold",
		.statement = "One record interrupts, and reading it re-arms the queue",
		.test = test_threshold,
	},
	{
		.name = "unused_words",
		.statement = "Semaphores reset to 0, and their write-only words read as 0",
		.obstacle = "the driver zeroes them, and reads no such word",
	},
	{
		.name = "input_buffer",
		.statement = "Semaphores and events use input buffer 11",
		.obstacle = "the driver enables all buffers",
	},
	{
		.name = "back_pressure",
		.statement = "A full queue set both to stall and to overwrite stalls",
		.obstacle = "the driver sets neither",
	},
	{
		.name = "reset_scope",
		.statement = "A core's reset keeps its memories, controllers and remappers",
		.obstacle = "the driver rewrites them after each reset",
	},
	{
		.name = "dma_stop",
		.statement = "A DMA queue that is disabled stops, and a reset ends an abort",
		.obstacle = "the driver checks each time, and logs if not",
	},
	{
		.name = "q7_guard",
		.statement = "The Q7s' accesses pass one of the core's remappers",
		.test = test_guard,
	},
	{
		.name = "deny_counters",
		.statement = "A remapper's read counters come before its write counters",
		.test = test_counters,
	},
	{
		.name = "deny_trigger",
		.statement = "A user remapper's deny fires the trigger expected on this chip",
		.test = test_deny,
	},
	{
		.name = "entry_match",
		.statement = "A 1 in an entry's mask ignores that bit; the first hit wins",
		.obstacle = NEEDS_ENTRIES,
	},
	{
		.name = "entry_count",
		.statement = "A remapper holds 16 entries",
		.obstacle = "the probe needs no more than two",
	},
	{
		.name = "entry_readback",
		.statement = "Entries read back through an index register at 0x120",
		.obstacle = "the driver never reads one",
	},
	{
		.name = "q7_ids",
		.statement = "Q7 n has the bus id 0x10 + n",
		.obstacle = NEEDS_ENTRIES,
	},
	{
		.name = "remapping",
		.statement = "A remap replaces only the address bits that it compared",
		.obstacle = NEEDS_ENTRIES,
	},
	{
		.name = "chip_firewall",
		.statement = "The chip's own remapper denies only the management plane",
		.obstacle = "no host can read its rules",
	},
	{},
};

struct finding judge(const struct assumption *assumption, const struct experiment *experiment)
{
	struct finding finding = {};

	if (assumption->test) {
		assumption->test(experiment, &finding);
	} else if (assumption->obstacle) {
		cannot_tell(&finding, assumption->obstacle);
	} else {
		finding.verdict = ntpb_info(experiment->core)->proofs[assumption->proof];
		if (finding.verdict == NEURON_TPB_UNTESTED)
			cannot_tell(&finding, "something that its proof needs is missing");
	}
	return finding;
}
