# SPDX-License-Identifier: GPL-2.0-only
# Firmware sets for the device model, and the assembler that makes their Q7 images.

O ?= ../../../build/firmware
PREFIX ?= /usr/local
CFLAGS ?= -O2 -Wall -Wextra

ARCHS := sunda cayman mariana
SETS := $(basename $(notdir $(wildcard sets/*.q7)))

all: $(ARCHS:%=$(O)/%.done) $(SETS:%=$(O)/%.bin)

$(O)/q7asm $(O)/mkblobs: $(O)/%: %.c standin.h
	mkdir -p $(O)
	$(CC) $(CFLAGS) -o $@ $<

$(O)/%.done: $(O)/mkblobs
	mkdir -p $(O)/$*
	cd $(O)/$* && ../mkblobs $*
	touch $@

$(O)/demo.bin: sets/demo.q7 sets/default.q7
$(O)/%.bin: sets/%.q7 $(O)/q7asm
	cat $(filter %.q7,$^) | $(O)/q7asm >$@

install: all
	install -D $(O)/q7asm "$(DESTDIR)$(PREFIX)/bin/q7asm"
	set -e; for arch in $(ARCHS); do for set in $(SETS); do \
		directory="$(DESTDIR)/lib/firmware/neuron_tpb/$$arch/$$set"; \
		install -D -m 644 -t "$$directory" $(O)/$$arch/*.bin; \
		install -m 644 $(O)/$$set.bin "$$directory/pool_q7_dram.bin"; \
	done; done

.PHONY: all install
.DELETE_ON_ERROR:
