// SPDX-License-Identifier: GPL-2.0-only
/* A load leaves its blob and then zeros. It writes no zeros that a memory is known to hold. */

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
			  enum neuron_tpb_part part, struct tpb_parcel *parcel)
{
	int err = 0;

	engine->parts[part].dirty = max(engine->parts[part].dirty, parcel->size);
	for (unsigned int q7 = 0; q7 < tpb_part_copies(part) && !err; q7++)
		err = tpb_parcel_move(core, parcel, tpb_part_addr(core, engine, part, q7), tpb_part_path(part), false) ?:
			      tpb_part_zero(core, engine, part, q7, parcel->size);
	return err;
}

/**
 * tpb_load_parts() - write blobs to memories whose processors are stalled
 * @core: the core, whose gate the caller holds
 * @engine: one of its engines
 * @blobs: has an entry for each part
 * @parts: a bit for each to write
 *
 * Return: 0, or an error of the copier, after which none of @parts counts as loaded.
 */
int tpb_load_parts(struct tpb_core *core, struct tpb_engine *engine, const struct tpb_blob *blobs,
		   unsigned long parts)
{
	unsigned int part;
	int err = 0;

	engine->loaded &= ~parts;
	for_each_set_bit(part, &parts, NEURON_TPB_PARTS)
		err = err ?: tpb_part_write(core, engine, part, blobs[part].parcel);
	err = tpb_parcels_finish(core, err);
	if (err)
		return err;

	for_each_set_bit(part, &parts, NEURON_TPB_PARTS) {
		const struct tpb_blob *blob = &blobs[part];
		struct tpb_part *notes = &engine->parts[part];

		*notes = (struct tpb_part){ .dirty = blob->parcel->size,
					    .size = blob->size,
					    .crc = blob->crc };
		strscpy(notes->set, blob->set ?: "", sizeof(notes->set));
	}
	engine->loaded |= parts;
	return 0;
}
