/* SPDX-License-Identifier: MIT */
/*
 * libneuron-tpb: checked control of one NeuronCore through the neuron_tpb driver.
 *
 * A call that returns int gives zero or a count on success. On failure it gives a negative errno,
 * and ntpb_error() says why. <linux/neuron_tpb.h> defines the constants and records used here and
 * states each operation's rules. Threads may share a core; a ring has one reader at a time.
 * Time-outs are in nanoseconds, or NEURON_TPB_FOREVER, and also run while the process is stopped or
 * the core is being reset. A signal handler ends a call that has one with -EINTR, and another
 * call's wait for a reset too unless it has SA_RESTART.
 */
#ifndef NEURON_TPB_LIB_H
#define NEURON_TPB_LIB_H

#include <errno.h>
#include <linux/neuron_tpb.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NTPB_MILLISECOND 1000000ULL
#define NTPB_SECOND	 1000000000ULL

struct ntpb_core;
struct ntpb_module;
struct ntpb_ring;
struct ntpb_sem_page;

/* Errors and names */

const char *ntpb_version(void);
/* The cause of this thread's last failure and the next step, on one line without a newline. */
const char *ntpb_error(void);
/* The same failure for programs: the rule, engine, part and batch item. */
const struct neuron_tpb_why *ntpb_error_why(void);

enum ntpb_names {
	NTPB_NAMES_ARCH, /* sunda, cayman, mariana */
	NTPB_NAMES_ENGINE, /* pe, act, pool, dve, sp */
	NTPB_NAMES_PART, /* nx_iram, ... */
	NTPB_NAMES_REASON, /* overlap, blob_missing, ... */
	NTPB_NAMES_FEATURE, /* cam, ...; by the number of the bit */
	NTPB_NAMES_STATE, /* ready, claimed, ... */
	NTPB_NAMES_EVENT_MODE, /* unavailable, poll, msix */
	NTPB_NAMES_FENCE, /* unavailable, off, on */
	NTPB_NAMES_PROOF, /* routing, queue, ... */
	NTPB_NAMES_VERDICT, /* untested, confirmed, refuted */
	NTPB_NAMES_REQUESTER, /* all, nx, q7s, one_q7 */
	NTPB_NAMES_RECORD, /* sem, event, deny, lost, ... */
	NTPB_NAMES_END, /* closed, reset, error, suspend, removed */
	NTPB_NAMES_RUN, /* stalled, idle, running, ... */
	NTPB_NAMES_ATOMIC, /* rdwr, inc, dec, add_if_zero */
	NTPB_NAMES_Q7_STATE, /* not_started, running, exited, faulted, foreign */
};

/* The last words of the enumerator in lower case, or "unknown"; never NULL. */
const char *ntpb_name(enum ntpb_names kind, unsigned int value);
/* The reverse, in either case and with - for _. The error lists the names that are known. */
int ntpb_parse_name(enum ntpb_names kind, const char *name);

/* Finding and holding a core */

struct ntpb_node {
	char name[24]; /* as in tpb0c5 */
	unsigned int device;
	unsigned int core;
};

/* Lists the nodes in /dev by device and core, and gives their number. Free *nodes with free(). */
int ntpb_list(struct ntpb_node **nodes);

#define NTPB_OBSERVE  (1U << 0) /* watch the core instead of claiming it */
#define NTPB_NONBLOCK (1U << 1) /* give -EAGAIN instead of waiting for a reset; see ntpb_fd() */

/* Claims a core: tpb0c5, a path, or "any" for a free one. The descriptor is closed on exec. */
int ntpb_open(const char *name, unsigned int flags, struct ntpb_core **core);

#define NTPB_MAX_CORES	8 /* of a chip */
#define NTPB_PRIVILEGED (1U << 2) /* only cores into which the caller may load code from memory */

/*
 * Claims that many free cores of one chip, all or none, among the nodes that the process may open.
 * archs is a mask by enum neuron_tpb_arch, or 0 for all. It gives -EBUSY if too few are free, and
 * -ENXIO if no chip would do. flags: NTPB_PRIVILEGED.
 */
