// SPDX-License-Identifier: GPL-2.0-only
/* A chip's health in sysfs */
#include <dirent.h>

#include "lib/fixture.h"

/* The suite copies this from Documentation/ABI/testing. */
#define ABI_FILE "/root/sysfs-driver-neuron_tpb"

#define OUTSIDER	   1002
#define READS_OF_A_READING 9

CORE_FIXTURE(monitor, claim_quietly);
ON_EACH_GENERATION(monitor);

CORE_FIXTURE(trouble, claim_quietly);
ON_SUNDA(trouble);

/* The file's text, or the name of the error */
static const char *reading(const struct device *device, const char *name)
{
	const char *text = try_read_text(device_path(device, format("health/%s", name)));

	return text ?: strerrorname_np(errno);
}

static bool health_is(const struct device *device, const char *name, const char *text)
{
	return !strcmp(reading(device, name), text);
}

static int is_attribute(const struct dirent *entry)
{
	return entry->d_type == DT_REG;
}

/* Each file as " NAME=TEXT". Fails for one that is not documented. */
static char *all_health(const struct device *device)
{
	char *all = "", *abi = read_text(ABI_FILE);
	struct dirent **files;
	int count = scandir(device_path(device, "health"), &files, is_attribute, alphasort);

	for (int i = 0; i < count; i++) {
		const char *name = files[i]->d_name;
		int digit = strcspn(name, "0123");

		MUST(strstr(abi, name[digit] ?
					 format("/%.*s<N>%s\n", digit, name, name + digit + 1) :
					 format("/%s\n", name)));
		all = format("%s %s=%s", all, name, reading(device, name));
	}
	return all;
}

TEST_F(monitor, each_word_of_firmware_has_its_files)
{
	const char *stack2 = " hbm2_ecc_corrected=12 hbm2_ecc_uncorrected=22";
	const char *stack3 = " hbm3_ecc_corrected=13 hbm3_ecc_uncorrected=23";
	const char *expected;
	u64 writes = model_writes(self->device);

	model_fault(self->device, "ecc-sram", 0x00010002);
	for (int stack = 0; stack < 4; stack++)
		model_fault(self->device, format("ecc-hbm%d", stack), 0x000a0014 + stack * 0x10001);
	model_fault(self->device, "hbm-repair", 0x101);
	model_fault(self->device, "power-die1", 10000);
	model_fault(self->device, "power-die0", 4321);
	ASSERT_TRUE(EVENTUALLY(health_is(self->device, "die0_power", "4321")));
	expected = format(" die0_power=4321%s hbm0_ecc_corrected=10 hbm0_ecc_uncorrected=20%s%s%s",
			  is_sunda(self->chip) ? "" : " die1_power=10000",
			  " hbm1_ecc_corrected=11 hbm1_ecc_uncorrected=21",
			  is_sunda(self->chip) ? "" :
						 format("%s%s hbm_repair=pending", stack2, stack3),
			  " sram_ecc_corrected=1 sram_ecc_uncorrected=2");
	EXPECT_STREQ(expected, all_health(self->device));
	EXPECT_EQ(writes, model_writes(self->device));

	ASSERT_EQ(0, seteuid(OUTSIDER));
	EXPECT_STREQ("2", reading(self->device, "sram_ecc_uncorrected"));
	EXPECT_TRUE(EVENTUALLY(health_is(self->device, "die0_power", "4300")));
	ASSERT_EQ(0, seteuid(0));
}

TEST_F(trouble, many_readings_cost_the_chip_no_more_than_one_a_second)
{
	u64 accesses = model_accesses(self->device), start = now_ns();

	for (int i = 0; i < 200; i++)
		reading(self->device, "die0_power");
	EXPECT_GE(READS_OF_A_READING * (1 + (now_ns() - start) / SEC),
		  model_accesses(self->device) - accesses);
}

TEST_F(trouble, old_firmware_gives_no_power)
{
	model_fault(self->device, "firmware-api", 2);
	ASSERT_TRUE(EVENTUALLY(health_is(self->device, "die0_power", "ENODATA")));
	EXPECT_STREQ("0", reading(self->device, "sram_ecc_corrected"));
}

TEST_F(trouble, a_reader_who_finds_the_chip_silent_ends_no_claim)
{
	model_switch(self->device, "all-ones", true);
	ASSERT_TRUE(EVENTUALLY(health_is(self->device, "sram_ecc_corrected", "ENODATA")));
	model_switch(self->device, "all-ones", false);
	ASSERT_TRUE(EVENTUALLY(health_is(self->device, "sram_ecc_corrected", "0")));
	EXPECT_STREQ("claimed", core_attr(self->core, "state"));
}

TEST_F(trouble, the_chip_is_left_alone_during_a_reset)
{
	u64 requests = model_get(self->device, "reset-requests");

	model_switch(self->device, "reset-hangs", true);
	start_reset(self->core);
	ASSERT_TRUE(EVENTUALLY(model_get(self->device, "reset-requests") > requests));

	model_fault(self->device, "ecc-sram", 7);
	sleep_ns(SEC);
	EXPECT_STRNE("7", reading(self->device, "sram_ecc_uncorrected"));
	model_switch(self->device, "reset-hangs", false);
	EXPECT_TRUE(EVENTUALLY(health_is(self->device, "sram_ecc_uncorrected", "7")));
}

TEST_HARNESS_MAIN
