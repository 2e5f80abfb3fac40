/* SPDX-License-Identifier: GPL-2.0-only */
/* Moving chips between AWS's driver and this one */
#ifndef CLI_HANDOVER_H
#define CLI_HANDOVER_H

#include "machine/pci.h"

/* Waits for any other hand-over, and keeps later ones out until the program ends. Needs root. */
void lock_hand_overs(void);

/*
 * Gives all the chosen functions to @driver. If it cannot, it puts every function back, tells of
 * any that did not return, and ends the program.
 */
void hand_over(const struct pci_function *functions, const char *driver);

#endif
