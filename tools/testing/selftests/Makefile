# SPDX-License-Identifier: GPL-2.0-only
#
# make KSRC=KERNEL_SOURCE [O=BUILD_DIR] [install DESTDIR=... PREFIX=...]
#
# Each *_test.c is a program on the kselftest harness, linked with the helpers in lib/.

top := $(abspath ../../..)
O ?= $(top)/build/selftests
PREFIX ?= /usr/local
testdir := $(PREFIX)/libexec/neuron-tpb/selftests

# The tests themselves compile three times faster unoptimised; their loops are in lib/.
CFLAGS ?= $(if $(filter lib/%,$<),-O2,-O0)
override CFLAGS += -std=gnu11 -Wall -Werror -pthread -MMD -MP
override CPPFLAGS += -D_GNU_SOURCE -I$(top)/include/uapi -I$(top)/tools/testing/firmware \
	-isystem $(KSRC)/tools/testing/selftests
# Static programs fork and start several times faster in an emulated guest.
override LDFLAGS += -static -pthread

tests := $(patsubst %.c,$(O)/%,$(wildcard *_test.c))
helpers := $(patsubst %.c,$(O)/%.o,$(wildcard lib/*.c))

all: $(tests)

$(O)/%.o: %.c
	$(if $(KSRC),,$(error Set KSRC to a kernel source tree; the tests use its kselftest harness))
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(O)/helpers.a: $(helpers)
	$(RM) $@
	$(AR) rcs $@ $^

$(tests): %: %.o $(O)/helpers.a
	$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)

install: all
	install -D -s -t $(DESTDIR)$(testdir) $(tests)
	install -t $(DESTDIR)$(testdir) in-guest

clean:
	$(RM) $(tests) $(O)/helpers.a $(O)/*.[od] $(O)/lib/*.[od]

-include $(wildcard $(O)/*.d $(O)/lib/*.d)

.PHONY: all install clean
