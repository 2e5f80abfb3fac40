// SPDX-License-Identifier: GPL-2.0-only
/* Sharing a buffer with another core, and each way in which that ends */
#include <linux/dma-heap.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "lib/copy.h"
#include "lib/fixture.h"
#include "lib/prober.h"
#include "lib/touch.h"

#define SECRET	0x5ec2e7
#define REVOKED REFUSAL(ESTALE, REVOKED)

static int try_import(const struct core *core, int fd)
{
	return TRY(core, HBM_IMPORT, hbm_share, .fd = fd);
}

/* A buffer of one core that another has imported and mapped, with no dma-buf left */
struct loan {
	struct core *lender;
	struct core *borrower;
	struct neuron_tpb_hbm lent;
	struct neuron_tpb_hbm_share import;
	u32 *words;
};

static struct loan lend(struct core *lender, struct core *borrower, struct neuron_tpb_hbm buffer)
{
	struct loan loan = { lender, borrower, buffer, { .fd = export_hbm(lender, buffer.index) } };

	DO(CALL(borrower, HBM_IMPORT, &loan.import));
	MUST(!close(loan.import.fd));
	MUST(loan.import.addr == buffer.addr && loan.import.size == buffer.size);
	loan.words = core_map(borrower, loan.import.mmap_offset, buffer.size);
	store32(loan.words, SECRET);
	return loan;
}

static int aim_window(const struct loan *loan)
{
	return SET_WINDOW(loan->borrower, PE, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
			  .size_mib = loan->lender->chip->min_buffer / MIB,
			  .target = loan->lent.addr);
}

static bool window_is_aimed(const struct loan *loan)
{
	const struct core *core = loan->borrower;

	if (is_sunda(core->chip))
		return core_csr(core, PE, "mem_window/lo", SMALL_WINDOW) == (u32)loan->lent.addr;
	return core_csr(core, PE, "window/control", SMALL_WINDOW) & 1;
}

/* With every kind of path to it open */
static struct loan lend_and_use(struct core *lender)
{
	struct loan loan = lend(lender, claim_neighbour(lender), alloc_hbm(lender, 1));

	DO(aim_window(&loan));
	start_prober(loan.borrower);
	MUST(window_is_aimed(&loan) && can_reach(loan.borrower, loan.lent.addr));
	return loan;
}

static void must_be_shut_out(const struct loan *loan)
{
	u32 word;

	MUST(try_load32(loan->words, &word) == SIGBUS);
	MUST(mmap_error(loan->borrower, loan->import.mmap_offset, 4096, READ_WRITE, MAP_SHARED));
	MUST(!window_is_aimed(loan) && aim_window(loan) == REFUSAL(EACCES, REACH));
	MUST(!can_reach(loan->borrower, loan->lent.addr));
	MUST(!get_info(loan->borrower).hbm_buffers);
}

CORE_FIXTURE(share, core_claim);
ON_EACH_GENERATION(share);

TEST_F(share, adds_exactly_the_buffer_to_the_reach_until_it_is_freed)
{
	struct neuron_tpb_hbm below = alloc_pages_of_hbm(self->core, 1);
	struct neuron_tpb_hbm odd = alloc_pages_of_hbm(self->core, 100 * KIB);
	struct loan whole = lend_and_use(self->core);
	const struct core *borrower = whole.borrower;
	struct loan part = lend(self->core, whole.borrower, odd);

	EXPECT_EQ(SECRET, load32(core_map(self->core, odd.mmap_offset, odd.size)));
	EXPECT_TRUE(can_reach(borrower, odd.addr));
	EXPECT_TRUE(can_reach(borrower, odd.addr + odd.size - 4));
	EXPECT_FALSE(can_reach(borrower, odd.addr - 4));
	EXPECT_FALSE(can_reach(borrower, odd.addr + odd.size));
	EXPECT_EQ(EINVAL, mmap_error(borrower, below.mmap_offset, 4096, READ_WRITE, MAP_SHARED));
	EXPECT_NE(0, SET_WINDOW(borrower, POOL, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
				.size_mib = self->chip->min_buffer / MIB, .target = below.addr));

	DO(free_hbm(borrower, part.import.index));
	EXPECT_TRUE(window_is_aimed(&whole));
	DO(free_hbm(borrower, whole.import.index));
	must_be_shut_out(&whole);
	EXPECT_FALSE(can_reach(borrower, odd.addr));
}

TEST_F(share, is_revoked_before_the_lenders_next_claim)
{
	struct loan loan = lend_and_use(self->core);
	int fd = export_hbm(self->core, loan.lent.index);
	struct core *next;

	core_close(self->core);
	next = core_claim(self->core);
	must_be_shut_out(&loan);
	EXPECT_EQ(0, model_peek(self->device, loan.lent.addr));

	EXPECT_EQ(REVOKED, TRY(loan.borrower, HBM_QUERY, hbm, .index = loan.import.index));
	EXPECT_EQ(REVOKED, TRY(loan.borrower, HBM_EXPORT, hbm_share, .index = loan.import.index));
	EXPECT_EQ(REVOKED, try_import(loan.borrower, fd));
	EXPECT_EQ(REVOKED, try_import(next, fd));
	EXPECT_EQ(0, free_hbm(loan.borrower, loan.import.index));
}

/* A message of one byte with room for one descriptor */
struct letter {
	struct msghdr message;
	struct iovec text;
	char byte;
	union {
		struct cmsghdr header;
		char room[CMSG_SPACE(sizeof(int))];
	};
};

static struct letter *new_letter(int fd)
{
	struct letter *letter = zalloc(sizeof(*letter));

	letter->text = (struct iovec){ &letter->byte, 1 };
	letter->message = (struct msghdr){ .msg_iov = &letter->text,
					   .msg_iovlen = 1,
					   .msg_control = letter->room,
					   .msg_controllen = sizeof(letter->room) };
	letter->header.cmsg_len = CMSG_LEN(sizeof(fd));
	letter->header.cmsg_level = SOL_SOCKET;
	letter->header.cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(&letter->header), &fd, sizeof(fd));
	return letter;
}

static int receive_fd(int socket)
{
	struct letter *letter = new_letter(-1);
	int fd;

	MUST(recvmsg(socket, &letter->message, 0) == 1);
	memcpy(&fd, CMSG_DATA(&letter->header), sizeof(fd));
	return fd;
}

#define HALF (64 * KIB)

/* Lends a buffer with a pattern in its first half. When asked, checks the second and exits. */
static noreturn void lend_from_this_process(const struct core *core, int socket)
{
	const struct core *lender = claim_neighbour(core);
	u32 index = alloc_hbm(lender, 2 * HALF).index;
	u8 *back = patterned_pages(HALF, 0), byte;

	DO(COPY_NOW(lender, OP_BYTES(AT_HBM(index, 0), AT_USER(patterned_pages(HALF, 1)), HALF)));
	MUST(sendmsg(socket, &new_letter(export_hbm(lender, index))->message, 0) == 1);
	MUST(read(socket, &byte, 1) == 1);
	DO(COPY_NOW(lender, OP_BYTES(AT_USER(back), AT_HBM(index, HALF + 1), HALF)));
	_exit(!has_pattern(back, HALF, 2));
}

TEST_F(share, carries_copies_between_two_processes_until_the_lender_exits)
{
	const struct core *core = self->core;
	u32 own = alloc_pages_of_hbm(core, HALF).index;
	u8 *back = patterned_pages(HALF, 0);
	struct neuron_tpb_hbm import;
	int sockets[2];
	pid_t lender;

	ASSERT_EQ(0, socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
	lender = fork();
	close(sockets[!!lender]);
	if (!lender)
		lend_from_this_process(core, sockets[1]);

	import = import_hbm(core, receive_fd(sockets[0]));
	DO(COPY_NOW(core, OP_BYTES(AT_HBM(own, 0), AT_HBM(import.index, 0), HALF),
		    OP_BYTES(AT_USER(back), AT_HBM(own, 0), HALF),
		    OP_BYTES(AT_HBM(import.index, HALF + 1), AT_USER(patterned_pages(HALF, 2)),
			     HALF)));
	EXPECT_TRUE(has_pattern(back, HALF, 1));
	EXPECT_EQ(REFUSAL(EINVAL, RANGE),
		  COPY_NOW(core, OP_FILL(AT_HBM(import.index, import.size - 1), 1, 2)));
	ASSERT_EQ(1, write(sockets[0], "", 1));
	EXPECT_EQ(0, reap(lender));

	claim_neighbour(core);
	EXPECT_EQ(REVOKED, COPY_NOW(core, OP_BYTES(AT_USER(back), AT_HBM(import.index, 0), 4)));
	EXPECT_EQ(REVOKED, COPY_NOW(core, OP_FILL(AT_HBM(import.index, 0), 1, 4)));
	EXPECT_EQ(0, model_peek(self->device, import.addr));
}

CORE_FIXTURE(ending, core_claim);
ON_EACH_GENERATION(ending);

static u64 hbm_used(const struct core *core)
{
	return strtoull(core_attr(core, "hbm_used"), NULL, 0);
}

TEST_F(ending, of_the_lenders_number_keeps_the_memory_until_the_borrower_closes)
{
	struct loan loan = lend(self->core, claim_neighbour(self->core),
				alloc_pages_of_hbm(self->core, 1));
	int fd = export_hbm(self->core, loan.lent.index);

	DO(free_hbm(self->core, loan.lent.index));
	EXPECT_NE(loan.lent.addr, alloc_pages_of_hbm(self->core, 1).addr);
	EXPECT_EQ(SECRET, load32(loan.words));

	munmap(loan.words, loan.lent.size);
	core_close(loan.borrower);
	device_settle(self->device);
	EXPECT_EQ(8 * KIB, hbm_used(self->core));
	close(fd);
	ASSERT_EQ(loan.lent.addr, alloc_pages_of_hbm(self->core, 1).addr);
	EXPECT_EQ(0, model_peek(self->device, loan.lent.addr));
}

TEST_F(ending, of_the_borrower_leaves_its_cores_next_claim_no_way_in)
{
	struct loan loan = lend_and_use(self->core);

	munmap(loan.words, loan.lent.size);
	core_close(loan.borrower);
	loan.borrower = core_claim(loan.borrower);
	start_prober(loan.borrower);
	EXPECT_FALSE(window_is_aimed(&loan));
	EXPECT_FALSE(can_reach(loan.borrower, loan.lent.addr));
	EXPECT_EQ(EINVAL,
		  mmap_error(loan.borrower, loan.import.mmap_offset, 4096, READ_WRITE, MAP_SHARED));
	EXPECT_EQ(SECRET, model_peek(self->device, loan.lent.addr));
}

TEST_F(ending, is_not_brought_by_a_reset_of_either_side)
{
	struct loan loan = lend_and_use(self->core);

	DO(reset_core(loan.lender));
	DO(reset_core(loan.borrower));
	start_prober(loan.borrower);
	EXPECT_TRUE(can_reach(loan.borrower, loan.lent.addr));
	EXPECT_EQ(SECRET, load32(loan.words));
}

/* The lender's core is handed on while the borrower's code has yet to be stopped. */
TEST_F(ending, of_the_lender_does_not_wait_for_the_borrowers_reset)
{
	struct loan loan = lend_and_use(self->core);

	model_fault(self->device, "status-us", 1000000);
	start_reset(loan.borrower);
	core_close(self->core);
	core_claim(self->core);
	DO(reset_core(loan.borrower));
	start_prober(loan.borrower);
	must_be_shut_out(&loan);
}

TEST_F(ending, by_a_kill_of_the_process_that_lends)
{
	struct core *borrower = claim_neighbour(self->core);
	struct loan loan = lend(self->core, borrower, alloc_hbm(self->core, 1));
	pid_t child = fork();
	u32 word;

	while (!child)
		pause();
	core_close(self->core);
	EXPECT_EQ(SECRET, load32(loan.words));
	kill(child, SIGKILL);
	reap(child);
	EXPECT_TRUE(EVENTUALLY(try_load32(loan.words, &word) == SIGBUS));
	EXPECT_FALSE(is_in_fence(borrower, loan.lent.addr));
}

TEST_F(ending, by_an_unbind_wipes_the_buffer_and_leaves_a_dead_dma_buf)
{
	struct loan loan = lend_and_use(self->core);
	int fd = export_hbm(self->core, loan.lent.index);
	u32 word;

	rebind_later(self->device);
	device_unbind(self->device);
	EXPECT_EQ(0, model_peek(self->device, loan.lent.addr));
	EXPECT_EQ(SIGBUS, try_load32(loan.words, &word));
	device_bind(self->device);
	EXPECT_EQ(REVOKED, try_import(core_claim(self->core), fd));
}

CORE_FIXTURE(import, core_claim);
ON_CAYMAN(import);

TEST_F(import, of_anything_but_another_cores_buffer_is_refused)
{
	struct dma_heap_allocation_data foreign = { .len = 4096, .fd_flags = O_RDWR };
	int fd = export_hbm(self->core, alloc_hbm(self->core, 1).index);
	const struct core *borrower = claim_neighbour(self->core);
	int heap = open("/dev/dma_heap/system", O_RDONLY);

	EXPECT_EQ(REFUSAL(EINVAL, NOT_EXPORTED), try_import(borrower, -1));
	EXPECT_EQ(REFUSAL(EINVAL, NOT_EXPORTED), try_import(borrower, self->core->fd));
	/* Debian's 6.1 has no other source of dma-bufs. */
	if (heap >= 0) {
		ASSERT_EQ(0, ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &foreign));
		EXPECT_EQ(REFUSAL(EINVAL, NOT_EXPORTED), try_import(borrower, foreign.fd));
	}
	EXPECT_EQ(REFUSAL(EXDEV, OTHER_CHIP),
		  try_import(core_claim(core_pick(device_find("sunda"))), fd));
	EXPECT_EQ(REFUSAL(EEXIST, IN_REACH), try_import(self->core, fd));
	EXPECT_EQ(0, try_import(borrower, fd));
	EXPECT_EQ(REFUSAL(EEXIST, IN_REACH), try_import(borrower, fd));

	EXPECT_EQ(FD_CLOEXEC, fcntl(fd, F_GETFD));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0));
}

