# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# A throwaway Debian system to install into. It has this machine's release, DKMS and the stock
# guest's kernel headers, but no network, no /sys, no device and no running udev.

# shellcheck source-path=SCRIPTDIR/../rig
. tools/testing/rig/common.sh
. "$RIG/packages.sh"
. "$RIG/kernel.sh"
. "$RIG/tap.sh"
. tools/testing/packaging/sections.sh

# It has no network, so it comes with what the manual has its reader install, and with what apt
# would fetch for our packages. The last line is for the tests themselves.
ROOT_PACKAGES=$(page_for debian | sed -n '1{s/^sudo apt install //;s/ linux-headers-.*)//;s/ /,/gp}')
ROOT_PACKAGES+=,dkms,$KERNEL_CC,pahole,passwd,udev,xz-utils
ROOT_PACKAGES+=,ccache,git,systemd-standalone-sysusers
ROOT_PATH=/usr/lib/ccache:/usr/local/bin:/usr/sbin:/usr/bin

# No network, and no way to load a module into this machine's kernel
CONFINED=(unshare --net setpriv --bounding-set=-sys_module)

fill_system()
{
	write_sources "$2" | grep -v ^deb-src >"$1/sources.list"
	mmdebstrap --variant=apt --include="$ROOT_PACKAGES" --format=tar \
		--dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/locale/*' \
		"$2" - - <"$1/sources.list" >"$1/root.tar"
}

system_archive()
{
	local suite dir

	need mmdebstrap uidmap
	# shellcheck disable=SC1091
	suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
	dir=$(cached "system-$suite-$(digest <<<"$ROOT_PACKAGES")" \
		"making a small Debian system, once (about 2 minutes)" fill_system "$suite")
	echo "$dir/root.tar"
}

# Starts the suite again as root of a mount namespace, since only root can install.
enter_namespace()
{
	local unshare=(unshare --mount --propagation unchanged)

	[[ ! ${SYSTEM_ARCHIVE:-} ]] || return 0
	need "${GUEST_PACKAGES[@]}"
	guest_kernel stock >/dev/null
	((EUID == 0)) || unshare+=(--map-auto --map-root-user)
	"${unshare[@]}" true ||
		die "this suite mounts, so it needs root, or user namespaces and a range in" \
			"/etc/subuid and subgid; a container needs --privileged"
	SYSTEM_ARCHIVE=$(system_archive)
	export SYSTEM_ARCHIVE
	exec "${unshare[@]}" "$0"
}

share_with_root()
{
	mount --rbind --make-rprivate "$1" "$root$2"
}

# Root and the user both write to it; the folder above keeps this machine's other users out.
share_compiler_cache()
{
	export CCACHE_DIR=$CACHE/compiled/ccache CCACHE_MAXSIZE=200M CCACHE_NOHASHDIR=1 CCACHE_UMASK=0
	install -d -m 700 "${CCACHE_DIR%/*}"
	install -d -m 777 "$CCACHE_DIR" "$root/var/cache/ccache"
	share_with_root "$CCACHE_DIR" /var/cache/ccache
}

# new_system TEST: sets root, and scratch to a folder that is /mnt in there. Both vanish at exit.
new_system()
{
	local node

	enter_namespace
	root=$(mktemp -d --tmpdir neuron-tpb-root.XXXXXX)
	scratch=$root/mnt
	mount -t tmpfs -o mode=755 --make-private root "$root"
	trap 'umount --lazy "$root" && rmdir "$root"' EXIT
	tar -C "$root" --numeric-owner --exclude='./dev/*' -xf "$SYSTEM_ARCHIVE"
	for node in /dev/{null,zero,urandom}; do
		touch "$root$node"
		share_with_root "$node" "$node"
	done
	ln -s /proc/self/fd "$root/dev/fd"
	share_with_root /proc /proc
	share_compiler_cache
	echo "APT::Get::Assume-Yes true; DPkg::Path \"$ROOT_PATH\";" >"$root/etc/apt/apt.conf"

	cp tools/testing/packaging/reader.sh "$scratch"
	page_for "$1" >"$scratch/page"
	in_root 'useradd --create-home member; chown member .' 2>/dev/null
}

# Sets release, which the system then takes for its running kernel's.
# The rig has pointed the headers' Makefile at its cache, which is undone here.
add_kernel_headers()
{
	local kernel modules

	kernel=$(guest_kernel stock)
	release=$(kernel_release "$kernel")
	modules=$root/lib/modules/$release
	cp -a "$kernel"/usr/{lib,src} "$root/usr"
	cp "$kernel/boot/config-$release" "$root/boot"
	sed -i "s|$kernel||" "$root/usr/src/linux-headers-$release/Makefile"
	mkdir -p "$modules"
	cp "$kernel/lib/modules/$release"/modules.{order,builtin,builtin.modinfo} "$modules"
	ln -s "/usr/src/linux-headers-$release" "$modules/build"
	# Without this file, DKMS takes the kernel for absent and runs no depmod.
	touch "$modules/modules.dep"

	printf '%s\n' "Package: linux-headers-$release" 'Status: install ok installed' 'Version: 1' \
		'Architecture: all' 'Maintainer: none' 'Description: copied in' '' \
		>>"$root/var/lib/dpkg/status"
	touch "$root/var/lib/dpkg/info/linux-headers-$release.list"
	printf '#!/bin/sh\n[ "$1" != -r ] || exec echo %s\nexec /bin/uname "$@"\n' "$release" \
		>"$root/usr/local/bin/uname"
	chmod 755 "$root/usr/local/bin/uname"
}

# in_root SCRIPT: run it with "sh -e" and the functions of reader.sh.
in_root()
{
	"${CONFINED[@]}" unshare --root="$root" --wd=/mnt env -i PATH="$ROOT_PATH" HOME=/root \
		CCACHE_DIR=/var/cache/ccache CCACHE_MAXSIZE="$CCACHE_MAXSIZE" CCACHE_UMASK=0 \
		MAKEFLAGS="-j$JOBS" DEBIAN_FRONTEND=noninteractive PAGE=/mnt/page \
		release="${release:-}" version="$(<VERSION)" sh -ec ". ./reader.sh; set -x; $1"
}

# The user's clone, /mnt/clone, has the working tree's files, committed or not.
clone()
{
	rsync -rlE --exclude=/.git --exclude=/build --chmod=a+rX "$TOP/" "$scratch/origin" && in_root '
		chown -R member origin
		as member sh -ec "git -C origin init -q; git -C origin add .
			git -C origin -c user.name=test -c user.email=test@localhost commit -qm test
			git clone -q file:///mnt/origin clone"'
}

# follow_in_clone PATTERN
follow_in_clone()
{
	in_root "cd clone; follow '$1'"
}

# Lists what an installation of ours could have left behind.
our_files()
{
	find "$root"/{etc,usr,var/lib/dkms} \( -name '*neuron[-_]tpb*' -o -name tpb -o -name 'tpb-*' \) \
		! -type d -print -o -path '*/dkms/tpb' -print
	grep -s neuron_tpb "$root/lib/modules/$release/modules.dep" || true
}

