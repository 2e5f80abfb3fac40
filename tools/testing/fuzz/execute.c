// SPDX-License-Identifier: GPL-2.0-only
/* Making a call, and holding its outcome to the header's promises */
#include <sys/ioctl.h>

#include "fuzz.h"

#define LONGEST_WAIT (100 * 1000)

static bool take_one(int *left)
{
	return __atomic_fetch_sub(left, 1, __ATOMIC_RELAXED) > 0;
}

/* The main thread's signals end a long wait, but not soon. */
static void shorten(__u64 *timeout_ns)
{
	if (*timeout_ns > LONGEST_WAIT && !one_in(64))
		*timeout_ns = draw(LONGEST_WAIT);
}

/* A file costs as much as a hundred other calls, and one that is missing is logged. */
static bool load_is_due(const union any_arg *arg, u32 rarity)
{
	return one_in(arg->hdr.flags & NEURON_TPB_FROM_MEMORY ? rarity : 4 * rarity);
}

/* Ration the calls that are slow or cannot be undone, and keep them to sizes that are quick. */
static bool make_affordable(struct session *session, unsigned long request, union any_arg *arg)
{
	bool late = __atomic_load_n(&session->calls_left, __ATOMIC_RELAXED) < session->late_below;

	switch (request) {
	case NEURON_TPB_RESET:
		return late && one_in(64) && take_one(&session->resets_left);
	case NEURON_TPB_LOAD:
	case NEURON_TPB_CAM_LOAD:
		return load_is_due(arg, 3);
	case NEURON_TPB_BRING_UP:
		return late && load_is_due(arg, 6);
	case NEURON_TPB_RELEASE:
		return late;
	case NEURON_TPB_HBM_ALLOC:
		if (!AS(hbm, arg)->size || AS(hbm, arg)->size > 64 * GIB)
			return true;
		/* All that lies before a buffer is zeroed too. */
		if (AS(hbm, arg)->align > 16 * MIB && AS(hbm, arg)->align <= 32 * GIB)
			AS(hbm, arg)->align >>= 11;
		AS(hbm, arg)->size = 1 + (AS(hbm, arg)->size - 1) % (4 * MIB);
		return one_in(4);
	case NEURON_TPB_HBM_FREE:
	case NEURON_TPB_HBM_EXPORT:
	case NEURON_TPB_HOST_UNREGISTER:
		return one_in(8);
	case NEURON_TPB_COPY_WAIT:
		shorten(&AS(copy_wait, arg)->timeout_ns);
		return true;
	case NEURON_TPB_RING_SETUP:
		return AS(ring_setup, arg)->records <= 4 * NEURON_TPB_DEFAULT_RECORDS ||
		       AS(ring_setup, arg)->records > NEURON_TPB_MAX_RECORDS;
	case NEURON_TPB_MEM_READ:
	case NEURON_TPB_MEM_WRITE:
		return AS(mem, arg)->length <= 1024 || AS(mem, arg)->length > MIB || one_in(32);
	case NEURON_TPB_SEM_BATCH:
		return AS(sem_batch, arg)->count < 64 || one_in(4);
	case NEURON_TPB_SEM_WAIT:
		shorten(&AS(sem_wait, arg)->timeout_ns);
		return true;
	case NEURON_TPB_RING_ADVANCE:
		shorten(&AS(ring_advance, arg)->timeout_ns);
		return true;
	case NEURON_TPB_STATUS:
		shorten(&AS(status, arg)->timeout_ns);
		return true;
	default:
		return true;
	}
}

/* A privileged owner may give firmware boot values that kill it, and the model would complain. */
static bool kills_firmware(unsigned long request, const union any_arg *arg)
{
	u32 index = AS(lr_set, arg)->index;

	return request == NEURON_TPB_LR_SET && (index == 1 || index == 2 || index == 19);
}

