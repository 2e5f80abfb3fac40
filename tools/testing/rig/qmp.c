// SPDX-License-Identifier: GPL-2.0-only
/* Runs one QMP command on the QEMU that hosts this guest, and prints what it returns. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PORT "/dev/vm/qmp"

/* The port admits one process at a time. */
static int open_port(void)
{
	for (int tries = 0; tries < 6000; tries++) {
		int port = open(PORT, O_RDWR);

		if (port >= 0)
			return port;
		if (errno != EBUSY)
			break;
		usleep(10000);
	}
	err(EXIT_FAILURE, PORT);
}

static struct json_object *make_request(const char *command, const char *arguments)
{
	struct json_object *request = json_object_new_object();
	struct json_object *parsed = json_tokener_parse(arguments);

	if (!json_object_is_type(parsed, json_type_object))
		errx(2, "the arguments are not a JSON object: %s", arguments);
	json_object_object_add(request, "execute", json_object_new_string(command));
	json_object_object_add(request, "arguments", parsed);
	json_object_object_add(request, "id", json_object_new_int(getpid()));
	return request;
}

/* Skips the greeting, events, and whatever earlier users of the port left unread. */
static struct json_object *read_reply(int port)
{
	FILE *stream = fdopen(port, "r");
	char *line = NULL;
	size_t size = 0;

	while (stream && getline(&line, &size, stream) > 0) {
		struct json_object *reply = json_tokener_parse(line);

		if (json_object_get_int(json_object_object_get(reply, "id")) == getpid())
			return reply;
		json_object_put(reply);
	}
	errx(EXIT_FAILURE, "QEMU did not reply");
}

int main(int argc, char **argv)
{
	struct json_object *request, *reply, *error;
	int port;

	if (argc < 2 || argc > 3)
		errx(2, "usage: qmp COMMAND [JSON-ARGUMENTS]");
	request = make_request(argv[1], argc == 3 ? argv[2] : "{}");

	/* Only the first negotiation succeeds, but a repeated one does no harm. */
	port = open_port();
	if (dprintf(port, "{\"execute\":\"qmp_capabilities\"}%s\n",
		    json_object_to_json_string(request)) < 0)
		err(EXIT_FAILURE, PORT);

	reply = read_reply(port);
	if (json_object_object_get_ex(reply, "error", &error))
		errx(EXIT_FAILURE, "%s: %s", argv[1],
		     json_object_get_string(json_object_object_get(error, "desc")));
	puts(json_object_to_json_string_ext(json_object_object_get(reply, "return"),
					    JSON_C_TO_STRING_NOSLASHESCAPE));
	return 0;
}
