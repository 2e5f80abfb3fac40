// SPDX-License-Identifier: GPL-2.0-only
/* The management firmware: its misc RAM, its doorbell, and the resets that it performs. */
#include <string.h>

#include "../base/complaint.h"
#include "mailbox.h"
#include "management.h"
#include "notific.h"

#define API_VERSION	0x000
#define ROUTING_ID	0x024
#define SERIAL		0x038
#define ECC_SRAM	0x040
#define ECC_HBM(stack)	(0x044 + 4 * (stack))
#define POWER(die)	(0x054 + 4 * (die))
#define HBM_REPAIR	0x064
#define SERVER_ID	0x070
#define SERVER_ID_VALID 0x8000u
#define RESET_MAP	0x1d8
#define RESET_REQUEST	0x1ec
#define DOORBELL	0x800
#define STATUS		0x808
#define STATUS_NOT_DONE 0x8u

/* No source gives the rate. */
#define POWER_SAMPLE_NS 100000000

enum reset_request {
	RESET_DEVICE = 1,
	RESET_TPBS = 2
};

/* It is RAM, so an access that earns a complaint still works. */
static const struct reg misc_ram_regs[] = {
	REGS(API_VERSION, 2, 4, READ_ONLY, 0), /* and health */
	REG(0x00c, READ_ONLY, 0), /* heartbeat */
	REG(ROUTING_ID, READ_ONLY, 0),
	REG(0x030, READ_ONLY, 0), /* instance size */
	REGS(SERIAL, 9, 4, READ_ONLY, 0), /* and ECC counts, power */
	REG(HBM_REPAIR, READ_ONLY, 0),
	REGS(SERVER_ID, 2, 4, READ_ONLY, 0), /* and firmware build */
	REGS(0x080, 2, 4, READ_ONLY, 0), /* reservation id */
	REGS(0x0c0, 12, 4, ALL_BITS, 0), /* kept for AWS's runtime */
	REG(0x0f0, 0x1, 0), /* acknowledge flag */
	REGS(0x100, 32, 4, ALL_BITS, 0), /* payload */
	REGS(0x180, 7, 4, READ_ONLY, 0), /* election results, which outlive a driver */
	REGS(0x1a0, 13, 4, ALL_BITS, 0), /* kept for AWS's runtime */
	REGS(RESET_MAP - 4, 2, 4, ALL_BITS, 0),
	REGS(RESET_REQUEST, 5, 4, ALL_BITS, 0), /* and the two message addresses */
	REG(DOORBELL, 0x1, 0),
	REG(STATUS, READ_ONLY, 0),
	{ 0 },
};

void management_reset(struct chip *chip)
{
	struct management *firmware = &chip->management;
	uint64_t busy_until_ns = firmware->busy_until_ns;

	memset(firmware, 0, sizeof(*firmware));
	firmware->busy_until_ns = busy_until_ns;
	AT(firmware->ram, ROUTING_ID) = chip->config.routing_id;
	AT(firmware->ram, SERIAL) = chip->config.serial;
	AT(firmware->ram, SERIAL + 4) = chip->config.serial >> 32;
	AT(firmware->ram, SERVER_ID) = SERVER_ID_VALID;
	for_each_tpb(chip, tpb)
		tpb->in_reset = false;
}

/* Firmware keeps these words up to date by itself. */
static void publish_health(struct chip *chip)
{
	struct management *firmware = &chip->management;
	const struct chip_knobs *knobs = &chip->knobs;
	uint32_t samples = chip_now(chip) / POWER_SAMPLE_NS;

	AT(firmware->ram, API_VERSION) = firmware_api(chip);
	AT(firmware->ram, ECC_SRAM) = knobs->ecc_sram;
	for (unsigned int stack = 0; stack < chip->layout.gen.stacks; stack++)
		AT(firmware->ram, ECC_HBM(stack)) = knobs->ecc_hbm[stack];
	for (unsigned int die = 0; die < chip->layout.gen.dies; die++)
		AT(firmware->ram, POWER(die)) = samples << 16 | knobs->power[die];
	AT(firmware->ram, HBM_REPAIR) = knobs->hbm_repair;
}

/* AWS's driver puts up with each of these, so firmware may do any of them. */
static uint32_t read_during_reset(struct chip *chip, uint32_t offset)
{
	const struct management *firmware = &chip->management;
	const struct chip_knobs *knobs = &chip->knobs;
	uint64_t now_ns = chip_now(chip), elapsed_us = (now_ns - firmware->began_ns) / 1000;
	uint32_t value = AT(firmware->ram, offset);

	if (firmware->answered)
		return offset == STATUS && now_ns < firmware->status_ns ? NO_ANSWER : value;
	if (elapsed_us < knobs->reset_early_us)
		return offset == RESET_REQUEST || offset == STATUS ? 0 : value;
	if (elapsed_us < knobs->reset_early_us + knobs->reset_ones_us)
		return ALL_BITS;
	return firmware->resetting_device || knobs->reset_silent ? NO_ANSWER : value;
}

uint32_t management_read(struct chip *chip, uint32_t offset)
{
	const struct management *firmware = &chip->management;

	regs_readable(chip, misc_ram_regs, offset);
	if (chip_now(chip) < firmware->busy_until_ns)
		return NO_ANSWER;
	publish_health(chip);
	return firmware->resetting_tpbs ? read_during_reset(chip, offset) :
					  AT(firmware->ram, offset);
}

