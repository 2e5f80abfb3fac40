# SPDX-License-Identifier: GPL-2.0-only
# make KSRC=KERNEL_SOURCE O=BUILD_DIR: the model without QEMU, and a program for each *_test.c.

VPATH := .. ../../..
SOURCES := $(patsubst ../%,%,$(wildcard $(patsubst %,../%/*.c,chip processors bus dma blocks base))) \
	$(patsubst ../../../%,%,$(wildcard ../../../soc/*.c)) board.c dma.c snippet.c
PROGRAMS := $(patsubst %.c,$(O)/%,$(wildcard *_test.c))

CPPFLAGS := -D_GNU_SOURCE -MMD -MP -isystem $(KSRC)/tools/testing/selftests
CFLAGS := -Og -g -Wall -Werror -fno-strict-aliasing -fsanitize=address,undefined \
	-fno-sanitize-recover=all

all: $(PROGRAMS)

$(PROGRAMS): %: %.o $(SOURCES:%.c=$(O)/%.o)
	$(CC) $(CFLAGS) -o $@ $^

$(O)/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

-include $(wildcard $(O)/*.d $(O)/*/*.d)

.PHONY: all
