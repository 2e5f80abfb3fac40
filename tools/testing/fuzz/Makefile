# SPDX-License-Identifier: GPL-2.0-only
#
# make [O=BUILD_DIR] [install DESTDIR=... PREFIX=...]
#
# The fuzzer borrows the selftests' helpers.

top := $(abspath ../../..)
O ?= $(top)/build/fuzz
PREFIX ?= /usr/local
helpers := ../selftests/lib

CFLAGS ?= -O2
override CFLAGS += -std=gnu11 -Wall -Werror -pthread -MMD -MP
override CPPFLAGS += -D_GNU_SOURCE -I$(top)/include/uapi -I../firmware -I$(helpers)

vpath %.c $(helpers)
borrowed := call chance chip copy core device firmware guest health model program ring touch tour \
	traffic undo util
objects := $(patsubst %,$(O)/%.o,$(basename $(wildcard *.c)) $(borrowed))

$(O)/neuron-tpb-fuzz: $(objects)
	$(CC) $(LDFLAGS) -static -pthread -o $@ $^

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

install: $(O)/neuron-tpb-fuzz
	install -D -s -t $(DESTDIR)$(PREFIX)/bin $<

clean:
	$(RM) $(O)/neuron-tpb-fuzz $(O)/*.[od]

-include $(wildcard $(O)/*.d)

.PHONY: install clean
