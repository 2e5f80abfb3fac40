// SPDX-License-Identifier: GPL-2.0-only
/* Getting blobs from the firmware loader or from the caller's memory. */

#include <linux/crc32.h>
#include <linux/elf.h>
#include <linux/slab.h>

#include "abi/blob.h"
#include "abi/refusal.h"
#include "compat.h"

#define SET_NAME_CHARS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+-"
#define PATH_SIZE      (sizeof("neuron_tpb/mariana//pool_nx_iram.bin") + NEURON_TPB_SET_NAME_SIZE)

static int tpb_blob_check_size(enum neuron_tpb_part part, u64 size, u32 capacity,
			       struct neuron_tpb_why *why)
{
	u32 unit = 1;

	if (part == NEURON_TPB_PART_CAM)
		unit = NEURON_TPB_CAM_SLOT_SIZE;
	else if (part == NEURON_TPB_PART_TABLE)
		unit = NEURON_TPB_TABLE_RECORD_SIZE;

	if (!size)
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_EMPTY);
	if (size > capacity)
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_OVERSIZE);
	if (!IS_ALIGNED(size, unit))
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_RAGGED);
	return 0;
}

static int tpb_blob_from_user(struct tpb_blob *blob, const struct neuron_tpb_blob *user)
{
	blob->size = user->size;
	blob->parcel = tpb_parcel_from_user(u64_to_user_ptr(user->data), user->size, false);
	return PTR_ERR_OR_ZERO(blob->parcel);
}

static int tpb_blob_file_error(int err, struct neuron_tpb_why *why)
{
	switch (err) {
	case -ENOMEM:
		return err;
	case -ENOENT:
	case -ENOTDIR:
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_MISSING);
	case -EFBIG:
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_OVERSIZE);
	case -EINVAL:
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_EMPTY);
	default:
		return tpb_refuse(why, NEURON_TPB_WHY_BLOB_UNREADABLE);
	}
}

static int tpb_blob_request(struct tpb_blob *blob, const struct tpb_engine *engine,
			    const struct tpb_source *source, enum neuron_tpb_part part,
			    struct neuron_tpb_why *why)
{
	u32 capacity = engine->arch->part_size[part];
	void *buffer = kvmalloc(capacity, GFP_KERNEL_ACCOUNT);
	char path[PATH_SIZE];
	ssize_t size;
	int err;

	if (!buffer)
		return -ENOMEM;

	snprintf(path, sizeof(path), "neuron_tpb/%s/%s/%s_%s.bin", engine->arch->name, source->set,
		 tpb_engine_names[engine->id], tpb_part_names[part]);
	size = tpb_fwfile_read(source->dev, path, buffer, capacity);
	err = size < 0 ? tpb_blob_file_error(size, why) :
			 tpb_blob_check_size(part, size, capacity, why);
	if (err) {
		kvfree(buffer);
		return err;
	}

	blob->set = source->set;
	blob->size = size;
	blob->crc = ~crc32_le(~0, buffer, size);
	blob->parcel = tpb_parcel_wrap(buffer, size);
	return PTR_ERR_OR_ZERO(blob->parcel);
}

/* @set is the caller's field, which must outlive @source. */
int tpb_source_name(struct tpb_source *source, const char set[NEURON_TPB_SET_NAME_SIZE],
		    struct neuron_tpb_why *why)
{
	size_t length = strnlen(set, NEURON_TPB_SET_NAME_SIZE);

	if (length == NEURON_TPB_SET_NAME_SIZE || strspn(set, SET_NAME_CHARS) != length ||
	    set[0] == '.' || strstr(set, ".."))
		return tpb_refuse(why, NEURON_TPB_WHY_SET_NAME);

	source->set = length ? set : "default";
	return 0;
}

static int tpb_source_fetch_part(struct tpb_source *source, const struct tpb_engine *engine,
				 enum neuron_tpb_part part, struct neuron_tpb_why *why)
{
	const struct neuron_tpb_blob *user = &source->user[part];
	u32 capacity = engine->arch->part_size[part];
	struct tpb_blob *blob = &source->blobs[part];
	int err;

	if (source->set)
		err = tpb_blob_request(blob, engine, source, part, why);
	else
		err = tpb_blob_check_size(part, user->size, capacity, why) ?:
			      tpb_blob_from_user(blob, user);
	if (!err && tpb_parcel_word(blob->parcel, 0) == get_unaligned_le32(ELFMAG)) {
		tpb_parcel_put(blob->parcel);
		err = tpb_refuse(why, NEURON_TPB_WHY_BLOB_ELF);
	}
	if (err) {
		why->engine = engine->id;
		why->part = part;
		return err;
	}

	source->parts |= BIT(part);
	return 0;
}

/* Whether this succeeds or not, tpb_source_put() cleans up. */
int tpb_source_fetch(struct tpb_source *source, const struct tpb_engine *engine, u32 parts,
		     struct neuron_tpb_why *why)
{
	int err = 0;

	for (; parts && !err; parts &= parts - 1)
		err = tpb_source_fetch_part(source, engine, __ffs(parts), why);
	return err;
}

/* Accepts a source that lacks both parts of @pair, but not one that has only half of it. */
int tpb_source_fetch_optional(struct tpb_source *source, const struct tpb_engine *engine, u32 pair,
			      struct neuron_tpb_why *why)
{
	unsigned int first = __ffs(pair), second = __fls(pair);
	struct neuron_tpb_why first_why = *why, second_why = *why;
	int err;

	if (!source->set && !memchr_inv(&source->user[first], 0, 2 * sizeof(source->user[0])))
		return 0;

	err = tpb_source_fetch_part(source, engine, first, &first_why);
	if (!err)
		return tpb_source_fetch_part(source, engine, second, why);
	if (err == -ENOENT && tpb_source_fetch_part(source, engine, second, &second_why) == -ENOENT)
		return 0;
	*why = first_why;
	return err;
}

bool tpb_source_is_module(const struct tpb_source *source)
{
	const struct tpb_parcel *dram = source->blobs[NEURON_TPB_PART_Q7_DRAM].parcel;

	return source->parts & BIT(NEURON_TPB_PART_Q7_DRAM) &&
	       tpb_parcel_word(dram, NEURON_TPB_MODULE_MARK_AT) == NEURON_TPB_MODULE_MARK &&
	       tpb_parcel_word(dram, NEURON_TPB_MODULE_AT);
}

void tpb_source_put(struct tpb_source *source)
{
	for (; source->parts; source->parts &= source->parts - 1)
		tpb_parcel_put(source->blobs[__ffs(source->parts)].parcel);
}
