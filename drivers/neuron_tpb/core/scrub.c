// SPDX-License-Identifier: GPL-2.0-only
/* The scrub: all of a core after a reset, or else only what calls have written. */

#include "core/load.h"
#include "core/scrub.h"
#include "hw/csr.h"
#include "hw/regs.h"
#include "hw/sem.h"

/* Whether a core that nothing has run on differs from a clean one */
bool tpb_scrub_needed(const struct tpb_core *core)
{
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++) {
		const struct tpb_engine *engine = &core->engines[i];

		if (engine->regs_written)
			return true;
		for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++)
			if (engine->parts[part].dirty)
				return true;
	}
	return core->dirt.sems || core->dirt.sbuf;
}

/* No source shows memory between the partitions, or a way from the host to PSUM behind them. */
static int tpb_scrub_sbuf(struct tpb_core *core)
{
	u32 size = core->arch->sbuf_partition_size;

	for (; core->dirt.sbuf; core->dirt.sbuf -= TPB_SBUF_PITCH) {
		u64 partition = core->soc + core->dirt.sbuf - TPB_SBUF_PITCH;
		int err = tpb_scrub_cancelled(core) ?: tpb_copier_fill(core, partition, 0, size);

		if (err)
			return err;
	}
	return 0;
}

static int tpb_scrub_check_engine(struct tpb_core *core, const struct tpb_engine *engine)
{
	u32 stall = tpb_read(&engine->regs, core->arch->nx.stall);
	u32 q7_stall = TPB_ALL_Q7S;

	if (tpb_engine_has_q7s(engine) && tpb_core_has(core, NEURON_TPB_FEATURE_Q7_CONTROL))
		q7_stall = tpb_read(&engine->regs, TPB_Q7_RUN_STALL);
	if (tpb_link_error(&core->link))
		return -ENODEV;
	/* No source gives the other bits of Sunda's word. */
	if (stall != TPB_NO_ANSWER && stall & TPB_STALL && q7_stall == TPB_ALL_Q7S)
		return 0;

	dev_err_ratelimited(&core->dev, "%s is not stalled after its reset: NX %#x, Q7s %#x\n",
			    tpb_engine_names[engine->id], stall, q7_stall);
	return -EIO;
}

/* Loading under a running processor would be fatal, and no source says what a reset covers. */
int tpb_scrub_check_stalled(struct tpb_core *core)
{
	int err = 0;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++)
		err = tpb_scrub_check_engine(core, &core->engines[i]);
	return err;
}

/* A reset keeps the contents of memories, so afterwards everything counts as written. */
static int tpb_scrub_after_reset(struct tpb_core *core)
{
	const struct tpb_arch *arch = core->arch;
	int err = tpb_scrub_check_stalled(core);

	if (err)
		return err;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++) {
		struct tpb_engine *engine = &core->engines[i];

		engine->regs_written = true;
		tpb_engine_assume_dirty(engine, engine->has_parts);
	}
	core->engines[NEURON_TPB_ENGINE_POOL].parts[NEURON_TPB_PART_NX_DRAM].dirty =
		arch->part_size[NEURON_TPB_PART_NX_DRAM] + arch->pool_dram_extra;
	core->dirt.sems = true;
	core->dirt.sbuf = TPB_SBUF_SIZE;

	tpb_fence_wipe(core);
	core->dirt.after_reset = false;
	core->dirt.exposed = false;
	return 0;
}

static int tpb_scrub_part(struct tpb_core *core, struct tpb_engine *engine, enum neuron_tpb_part id)
{
	struct tpb_part *part = &engine->parts[id];

	for (unsigned int q7 = 0; part->dirty && q7 < tpb_part_copies(id); q7++) {
		int err = tpb_scrub_cancelled(core) ?: tpb_part_zero(core, engine, id, q7, 0);

		if (err)
			return err;
	}
	part->dirty = 0;
	return 0;
}

static int tpb_scrub_engine(struct tpb_core *core, struct tpb_engine *engine)
{
	int err = 0;

	for (unsigned int part = 0; part < NEURON_TPB_PARTS && !err; part++)
		err = tpb_scrub_part(core, engine, part);
	if (err || !engine->regs_written)
		return err;

	tpb_csr_restore(&engine->regs, core->arch, tpb_engine_has_q7s(engine));
	tpb_windows_park(&engine->regs, core->arch, core->soc);
	err = tpb_link_error(engine->regs.link);
	if (!err)
		engine->regs_written = false;
	return err;
}

static int tpb_scrub_semaphores(struct tpb_core *core)
{
	tpb_sems_clear(&core->evt_sem);
	if (tpb_link_error(&core->link))
		return -ENODEV;
	core->dirt.sems = false;
	return 0;
}

/* An owner that leaves during its own reset becomes the former claim while the scrub runs. */
static int tpb_scrub_former(struct tpb_core *core)
{
	struct tpb_claim *former = smp_load_acquire(&core->former); /* pairs with tpb_claim_end() */
	int err = former ? core->tdev->ops->wipe(former) : 0;

	if (former && !err) {
		WRITE_ONCE(core->former, NULL);
		core->tdev->ops->put(former);
	}
	return err;
}

static int tpb_scrub_all(struct tpb_core *core)
{
	/* The proofs write to HBM, so nobody may have a buffer there any more. */
	int err = tpb_scrub_former(core) ?: tpb_prove_copier(core) ?: tpb_scrub_sbuf(core);

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++)
		err = tpb_scrub_engine(core, &core->engines[i]);
	if (!err && core->dirt.sems)
		err = tpb_scrub_semaphores(core);
	return err;
}

/*
 * All processors are stalled, by a reset or because none was ever released. A memory counts as
 * clean once its zeros are queued: if the DMA engine then fails, the core needs a reset, after
 * which all counts as written again.
 */
int tpb_scrub(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;
	int err = core->dirt.after_reset ? tpb_scrub_after_reset(core) : 0;

	/* A processor that its reset did not stall stays behind its fence. */
	if (err)
		return err;

	tpb_fence_remove(core);
	err = tpb_proof_start_copier(core) ?: tpb_scrub_all(core);
	if (err == -EAGAIN)
		return err;

	err = tpb_copier_finish(core) ?: err;
	if (tpb_copier_error(copier) == -EIO)
		copier->failed_scrubs++;
	else if (!err)
		copier->failed_scrubs = 0;
	/* The read also waits for the posted writes. */
	return err ?: tpb_link_check(&core->link);
}
