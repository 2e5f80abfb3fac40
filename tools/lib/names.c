// SPDX-License-Identifier: MIT
/* The interface's enumerations as words, and back. */
#include "internal.h"

static const char *const archs[] = {
	[NEURON_TPB_ARCH_SUNDA] = "sunda",
	[NEURON_TPB_ARCH_CAYMAN] = "cayman",
	[NEURON_TPB_ARCH_MARIANA] = "mariana",
};

static const char *const engines[] = {
	[NEURON_TPB_ENGINE_PE] = "pe",	   [NEURON_TPB_ENGINE_ACT] = "act",
	[NEURON_TPB_ENGINE_POOL] = "pool", [NEURON_TPB_ENGINE_DVE] = "dve",
	[NEURON_TPB_ENGINE_SP] = "sp",
};

static const char *const parts[] = {
	[NEURON_TPB_PART_NX_IRAM] = "nx_iram", [NEURON_TPB_PART_NX_DRAM] = "nx_dram",
	[NEURON_TPB_PART_Q7_IRAM] = "q7_iram", [NEURON_TPB_PART_Q7_DRAM] = "q7_dram",
	[NEURON_TPB_PART_CAM] = "cam",	       [NEURON_TPB_PART_TABLE] = "table",
};

static const char *const reasons[] = {
	[NEURON_TPB_WHY_NONE] = "none",
	[NEURON_TPB_WHY_STRUCT_SIZE] = "struct_size",
	[NEURON_TPB_WHY_FLAGS] = "flags",
	[NEURON_TPB_WHY_RESERVED] = "reserved",
	[NEURON_TPB_WHY_ENGINE] = "engine",
	[NEURON_TPB_WHY_INDEX] = "index",
	[NEURON_TPB_WHY_VALUE] = "value",
	[NEURON_TPB_WHY_COUNT] = "count",
	[NEURON_TPB_WHY_ALIGNMENT] = "alignment",
	[NEURON_TPB_WHY_RANGE] = "range",
	[NEURON_TPB_WHY_DUPLICATE] = "duplicate",
	[NEURON_TPB_WHY_SET_NAME] = "set_name",
	[NEURON_TPB_WHY_WINDOW_SIZE] = "window_size",
	[NEURON_TPB_WHY_WINDOW_FIXED] = "window_fixed",
	[NEURON_TPB_WHY_RING_POSITION] = "ring_position",
	[NEURON_TPB_WHY_GENERATION] = "generation",
	[NEURON_TPB_WHY_NOT_ON_ENGINE] = "not_on_engine",
	[NEURON_TPB_WHY_UNPROVED] = "unproved",
	[NEURON_TPB_WHY_NOT_OWNER] = "not_owner",
	[NEURON_TPB_WHY_PRIVILEGE] = "privilege",
	[NEURON_TPB_WHY_LOCKDOWN] = "lockdown",
	[NEURON_TPB_WHY_REACH] = "reach",
	[NEURON_TPB_WHY_OVERLAP] = "overlap",
	[NEURON_TPB_WHY_BLOB_MISSING] = "blob_missing",
	[NEURON_TPB_WHY_BLOB_OVERSIZE] = "blob_oversize",
	[NEURON_TPB_WHY_BLOB_EMPTY] = "blob_empty",
	[NEURON_TPB_WHY_BLOB_RAGGED] = "blob_ragged",
	[NEURON_TPB_WHY_BLOB_UNREADABLE] = "blob_unreadable",
	[NEURON_TPB_WHY_NO_SENTINEL] = "no_sentinel",
	[NEURON_TPB_WHY_NO_FIRMWARE] = "no_firmware",
	[NEURON_TPB_WHY_STALLED] = "stalled",
	[NEURON_TPB_WHY_NEVER_STARTED] = "never_started",
	[NEURON_TPB_WHY_NO_RING] = "no_ring",
	[NEURON_TPB_WHY_RELEASED] = "released",
	[NEURON_TPB_WHY_RUNNING] = "running",
	[NEURON_TPB_WHY_RING_EXISTS] = "ring_exists",
	[NEURON_TPB_WHY_OBSERVERS] = "observers",
	[NEURON_TPB_WHY_HBM_FULL] = "hbm_full",
	[NEURON_TPB_WHY_HBM_BUFFERS] = "hbm_buffers",
	[NEURON_TPB_WHY_MEMLOCK] = "memlock",
	[NEURON_TPB_WHY_HUNG] = "hung",
	[NEURON_TPB_WHY_SENTINEL_LOST] = "sentinel_lost",
	[NEURON_TPB_WHY_RESET_FAILED] = "reset_failed",
	[NEURON_TPB_WHY_BLOB_ELF] = "blob_elf",
	[NEURON_TPB_WHY_WINDOW_HIDDEN] = "window_hidden",
	[NEURON_TPB_WHY_TARGET_SIZE] = "target_size",
	[NEURON_TPB_WHY_USER_MEMORY] = "user_memory",
	[NEURON_TPB_WHY_READ_ONLY] = "read_only",
	[NEURON_TPB_WHY_COPY_ENDS] = "copy_ends",
	[NEURON_TPB_WHY_COPY_OVERLAP] = "copy_overlap",
	[NEURON_TPB_WHY_QUEUE_FULL] = "queue_full",
	[NEURON_TPB_WHY_COPY_FAILED] = "copy_failed",
	[NEURON_TPB_WHY_CANCELED] = "canceled",
	[NEURON_TPB_WHY_REVOKED] = "revoked",
	[NEURON_TPB_WHY_NOT_EXPORTED] = "not_exported",
	[NEURON_TPB_WHY_OTHER_CHIP] = "other_chip",
	[NEURON_TPB_WHY_IN_REACH] = "in_reach",
	[NEURON_TPB_WHY_UNFENCED] = "unfenced",
};

