// SPDX-License-Identifier: MIT
/* write(), for the two descriptors that there are. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

ssize_t write(int fd, const void *bytes, size_t size)
{
	if (fd == STDOUT_FILENO || fd == STDERR_FILENO)
		return fwrite(bytes, 1, size, stdout);
	errno = EBADF;
	return -1;
}
