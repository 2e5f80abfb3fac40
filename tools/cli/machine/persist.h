/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in /etc that give chips to this driver at each boot */
#ifndef CLI_PERSIST_H
#define CLI_PERSIST_H

#include "machine/pci.h"

bool is_persistent(const struct pci_function *function);

/*
 * Make the chosen functions persistent, or stop that. The first step does all that is likely to
 * fail, and leaves no file if the program ends before the second.
 */
void prepare_persistence(const struct pci_function *functions, bool wanted);
void commit_persistence(const struct pci_function *functions, bool wanted);

#endif
