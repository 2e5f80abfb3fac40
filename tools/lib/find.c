// SPDX-License-Identifier: MIT
/*
 * Claiming cores that are free.
 *
 * The driver gives a core to one process only. But two that each want five of a chip's eight could
 * get four each, and both fail. So a search first reserves all the cores that it wants, and then
 * claims them. Searches choose one at a time, holding flock() on the chip's nodes for that moment.
 * A reservation is a record lock on the node. The kernel drops both if the process dies.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"

/* A process that is stopped while it chooses holds the others up for this long at most. */
#define TURN_PAUSE_NS 1000000
#define TURN_PAUSES   3000

#define RESERVATION_BYTE 1

#define ALL_ARCHS ((2U << NEURON_TPB_ARCH_MARIANA) - (1U << NEURON_TPB_ARCH_SUNDA))

/* The tests that a core must pass, in order */
enum test {
	MAY_OPEN,
	IS_OF_ARCH,
	IS_PRIVILEGED,
	IS_FREE,
	TESTS
};

struct candidate {
	struct ntpb_node *node;
	int fd;
	bool ready;
	unsigned int passed; /* how many tests */
};

struct chip {
	struct candidate cores[NTPB_MAX_CORES];
	unsigned int count;
};

struct search {
	unsigned int wanted;
	uint32_t archs, flags;
	struct ntpb_node *nodes, *end; /* those that could not be claimed have lost their names */
	unsigned int pauses;
	unsigned int passed; /* the most tests that enough cores of one chip have passed */
	struct ntpb_node closed; /* a node that could not be opened, and why */
	int closed_errno;
	int claim_error;
};

static int lock_reservation(int fd, int command, short type)
{
	struct flock lock = { .l_type = type, .l_start = RESERVATION_BYTE, .l_len = 1 };

	return fcntl(fd, command, &lock) ? F_UNLCK : lock.l_type;
}

static void await_turn(struct search *search, int fd)
{
	while (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK &&
	       search->pauses < TURN_PAUSES) {
		search->pauses++;
		nanosleep(&(struct timespec){ .tv_nsec = TURN_PAUSE_NS }, NULL);
	}
}

/* A child of another thread may share the descriptor, so closing it would not drop the locks. */
static void drop(struct candidate *core)
{
	lock_reservation(core->fd, F_OFD_SETLK, F_UNLCK);
	flock(core->fd, LOCK_UN);
	close(core->fd);
}

static int observe(struct search *search, const struct ntpb_node *node)
{
	char path[NTPB_PATH_SIZE];
	int fd = -1;

	ntpb_node_path(node, path);
	if (!faccessat(AT_FDCWD, path, W_OK, AT_EACCESS))
		fd = ntpb_open_to_look(path);
	if (fd < 0 && !search->closed_errno) {
		search->closed = *node;
		search->closed_errno = errno;
	}
	return fd;
}

static unsigned int tests_passed(const struct search *search, const struct neuron_tpb_info *info,
				 bool reserved)
{
	if (search->archs && !(search->archs >> info->arch & 1))
		return IS_OF_ARCH;
	if (search->flags & NTPB_PRIVILEGED && !(info->access & NEURON_TPB_ACCESS_PRIVILEGED))
		return IS_PRIVILEGED;
	return reserved || info->owner_uid != UINT32_MAX ? IS_FREE : TESTS;
}

/*
 * Opens and locks the nodes of the next chip, and gives the node after them. A container may have
 * renamed them, so it is the driver that says which chip each is of.
 */
static struct ntpb_node *look_at_chip(struct search *search, struct ntpb_node *node,
				      struct chip *chip)
{
	uint32_t device = 0;

	for (chip->count = 0; node < search->end && chip->count < NTPB_MAX_CORES; node++) {
		struct candidate core = { node, .fd = node->name[0] ? observe(search, node) : -1 };
		struct neuron_tpb_info info;
		bool reserved;

		if (core.fd < 0)
			continue;
		await_turn(search, core.fd);
		/* In this order, since a reservation ends only after the core has got its owner. */
		reserved = lock_reservation(core.fd, F_OFD_GETLK, F_WRLCK) != F_UNLCK;
		if (ntpb_describe(core.fd, &info)) {
			drop(&core);
			continue;
		}
		if (chip->count && info.device != device) {
			drop(&core);
			break;
		}
		device = info.device;
		core.ready = info.state == NEURON_TPB_STATE_READY;
		core.passed = tests_passed(search, &info, reserved);
		chip->cores[chip->count++] = core;
	}
	return node;
}

static unsigned int count_cores(const struct chip *chip, unsigned int tests, bool must_be_ready)
{
	unsigned int count = 0;

	for (const struct candidate *core = chip->cores; core < chip->cores + chip->count; core++)
		count += core->passed >= tests && (core->ready || !must_be_ready);
	return count;
}

