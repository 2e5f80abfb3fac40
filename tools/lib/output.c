// SPDX-License-Identifier: MIT
/* What a module's kernels print, handed to the caller in whole lines. */
#include <stdio.h>

#include "lines.h"
#include "module.h"

static void hand_over(struct ntpb_module *module, unsigned int q7, char *text, size_t length)
{
	text[length] = '\0';
	module->output(module->context, q7, text, length);
}

static void finish_line(struct ntpb_module *module, unsigned int q7)
{
	struct ntpb_line *line = &module->lines[q7];

	if (line->length)
		hand_over(module, q7, line->text, line->length);
	line->length = 0;
}

static void split(struct ntpb_module *module, unsigned int q7, const char *text, const char *end)
{
	struct ntpb_line *line = &module->lines[q7];

	while (ntpb_line_fill(line->text, &line->length, LINE_SIZE, &text, end)) {
		hand_over(module, q7, line->text, line->length);
		line->length = 0;
	}
}

int ntpb_output_take(struct ntpb_module *module, unsigned int q7, struct ntpb_q7_status *status)
{
	struct ntpb_line *line = &module->lines[q7];
	char text[LINE_SIZE]; /* holds all that a Q7 keeps */
	int count;

	if (!module->output)
		return ntpb_q7_get_status(module->core, q7, status);
	count = ntpb_q7_read(module->core, q7, text, sizeof(text), status);
	if (count < 0)
		return count;
	split(module, q7, text, text + count);
	if (status->dropped > line->dropped) {
		finish_line(module, q7);
		hand_over(module, q7, text,
			  sprintf(text, "[%u bytes of output were lost]",
				  status->dropped - line->dropped));
		line->dropped = status->dropped;
	}
	return count;
}

void ntpb_output_finish(struct ntpb_module *module)
{
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S && module->output; q7++)
		finish_line(module, q7);
}

int ntpb_module_on_output(struct ntpb_module *module, ntpb_output_fn output, void *context)
{
	int err;

	pthread_mutex_lock(&module->lock);
	ntpb_output_finish(module);
	module->output = output;
	module->context = context;
	module->visit_due = true;
	err = module->live ? ntpb_q7_listen(module->core, output ? ALL_Q7S : 0) : 0;
	pthread_mutex_unlock(&module->lock);
	return err;
}
