// SPDX-License-Identifier: MIT
/* Turns a refused ioctl into "CORE: cannot ACT: SUBJECT: CAUSE; NEXT STEP". */
#include "internal.h"

#define NR(request) _IOC_NR(NEURON_TPB_##request)
#define WHY(reason) NEURON_TPB_WHY_##reason

static const char *const actions[] = {
	[NR(GET_INFO)] = "describe the core",
	[NR(RESET)] = "reset the core",
	[NR(LOAD)] = "load firmware",
	[NR(CAM_LOAD)] = "load the CAM",
	[NR(RELEASE)] = "release the engine",
	[NR(BRING_UP)] = "bring up the engines",
	[NR(WINDOW_SET)] = "set windows",
	[NR(SEM)] = "operate on a semaphore or event",
	[NR(SEM_BATCH)] = "run the batch of semaphore operations",
	[NR(SEM_WAIT)] = "wait for the semaphore",
	[NR(RING_SETUP)] = "set up the ring",
	[NR(RING_ADVANCE)] = "read the ring",
	[NR(START)] = "start the program",
	[NR(HALT)] = "halt the program",
	[NR(STATUS)] = "get the engine's state",
	[NR(BREAK_SET)] = "set breakpoints",
	[NR(MEM_READ)] = "read engine memory",
	[NR(MEM_WRITE)] = "write engine memory",
	[NR(TENSOR_SET)] = "set the tensor descriptor",
	[NR(LR_SET)] = "set the lr register",
	[NR(CONFIG)] = "configure the engine",
	[NR(ATOMIC)] = "access the atomic register",
	[NR(HBM_ALLOC)] = "allocate HBM",
	[NR(HBM_QUERY)] = "look up the HBM buffer",
	[NR(HBM_FREE)] = "free the HBM buffer",
	[NR(HBM_EXPORT)] = "export the HBM buffer",
	[NR(HBM_IMPORT)] = "import the HBM buffer",
	[NR(FENCE_SET)] = "switch the fence",
	[NR(CSR_DESCRIBE)] = "describe the register",
	[NR(CSR_READ)] = "read the register",
	[NR(WINDOW_PLACE)] = "look up the window's place",
	[NR(FENCE_GET)] = "list the fence's entries",
	[NR(COPY)] = "copy",
	[NR(COPY_WAIT)] = "finish the queued copies",
	[NR(HOST_REGISTER)] = "register the memory",
	[NR(HOST_UNREGISTER)] = "unregister the memory",
};

