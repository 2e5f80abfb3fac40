// SPDX-License-Identifier: GPL-2.0-only
#include "base/report.h"
#include "core/core.h"
#include "kernels/choice.h"

static int try_to_fit(const struct choice *choice, enum neuron_tpb_arch arch)
{
	struct ntpb_blob images[2] = {};
	int err = ntpb_elf_unpack(choice->elf, choice->path, arch, NEURON_TPB_PART_Q7_IRAM, images);

	free((void *)images[0].data);
	free((void *)images[1].data);
	return err;
}

struct choice choose_for(const struct ntpb_blob *elf, const char *path)
{
	struct choice choice = { .elf = elf, .path = path };

	for (unsigned int arch = NEURON_TPB_ARCH_SUNDA; arch <= NEURON_TPB_ARCH_MARIANA; arch++)
		if (!elf || !try_to_fit(&choice, arch))
			choice.archs |= BIT(arch);
	return choice;
}

void rule_out(struct choice *choice, enum neuron_tpb_arch arch, int error)
{
	choice->archs &= ~BIT(arch);
	if (!choice->error) {
		choice->error = error;
		choice->text = format("%s", ntpb_error());
	}
}

/* Tells why the file does not fit a generation that this machine has. */
static void check_fit(const struct choice *choice)
{
	struct ntpb_node *nodes;
	int count = list_nodes(&nodes);

	for (int i = 0; i < count; i++) {
		struct ntpb_core *core;

		if (ntpb_open(nodes[i].name, NTPB_OBSERVE, &core))
			continue;
		check(try_to_fit(choice, ntpb_info(core)->arch));
		ntpb_close(core);
	}
	free(nodes);
}

struct ntpb_core *claim_chosen(const struct choice *choice)
{
	uint32_t flags = choice->elf ? NTPB_PRIVILEGED : 0;
	struct ntpb_core *core;
	int result = choice->archs ? try_claim_free(1, choice->archs, flags, &core) : -ENXIO;

	if (!result)
		return core;
	if (result == -ENXIO && choice->error)
		die(exit_status_of(-choice->error), "%s", choice->text);
	if (result == -ENXIO && choice->elf)
		check_fit(choice);
	die(exit_status_of(-result), "%s%s", ntpb_error(),
	    ntpb_error_why()->reason == NEURON_TPB_WHY_PRIVILEGE ? OR_A_SET : "");
}