int ntpb_claim(unsigned int count, uint32_t archs, uint32_t flags, struct ntpb_core **cores);
/* Makes a handle from a duplicate of an open node's descriptor; fd stays the caller's. */
int ntpb_adopt(int fd, struct ntpb_core **core);

#define NTPB_FD_VARIABLE  "NEURON_TPB_FD"
#define NTPB_FDS_VARIABLE "NEURON_TPB_FDS"

/* Adopts the descriptor that "neuron-tpb claim" names in that variable; -ENOENT if it is unset. */
int ntpb_inherit(struct ntpb_core **core);
/* The same for all the cores of "neuron-tpb claim any --cores N". Gives their number. */
int ntpb_inherit_all(struct ntpb_core *cores[NTPB_MAX_CORES]);
/* Frees the handle with its ring and mappings. The last close ends the claim. Accepts NULL. */
void ntpb_close(struct ntpb_core *core);
/*
 * For poll and epoll: readable while the ring has records, hung up once nothing more can come.
 * Writable when -EAGAIN is over: an owner's for its calls, an observer's for a new claim.
 */
int ntpb_fd(const struct ntpb_core *core);
/*
 * Has each of this handle's waits spin for so long before it sleeps, up to NEURON_TPB_MAX_SPIN_NS.
 * It then hears sooner, and keeps a CPU busy. The default is 0.
 */
void ntpb_set_spin(struct ntpb_core *core, uint64_t spin_ns);
/* As in tpb0c5, whatever the node is called here. */
const char *ntpb_core_name(const struct ntpb_core *core);
/* The description as of the open: for generation, features, addresses and sizes. */
const struct neuron_tpb_info *ntpb_info(const struct ntpb_core *core);
/* Makes any ioctl of the driver, with hdr->size set by the caller, and explains its failure. */
int ntpb_call(struct ntpb_core *core, unsigned long request, struct neuron_tpb_hdr *hdr);
/* Resets and scrubs the core, and keeps it. */
int ntpb_reset(struct ntpb_core *core);
int ntpb_fence_set(struct ntpb_core *core, enum neuron_tpb_fence_state state);
/* What the fence lets pass in the present claim. An unused entry has the size 0. */
int ntpb_fence_get(struct ntpb_core *core,
		   struct neuron_tpb_range ranges[NEURON_TPB_FENCE_ENTRIES]);

/* Firmware */

struct ntpb_blob {
	const void *data;
	size_t size;
};

/* Where firmware comes from. Zeros, or a NULL pointer in its place, mean the set "default". */
struct ntpb_firmware {
	const char *set;
	uint32_t cache_block_size;
	/*
	 * Used with the flag NEURON_TPB_FROM_MEMORY. An image is raw bytes of any length, or an ELF
	 * file, which also stands for the processor's other image.
	 */
	struct ntpb_blob blobs[NEURON_TPB_ENGINES][NEURON_TPB_PARTS];
};

/* The whole chain. engines (0 for all) and hw_decode are masks; flags: NEURON_TPB_UP_*. */
int ntpb_bring_up(struct ntpb_core *core, const struct ntpb_firmware *firmware, uint32_t engines,
		  uint32_t hw_decode, uint32_t flags);
/* Gives the mask of the parts that it loaded. flags: NEURON_TPB_LOAD_*. */
int ntpb_load(struct ntpb_core *core, enum neuron_tpb_engine engine,
	      const struct ntpb_firmware *firmware, uint32_t flags);
/* flags: NEURON_TPB_CAM_HW_DECODE. */
int ntpb_cam_load(struct ntpb_core *core, enum neuron_tpb_engine engine,
		  const struct ntpb_firmware *firmware, uint32_t flags);
/* A q7_mask of 0 means all that are loaded. flags: NEURON_TPB_RELEASE_*. */
int ntpb_release(struct ntpb_core *core, enum neuron_tpb_engine engine, uint32_t q7_mask,
		 uint32_t flags);

/* ELF files. The path, or NULL, says where the bytes are from. */

#define NTPB_MAX_ELF_SIZE (64 << 20)

