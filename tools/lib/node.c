// SPDX-License-Identifier: MIT
/* Finding and opening nodes. Only /dev is needed: a container may have no /sys. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

/* Accepts tpb0c5 in either case, and gives the node its name as the driver spells it. */
static bool parse_node(const char *name, struct ntpb_node *node)
{
	char device[8], core[8];
	int end = 0;

	if (sscanf(name, "%*1[tT]%*1[pP]%*1[bB]%7[0-9]%*1[cC]%7[0-9]%n", device, core, &end) != 2 ||
	    name[end])
		return false;
	node->device = strtoul(device, NULL, 10);
	node->core = strtoul(core, NULL, 10);
	snprintf(node->name, sizeof(node->name), "tpb%uc%u", node->device, node->core);
	return true;
}

void ntpb_node_path(const struct ntpb_node *node, char path[NTPB_PATH_SIZE])
{
	snprintf(path, NTPB_PATH_SIZE, "/dev/%s", node->name);
}

static int is_node(const struct dirent *entry)
{
	struct ntpb_node node;

	return parse_node(entry->d_name, &node) && !strcmp(node.name, entry->d_name);
}

int ntpb_list(struct ntpb_node **nodes)
{
	struct dirent **entries;
	int count;

	*nodes = NULL;
	count = scandir("/dev", &entries, is_node, versionsort);
	if (count < 0)
		return ntpb_fail(errno, "cannot list /dev: %s", strerror(errno));

	*nodes = calloc(count + 1, sizeof(**nodes));
	for (int i = 0; i < count; i++) {
		if (*nodes)
			parse_node(entries[i]->d_name, *nodes + i);
		free(entries[i]);
	}
	free(entries);
	return *nodes ? count : ntpb_fail(ENOMEM, "cannot list /dev: out of memory");
}

int ntpb_describe(int fd, struct neuron_tpb_info *info)
{
	*info = (struct neuron_tpb_info){ .hdr.size = sizeof(*info) };
	return ioctl(fd, NEURON_TPB_GET_INFO, info) ? errno : 0;
}

/* Takes fd over, also when it fails. */
static int make_handle(int fd, const char *what, struct ntpb_core **result)
{
	struct ntpb_core *core = calloc(1, sizeof(*core));
	int err = core ? ntpb_describe(fd, &core->info) : ENOMEM;

	if (err) {
		close(fd);
		free(core);
		if (err != ENOMEM && err != ENODEV && err != E2BIG)
			return ntpb_fail(ENOTTY, "%s is not a core of the neuron_tpb driver", what);
		ntpb_fail(err, "cannot use %s: ", what);
		ntpb_explain_errno(err);
		return -err;
	}

	core->fd = fd;
	snprintf(core->name, sizeof(core->name), "tpb%uc%u", core->info.device, core->info.core);
	pthread_mutex_init(&core->mappings_lock, NULL);
	*result = core;
	return 0;
}

