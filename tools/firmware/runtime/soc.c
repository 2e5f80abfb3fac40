// SPDX-License-Identifier: MIT
/* Accesses by SoC address. */
#include <string.h>

#include "runtime.h"

/* A window drops higher bits, so that the access would go elsewhere. */
#define ADDRESS_BITS 58

static struct view view_of(uint64_t address, size_t size, struct call caller)
{
	struct view view;

	if (address >> ADDRESS_BITS)
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, caller, address >> 32);
	__ntpb_need_chip(caller);
	view = __ntpb_view(address, caller);
	if (view.size > size)
		view.size = size;
	return view;
}

volatile uint32_t *__ntpb_word(uint64_t address, struct call caller)
{
	if (address % sizeof(uint32_t))
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, caller, address);
	return (void *)view_of(address, sizeof(uint32_t), caller).start;
}

/* The copy moves the window, so a buffer from ntpb_map() would turn into other memory. */
static void check_buffer(const void *buffer, struct call caller)
{
	if (__ntpb_in_view(buffer))
		__ntpb_fail(NTPB_FW_CAUSE_ARGUMENT, caller, (uintptr_t)buffer);
}

void *ntpb_map(uint64_t address, size_t *size)
{
	struct view view = view_of(address, *size, CALLER);

	*size = view.size;
	return view.start;
}

uint32_t ntpb_load32(uint64_t address)
{
	return *__ntpb_word(address, CALLER);
}

void ntpb_store32(uint64_t address, uint32_t value)
{
	*__ntpb_word(address, CALLER) = value;
}

void __ntpb_read(void *to, uint64_t from, size_t size, struct call caller)
{
	struct view view;

	check_buffer(to, caller);
	/* The same bytes may be seen through another window, such as that of SBUF. */
	ntpb_barrier();
	for (size_t done = 0; done < size; done += view.size) {
		view = view_of(from + done, size - done, caller);
		memcpy((char *)to + done, view.start, view.size);
	}
}

void __ntpb_write(uint64_t to, const void *from, size_t size, struct call caller)
{
	struct view view;

	check_buffer(from, caller);
	ntpb_barrier();
	for (size_t done = 0; done < size; done += view.size) {
		view = view_of(to + done, size - done, caller);
		memcpy(view.start, (const char *)from + done, view.size);
	}
	ntpb_barrier();
}

void ntpb_read(void *to, uint64_t from, size_t size)
{
	__ntpb_read(to, from, size, CALLER);
}

void ntpb_write(uint64_t to, const void *from, size_t size)
{
	__ntpb_write(to, from, size, CALLER);
}
