/* SPDX-License-Identifier: GPL-2.0-only */
/* Who stands in the way, as far as /proc shows */
#ifndef CLI_PROCESSES_H
#define CLI_PROCESSES_H

#include <sys/types.h>

/* In printable ASCII; NULL if the process cannot be seen */
char *process_name(pid_t pid);
/* These tell the user of each visible process that has such a file open, or mapped. */
void note_owners(const char *core);
void note_aws_users(void);

#endif
