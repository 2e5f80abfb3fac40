// SPDX-License-Identifier: GPL-2.0-only
/* Getting blobs from the firmware loader or from the caller's memory. */

#include <linux/crc32.h>
#include <linux/elf.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "abi/blob.h"
#include "abi/refusal.h"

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

/* Copies at least one byte. Whether this succeeds or not, the caller frees the blob's data. */
int tpb_blob_copy(struct tpb_blob *blob, u64 addr, u32 size)
{
	blob->data = kvmalloc(ALIGN(size, sizeof(u32)), GFP_KERNEL_ACCOUNT);
	if (!blob->data)
		return -ENOMEM;

	blob->data[(size - 1) / sizeof(u32)] = 0;
	blob->size = size;
	return copy_from_user(blob->data, u64_to_user_ptr(addr), size) ? -EFAULT : 0;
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

	if (!buffer)
		return -ENOMEM;
	blob->data = buffer;

	snprintf(path, sizeof(path), "neuron_tpb/%s/%s/%s_%s.bin", engine->arch->name, source->set,
		 tpb_engine_names[engine->id], tpb_part_names[part]);
	size = tpb_fwfile_read(source->dev, path, buffer, capacity);
	if (size < 0)
		return tpb_blob_file_error(size, why);

	blob->set = source->set;
	blob->size = size;
	memset(buffer + blob->size, 0, ALIGN(blob->size, sizeof(u32)) - blob->size);
	blob->crc = ~crc32_le(~0, buffer, blob->size);
	return tpb_blob_check_size(part, blob->size, capacity, why);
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
	u32 used;
	int err;

	if (source->set)
		err = tpb_blob_request(blob, engine, source, part, why);
	else
		err = tpb_blob_check_size(part, user->size, capacity, why) ?:
			      tpb_blob_copy(blob, user->data, user->size);
	if (!err && !memcmp(blob->data, ELFMAG, SELFMAG))
		err = tpb_refuse(why, NEURON_TPB_WHY_BLOB_ELF);
	if (err) {
		kvfree(blob->data);
		why->engine = engine->id;
		why->part = part;
		return err;
	}

	used = ALIGN(blob->size, sizeof(u32));
	while (used && !blob->data[used / 4 - 1])
		used -= 4;
	blob->used = used;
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

void tpb_source_put(struct tpb_source *source)
{
	for (; source->parts; source->parts &= source->parts - 1)
		kvfree(source->blobs[__ffs(source->parts)].data);
}
