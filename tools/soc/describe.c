// SPDX-License-Identifier: MIT
/* A path in words. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "soc.h"

static const struct {
	const char *name, *phrase;
	bool numbered;
} targets[] = {
	[SOC_NOTHING] = { "nothing", "no known block" },
	[SOC_Q7_IRAM] = { "q7_iram", "this Q7's own IRAM in TPB", true },
	[SOC_Q7_DRAM] = { "q7_dram", "this Q7's own DRAM in TPB", true },
	[SOC_REGISTERS] = { "registers", "POOL's registers in TPB", true },
	[SOC_SBUF] = { "sbuf", "SBUF of TPB", true },
	[SOC_SBUF_PADDING] = { "sbuf_padding", "the padding behind the 32 MiB of SBUF of TPB",
			       true },
	[SOC_PSUM] = { "psum", "PSUM of TPB", true },
	[SOC_EVT_SEM] = { "evt_sem", "EVT_SEM of TPB", true },
	[SOC_ENGINES] = { "engines", "the engine blocks of TPB", true },
	[SOC_HBM] = { "hbm", "HBM stack", true },
	[SOC_FIRMWARE_HBM] = { "firmware_hbm", "the management firmware's part of HBM stack",
			       true },
	[SOC_APB] = { "apb", "the control registers of die", true },
	[SOC_HOST] = { "host", "host memory" },
	[SOC_OTHER_CHIP] = { "other_chip", "another chip" },
	[SOC_MANAGEMENT] = { "management", "the management plane" },
};

const char *soc_target_name(enum soc_target target)
{
	return targets[target].name;
}

const char *soc_wall_name(enum soc_wall wall)
{
	static const char *const names[] = {
		[SOC_LANDS] = "none",
		[SOC_WALL_MPU] = "mpu",
		[SOC_WALL_NO_WINDOW] = "no_window",
		[SOC_WALL_USER_REMAPPER] = "user_remapper",
		[SOC_WALL_AMZN_REMAPPER] = "amzn_remapper",
		[SOC_WALL_NO_BUS_PATH] = "no_bus_path",
		[SOC_WALL_NO_TARGET] = "no_target",
	};

	return names[wall];
}

static const char *const access_names[] = { "read", "write", "fetch" };

static __attribute__((format(printf, 4, 5))) bool say(struct soc_step *step, const char *stage,
						      bool passed, const char *format, ...)
{
	va_list args;

	step->stage = stage;
	step->passed = passed;
	va_start(args, format);
	vsnprintf(step->text, sizeof(step->text), format, args);
	va_end(args);
	return passed;
}

struct words {
	char text[96];
};

static struct words place_words(const struct soc_place *place)
{
	const char *phrase = targets[place->target].phrase;
	struct words words;

	if (targets[place->target].numbered)
		snprintf(words.text, sizeof(words.text), "%s %u, offset 0x%" PRIx64, phrase,
			 place->unit, place->offset);
	else
		snprintf(words.text, sizeof(words.text), "%s", phrase);
	return words;
}

static bool say_mpu(const struct soc_core *core, const struct soc_path *path, struct soc_step *step)
{
	bool passed = path->wall != SOC_WALL_MPU;

	if (!core->stock_firmware)
		return say(step, "mpu", true, "this program leaves the MPU open, as after a reset");
	return say(step, "mpu", passed, "stock firmware's MPU %s a %s at 0x%08" PRIx32,
		   passed ? "grants" : "faults", access_names[path->access], path->pointer);
}

static bool say_window(const struct soc_core *core, const struct soc_path *path,
		       struct soc_step *step)
{
	const char *name = "window";
	int index = path->window;

	if (index < 0)
		return say(step, "window", false, "no valid window for Q7 %u covers 0x%08" PRIx32,
			   path->q7, path->pointer);
	if (core->arch == SOC_SUNDA) {
		name = index < SOC_SUNDA_TPB_WINDOW ? "mem_window" : "tpb_window";
		index %= SOC_SUNDA_TPB_WINDOW;
	}
	return say(step, "window", true, "%s %d turns it into SoC address 0x%" PRIx64, name, index,
		   path->soc);
}

static bool say_user_remapper(const struct soc_path *path, struct soc_step *step)
{
	const char *stage = "user_remapper";

	if (path->wall == SOC_WALL_USER_REMAPPER)
		return say(step, stage, false, "the fence denies a %s of %s",
			   access_names[path->access], place_words(&path->place).text);
	if (path->guard_entry < 0)
		return say(step, stage, true,
			   "the fence is down: the user remapper passes on a miss");
	if (path->remapped != path->soc)
		return say(step, stage, true, "the user remapper redirects it to 0x%" PRIx64,
			   path->remapped);
	return say(step, stage, true, "the fence allows this address");
}

static bool say_amzn_remapper(const struct soc_path *path, struct soc_step *step)
{
	bool passed = path->wall != SOC_WALL_AMZN_REMAPPER;

	return say(step, "amzn_remapper", passed, "the amzn remapper denies on a miss, and %s",
		   passed ? "is assumed to allow this" : "keeps the management plane closed");
}

static void say_target(const struct soc_core *core, const struct soc_path *path,
		       struct soc_step *step)
{
	const struct soc_place *place = &path->place;
	bool unusable = place->target == SOC_SBUF &&
			place->offset % SOC_SBUF_PITCH >= soc_sbuf_usable(core->arch);

	if (path->wall == SOC_WALL_NO_BUS_PATH && !path->on_fabric)
		say(step, "target", false, "a %s is assumed to fault in %s",
		    access_names[path->access], place_words(place).text);
	else if (path->wall == SOC_WALL_NO_BUS_PATH)
		say(step, "target", false, "a Q7 has no bus path to %s", place_words(place).text);
	else if (path->wall == SOC_WALL_NO_TARGET)
		say(step, "target", false, "nothing answers: the address is in %s",
		    place_words(place).text);
	else
		say(step, "target", true, "it lands in %s%s", place_words(place).text,
		    unusable ? ", past the usable bytes of its partition" : "");
}

size_t soc_describe(const struct soc_core *core, const struct soc_path *path,
		    struct soc_step steps[SOC_MAX_STEPS])
{
	size_t n = 0;

	if (path->from_pointer) {
		bool local = !path->on_fabric && path->wall != SOC_WALL_NO_WINDOW;

		if (!say_mpu(core, path, &steps[n++]) ||
		    (!local && !say_window(core, path, &steps[n++])))
			return n;
	}
	if (path->on_fabric &&
	    (!say_user_remapper(path, &steps[n++]) || !say_amzn_remapper(path, &steps[n++])))
		return n;
	say_target(core, path, &steps[n++]);
	return n;
}
