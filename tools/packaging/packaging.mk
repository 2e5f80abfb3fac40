# SPDX-License-Identifier: GPL-2.0-only
# Installation and packages. tools/Makefile names the other folders that may be set.

PREFIX ?= /usr/local
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
MODULEDIR ?= /lib/modules/$(RELEASE)/updates
PACKAGEDIR ?= build/packages

PACKAGING := tools/packaging
VERSION := $(file <VERSION)
RELEASE = $(shell cut -d'"' -f2 "$(KDIR)/include/generated/utsrelease.h" 2>/dev/null || uname -r)
TREE := neuron-tpb-$(VERSION)
DKMS_TREE := /usr/src/$(shell sed -n 's/^PACKAGE_NAME="\(.*\)"/\1/p' dkms.conf)-$(VERSION)

MODULE_SOURCE := Kbuild VERSION dkms.conf drivers include
SOURCE := $(MODULE_SOURCE) .gitignore CHANGELOG.md CONTRIBUTING.md COPYING LICENSES Makefile tools/Makefile \
	$(addprefix tools/,cli examples firmware lib packaging soc) README.md Documentation
ARCHIVE := tar --create --exclude-from=.gitignore --owner=0 --group=0 --mode=go-w,a+rX

# A relative DESTDIR means the same folder for the tools, which are made in their own.
IN_TOOLS = -C tools $(if $(DESTDIR),DESTDIR="$$(realpath -m "$(DESTDIR)")")

.PHONY: install install-module install-tools install-dkms-source uninstall deb rpm

# In this order also under -j, so that nothing is installed unless everything builds.
install: modules
	$(MAKE) $(IN_TOOLS)
	$(MAKE) install-module install-tools

install-module: modules
	install -D -m 644 -t "$(DESTDIR)$(MODULEDIR)" drivers/neuron_tpb/neuron_tpb.ko
	$(if $(DESTDIR),,depmod $(RELEASE))

install-tools:
	$(MAKE) $(IN_TOOLS) install
	install -D -m 644 -t "$(DESTDIR)$(UDEVDIR)" $(PACKAGING)/60-neuron-tpb.rules
	install -D -m 644 $(PACKAGING)/neuron-tpb.sysusers "$(DESTDIR)$(SYSUSERSDIR)/neuron-tpb.conf"
	$(if $(DESTDIR),,ldconfig && sh -e $(PACKAGING)/activate.sh)
	@case "$(abspath $(UDEVDIR))" in /etc/udev/* | /lib/udev/* | /usr/lib/udev/* | /usr/local/lib/udev/*) ;; \
	*) echo "udev does not read $(UDEVDIR), so only root can use the cores." \
		"Set UDEVDIR=/etc/udev/rules.d." >&2 ;; esac

# For the packages. Their tools read dkms.conf without running it, so it gets the version as text.
install-dkms-source:
	install -d "$(DESTDIR)$(DKMS_TREE)"
	$(ARCHIVE) $(MODULE_SOURCE) | tar --extract --no-same-owner -C "$(DESTDIR)$(DKMS_TREE)"
	sed -i 's/^\(PACKAGE_VERSION=\).*/\1"$(VERSION)"/' "$(DESTDIR)$(DKMS_TREE)/dkms.conf"

# The group stays, since files may belong to it.
uninstall:
	$(MAKE) $(IN_TOOLS) uninstall
	rm -f "$(DESTDIR)$(UDEVDIR)/60-neuron-tpb.rules" "$(DESTDIR)$(SYSUSERSDIR)/neuron-tpb.conf" \
		"$(DESTDIR)$(MODULEDIR)/neuron_tpb.ko" "$(DESTDIR)/etc/modprobe.d/neuron-tpb-bind.conf" \
		"$(DESTDIR)"/etc/udev/rules.d/70-neuron-tpb-bind-*.rules
	$(if $(DESTDIR),,ldconfig)
	$(if $(DESTDIR),,if [ -d "$(MODULEDIR)" ]; then depmod $(RELEASE); fi)

# Both kinds of package are built from a copy of the source, which must not see our variables.
# Those of an earlier version go, since users install them by a pattern.
STAGE = $(PACKAGEDIR)/$@-build
CLEAN_ENV := env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u O -u DESTDIR -u PREFIX
require = command -v $(1) >/dev/null || { echo "'make $@' needs $(1): install $(2)." >&2; exit 1; }

deb:
	@$(call require,dpkg-buildpackage,dpkg-dev)
	rm -rf "$(STAGE)" "$(PACKAGEDIR)"/*neuron-tpb*.deb
	mkdir -p "$(STAGE)/$(TREE)"
	$(ARCHIVE) $(SOURCE) | tar --extract -C "$(STAGE)/$(TREE)"
	cp -r "$(STAGE)/$(TREE)/$(PACKAGING)/debian" "$(STAGE)/$(TREE)"
	printf 'neuron-tpb (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md in the source.\n\n -- %s  %s\n' \
		$(VERSION) "$$(sed -n 's/^Maintainer: //p' $(PACKAGING)/debian/control)" \
		"$$(date -R $${SOURCE_DATE_EPOCH:+-d @$$SOURCE_DATE_EPOCH})" \
		>"$(STAGE)/$(TREE)/debian/changelog"
	cd "$(STAGE)/$(TREE)" && $(CLEAN_ENV) dpkg-buildpackage --build=binary --no-sign --no-pre-clean \
		--check-builddeps
	mv "$(STAGE)"/*.deb "$(PACKAGEDIR)"
	@echo "The packages are in $(PACKAGEDIR)."

rpm:
	@$(call require,rpmbuild,rpm-build)
	rm -rf "$(STAGE)" "$(PACKAGEDIR)"/neuron-tpb*.rpm
	mkdir -p "$(STAGE)/SOURCES"
	$(ARCHIVE) --gzip --file="$(STAGE)/SOURCES/$(TREE).tar.gz" --transform='s|^|$(TREE)/|' $(SOURCE)
	sed -e 's/@VERSION@/$(VERSION)/' -e '/^@ACTIVATE@$$/{r $(PACKAGING)/activate.sh' -e 'd}' \
		$(PACKAGING)/neuron-tpb.spec.in >"$(STAGE)/neuron-tpb.spec"
	$(CLEAN_ENV) rpmbuild -ba --define "_topdir $$(realpath "$(STAGE)")" $(RPMFLAGS) \
		"$(STAGE)/neuron-tpb.spec"
	mv "$(STAGE)"/RPMS/*/*.rpm "$(STAGE)"/SRPMS/*.rpm "$(PACKAGEDIR)"
	@echo "The packages are in $(PACKAGEDIR)."
