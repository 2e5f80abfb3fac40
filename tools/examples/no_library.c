// SPDX-License-Identifier: MIT
/* Bring up POOL and read the ring with nothing but the kernel's header. */
#include <err.h>
#include <fcntl.h>
#include <linux/neuron_tpb.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

static void call(int fd, unsigned long request, struct neuron_tpb_hdr *hdr, __u32 size)
{
	hdr->size = size;
	if (ioctl(fd, request, hdr))
		err(1, "ioctl %#lx, reason %u", request, hdr->why.reason);
}

int main(int argc, char **argv)
{
	struct neuron_tpb_bring_up up = { .engines = 1 << NEURON_TPB_ENGINE_POOL };
	struct neuron_tpb_ring_advance advance = { .timeout_ns = 30000000000 };
	struct neuron_tpb_ring_setup setup = { 0 };
	const struct neuron_tpb_record *slots, *record;
	const struct neuron_tpb_ring *ring;
	int fd, posts = 0;

	if (argc != 2)
		errx(2, "name one node, such as /dev/tpb0c0");
	fd = open(argv[1], O_RDWR | O_CLOEXEC);
	if (fd < 0)
		err(1, "%s", argv[1]);

	call(fd, NEURON_TPB_RING_SETUP, &setup.hdr, sizeof(setup));
	ring = mmap(NULL, setup.mmap_size, PROT_READ, MAP_SHARED, fd, NEURON_TPB_MMAP_RING);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	slots = (const void *)((const char *)ring + ring->offset);

	call(fd, NEURON_TPB_BRING_UP, &up.hdr, sizeof(up));
	while (posts < NEURON_TPB_Q7S) {
		/* One call gives the last batch back and waits for the next. */
		call(fd, NEURON_TPB_RING_ADVANCE, &advance.hdr, sizeof(advance));
		while (advance.tail != __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE)) {
			record = &slots[advance.tail++ % ring->records];
			if (record->type == NEURON_TPB_RECORD_SEM) {
				printf("semaphore %u is %u\n", record->index, record->hw.value);
				posts++;
			}
		}
	}
	return 0;
}
