// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "machine/pci.h"

#define PCI_DRIVERS "/sys/bus/pci/drivers"

static const struct {
	const char *id;
	const char *arch;
} chips[] = {
	{ "0x7164", "sunda" },	 { "0x7264", "sunda" },	  { "0x7364", "cayman" },
	{ "0x7564", "mariana" }, { "0x7565", "mariana" },
};

static const char *arch_of_function(const char *directory)
{
	char *vendor = read_attribute(directory, "vendor");
	char *id = read_attribute(directory, "device");
	const char *arch = NULL;

	for (size_t i = 0; vendor && id && i < ARRAY_SIZE(chips); i++)
		if (!strcmp(vendor, "0x1d0f") && !strcmp(id, chips[i].id))
			arch = chips[i].arch;
	free(vendor);
	free(id);
	return arch;
}

bool same_driver(const char *one, const char *other)
{
	return !strcmp(one ?: "", other ?: "");
}

char *present_driver(const struct pci_function *function)
{
	char *directory = format(PCI_DEVICES "/%s", function->address);
	char *driver = read_link_name(directory, "driver");

	free(directory);
	return driver;
}

struct pci_function *find_functions(void)
{
	struct pci_function *functions, *next;
	glob_t found = {};

	glob(PCI_DEVICES "/*", 0, NULL, &found);
	functions = allocate(found.gl_pathc + 1, sizeof(*functions));
	next = functions;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		next->arch = arch_of_function(found.gl_pathv[i]);
		if (!next->arch)
			continue;
		next->address = format("%s", basename(found.gl_pathv[i]));
		next->driver = present_driver(next);
		next->override = read_attribute(found.gl_pathv[i], "driver_override");
		if (same_driver(next->override, "(null)"))
			next->override = NULL;
		next++;
	}
	globfree(&found);
	return functions;
}

bool function_has_driver(const struct pci_function *function, const char *driver)
{
	return same_driver(function->driver, driver);
}

char *describe_foreign(const struct pci_function *function)
{
	if (!function->driver)
		return format("no driver has it; 'neuron-tpb bind %s' takes it", function->address);
	if (function_has_driver(function, AWS_DRIVER))
		return format("AWS's driver has it; 'neuron-tpb bind %s' takes it over",
			      function->address);
	return format("the driver %s has it", function->driver);
}

static bool store(const char *directory, const char *entry, const char *file, const char *text)
{
	char path[PATH_MAX];
	bool stored;
	int fd;

	snprintf(path, sizeof(path), "%s/%s/%s", directory, entry, file);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	stored = write(fd, text, strlen(text)) >= 0;
	close(fd);
	return stored;
}

bool set_override(const struct pci_function *function, const char *driver)
{
	return store(PCI_DEVICES, function->address, "driver_override", driver ?: "\n");
}

bool attach_function(const struct pci_function *function, const char *driver)
{
	return store(PCI_DRIVERS, driver, "bind", function->address);
}

bool detach_function(const struct pci_function *function)
{
	return store(PCI_DEVICES, function->address, "driver/unbind", function->address);
}
