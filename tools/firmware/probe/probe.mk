# SPDX-License-Identifier: MIT
# The probe of "neuron-tpb doctor". It is installed ready built, since an instance may have no
# compiler for it.

PROBES := $(TOOLKIT)/probe-nx.elf $(TOOLKIT)/probe-q7.elf

BUILT += $(PROBES)
INSTALLED += $(patsubst $(TOOLKIT)/%,"$(DESTDIR)$(TOOLKIT_FILES_DIR)/%",$(PROBES))

.PHONY: install-probe
toolkit: $(PROBES)
install-toolkit: install-probe

$(PROBES): $(TOOLKIT)/probe-%.elf: firmware/probe/probe.c firmware/probe/probe.h $(COMPILER_FILES)
	$(NEURON_TPB_CC) $(if $(filter nx,$*),--nx) $(WARNINGS) -Os \
		-ffile-prefix-map=$(CURDIR)=neuron-tpb -ffile-prefix-map=$(TOOLKIT)=neuron-tpb -o $@ $<

install-probe: $(PROBES)
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(TOOLKIT_FILES_DIR)" $(PROBES)

$(O)/cli/doctor/probe.o: ALL_CPPFLAGS += -DPROBE_DIRECTORY="\"$(call from_bindir,$(TOOLKIT_FILES_DIR))\""