static const char *const causes[NEURON_TPB_REASONS] = {
	[WHY(STRUCT_SIZE)] = "the argument is too short; set hdr.size to its size",
	[WHY(FLAGS)] = "a flag is unknown, or two flags exclude each other",
	[WHY(RESERVED)] = "a field that this request does not use is set; leave it zero",
	[WHY(ENGINE)] = "no such engine; there are pe, act, pool, dve and sp",
	[WHY(INDEX)] = "an index is out of range",
	[WHY(VALUE)] = "a value does not fit its field",
	[WHY(COUNT)] = "a count or size is zero or above its limit",
	[WHY(ALIGNMENT)] = "an address, offset or length is misaligned",
	[WHY(RANGE)] = "the range runs past the end of the memory or address space",
	[WHY(DUPLICATE)] = "the batch names this window twice",
	[WHY(SET_NAME)] =
		"bad name of a firmware set; use letters, digits and ._+- with no leading or double dot",
	[WHY(WINDOW_SIZE)] = "the size must be a power of two from 1 MiB to 512 GiB",
	[WHY(WINDOW_FIXED)] = "this window has another, fixed address and size; give 0 for both",
	[WHY(RING_POSITION)] =
		"more records were given back than the ring holds; use one reader at a time",
	[WHY(GENERATION)] = "this generation lacks the feature",
	[WHY(NOT_ON_ENGINE)] =
		"this engine lacks the feature; only pool has Q7s, and sp has no CAM",
	[WHY(UNPROVED)] = "the hardware for this did not prove itself; see \"neuron-tpb doctor\"",
	[WHY(NOT_OWNER)] = "only the owner may, and this is an observer; claim the core",
	[WHY(PRIVILEGE)] =
		"this needs privilege; open the core with CAP_SYS_RAWIO, or have root set its \"trusted\" attribute",
	[WHY(LOCKDOWN)] = "the kernel is locked down, which allows only named firmware",
	[WHY(REACH)] =
		"the target is outside the claim's reach; keep all of it in the core's own SBUF, EVT_SEM or HBM buffers",
	[WHY(OVERLAP)] = "clear that one, or choose another address",
	[WHY(BLOB_MISSING)] = "no such file under /lib/firmware; install it, or name another set",
	[WHY(BLOB_OVERSIZE)] = "it is larger than its memory",
	[WHY(BLOB_EMPTY)] =
		"it is empty, is not a regular file, or unpacks to more than its memory holds",
	[WHY(BLOB_RAGGED)] =
		"it is cut short; CAMs are whole 16-byte slots, and tables 128-byte records",
	[WHY(BLOB_UNREADABLE)] = "the kernel's firmware loader could not read it; see dmesg",
	[WHY(NO_SENTINEL)] =
		"it does not start with the boot sentinel; if that is meant, load and release in two steps",
	[WHY(NO_FIRMWARE)] = "no firmware is loaded that could be released; load it first",
	[WHY(STALLED)] = "the processor is stalled; load firmware and release it first",
	[WHY(NEVER_STARTED)] = "there is no program to resume; give a start address",
	[WHY(NO_RING)] = "the file has no ring; set one up first",
	[WHY(RELEASED)] = "the processor is already released; reset the core to start again",
	[WHY(RUNNING)] = "the engine is running a program; halt it or wait until it stops",
	[WHY(RING_EXISTS)] = "the file has a ring of another size; ask for 0 records to use it",
	[WHY(OBSERVERS)] = "this user has too many observers of the core with a ring; close one",
	[WHY(MEMLOCK)] =
		"this user's rings would pass the limit on locked memory; raise \"ulimit -l\", ask for fewer records, or close an observer",
	[WHY(HBM_FULL)] =
		"the core's share has no free place of that size and alignment; without an alignment, sizes are rounded up to a power of two",
	[WHY(HBM_BUFFERS)] =
		"too few of the fence's 9 entries for imports are left; a buffer that was allocated without an alignment takes only one",
	[WHY(HUNG)] = "firmware did not answer; reset the core",
	[WHY(SENTINEL_LOST)] = "the boot sentinel vanished after the release; reset the core",
	[WHY(RESET_FAILED)] = "the core did not come out of its reset; claim it again to retry",
	[WHY(BLOB_ELF)] = "it is an ELF file; \"neuron-tpb install\" makes a set of one",
	[WHY(WINDOW_HIDDEN)] =
		"a processor sees its own memories at 0 and its registers at 0x4000000, which would hide part of the window; choose an address clear of those two MiB",
	[WHY(TARGET_SIZE)] =
		"the buffer is smaller than this window, whose size is fixed; align it to 64 MiB for windows 8 and 9, or use one of the 16 MiB windows 0 to 7",
	[WHY(USER_MEMORY)] =
		"the program's memory is not mapped, forbids the access, or cannot be pinned; a device's memory cannot, nor a file on disk that is to be registered or queued as a destination",
	[WHY(READ_ONLY)] = "the destination was registered as read-only",
	[WHY(COPY_ENDS)] = "no end is on the chip; use memcpy or memset for the host's memory",
	[WHY(COPY_OVERLAP)] = "source and destination overlap; go through another buffer",
	[WHY(QUEUE_FULL)] = "65536 operations are queued already; wait for some of them",
	[WHY(COPY_FAILED)] = "the DMA engine has hung or aborted; reset the core, which keeps HBM",
	[WHY(CANCELED)] = "the core was reset before the copy had ended",
	[WHY(REVOKED)] = "the claim that exported the buffer has ended, and its memory is gone",
	[WHY(NOT_EXPORTED)] = "the descriptor is not a dma-buf that this driver has exported",
	[WHY(OTHER_CHIP)] = "the buffer is on another chip; copy it through the host",
	[WHY(IN_REACH)] = "the buffer is the claim's own, or the claim has imported it already",
	[WHY(UNFENCED)] =
		"the core has no fence to confine a module; open it with CAP_SYS_RAWIO, or have root set its \"trusted\" attribute",
};

