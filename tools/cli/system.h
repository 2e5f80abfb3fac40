/* SPDX-License-Identifier: GPL-2.0-only */
/* What /sys and /proc tell. In a container they may tell nothing, and that is no error. */
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include <stdbool.h>
#include <sys/types.h>

#define DRIVER	    "neuron_tpb"
#define AWS_DRIVER  "neuron"
#define CORE_CLASS  "/sys/class/" DRIVER
#define PCI_DEVICES "/sys/bus/pci/devices"

struct pci_function {
	char *address;
	const char *arch;
	char *driver; /* NULL if it has none */
};

/* The first line of a file, or the last part of a link's target; NULL if that cannot be read */
char *read_attribute(const char *directory, const char *name);
char *read_link_name(const char *directory, const char *name);
char *core_attribute(const char *core, const char *name);

/* The Neuron chips on the bus, whoever has them. The list ends with an empty entry. */
struct pci_function *find_functions(void);
bool function_has_driver(const struct pci_function *function, const char *driver);
/* Who has a function that this driver does not have, and how to get it */
char *describe_foreign(const struct pci_function *function);

/* In printable ASCII; NULL if the process cannot be seen */
char *process_name(pid_t pid);
/* These name each visible process that has the file open on standard error. */
void note_owners(const char *core);
void note_aws_users(void);

#endif