/* Checks the file, and gives the part of that engine that it is for: NX_IRAM or Q7_IRAM. */
int ntpb_elf_part(const struct ntpb_blob *elf, const char *path, enum neuron_tpb_engine engine);
/*
 * Makes the images for that part and the next, or gives -EFBIG if the generation has no room. They
 * remember the path, for ntpb_q7_open_elf(). Free the data of each with free().
 */
int ntpb_elf_unpack(const struct ntpb_blob *elf, const char *path, enum neuron_tpb_arch arch,
		    enum neuron_tpb_part part, struct ntpb_blob images[2]);

#define NTPB_REPLACE (1U << 0) /* also images that did not come from an ELF file */

/*
 * Puts the file into a named set, for each generation that it fits, and gives their mask by
 * enum neuron_tpb_arch. The set's other files stay. A NULL directory means /lib/firmware.
 */
int ntpb_elf_install(const struct ntpb_blob *elf, const char *path, enum neuron_tpb_engine engine,
		     const char *directory, const char *set, uint32_t flags);

/* Programs from neuron-tpb-cc that have main(), on the Q7s. They use semaphores 224 to 255. */

enum ntpb_q7_state {
	NTPB_Q7_NOT_STARTED,
	NTPB_Q7_RUNNING,
	NTPB_Q7_EXITED,
	NTPB_Q7_FAULTED,
	NTPB_Q7_FOREIGN, /* it holds no such kernel */
};

struct ntpb_q7_status {
	uint32_t state;
	int32_t exit_code;
	uint32_t cause; /* this and the next four describe a fault */
	uint32_t pc;
	uint32_t address; /* of the access, or the value that was refused */
	uint32_t return_address; /* a0 */
	uint32_t stack_pointer;
	uint32_t dropped; /* bytes of output for which there was neither room nor a reader */
	uint32_t reserved[8];
};

/*
 * Loads POOL's Q7 firmware and runs main() on the Q7s in q7_mask (0 for all), with argv or NULL.
 * It listens to those Q7s. flags: NEURON_TPB_FROM_MEMORY.
 */
int ntpb_q7_start(struct ntpb_core *core, const struct ntpb_firmware *firmware, uint32_t q7_mask,
		  char *const *argv, uint32_t flags);
/*
 * Says whose output the caller reads from now on. Those Q7s wait when they have no room for more,
 * and the others drop it. They wait about 25 s, so a reader that is held up repeats this call.
 */
int ntpb_q7_listen(struct ntpb_core *core, uint32_t q7_mask);
/*
 * Takes up to size bytes of output without waiting, and gives their number. status, or NULL, is
 * from just before: all has been read once it shows an end and the call gives less than size.
 */
int ntpb_q7_read(struct ntpb_core *core, unsigned int q7, void *text, size_t size,
		 struct ntpb_q7_status *status);
/*
 * Waits until a Q7 that is listened to has printed or ended since the last call. *seen is 0 at
 * first, and is kept for the next call. Read until nothing is left before waiting again.
 */
int ntpb_q7_wait(struct ntpb_core *core, uint32_t *seen, uint64_t timeout_ns);
/* Takes no output, and works for an observer too. */
int ntpb_q7_get_status(struct ntpb_core *core, unsigned int q7, struct ntpb_q7_status *status);
/*
 * Gives 1 if the record tells that a Q7 has ended, or else 0. It has the state, and the low 16 bits
 * of the exit code or the cause.
 */
int ntpb_q7_ended(const struct neuron_tpb_record *record, unsigned int *q7,
		  struct ntpb_q7_status *status);
/* As in "unaligned load or store"; never NULL. */
const char *ntpb_q7_cause(uint32_t cause);
/*
 * Opens the ELF file that the Q7 runs, for its symbols, and gives a descriptor. With a NULL path it
 * looks where the file was. A file with other contents gives -ESTALE.
 */
int ntpb_q7_open_elf(struct ntpb_core *core, unsigned int q7, const char *path);

/* Windows and data */

/* Programs or clears the windows, all or none. */
int ntpb_window_set(struct ntpb_core *core, enum neuron_tpb_engine engine,
		    const struct neuron_tpb_window *windows, unsigned int count);
