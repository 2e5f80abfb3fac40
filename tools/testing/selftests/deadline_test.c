// SPDX-License-Identifier: GPL-2.0-only
/* A time-out ends its wait, however often the call is restarted and whatever it waits behind. */
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "lib/fixture.h"

#define TIMEOUT (300 * MSEC)

CORE_FIXTURE(deadline, core_claim);
ON_CAYMAN(deadline);

static const unsigned long timed_calls[] = {
	NEURON_TPB_SEM_WAIT,
	NEURON_TPB_RING_ADVANCE,
	NEURON_TPB_STATUS,
};

union timed_arg {
	struct neuron_tpb_hdr hdr;
	struct neuron_tpb_sem_wait sem;
	struct neuron_tpb_ring_advance ring;
	struct neuron_tpb_status status;
};

/* For something that never comes, once SP spins */
static void ask(union timed_arg *arg, unsigned long request)
{
	memset(arg, 0, sizeof(*arg));
	arg->hdr.size = sizeof(*arg);
	if (request == NEURON_TPB_SEM_WAIT) {
		arg->sem.value = 1;
		arg->sem.timeout_ns = TIMEOUT;
	} else if (request == NEURON_TPB_RING_ADVANCE) {
		arg->ring.timeout_ns = TIMEOUT;
	} else {
		arg->status.engine = SP;
		arg->status.timeout_ns = TIMEOUT;
	}
}

/* Whether the call waits its time, gives ETIMEDOUT and changes nothing behind the header */
static bool times_out(const struct core *core, unsigned long request, union timed_arg *arg)
{
	const size_t header = sizeof(arg->hdr);
	union timed_arg before = *arg;
	u64 start = now_ns();

	return ioctl(core->fd, request, arg) && errno == ETIMEDOUT && now_ns() - start >= TIMEOUT &&
	       !memcmp((u8 *)arg + header, (u8 *)&before + header, sizeof(*arg) - header);
}

/* Each interrupts the child's call without a handler, so that the kernel restarts it. */
typedef void restarter(pid_t child);

static void await_stop_or_exit(pid_t child)
{
	siginfo_t info;

	MUST(!waitid(P_PID, child, &info, WSTOPPED | WEXITED | WNOWAIT));
}

static void stop_and_continue(pid_t child)
{
	kill(child, SIGSTOP);
	await_stop_or_exit(child);
	kill(child, SIGCONT);
}

static void attach_and_detach(pid_t child)
{
	if (ptrace(PTRACE_SEIZE, child, 0, 0))
		return;
	ptrace(PTRACE_INTERRUPT, child, 0, 0);
	await_stop_or_exit(child);
	ptrace(PTRACE_DETACH, child, 0, 0);
}

static const char *freezer;

static void freeze_and_thaw(pid_t child)
{
	write_text(format("%s/cgroup.procs", freezer), format("%d", child));
	MUST(!write_text(format("%s/cgroup.freeze", freezer), "1"));
	MUST(!write_text(format("%s/cgroup.freeze", freezer), "0"));
}

static bool has_exited_after(restarter *restart, pid_t child)
{
	siginfo_t info = {};

	restart(child);
	return !waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) &&
	       info.si_code != CLD_TRAPPED && info.si_pid;
}

static pid_t start_waiter(const struct core *core, unsigned long request)
{
	pid_t child = fork();
	union timed_arg arg;

	if (child)
		return child;
	ask(&arg, request);
	_exit(!times_out(core, request, &arg));
}

static void keep_sp_running(const struct core *core)
{
	const struct standin_insn program[] = { SPIN };

	DO(bring_up_set(core, BIT(SP), stock_set(core->chip), 0));
	PUT_PROGRAM(core, SP, program);
	DO(start_program(core, SP));
}

TEST_F(deadline, holds_across_stops_a_debugger_and_the_freezer)
{
	restarter *const restarters[] = { stop_and_continue, attach_and_detach, freeze_and_thaw };

	freezer = make_cgroup();
	keep_sp_running(self->core);
	ring_open(self->core, 0);
	for (size_t i = 0; i < ARRAY_SIZE(timed_calls); i++) {
		pid_t child = start_waiter(self->core, timed_calls[i]);
		size_t turn = 0;

		ASSERT_TRUE(EVENTUALLY(has_exited_after(restarters[turn++ % ARRAY_SIZE(restarters)],
							child)));
		EXPECT_EQ(0, reap(child));
	}
}

TEST_F(deadline, starts_afresh_when_a_handler_has_ended_the_call)
{
	union timed_arg arg;

	ask(&arg, NEURON_TPB_SEM_WAIT);
	interrupt_every(TIMEOUT / 4);
	ASSERT_TRUE(EVENTUALLY(ioctl(self->core->fd, NEURON_TPB_SEM_WAIT, &arg) && errno == EINTR));
	interrupt_every(0);
	EXPECT_TRUE(times_out(self->core, NEURON_TPB_SEM_WAIT, &arg));
}

/* The restarted call finds a record and need not wait. The next has the same argument. */
TEST_F(deadline, does_not_pass_from_a_restarted_call_to_the_next)
{
	struct ring *ring = ring_open(self->core, 0);
	union timed_arg arg;
	pid_t child;

	ask(&arg, NEURON_TPB_RING_ADVANCE);
	child = fork();
	if (!child) {
		while (ioctl(self->core->fd, NEURON_TPB_RING_ADVANCE, &arg))
			MUST(errno == ETIMEDOUT);
		sleep_ns(TIMEOUT);
		arg.ring.tail = ring_unread(ring);
		_exit(!times_out(self->core, NEURON_TPB_RING_ADVANCE, &arg));
	}

	await_syscall(child, SYS_ioctl);
	kill(child, SIGSTOP);
	await_stop_or_exit(child);
	DO(sem_op(self->core, NEURON_TPB_SEM_INC, 0, 1));
	ASSERT_TRUE(EVENTUALLY(ring_unread(ring)));
	kill(child, SIGCONT);
	EXPECT_EQ(0, reap(child));
}

static void do_nothing(int number)
{
}

static void restart_every(u64 ns)
{
	const struct sigaction action = { .sa_handler = do_nothing, .sa_flags = SA_RESTART };

	interrupt_every(ns);
	MUST(!sigaction(SIGALRM, &action, NULL));
}

TEST_F(deadline, holds_behind_a_reset_that_hangs)
{
	union timed_arg arg;

	model_switch(self->device, "reset-hangs", true);
	start_reset(self->core);
	ask(&arg, NEURON_TPB_SEM_WAIT);
	EXPECT_TRUE(times_out(self->core, NEURON_TPB_SEM_WAIT, &arg));
	ask(&arg, NEURON_TPB_STATUS);
	EXPECT_TRUE(times_out(self->core, NEURON_TPB_STATUS, &arg));

	/* As at any other time, a handler ends the wait even if it asks for restarts. */
	restart_every(10 * MSEC);
	EXPECT_EQ(OUTCOME(EINTR, 0), await_sem(self->core, 0, 1));
	interrupt_every(0);
}

TEST_F(deadline, of_the_wait_for_a_busy_core_holds_under_a_timer)
{
	restart_every(50 * MSEC);
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR));
	EXPECT_EQ(EBUSY, errno);
	interrupt_every(0);
}

TEST_HARNESS_MAIN
