// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "machine/processes.h"
#include "top/sample.h"

#define USAGE_FORMAT                                                              \
	"exact=%d time_ns=%" SCNu64 " hbm_used=%" SCNu64 " bytes_copied=%" SCNu64 \
	" records=%" SCNu64 " denies=%" SCNu64

/* The first line. On failure that is empty, and errno tells why. */
static bool read_line(int directory, const char *name, char *text, size_t size)
{
	int fd = openat(directory, name, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, text, size - 1);

	if (fd >= 0)
		close(fd);
	text[length < 0 ? 0 : length] = '\0';
	text[strcspn(text, "\n")] = '\0';
	return length >= 0;
}

static int open_directory(int parent, const char *name)
{
	return openat(parent, name, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Returns whether the chip has the file at all. */
static bool read_figure(int health, long *figure, const char *subject, const char *suffix)
{
	char name[2 * WORD_SIZE], text[WORD_SIZE];

	snprintf(name, sizeof(name), "%s_%s", subject, suffix);
	*figure = read_line(health, name, text, sizeof(text)) ? strtol(text, NULL, 10) : UNKNOWN;
	return *figure != UNKNOWN || errno != ENOENT;
}

static void read_health(int health, struct chip_sample *chip)
{
	static const char *const memories[MAX_MEMORIES] = { "sram", "hbm0", "hbm1", "hbm2",
							    "hbm3" };
	static const char *const dies[MAX_DIES] = { "die0", "die1" };

	for (; chip->memories < MAX_MEMORIES; chip->memories++) {
		struct ecc_sample *ecc = &chip->ecc[chip->memories];

		ecc->memory = memories[chip->memories];
		if (!read_figure(health, &ecc->corrected, ecc->memory, "ecc_corrected") ||
		    !read_figure(health, &ecc->uncorrected, ecc->memory, "ecc_uncorrected"))
			break;
	}
	while (chip->dies < MAX_DIES &&
	       read_figure(health, &chip->power[chip->dies], dies[chip->dies], "power"))
		chip->dies++;
	chip->repairs_hbm = read_line(health, "hbm_repair", chip->hbm_repair, WORD_SIZE) ||
			    errno != ENOENT;
}

/* From the directory of its first core. A chip that is coming or going has no health. */
static void read_chip(int directory, const struct core_sample *core, struct chip_sample *chip)
{
	int health = open_directory(directory, "device/health");
	char device[PATH_MAX] = "";

	snprintf(chip->name, WORD_SIZE, "tpb%u", core->number.device);
	chip->cores = core;
	if (readlinkat(directory, "device", device, sizeof(device) - 1) > 0)
		snprintf(chip->pci, WORD_SIZE, "%s", basename(device));
	read_line(directory, "arch", chip->arch, WORD_SIZE);
	read_line(directory, "serial", chip->serial, WORD_SIZE);
	if (health >= 0) {
		read_health(health, chip);
		close(health);
	}
}

static bool read_owner_id(int directory, const char *name, unsigned int *id)
{
	char text[WORD_SIZE], *end;

	read_line(directory, name, text, sizeof(text));
	*id = strtoul(text, &end, 10);
	return end != text;
}

/* Fails if the core goes meanwhile. */
static bool read_core(int directory, struct core_sample *core)
{
	char usage[256], size[WORD_SIZE];
	struct stat status;
	int exact;

	if (fstat(directory, &status) || !read_line(directory, "state", core->state, WORD_SIZE) ||
	    !read_line(directory, "hbm_size", size, sizeof(size)) ||
	    !read_line(directory, "usage", usage, sizeof(usage)) ||
	    sscanf(usage, USAGE_FORMAT, &exact, &core->time_ns, &core->hbm_used,
		   &core->counts[BYTES_COPIED], &core->counts[EVENTS], &core->counts[DENIES]) != 6)
		return false;

	core->binding = status.st_ino;
	core->exact = exact;
	core->hbm_size = strtoull(size, NULL, 10);
	core->owned = read_owner_id(directory, "owner_uid", &core->uid) &&
		      read_owner_id(directory, "owner", &core->pid);
	if (core->owned && core->pid)
		core->command = process_name((pid_t)core->pid);
	return true;
}

static void add_core(struct sample *sample, int directory, const char *name)
{
	struct core_sample *core = &sample->cores[sample->core_count];

	snprintf(core->name, WORD_SIZE, "%.*s", WORD_SIZE - 1, name);
	if (!parse_core_name(name, &core->number) || !read_core(directory, core))
		return;
	if (!sample->core_count++ || core->number.device != core[-1].number.device)
		read_chip(directory, core, &sample->chips[sample->chip_count++]);
	sample->chips[sample->chip_count - 1].core_count++;
}

bool core_is_named(const char *core, const char *name)
{
	size_t length = strlen(name);

	return !strncmp(core, name, length) && (!core[length] || core[length] == 'c');
}

static bool is_wanted(const char *core, char *const *names)
{
	for (char *const *name = names; *name; name++)
		if (core_is_named(core, *name))
			return true;
	return !*names && *core != '.';
}

static struct sample read_sample(char *const *names)
{
	int class = open_directory(AT_FDCWD, CORE_CLASS);
	struct dirent **entries = NULL;
	int count = class < 0 ? 0 : scandirat(class, ".", &entries, NULL, versionsort);
	struct sample sample = {
		.chips = allocate(count < 0 ? 0 : count, sizeof(*sample.chips)),
		.cores = allocate(count < 0 ? 0 : count, sizeof(*sample.cores)),
	};

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		int directory = is_wanted(name, names) ? open_directory(class, name) : -1;

		if (directory >= 0) {
			add_core(&sample, directory, name);
			close(directory);
		}
		free(entries[i]);
	}
	free(entries);
	if (class >= 0)
		close(class);
	return sample;
}

/* A public snapshot that has not been renewed keeps its rates. */
static void find_rates(struct core_sample *now, const struct core_sample *then)
{
	double seconds = (double)(now->time_ns - then->time_ns) / NTPB_SECOND;

	if (now->time_ns == then->time_ns) {
		now->has_rates = then->has_rates;
		memcpy(now->rates, then->rates, sizeof(now->rates));
	} else {
		now->has_rates = true;
		for (enum count i = 0; i < COUNTS; i++)
			now->rates[i] = (double)(now->counts[i] - then->counts[i]) / seconds;
	}
}

void take_sample(struct sample *sample, char *const *names)
{
	struct sample next = read_sample(names);

	for_each_core(then, sample) {
		for (int i = 0; i < next.core_count; i++)
			if (next.cores[i].binding == then->binding)
				find_rates(&next.cores[i], then);
		free(then->command);
	}
	free(sample->chips);
	free(sample->cores);
	*sample = next;
}
