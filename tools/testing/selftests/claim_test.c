// SPDX-License-Identifier: GPL-2.0-only
/* Claiming and observing a core */
#include <sys/ioctl.h>

#include "lib/fixture.h"

CORE_FIXTURE(claim, claim_quietly);
ON_EACH_GENERATION(claim);

static int open_error(const struct core *core, int flags)
{
	struct core *opened = core_try_open(core, flags);

	if (!opened)
		return errno;
	core_close(opened);
	return 0;
}

static bool fdinfo_has(const struct core *core, const char *line)
{
	return strstr(read_text(format("/proc/self/fdinfo/%d", core->fd)), line);
}

TEST_F(claim, info_describes_the_generation)
{
	const struct neuron_tpb_info *info = &self->core->info;
	const struct chip *chip = self->chip;

	EXPECT_EQ(NEURON_TPB_ABI_VERSION, info->abi_version);
	EXPECT_EQ(chip->arch, info->arch);
	EXPECT_EQ(chip->features, info->features);
	EXPECT_EQ(chip->cores, info->cores);
	EXPECT_EQ(chip->windows, info->windows);
	EXPECT_EQ(SBUF_SIZE, info->sbuf_size);
	EXPECT_EQ(chip->partition_size, info->sbuf_partition_size);
	for (int part = 0; part < PARTS; part++)
		EXPECT_EQ(chip->part_size[part], info->part_size[part]);
	EXPECT_STREQ(self->device->pci_name, info->pci_name);
	EXPECT_STREQ(chip->name, core_attr(self->core, "arch"));
	EXPECT_NE(0, info->serial);
	EXPECT_STREQ(format("%016llx", info->serial), core_attr(self->core, "serial"));
}

TEST_F(claim, info_gives_each_cores_addresses_and_touches_no_register)
{
	const struct chip *chip = self->chip;
	u64 accesses = model_accesses(self->device);
	u64 previous_end = 0;

	for (u32 n = 0; n < chip->cores; n++) {
		struct neuron_tpb_info info = core_observe(core_at(self->device, n))->info;
		u64 stack = chip->hbm[is_sunda(chip) ? n : n / 2];

		EXPECT_EQ(self->device->number, info.device);
		EXPECT_EQ(n, info.core);
		EXPECT_EQ(chip->soc[n], info.sbuf_addr);
		EXPECT_EQ(soc_address(chip, n, EVT_SEM_OFFSET), info.evt_sem_addr);
		for (int engine = 0; engine < ENGINES; engine++)
			EXPECT_EQ(soc_address(chip, n, chip->block[engine]),
				  info.engine_addr[engine]);
		EXPECT_GE(info.hbm_addr, stack + FIRMWARE_HBM_SIZE);
		EXPECT_GE(info.hbm_addr, previous_end);
		EXPECT_GE(info.hbm_size, 11 * GIB);
		previous_end = info.hbm_addr + info.hbm_size;
		EXPECT_LE(previous_end, stack + chip->hbm_size);
	}
	EXPECT_EQ(accesses, model_accesses(self->device));
}

TEST_F(claim, the_owner_can_be_identified)
{
	struct core *observer = core_observe(self->core);

	EXPECT_STREQ("claimed", core_attr(observer, "state"));
	EXPECT_STREQ(format("%d", getpid()), core_attr(observer, "owner"));
	EXPECT_STREQ("0", core_attr(observer, "owner_uid"));
	EXPECT_EQ(NEURON_TPB_STATE_CLAIMED, observer->info.state);
	EXPECT_EQ(getpid(), observer->info.owner_pid);
	EXPECT_EQ(0, observer->info.owner_uid);
	EXPECT_TRUE(self->core->info.access & NEURON_TPB_ACCESS_OWNER);
	EXPECT_FALSE(observer->info.access & NEURON_TPB_ACCESS_OWNER);
	EXPECT_TRUE(fdinfo_has(self->core, format("neuron_tpb-core:\t%s", observer->name)));
	EXPECT_TRUE(fdinfo_has(self->core, "neuron_tpb-role:\towner"));
	EXPECT_TRUE(fdinfo_has(observer, "neuron_tpb-role:\tobserver"));

	core_close(self->core);
	EXPECT_STREQ("none", core_attr(observer, "owner"));
	EXPECT_STREQ("none", core_attr(observer, "owner_uid"));
	EXPECT_EQ(0, get_info(observer).owner_pid);
	EXPECT_EQ(~0U, get_info(observer).owner_uid);
	/* The observer is still there, and holds nobody up. */
	EXPECT_EQ(0, open_error(self->core, O_RDWR));
}

TEST_F(claim, lasts_until_the_last_descriptor_and_mapping_are_gone)
{
	struct ring *ring = ring_open(self->core, 0);
	int copy = dup(self->core->fd);

	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 3, 33));
	core_close(self->core);
	EXPECT_EQ(EBUSY, open_error(self->core, O_RDWR | O_NONBLOCK));
	self->core->fd = copy;
	EXPECT_EQ(33, get_sem(self->core, 3));
	core_close(self->core);
	EXPECT_EQ(EBUSY, open_error(self->core, O_RDWR | O_NONBLOCK));
	ring_unmap(ring);
	EXPECT_EQ(0, open_error(self->core, O_RDWR));
}

