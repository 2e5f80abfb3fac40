/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that let an owner choose what code runs */
#ifndef SELFTESTS_PRIVILEGE_H
#define SELFTESTS_PRIVILEGE_H

#include "call.h"

/* Load the named firmware that they need, on a fresh claim */
struct core *ready_for_privileged_calls(struct core *core);
/*
 * Make each of them. Whether all had this outcome or, for 0, got past the check of privilege;
 * says which did not.
 */
bool privileged_calls_give(const struct core *core, int outcome);
/* Set the core's trusted attribute for the length of the test */
void trust(const struct core *core);

#endif
