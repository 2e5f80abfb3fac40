# SPDX-License-Identifier: MIT
# The firmware toolkit: neuron-tpb-cc, its run-time, and the open NX firmware.
# $(TOOLKIT) is laid out so that the compiler works from there too.

TARGET_PREFIX ?= xtensa-lx106-elf-
TOOLKIT := $(O)/firmware
TOOLKIT_FILES_DIR := $(DATADIR)/neuron-tpb
TOOLKIT_PROGRAMS_DIR := $(LIBEXECDIR)/neuron-tpb

FINISH := $(TOOLKIT)/neuron-tpb-finish
FINISH_OBJECTS := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard firmware/finish/*.c)))
FINISH_PACKAGES := libelf libdw

# Every program has these two. It takes the others from the archive as it needs them.
TARGET_START := $(TOOLKIT)/start.o $(TOOLKIT)/program.o
TARGET_OBJECTS := $(patsubst %.c,$(O)/%.o,$(filter-out %/program.c, \
	$(sort $(wildcard firmware/runtime/*.c firmware/arithmetic/*.c))))
TARGET_HEADERS := $(patsubst %,$(O)/%,$(wildcard firmware/include/neuron-tpb/*.h))
TARGET_SCRIPTS := $(TOOLKIT)/neuron-tpb.ld $(TOOLKIT)/neuron-tpb.specs
TARGET_FILES := $(TARGET_START) $(TOOLKIT)/libneuron-tpb.a $(TARGET_SCRIPTS)
TARGET_COMPILE = $(TARGET_PREFIX)gcc -std=gnu11 $(WARNINGS) -Wmissing-prototypes \
	-Wno-unused-parameter $(filter -Werror,$(CFLAGS)) -O2 -g -mno-longcalls \
	-ffile-prefix-map=$(CURDIR)=neuron-tpb -Ifirmware/include -MMD -MP -c -o $@ $<

# A Makefile that builds firmware depends on these files, and runs $(NEURON_TPB_CC).
NEURON_TPB_CC := $(TOOLKIT)/neuron-tpb-cc
COMPILER_FILES := $(NEURON_TPB_CC) $(FINISH) $(TARGET_FILES) $(TARGET_HEADERS)

TOOLKIT_LACKS := $(shell $(TARGET_PREFIX)gcc -E -include picolibc.h - </dev/null >/dev/null 2>&1 || \
	echo "$(TARGET_PREFIX)gcc with picolibc (gcc-xtensa-lx106, picolibc-xtensa-lx106-elf)")

BUILT += $(FINISH_OBJECTS) $(TARGET_OBJECTS) $(COMPILER_FILES) $(TOOLKIT)/nx.elf
INSTALLED += "$(DESTDIR)$(BINDIR)/neuron-tpb-cc" "$(DESTDIR)$(MANDIR)/man1/neuron-tpb-cc.1" \
	"$(DESTDIR)$(TOOLKIT_PROGRAMS_DIR)/neuron-tpb-finish" \
	$(patsubst $(TOOLKIT)/%,"$(DESTDIR)$(TOOLKIT_FILES_DIR)/%", \
		$(TARGET_FILES) $(TARGET_HEADERS) $(TOOLKIT)/nx.elf)

.PHONY: toolkit install-toolkit no-toolkit
all: $(if $(TOOLKIT_LACKS),no-toolkit,toolkit)
install: $(if $(TOOLKIT_LACKS),no-toolkit,install-toolkit)
toolkit: $(COMPILER_FILES) $(TOOLKIT)/nx.elf

no-toolkit:
	@echo "Leaving out neuron-tpb-cc and the firmware that it builds, for want of: $(TOOLKIT_LACKS)" >&2

$(FINISH_OBJECTS): OBJECT_FLAGS = -Ifirmware/include $(shell $(PKG_CONFIG) --cflags $(FINISH_PACKAGES))

$(FINISH): $(FINISH_OBJECTS)
	$(CC) $(CFLAGS) $(filter-out -static,$(LDFLAGS)) -o $@ $^ \
		$(shell $(PKG_CONFIG) --libs $(FINISH_PACKAGES))

$(TARGET_OBJECTS): $(O)/%.o: %.c
	@mkdir -p $(@D)
	$(TARGET_COMPILE)

$(TOOLKIT)/program.o: firmware/runtime/program.c
$(TOOLKIT)/start.o: firmware/runtime/start.S
$(TARGET_START):
	@mkdir -p $(@D)
	$(TARGET_COMPILE)

$(TOOLKIT)/libneuron-tpb.a: $(TARGET_OBJECTS)
	rm -f $@
	$(TARGET_PREFIX)ar rcsD $@ $^

$(TARGET_HEADERS) $(TARGET_SCRIPTS): $(O)/%: %
	$(INSTALL) -D -m 644 $< $@

# write_compiler FILE, FILES, PROGRAMS: the folders are relative to it, so the tree can be moved.
define write_compiler
	$(INSTALL) -D firmware/neuron-tpb-cc.in "$(1)"
	sed -i -e 's|@TARGET_CC@|$(TARGET_PREFIX)gcc|' -e 's|@VERSION@|$(VERSION)|' \
		-e "s|@FILES@|$(2)|" -e "s|@PROGRAMS@|$(3)|" "$(1)"
endef
from_bindir = $$(realpath -ms --relative-to="$(BINDIR)" "$(1)")

$(NEURON_TPB_CC): firmware/neuron-tpb-cc.in $(TOP)/VERSION
	$(call write_compiler,$@,.,.)

$(TOOLKIT)/nx.elf: firmware/nx.c $(COMPILER_FILES)
	$(NEURON_TPB_CC) --nx $(WARNINGS) -Os -ffile-prefix-map=$(CURDIR)=neuron-tpb \
		-ffile-prefix-map=$(TOOLKIT)=neuron-tpb -o $@ $<

install-toolkit: toolkit
	$(call write_compiler,$(DESTDIR)$(BINDIR)/neuron-tpb-cc,$(call from_bindir,$(TOOLKIT_FILES_DIR)),$(call from_bindir,$(TOOLKIT_PROGRAMS_DIR)))
	$(INSTALL) -D -t "$(DESTDIR)$(TOOLKIT_PROGRAMS_DIR)" $(FINISH)
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(TOOLKIT_FILES_DIR)" $(TARGET_FILES) $(TOOLKIT)/nx.elf
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(TOOLKIT_FILES_DIR)/include/neuron-tpb" $(TARGET_HEADERS)
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" firmware/neuron-tpb-cc.1

-include $(wildcard $(TOOLKIT)/*/*.d)
