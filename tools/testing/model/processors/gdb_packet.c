// SPDX-License-Identifier: GPL-2.0-only
/* Packets for gdb: $TEXT#SUM. A Unix socket needs no resending. */
#include <stdarg.h>
#include <string.h>

#include "debugger.h"

void gdb_send(struct chip *chip, const char *format, ...)
{
	char packet[sizeof(chip->debugger->packet)] = "$";
	uint8_t sum = 0;
	va_list args;
	char *end;

	va_start(args, format);
	vsnprintf(packet + 1, GDB_PACKET_SIZE + 1, format, args);
	va_end(args);
	for (end = packet + 1; *end; end++)
		sum += *end;
	sprintf(end, "#%02x", sum);
	chip->host->gdb_write(chip, packet);
}

void gdb_send_hex(struct chip *chip, const char *prefix, const void *bytes, size_t size)
{
	char text[GDB_PACKET_SIZE + 1] = "";

	for (size_t i = 0; i < size && i < GDB_PACKET_SIZE / 2; i++)
		sprintf(text + 2 * i, "%02x", ((const uint8_t *)bytes)[i]);
	gdb_send(chip, "%s%s", prefix, text);
}

bool gdb_parse_hex(const char *text, uint8_t *bytes, size_t size)
{
	if (strspn(text, "0123456789abcdefABCDEF") < 2 * size)
		return false;
	for (size_t i = 0; i < size; i++)
		if (sscanf(text + 2 * i, "%2hhx", &bytes[i]) != 1)
			return false;
	return true;
}