TEST_F(claim, an_observer_may_look_but_not_act)
{
	struct core *observer = core_observe(self->core);
	struct neuron_tpb_sem_op op = { NEURON_TPB_SEM_INC, 0, 1 };
	const char *set = stock_set(self->chip);
	u64 writes = model_writes(self->device);
	const int refused = REFUSAL(EBADF, NOT_OWNER);

	EXPECT_EQ(NEURON_TPB_RUN_STALLED, get_status(observer, POOL).run);
	EXPECT_EQ(0, nx_word(observer, POOL, 0));

	EXPECT_EQ(refused, reset_core(observer));
	EXPECT_EQ(refused, load_set(observer, POOL, set, 0));
	EXPECT_EQ(refused, load_cam_set(observer, POOL, set, 0));
	EXPECT_EQ(refused, release(observer, POOL));
	EXPECT_EQ(refused, bring_up_set(observer, 0, set, 0));
	EXPECT_EQ(refused, SET_WINDOW(observer, POOL, .flags = NEURON_TPB_WINDOW_CLEAR));
	EXPECT_EQ(refused, sem_op(observer, NEURON_TPB_SEM_GET, 0, 0));
	EXPECT_EQ(refused, sem_batch(observer, &op, 1));
	EXPECT_EQ(refused, await_sem(observer, 0, 0));
	EXPECT_EQ(refused, resume(observer, POOL));
	EXPECT_EQ(refused, halt(observer, POOL));
	EXPECT_EQ(refused, TRY(observer, BREAK_SET, break_set));
	EXPECT_EQ(refused, TRY(observer, MEM_WRITE, mem, .length = 4, .data = address_of(&op)));
	EXPECT_EQ(refused, TRY(observer, TENSOR_SET, tensor_set));
	EXPECT_EQ(refused, TRY(observer, LR_SET, lr_set));
	EXPECT_EQ(refused, TRY(observer, CONFIG, config));
	EXPECT_EQ(refused, TRY(observer, ATOMIC, atomic));
	EXPECT_EQ(refused, TRY(observer, HBM_ALLOC, hbm, .size = MIB));
	EXPECT_EQ(refused, set_fence(observer, NEURON_TPB_FENCE_ON));
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, 4096, PROT_READ, MAP_SHARED, observer->fd, NEURON_TPB_MMAP_SBUF));
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, 4096, PROT_READ, MAP_SHARED, observer->fd, NEURON_TPB_MMAP_EVT_SEM));
	EXPECT_EQ(writes, model_writes(self->device));
}

TEST_F(claim, of_a_clean_core_needs_no_reset)
{
	u64 claims = core_counter(self->core, "claims");
	u64 resets = model_resets(self->device);

	DO(load_set(self->core, SP, stock_set(self->chip), 0));
	core_close(self->core);
	ASSERT_TRUE(EVENTUALLY(core_attr_is(self->core, "state", "ready")));
	EXPECT_EQ(0, open_error(self->core, O_RDWR | O_NONBLOCK));
	EXPECT_EQ(resets, model_resets(self->device));
	EXPECT_EQ(claims + 1, core_counter(self->core, "claims"));
}

CORE_FIXTURE(node, claim_quietly);
ON_CAYMAN(node);

TEST_F(node, a_blocking_claim_of_a_busy_core_gives_up)
{
	EXPECT_EQ(EBUSY, open_error(self->core, O_RDWR));
}

TEST_F(node, a_blocking_claim_waits_for_a_close_that_lags)
{
	int outcome;

	/* The wait is short, and a loaded machine can make us miss it. */
	for (int attempt = 0; attempt < 5; attempt++) {
		pid_t child = fork();

		if (!child) {
			core_close(self->core);
			_exit(open(core_node(self->core), O_RDWR) < 0 ? errno : 0);
		}
		await_syscall(child, SYS_openat);
		core_close(self->core);
		outcome = reap(child);
		if (outcome != EBUSY)
			break;
		self->core = core_claim(self->core);
	}
	EXPECT_EQ(0, outcome);
}

TEST_F(node, belongs_to_root_alone)
{
	struct stat node;

	ASSERT_EQ(0, stat(core_node(self->core), &node));
	EXPECT_EQ(S_IFCHR | 0600, node.st_mode);
	EXPECT_EQ(0, node.st_uid);
}

TEST_F(node, refuses_what_it_does_not_know)
{
	struct {
		struct neuron_tpb_sem known;
		u64 future;
	} longer = { .known.op = { NEURON_TPB_SEM_INC, 0, 1 }, .future = 1 };
	int fd = self->core->fd;

	EXPECT_REFUSED(ENOTTY, NONE, call_sized(fd, NEURON_TPB_IOCTL(0xff), &longer, 16));
	EXPECT_REFUSED(EINVAL, STRUCT_SIZE, call_sized(fd, NEURON_TPB_SEM, &longer, 20));
	EXPECT_REFUSED(E2BIG, NONE, CALL(self->core, SEM, &longer));
	EXPECT_REFUSED(EINVAL, FLAGS, TRY(self->core, SEM, sem, .hdr.flags = BIT(31)));
	longer.future = 0;
	EXPECT_EQ(0, CALL(self->core, SEM, &longer));
	EXPECT_EQ(1, get_sem(self->core, 0));
}

TEST_HARNESS_MAIN
