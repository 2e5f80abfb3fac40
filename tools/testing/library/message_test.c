// SPDX-License-Identifier: GPL-2.0-only
/* The message for each refusal, with a stand-in for ioctl() that gives whichever is asked for. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <neuron-tpb.h>
#include <sys/ioctl.h>

static struct neuron_tpb_why refusal;

int ioctl(int fd, unsigned long request, ...)
{
	struct neuron_tpb_hdr *hdr;
	va_list args;

	if (request == NEURON_TPB_GET_INFO)
		return 0;
	va_start(args, request);
	hdr = va_arg(args, struct neuron_tpb_hdr *);
	va_end(args);
	hdr->why = refusal;
	errno = EINVAL;
	return -1;
}

static const char *refuse(unsigned long request, unsigned int reason)
{
	struct neuron_tpb_bring_up zeros = { 0 };
	struct ntpb_core *core;

	refusal = (struct neuron_tpb_why){ .reason = reason, .engine = NEURON_TPB_NONE };
	if (ntpb_open("/dev/null", 0, &core) || ntpb_call(core, request, &zeros.hdr) != -EINVAL)
		abort();
	ntpb_close(core);
	return ntpb_error();
}

TEST(every_reason_has_its_own_words)
{
	char *messages[NEURON_TPB_REASONS];

	for (unsigned int reason = 0; reason < NEURON_TPB_REASONS; reason++) {
		messages[reason] = strdup(refuse(NEURON_TPB_HALT, reason));
		EXPECT_EQ(reason, ntpb_error_why()->reason);
		EXPECT_EQ(NULL, strstr(messages[reason], "(null)"));
		for (unsigned int other = 0; other < reason; other++)
			EXPECT_STRNE(messages[other], messages[reason]);
	}
}

TEST(every_call_is_named_with_every_reason)
{
	for (unsigned long request = NEURON_TPB_RESET; request <= NEURON_TPB_CSR_READ; request++) {
		for (unsigned int reason = 0; reason < NEURON_TPB_REASONS; reason++) {
			EXPECT_EQ(NULL, strstr(refuse(request, reason), "(null)"));
			EXPECT_EQ(NULL, strstr(ntpb_error(), "make the call"));
		}
	}
}

TEST(a_newer_driver_is_understood)
{
	EXPECT_STREQ("tpb0c0: cannot make the call: Invalid argument (rule 999 of a newer driver)",
		     refuse(NEURON_TPB_IOCTL(0xff), 999));
}

TEST_HARNESS_MAIN
