# SPDX-License-Identifier: MIT
# The library, the command, the firmware toolkit and the examples.
#
#   make -C tools [O=DIR] [all|lib|toolkit|examples|install|install-examples|uninstall|clean]
#
# CC, CXX, CPPFLAGS, CFLAGS, CXXFLAGS, LDFLAGS, DESTDIR and the folders below may be set.

TOP := $(abspath ..)
O ?= $(TOP)/build/tools
override O := $(abspath $(O))
VERSION := $(file <$(TOP)/VERSION)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
LIBEXECDIR ?= $(PREFIX)/libexec

# It would mean another folder here than at the top, and nothing in the pkg-config file.
ifneq ($(filter-out /%,$(firstword $(PREFIX))),)
$(error PREFIX must be an absolute path, not "$(PREFIX)")
endif

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
INSTALL ?= install
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2
ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' \
	-I$(TOP)/include/uapi -I$(TOP)/tools/lib -MMD -MP $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 $(WARNINGS) -Wmissing-prototypes $(CFLAGS)

# Each part adds to these targets, and lists in INSTALLED what it installs, quoted for the shell.
.PHONY: all install uninstall clean
all:

include firmware/firmware.mk
include firmware/probe/probe.mk
include lib/lib.mk
include cli/cli.mk
include examples/examples.mk

# A part sets OBJECT_FLAGS on its own objects.
$(O)/%.o: %.c $(TOP)/VERSION
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(OBJECT_FLAGS) $(ALL_CFLAGS) -c -o $@ $<

uninstall:
	rm -f $(INSTALLED)

clean:
	rm -f $(BUILT) $(patsubst %.o,%.d,$(filter %.o,$(BUILT)))

.DELETE_ON_ERROR:
-include $(wildcard $(O)/*/*.d $(O)/*/*/*.d)
