// SPDX-License-Identifier: GPL-2.0-only
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/report.h"
#include "core/core.h"
#include "sets/ucode.h"

#define API_LEVEL    3
#define LEVEL_EXPORT "nrtucode_get_api_level"
#define TABLE_EXPORT "nrtucode_get_hwdecode_table"

/* Besides 0, these results of the library are no error: it just has no such blob. */
#define NO_SUCH_CORE   1
#define NO_SUCH_FLAVOR 2
#define NOT_LINKED_IN  3

/* What the child leaves for its parent */
struct mailbox {
	enum {
		LOADING,
		ASKING,
		FINISHED
	} progress;
	size_t current; /* the request that it is asking for */
	struct {
		size_t size;
		char data[UCODE_MAX_SIZE];
	} answers[];
};

struct calls {
	int (*level)(void);
	int (*image)(unsigned int core, int region, int flavor, const void **data, size_t *size);
	int (*table)(unsigned int core, int kind, const void **data, size_t *size);
};

/* This way, a file that was named by mistake is not run. */
static void require_exports(const struct library *library)
{
	static const char *const names[] = { UCODE_IMAGE_EXPORT, TABLE_EXPORT, LEVEL_EXPORT };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!find_library_symbol(library, names[i]))
			die(EXIT_NOT_FOUND,
			    "%s has no %s; give " UCODE_LIBRARY ", which lies beside libnrt.so",
			    library->path, names[i]);
}

static _Noreturn void finish(struct mailbox *mailbox, int status)
{
	mailbox->progress = FINISHED;
	_exit(status);
}

static bool load_library(const char *path, struct calls *calls)
{
	/* Without a slash, dlopen() would search the system's directories. */
	void *handle = dlopen(strchr(path, '/') ? path : format("./%s", path), RTLD_NOW);
	int level;

	if (handle) {
		calls->level = dlsym(handle, LEVEL_EXPORT);
		calls->image = dlsym(handle, UCODE_IMAGE_EXPORT);
		calls->table = dlsym(handle, TABLE_EXPORT);
	}
	if (!calls->level || !calls->image || !calls->table) {
		note("cannot run %s on this machine: %s", path, dlerror() ?: "it lacks an export");
		return false;
	}
	level = calls->level();
	if (level != API_LEVEL)
		note("%s has API level %d, and only level %d is known, that of AWS's runtime 2.31",
		     path, level, API_LEVEL);
	return level == API_LEVEL;
}

static _Noreturn void serve(const char *path, const struct ucode_request *requests, size_t count,
			    struct mailbox *mailbox)
{
	struct calls calls = {};

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	/* Some variables change what the library answers. */
	clearenv();
	if (!load_library(path, &calls))
		finish(mailbox, EXIT_UNSUPPORTED);

	mailbox->progress = ASKING;
	for (size_t i = 0; i < count; i++) {
		const struct ucode_request *request = &requests[i];
		int kind = (int)request->kind, result;
		const void *data = NULL;
		size_t size = 0;

		mailbox->current = i;
		if (kind < UCODE_CAM)
			result = calls.image(request->core, kind, request->flavor, &data, &size);
		else
			result = calls.table(request->core, kind - UCODE_CAM, &data, &size);
		if (result == NO_SUCH_CORE || result == NO_SUCH_FLAVOR || result == NOT_LINKED_IN)
			continue;
		if (result) {
			note("%s gave error %d for %s", path, result, request->name);
			finish(mailbox, EXIT_FAILURE);
		}
		mailbox->answers[i].size = size;
		if (size && size <= UCODE_MAX_SIZE)
			memcpy(mailbox->answers[i].data, data, size);
	}
	finish(mailbox, EXIT_SUCCESS);
}

/* Gives false, having killed the child, if the time runs out. SIGCHLD must be blocked. */
static bool await_child(pid_t child, const sigset_t *child_signal, uint64_t timeout_ns, int *status)
{
	uint64_t start = monotonic_ns();

	while (!waitpid(child, status, WNOHANG)) {
		uint64_t spent = monotonic_ns() - start, left = timeout_ns - spent;

		if (spent >= timeout_ns) {
			kill(child, SIGKILL);
			waitpid(child, status, 0);
			return false;
		}
		sigtimedwait(child_signal, NULL,
			     &(struct timespec){ .tv_sec = (time_t)(left / NTPB_SECOND),
						 .tv_nsec = (long)(left % NTPB_SECOND) });
	}
	return true;
}

void ask_ucode_library(const struct library *library, struct ucode_request *requests, size_t count,
		       uint64_t timeout_ns)
{
	struct mailbox *mailbox = mmap(NULL, sizeof(*mailbox) + count * sizeof(*mailbox->answers),
				       PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	const char *activity = "it was being loaded";
	sigset_t child_signal;
	int status = 0;
	bool in_time;
	pid_t child;

	require_exports(library);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&child_signal);
	sigaddset(&child_signal, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_signal, NULL);
	child = mailbox == MAP_FAILED ? -1 : fork();
	if (child < 0)
		die_errno("cannot start a process for %s", library->path);
	if (!child)
		serve(library->path, requests, count, mailbox);

	in_time = await_child(child, &child_signal, timeout_ns, &status);
	if (mailbox->progress != LOADING && mailbox->current < count)
		activity = format("it was asked for %s", requests[mailbox->current].name);
	if (!in_time)
		die(EXIT_TIMEOUT, "%s hung while %s", library->path, activity);
	if (WIFSIGNALED(status))
		die(EXIT_FAILURE, "%s crashed while %s: %s", library->path, activity,
		    strsignal(WTERMSIG(status)));
	if (mailbox->progress != FINISHED)
		die(EXIT_FAILURE, "%s ended its process while %s", library->path, activity);
	if (WEXITSTATUS(status))
		exit(WEXITSTATUS(status));

	for (size_t i = 0; i < count; i++) {
		size_t size = mailbox->answers[i].size;

		requests[i].answer = (struct bytes){
			size <= UCODE_MAX_SIZE ? mailbox->answers[i].data : NULL, size
		};
	}
}
