// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/output.h"
#include "base/report.h"
#include "core/core.h"
#include "top/screen.h"

#define HOME	     "\033[H"
#define ERASE_LINE   "\033[K"
#define ERASE_SCREEN "\033[J"

static struct termios line_mode;
static bool started, has_keys;
static int page;

bool have_screen(void)
{
	return isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "", "dumb") != 0;
}

static void leave_screen(void)
{
	if (has_keys)
		tcsetattr(STDIN_FILENO, TCSANOW, &line_mode);
	putchar('\n');
}

static void wake_up(int signal_number)
{
	(void)signal_number;
}

/* Each time, since a shell goes back to whole lines when it stops us. */
static void take_single_keys(void)
{
	struct termios mode = line_mode;

	mode.c_lflag &= ~(ICANON | ECHO);
	mode.c_cc[VMIN] = 1;
	mode.c_cc[VTIME] = 0;
	if (has_keys)
		tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

static void enter_screen(void)
{
	started = true;
	has_keys = !tcgetattr(STDIN_FILENO, &line_mode);
	atexit(leave_screen);
	signal(SIGWINCH, wake_up);
	signal(SIGCONT, wake_up);
	/* A page goes out in one piece, and does not flicker. */
	setvbuf(stdout, NULL, _IOFBF, 0);
}

static void draw(const char *text)
{
	struct winsize size = {};
	int rows, columns, line = 0, lines = 0, pages;
	char hint[64];

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	/* The hint takes the last row, and a character in the last column may wrap. */
	rows = MAX((size.ws_row ?: 24) - 1, 1);
	columns = (size.ws_col ?: 80) - 1;
	for (const char *c = text; *c; c++)
		lines += *c == '\n';
	pages = MAX(howmany(lines, rows), 1);
	page %= pages;

	fputs(HOME, stdout);
	for (const char *end; (end = strchr(text, '\n')); text = end + 1)
		if (line++ / rows == page)
			printf("%.*s" ERASE_LINE "\n", MIN((int)(end - text), columns), text);
	snprintf(hint, sizeof(hint), "Page %d of %d; space turns it, q quits", page + 1, pages);
	printf("%.*s" ERASE_SCREEN, columns, pages > 1 ? hint : "q quits");
	flush_output(stdout);
}

/* Returns the key, or 0 after the time or a signal. The end of the input counts as q. */
static char await_key(uint64_t duration_ns)
{
	struct timespec limit = { (time_t)(duration_ns / NTPB_SECOND),
				  (long)(duration_ns % NTPB_SECOND) };
	struct pollfd input = { STDIN_FILENO, POLLIN, 0 };
	char key = 0;

	if (ppoll(&input, has_keys, &limit, NULL) > 0 && read(STDIN_FILENO, &key, 1) < 1)
		return 'q';
	return key;
}

bool show_on_screen(const char *text, uint64_t duration_ns)
{
	uint64_t now_ns = monotonic_ns(), end_ns = now_ns + duration_ns;

	if (!started)
		enter_screen();
	for (; now_ns < end_ns && !interrupted; now_ns = monotonic_ns()) {
		char key;

		take_single_keys();
		draw(text);
		key = await_key(end_ns - now_ns);
		if (key == 'q' || key == 'Q')
			return false;
		page += key == ' ';
	}
	return !interrupted;
}