int ntpb_window_clear(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index);
/* Without NEURON_TPB_FEATURE_FREE_WINDOWS: fills in a window's index, address and size. */
int ntpb_window_place(struct ntpb_core *core, unsigned int index, struct neuron_tpb_window *window);

struct ntpb_buffer {
	unsigned int index;
	uint64_t addr; /* SoC address, for a window's target */
	uint64_t size; /* as rounded up */
};

/* A buffer of zeros. The size is rounded up to a power of two that one window covers exactly. */
int ntpb_hbm_alloc(struct ntpb_core *core, uint64_t size, struct ntpb_buffer *buffer);
/* The same, rounded up to a page and no further, and aligned to a power of two; 1 is a page. */
int ntpb_hbm_alloc_aligned(struct ntpb_core *core, uint64_t size, uint64_t align,
			   struct ntpb_buffer *buffer);
/* Also for an import. Unmaps the buffer; copies that are queued still finish. */
int ntpb_hbm_free(struct ntpb_core *core, unsigned int index);
int ntpb_hbm_query(struct ntpb_core *core, unsigned int index, struct ntpb_buffer *buffer);
/* Find the first buffer from an index on, or the one at a SoC address. Give 1, or 0 for none. */
int ntpb_hbm_next(struct ntpb_core *core, unsigned int index, struct ntpb_buffer *buffer);
int ntpb_hbm_at(struct ntpb_core *core, uint64_t addr, struct ntpb_buffer *buffer);

/* Gives a dma-buf's descriptor, which any process can import on another core of the same chip. */
int ntpb_hbm_export(struct ntpb_core *core, unsigned int index);
/*
 * The buffer gets an index of this core's, and keeps its SoC address. The descriptor may be closed.
 * There is room for 9 buffers from ntpb_hbm_alloc(), and for fewer of other shapes. Once the claim
 * that allocated it has ended, calls that name it fail with -ESTALE.
 */
int ntpb_hbm_import(struct ntpb_core *core, int fd, struct ntpb_buffer *buffer);

/*
 * A mapping lasts until ntpb_close() or its buffer's free, and asking again gives the same one.
 * Touching SBUF or the semaphores' page makes the driver reset the core after the claim. Access
 * raises SIGBUS once the claim has ended.
 */
int ntpb_hbm_map(struct ntpb_core *core, unsigned int index, void **memory);
int ntpb_sbuf_map(struct ntpb_core *core, void **memory);
/*
 * Copy to and from those mappings: by DMA, or a few words by 32-bit accesses, which memcpy() does
 * not promise. The chip's address and the size are multiples of 4. Both keep their order with
 * semaphore operations on the way to the device, and like any access they ignore queued copies.
 */
int ntpb_copy_to(void *chip, const void *host, size_t size);
int ntpb_copy_from(void *host, const void *chip, size_t size);

/* Copies by DMA, of any offset and size. Those of a claim happen in the order of the calls. */

#define NTPB_SBUF (~0U) /* in place of a buffer's index; a range stays within one partition */

/* These return when the bytes have arrived. */
int ntpb_upload(struct ntpb_core *core, unsigned int buffer, uint64_t offset, const void *host,
		size_t size);
int ntpb_download(struct ntpb_core *core, void *host, unsigned int buffer, uint64_t offset,
		  size_t size);
int ntpb_copy(struct ntpb_core *core, unsigned int to, uint64_t to_offset, unsigned int from,
	      uint64_t from_offset, uint64_t size);
int ntpb_fill(struct ntpb_core *core, unsigned int buffer, uint64_t offset, uint8_t byte,
	      uint64_t size);

/*
 * These queue the copy, and give its ticket unless that is NULL. Leave host alone until it ends.
 * flags: NEURON_TPB_COPY_RECORD, NTPB_OVERLAP.
 */
int ntpb_upload_async(struct ntpb_core *core, unsigned int buffer, uint64_t offset,
		      const void *host, size_t size, uint32_t flags, uint64_t *ticket);
int ntpb_download_async(struct ntpb_core *core, void *host, unsigned int buffer, uint64_t offset,
			size_t size, uint32_t flags, uint64_t *ticket);
