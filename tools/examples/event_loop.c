// SPDX-License-Identifier: MIT
/* Serve several cores from one epoll loop, until every Q7 of each has posted. */
#include <sys/epoll.h>

#include "example.h"

#define MAX_CORES 128

struct source {
	struct ntpb_core *core;
	struct ntpb_ring *ring;
	int posts;
};

static void add_core(int epoll, struct source *source, const char *name)
{
	struct epoll_event event = { .events = EPOLLIN, .data.ptr = source };

	must(ntpb_open(name, 0, &source->core));
	must(ntpb_ring_map(source->core, 0, &source->ring));
	if (epoll_ctl(epoll, EPOLL_CTL_ADD, ntpb_fd(source->core), &event))
		err(1, "epoll_ctl");
	must(ntpb_bring_up(source->core, NULL, 1 << NEURON_TPB_ENGINE_POOL, 0, 0));
}

static void serve(struct source *source, uint32_t events)
{
	const struct neuron_tpb_record *records;
	int count = ntpb_ring_peek(source->ring, &records);

	/* After a hang-up the ring still has its last records; only an empty one is the end. */
	if (!count && events & EPOLLHUP)
		errx(1, "%s: the claim has ended", ntpb_core_name(source->core));
	for (int i = 0; i < count; i++)
		source->posts += records[i].type == NEURON_TPB_RECORD_SEM;
	must(ntpb_ring_advance(source->ring, count));
}

int main(int argc, char **argv)
{
	static struct source sources[MAX_CORES];
	int epoll = epoll_create1(EPOLL_CLOEXEC);
	int busy = argc - 1;

	if (busy < 1 || busy > MAX_CORES)
		errx(2, "name 1 to %d cores, such as tpb0c0 tpb0c1", MAX_CORES);
	if (epoll < 0)
		err(1, "epoll_create1");
	for (int i = 0; i < busy; i++)
		add_core(epoll, &sources[i], argv[i + 1]);

	while (busy) {
		struct epoll_event event;
		struct source *source;

		if (epoll_wait(epoll, &event, 1, PATIENCE / NTPB_MILLISECOND) != 1)
			errx(1, "no core has anything to say");
		source = event.data.ptr;
		serve(source, event.events);
		if (source->posts >= NEURON_TPB_Q7S) {
			printf("%s: %d posts\n", ntpb_core_name(source->core), source->posts);
			ntpb_close(source->core);
			busy--;
		}
	}
	return 0;
}
