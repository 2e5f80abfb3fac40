// SPDX-License-Identifier: GPL-2.0-only
/* Who may do what: group members, outsiders, and containers */
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>

#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/privilege.h"

#define GROUP	     900
#define MEMBER	     1000
#define OTHER_MEMBER 1001
#define OUTSIDER     1002

#define UNPRIVILEGED REFUSAL(EPERM, PRIVILEGE)

/* As the udev rule does */
static struct core *give_to_group(struct core *core)
{
	const char *node = core_node(core);

	stock_set(core->chip);
	undo_later(format("chmod 600 %1$s && chgrp 0 %1$s", node));
	MUST(!chown(node, 0, GROUP) && !chmod(node, 0660));
	return core;
}

CORE_FIXTURE(privilege, give_to_group);
ON_EACH_GENERATION(privilege);

/* Root can be had back, with act_as(0). */
static void act_as(uid_t user)
{
	gid_t group = user == MEMBER || user == OTHER_MEMBER ? GROUP : user;

	MUST(!seteuid(0) && !setgroups(1, &group) && !setegid(user) && !seteuid(user));
}

static struct core *open_as(uid_t user, const struct core *core, int flags)
{
	struct core *opened;

	act_as(user);
	opened = core_try_open(core, flags);
	MUST(opened);
	act_as(0);
	return opened;
}

/* Become a member for good, and then root of a user and a mount namespace. */
static void enter_container(void)
{
	act_as(MEMBER);
	MUST(!setresgid(MEMBER, MEMBER, MEMBER) && !setresuid(MEMBER, MEMBER, MEMBER));
	MUST(!prctl(PR_SET_DUMPABLE, 1));
	MUST(!unshare(CLONE_NEWUSER | CLONE_NEWNS));
	MUST(!write_text("/proc/self/setgroups", "deny"));
	MUST(!write_text("/proc/self/uid_map", format("0 %d 1", MEMBER)));
	MUST(!write_text("/proc/self/gid_map", format("0 %d 1", MEMBER)));
	MUST(geteuid() == 0);
}

static void drop_rawio(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[2];

	MUST(!syscall(SYS_capget, &header, sets));
	sets[0].effective &= ~CAP_TO_MASK(CAP_SYS_RAWIO);
	MUST(!syscall(SYS_capset, &header, sets));
}

TEST_F(privilege, an_outsider_cannot_open_and_nobody_but_root_reads_registers)
{
	const char *csr = core_path(self->core, "pool/csr/nx/run_state");

	act_as(OUTSIDER);
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDWR));
	EXPECT_EQ(EACCES, errno);
	EXPECT_EQ(NULL, core_try_open(self->core, O_RDONLY));
	EXPECT_EQ(EACCES, errno);
	EXPECT_STREQ(self->chip->name, core_attr(self->core, "arch"));
	act_as(MEMBER);
	EXPECT_EQ(NULL, try_read_text(csr));
	EXPECT_EQ(EACCES, errno);
	EXPECT_EQ(EACCES, write_text(core_path(self->core, "trusted"), "1"));
}

TEST_F(privilege, a_member_runs_named_firmware_and_no_other_code)
{
	struct core *core = ready_for_privileged_calls(open_as(MEMBER, self->core, O_RDWR));
	struct ring *ring;
	u64 writes;

	/* It is the opener who counts, so even root gains nothing from this file. */
	device_settle(self->device);
	writes = model_writes(self->device);
	EXPECT_TRUE(privileged_calls_give(core, UNPRIVILEGED));
	EXPECT_EQ(writes, model_writes(self->device));
	EXPECT_EQ(NEURON_TPB_ACCESS_OWNER | NEURON_TPB_ACCESS_INSPECTOR, core->info.access);
	EXPECT_STREQ(format("%d", MEMBER), core_attr(core, "owner_uid"));

	act_as(MEMBER);
	ring = ring_open(core, 0);
	EXPECT_EQ(0, set_fence(core, NEURON_TPB_FENCE_ON));
	EXPECT_EQ(0, SET_WINDOW(core, POOL, .index = BIG_WINDOW, .at = BIG_WINDOW_AT,
				.size_mib = 64, .target = core->info.sbuf_addr));
	EXPECT_EQ(0, load32(core_map(core, NEURON_TPB_MMAP_SBUF, 4096)));
	ASSERT_EQ(0, bring_up_set(core, BIT(POOL), "default", 0));
	EXPECT_EQ(1, ring_find(ring, NEURON_TPB_RECORD_SEM)->hw.value);
	EXPECT_EQ(NEURON_TPB_SENTINEL_CLAIMED, nx_word(core, POOL, 0));
	EXPECT_EQ(UNPRIVILEGED, start_program(core, POOL));
}

TEST_F(privilege, comes_from_the_openers_capability)
{
	struct core *core = ready_for_privileged_calls(core_claim(self->core));

	act_as(OUTSIDER);
	EXPECT_TRUE(get_info(core).access & NEURON_TPB_ACCESS_PRIVILEGED);
	EXPECT_TRUE(privileged_calls_give(core, 0));
}

TEST_F(privilege, root_without_cap_sys_rawio_has_none_and_can_grant_none)
{
	const struct core *core = self->core;

	drop_rawio();
	EXPECT_TRUE(privileged_calls_give(ready_for_privileged_calls(core_claim(core)),
					  UNPRIVILEGED));
	EXPECT_EQ(EPERM, write_text(core_path(core, "trusted"), "1"));
	EXPECT_STREQ("0", core_attr(core, "trusted"));
}