/* Waits for that ticket and those before it, or with 0 for all, and says if they all succeeded. */
int ntpb_copy_wait(struct ntpb_core *core, uint64_t ticket, uint64_t timeout_ns);

/* Many operations at once. flags: NEURON_TPB_COPY_*, NTPB_OVERLAP. Queued, it has a ticket. */
int ntpb_copy_batch(struct ntpb_core *core, const struct neuron_tpb_copy_op *ops,
		    unsigned int count, uint32_t flags, uint64_t *ticket);
/* Each fills in one operation of a batch, which is checked when the batch is given. */
void ntpb_op_upload(struct ntpb_core *core, struct neuron_tpb_copy_op *op, unsigned int buffer,
		    uint64_t offset, const void *host, size_t size);
void ntpb_op_download(struct ntpb_core *core, struct neuron_tpb_copy_op *op, void *host,
		      unsigned int buffer, uint64_t offset, size_t size);
void ntpb_op_copy(struct neuron_tpb_copy_op *op, unsigned int to, uint64_t to_offset,
		  unsigned int from, uint64_t from_offset, uint64_t size);
void ntpb_op_fill(struct neuron_tpb_copy_op *op, unsigned int buffer, uint64_t offset, uint8_t byte,
		  uint64_t size);
void ntpb_op_sem_add(struct neuron_tpb_copy_op *op, unsigned int index, uint32_t amount);
void ntpb_op_sem_wait(struct neuron_tpb_copy_op *op, unsigned int index, uint32_t value);

/*
 * Pins memory once, so that this handle's copies within it need not. Unregister it before it is
 * freed or unmapped. flags: NEURON_TPB_HOST_READ_ONLY.
 */
int ntpb_host_register(struct ntpb_core *core, const void *host, size_t size, uint32_t flags);
int ntpb_host_unregister(struct ntpb_core *core, const void *host);

/*
 * Modules and launches. A module is an ELF file with kernels, from <neuron-tpb/kernel.h>. A core
 * holds one at a time, and one handle drives it. It takes all Q7s, semaphores 224 to 255, and an
 * HBM buffer of its own. Launches and the handle's copies happen in the order of the calls.
 */

/* The Q7s must not have run since the claim began or was reset. *module lasts as long as core. */
int ntpb_module_load(struct ntpb_core *core, const char *path, struct ntpb_module **module);
/* The path, or NULL, says where the bytes are from. */
int ntpb_module_load_elf(struct ntpb_core *core, const struct ntpb_blob *elf, const char *path,
			 struct ntpb_module **module);
/* From a named set, which needs no privilege */
int ntpb_module_load_set(struct ntpb_core *core, const char *set, struct ntpb_module **module);
/* Goes on with the module that an earlier handle of the claim has left idle, variables and all. */
int ntpb_module_attach(struct ntpb_core *core, struct ntpb_module **module);
/* The cure for a fault or a hang: ntpb_reset(), which cancels what is queued, and a new load. */
int ntpb_module_reset(struct ntpb_module *module);
/*
 * Frees the module's buffer, for a claim that outlives the handle. It does not wait: launches that
 * have not begun never will, and they and the copies behind them then need a reset.
 */
int ntpb_module_unload(struct ntpb_module *module);
/*
 * A kernel's name and parameters as in its source, in the order of names; NULL after the last. The
 * text lasts until the next load or reset of the module.
 */
const char *ntpb_module_kernel(const struct ntpb_module *module, unsigned int index);

/* Gets a line without its newline, or 4096 bytes of a longer one. It must not use the core. */
typedef void (*ntpb_output_fn)(void *context, unsigned int q7, const char *line, size_t length);
/*
 * Has what the kernels print handed over, within the calls that wait for launches. A Q7 with 4 KiB
 * pending waits about 25 s for such a call. With NULL, as at first, it keeps that much for
 * ntpb_q7_read() and drops the rest.
 */
int ntpb_module_on_output(struct ntpb_module *module, ntpb_output_fn output, void *context);

