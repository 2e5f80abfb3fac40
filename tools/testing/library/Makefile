# SPDX-License-Identifier: GPL-2.0-only
# make O=BUILD_DIR KSRC=KERNEL_SOURCE: builds the tests against the library that pkg-config finds.

CFLAGS ?= -O1
tests := $(patsubst %.c,$(O)/%,$(wildcard *_test.c))

all: $(tests)

$(O)/%: %.c $(wildcard *.h) ../../lib/neuron-tpb.h ../../../include/uapi/linux/neuron_tpb.h
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -isystem $(KSRC)/tools/testing/selftests -Wall -Werror -pthread $(CFLAGS) \
		-o $@ $< $$(pkg-config --cflags --libs neuron-tpb)

.PHONY: all