/* Put @size bytes in that place, if it can be written. From IN_MEMORY, @room bytes can be used. */
static u8 *place(const struct worker *worker, enum place place, u8 *edge, size_t room,
		 const void *bytes, size_t size)
{
	switch (place) {
	case IN_MEMORY:
	case UNALIGNED:
		return memcpy(edge - room + (place == UNALIGNED), bytes, size);
	case OVER_THE_EDGE:
		size = 1 + draw(size < 64 ? size : 64);
		return memcpy(edge - size, bytes, size);
	case READ_ONLY:
		return worker->read_only;
	case IN_THE_KERNEL:
		return (u8 *)0xffffffff81000000;
	case IN_SBUF:
		/* Far from where programs start. Only buffers go here. */
		return (u8 *)worker->session->sbuf + SBUF_BUFFER;
	default:
		return NULL;
	}
}

/* The reasons are listed errno by errno. */
static int errno_of(u32 reason)
{
	static const u8 last_reasons[][2] = {
		{ NEURON_TPB_WHY_RING_POSITION, EINVAL }, { NEURON_TPB_WHY_UNPROVED, EOPNOTSUPP },
		{ NEURON_TPB_WHY_NOT_OWNER, EBADF },	  { NEURON_TPB_WHY_LOCKDOWN, EPERM },
		{ NEURON_TPB_WHY_REACH, EACCES },	  { NEURON_TPB_WHY_OVERLAP, EADDRINUSE },
		{ NEURON_TPB_WHY_BLOB_MISSING, ENOENT },  { NEURON_TPB_WHY_BLOB_OVERSIZE, EFBIG },
		{ NEURON_TPB_WHY_NO_SENTINEL, ENOEXEC },  { NEURON_TPB_WHY_NO_RING, ENODATA },
		{ NEURON_TPB_WHY_RUNNING, EBUSY },	  { NEURON_TPB_WHY_RING_EXISTS, EEXIST },
		{ NEURON_TPB_WHY_HBM_BUFFERS, ENOSPC },	  { NEURON_TPB_WHY_RESET_FAILED, EIO },
		{ NEURON_TPB_WHY_BLOB_ELF, ENOEXEC },	  { NEURON_TPB_WHY_WINDOW_HIDDEN, EINVAL },
		{ NEURON_TPB_WHY_TARGET_SIZE, EACCES },	  { NEURON_TPB_WHY_MEMLOCK, ENOMEM },
		{ NEURON_TPB_WHY_USER_MEMORY, EFAULT },	  { NEURON_TPB_WHY_COPY_OVERLAP, EINVAL },
		{ NEURON_TPB_WHY_QUEUE_FULL, ENOSPC },	  { NEURON_TPB_WHY_COPY_FAILED, EIO },
		{ NEURON_TPB_WHY_CANCELED, ECANCELED },	  { NEURON_TPB_WHY_REVOKED, ESTALE },
		{ NEURON_TPB_WHY_NOT_EXPORTED, EINVAL },  { NEURON_TPB_WHY_OTHER_CHIP, EXDEV },
		{ NEURON_TPB_WHY_IN_REACH, EEXIST },	  { NEURON_TPB_WHY_UNFENCED, EPERM },
	};

	for (size_t i = 0; i < ARRAY_SIZE(last_reasons); i++)
		if (reason <= last_reasons[i][0])
			return last_reasons[i][1];
	return 0;
}

/* The device is sound and memory is plenty, so ENODEV and ENOMEM are not among these. */
static bool needs_no_reason(int error)
{
	return error == E2BIG || error == EFAULT || error == EAGAIN || error == EINTR ||
	       error == ETIMEDOUT;
}

static bool is_open_to(enum file_role role, unsigned long request)
{
	switch (request) {
	case NEURON_TPB_GET_INFO:
	case NEURON_TPB_RING_SETUP:
	case NEURON_TPB_RING_ADVANCE:
	case NEURON_TPB_CSR_DESCRIBE:
	case NEURON_TPB_WINDOW_PLACE:
		return true;
	case NEURON_TPB_STATUS:
	case NEURON_TPB_MEM_READ:
	case NEURON_TPB_HBM_QUERY:
	case NEURON_TPB_CSR_READ:
	case NEURON_TPB_FENCE_GET:
		return role != OUTSIDER;
	default:
		return role == OWNER;
	}
}

