// SPDX-License-Identifier: MIT
/* A path in words. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "reach.h"

static const struct {
	const char *name, *phrase;
	bool numbered;
} targets[] = {
	[REACH_NOTHING] = { "nothing", "no known block" },
	[REACH_Q7_IRAM] = { "q7_iram", "this Q7's own IRAM in TPB", true },
	[REACH_Q7_DRAM] = { "q7_dram", "this Q7's own DRAM in TPB", true },
	[REACH_REGISTERS] = { "registers", "POOL's registers in TPB", true },
	[REACH_SBUF] = { "sbuf", "SBUF of TPB", true },
	[REACH_SBUF_PADDING] = { "sbuf_padding", "the padding behind the 32 MiB of SBUF of TPB",
				 true },
	[REACH_PSUM] = { "psum", "PSUM of TPB", true },
	[REACH_EVT_SEM] = { "evt_sem", "EVT_SEM of TPB", true },
	[REACH_ENGINES] = { "engines", "the engine blocks of TPB", true },
	[REACH_HBM] = { "hbm", "HBM stack", true },
	[REACH_FIRMWARE_HBM] = { "firmware_hbm", "the management firmware's part of HBM stack",
				 true },
	[REACH_APB] = { "apb", "the control registers of die", true },
	[REACH_HOST] = { "host", "host memory" },
	[REACH_OTHER_CHIP] = { "other_chip", "another chip" },
	[REACH_MANAGEMENT] = { "management", "the management plane" },
};

const char *reach_target_name(enum reach_target target)
{
	return targets[target].name;
}

const char *reach_wall_name(enum reach_wall wall)
{
	static const char *const names[] = {
		[REACH_LANDS] = "none",
		[REACH_WALL_MPU] = "mpu",
		[REACH_WALL_NO_WINDOW] = "no_window",
		[REACH_WALL_USER_REMAPPER] = "user_remapper",
		[REACH_WALL_AMZN_REMAPPER] = "amzn_remapper",
		[REACH_WALL_NO_BUS_PATH] = "no_bus_path",
		[REACH_WALL_NO_TARGET] = "no_target",
	};

	return names[wall];
}

static const char *const access_names[] = { "read", "write", "fetch" };

static __attribute__((format(printf, 4, 5))) bool say(struct reach_step *step, const char *stage,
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

static struct words place_words(const struct reach_place *place)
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

static bool say_mpu(const struct reach_path *path, struct reach_step *step)
{
	bool passed = path->wall != REACH_WALL_MPU;

	return say(step, "mpu", passed, "the MPU %s a %s at 0x%08" PRIx32,
		   passed ? "grants" : "faults", access_names[path->access], path->pointer);
}

static bool say_window(const struct reach_core *core, const struct reach_path *path,
		       struct reach_step *step)
{
	const char *name = "window";
	int index = path->window;

	if (index < 0)
		return say(step, "window", false, "no valid window for Q7 %u covers 0x%08" PRIx32,
			   path->q7, path->pointer);
	if (core->arch == REACH_SUNDA) {
		name = index < REACH_SUNDA_TPB_WINDOW ? "mem_window" : "tpb_window";
		index %= REACH_SUNDA_TPB_WINDOW;
	}
	return say(step, "window", true, "%s %d turns it into SoC address 0x%" PRIx64, name, index,
		   path->soc);
}

static bool say_user_remapper(const struct reach_path *path, struct reach_step *step)
{
	const char *stage = "user_remapper";

	if (path->wall == REACH_WALL_USER_REMAPPER)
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

static bool say_amzn_remapper(const struct reach_path *path, struct reach_step *step)
{
	bool passed = path->wall != REACH_WALL_AMZN_REMAPPER;

	return say(step, "amzn_remapper", passed, "the amzn remapper denies on a miss, and %s",
		   passed ? "is assumed to allow this" : "keeps the management plane closed");
}

static void say_target(const struct reach_core *core, const struct reach_path *path,
		       struct reach_step *step)
{
	const struct reach_place *place = &path->place;
	bool unusable = place->target == REACH_SBUF &&
			place->offset % REACH_SBUF_PITCH >= reach_sbuf_usable(core->arch);

	if (path->wall == REACH_WALL_NO_BUS_PATH)
		say(step, "target", false, "a Q7 has no bus path to %s", place_words(place).text);
	else if (path->wall == REACH_WALL_NO_TARGET)
		say(step, "target", false, "nothing answers: the address is in %s",
		    place_words(place).text);
	else
		say(step, "target", true, "it lands in %s%s", place_words(place).text,
		    unusable ? ", past the usable bytes of its partition" : "");
}

size_t reach_describe(const struct reach_core *core, const struct reach_path *path,
		      struct reach_step steps[REACH_MAX_STEPS])
{
	size_t n = 0;

	if (path->from_pointer) {
		bool local = path->wall == REACH_LANDS && !path->on_fabric;

		if (!say_mpu(path, &steps[n++]) || (!local && !say_window(core, path, &steps[n++])))
			return n;
	}
	if (path->on_fabric &&
	    (!say_user_remapper(path, &steps[n++]) || !say_amzn_remapper(path, &steps[n++])))
		return n;
	say_target(core, path, &steps[n++]);
	return n;
}