/* Reserves the wanted number of cores and keeps only those in @chip, or else keeps none. */
static bool reserve(struct search *search, struct chip *chip, bool must_be_ready)
{
	bool enough = count_cores(chip, TESTS, must_be_ready) >= search->wanted;
	int unready = (int)search->wanted - (int)count_cores(chip, TESTS, true);
	bool chosen[NTPB_MAX_CORES];
	unsigned int kept = 0;

	while (search->passed < TESTS &&
	       count_cores(chip, search->passed + 1, false) >= search->wanted)
		search->passed++;

	for (unsigned int i = 0; i < chip->count; i++) {
		const struct candidate *core = &chip->cores[i];

		chosen[i] = enough && kept < search->wanted && core->passed == TESTS &&
			    (core->ready || unready-- > 0);
		if (chosen[i]) {
			lock_reservation(core->fd, F_OFD_SETLK, F_RDLCK);
			kept++;
		}
	}

	kept = 0;
	for (unsigned int i = 0; i < chip->count; i++) {
		if (chosen[i]) {
			flock(chip->cores[i].fd, LOCK_UN);
			chip->cores[kept++] = chip->cores[i];
		} else {
			drop(&chip->cores[i]);
		}
	}
	chip->count = kept;
	return enough;
}

static bool reserve_anywhere(struct search *search, struct chip *chip, bool must_be_ready)
{
	for (struct ntpb_node *node = search->nodes; node < search->end;) {
		node = look_at_chip(search, node, chip);
		if (reserve(search, chip, must_be_ready))
			return true;
	}
	return false;
}

/* All or none. This can fail if a core is broken, or if a process has claimed one by its name. */
static int claim_reserved(struct chip *chip, struct ntpb_core **cores)
{
	int err = 0;

	for (unsigned int i = 0; i < chip->count && !err; i++) {
		err = ntpb_open(chip->cores[i].node->name, 0, &cores[i]);
		if (err)
			chip->cores[i].node->name[0] = '\0';
	}
	for (unsigned int i = 0; i < chip->count; i++) {
		if (err) {
			ntpb_close(cores[i]);
			cores[i] = NULL;
		}
		drop(&chip->cores[i]);
	}
	return err;
}

static void name_wanted(const struct search *search, int err)
{
	const char *separator = " of a ";

	if (search->wanted == 1)
		ntpb_fail(err, "cannot claim a core");
	else
		ntpb_fail(err, "cannot claim %u cores", search->wanted);
	if ((search->archs & ALL_ARCHS) == ALL_ARCHS)
		return;
	for (unsigned int arch = NEURON_TPB_ARCH_SUNDA; arch <= NEURON_TPB_ARCH_MARIANA; arch++)
		if (search->archs >> arch & 1) {
			ntpb_error_append("%s%s", separator, ntpb_name(NTPB_NAMES_ARCH, arch));
			separator = " or ";
		}
}

static int explain_search(const struct search *search)
{
	bool one = search->wanted == 1;
	char path[NTPB_PATH_SIZE];

	if (search->claim_error && search->claim_error != -EBUSY)
		return search->claim_error;
	if (search->passed >= IS_FREE) {
		name_wanted(search, EBUSY);
		ntpb_error_append(": %s; see \"neuron-tpb list\"",
				  one ? "every one is claimed" : "no chip has that many free");
		return -EBUSY;
	}
	if (search->passed == IS_PRIVILEGED) {
		ntpb_refuse(EPERM, NEURON_TPB_WHY_PRIVILEGE, "cannot claim %s",
			    one ? "a core" : "the cores");
		ntpb_error_append(": code that is not in a set needs %s",
				  "CAP_SYS_RAWIO or a trusted core");
		return -EPERM;
	}
	if (search->passed == MAY_OPEN && one &&
	    (search->closed_errno || search->nodes == search->end)) {
		ntpb_node_path(&search->closed, path);
		return search->closed_errno ? ntpb_explain_open(path, search->closed_errno) :
					      ntpb_explain_open("/dev/tpb*c*", ENOENT);
	}
	name_wanted(search, ENXIO);
	ntpb_error_append(": no chip has %s that this process may open; see \"neuron-tpb list\"",
			  one ? "one" : "that many");
	return -ENXIO;
}

int ntpb_claim(unsigned int count, uint32_t archs, uint32_t flags, struct ntpb_core **cores)
{
	struct search search = { .wanted = count, .archs = archs, .flags = flags };
	struct chip chip;
	int result;

	if (flags & ~NTPB_PRIVILEGED)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS, "unknown flags 0x%x", flags);
	if (!count || count > NTPB_MAX_CORES)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_COUNT,
				   "cannot claim %u cores of one chip: ask for 1 to %d", count,
				   NTPB_MAX_CORES);
	for (unsigned int i = 0; i < count; i++)
		cores[i] = NULL;
	result = ntpb_list(&search.nodes);
	if (result < 0)
		return result;
	search.end = search.nodes + result;

	/* Each round but the last rules a node out. */
	do {
		if (!reserve_anywhere(&search, &chip, true) &&
		    !reserve_anywhere(&search, &chip, false)) {
			result = explain_search(&search);
			break;
		}
		result = claim_reserved(&chip, cores);
		search.claim_error = result;
	} while (result && result != -EINTR);
	free(search.nodes);
	return result;
}
