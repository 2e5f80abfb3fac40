/* SPDX-License-Identifier: GPL-2.0-only */
/* Changes to the guest that must not outlast a test, however it ends */
#ifndef SELFTESTS_UNDO_H
#define SELFTESTS_UNDO_H

/* Note a shell command, once. */
void undo_later(const char *command);
/* Run them, the newest first. All of a program's processes share them, and its exit does this. */
void undo_all(void);

#endif