TEST_F(privilege, an_observer_needs_it_or_the_owners_uid)
{
	struct ring *early = ring_open(open_as(OTHER_MEMBER, self->core, O_RDONLY), 0);
	struct core *owner = open_as(MEMBER, self->core, O_RDWR);
	struct core *stranger = open_as(OTHER_MEMBER, owner, O_RDONLY);
	struct ring *late = ring_open(stranger, 0);
	struct ring *same_user = ring_open(open_as(MEMBER, owner, O_RDONLY), 0);
	struct ring *root = ring_open(core_observe(owner), 0);
	u32 word;

	alloc_hbm(owner, MIB);
	DO(sem_op(owner, NEURON_TPB_SEM_SET, 1, 42));
	EXPECT_EQ(42, ring_next(same_user)->hw.value);
	EXPECT_EQ(42, ring_next(root)->hw.value);
	EXPECT_EQ(NEURON_TPB_ACCESS_INSPECTOR, same_user->core->info.access);
	EXPECT_EQ(0, TRY(same_user->core, STATUS, status));

	EXPECT_EQ(0, stranger->info.access);
	EXPECT_EQ(0, get_info(stranger).hbm_buffers);
	EXPECT_EQ(UNPRIVILEGED, TRY(stranger, STATUS, status));
	EXPECT_EQ(UNPRIVILEGED, TRY(stranger, HBM_QUERY, hbm));
	EXPECT_EQ(UNPRIVILEGED, TRY(stranger, FENCE_GET, fence_get));
	EXPECT_EQ(UNPRIVILEGED,
		  TRY(stranger, MEM_READ, mem, .length = 4, .data = address_of(&word)));
	EXPECT_EQ(UNPRIVILEGED,
		  TRY(stranger, CSR_READ, csr_read, .count = 1, .values = address_of(&word)));
	EXPECT_EQ(0, TRY(stranger, CSR_DESCRIBE, csr_describe));
	core_close(owner);
	EXPECT_EQ(NEURON_TPB_RECORD_END, ring_next(same_user)->type);
	EXPECT_EQ(0, ring_unread(early) + ring_unread(late));

	/* The right goes with the claim. */
	owner = open_as(OTHER_MEMBER, owner, O_RDWR);
	DO(sem_op(owner, NEURON_TPB_SEM_SET, 1, 43));
	EXPECT_EQ(43, ring_next(early)->hw.value);
	EXPECT_EQ(0, ring_unread(same_user));
	EXPECT_EQ(UNPRIVILEGED, TRY(same_user->core, STATUS, status));
}

TEST_F(privilege, root_of_a_container_has_none_and_cannot_swap_the_named_firmware)
{
	const char *set = stock_set(self->chip);
	struct blob forged = patterned_blob(8, 0xee);
	struct core *core;

	enter_container();
	EXPECT_NE(0, write_text(core_path(self->core, "trusted"), "1"));
	core = ready_for_privileged_calls(core_claim(self->core));
	EXPECT_EQ(0, core->info.owner_uid);
	EXPECT_TRUE(privileged_calls_give(core, UNPRIVILEGED));

	ASSERT_EQ(0, mount("forged", "/lib/firmware", "tmpfs", 0, NULL));
	for (int part = NX_IRAM; part <= NX_DRAM; part++) {
		firmware_put(self->chip, set, PE, part, forged);
		firmware_put(self->chip, "forged", PE, part, forged);
	}
	EXPECT_EQ(REFUSAL(ENOENT, BLOB_MISSING), load_set(core, PE, "forged", 0));
	EXPECT_EQ(0, load_set(core, PE, set, 0));
	EXPECT_EQ(NEURON_TPB_SENTINEL_BOOT, nx_word(core, PE, 0));
}

TEST_F(privilege, root_of_a_container_has_it_on_a_trusted_core)
{
	trust(self->core);
	enter_container();
	EXPECT_TRUE(privileged_calls_give(ready_for_privileged_calls(core_claim(self->core)), 0));
}

TEST_F(privilege, trust_is_for_one_core_and_can_be_withdrawn)
{
	struct core *core = ready_for_privileged_calls(open_as(MEMBER, self->core, O_RDWR));

	trust(core_at(self->device, core->number ^ 1));
	EXPECT_TRUE(privileged_calls_give(core, UNPRIVILEGED));
	trust(core);
	EXPECT_STREQ("1", core_attr(core, "trusted"));
	EXPECT_EQ(0, load_nx(core, PE, stock_blob(PE, NX_IRAM), stock_blob(PE, NX_DRAM)));
	EXPECT_EQ(EINVAL, write_text(core_path(core, "trusted"), "maybe"));
	EXPECT_EQ(0, write_text(core_path(core, "trusted"), "0\n"));
	EXPECT_TRUE(privileged_calls_give(core, UNPRIVILEGED));
}

TEST_F(privilege, counters_stand_still_for_other_users_until_the_claim_ends)
{
	struct core *owner = open_as(MEMBER, self->core, O_RDWR);
	u64 before = core_counter(owner, "records");
	struct ring *ring = ring_open(owner, 0);

	must_notify(ring);
	ring_unmap(ring);
	EXPECT_LT(before, core_counter(owner, "records"));
	act_as(MEMBER);
	EXPECT_LT(before, core_counter(owner, "records"));
	act_as(OTHER_MEMBER);
	EXPECT_EQ(before, core_counter(owner, "records"));
	core_close(owner);
	EXPECT_LT(before, core_counter(owner, "records"));
	act_as(0);
}

TEST_HARNESS_MAIN
