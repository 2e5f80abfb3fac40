/* SPDX-License-Identifier: GPL-2.0-only */
/* The Neuron chips on the PCI bus, and the drivers that have them */
#ifndef CLI_PCI_H
#define CLI_PCI_H

#include <stdbool.h>

#define AWS_MODULE  "neuron"
#define AWS_DRIVER  "neuron-driver"
#define PCI_DEVICES "/sys/bus/pci/devices"

/* A function as find_functions() saw it. Here and below, a NULL driver means none. */
struct pci_function {
	char *address;
	const char *arch;
	char *driver;
	char *override; /* the only driver that may take it */
	bool chosen; /* by the user, to be handed over */
};

static inline const struct pci_function *next_chosen(const struct pci_function *function)
{
	while (function->address && !function->chosen)
		function++;
	return function;
}

#define for_each_chosen(function, functions)                           \
	for ((function) = next_chosen(functions); (function)->address; \
	     (function) = next_chosen((function) + 1))

/* The list ends with an empty entry. */
struct pci_function *find_functions(void);
bool same_driver(const char *one, const char *other);
bool function_has_driver(const struct pci_function *function, const char *driver);
/* Who has a function that this driver does not have, and how to get it */
char *describe_foreign(const struct pci_function *function);

char *present_driver(const struct pci_function *function);
/* These give false, and set errno, if the kernel refuses. */
bool set_override(const struct pci_function *function, const char *driver);
bool attach_function(const struct pci_function *function, const char *driver);
bool detach_function(const struct pci_function *function);

#endif
