# SPDX-License-Identifier: MIT
# libneuron-tpb, shared and static, with its headers and pkg-config file.

SONAME := libneuron-tpb.so.1
LIB_SHARED := $(O)/lib/$(SONAME)
LIB_STATIC := $(O)/lib/libneuron-tpb.a
LIB_OBJECTS := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard lib/*.c)))
PC_FILE := $(LIBDIR)/pkgconfig/neuron-tpb.pc

BUILT += $(LIB_OBJECTS) $(LIB_SHARED) $(LIB_STATIC)
INSTALLED += $(addprefix "$(DESTDIR)$(LIBDIR)"/,$(SONAME) libneuron-tpb.so libneuron-tpb.a) \
	$(addprefix "$(DESTDIR)$(INCLUDEDIR)"/,neuron-tpb.h linux/neuron_tpb.h) "$(DESTDIR)$(PC_FILE)"

.PHONY: lib install-lib
all: lib
install: install-lib
lib: $(LIB_SHARED) $(LIB_STATIC)

# These flags and -Bsymbolic-functions keep the library's calls to itself direct.
$(LIB_OBJECTS): OBJECT_FLAGS := -fPIC -fno-semantic-interposition

$(LIB_SHARED): $(LIB_OBJECTS) lib/libneuron-tpb.map
	$(CC) $(CFLAGS) -shared -Wl,-soname,$(SONAME),--version-script=lib/libneuron-tpb.map \
		-Wl,-Bsymbolic-functions $(LDFLAGS) -o $@ $(LIB_OBJECTS)

$(LIB_STATIC): $(LIB_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

install-lib: lib
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIB_SHARED) $(LIB_STATIC)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libneuron-tpb.so"
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" lib/neuron-tpb.h
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/linux" ../include/uapi/linux/neuron_tpb.h
	$(INSTALL) -D -m 644 lib/neuron-tpb.pc.in "$(DESTDIR)$(PC_FILE)"
	sed -i -e '/^#/d' -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' \
		-e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@VERSION@|$(VERSION)|' "$(DESTDIR)$(PC_FILE)"
