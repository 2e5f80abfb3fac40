/* SPDX-License-Identifier: GPL-2.0-only */
/* How the model objects to what the sources call fatal, undefined or unknown. */
#ifndef MODEL_COMPLAINT_H
#define MODEL_COMPLAINT_H

#include "state.h"

#define PRINTF_LIKE(n) __attribute__((format(printf, n, n + 1)))

void chip_complain(struct chip *chip, const char *format, ...) PRINTF_LIKE(2);
/* Names the host's access that is under way. Outside one, it does nothing. */
void host_complain(struct chip *chip, const char *format, ...) PRINTF_LIKE(2);

#endif
