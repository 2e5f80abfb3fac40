// SPDX-License-Identifier: GPL-2.0-only
/* The Unix socket for gdb. Its name exists for as long as there are Q7s to debug. */
#include "neuron.h"

#include "qemu/main-loop.h"
#include "qemu/sockets.h"

#include "../processors/debugger.h"

static void close_watched(int *fd)
{
	if (*fd < 0)
		return;
	qemu_set_fd_handler(*fd, NULL, NULL, NULL);
	close(*fd);
	*fd = -1;
}

static void receive(void *opaque)
{
	struct neuron *neuron = opaque;
	char bytes[GDB_PACKET_SIZE];
	ssize_t size = read(neuron->gdb_connection, bytes, sizeof(bytes));

	for (ssize_t i = 0; i < size; i++)
		chip_gdb_receive(&neuron->chip, bytes[i]);
	if (size > 0 || (size < 0 && errno == EINTR))
		return;
	close_watched(&neuron->gdb_connection);
	chip_gdb_hang_up(&neuron->chip);
}

/* One gdb at a time. */
static void accept_gdb(void *opaque)
{
	struct neuron *neuron = opaque;
	int fd = qemu_accept(neuron->gdb_listener, NULL, NULL);

	if (fd < 0)
		return;
	if (neuron->gdb_connection >= 0) {
		close(fd);
		return;
	}
	neuron->gdb_connection = fd;
	qemu_set_fd_handler(fd, receive, NULL, neuron);
}

void neuron_gdb_listen(struct chip *chip)
{
	struct neuron *neuron = neuron_of(chip);

	neuron->gdb_listener = unix_listen(neuron->gdb_socket, &error_fatal);
	qemu_set_fd_handler(neuron->gdb_listener, accept_gdb, NULL, neuron);
}

void neuron_gdb_unlisten(struct chip *chip)
{
	struct neuron *neuron = neuron_of(chip);

	if (neuron->gdb_listener >= 0)
		unlink(neuron->gdb_socket);
	close_watched(&neuron->gdb_listener);
}

/* A gdb that has gone shows in receive(). */
void neuron_gdb_write(struct chip *chip, const char *text)
{
	struct neuron *neuron = neuron_of(chip);

	if (neuron->gdb_connection >= 0)
		send(neuron->gdb_connection, text, strlen(text), MSG_NOSIGNAL);
}

void neuron_gdb_close(struct neuron *neuron)
{
	neuron_gdb_unlisten(&neuron->chip);
	close_watched(&neuron->gdb_connection);
}
