# SPDX-License-Identifier: GPL-2.0-only
# make O=BUILD_DIR: the model's interpreter as a command, and the generator of random programs.

INTERPRETER := $(addprefix ../model/processors/,xtensa.c compute.c decode.c)

CPPFLAGS := -D_GNU_SOURCE -I../../firmware/include
CFLAGS := -O2 -g -Wall -Werror -fno-strict-aliasing -fwrapv

all: $(O)/xtensa-run $(O)/generate

$(O)/xtensa-run: run.c $(INTERPRETER) $(wildcard ../model/processors/*.h ../../firmware/include/*/*)
	$(CC) $(CPPFLAGS) $(CFLAGS) -o $@ $(filter %.c,$^) -lelf

$(O)/generate: generate.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -o $@ $<

.PHONY: all
