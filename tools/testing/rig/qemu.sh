# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# QEMU 7.2 from Debian's source. It exports its symbols, so that each checkout's device model
# joins the one cached binary as a shared object.

# shellcheck source=tools/testing/rig/debian.sh
. "$RIG/debian.sh"

QEMU_OPTIONS=(
	--target-list=x86_64-softmmu --with-devices-x86_64=rig
	--without-default-features --without-default-devices --with-git-submodules=ignore
	--enable-tcg --enable-fdt=system --enable-trace-backends=nop
	--disable-debug-info --disable-qom-cast-debug --disable-install-blobs --disable-werror
	--cc="$KERNEL_CC" --extra-ldflags=-rdynamic
)

fill_qemu()
{
	cd "$1" || exit
	unpack_packages . bookworm seabios qemu-system-data
	suite_apt bookworm apt-get source --download-only qemu
	dpkg-source -x qemu_*.dsc source
	rm qemu_*
	cp "$RIG/qemu.config" source/configs/devices/x86_64-softmmu/rig.mak
	mkdir build
	cd build || exit
	../source/configure "${QEMU_OPTIONS[@]}"
	ninja -j"$JOBS" qemu-system-x86_64
}

qemu_tree()
{
	cached "qemu-7.2-$(cat "$RIG/qemu.config" - <<<"${QEMU_OPTIONS[*]}" | digest)" \
		"building QEMU, once (about 3 minutes)" fill_qemu
}

# make_model DIRECTORY QEMU-TREE
make_model()
{
	make -s -j"$JOBS" -C "$1" -f "$RIG/model.mk" TOP="$TOP" QEMU="$2"
}
