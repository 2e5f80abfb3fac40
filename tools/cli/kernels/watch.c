// SPDX-License-Identifier: GPL-2.0-only
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/output.h"
#include "base/report.h"
#include "core/core.h"
#include "kernels/console.h"
#include "kernels/kernel.h"
#include "kernels/watch.h"

/* The others may be waiting for a Q7 that has failed. They get this long, if they keep printing. */
#define QUIET_GRACE_NS (3 * NTPB_SECOND)
#define GRACE_NS       (30 * NTPB_SECOND)
/* A Q7 with no access to the semaphores ends without signalling it. */
#define LOOK_NS	      (250 * NTPB_MILLISECOND)
#define PULSE_SECONDS 1
#define SLOW_START_NS (10 * NTPB_SECOND)

struct watch {
	struct ntpb_core *core;
	const struct ntpb_blob *elf;
	uint32_t running, unstarted;
	struct console consoles[NEURON_TPB_Q7S];
	uint32_t dropped[NEURON_TPB_Q7S];
	uint64_t news_ns; /* of the latest output or end */
	uint64_t failure_ns; /* of the first, or 0 */
	bool lost;
	struct ntpb_module *module; /* or NULL */
	int outcome; /* of its launch: -ETIMEDOUT so far, 0, or another error */
};

/* As in "q7:1, q7:5" */
static char *list_q7s(uint32_t q7_mask)
{
	char *list = allocate(NEURON_TPB_Q7S, sizeof(", q7:0")), *end = list;

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		if (q7_mask & BIT(q7))
			end += sprintf(end, "%sq7:%u", end == list ? "" : ", ", q7);
	return list;
}

/* Another process of the claim may reset the core, and most calls wait for that without a limit. */
static int await_reset(const struct watch *watch, uint64_t timeout_ns)
{
	return ntpb_sem_wait(watch->core, 0, 0, timeout_ns, NULL);
}

/* While standard output holds us up, a timer tells the Q7s that they still have a reader. */
static struct watch *pulsed;
static volatile sig_atomic_t progressed;

static void pulse(int signal_number)
{
	int saved = errno;

	(void)signal_number;
	if (!progressed && !await_reset(pulsed, 0))
		ntpb_q7_listen(pulsed->core, pulsed->running);
	progressed = false;
	errno = saved;
}

static timer_t start_pulse(struct watch *watch)
{
	struct sigaction action = { .sa_handler = pulse, .sa_flags = SA_RESTART };
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN };
	struct itimerspec period = { { PULSE_SECONDS, 0 }, { PULSE_SECONDS, 0 } };
	timer_t timer;

	pulsed = watch;
	if (sigaction(SIGRTMIN, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer) ||
	    timer_settime(timer, 0, &period, NULL))
		die_errno("cannot start a timer");
	return timer;
}

static void flush_lines(void)
{
	if (!fflush(stdout) && !ferror(stdout))
		return;
	if (errno == EPIPE && !interrupted)
		interrupted = SIGPIPE;
	if (!interrupted)
		flush_output(stdout);
}

/* The file may have been a pipe, or be rebuilt by now. */
static int open_copy(const struct ntpb_blob *elf)
{
	int fd = memfd_create("kernel", MFD_CLOEXEC);

	if (fd < 0 || write(fd, elf->data, elf->size) != (ssize_t)elf->size)
		die_errno("cannot copy the ELF file");
	return fd;
}

static void report_failure(struct watch *watch, unsigned int q7, struct kernel_state *state)
{
	if (!watch->failure_ns)
		watch->failure_ns = monotonic_ns();
	if (state->status.state == NTPB_Q7_FOREIGN) {
		note("q7:%u has written over its control block, or the core was reset", q7);
		return;
	}
	if (watch->elf->data && state->status.state == NTPB_Q7_FAULTED)
		trace_fault(watch->core, q7, &state->status, open_copy(watch->elf), &state->trace);
	else
		locate_fault(watch->core, q7, NULL, state);
	note("q7:%u %s", q7, describe_kernel(state));
	for (unsigned int i = 1; i < state->trace.count; i++)
		note("q7:%u   called from %s", q7, describe_frame(&state->trace.frames[i]));
	if (state->trace.cut)
		note("q7:%u   and so on", q7);
}

/* Gives whether it had news. */
static bool visit(struct watch *watch, unsigned int q7)
{
	static char text[1 << 16];
	struct kernel_state state = {};
	const struct ntpb_q7_status *status = &state.status;
	int count = ntpb_q7_read(watch->core, q7, text, sizeof(text), &state.status);

	if (count == -EINTR)
		return false;
	if (count == -EBADMSG)
		state.status.state = NTPB_Q7_FOREIGN;
	else
		console_write(&watch->consoles[q7], text, check(count));
	if (status->state != NTPB_Q7_FOREIGN && status->dropped != watch->dropped[q7]) {
		note("q7:%u lost %u bytes of output", q7, status->dropped - watch->dropped[q7]);
		watch->dropped[q7] = status->dropped;
		watch->lost = true;
	}
	if (status->state != NTPB_Q7_NOT_STARTED)
		watch->unstarted &= ~BIT(q7);
	if (status->state <= NTPB_Q7_RUNNING || count == sizeof(text))
		return count > 0;

	console_finish(&watch->consoles[q7]);
	watch->running &= ~BIT(q7);
	if (status->state != NTPB_Q7_EXITED || status->exit_code) {
		flush_lines();
		report_failure(watch, q7, &state);
	}
	return true;
}

