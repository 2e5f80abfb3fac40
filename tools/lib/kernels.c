// SPDX-License-Identifier: MIT
/* A module's table of kernels, and the types of their parameters. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

static int refuse_table(const struct ntpb_core *core)
{
	return ntpb_fail(ENOEXEC, "%s: the module's table of kernels is corrupt", core->name);
}

static int read_dram(struct ntpb_core *core, uint32_t address, void *data, uint32_t size)
{
	int err = ntpb_mem_read(core, NEURON_TPB_ENGINE_POOL, 0, address - NTPB_FW_DRAM, data,
				size);

	return err == -EINVAL ? refuse_table(core) : err;
}

static bool is_type(uint8_t type)
{
	unsigned int size = NTPB_FW_SIZE(type);

	return NTPB_FW_KIND(type) == NTPB_FW_BUFFER ? size == 16 : size && size <= 8;
}

/* @texts is a copy of what lies at @module->texts, with a NUL after it. */
static int parse(struct ntpb_core *core, const struct ntpb_fw_module *module, const char *texts,
		 const struct ntpb_fw_kernel *entry, struct ntpb_kernel *kernel)
{
	if (entry->text < module->texts || entry->text >= module->end)
		return refuse_table(core);
	for (; kernel->count < NTPB_FW_PARAMETERS && entry->types[kernel->count]; kernel->count++)
		if (!is_type(entry->types[kernel->count]))
			return refuse_table(core);
	memcpy(kernel->types, entry->types, sizeof(kernel->types));
	texts += entry->text - module->texts;
	kernel->text = strdup(texts);
	kernel->name = strndup(texts, strcspn(texts, "("));
	return kernel->text && kernel->name ? 0 : ntpb_no_memory(core);
}

static int by_name(const void *left, const void *right)
{
	const struct ntpb_kernel *a = left, *b = right;

	/* Each launch searches, and the first letter settles most steps. */
	return (uint8_t)*a->name - (uint8_t)*b->name ?: strcmp(a->name, b->name);
}

static int parse_all(struct ntpb_core *core, const struct ntpb_fw_module *module,
		     const struct ntpb_fw_kernel *entries, struct ntpb_kernels *kernels)
{
	uint32_t size = module->texts - module->kernels;
	unsigned int count = size / sizeof(*entries);
	int err = 0;

	if (!count)
		return refuse_table(core);
	kernels->list = calloc(count, sizeof(*kernels->list));
	if (!kernels->list)
		return ntpb_no_memory(core);
	kernels->count = count;
	for (unsigned int i = 0; i < count && !err; i++) {
		kernels->list[i].index = i;
		err = parse(core, module, (const char *)entries + size, &entries[i],
			    &kernels->list[i]);
	}
	if (!err)
		qsort(kernels->list, count, sizeof(*kernels->list), by_name);
	return err;
}

/* From the Q7 and not from the file, which the user of a set need not be able to read */
int ntpb_kernels_read(struct ntpb_core *core, struct ntpb_kernels *kernels)
{
	struct ntpb_fw_control control;
	struct ntpb_fw_module module;
	int err = ntpb_q7_control(core, 0, &control);
	void *table;

	if (err < 0)
		return err;
	if (!err || !control.module)
		return ntpb_fail(ENODATA, "%s: the Q7s hold no module; load one", core->name);
	err = read_dram(core, control.module, &module, sizeof(module));
	if (err)
		return err;
	if (module.kernels > module.texts || module.texts > module.end ||
	    module.end - module.kernels > core->info.part_size[NEURON_TPB_PART_Q7_DRAM])
		return refuse_table(core);

	table = calloc(1, module.end - module.kernels + 1);
	if (!table)
		return ntpb_no_memory(core);
	err = read_dram(core, module.kernels, table, module.end - module.kernels) ?:
		      parse_all(core, &module, table, kernels);
	free(table);
	return err ?: (int)(control.module - NTPB_FW_DRAM + offsetof(typeof(module), activity));
}

void ntpb_kernels_free(struct ntpb_kernels *kernels)
{
	for (unsigned int i = 0; i < kernels->count; i++) {
		free(kernels->list[i].name);
		free(kernels->list[i].text);
	}
	free(kernels->list);
	*kernels = (struct ntpb_kernels){ 0 };
}