enum ntpb_argument_kind {
	NTPB_ARGUMENT_INT = 1,
	NTPB_ARGUMENT_UINT,
	NTPB_ARGUMENT_FLOAT,
	NTPB_ARGUMENT_BUFFER,
};

/* A number is converted to its parameter's type, or refused if that cannot hold it. */
struct ntpb_argument {
	uint32_t kind;
	uint32_t buffer; /* its index */
	uint64_t value; /* an integer, or the offset in a buffer */
	uint64_t size; /* of that part of the buffer, or 0 for all the rest */
	double real;
};

/* Initializers for it. The "| 0" keeps a fraction from being cut off unseen. */
/* clang-format off */
#define NTPB_INT(value)		{ NTPB_ARGUMENT_INT, 0, (uint64_t)((value) | 0), 0, 0 }
#define NTPB_UINT(value)	{ NTPB_ARGUMENT_UINT, 0, (uint64_t)((value) | 0), 0, 0 }
#define NTPB_FLOAT(value)	{ NTPB_ARGUMENT_FLOAT, 0, 0, 0, (double)(value) }
#define NTPB_BUFFER(index)	NTPB_PART(index, 0, 0)
#define NTPB_PART(index, offset, size) \
	{ NTPB_ARGUMENT_BUFFER, (index), (uint64_t)(offset), (uint64_t)(size), 0 }
/* clang-format on */

/* A launch with this flag does not wait for earlier copies, nor a copy for earlier launches. */
#define NTPB_OVERLAP (1U << 16)

/*
 * Queues a kernel for the Q7s in q7_mask (0 for all) without a system call, and gives its ticket
 * unless that is NULL. With 1024 launches queued it waits, or with NTPB_NONBLOCK gives -EAGAIN.
 * Like any access to a mapping, it raises SIGBUS once the claim has ended.
 */
int ntpb_launch(struct ntpb_module *module, const char *kernel, uint32_t q7_mask,
		const struct ntpb_argument *arguments, unsigned int count, uint32_t flags,
		uint64_t *ticket);
/* The same in C, on all Q7s, as in NTPB_LAUNCH(module, "clear", NTPB_BUFFER(buffer.index)) */
#define NTPB_LAUNCH(module, kernel, ...)                                        \
	ntpb_launch(module, kernel, 0, (struct ntpb_argument[]){ __VA_ARGS__ }, \
		    sizeof((struct ntpb_argument[]){ __VA_ARGS__ }) /           \
			    sizeof(struct ntpb_argument),                       \
		    0, NULL)
/*
 * Waits for that launch and those before it, or with 0 for all. A fault gives -ENOTRECOVERABLE, as
 * later launches and copies then do. That error and -ETIMEDOUT name the kernel and the Q7s. With a
 * ring, ntpb_fd() becomes readable when it is worth asking again with a time-out of 0, though not
 * for a hang, nor for a failed copy that lacks NEURON_TPB_COPY_RECORD.
 */
int ntpb_launch_wait(struct ntpb_module *module, uint64_t ticket, uint64_t timeout_ns);

/* Semaphores and events */

int ntpb_sem_get(struct ntpb_core *core, unsigned int index, uint32_t *value);
int ntpb_sem_set(struct ntpb_core *core, unsigned int index, uint32_t value);
int ntpb_sem_inc(struct ntpb_core *core, unsigned int index, uint32_t amount);
int ntpb_sem_dec(struct ntpb_core *core, unsigned int index, uint32_t amount);
/* Gives 0 or 1. */
int ntpb_event_get(struct ntpb_core *core, unsigned int index);
int ntpb_event_set(struct ntpb_core *core, unsigned int index, uint32_t value);
int ntpb_sem_batch(struct ntpb_core *core, struct neuron_tpb_sem_op *ops, unsigned int count);
/* Waits until the semaphore is at least value; on success, *seen (or NULL) gets what it was. */
int ntpb_sem_wait(struct ntpb_core *core, unsigned int index, uint32_t value, uint64_t timeout_ns,
		  uint32_t *seen);
/* Maps the registers for the ntpb_page_*() calls below, which make no system call. */
int ntpb_sem_page_map(struct ntpb_core *core, struct ntpb_sem_page **page);