static bool visit_all(struct watch *watch)
{
	bool news = false;

	/* This comes first, so that the visits find all that the kernel has printed. */
	if (watch->module)
		watch->outcome = ntpb_launch_wait(watch->module, 0, 0);
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		if (watch->running & BIT(q7))
			news |= visit(watch, q7);
	if (watch->module && watch->outcome != -ETIMEDOUT && watch->outcome != -EINTR)
		watch->running = 0;
	flush_lines();
	progressed = true;
	if (news)
		watch->news_ns = monotonic_ns();
	return news;
}

static bool grace_is_over(const struct watch *watch, uint64_t now_ns)
{
	return watch->failure_ns && (now_ns - watch->news_ns >= QUIET_GRACE_NS ||
				     now_ns - watch->failure_ns >= GRACE_NS);
}

/* Leaves at once at the time-out: the clean-up at exit would wait for the reset too. */
static bool core_can_be_visited(const struct watch *watch, uint64_t left_ns)
{
	int result = await_reset(watch, left_ns);

	if (result == -ETIMEDOUT) {
		note("timed out: the core is being reset");
		_exit(EXIT_TIMEOUT);
	}
	return result != -EINTR;
}

static void follow(struct watch *watch, uint64_t timeout_ns)
{
	uint64_t start_ns = monotonic_ns();
	uint32_t doorbell = 0;

	for (;;) {
		/* The clock is read first, so that the Q7s get a last visit after any delay. */
		uint64_t now_ns = monotonic_ns(), spent_ns = now_ns - start_ns;
		bool news = core_can_be_visited(watch, timeout_ns - MIN(spent_ns, timeout_ns)) &&
			    visit_all(watch);
		int result;

		if (!watch->running || interrupted || spent_ns >= timeout_ns ||
		    grace_is_over(watch, MAX(now_ns, watch->news_ns)))
			return;
		if (watch->unstarted && spent_ns >= SLOW_START_NS) {
			note("%s did not start so far; 'neuron-tpb doctor' tests whether Q7s do",
			     list_q7s(watch->unstarted));
			watch->unstarted = 0;
		}
		if (news)
			continue;
		result = ntpb_q7_wait(watch->core, &doorbell, MIN(LOOK_NS, timeout_ns - spent_ns));
		if (result != -ETIMEDOUT && result != -EINTR)
			check(result);
	}
}

static void print_output(struct watch *watch, uint64_t timeout_ns)
{
	static char buffer[1 << 16];
	timer_t timer = start_pulse(watch);

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	signal(SIGPIPE, SIG_IGN);
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		watch->consoles[q7].q7 = q7;
	follow(watch, timeout_ns);
	timer_delete(timer);
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		console_finish(&watch->consoles[q7]);
	flush_lines();
}

int watch_kernel(struct ntpb_core *core, const struct ntpb_blob *elf, uint32_t q7_mask,
		 uint64_t timeout_ns, uint32_t *running)
{
	struct watch watch = { core, elf, .running = q7_mask, .unstarted = q7_mask };

	print_output(&watch, timeout_ns);
	*running = watch.running;
	if (watch.running && !interrupted)
		note("%s: %s did not end", watch.failure_ns ? "gave up" : "timed out",
		     list_q7s(watch.running));
	if (watch.failure_ns || watch.lost)
		return EXIT_FAILURE;
	return watch.running ? EXIT_TIMEOUT : EXIT_SUCCESS;
}

int watch_launch(struct ntpb_core *core, struct ntpb_module *module, const struct ntpb_blob *elf,
		 uint64_t timeout_ns, bool *ended)
{
	struct watch watch = { core, elf, .running = ALL_Q7S, .module = module };
	struct ntpb_q7_status status;
	int err;

	/* Losses during earlier launches are not this one's. */
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		if (!ntpb_q7_get_status(core, q7, &status))
			watch.dropped[q7] = status.dropped;
	print_output(&watch, timeout_ns);

	/* A wait that is more than a look also says what each Q7 is doing. */
	err = ntpb_launch_wait(module, 0, 1);
	*ended = !err;
	if (err && !interrupted) {
		char *message = format("%s", ntpb_error());
		char *advice = strstr(message, "; reset the module");

		/* The next launch does that by itself. */
		note("%.*s", (int)(advice ? (size_t)(advice - message) : strlen(message)), message);
		free(message);
	}
	if (err)
		return exit_status_of(-err);
	/* It may have ended only just now. */
	if (watch.running && !interrupted)
		print_output(&watch, 0);
	return watch.lost ? EXIT_FAILURE : EXIT_SUCCESS;
}