const struct ntpb_kernel *ntpb_kernel_find(const struct ntpb_module *module, const char *name)
{
	const struct ntpb_kernels *kernels = &module->kernels;
	const struct ntpb_kernel key = { .name = (char *)(name ?: "") };
	const struct ntpb_kernel *kernel = bsearch(&key, kernels->list, kernels->count, sizeof(key),
						   by_name);

	if (kernel)
		return kernel;
	ntpb_fail(ENOENT, "%s: the module has no kernel \"%.128s\"; it has", module->core->name,
		  key.name);
	for (unsigned int i = 0; i < kernels->count; i++)
		ntpb_error_append("%s %s", i ? "," : "", kernels->list[i].name);
	return NULL;
}

const char *ntpb_module_kernel(const struct ntpb_module *module, unsigned int index)
{
	return index < module->kernels.count ? module->kernels.list[index].text : NULL;
}

int ntpb_refuse_argument(const struct ntpb_module *module, const struct ntpb_kernel *kernel,
			 unsigned int index, const char *format, ...)
{
	struct neuron_tpb_why why;
	char problem[256];
	va_list args;

	va_start(args, format);
	vsnprintf(problem, sizeof(problem), format, args);
	va_end(args);
	ntpb_refuse(EINVAL, NEURON_TPB_WHY_VALUE, "%s: argument %u of %.512s %s",
		    module->core->name, index + 1, kernel->text, problem);
	why = *ntpb_error_why();
	why.item = index;
	ntpb_error_set_why(&why);
	return -EINVAL;
}

static bool is_negative(const struct ntpb_argument *argument)
{
	return argument->kind == NTPB_ARGUMENT_INT && (int64_t)argument->value < 0;
}

static bool integer_fits(const struct ntpb_argument *argument, uint8_t type)
{
	uint64_t most = UINT64_MAX >> (64 - 8 * NTPB_FW_SIZE(type));

	if (NTPB_FW_KIND(type) == NTPB_FW_SIGNED)
		return (is_negative(argument) ? ~argument->value : argument->value) <= most / 2;
	return !is_negative(argument) &&
	       argument->value <= (NTPB_FW_KIND(type) == NTPB_FW_BOOL ? 1 : most);
}

static double real_of(const struct ntpb_argument *argument)
{
	if (argument->kind == NTPB_ARGUMENT_FLOAT)
		return argument->real;
	return is_negative(argument) ? (double)(int64_t)argument->value : (double)argument->value;
}

/* Gives false if it is too large for a float. */
static bool encode_real(double real, uint8_t type, uint64_t *bits)
{
	float single = (float)real;

	*bits = 0;
	if (NTPB_FW_SIZE(type) == sizeof(real)) {
		memcpy(bits, &real, sizeof(real));
		return true;
	}
	memcpy(bits, &single, sizeof(single));
	return isfinite(single) || !isfinite(real);
}

int ntpb_kernel_convert(const struct ntpb_module *module, const struct ntpb_kernel *kernel,
			unsigned int index, const struct ntpb_argument *argument, uint64_t *bits)
{
	bool is_integer = argument->kind == NTPB_ARGUMENT_INT ||
			  argument->kind == NTPB_ARGUMENT_UINT;
	uint8_t type = kernel->types[index];

	if (NTPB_FW_KIND(type) == NTPB_FW_FLOAT) {
		if (!is_integer && argument->kind != NTPB_ARGUMENT_FLOAT)
			return ntpb_refuse_argument(module, kernel, index, "must be a number");
		if (!encode_real(real_of(argument), type, bits))
			return ntpb_refuse_argument(module, kernel, index, "cannot hold %g",
						    argument->real);
		return 0;
	}
	if (!is_integer)
		return ntpb_refuse_argument(module, kernel, index, "must be an integer");
	if (!integer_fits(argument, type))
		return ntpb_refuse_argument(module, kernel, index, "cannot hold %s%ju",
					    is_negative(argument) ? "-" : "",
					    (uintmax_t)(is_negative(argument) ? -argument->value :
										argument->value));
	*bits = argument->value;
	return 0;
}
