// SPDX-License-Identifier: GPL-2.0-only
/* The scrub: all of a core after a reset, or else only what calls have written. */

#include "csr.h"
#include "regs.h"
#include "scrub.h"

#define SCRUB_STEP SZ_256K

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
	return core->sems_written;
}

static int tpb_scrub_range(struct tpb_core *core, u32 offset, u32 size)
{
	for (u32 done = 0; done < size; done += SCRUB_STEP) {
		if (tpb_scrub_cancelled(core))
			return -ECANCELED;
		tpb_zero_block(&core->slot, offset + done, min_t(u32, size - done, SCRUB_STEP));
	}
	return 0;
}

/* No source shows memory between the partitions, or a way from the host to PSUM behind them. */
static int tpb_scrub_sbuf(struct tpb_core *core)
{
	int err = 0;

	for (u32 offset = 0; offset < TPB_SBUF_SIZE && !err; offset += TPB_SBUF_PITCH)
		err = tpb_scrub_range(core, offset, core->arch->sbuf_partition_size);
	return err;
}

static int tpb_scrub_check_engine(struct tpb_core *core, const struct tpb_engine *engine)
{
	u32 stall = tpb_read(&engine->regs, core->arch->nx.stall);
	u32 q7_stall = TPB_ALL_Q7S;

	if (tpb_engine_has_q7s(engine) && tpb_core_has(core, NEURON_TPB_FEATURE_Q7_CONTROL))
		q7_stall = tpb_read(&engine->regs, TPB_Q7_RUN_STALL);
	if (tpb_core_check_read(core, stall) || tpb_core_check_read(core, q7_stall))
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
		for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++)
			if (engine->has_parts & BIT(part))
				engine->parts[part].dirty = arch->part_size[part];
	}
	core->engines[NEURON_TPB_ENGINE_POOL].parts[NEURON_TPB_PART_NX_DRAM].dirty +=
		arch->pool_dram_extra;
	core->sems_written = true;

	tpb_fence_wipe(core);
	return tpb_scrub_sbuf(core);
}

static int tpb_scrub_engine(struct tpb_core *core, struct tpb_engine *engine)
{
	for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++) {
		for (unsigned int copy = 0; copy < tpb_part_copies(part); copy++)
			if (tpb_scrub_range(core, tpb_part_offset(engine, part, copy),
					    engine->parts[part].dirty))
				return -ECANCELED;
		engine->parts[part].dirty = 0;
	}

	if (engine->regs_written) {
		tpb_csr_restore(engine);
		tpb_windows_park(engine);
	}
	engine->regs_written = false;
	return 0;
}

/* Clearing an event that is clear is an error to the hardware. */
static void tpb_scrub_semaphores(struct tpb_core *core)
{
	for (u32 offset = 0; offset < NEURON_TPB_SEMAPHORES * sizeof(u32); offset += sizeof(u32)) {
		tpb_write(&core->evt_sem, NEURON_TPB_EVT_SEM_SET + offset, 0);
		if (tpb_read(&core->evt_sem, NEURON_TPB_EVT_SEM_EVENT + offset) & 1)
			tpb_write(&core->evt_sem, NEURON_TPB_EVT_SEM_EVENT + offset, 0);
	}
	core->sems_written = false;
}

/* All processors are stalled, by a reset or because none was ever released. */
int tpb_scrub(struct tpb_core *core)
{
	int err = core->needs_scrub ? tpb_scrub_after_reset(core) : 0;

	/* A processor that its reset did not stall stays behind its fence. */
	if (err)
		return err;

	tpb_fence_remove(core);
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++)
		err = tpb_scrub_engine(core, &core->engines[i]);
	if (!err && READ_ONCE(core->hbm.abandoned))
		err = tpb_hbm_take_back(core);
	if (err)
		return err;

	if (core->sems_written)
		tpb_scrub_semaphores(core);
	core->needs_scrub = false;
	core->exposed = false;
	/* The read also waits for the posted writes, and shows that they had somewhere to go. */
	return tpb_core_check_alive(core);
}
