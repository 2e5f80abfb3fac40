# SPDX-License-Identifier: GPL-2.0-only
# The benchmark and its floor module, for the rig's stock guest only: "vm --with bench --icount".

top := $(abspath ../../..)
O ?= $(top)/build/bench
PREFIX ?= /usr/local
kdir = $(shell $(top)/tools/testing/rig/path stock)/build

CFLAGS ?= -O2
override CFLAGS += -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Werror -MMD -MP
override CPPFLAGS += -D_GNU_SOURCE -I$(top)/include/uapi -I$(top)/tools/lib \
	-I$(top)/tools/testing/firmware

objects := $(patsubst %.c,$(O)/%.o,$(wildcard *.c))
library := $(O)/lib/libneuron-tpb.a
module := $(O)/floor/tpb_floor.ko

all: $(O)/neuron-tpb-bench $(module)

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(library): $(wildcard $(top)/tools/lib/*.[ch] $(top)/include/uapi/linux/*.h)
	$(MAKE) -C $(top)/tools O=$(O) $@

# Static, so that a profile finds every function at the address that nm gives.
$(O)/neuron-tpb-bench: $(objects) $(library)
	$(CC) -static -o $@ $^

# kbuild builds beside the source, so it gets a copy, and none of this make's variables.
$(module): $(wildcard floor/*)
	mkdir -p $(@D)
	cp $^ $(@D)
	MAKEFLAGS= make -s -C $(kdir) M=$(@D) O= CC=gcc-12 CONFIG_DEBUG_INFO_BTF_MODULES= modules

install: all
	install -D -t $(DESTDIR)$(PREFIX)/bin $(O)/neuron-tpb-bench
	install -D -m 644 -t $(DESTDIR)/lib/modules $(module)

-include $(objects:.o=.d)

.PHONY: all install
.DELETE_ON_ERROR:
