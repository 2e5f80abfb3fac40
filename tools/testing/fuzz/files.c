// SPDX-License-Identifier: GPL-2.0-only
/* All that can be done with a file besides calls: mappings, the ring, poll, flags and reopening */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fuzz.h"

#define PAGE	     4096UL
#define OUTSIDER_UID 1000

/* The raw system call changes this thread alone. Its capabilities go and come back with the uid. */
int open_observer(const struct core *core, enum file_role role)
{
	const char *node = core_node(core);
	int fd;

	MUST(role != OUTSIDER || !syscall(SYS_setresuid, -1, OUTSIDER_UID, -1));
	fd = open(node, O_RDONLY);
	MUST(fd >= 0 && (role != OUTSIDER || !syscall(SYS_setresuid, -1, 0, -1)));
	return fd;
}

/* Take a choice from the op's random bits. */
static u32 pick(u64 *bits, u32 below)
{
	u32 choice = *bits % below;

	*bits /= below;
	return choice;
}

static void unmap(struct mapping *mapping)
{
	MUST(!mapping->start || !munmap(mapping->start, mapping->size));
	mapping->start = NULL;
}

void unmap_all(struct worker *worker)
{
	for (size_t i = 0; i < ARRAY_SIZE(worker->mappings); i++)
		unmap(&worker->mappings[i]);
}

static bool lies_in(u64 offset, u64 size, u64 start, u64 length)
{
	return offset >= start && offset - start + size <= length;
}

static bool may_be_mapped(int fd, u64 offset, u64 size)
{
	struct neuron_tpb_hbm buffer = { .hdr.flags = NEURON_TPB_HBM_NEXT };
	int outcome;

	if (lies_in(offset, size, NEURON_TPB_MMAP_SBUF, SBUF_SIZE) ||
	    lies_in(offset, size, NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE))
		return true;
	while (!(outcome = call_sized(fd, NEURON_TPB_HBM_QUERY, &buffer, sizeof(buffer)))) {
		if (lies_in(offset, size, buffer.mmap_offset, buffer.size))
			return true;
		buffer.index++;
	}
	/* During a reset there is no telling. */
	return outcome != REFUSAL(EINVAL, INDEX);
}

static bool may_be_freed(const struct session *session, const struct mapping *mapping)
{
	return mapping->offset >= NEURON_TPB_MMAP_SBUF + SBUF_SIZE &&
	       load32(&session->frees_begun) != mapping->frees_ended;
}

static void map(const struct session *session, enum file_role role, struct mapping *mapping,
		u64 bits)
{
	struct neuron_tpb_hbm buffer = { .hdr.flags = NEURON_TPB_HBM_NEXT,
					 .index = pick(&bits, 8) };
	u32 frees_ended = load32(&session->frees_ended);
	int fd = session->fds[role];
	int outcome = call_sized(fd, NEURON_TPB_HBM_QUERY, &buffer, sizeof(buffer));
	const u64 offsets[] = { NEURON_TPB_MMAP_RING,
				NEURON_TPB_MMAP_EVT_SEM,
				NEURON_TPB_MMAP_SBUF,
				NEURON_TPB_MMAP_SBUF + SBUF_SIZE - 2 * PAGE,
				outcome ? 0 : buffer.mmap_offset,
				outcome ? 0 : buffer.mmap_offset + buffer.size - 2 * PAGE,
				PAGE << pick(&bits, 51) };
	u64 offset = offsets[pick(&bits, ARRAY_SIZE(offsets))];
	size_t size = pick(&bits, 4) ? PAGE * (1 + pick(&bits, 3)) : PAGE << pick(&bits, 16);
	int protection = PROT_READ | (pick(&bits, 3) ? PROT_WRITE : 0);
	int sharing = pick(&bits, 8) ? MAP_SHARED : MAP_PRIVATE;
	void *start;

	if (!pick(&bits, 4))
		offset += (pick(&bits, 5) - 2ULL) * PAGE;
	unmap(mapping);
	start = mmap(NULL, size, protection, sharing, fd, offset);
	if (start == MAP_FAILED) {
		MUST(errno == EINVAL || errno == EACCES || errno == ENODATA || errno == EOVERFLOW);
		return;
	}

	*mapping = (struct mapping){ start, size, offset, frees_ended };
	MUST(sharing == MAP_SHARED);
	if (offset == NEURON_TPB_MMAP_RING)
		MUST(protection == PROT_READ);
	else if (role != OWNER ||
		 !(may_be_mapped(fd, offset, size) || may_be_freed(session, mapping)))
		fail("file %u mapped %#zx bytes at %#llx", role, size, offset);
}

static bool is_sbuf_gap(const struct core *core, u64 offset)
{
	return lies_in(offset, 4, NEURON_TPB_MMAP_SBUF, SBUF_SIZE) &&
	       offset % (256 * KIB) >= core->chip->partition_size;
}

/* A mapping is trusted to respect SBUF's gaps, and EVT_SEM's holes and one-way registers. */
static void touch(const struct session *session, const struct mapping *mapping, u64 bits)
{
	u32 *word = (u32 *)mapping->start + pick(&bits, mapping->size / 4);
	u32 value, index = pick(&bits, NEURON_TPB_SEMAPHORES);

	if (mapping->offset == NEURON_TPB_MMAP_RING) {
		MUST(!try_load32(word, &value) && try_store32(word, 0) == SIGSEGV);
		return;
	}
	if (is_sbuf_gap(session->target->core, mapping->offset + ((u8 *)word - mapping->start)))
		return;
	if (mapping->offset == NEURON_TPB_MMAP_EVT_SEM)
		word = (u32 *)mapping->start + index;
	if (mapping->offset == NEURON_TPB_MMAP_EVT_SEM + PAGE)
		word = (u32 *)mapping->start + (NEURON_TPB_EVT_SEM_INC - PAGE) / 4 + index;
	else
		MUST(!try_load32(word, &value) || may_be_freed(session, mapping));
	MUST(try_store32(word, mapping->offset < NEURON_TPB_MMAP_SBUF ? bits & 1 : bits) !=
		     SIGBUS ||
	     may_be_freed(session, mapping));
}

/* Split it, move it, grow it, or take its pages away. */
static void reshape(struct mapping *mapping, u64 bits)
{
	bool ring = mapping->offset == NEURON_TPB_MMAP_RING;
	void *moved;

	switch (pick(&bits, 5)) {
	case 0:
		MUST(mprotect(mapping->start, mapping->size, PROT_READ | PROT_WRITE) == -ring);
		break;
	case 1:
		MUST(!mprotect(mapping->start, mapping->size, PROT_READ));
		break;
	case 2:
		MUST(mremap(mapping->start, mapping->size, mapping->size + PAGE, MREMAP_MAYMOVE) ==
		     MAP_FAILED);
		break;
	case 3:
		moved = mmap(NULL, mapping->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		MUST(mremap(mapping->start, mapping->size, mapping->size,
			    MREMAP_MAYMOVE | MREMAP_FIXED, moved) == moved);
		mapping->start = moved;
		break;
	default:
		if (ring || mapping->size == PAGE)
			break;
		MUST(!munmap(mapping->start, PAGE));
		*mapping = (struct mapping){ mapping->start + PAGE, mapping->size - PAGE,
					     mapping->offset + PAGE, mapping->frees_ended };
	}
}

/* Other threads give slots back meanwhile, so a record counts only if the tail has not moved. */
static void check_records(const struct neuron_tpb_ring *ring, u32 tail, u32 head)
{
	const struct neuron_tpb_record *slots = (const void *)ring + ring->offset;
	bool sound = head - tail <= ring->records;
	u64 next_seq = 0;

	for (u32 at = tail; sound && at != head && at - tail < 256; at++) {
		const struct neuron_tpb_record *record = &slots[at % ring->records];
		bool dropped = record->type == NEURON_TPB_RECORD_LOST && record->lost.count;

		sound = record->type && record->type <= NEURON_TPB_RECORD_COPY &&
			record->type != NEURON_TPB_RECORD_GARBAGE &&
			record->type != NEURON_TPB_RECORD_END &&
			(at == tail || record->seq == next_seq);
		next_seq = record->seq + (dropped ? record->lost.count : 1);
	}
	/* The driver moves the tail before it reuses a slot. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	MUST(sound || load32(&ring->tail) != tail);
}

/* The duplicate keeps this the same file while another thread reopens the observer. */
static void read_ring(int shared_fd, enum file_role role, u64 bits)
{
	struct neuron_tpb_ring_setup setup = { .records = NEURON_TPB_MIN_RECORDS };
	struct neuron_tpb_ring_advance advance = {};
	const struct neuron_tpb_ring *ring;
	int fd = dup(shared_fd), outcome;
	u32 head, tail;

	if (call_sized(fd, NEURON_TPB_RING_SETUP, &setup, sizeof(setup))) {
		setup.records = 0;
		DO(call_sized(fd, NEURON_TPB_RING_SETUP, &setup, sizeof(setup)));
	}
	ring = mmap(NULL, setup.mmap_size, PROT_READ, MAP_SHARED, fd, NEURON_TPB_MMAP_RING);
	MUST(ring != MAP_FAILED && ring->records == setup.records);
	tail = __atomic_load_n(&ring->tail, __ATOMIC_ACQUIRE);
	head = __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE);
	MUST(role != OUTSIDER || !head);
	check_records(ring, tail, head);

	advance.tail = pick(&bits, 2) ? head : tail + pick(&bits, head - tail + 3) - 1;
	outcome = call_sized(fd, NEURON_TPB_RING_ADVANCE, &advance, sizeof(advance));
	MUST(!outcome || outcome == REFUSAL(EINVAL, RING_POSITION));
	MUST(!munmap((void *)ring, setup.mmap_size) && !close(fd));
}

static void reopen(const struct session *session, enum file_role role)
{
	int fd = open_observer(session->target->core, role);

	MUST(dup2(fd, session->fds[role]) >= 0 && !close(fd));
}

void use_file(struct worker *worker, const struct op *op)
{
	struct mapping *mapping =
		&worker->mappings[op->arg.quads[0] % ARRAY_SIZE(worker->mappings)];
	struct pollfd request = { worker->session->fds[op->file], POLLIN };
	u64 bits = op->arg.quads[1];
	u32 choice = op->arg.quads[2] % 32;

	worker->file_ops++;
	if (choice < 6)
		map(worker->session, op->file, mapping, bits);
	else if (choice < 16 && mapping->start)
		touch(worker->session, mapping, bits);
	else if (choice < 19 && mapping->start)
		reshape(mapping, bits);
	else if (choice == 19 || choice == 20)
		read_ring(request.fd, op->file, bits);
	else if (choice == 21 && op->file != OWNER)
		reopen(worker->session, op->file);
	else if (choice == 22)
		MUST(!fcntl(request.fd, F_SETFL, bits % 2 ? O_NONBLOCK : 0));
	else if (choice == 23)
		MUST(ioctl(request.fd, NEURON_TPB_IOCTL(REQUESTS + bits % (256 - REQUESTS)),
			   bits) &&
		     errno == ENOTTY);
	else
		MUST((poll(&request, 1, 0) >= 0 || errno == EINTR) && !(request.revents & ~POLLIN));
}