int ntpb_open_to_look(const char *path)
{
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static void name_holder(const char *path)
{
	int fd = ntpb_open_to_look(path);
	struct neuron_tpb_info info;

	if (fd < 0 || ntpb_describe(fd, &info) || info.owner_uid == ~0U)
		ntpb_error_append("it is busy; try again");
	else if (info.owner_pid && kill((pid_t)info.owner_pid, 0) && errno == ESRCH)
		ntpb_error_append("process %u (uid %u) claimed it and has exited, but %s",
				  info.owner_pid, info.owner_uid,
				  "another still has the descriptor or a mapping");
	else if (info.owner_pid)
		ntpb_error_append("process %u (uid %u) has claimed it", info.owner_pid,
				  info.owner_uid);
	else
		ntpb_error_append("a process of uid %u has claimed it, and %s", info.owner_uid,
				  "has exited or is in another PID namespace");
	ntpb_error_append("; \"neuron-tpb list\" shows the free cores");
	if (fd >= 0)
		close(fd);
}

static int count_nodes(void)
{
	struct ntpb_node *nodes;
	int count = ntpb_list(&nodes);

	free(nodes);
	return count;
}

static int explain_absence(const char *path, int err)
{
	const char *next = "load neuron_tpb, or give this container a core";

	if (count_nodes() > 0)
		next = "\"neuron-tpb list\" shows those that exist";
	else if (!access("/sys/module/neuron_tpb", F_OK))
		next = "neuron_tpb is loaded, but has no chip or this container has no core";
	return ntpb_fail(err, "cannot open %.512s: no such core; %s", path, next);
}

/* A node that has outlived its chip refuses observers too; a chip that is only silent does not. */
static bool has_core(const char *path)
{
	int fd = ntpb_open_to_look(path);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

int ntpb_explain_open(const char *path, int err)
{
	if (err == ENOENT || err == ENXIO || (err == ENODEV && !has_core(path)))
		return explain_absence(path, err);

	ntpb_fail(err, "cannot open %.512s: ", path);
	if (err == EBUSY)
		name_holder(path);
	else if (err == EACCES)
		ntpb_error_append("permission denied; join the group neuron_tpb, or use root");
	else if (err == EPERM)
		ntpb_error_append("not permitted; add the device to this container or cgroup");
	else if (err == ENODEV)
		ntpb_error_append("its chip does not answer; see dmesg, and try again");
	else if (err == EIO)
		ntpb_error_append("its reset did not finish; see dmesg, and try again");
	else
		ntpb_explain_errno(err);
	return -err;
}

int ntpb_open(const char *name, unsigned int flags, struct ntpb_core **core)
{
	int mode = (flags & NTPB_OBSERVE ? O_RDONLY : O_RDWR) | O_CLOEXEC | O_NOCTTY;
	char path[NTPB_PATH_SIZE];
	struct ntpb_node node;
	struct stat status;
	int fd;

	*core = NULL;
	if (flags & ~(NTPB_OBSERVE | NTPB_NONBLOCK))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS, "unknown flags 0x%x", flags);
	if (!strcasecmp(name, "any") && flags)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_FLAGS,
				   "to observe a core, or not to wait for it, give its name");
	if (!strcasecmp(name, "any"))
		return ntpb_claim(1, 0, 0, core);
	if (parse_node(name, &node)) {
		ntpb_node_path(&node, path);
		name = path;
	} else if (!strchr(name, '/')) {
		return ntpb_fail(EINVAL,
				 "\"%.64s\" names no core; write it as tpb0c5, or as a path", name);
	}

	/* Opening a FIFO would wait for ever. */
	if (!stat(name, &status) && !S_ISCHR(status.st_mode))
		return ntpb_fail(ENOTTY, "%s is not a device node", name);
	fd = open(name, mode | (flags & NTPB_NONBLOCK ? O_NONBLOCK : 0));
	return fd < 0 ? ntpb_explain_open(name, errno) : make_handle(fd, name, core);
}

int ntpb_adopt(int fd, struct ntpb_core **core)
{
	char what[32];
	int copy;

	*core = NULL;
	snprintf(what, sizeof(what), "descriptor %d", fd);
	copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (copy < 0)
		return ntpb_fail(errno, "cannot use %s: %s", what, strerror(errno));
	return make_handle(copy, what, core);
}

/* Adopts the descriptors that the variable lists, all or none, and gives their number. */
static int inherit(const char *variable, struct ntpb_core **cores, int max)
{
	const char *text = secure_getenv(variable), *rest = text;
	int count = 0, err = 0;

	for (int i = 0; i < max; i++)
		cores[i] = NULL;
	if (!text || !*text)
		return ntpb_fail(ENOENT, "no core is claimed; run this inside \"%s\"",
				 "neuron-tpb claim CORE");

	while (*rest && !err) {
		char *end;
		long fd = strtol(rest, &end, 10);

		if (end == rest || (*end && *end != ' ') || count == max || fd < 0 || fd > INT_MAX)
			err = ntpb_fail(EINVAL, "%s=%.64s is not a descriptor's number", variable,
					text);
		else
			err = ntpb_adopt((int)fd, &cores[count++]);
		rest = end;
	}
	if (err == -EBADF || err == -ENOTTY)
		ntpb_error_append("; %s names it, but a parent such as sudo has closed it",
				  variable);
	for (int i = 0; err && i < count; i++) {
		ntpb_close(cores[i]);
		cores[i] = NULL;
	}
	return err ?: count;
}

int ntpb_inherit(struct ntpb_core **core)
{
	int result = inherit(NTPB_FD_VARIABLE, core, 1);

	return result < 0 ? result : 0;
}

int ntpb_inherit_all(struct ntpb_core *cores[NTPB_MAX_CORES])
{
	return inherit(NTPB_FDS_VARIABLE, cores, NTPB_MAX_CORES);
}