static const char *const features[] = {
	"cam",	       "free_windows", "q7_control", "run_control",
	"breakpoints", "registers",    "atomics",    "hbm",
};

static const char *const states[] = {
	[NEURON_TPB_STATE_UNKNOWN] = "unknown",
	[NEURON_TPB_STATE_RESETTING] = "resetting",
	[NEURON_TPB_STATE_UNSCRUBBED] = "unscrubbed",
	[NEURON_TPB_STATE_SCRUBBING] = "scrubbing",
	[NEURON_TPB_STATE_READY] = "ready",
	[NEURON_TPB_STATE_CLAIMED] = "claimed",
	[NEURON_TPB_STATE_FAILED] = "failed",
	[NEURON_TPB_STATE_OFFLINE] = "offline",
	[NEURON_TPB_STATE_GONE] = "gone",
};

static const char *const event_modes[] = {
	[NEURON_TPB_EVENTS_UNAVAILABLE] = "unavailable",
	[NEURON_TPB_EVENTS_POLL] = "poll",
	[NEURON_TPB_EVENTS_MSIX] = "msix",
};

static const char *const fences[] = {
	[NEURON_TPB_FENCE_UNAVAILABLE] = "unavailable",
	[NEURON_TPB_FENCE_OFF] = "off",
	[NEURON_TPB_FENCE_ON] = "on",
};

static const char *const proofs[] = {
	[NEURON_TPB_PROOF_ROUTING] = "routing",
	[NEURON_TPB_PROOF_QUEUE] = "queue",
	[NEURON_TPB_PROOF_LEAF] = "leaf",
	[NEURON_TPB_PROOF_ROOT] = "root",
	[NEURON_TPB_PROOF_VECTOR] = "vector",
	[NEURON_TPB_PROOF_REMAPPER] = "remapper",
	[NEURON_TPB_PROOF_FENCE] = "fence",
	[NEURON_TPB_PROOF_DMA] = "dma",
	[NEURON_TPB_PROOF_DMA_SBUF] = "dma_sbuf",
	[NEURON_TPB_PROOF_DMA_DRAM] = "dma_dram",
	[NEURON_TPB_PROOF_DMA_IRAM] = "dma_iram",
	[NEURON_TPB_PROOF_DMA_TABLES] = "dma_tables",
	[NEURON_TPB_PROOF_DMA_SEMAPHORE] = "dma_semaphore",
};

static const char *const verdicts[] = {
	[NEURON_TPB_UNTESTED] = "untested",
	[NEURON_TPB_CONFIRMED] = "confirmed",
	[NEURON_TPB_REFUTED] = "refuted",
};

static const char *const requesters[] = {
	[NEURON_TPB_FOR_ALL] = "all",
	[NEURON_TPB_FOR_NX] = "nx",
	[NEURON_TPB_FOR_Q7S] = "q7s",
	[NEURON_TPB_FOR_ONE_Q7] = "one_q7",
};

static const char *const records[] = {
	[NEURON_TPB_RECORD_SEM] = "sem",
	[NEURON_TPB_RECORD_EVENT] = "event",
	[NEURON_TPB_RECORD_NOTIFY] = "notify",
	[NEURON_TPB_RECORD_INSTRUCTION_START] = "instruction_start",
	[NEURON_TPB_RECORD_INSTRUCTION_END] = "instruction_end",
	[NEURON_TPB_RECORD_ERROR] = "error",
	[NEURON_TPB_RECORD_OTHER] = "other",
	[NEURON_TPB_RECORD_GARBAGE] = "garbage",
	[NEURON_TPB_RECORD_DENY] = "deny",
	[NEURON_TPB_RECORD_STOP] = "stop",
	[NEURON_TPB_RECORD_RESET] = "reset",
	[NEURON_TPB_RECORD_END] = "end",
	[NEURON_TPB_RECORD_LOST] = "lost",
	[NEURON_TPB_RECORD_COPY] = "copy",
};

