// SPDX-License-Identifier: MIT
/* From C++: one thread counts on the mapped semaphores, and another waits for the total. */
#include <cstdio>
#include <future>
#include <memory>
#include <neuron-tpb.h>
#include <system_error>

using Core = std::unique_ptr<ntpb_core, decltype(&ntpb_close)>;

constexpr unsigned int semaphore = 7;
constexpr uint32_t total = 1000;

static void check(int result)
{
	if (result < 0)
		throw std::system_error(-result, std::generic_category(), ntpb_error());
}

static Core claim(const char *name)
{
	ntpb_core *core;

	check(ntpb_open(name, 0, &core));
	return Core(core, ntpb_close);
}

static void count(ntpb_core *core)
{
	ntpb_sem_page *page;

	check(ntpb_sem_page_map(core, &page));
	for (uint32_t i = 0; i < total; i++)
		check(ntpb_page_sem_inc(page, semaphore, 1));
}

int main(int argc, char **argv)
{
	if (argc != 2) {
		std::fputs("name one core, such as tpb0c0\n", stderr);
		return 2;
	}

	try {
		Core core = claim(argv[1]);
		auto counter = std::async(std::launch::async, count, core.get());
		uint32_t seen;

		check(ntpb_sem_wait(core.get(), semaphore, total, 30 * NTPB_SECOND, &seen));
		counter.get();
		std::printf("semaphore %u reached %u\n", semaphore, seen);
	} catch (const std::exception &error) {
		std::fprintf(stderr, "%s\n", error.what());
		return 1;
	}
	return 0;
}
