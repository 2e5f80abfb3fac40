/* SPDX-License-Identifier: GPL-2.0-only */
/* Handing over to a program that the user has named */
#ifndef CLI_BECOME_H
#define CLI_BECOME_H

/* For descriptors that a command inherits. Scripts take 3 to 9 for their own redirections. */
#define LOWEST_PASSED_FD 20

/* Runs @command in place of this program. */
_Noreturn void become(char *const *command);

#endif
