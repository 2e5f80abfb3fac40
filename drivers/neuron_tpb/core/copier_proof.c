// SPDX-License-Identifier: GPL-2.0-only
/* Proving a core's DMA engine and its paths with small copies, at the start of a scrub. */

#include <linux/moduleparam.h>

#include "core/direct.h"
#include "core/load.h"

/* A scrub in which the engine fails is begun again after a reset, but not for ever. */
#define MAX_FAILED_SCRUBS 2

static bool dma = true;
module_param(dma, bool, 0444);
MODULE_PARM_DESC(dma, "Use the DMA engines; if not, the CPU makes all copies (default: true)");

static void tpb_trial_prepare(struct tpb_copier_memory *memory)
{
	for (unsigned int i = 0; i < TPB_COPIER_TRIAL_BYTES; i++)
		memory->sent[i] = 0x81 + i;
	memset(memory->received, 0, TPB_COPIER_TRIAL_BYTES);
}

static bool tpb_trial_copy(struct tpb_core *core, u64 to, u64 from, size_t size)
{
	return !tpb_copier_append(core, to, from, size) && !tpb_copier_finish(core);
}

/* Whether the engine reads @expected at @from */
static bool tpb_trial_read(struct tpb_core *core, u64 from, const void *expected, size_t size)
{
	struct tpb_copier *copier = &core->copier;

	for (size_t i = 0; i < size; i++)
		copier->memory->received[i] = ~((const u8 *)expected)[i];
	return tpb_trial_copy(core, TPB_COPIER_ADDR(copier, received), from, size) &&
	       !memcmp(copier->memory->received, expected, size);
}

/* There and back. Where the CPU can read, it checks in between, so no wrong address cancels out. */
static bool tpb_trial_round_trip(struct tpb_core *core, u64 addr, size_t size, bool readable)
{
	struct tpb_copier *copier = &core->copier;
	const u8 *sent = copier->memory->sent;
	u8 found[TPB_COPIER_TRIAL_BYTES];

	if (tpb_direct_fill(core, addr, 0, size) ||
	    !tpb_trial_copy(core, addr, TPB_COPIER_ADDR(copier, sent), size))
		return false;
	if (readable && (tpb_direct_read(core, found, addr, size) || memcmp(found, sent, size)))
		return false;
	return tpb_trial_read(core, addr, sent, size);
}

/* HBM may hold what is known to be zero, so it is only read. AWS's driver writes it this way. */
static bool tpb_try_engine(struct tpb_core *core, enum neuron_tpb_proof unused)
{
	struct tpb_copier *copier = &core->copier;
	u8 hbm[TPB_COPIER_TRIAL_BYTES];

	if (!tpb_trial_read(core, TPB_COPIER_ADDR(copier, sent), copier->memory->sent,
			    TPB_COPIER_TRIAL_BYTES))
		return false;
	/* Making up for a dropped doorbell relies on these registers. */
	for (unsigned int side = 0; side < TPB_DMA_SIDES; side++)
		if (tpb_dma_unheard(&copier->dma, side, copier->kicked - copier->origin))
			return false;

	/* A mapping that cannot be had refutes nothing. */
	if (!tpb_core_has(core, NEURON_TPB_FEATURE_HBM) ||
	    tpb_direct_read(core, hbm, core->hbm.addr, sizeof(hbm)))
		return true;
	return tpb_trial_read(core, core->hbm.addr, hbm, sizeof(hbm));
}

/* At the very end, where each bit of the address counts, with ragged edges on both sides */
static bool tpb_try_sbuf(struct tpb_core *core, enum neuron_tpb_proof unused)
{
	u64 end = core->soc + TPB_SBUF_SIZE - TPB_SBUF_PITCH + core->arch->sbuf_partition_size;

	core->dirt.sbuf = TPB_SBUF_SIZE;
	return tpb_trial_round_trip(core, end - 61, 58, true);
}

/* POOL has every kind of memory. No source says that the CPU can read any but DRAM. */
static bool tpb_try_parts(struct tpb_core *core, enum neuron_tpb_proof path)
{
	struct tpb_engine *pool = &core->engines[NEURON_TPB_ENGINE_POOL];

	for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++) {
		if (tpb_part_path(part) != path)
			continue;
		tpb_engine_assume_dirty(pool, BIT(part));
		if (!tpb_trial_round_trip(core,
					  tpb_part_addr(core, pool, part,
							tpb_part_copies(part) - 1),
					  TPB_COPIER_TRIAL_BYTES,
					  path == NEURON_TPB_PROOF_DMA_DRAM))
			return false;
	}
	return true;
}

