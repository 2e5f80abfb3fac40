/* SPDX-License-Identifier: GPL-2.0-only */
/* The commands of each file in this folder. Only main.c uses them. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "base/command.h"

/* Each list ends with an empty entry. */
extern const struct command list_commands[], info_commands[], claim_commands[], firmware_commands[],
	window_commands[], sem_commands[], events_commands[], run_commands[], launch_commands[],
	program_commands[], break_commands[], memory_commands[], hbm_commands[],
	register_commands[], csr_commands[], explain_commands[], doctor_commands[], bind_commands[],
	cam_commands[], cam_extract_commands[], extract_commands[], cdi_commands[], gres_commands[],
	top_commands[];

#endif
