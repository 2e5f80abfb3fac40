/* SPDX-License-Identifier: GPL-2.0-only */
/* The Neuron chips on the PCI bus, and the drivers that have them */
#ifndef CLI_PCI_H
#define CLI_PCI_H

#include <stdbool.h>

#define AWS_DRIVER  "neuron"
#define PCI_DEVICES "/sys/bus/pci/devices"

struct pci_function {
	char *address;
	const char *arch;
	char *driver; /* NULL if it has none */
};

/* The list ends with an empty entry. */
struct pci_function *find_functions(void);
bool function_has_driver(const struct pci_function *function, const char *driver);
/* Who has a function that this driver does not have, and how to get it */
char *describe_foreign(const struct pci_function *function);

bool driver_is_loaded(const char *driver);
/*
 * To @driver, for which it stays reserved until clear_override(), or to none. If @driver does not
 * take the function, the old one gets it back and the program ends.
 */
void hand_over(const struct pci_function *function, const char *driver);
void clear_override(const char *address);

#endif