/* A copy that has failed the engine refutes its path. The core is then reset before the next. */
static int tpb_prove_path(struct tpb_core *core, enum neuron_tpb_proof path,
			  bool (*try)(struct tpb_core *core, enum neuron_tpb_proof path))
{
	bool works;

	if (core->proofs.verdicts[path] != NEURON_TPB_UNTESTED ||
	    (path != NEURON_TPB_PROOF_DMA && !tpb_core_proved(core, NEURON_TPB_PROOF_DMA)))
		return 0;

	tpb_trial_prepare(core->copier.memory);
	works = try(core, path);
	if (tpb_link_check(&core->link))
		return -ENODEV;
	tpb_judge(core, path, works);
	return tpb_copier_error(&core->copier);
}

/* The event proofs run again too, which counts the failure and so has this one repeated. */
static void tpb_refute_engine(struct tpb_core *core)
{
	for (unsigned int path = NEURON_TPB_PROOF_DMA; path < NEURON_TPB_PROOFS; path++)
		WRITE_ONCE(core->proofs.verdicts[path], NEURON_TPB_UNTESTED);
	tpb_judge(core, NEURON_TPB_PROOF_DMA, false);
	WRITE_ONCE(core->proofs.retry_due, true);
	core->copier.failed_scrubs = 0;
}

static void tpb_forget_refutations(struct tpb_core *core)
{
	WRITE_ONCE(core->proofs.retry_paths, false);
	for (unsigned int path = NEURON_TPB_PROOF_DMA; path < NEURON_TPB_PROOFS; path++)
		if (core->proofs.verdicts[path] == NEURON_TPB_REFUTED)
			WRITE_ONCE(core->proofs.verdicts[path], NEURON_TPB_UNTESTED);
}

/* Starts the engine unless it is refuted, and proves what is untested. The scrub cleans up. */
int tpb_prove_copier(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;
	int err;

	if (READ_ONCE(core->proofs.retry_paths))
		tpb_forget_refutations(core);
	if (copier->failed_scrubs >= MAX_FAILED_SCRUBS)
		tpb_refute_engine(core);
	if (!dma || core->proofs.verdicts[NEURON_TPB_PROOF_DMA] == NEURON_TPB_REFUTED)
		return 0;

	err = copier->state == TPB_COPIER_OFF ? tpb_copier_start(core) : 0;
	if (!err && copier->state == TPB_COPIER_OFF)
		tpb_refute_engine(core);
	if (err || copier->state == TPB_COPIER_OFF)
		return err;

	err = tpb_prove_path(core, NEURON_TPB_PROOF_DMA, tpb_try_engine)	     ?:
		      tpb_prove_path(core, NEURON_TPB_PROOF_DMA_SBUF, tpb_try_sbuf)  ?:
		      tpb_prove_path(core, NEURON_TPB_PROOF_DMA_DRAM, tpb_try_parts) ?:
		      tpb_prove_path(core, NEURON_TPB_PROOF_DMA_IRAM, tpb_try_parts);
	if (err || !tpb_core_has(core, NEURON_TPB_FEATURE_CAM))
		return err;
	return tpb_prove_path(core, NEURON_TPB_PROOF_DMA_TABLES, tpb_try_parts);
}

/* Why the CPU makes some or all copies, or an empty string. */
const char *tpb_proof_copies_reason(const struct tpb_core *core)
{
	static const char *const reasons[] = {
		[NEURON_TPB_PROOF_DMA] = "the core's DMA engine does not copy",
		[NEURON_TPB_PROOF_DMA_SBUF] = "the DMA engine does not reach SBUF",
		[NEURON_TPB_PROOF_DMA_DRAM] = "the DMA engine does not reach the processors' DRAM",
		[NEURON_TPB_PROOF_DMA_IRAM] = "the DMA engine does not reach the processors' IRAM",
		[NEURON_TPB_PROOF_DMA_TABLES] = "the DMA engine does not reach the CAMs and tables",
		[NEURON_TPB_PROOF_DMA_SEMAPHORE] =
			"the DMA engine does not add to a semaphore, or that gives no record",
	};

	if (!dma)
		return "the module was loaded with dma=0";
	for (unsigned int path = NEURON_TPB_PROOF_DMA; path < NEURON_TPB_PROOFS; path++)
		if (READ_ONCE(core->proofs.verdicts[path]) == NEURON_TPB_REFUTED)
			return reasons[path];
	return READ_ONCE(core->proofs.done) ? "" : TPB_NOT_YET_PROVED;
}