/* The ring */

/* Sets up and maps the file's ring. 0 records: its present ring, or else the default size. */
int ntpb_ring_map(struct ntpb_core *core, unsigned int records, struct ntpb_ring **ring);
/* Gives the number of unread records that lie in a row at *records, with no system call. */
int ntpb_ring_peek(struct ntpb_ring *ring, const struct neuron_tpb_record **records);
/* Gives the oldest count records back to the driver. Until then the next reader sees them too. */
int ntpb_ring_advance(struct ntpb_ring *ring, unsigned int count);
/*
 * Gives back done records, waits and peeks, in one system call at most. The records are given back
 * even if the wait fails: -ETIMEDOUT, -EINTR, or -ENODEV after the last record that can come. With
 * a time-out of 0 an empty ring gives 0.
 */
int ntpb_ring_wait(struct ntpb_ring *ring, unsigned int done, uint64_t timeout_ns,
		   const struct neuron_tpb_record **records);
/* Waits likewise, copies out up to max records and gives them back. */
int ntpb_ring_read(struct ntpb_ring *ring, struct neuron_tpb_record *records, unsigned int max,
		   uint64_t timeout_ns);

/* Programs */

/* flags: NEURON_TPB_START_*; without NEURON_TPB_START_AT it resumes. 0 steps: no limit. */
int ntpb_start(struct ntpb_core *core, enum neuron_tpb_engine engine, uint64_t addr, uint32_t steps,
	       uint32_t flags);
int ntpb_halt(struct ntpb_core *core, enum neuron_tpb_engine engine);
/* slot is 0 or 1. The program stops after the instruction at addr, or the count'th that matches. */
int ntpb_break_at(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int slot,
		  uint64_t addr);
int ntpb_break_on_opcode(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int slot,
			 uint8_t opcode, uint8_t mask, uint32_t count);
/* which: NEURON_TPB_BREAK_*. */
int ntpb_break_clear(struct ntpb_core *core, enum neuron_tpb_engine engine, uint32_t which);

struct ntpb_instruction {
	uint8_t bytes[NEURON_TPB_INSTRUCTION_SIZE];
};

/* For SP: wait until the semaphore is at least threshold, then subtract amount from it. */
int ntpb_build_wait(struct ntpb_instruction *instruction, unsigned int semaphore,
		    uint32_t threshold, uint32_t amount);
/* Put a NEURON_TPB_RECORD_NOTIFY into the ring. */
void ntpb_build_notify(struct ntpb_instruction *instruction);

/* Engine memory and registers */

#define NTPB_NX (-1) /* as a processor; 0 to 7 are the Q7s */

int ntpb_mem_read(struct ntpb_core *core, enum neuron_tpb_engine engine, int processor,
		  uint32_t offset, void *data, uint32_t length);
int ntpb_mem_write(struct ntpb_core *core, enum neuron_tpb_engine engine, int processor,
		   uint32_t offset, const void *data, uint32_t length);
int ntpb_tensor_set(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index,
		    const uint16_t step[4], const uint16_t count[4]);
int ntpb_lr_set(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index,
		uint32_t value);
/* Applies one NEURON_TPB_CONFIG_* setting. The CAM's search bytes go from bits 7:0 upwards. */
int ntpb_configure(struct ntpb_core *core, enum neuron_tpb_engine engine, uint32_t setting,
		   uint32_t value);
int ntpb_atomic_read(struct ntpb_core *core, enum neuron_tpb_engine engine,
		     enum neuron_tpb_atomic_array array, unsigned int index, uint32_t *value);
int ntpb_atomic_write(struct ntpb_core *core, enum neuron_tpb_engine engine,
		      enum neuron_tpb_atomic_array array, unsigned int index, uint32_t value);
/* Gives the number of the register bundle/name. */
int ntpb_csr_find(struct ntpb_core *core, const char *bundle, const char *name);
int ntpb_csr_read(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int csr,
		  unsigned int first, uint32_t *values, unsigned int count);

/* The calls from here on are inline in C. The library has symbols for them too. */

