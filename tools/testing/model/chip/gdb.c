// SPDX-License-Identifier: GPL-2.0-only
/* Collects gdb's bytes into packets, $TEXT#SUM, and has each one executed. */
#include "../processors/debugger.h"
#include "chip.h"

#define INTERRUPT 0x03

void chip_gdb_receive(struct chip *chip, char byte)
{
	struct debugger *debugger = chip->debugger;
	char *packet = debugger->packet;
	bool complete;

	if (!debugger->received && byte != '$') {
		if (byte == INTERRUPT && debugger->running)
			debugger_stop(debugger, debugger->selected, GDB_SIGINT);
		return;
	}
	packet[debugger->received++] = byte;
	complete = debugger->received > 3 && packet[debugger->received - 3] == '#';
	if (complete) {
		packet[debugger->received - 3] = '\0';
		chip->host->gdb_write(chip, "+");
		gdb_execute(chip, packet + 1);
	}
	if (complete || debugger->received == sizeof(debugger->packet))
		debugger->received = 0;
}

void chip_gdb_hang_up(struct chip *chip)
{
	struct debugger *debugger = chip->debugger;

	debugger->received = 0;
	if (debugger->running)
		debugger_stop(debugger, debugger->selected, GDB_SIGINT);
}
