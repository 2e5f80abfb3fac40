// SPDX-License-Identifier: GPL-2.0-only
/* The measured core, other programs, and inputs from the seed. */
#include <fcntl.h>
#include <linux/mman.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "bench.h"

#define PAGE	  (4 * KIB)
#define HUGE_PAGE (2 * MIB)

struct ntpb_core *core;
int core_fd;

int must(int result)
{
	if (result < 0)
		errx(1, "%s", ntpb_error());
	return result;
}

void claim(void)
{
	must(ntpb_open(NODE, 0, &core));
	core_fd = ntpb_fd(core);
}

static const char *attribute(const char *directory, const char *name)
{
	static char text[64];
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/class/neuron_tpb/" NODE "/%s/%s", directory, name);
	file = fopen(path, "re");
	if (!file || !fgets(text, sizeof(text), file))
		err(1, "%s", path);
	fclose(file);
	return text;
}

void await_ready(void)
{
	while (strcmp(attribute(".", "state"), "ready\n"))
		usleep(1000);
}

void unclaim(void)
{
	ntpb_close(core);
	await_ready();
}

void pass_claim_on(bool on)
{
	char number[16];

	snprintf(number, sizeof(number), "%d", core_fd);
	if (fcntl(core_fd, F_SETFD, on ? 0 : FD_CLOEXEC) ||
	    (on ? setenv(NTPB_FD_VARIABLE, number, 1) : unsetenv(NTPB_FD_VARIABLE)))
		err(1, NTPB_FD_VARIABLE);
}

uint64_t counter(const char *name)
{
	return strtoull(attribute("counters", name), NULL, 10);
}

void run(const char *const *argv)
{
	posix_spawn_file_actions_t actions;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	errno = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		err(1, "%s", argv[0]);
	if (status)
		errx(1, "%s failed", argv[0]);
	posix_spawn_file_actions_destroy(&actions);
}

uint32_t draw(uint32_t limit)
{
	return random() % limit;
}

void draw_bytes(void *data, size_t size)
{
	for (uint8_t *byte = data; size--; byte++)
		*byte = random();
}

/* Pages that are touched in order would lie side by side, as on no host that has run for long. */
static void touch_in_any_order(char *memory, size_t pages)
{
	uint32_t *order = calloc(pages, sizeof(*order));

	if (!order)
		err(1, "host memory");
	for (size_t i = 0; i < pages; i++) {
		size_t other = draw(i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (size_t i = 0; i < pages; i++)
		*(uint32_t *)(memory + (size_t)order[i] * PAGE) = 1 + random();
	free(order);
}

void *host_memory(size_t size, bool huge)
{
	size_t whole = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
	/* The kernel aligns a mapping of whole huge pages. */
	char *memory = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			    0);

	if (memory == MAP_FAILED || madvise(memory, whole, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE))
		err(1, "host memory");
	touch_in_any_order(memory, whole / PAGE);
	if (huge && madvise(memory, whole, MADV_COLLAPSE))
		err(1, "huge pages");
	return memory;
}
