# SPDX-License-Identifier: GPL-2.0-only
#
# make [O=BUILD_DIR] [install DESTDIR=... PREFIX=...]
#
# The tests' firmware. Each sets/NAME.c is the Q7s' program in a firmware set of that name.
# Each kernels/NAME.c, or NAME-nx.c for an NX, becomes NAME.elf and the images NAME.iram and
# NAME.dram, which every guest has in /usr/share/kernels.

O ?= ../../../build/firmware
PREFIX ?= /usr/local
CFLAGS ?= -O2 -Wall -Wextra
TOOLKIT := $(dir $(shell command -v neuron-tpb-cc))
OBJCOPY := xtensa-lx106-elf-objcopy

ARCHS := sunda cayman mariana
SETS := $(basename $(notdir $(wildcard sets/*.c)))
KERNELS := $(patsubst %.c,$(O)/%,$(wildcard kernels/*.c))
PROGRAMS := $(KERNELS) $(foreach arch,$(ARCHS),$(SETS:%=$(O)/$(arch)/%))
SHARED := $(wildcard *.h */*.h $(addprefix $(TOOLKIT),*.a *.o *.ld neuron-tpb-*))
COMPILE = mkdir -p $(@D) && neuron-tpb-cc -O2 -Wall -Wextra -Werror -o $@ $<

all: $(ARCHS:%=$(O)/%.done) $(foreach part,elf iram dram,$(PROGRAMS:=.$(part)))

$(O)/mkblobs: mkblobs.c standin.h
	mkdir -p $(O)
	$(CC) $(CFLAGS) -o $@ $<

$(O)/%.done: $(O)/mkblobs
	mkdir -p $(O)/$*
	cd $(O)/$* && rm -f ./*.bin && ../mkblobs $*
	touch $@

$(O)/kernels/%.elf: kernels/%.c $(SHARED)
	$(COMPILE) $(if $(filter %-nx,$*),--nx)

# The driver loads a set's images as they are, so each generation has its own.
define set_rule
$(O)/$(1)/%.elf: sets/%.c $(SHARED)
	$$(COMPILE) --generation $(1)
endef
$(foreach arch,$(ARCHS),$(eval $(call set_rule,$(arch))))

%.iram: %.elf
	$(OBJCOPY) -O binary -j .text $< $@

%.dram: %.elf
	$(OBJCOPY) -O binary -j .data $< $@

install: all
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/kernels" \
		$(foreach part,elf iram dram,$(KERNELS:=.$(part)))
	set -e; for arch in $(ARCHS); do for set in $(SETS); do \
		directory="$(DESTDIR)/lib/firmware/neuron_tpb/$$arch/$$set"; \
		install -D -m 644 -t "$$directory" $(O)/$$arch/*.bin; \
		install -m 644 $(O)/$$arch/$$set.iram "$$directory/pool_q7_iram.bin"; \
		install -m 644 $(O)/$$arch/$$set.dram "$$directory/pool_q7_dram.bin"; \
	done; done

.PHONY: all install
.DELETE_ON_ERROR:
