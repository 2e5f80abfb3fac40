// SPDX-License-Identifier: GPL-2.0-only
/* Firmware keeps these words in the mailbox's memory, so reading them takes no request. */

#include <linux/bitfield.h>

#include "hw/health.h"

#define HEALTH_API_VERSION    0x000
#define HEALTH_SRAM_ECC	      0x040
#define HEALTH_HBM_ECC(stack) (0x044 + 4 * (stack))
#define HEALTH_POWER(die)     (0x054 + 4 * (die))
#define HEALTH_HBM_REPAIR     0x064

#define ECC_CORRECTED	GENMASK(31, 16)
#define ECC_UNCORRECTED GENMASK(15, 0)
#define POWER_LEVEL	GENMASK(15, 0)
#define REPAIR_STATE	GENMASK(1, 0)

#define FIRST_API_WITH_POWER 3

void tpb_health_clear(struct tpb_health *health)
{
	memset32((u32 *)health, -ENODATA, sizeof(*health) / sizeof(u32));
}

/* A bare read: whoever only watches must not be the one to declare the link lost. */
static bool tpb_health_word(const struct tpb_block *mailbox, u32 reg, u32 *word)
{
	*word = tpb_peek(mailbox, reg);
	return *word != U32_MAX && *word != TPB_NO_ANSWER;
}

static void tpb_health_read_ecc(const struct tpb_block *mailbox, u32 reg, struct tpb_ecc *ecc)
{
	u32 word;

	if (!tpb_health_word(mailbox, reg, &word))
		return;
	ecc->corrected = FIELD_GET(ECC_CORRECTED, word);
	ecc->uncorrected = FIELD_GET(ECC_UNCORRECTED, word);
}

/* Makes at most nine reads, and only one if firmware or the device is silent. */
void tpb_health_read(const struct tpb_block *mailbox, const struct tpb_arch *arch,
		     struct tpb_health *health)
{
	u32 version, word;

	tpb_health_clear(health);
	if (!tpb_health_word(mailbox, HEALTH_API_VERSION, &version))
		return;

	tpb_health_read_ecc(mailbox, HEALTH_SRAM_ECC, &health->sram);
	for (unsigned int stack = 0; stack < tpb_arch_stacks(arch); stack++)
		tpb_health_read_ecc(mailbox, HEALTH_HBM_ECC(stack), &health->hbm[stack]);

	for (unsigned int die = 0; die < arch->dies && version >= FIRST_API_WITH_POWER; die++)
		if (tpb_health_word(mailbox, HEALTH_POWER(die), &word) &&
		    FIELD_GET(POWER_LEVEL, word) <= TPB_FULL_POWER)
			health->power[die] = FIELD_GET(POWER_LEVEL, word);

	if (arch->repairs_hbm && tpb_health_word(mailbox, HEALTH_HBM_REPAIR, &word) &&
	    FIELD_GET(REPAIR_STATE, word) <= TPB_REPAIR_FAILED)
		health->hbm_repair = FIELD_GET(REPAIR_STATE, word);
}