static bool is_unchanged(const struct op *op, const union any_arg *sent, union any_arg reply)
{
	/* A blocking copy says how far it got, and a wait for all copies which was the last. */
	if (op->step->request == NEURON_TPB_COPY && !(sent->hdr.flags & NEURON_TPB_COPY_QUEUE)) {
		AS(copy, &reply)->done = AS(copy, sent)->done;
		AS(copy, &reply)->done_bytes = AS(copy, sent)->done_bytes;
	}
	if (op->step->request == NEURON_TPB_COPY_WAIT && !AS(copy_wait, sent)->ticket)
		AS(copy_wait, &reply)->last = AS(copy_wait, sent)->last;
	return !memcmp(&reply.hdr + 1, &sent->hdr + 1, sizeof(*sent) - sizeof(sent->hdr));
}

/* What is wrong with the outcome of a call whose argument was in plain memory, or NULL */
static const char *judge(const struct op *op, const union any_arg *sent, const union any_arg *reply,
			 int error)
{
	const struct neuron_tpb_why *why = &reply->hdr.why;
	size_t size = op->step->arg.hdr.size;

	if (reply->hdr.size != sent->hdr.size || reply->hdr.flags != sent->hdr.flags)
		return "it changed the header";
	if (memcmp(reply->bytes + size, sent->bytes + size, sizeof(*sent) - size))
		return "it wrote past its argument";
	if (!error)
		return NULL;
	if (!is_unchanged(op, sent, *reply))
		return "it failed, and changed its argument";
	if (sent->hdr.size < sizeof(sent->hdr))
		return error == EINVAL ? NULL : "it had no header";
	if (why->reason ? error != errno_of(why->reason) : !needs_no_reason(error))
		return "its errno and reason do not agree";
	if ((why->engine >= ENGINES && why->engine != NEURON_TPB_NONE) ||
	    (why->part >= PARTS && why->part != NEURON_TPB_NONE))
		return "it blames no real engine or part";
	return NULL;
}

static noreturn void report(const struct op *op, const union any_arg *arg, int error,
			    const char *fault)
{
	char *words = "";

	for (size_t i = 0; i < op->step->arg.hdr.size / 4; i++)
		words = format("%s %x", words, arg->words[i]);
	fail("%s on file %u gave '%s', but %s; its argument is now%s", op->step->name, op->file,
	     strerror(error), fault, words);
}

bool execute_call(struct worker *worker, const struct op *op)
{
	const struct step *step = op->step;
	unsigned int number = _IOC_NR(step->request);
	enum place arg_place = op->arg_place == IN_SBUF ? IN_MEMORY : op->arg_place;
	union any_arg sent = op->arg, reply;
	union payload payload = op->payload;
	bool is_free = step->request == NEURON_TPB_HBM_FREE;
	const char *fault;
	int error;
	u8 *arg;

	if (kills_firmware(step->request, &sent) ||
	    !make_affordable(worker->session, step->request, &sent))
		return false;

	/* The driver writes only through a copy's addresses and this, so others may be anything. */
	tame_copy_call(worker->session, step, &sent, &payload);
	if (step->buffer)
		sent.quads[step->buffer_quad] = address_of(place(worker, op->buffer_place,
								 worker->buffer_edge, BUFFER_ROOM,
								 &payload, PAYLOAD_SIZE));
	arg = place(worker, arg_place, worker->arg_edge, ARG_ROOM, &sent, sizeof(sent));

	__atomic_fetch_add(&worker->session->frees_begun, is_free, __ATOMIC_SEQ_CST);
	error = ioctl(worker->session->fds[op->file], step->request, arg) ? errno : 0;
	__atomic_fetch_add(&worker->session->frees_ended, is_free, __ATOMIC_SEQ_CST);
	worker->calls[number]++;
	worker->successes[number] += !error;
	if (!error && !is_open_to(op->file, step->request))
		report(op, &sent, error, "the file may not make it");
	if (arg_place > UNALIGNED)
		return true;

	memcpy(&reply, arg, sizeof(reply));
	memset(arg, 0, sizeof(reply));
	fault = judge(op, &sent, &reply, error);
	if (fault)
		report(op, &reply, error, fault);
	if (!error)
		note_handle(worker->session, step->request, &reply);
	else if (sent.hdr.size >= sizeof(sent.hdr))
		worker->reasons[reply.hdr.why.reason]++;
	return true;
}
