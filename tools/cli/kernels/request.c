// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "base/interrupt.h"
#include "base/parse.h"
#include "base/report.h"
#include "core/core.h"
#include "kernels/choice.h"
#include "kernels/kernel.h"
#include "kernels/request.h"

/* Set while the Q7s of a claim that outlives us wait for us to read their output */
static struct ntpb_core *listened_core;

static void stop_listening(void)
{
	if (listened_core)
		ntpb_q7_listen(listened_core, 0);
}

static void check_start(int result)
{
	if (result == -EPERM)
		die(EXIT_DENIED, "%s" OR_A_SET, ntpb_error());
	check(result);
}

static struct ntpb_core *start_in_claim(struct request *request, const struct args *args)
{
	struct ntpb_core *core = get_core(args);
	int result;

	/*
	 * This kind of lock belongs to the process, and not to the file that the claim shares. It
	 * is on the first byte only, since ntpb_claim() locks the second.
	 */
	if (lockf(ntpb_fd(core), F_TLOCK, 1) && (errno == EAGAIN || errno == EACCES))
		die(EXIT_BUSY,
		    "another 'neuron-tpb run' or 'launch' is using this claim; wait for it");
	keep_windows(core, &request->windows);
	catch_interruptions();
	/* The driver checks everything else first, so a bad request costs no reset. */
	result = request->start(request, core);
	if (result == -EBUSY) {
		renew_core(core);
		result = interrupted ? 0 : request->start(request, core);
	}
	check_start(result);
	listened_core = core;
	atexit(stop_listening);
	return core;
}

/* A set may lack a generation, which shows only when it is loaded. */
static struct ntpb_core *start_on_free_core(struct request *request)
{
	struct choice choice = choose_for(request->path ? &request->elf : NULL, request->path);

	for (;;) {
		struct ntpb_core *core = claim_chosen(&choice);
		int result = request->start(request, core);

		if (result != -ENOENT && result != -EFBIG) {
			check_start(result);
			catch_interruptions();
			return core;
		}
		rule_out(&choice, ntpb_info(core)->arch, result);
		ntpb_close(core);
	}
}

void parse_request(const struct args *args, struct request *request)
{
	struct core_name core;

	request->q7_mask = number_option(args, "q7", ALL_Q7S, ALL_Q7S);
	if (!request->q7_mask)
		die(EXIT_USAGE, "--q7 is a mask: write 0x1 for Q7 0");
	request->set = option(args, "set");
	if (request->set ? !*request->set : !args->count)
		die(EXIT_USAGE, "give an ELF file from neuron-tpb-cc, or --set NAME");

	request->words = args->words;
	if (request->set)
		return;
	request->path = *request->words++;
	if (parse_core_name(request->path, &core) && access(request->path, F_OK))
		die(EXIT_USAGE, "to choose the core: neuron-tpb claim %s -- neuron-tpb %s ...",
		    request->path, args->command->name);
	request->elf = read_elf(request->path);
}

struct ntpb_core *start_request(const struct args *args, struct request *request)
{
	const char *claim = getenv(NTPB_FD_VARIABLE);

	request->in_claim = claim && *claim;
	return request->in_claim ? start_in_claim(request, args) : start_on_free_core(request);
}

void end_request(const struct request *request, struct ntpb_core *core, bool q7s_are_idle)
{
	if (request->in_claim && q7s_are_idle && !interrupted)
		restore_borrowed_windows(core, &request->windows);
	if (!interrupted)
		return;
	stop_listening();
	signal(interrupted, SIG_DFL);
	raise(interrupted);
	_exit(EXIT_SIGNAL + interrupted);
}
