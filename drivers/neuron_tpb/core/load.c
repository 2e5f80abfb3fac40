// SPDX-License-Identifier: GPL-2.0-only
/* A load leaves its blob, and zeros behind it as far as anything else may have been written. */

#include "core/direct.h"
#include "core/load.h"

/* Begins to zero what is dirty in one memory, from the offset @from on. */
int tpb_part_zero(struct tpb_core *core, const struct tpb_engine *engine, enum neuron_tpb_part part,
		  unsigned int q7, u32 from)
{
	u64 addr = tpb_part_addr(core, engine, part, q7) + from;
	u32 dirty = engine->parts[part].dirty;

	if (dirty <= from)
		return 0;
	if (tpb_copier_serves(core, tpb_part_path(part)))
		return tpb_copier_append_zeros(core, addr, dirty - from);
	return tpb_direct_fill(core, addr, 0, dirty - from);
}

static int tpb_part_write(struct tpb_core *core, struct tpb_engine *engine,
			  const struct tpb_blob *blobs, enum neuron_tpb_part part, unsigned int q7)
{
	struct tpb_parcel *parcel = blobs[part].parcel;
	u64 addr = tpb_part_addr(core, engine, part, q7);

	engine->parts[part].dirty = max(engine->parts[part].dirty, parcel->size);
	return tpb_parcel_move(core, parcel, addr, tpb_part_path(part), false) ?:
		       tpb_part_zero(core, engine, part, q7, parcel->size);
}

static void tpb_part_note_load(struct tpb_engine *engine, const struct tpb_blob *blobs,
			       enum neuron_tpb_part part)
{
	const struct tpb_blob *blob = &blobs[part];
	struct tpb_part *notes = &engine->parts[part];

	*notes = (struct tpb_part){ .dirty = blob->parcel->size,
				    .size = blob->size,
				    .crc = blob->crc };
	strscpy(notes->set, blob->set ?: "", sizeof(notes->set));
	engine->loaded |= BIT(part);
}

/**
 * tpb_load_pair() - write blobs to two memories whose processors are stalled, and wait for that
 * @core: the core, whose gate the caller holds
 * @engine: one of its engines
 * @blobs: has an entry for each part
 * @first: a part of the NX, of each Q7 or of the decoder
 * @second: the other one
 *
 * Return: 0, or an error of the copier, after which neither part counts as loaded.
 */
int tpb_load_pair(struct tpb_core *core, struct tpb_engine *engine, const struct tpb_blob *blobs,
		  enum neuron_tpb_part first, enum neuron_tpb_part second)
{
	int err = 0;

	engine->loaded &= ~(BIT(first) | BIT(second));
	for (unsigned int q7 = 0; q7 < tpb_part_copies(first) && !err; q7++)
		err = tpb_part_write(core, engine, blobs, first, q7) ?:
			      tpb_part_write(core, engine, blobs, second, q7);
	err = tpb_parcels_finish(core, err);
	if (err)
		return err;

	tpb_part_note_load(engine, blobs, first);
	tpb_part_note_load(engine, blobs, second);
	return 0;
}
