// SPDX-License-Identifier: GPL-2.0-only
/* Proving a core's DMA engine and its paths with small copies, at the start of a scrub. */

#include "core/direct.h"
#include "core/load.h"

/* A scrub in which the engine fails is begun again after a reset, but not for ever. */
#define MAX_FAILED_SCRUBS 2

/* A trial in SBUF or HBM ends just short of a given address, and has ragged edges. */
#define RAGGED_BELOW 61
#define RAGGED_BYTES 58

/* A trial gives 0, an error of the copier or of the CPU's access, or this. */
#define WRONG_BYTES (-EBADMSG)

static int tpb_trial_copy(struct tpb_core *core, u64 to, u64 from, size_t size)
{
	return tpb_copier_append(core, to, from, size) ?: tpb_copier_finish(core);
}

static int tpb_trial_compare(const struct tpb_copier_memory *memory, size_t size)
{
	return memcmp(memory->received, memory->sent, size) ? WRONG_BYTES : 0;
}

static int tpb_trial_read_back(struct tpb_core *core, u64 from, size_t size)
{
	struct tpb_copier *copier = &core->copier;

	memset(copier->memory->received, 0, size);
	return tpb_trial_copy(core, TPB_COPIER_ADDR(copier, received), from, size) ?:
		       tpb_trial_compare(copier->memory, size);
}

/* There and back. Where the CPU can read, it checks in between, so no wrong address cancels out. */
static int tpb_trial_round_trip(struct tpb_core *core, u64 addr, size_t size, bool readable)
{
	struct tpb_copier *copier = &core->copier;
	int err = tpb_direct_fill(core, addr, 0, size);

	if (!err)
		err = tpb_trial_copy(core, addr, TPB_COPIER_ADDR(copier, sent), size);
	if (!err && readable)
		err = tpb_direct_read(core, copier->memory->received, addr, size) ?:
			      tpb_trial_compare(copier->memory, size);
	return err ?: tpb_trial_read_back(core, addr, size);
}

static int tpb_trial_below(struct tpb_core *core, u64 end)
{
	return tpb_trial_round_trip(core, end - RAGGED_BELOW, RAGGED_BYTES, true);
}

/* The scrub does not cover HBM, so this cleans up after itself. */
static int tpb_try_hbm(struct tpb_core *core)
{
	u64 end = core->hbm.addr + core->hbm.size;
	int err;

	tpb_zeros_remove(&core->hbm.zeros, (struct tpb_span){ end - RAGGED_BELOW, end });
	err = tpb_trial_below(core, end);
	return tpb_direct_fill(core, end - RAGGED_BELOW, 0, RAGGED_BYTES) ?: err;
}

static int tpb_try_engine(struct tpb_core *core, enum neuron_tpb_proof unused)
{
	struct tpb_copier *copier = &core->copier;
	int err = tpb_trial_read_back(core, TPB_COPIER_ADDR(copier, sent), TPB_COPIER_TRIAL_BYTES);

	if (err)
		return err;
	/* Making up for a dropped doorbell relies on these registers. */
	for (unsigned int side = 0; side < TPB_DMA_SIDES; side++)
		if (tpb_dma_unheard(&copier->dma, side, copier->kicked - copier->origin))
			return WRONG_BYTES;
	return tpb_core_has(core, NEURON_TPB_FEATURE_HBM) ? tpb_try_hbm(core) : 0;
}

/* In two places, so that each bit of an address is set in one of them */
static int tpb_try_sbuf(struct tpb_core *core, enum neuron_tpb_proof unused)
{
	u64 last_partition = core->soc + TPB_SBUF_SIZE - TPB_SBUF_PITCH;

	core->dirt.sbuf = TPB_SBUF_SIZE;
	return tpb_trial_below(core, last_partition + core->arch->sbuf_partition_size) ?:
		       tpb_trial_below(core, core->soc + TPB_SBUF_PITCH / 2);
}

/* POOL has every kind of memory. No source says that the CPU can read any but DRAM. */
static int tpb_try_parts(struct tpb_core *core, enum neuron_tpb_proof path)
{
	struct tpb_engine *pool = &core->engines[NEURON_TPB_ENGINE_POOL];
	int err = 0;

	for (unsigned int part = 0; part < NEURON_TPB_PARTS && !err; part++) {
		u64 addr = tpb_part_addr(core, pool, part, tpb_part_copies(part) - 1);

		if (tpb_part_path(part) != path)
			continue;
		tpb_engine_assume_dirty(pool, BIT(part));
		err = tpb_trial_round_trip(core, addr, TPB_COPIER_TRIAL_BYTES,
					   path == NEURON_TPB_PROOF_DMA_DRAM);
	}
	return err;
}