#define SEM_INDEX     "the index must be below 256"
#define SEM_VALUE     "an event is 0 or 1, and the operation must be a known one"
#define MEM_ALIGNMENT "offset and length must be multiples of 4"
#define PC_ALIGNMENT  "an instruction's address is a multiple of 64"
#define NO_BUFFER     "the claim has no such buffer; it was never allocated, or has been freed"
#define Q7_INDEX      "the Q7s are numbered 0 to 7"
#define CACHE_BLOCK   "the cache block size must be a power of two from 1024 to 16384"

/* Where the request makes a general reason precise */
static const char *const precise_causes[][NEURON_TPB_REASONS] = {
	[NR(LOAD)][WHY(VALUE)] = CACHE_BLOCK,
	[NR(BRING_UP)][WHY(VALUE)] = CACHE_BLOCK,
	[NR(BRING_UP)][WHY(ENGINE)] =
		"an engine does not exist, or is named for hardware decoding but not brought up",
	[NR(RELEASE)][WHY(INDEX)] = Q7_INDEX,
	[NR(WINDOW_SET)][WHY(INDEX)] = "no such window or Q7; there are 40 (11 on sunda) and 8",
	[NR(WINDOW_SET)][WHY(COUNT)] = "a batch has 1 to 40 windows",
	[NR(WINDOW_SET)][WHY(ALIGNMENT)] = "address and target must be aligned to the size",
	[NR(SEM)][WHY(INDEX)] = SEM_INDEX,
	[NR(SEM)][WHY(VALUE)] = SEM_VALUE,
	[NR(SEM_BATCH)][WHY(INDEX)] = SEM_INDEX,
	[NR(SEM_BATCH)][WHY(VALUE)] = SEM_VALUE,
	[NR(SEM_BATCH)][WHY(COUNT)] = "a batch has 1 to 4096 operations",
	[NR(SEM_WAIT)][WHY(INDEX)] = SEM_INDEX,
	[NR(RING_SETUP)][WHY(COUNT)] = "its size must be a power of two from 128 to 1048576",
	[NR(START)][WHY(RESERVED)] = "a start address needs the flag NEURON_TPB_START_AT",
	[NR(START)][WHY(ALIGNMENT)] = PC_ALIGNMENT,
	[NR(HALT)][WHY(STALLED)] = "its NX is stalled and runs no program; only a reset stops Q7s",
	[NR(BREAK_SET)][WHY(ALIGNMENT)] = PC_ALIGNMENT,
	[NR(BREAK_SET)][WHY(COUNT)] = "the count must be at least 1",
	[NR(BREAK_SET)][WHY(VALUE)] =
		"the opcode has bits outside the mask, so nothing would match",
	[NR(MEM_READ)][WHY(ALIGNMENT)] = MEM_ALIGNMENT,
	[NR(MEM_READ)][WHY(INDEX)] = Q7_INDEX,
	[NR(MEM_WRITE)][WHY(ALIGNMENT)] = MEM_ALIGNMENT,
	[NR(MEM_WRITE)][WHY(INDEX)] = Q7_INDEX,
	[NR(TENSOR_SET)][WHY(INDEX)] = "the index must be below 32",
	[NR(LR_SET)][WHY(INDEX)] = "the index must be below 60",
	[NR(ATOMIC)][WHY(INDEX)] = "the index must be below 64",
	[NR(HBM_ALLOC)][WHY(COUNT)] =
		"a buffer has at least 1 byte, and without an alignment at most 4 GiB",
	[NR(HBM_ALLOC)][WHY(ALIGNMENT)] = "the alignment must be a power of two",
	[NR(HBM_QUERY)][WHY(INDEX)] = NO_BUFFER,
	[NR(HBM_FREE)][WHY(INDEX)] = NO_BUFFER,
	[NR(HBM_EXPORT)][WHY(INDEX)] = NO_BUFFER,
	[NR(CSR_READ)][WHY(INDEX)] = "no such register, or an atomic one, which a read may change",
	[NR(CSR_READ)][WHY(RANGE)] = "the register has fewer instances",
	[NR(WINDOW_PLACE)][WHY(INDEX)] = "no such window",
	[NR(COPY)][WHY(COUNT)] = "a call has 1 to 4096 operations",
	[NR(COPY)][WHY(INDEX)] =
		"no such buffer, registered memory or semaphore; it may have been given up",
	[NR(COPY)][WHY(VALUE)] =
		"the kind or a space is unknown, a fill's value is above 255, or the progress lies outside the call",
	[NR(COPY)][WHY(RANGE)] =
		"the range runs past the end of its buffer, registered memory or SBUF partition",
	[NR(COPY)][WHY(MEMLOCK)] =
		"a queued copy pins its memory, and this would pass the limit on locked memory; raise \"ulimit -l\", or use a blocking copy",
	[NR(COPY)][WHY(REVOKED)] =
		"the exporter of a buffer has ended; if a queued copy used it, reset the core to restart the queue",
	[NR(COPY_WAIT)][WHY(INDEX)] = "no queued call has had that ticket",
	[NR(HOST_REGISTER)][WHY(COUNT)] = "the size is 0",
	[NR(HOST_REGISTER)][WHY(MEMLOCK)] =
		"it would pass this user's limit on locked memory; raise \"ulimit -l\", or copy without registering",
	[NR(HOST_UNREGISTER)][WHY(INDEX)] = "the claim has no registered memory of that number",
};

