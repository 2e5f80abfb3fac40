// SPDX-License-Identifier: GPL-2.0-only
/* Mailbox messages to the management firmware, in their memory and register forms. */
#include <string.h>

#include "../base/complaint.h"
#include "mailbox.h"

#define ACKNOWLEDGE	  0x0f0
#define PAYLOAD		  0x100
#define PAYLOAD_SIZE	  128
#define REQUEST_HIGH	  0x1f0 /* register form: the header, then the CRC */
#define REQUEST_LOW	  0x1f4
#define RESPONSE_LOW	  0x1fc
#define REGISTER_FORM_API 7

#define MAX_READS 128

enum command {
	READ_REGISTERS = 1,
	POST_METRICS,
	SET_POWER_PROFILE
};

enum status {
	DONE,
	FAILED,
	UNKNOWN_COMMAND
};

struct request {
	uint8_t sequence, command;
	uint16_t length;
	uint32_t crc;
	uint64_t payload[MAX_READS];
};

#define HEADER_SIZE offsetof(struct request, payload)

static uint32_t crc32c(const void *data, size_t size)
{
	uint32_t crc = ALL_BITS;

	for (const uint8_t *byte = data; size--; byte++) {
		crc ^= *byte;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0x82f63b78 : 0);
	}
	return ~crc;
}

static bool is_intact(struct chip *chip, struct request *request, size_t max_payload)
{
	uint32_t crc = request->crc;

	request->crc = 0;
	if (request->length - HEADER_SIZE <= max_payload && crc32c(request, request->length) == crc)
		return true;
	chip_complain(chip, "a mailbox request has a wrong length or CRC");
	return false;
}

static uint32_t response_header(const struct request *request, enum status status, size_t words)
{
	return request->sequence | status << 8 | (words + 1) * 4 << 16;
}

static void serve_register_form(struct chip *chip)
{
	uint32_t *ram = chip->management.ram;
	enum status status = FAILED;
	struct request request;

	memcpy(&request, &AT(ram, REQUEST_HIGH), HEADER_SIZE);
	memcpy(request.payload, &AT(ram, PAYLOAD), PAYLOAD_SIZE);
	if (is_intact(chip, &request, PAYLOAD_SIZE))
		status = request.command == SET_POWER_PROFILE ? DONE : UNKNOWN_COMMAND;
	AT(ram, REQUEST_HIGH) = response_header(&request, status, 0);
	AT(ram, ACKNOWLEDGE) = 0;
}

static bool fetch(struct chip *chip, const struct soc_place *place, struct request *request)
{
	return place->target == SOC_HOST &&
	       chip->host->dma_read(chip, place->offset, request, HEADER_SIZE) == DMA_DONE &&
	       request->length <= sizeof(*request) &&
	       chip->host->dma_read(chip, place->offset, request, request->length) == DMA_DONE;
}

static void serve_memory_form(struct chip *chip)
{
	const uint32_t *ram = chip->management.ram;
	enum soc_arch arch = chip->config.arch;
	struct soc_place from = soc_locate(arch, regs_pair(ram, REQUEST_LOW, -4));
	struct soc_place to = soc_locate(arch, regs_pair(ram, RESPONSE_LOW, -4));
	uint32_t response[1 + MAX_READS];
	enum status status = DONE;
	struct request request;
	size_t words = 0;

	if (to.target != SOC_HOST || !fetch(chip, &from, &request)) {
		chip_complain(chip,
			      "the doorbell is rung with no reset request or readable message");
		return;
	}
	if (!is_intact(chip, &request, sizeof(request.payload)))
		status = FAILED;
	else if (request.command == READ_REGISTERS)
		words = (request.length - HEADER_SIZE) / 8;
	else if (request.command != POST_METRICS)
		status = UNKNOWN_COMMAND;
	for (size_t i = 0; i < words; i++) {
		struct soc_place place = soc_locate(arch, request.payload[i] & ~3ULL);

		response[1 + i] = chip->wiring->bus_read(chip, &place, 4);
	}
	response[0] = response_header(&request, status, words);
	chip->wiring->bus_write_words(chip, &to, response, 1 + words);
}

void mailbox_serve(struct chip *chip)
{
	if (firmware_api(chip) >= REGISTER_FORM_API && AT(chip->management.ram, ACKNOWLEDGE))
		serve_register_form(chip);
	else
		serve_memory_form(chip);
}