static uint32_t tpbs_in_map(struct chip *chip, uint32_t map)
{
	uint32_t tpbs = 0, expected = 0;

	for_each_tpb(chip, tpb) {
		if (!(map & 1u << tpb->index))
			continue;
		tpbs |= 1u << tpb->index;
		expected |= layout_reset_map(&chip->layout, tpb->index);
		for (unsigned int k = 0; k < QUEUES; k++)
			if ((AT(tpb->notific.reg, NQ_ENABLE) >> k & 1) &&
			    AT(tpb->notific.reg, NQ_SIZE(k)))
				chip_complain(chip, "TPB %u is reset while its queue %u runs",
					      tpb->index, k);
	}
	if (!tpbs || map != expected)
		chip_complain(chip, "the reset map 0x%x does not name whole TPBs", map);
	return tpbs;
}

static void schedule_reset(struct chip *chip)
{
	struct management *firmware = &chip->management;
	const struct chip_knobs *knobs = &chip->knobs;

	firmware->answered = false;
	firmware->began_ns = chip_now(chip);
	firmware->answer_ns = firmware->began_ns +
			      (knobs->reset_early_us + knobs->reset_ones_us + knobs->reset_us) *
				      1000;
	firmware->status_ns = firmware->answer_ns + knobs->status_silent_us * 1000;
	firmware->done_ns = firmware->status_ns + knobs->status_us * 1000;
	chip_wake_at(chip, firmware->answer_ns);
}

/* A request that arrives during a reset joins it. */
static void begin_reset(struct chip *chip, uint32_t request)
{
	struct management *firmware = &chip->management;

	chip->counters.reset_requests++;
	if (chip->knobs.lose_resets) {
		chip->knobs.lose_resets--;
		return;
	}
	if (request == RESET_DEVICE) {
		firmware->resetting_device = true;
		firmware->resetting_tpbs = (1u << chip->layout.tpbs) - 1;
		chip->wiring->reset_blocks(chip);
	} else if (request == RESET_TPBS) {
		firmware->resetting_tpbs |= tpbs_in_map(chip, AT(firmware->ram, RESET_MAP));
	} else {
		chip_complain(chip, "0x%x is not a reset request", request);
	}
	if (!firmware->resetting_tpbs)
		return;
	for_each_tpb(chip, tpb) {
		tpb->in_reset = firmware->resetting_tpbs >> tpb->index & 1;
		if (tpb->in_reset)
			chip->wiring->reset_tpb(tpb);
	}
	AT(firmware->ram, STATUS) |= STATUS_NOT_DONE;
	schedule_reset(chip);
}

static void answer_request(struct management *firmware)
{
	firmware->answered = true;
	/* A request that busy firmware has not looked at yet is not answered. */
	if (!AT(firmware->ram, DOORBELL))
		AT(firmware->ram, RESET_REQUEST) = 0;
}

static void finish_reset(struct chip *chip)
{
	struct management *firmware = &chip->management;

	++*(firmware->resetting_device ? &chip->counters.device_resets :
					 &chip->counters.tpb_resets);
	for_each_tpb(chip, tpb) {
		chip->counters.resets_of[tpb->index] += tpb->in_reset;
		tpb->in_reset = false;
	}
	firmware->resetting_device = false;
	firmware->resetting_tpbs = 0;
	AT(firmware->ram, STATUS) &= ~STATUS_NOT_DONE;
}

static void answer_doorbell(struct chip *chip)
{
	struct management *firmware = &chip->management;

	if (!AT(firmware->ram, DOORBELL))
		return;
	if (chip_now(chip) < firmware->busy_until_ns) {
		if (chip->knobs.busy_forgets) {
			AT(firmware->ram, DOORBELL) = 0;
			AT(firmware->ram, RESET_REQUEST) = 0;
		}
		chip_wake_at(chip, firmware->busy_until_ns);
		return;
	}
	AT(firmware->ram, DOORBELL) = 0;
	if (AT(firmware->ram, RESET_REQUEST))
		begin_reset(chip, AT(firmware->ram, RESET_REQUEST));
	else
		mailbox_serve(chip);
}

void management_write(struct chip *chip, uint32_t offset, uint32_t value)
{
	AT(chip->management.ram, offset) = value;
	regs_accept(chip, misc_ram_regs, offset, &value);
	/* If a processor rings, answer later: its TPB must not be reset during its store. */
	if (offset == DOORBELL && chip->access.active)
		answer_doorbell(chip);
	else if (offset == DOORBELL)
		chip_wake_at(chip, chip_now(chip));
}

void management_tick(struct chip *chip, uint64_t now_ns)
{
	struct management *firmware = &chip->management;

	answer_doorbell(chip);
	if (!firmware->resetting_tpbs || chip->knobs.reset_hangs)
		return;
	if (!firmware->answered && now_ns >= firmware->answer_ns)
		answer_request(firmware);
	if (now_ns >= firmware->done_ns)
		finish_reset(chip);
	else
		chip_wake_at(chip, firmware->answered ? firmware->done_ns : firmware->answer_ns);
}
