# SPDX-License-Identifier: GPL-2.0-only
# The command, with its man page and completion. It links the library statically, since a script
# starts it once for each line.

CLI := $(O)/cli/neuron-tpb
CLI_OBJECTS := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard cli/*.c cli/*/*.c soc/*.c)))
CLI_PACKAGES := json-c libdw libelf
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

BUILT += $(CLI_OBJECTS) $(CLI)
INSTALLED += "$(DESTDIR)$(BINDIR)/neuron-tpb" "$(DESTDIR)$(MANDIR)/man1/neuron-tpb.1" \
	"$(DESTDIR)$(COMPLETIONDIR)/neuron-tpb"

.PHONY: cli install-cli
all: cli
install: install-cli
cli: $(CLI)

$(CLI_OBJECTS): OBJECT_FLAGS = -Icli $(shell $(PKG_CONFIG) --cflags $(CLI_PACKAGES))

$(CLI): $(CLI_OBJECTS) $(LIB_STATIC)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ \
		$(shell $(PKG_CONFIG) $(if $(filter -static,$(LDFLAGS)),--static) --libs $(CLI_PACKAGES))

install-cli: cli
	$(INSTALL) -D -t "$(DESTDIR)$(BINDIR)" $(CLI)
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" cli/neuron-tpb.1
	$(INSTALL) -D -m 644 cli/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/neuron-tpb"