void ntpb_explain_errno(int err)
{
	switch (err) {
	case ENODEV:
		ntpb_error_append("the claim has ended or the device is gone; open the core again");
		break;
	case EAGAIN:
		ntpb_error_append("the core is being reset; try again when poll reports POLLOUT");
		break;
	case ETIMEDOUT:
		ntpb_error_append("timed out");
		break;
	case ENOTTY:
	case E2BIG:
		ntpb_error_append("the driver does not know this request; update the module");
		break;
	default:
		ntpb_error_append("%s", strerror(err));
	}
}

static void name_blob(const struct ntpb_core *core, const struct neuron_tpb_hdr *hdr,
		      const char *set)
{
	const char *engine = ntpb_name(NTPB_NAMES_ENGINE, hdr->why.engine);
	const char *part = ntpb_name(NTPB_NAMES_PART, hdr->why.part);

	if (hdr->flags & NEURON_TPB_FROM_MEMORY)
		ntpb_error_append("the %s blob: ", part);
	else
		ntpb_error_append("neuron_tpb/%s/%.*s/%s_%s.bin: ",
				  ntpb_name(NTPB_NAMES_ARCH, core->info.arch),
				  NEURON_TPB_SET_NAME_SIZE, set[0] ? set : "default", engine, part);
}

static void name_firmware(const struct ntpb_core *core, const struct neuron_tpb_hdr *hdr,
			  const char *set)
{
	if (hdr->why.reason == WHY(SET_NAME))
		ntpb_error_append("\"%.*s\": ", NEURON_TPB_SET_NAME_SIZE, set);
	else if ((hdr->why.reason >= WHY(BLOB_MISSING) && hdr->why.reason <= WHY(NO_SENTINEL)) ||
		 hdr->why.reason == WHY(BLOB_ELF))
		name_blob(core, hdr, set);
}

/* Only these reasons come from a look at one item, which shows that the caller's array is there. */
static bool about_an_item(unsigned int reason)
{
	switch (reason) {
	case WHY(INDEX):
	case WHY(VALUE):
	case WHY(ALIGNMENT):
	case WHY(RANGE):
	case WHY(DUPLICATE):
	case WHY(WINDOW_SIZE):
	case WHY(WINDOW_FIXED):
	case WHY(WINDOW_HIDDEN):
	case WHY(REACH):
	case WHY(TARGET_SIZE):
	case WHY(OVERLAP):
		return true;
	default:
		return false;
	}
}

static void name_window(const struct neuron_tpb_window_set *arg)
{
	const struct neuron_tpb_window *window = (const void *)(uintptr_t)arg->windows;

	if (!about_an_item(arg->hdr.why.reason) || arg->hdr.why.item >= arg->count)
		return;
	window += arg->hdr.why.item;
	ntpb_error_append("window %u", window->index);
	if (window->size_mib)
		ntpb_error_append(" (%u MiB at 0x%llx to 0x%llx)", window->size_mib, window->at,
				  window->target);
	else if (!(window->flags & NEURON_TPB_WINDOW_CLEAR))
		ntpb_error_append(" (to 0x%llx)", window->target);
	ntpb_error_append(": ");
}

