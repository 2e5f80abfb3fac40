/* SPDX-License-Identifier: GPL-2.0-only */
/* Getting a file or a set onto the Q7s, in the present claim or on a free core */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "base/command.h"
#include "kernels/renew.h"

struct request {
	const char *path, *set; /* one of them */
	struct ntpb_blob elf; /* empty for a set */
	uint32_t q7_mask;
	char **words; /* those after the file */
	/* Gives the library's result. After -EBUSY it is called again, on a core that was reset. */
	int (*start)(struct request *request, struct ntpb_core *core);

	bool in_claim;
	struct kept_windows windows; /* in a claim */
};

/* Takes --q7, and --set or the first word. */
void parse_request(const struct args *args, struct request *request);
/* Catches interruptions from then on. After one, it may not have started anything. */
struct ntpb_core *start_request(const struct args *args, struct request *request);
/* Cleans up in a claim that outlives us, and dies of an interruption if there was one. */
void end_request(const struct request *request, struct ntpb_core *core, bool q7s_are_idle);

#endif
