// SPDX-License-Identifier: GPL-2.0-only
#include <stdint.h>

#include "base/visible.h"

/* The length of the printable character beyond ASCII that starts at @text, or 0 */
static size_t utf8_length(const unsigned char *text, size_t size)
{
	/* The least code of each length; those from 0x80 to 0x9f are controls. */
	static const uint32_t least[] = { [2] = 0xa0, 0x800, 0x10000 };
	size_t length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
	uint32_t code = *text & 0x7f >> length;

	if (*text < 0xc0 || *text >= 0xf8 || length > size)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	return length;
}

void write_visibly(FILE *stream, const char *text, size_t size)
{
	const unsigned char *start = (const void *)text, *next = start, *end = start + size;

	while (next < end) {
		size_t length = (*next >= ' ' && *next < 0x7f) || *next == '\t' ?
					1 :
					utf8_length(next, end - next);

		next += length;
		if (length)
			continue;
		fwrite_unlocked(start, 1, next - start, stream);
		fprintf(stream, "\\x%02x", *next++);
		start = next;
	}
	fwrite_unlocked(start, 1, next - start, stream);
}
