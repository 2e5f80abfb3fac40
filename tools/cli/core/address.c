// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/report.h"
#include "core/address.h"

#define MAX_SOC_ADDRESS ((1ULL << 58) - 1)

char *split_offset(const char *text, uint64_t *offset)
{
	const char *plus = strchr(text, '+');
	size_t length = strcspn(text, "+");

	while (length && text[length - 1] == ' ')
		length--;
	*offset = plus ? parse_number(plus + 1, "offset", MAX_SOC_ADDRESS) : 0;
	return format("%.*s", (int)length, text);
}

unsigned int parse_buffer(struct ntpb_core *core, const char *name, struct ntpb_buffer *buffer)
{
	unsigned int index;
	int result;

	if (strncasecmp(name, "hbm:", 4) != 0)
		die(EXIT_USAGE, "'%s' is not a buffer; give hbm:N, as 'neuron-tpb hbm list' shows",
		    name);
	index = parse_number(name + 4, "HBM buffer", UINT32_MAX);
	result = ntpb_hbm_query(core, index, buffer ?: &(struct ntpb_buffer){});
	if (result == -EINVAL)
		die(EXIT_USAGE, "the claim has no buffer %s; 'neuron-tpb hbm alloc SIZE' makes one",
		    name);
	/* A revoked import still has a name, under which it can be freed. */
	if (result != -ESTALE || buffer)
		check(result);
	return index;
}

static uint64_t parse_base(struct ntpb_core *core, const char *name)
{
	struct ntpb_buffer buffer;

	if (isdigit((unsigned char)*name))
		return parse_number(name, "address", MAX_SOC_ADDRESS);
	if (!strcasecmp(name, "sbuf"))
		return ntpb_info(core)->sbuf_addr;
	if (!strcasecmp(name, "evt_sem") || !strcasecmp(name, "evt-sem"))
		return ntpb_info(core)->evt_sem_addr;
	if (strncasecmp(name, "hbm:", 4) != 0)
		die(EXIT_USAGE, "'%s' is not an address; give " ADDRESS_HELP, name);

	parse_buffer(core, name, &buffer);
	return buffer.addr;
}

uint64_t parse_address(struct ntpb_core *core, const char *text)
{
	uint64_t offset, base;
	char *name = split_offset(text, &offset);

	base = parse_base(core, name);
	free(name);
	return base + offset;
}

static bool contains(const struct region *region, uint64_t address)
{
	return address - region->base < region->size;
}

bool find_region(struct ntpb_core *core, uint64_t address, struct region *region)
{
	const struct neuron_tpb_info *info = ntpb_info(core);
	struct ntpb_buffer buffer;

	*region = (struct region){ REGION_SBUF, 0, info->sbuf_addr, info->sbuf_size };
	if (contains(region, address))
		return true;
	*region = (struct region){ REGION_EVT_SEM, 0, info->evt_sem_addr, NEURON_TPB_EVT_SEM_SIZE };
	if (contains(region, address))
		return true;
	if (!info->hbm_buffers || !check(ntpb_hbm_at(core, address, &buffer)))
		return false;
	*region = (struct region){ REGION_HBM, buffer.index, buffer.addr, buffer.size };
	return true;
}

struct label address_label(struct ntpb_core *core, uint64_t address)
{
	struct region region;
	struct label label;
	int length;

	if (!find_region(core, address, &region)) {
		snprintf(label.text, sizeof(label.text), "0x%" PRIx64, address);
		return label;
	}
	if (region.kind == REGION_HBM)
		length = snprintf(label.text, sizeof(label.text), "hbm:%u", region.index);
	else
		length = snprintf(label.text, sizeof(label.text), "%s",
				  region.kind == REGION_SBUF ? "sbuf" : "evt_sem");
	if (address != region.base)
		snprintf(label.text + length, sizeof(label.text) - length, "+0x%" PRIx64,
			 address - region.base);
	return label;
}

struct label size_label(uint64_t size)
{
	static const char *const units[] = { "", "K", "M", "G", "T" };
	struct label label;
	size_t unit = 0;

	for (; size && size % 1024 == 0 && unit + 1 < ARRAY_SIZE(units); unit++)
		size /= 1024;
	snprintf(label.text, sizeof(label.text), "%" PRIu64 "%s", size, units[unit]);
	return label;
}
