// SPDX-License-Identifier: GPL-2.0-only
/* Copies and zeroed memory through AWS's driver. Each row tries every form, and takes the best. */
#include <math.h>
#include <sys/param.h>

#include "peer.h"

#define LARGEST (64 * MIB)
/* Its largest buffer in host memory, which must be in one block */
#define PIECE  (4 * MIB)
#define PIECES (LARGEST / PIECE)
#define TAIL   (4 * KIB)

typedef void form_fn(void);

static struct {
	uint64_t handle;
	char *memory;
} pieces[PIECES];

static uint64_t hbm, zeros;

/* The job */
static form_fn *form;
static char *user;
static uint64_t offset, size;
static bool upload;

static void pin(void)
{
	peer_copy_user((struct peer_place){ hbm, 0 }, user + offset, size, upload, true);
}

static void bounce(void)
{
	peer_copy_user((struct peer_place){ hbm, 0 }, user + offset, size, upload, false);
}

/*
 * Its last wait first spins for as long as it expects the copy to take, while one copy's wait for
 * the one before does not. So the last page goes by itself.
 */
static void finish_copy(struct peer_place to, struct peer_place from, uint64_t bytes,
			uint32_t ticket)
{
	if (bytes > TAIL) {
		ticket = peer_start_copy(to, from, bytes - TAIL, ticket);
		to.offset += bytes - TAIL;
		from.offset += bytes - TAIL;
	}
	peer_await_copy(to, from, peer_start_copy(to, from, MIN(bytes, TAIL), ticket));
}

/* Its own buffers are what it has for registered memory. */
static void copy_pieces(bool overlapped)
{
	uint32_t ticket = PEER_NO_TICKET;

	for (uint64_t done = 0; done < size; done += PIECE) {
		struct peer_place host = { pieces[(offset + done) / PIECE].handle, offset % PIECE };
		struct peer_place chip = { hbm, done };
		struct peer_place to = upload ? chip : host, from = upload ? host : chip;

		if (!overlapped)
			peer_copy(to, from, MIN(size, PIECE));
		else if (done + PIECE < size)
			ticket = peer_start_copy(to, from, PIECE, ticket);
		else
			finish_copy(to, from, size - done, ticket);
	}
}

static void pieces_in_turn(void)
{
	copy_pieces(false);
}

static void pieces_overlapped(void)
{
	copy_pieces(true);
}

static void copy_once(unsigned int n)
{
	offset = draw(LARGEST / size) * size;
	meter_start();
	form();
	meter_stop();
}

/* The host's last word of the job */
static uint32_t *last_word(void)
{
	uint64_t at = offset + size - sizeof(uint32_t);

	if (form == pin || form == bounce)
		return (uint32_t *)(user + at);
	return (uint32_t *)(pieces[at / PIECE].memory + at % PIECE);
}

static void check_round_trip(void)
{
	uint32_t word = 1 + random();

	offset = 0;
	*last_word() = word;
	upload = true;
	form();
	*last_word() = 0;
	upload = false;
	form();
	if (*last_word() != word)
		errx(1, "AWS's driver has not copied %ju bytes", (uintmax_t)size);
}

static struct cost cheaper(struct cost a, struct cost b)
{
	return a.figure < b.figure ? a : b;
}

static void measure_copy(const char *key, uint64_t bytes, unsigned int samples, bool registered)
{
	static form_fn *const forms[] = { pin, bounce, pieces_in_turn, pieces_overlapped };
	struct cost up = { .figure = INFINITY }, down = up;

	if (!row_begin(key))
		return;
	size = bytes;
	for (unsigned int i = 0; i < (registered ? ARRAY_SIZE(forms) : 2); i++) {
		form = forms[i];
		/* The CPU would copy each byte. */
		if (form == bounce && size > MIB)
			continue;
		check_round_trip();
		upload = true;
		up = cheaper(up, count_cost(copy_once, samples, 1, 3));
		upload = false;
		down = cheaper(down, count_cost(copy_once, samples, 1, 3));
	}
	if (up.figure > down.figure)
		down = up;
	row_end(key, down.figure, down.mmio, 1);
}

static void alloc_and_fill(unsigned int n)
{
	uint64_t handle;

	meter_start();
	handle = peer_alloc(size, false);
	peer_zero(handle, size);
	peer_free(handle);
	meter_stop();
}

static void alloc_and_copy_zeros(unsigned int n)
{
	struct peer_place to = {}, from = { zeros, 0 };

	meter_start();
	to.handle = peer_alloc(size, false);
	finish_copy(to, from, size, PEER_NO_TICKET);
	peer_free(to.handle);
	meter_stop();
}

static void measure_alloc(const char *key, uint64_t bytes, unsigned int samples)
{
	struct cost cost;

	if (!row_begin(key))
		return;
	size = bytes;
	cost = cheaper(count_cost(alloc_and_fill, samples, 1, 3),
		       count_cost(alloc_and_copy_zeros, samples, 1, 3));
	row_end(key, cost.figure, cost.mmio, 1);
}

void peer_measure_copies(void)
{
	char *huge = host_memory(LARGEST, true);

	hbm = peer_alloc(LARGEST, false);
	zeros = peer_alloc(LARGEST, false);
	peer_zero(zeros, LARGEST);
	for (unsigned int i = 0; i < PIECES; i++) {
		pieces[i].handle = peer_alloc(PIECE, true);
		pieces[i].memory = peer_map(pieces[i].handle, PIECE);
	}

	/* It puts no barrier before the markers of an upload from pinned pages. */
	model_switch("expect-complaints", true);
	user = host_memory(LARGEST, false);
	measure_copy("peer_copy_64m_small_pages", LARGEST, 1, false);
	user = huge;
	measure_copy("peer_copy_4k", 4 * KIB, 100, true);
	measure_copy("peer_copy_1m", MIB, 16, false);
	measure_copy("peer_copy_64m", LARGEST, 1, false);
	measure_copy("peer_copy_64m_registered", LARGEST, 1, true);
	measure_alloc("peer_alloc_4k", 4 * KIB, 64);
	measure_alloc("peer_alloc_64m", LARGEST, 1);

	model_pace_dma(true);
	form = pin;
	size = LARGEST;
	upload = true;
	measure_elapsed("peer_copy_elapsed", copy_once, 4);
	model_pace_dma(false);
	model_switch("expect-complaints", false);
}