/* A copy that has failed the engine refutes its path. The core is then reset before the next. */
static int tpb_prove_path(struct tpb_core *core, enum neuron_tpb_proof path,
			  int (*try)(struct tpb_core *core, enum neuron_tpb_proof path))
{
	int err;

	if (core->proofs.verdicts[path] != NEURON_TPB_UNTESTED)
		return 0;

	err = try(core, path);
	if (tpb_link_check(&core->link))
		return -ENODEV;
	if (err == -ENOMEM)
		return err;
	tpb_judge(core, path, !err);
	return tpb_copier_error(&core->copier) ? -EAGAIN : 0;
}

/* The other proofs run again too, which logs the failure and has this one repeated. */
static void tpb_refute_engine(struct tpb_core *core)
{
	for (unsigned int path = NEURON_TPB_PROOF_DMA; path < NEURON_TPB_PROOFS; path++)
		WRITE_ONCE(core->proofs.verdicts[path], NEURON_TPB_UNTESTED);
	tpb_judge(core, NEURON_TPB_PROOF_DMA, false);
	WRITE_ONCE(core->proofs.done, false);
	core->copier.failed_scrubs = 0;
}

/* At the start of a scrub. Starts the engine if it has proved itself, or is about to be tried. */
int tpb_proof_start_copier(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;
	u8 verdict;
	int err;

	if (copier->failed_scrubs >= MAX_FAILED_SCRUBS)
		tpb_refute_engine(core);
	verdict = core->proofs.verdicts[NEURON_TPB_PROOF_DMA];
	if (!core->tdev->dma || copier->state != TPB_COPIER_OFF || verdict == NEURON_TPB_REFUTED ||
	    (verdict == NEURON_TPB_UNTESTED && core->proofs.done))
		return 0;

	err = tpb_copier_start(core);
	if (err == -EIO)
		tpb_refute_engine(core);
	return err == -ENODEV ? err : 0;
}

/*
 * Proves what is untested, which nothing is while a claim has the core. The scrub cleans up. Gives
 * -EAGAIN if a trial has failed the engine.
 */
int tpb_prove_copier(struct tpb_core *core)
{
	int err;

	if (core->copier.state != TPB_COPIER_RUNNING || core->tdev->leaving)
		return 0;

	err = tpb_prove_path(core, NEURON_TPB_PROOF_DMA, tpb_try_engine);
	if (err || !tpb_core_proved(core, NEURON_TPB_PROOF_DMA))
		return err;

	err = tpb_prove_path(core, NEURON_TPB_PROOF_DMA_SBUF, tpb_try_sbuf);
	if (!err)
		err = tpb_prove_path(core, NEURON_TPB_PROOF_DMA_DRAM, tpb_try_parts);
	if (!err)
		err = tpb_prove_path(core, NEURON_TPB_PROOF_DMA_IRAM, tpb_try_parts);
	if (!err && tpb_core_has(core, NEURON_TPB_FEATURE_CAM))
		err = tpb_prove_path(core, NEURON_TPB_PROOF_DMA_TABLES, tpb_try_parts);
	return err;
}

/* Why the CPU makes some or all copies, or an empty string. */
const char *tpb_proof_copies_reason(const struct tpb_core *core)
{
	static const char *const reasons[] = {
		[NEURON_TPB_PROOF_DMA] = "the core's DMA engine does not copy",
		[NEURON_TPB_PROOF_DMA_SBUF] = "the DMA engine cannot access SBUF",
		[NEURON_TPB_PROOF_DMA_DRAM] = "the DMA engine cannot access the processors' DRAM",
		[NEURON_TPB_PROOF_DMA_IRAM] = "the DMA engine cannot access the processors' IRAM",
		[NEURON_TPB_PROOF_DMA_TABLES] = "the DMA engine cannot access the CAMs and tables",
		[NEURON_TPB_PROOF_DMA_SEMAPHORE] =
			"the DMA engine does not add to a semaphore, or that gives no record",
	};

	if (!core->tdev->dma)
		return "the chip was bound with the module's parameter dma=0";
	for (unsigned int path = NEURON_TPB_PROOF_DMA; path < NEURON_TPB_PROOFS; path++)
		if (READ_ONCE(core->proofs.verdicts[path]) == NEURON_TPB_REFUTED)
			return reasons[path];
	if (!READ_ONCE(core->proofs.done))
		return TPB_NOT_YET_PROVED;
	if (tpb_copier_lacks_memory(core))
		return "the host had no free block of memory for the DMA engine's rings";
	return "";
}