TEST_F(import, takes_one_of_nine_entries_whatever_the_claim_has_allocated)
{
	struct core *borrower = claim_neighbour(self->core);
	struct loan loan;
	int fd;

	alloc_pages_of_hbm(borrower, 15 * MIB);
	for (int i = 0; i < 9; i++)
		loan = lend(self->core, borrower, alloc_hbm(self->core, 1));
	fd = export_hbm(self->core, alloc_hbm(self->core, 1).index);
	EXPECT_EQ(REFUSAL(ENOSPC, HBM_BUFFERS), try_import(borrower, fd));
	EXPECT_NE(NULL, strstr(read_text(format("/proc/self/fdinfo/%d", borrower->fd)),
			       "hbm-imported:\t9216 KiB"));
	DO(free_hbm(borrower, loan.import.index));
	EXPECT_EQ(0, try_import(borrower, fd));
}

TEST_F(import, that_is_passed_on_ends_with_the_first_lender_only)
{
	struct core *middle = claim_neighbour(self->core);
	struct core *last = core_claim(core_at(self->device, self->core->number ^ 4));
	struct loan first = lend(self->core, middle, alloc_hbm(self->core, 1)), second;
	u32 word;

	first.lent.index = first.import.index;
	second = lend(middle, last, first.lent);
	munmap(first.words, first.lent.size);
	core_close(middle);
	device_settle(self->device);
	EXPECT_EQ(SECRET, load32(second.words));
	core_close(self->core);
	device_settle(self->device);
	EXPECT_EQ(SIGBUS, try_load32(second.words, &word));
}

TEST_HARNESS_MAIN