pretend_a_chip_persists()
{
	install -D /dev/null "$root/etc/modprobe.d/neuron-tpb-bind.conf" &&
		install -D /dev/null "$root/etc/udev/rules.d/70-neuron-tpb-bind-0000:10:1c.0.rules"
}

nothing_is_left()
{
	! our_files | grep .
}

# examples_build FOLDER: as "Writing a runtime" says, in /mnt/examples, from a copy of that folder.
examples_build()
{
	examples Documentation/runtime.rst | grep -E "$BUILDS" >"$scratch/runtime" && in_root "
		rm -rf examples; as member cp -r $1 examples"'
		(cd examples; type_in <../runtime)
		ldd examples/scale | grep "libneuron-tpb.so.1 => /"
		test "$(pkg-config --modversion neuron-tpb)" = "$version"
		neuron-tpb --version | grep -F "$version"'
}

# The example of the man page, with the installed neuron-tpb-cc
kernel_compiles()
{
	sed -n '/^#include/,/^}/ { s/\\-/-/g; s/\\e/\\/g; p }' tools/firmware/neuron-tpb-cc.1 \
		>"$scratch/hello.c" && chmod a+r "$scratch/hello.c" && in_root '
		as member neuron-tpb-cc -Werror -O2 -o hello.elf hello.c
		grep -q "hello from Q7" hello.elf'
}

module_is_installed()
{
	in_root '
		test "$(modinfo -k "$release" -F version neuron_tpb)" = "$version"
		modprobe -S "$release" --show-depends neuron_tpb | grep /updates/'
}