/*
 * These fill structs that may grow, up to the size that the caller was compiled with. Their symbols
 * always fill the members that the structs had in version NEURON_TPB_2.
 */

static inline int ntpb_get_info(struct ntpb_core *core, struct neuron_tpb_info *info)
{
	memset(info, 0, sizeof(*info));
	info->hdr.size = sizeof(*info);
	return ntpb_call(core, NEURON_TPB_GET_INFO, &info->hdr);
}

/* With a time-out other than 0, first waits for a running program to stop. */
static inline int ntpb_status(struct ntpb_core *core, enum neuron_tpb_engine engine,
			      uint64_t timeout_ns, struct neuron_tpb_status *status)
{
	memset(status, 0, sizeof(*status));
	status->hdr.size = sizeof(*status);
	status->engine = engine;
	status->timeout_ns = timeout_ns;
	return ntpb_call(core, NEURON_TPB_STATUS, &status->hdr);
}

/* fields is NULL or has room for NEURON_TPB_MAX_CSR_FIELDS. */
static inline int ntpb_csr_describe(struct ntpb_core *core, unsigned int csr,
				    struct neuron_tpb_csr_describe *description,
				    struct neuron_tpb_csr_field *fields)
{
	memset(description, 0, sizeof(*description));
	description->hdr.size = sizeof(*description);
	description->csr = csr;
	description->fields = (uintptr_t)fields;
	description->capacity = NEURON_TPB_MAX_CSR_FIELDS;
	return ntpb_call(core, NEURON_TPB_CSR_DESCRIBE, &description->hdr);
}

/* Semaphores and events on the mapped page: a check of the index and one access. */

/* Reports a bad index for the calls below. */
void ntpb_refuse_index(unsigned int index);

static inline int ntpb_page_store(struct ntpb_sem_page *page, size_t array, unsigned int index,
				  uint32_t value)
{
	if (__builtin_expect(index >= NEURON_TPB_SEMAPHORES, 0)) {
		ntpb_refuse_index(index);
		return -EINVAL;
	}
	__atomic_store_n((volatile uint32_t *)page + array / 4 + index, value, __ATOMIC_RELEASE);
	return 0;
}

static inline int ntpb_page_load(struct ntpb_sem_page *page, size_t array, unsigned int index,
				 uint32_t *value)
{
	if (__builtin_expect(index >= NEURON_TPB_SEMAPHORES, 0)) {
		ntpb_refuse_index(index);
		return -EINVAL;
	}
	*value = __atomic_load_n((volatile uint32_t *)page + array / 4 + index, __ATOMIC_ACQUIRE);
	return 0;
}

static inline int ntpb_page_sem_get(struct ntpb_sem_page *page, unsigned int index, uint32_t *value)
{
	return ntpb_page_load(page, NEURON_TPB_EVT_SEM_GET, index, value);
}

static inline int ntpb_page_sem_set(struct ntpb_sem_page *page, unsigned int index, uint32_t value)
{
	return ntpb_page_store(page, NEURON_TPB_EVT_SEM_SET, index, value);
}

static inline int ntpb_page_sem_inc(struct ntpb_sem_page *page, unsigned int index, uint32_t amount)
{
	return ntpb_page_store(page, NEURON_TPB_EVT_SEM_INC, index, amount);
}

static inline int ntpb_page_sem_dec(struct ntpb_sem_page *page, unsigned int index, uint32_t amount)
{
	return ntpb_page_store(page, NEURON_TPB_EVT_SEM_DEC, index, amount);
}

/* Gives 0 or 1. */
static inline int ntpb_page_event_get(struct ntpb_sem_page *page, unsigned int index)
{
	uint32_t value = 0;
	int err = ntpb_page_load(page, NEURON_TPB_EVT_SEM_EVENT, index, &value);

	return err ? err : (int)(value & 1);
}

/* Any value but 0 sets the event. */
static inline int ntpb_page_event_set(struct ntpb_sem_page *page, unsigned int index, int value)
{
	return ntpb_page_store(page, NEURON_TPB_EVT_SEM_EVENT, index, !!value);
}

#ifdef __cplusplus
}
#endif

#endif /* NEURON_TPB_LIB_H */
