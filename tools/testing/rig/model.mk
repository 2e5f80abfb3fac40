# SPDX-License-Identifier: GPL-2.0-only
# The device model as a shared object for QEMU. Run in the output directory, with TOP and QEMU set.

directories := $(addprefix tools/testing/model/,qemu chip processors bus dma blocks base) tools/soc
objects := $(patsubst $(TOP)/%.c,%.o,$(wildcard $(directories:%=$(TOP)/%/*.c)))

CPPFLAGS := -D_GNU_SOURCE -isystem $(QEMU)/source/include -isystem $(QEMU)/build \
	$(shell pkg-config --cflags glib-2.0)
CFLAGS := -std=gnu11 -O2 -g -fPIC -fvisibility=hidden -fno-strict-aliasing -fwrapv -MMD -MP \
	-Wall -Wmissing-prototypes

# Renamed into place, because a running guest may have the old one mapped.
.PHONY: model.so
model.so: $(objects)
	$(CC) -shared -o $@.new $^
	mv $@.new $@

$(objects): %.o: $(TOP)/%.c
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

-include $(objects:.o=.d)