static void name_operation(const struct neuron_tpb_copy *arg)
{
	switch (arg->hdr.why.reason) {
	case WHY(RESERVED):
	case WHY(INDEX):
	case WHY(VALUE):
	case WHY(RANGE):
	case WHY(MEMLOCK):
	case WHY(USER_MEMORY):
	case WHY(READ_ONLY):
	case WHY(COPY_ENDS):
	case WHY(COPY_OVERLAP):
		if (arg->count > 1)
			ntpb_error_append("operation %u: ", arg->hdr.why.item);
		break;
	default:
		break;
	}
}

static void name_subject(const struct ntpb_core *core, unsigned long request,
			 const struct neuron_tpb_hdr *hdr)
{
	if (hdr->why.engine < NEURON_TPB_ENGINES)
		ntpb_error_append("%s: ", ntpb_name(NTPB_NAMES_ENGINE, hdr->why.engine));

	if (request == NEURON_TPB_LOAD)
		name_firmware(core, hdr, ((const struct neuron_tpb_load *)hdr)->set);
	else if (request == NEURON_TPB_CAM_LOAD)
		name_firmware(core, hdr, ((const struct neuron_tpb_cam_load *)hdr)->set);
	else if (request == NEURON_TPB_BRING_UP)
		name_firmware(core, hdr, ((const struct neuron_tpb_bring_up *)hdr)->set);
	else if (request == NEURON_TPB_WINDOW_SET)
		name_window((const struct neuron_tpb_window_set *)hdr);
	else if (request == NEURON_TPB_COPY)
		name_operation((const struct neuron_tpb_copy *)hdr);
	else if (request == NEURON_TPB_SEM_BATCH && about_an_item(hdr->why.reason))
		ntpb_error_append("operation %u: ", hdr->why.item);
}

static const char *cause_of(unsigned int nr, const struct neuron_tpb_hdr *hdr)
{
	if (hdr->why.reason == WHY(BLOB_EMPTY) && hdr->flags & NEURON_TPB_FROM_MEMORY)
		return "it is empty or was not given";
	if (nr < ARRAY_SIZE(precise_causes) && precise_causes[nr][hdr->why.reason])
		return precise_causes[nr][hdr->why.reason];
	return causes[hdr->why.reason];
}

static void name_cause(const struct ntpb_core *core, unsigned int nr,
		       const struct neuron_tpb_hdr *hdr)
{
	const struct neuron_tpb_why *why = &hdr->why;

	if (why->reason == WHY(OVERLAP))
		ntpb_error_append("it overlaps window %u; ", why->other);
	ntpb_error_append("%s", cause_of(nr, hdr));
	if (why->reason == WHY(GENERATION))
		ntpb_error_append(" (the chip is %s)", ntpb_name(NTPB_NAMES_ARCH, core->info.arch));
	if (why->reason == WHY(BLOB_OVERSIZE) && why->part < NEURON_TPB_PARTS)
		ntpb_error_append(" of %u bytes", core->info.part_size[why->part]);
}

int ntpb_explain(const struct ntpb_core *core, unsigned long request,
		 const struct neuron_tpb_hdr *hdr, int err)
{
	unsigned int nr = _IOC_NR(request);
	bool known = request == NEURON_TPB_IOCTL(nr) && nr < ARRAY_SIZE(actions) && actions[nr];

	ntpb_fail(err, "%s: cannot %s: ", core->name, known ? actions[nr] : "make the call");
	if (hdr->why.reason == WHY(NONE)) {
		ntpb_explain_errno(err);
		return -err;
	}

	ntpb_error_set_why(&hdr->why);
	name_subject(core, request, hdr);
	if (hdr->why.reason < NEURON_TPB_REASONS)
		name_cause(core, nr, hdr);
	else
		ntpb_error_append("%s (rule %u of a newer driver)", strerror(err), hdr->why.reason);
	return -err;
}
