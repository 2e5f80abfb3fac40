// SPDX-License-Identifier: GPL-2.0-only
#include <linux/capability.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest.h"
#include "health.h"
#include "model.h"
#include "traffic.h"
#include "undo.h"

#define PIECE	      (256 * KIB)
#define LONG_CALL_OPS 1024
/* The engine falls idle where the direction changes, so that is rare. */
#define RUN_OPS	   64
#define ROUND_TRIP (100 * KIB)

struct core *claim_without_dma(const struct core *core)
{
	const struct device *device = core->device;

	undo_later(format("cd " DRIVER_DIR " && echo %1$s >unbind && echo %1$s >bind",
			  device->pci_name));
	model_switch(device, "dma-absent", true);
	device_unbind(device);
	device_bind(device);
	return core_claim(core);
}

static void limit_pins(u64 bytes)
{
	MUST(!setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ bytes, RLIM_INFINITY }));
}

void pay_for_pins(bool pay)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[2];

	limit_pins(GIB);
	MUST(!syscall(SYS_capget, &header, sets));
	sets[0].effective = sets[0].permitted & ~(pay ? BIT(CAP_IPC_LOCK) : 0);
	MUST(!syscall(SYS_capset, &header, sets));
}

void must_have_dma(const struct core *core)
{
	if (!core_attr_is(core, "proof/dma", "confirmed") || *core_attr(core, "dma_reason"))
		fail("%s copies by CPU: %s", core->name, core_attr(core, "dma_reason"));
}

u64 start_traffic(const struct core *core, const struct neuron_tpb_hbm *buffer)
{
	struct neuron_tpb_copy_op *ops = zalloc(LONG_CALL_OPS * sizeof(*ops));
	u8 *registered = patterned_pages(2 * PIECE, 0), *plain = patterned_pages(PIECE, 0);
	u32 host, hbm = buffer->index;
	u64 first, last, moved = -model_get(core->device, "dma-bytes");

	MUST(buffer->size >= 4 * PIECE);
	must_have_dma(core);
	fill32((u32 *)registered, PIECE, HBM_SECRET);
	pay_for_pins(true);
	host = register_host(core, registered, 2 * PIECE);
	for (u32 i = 0; i < LONG_CALL_OPS; i++) {
		struct neuron_tpb_place chip = AT_HBM(hbm, i % 4 * PIECE);

		ops[i] = i / RUN_OPS % 2 ? OP_BYTES(AT_HOST(host, PIECE), chip, PIECE) :
					   OP_BYTES(chip, AT_HOST(host, 0), PIECE);
	}
	first = queue_ops(core, 0, ops, 4);
	ops[RUN_OPS + 1].to = AT_USER(plain);
	ops[1].from = AT_USER(registered);
	for (int call = 0; call < 6; call++)
		last = queue_ops(core, 0, ops, LONG_CALL_OPS);
	pay_for_pins(false);
	DO(copy_wait(core, first, PATIENCE));
	/* If the CPU copied registered memory, nothing would ever be in flight. */
	moved += model_get(core->device, "dma-bytes");
	MUST(moved >= 4 * PIECE);
	return last;
}

void must_hold_no_pins(void)
{
	if (!EVENTUALLY(!pinned_pages()))
		fail("%lld pages stay pinned", pinned_pages());
}

/* With a limit of one page, a charge that has stayed behind leaves no room for that page. */
void must_owe_nothing(const struct core *core)
{
	struct neuron_tpb_host_register page = { .addr = address_of(patterned_pages(4 * KIB, 0)),
						 .size = 4 * KIB };

	pay_for_pins(true);
	limit_pins(4 * KIB);
	if (!EVENTUALLY(!CALL(core, HOST_REGISTER, &page)))
		fail("pins that are gone are still charged");
	MUST(TRY(core, HOST_REGISTER, host_register, .addr = page.addr, .size = page.size) ==
	     REFUSAL(ENOMEM, MEMLOCK));
	DO(unregister_host(core, page.index));
	pay_for_pins(false);
}

void must_copy_somehow(const struct core *core)
{
	u8 *source = patterned_pages(ROUND_TRIP, 7), *back = patterned_pages(ROUND_TRIP, 8);
	u32 hbm = alloc_pages_of_hbm(core, ROUND_TRIP).index;

	DO(COPY_NOW(core, OP_BYTES(AT_USER(back), AT_HBM(hbm, 0), ROUND_TRIP)));
	MUST(has_pattern(back, ROUND_TRIP, 0));
	DO(COPY_NOW(core, OP_BYTES(AT_HBM(hbm, 0), AT_USER(source), ROUND_TRIP),
		    OP_BYTES(AT_USER(back), AT_HBM(hbm, 0), ROUND_TRIP)));
	MUST(has_pattern(back, ROUND_TRIP, 7));
	DO(free_hbm(core, hbm));
	MUST(!munmap(source, ROUND_TRIP) && !munmap(back, ROUND_TRIP));
}

void must_copy(const struct core *core)
{
	must_copy_somehow(core);
	must_have_dma(core);
}