static const char *const ends[] = {
	[NEURON_TPB_END_CLOSED] = "closed",   [NEURON_TPB_END_RESET] = "reset",
	[NEURON_TPB_END_ERROR] = "error",     [NEURON_TPB_END_SUSPEND] = "suspend",
	[NEURON_TPB_END_REMOVED] = "removed",
};

static const char *const runs[] = {
	[NEURON_TPB_RUN_STALLED] = "stalled", [NEURON_TPB_RUN_IDLE] = "idle",
	[NEURON_TPB_RUN_RUNNING] = "running", [NEURON_TPB_RUN_PAUSED] = "paused",
	[NEURON_TPB_RUN_HALTED] = "halted",   [NEURON_TPB_RUN_STOPPED] = "stopped",
	[NEURON_TPB_RUN_HUNG] = "hung",
};

static const char *const atomics[] = {
	[NEURON_TPB_ATOMIC_RDWR] = "rdwr",
	[NEURON_TPB_ATOMIC_INC] = "inc",
	[NEURON_TPB_ATOMIC_DEC] = "dec",
	[NEURON_TPB_ATOMIC_ADD_IF_ZERO] = "add_if_zero",
};

static const char *const q7_states[] = {
	[NTPB_Q7_NOT_STARTED] = "not_started", [NTPB_Q7_RUNNING] = "running",
	[NTPB_Q7_EXITED] = "exited",	       [NTPB_Q7_FAULTED] = "faulted",
	[NTPB_Q7_FOREIGN] = "foreign",
};

static const struct table {
	const char *what;
	const char *const *names;
	size_t count;
} tables[] = {
	[NTPB_NAMES_ARCH] = { "generation", archs, ARRAY_SIZE(archs) },
	[NTPB_NAMES_ENGINE] = { "engine", engines, ARRAY_SIZE(engines) },
	[NTPB_NAMES_PART] = { "part", parts, ARRAY_SIZE(parts) },
	[NTPB_NAMES_REASON] = { "reason", reasons, ARRAY_SIZE(reasons) },
	[NTPB_NAMES_FEATURE] = { "feature", features, ARRAY_SIZE(features) },
	[NTPB_NAMES_STATE] = { "state", states, ARRAY_SIZE(states) },
	[NTPB_NAMES_EVENT_MODE] = { "event mode", event_modes, ARRAY_SIZE(event_modes) },
	[NTPB_NAMES_FENCE] = { "fence state", fences, ARRAY_SIZE(fences) },
	[NTPB_NAMES_PROOF] = { "proof", proofs, ARRAY_SIZE(proofs) },
	[NTPB_NAMES_VERDICT] = { "verdict", verdicts, ARRAY_SIZE(verdicts) },
	[NTPB_NAMES_REQUESTER] = { "requester", requesters, ARRAY_SIZE(requesters) },
	[NTPB_NAMES_RECORD] = { "record type", records, ARRAY_SIZE(records) },
	[NTPB_NAMES_END] = { "end", ends, ARRAY_SIZE(ends) },
	[NTPB_NAMES_RUN] = { "run state", runs, ARRAY_SIZE(runs) },
	[NTPB_NAMES_ATOMIC] = { "atomic array", atomics, ARRAY_SIZE(atomics) },
	[NTPB_NAMES_Q7_STATE] = { "state of a Q7", q7_states, ARRAY_SIZE(q7_states) },
};

const char *ntpb_name(enum ntpb_names kind, unsigned int value)
{
	if (kind >= ARRAY_SIZE(tables) || value >= tables[kind].count || !tables[kind].names[value])
		return "unknown";
	return tables[kind].names[value];
}

/* Not tolower(), whose idea of "I" depends on the caller's locale. */
static int fold(char c)
{
	if (c == '-')
		return '_';
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool matches(const char *typed, const char *name)
{
	for (; *name; typed++, name++)
		if (fold(*typed) != *name)
			return false;
	return !*typed;
}

int ntpb_parse_name(enum ntpb_names kind, const char *name)
{
	const char *separator = "; use one of ";
	const struct table *table;

	if (kind >= ARRAY_SIZE(tables))
		return ntpb_fail(EINVAL, "no such kind of name: %u", kind);

	table = &tables[kind];
	for (size_t i = 0; i < table->count; i++)
		if (table->names[i] && matches(name, table->names[i]))
			return (int)i;

	ntpb_fail(EINVAL, "unknown %s \"%.64s\"", table->what, name);
	for (size_t i = 0; i < table->count; i++) {
		if (table->names[i]) {
			ntpb_error_append("%s%s", separator, table->names[i]);
			separator = ", ";
		}
	}
	return -EINVAL;
}
