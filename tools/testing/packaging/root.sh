# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# A throwaway Debian system to install into. It has this machine's release, DKMS and the stock
# guest's kernel headers, but no network, no /sys, no device and no running udev.

# shellcheck source-path=SCRIPTDIR/../rig
. tools/testing/rig/common.sh
. "$RIG/packages.sh"
. "$RIG/kernel.sh"
. "$RIG/tap.sh"

ROOT_PACKAGES=ccache,dkms,gcc,$KERNEL_CC,git,libc6-dev,libelf-dev,libjson-c-dev,pahole,passwd
ROOT_PACKAGES+=,pkgconf,systemd-standalone-sysusers,udev,xz-utils

# No network, and no way to load a module into this machine's kernel
CONFINED=(unshare --net setpriv --bounding-set=-sys_module)

fill_system()
{
	write_sources "$2" | grep -v ^deb-src >"$1/sources.list"
	mmdebstrap --variant=essential --include="$ROOT_PACKAGES" --format=tar \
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
	need "${GUEST_PACKAGES[@]}" ccache
	guest_kernel stock >/dev/null
	((EUID == 0)) || unshare+=(--map-auto --map-root-user)
	"${unshare[@]}" true ||
		die "this suite needs root, or user namespaces and a range in /etc/subuid and subgid"
	SYSTEM_ARCHIVE=$(system_archive)
	export SYSTEM_ARCHIVE
	exec "${unshare[@]}" "$0"
}

share_with_root()
{
	mount --rbind --make-rprivate "$1" "$root$2"
}

# new_system: sets root, and scratch to a folder that is /mnt in there. Both vanish at exit.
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
	ln -s fd/0 "$root/dev/stdin"
	share_with_root /proc /proc

	export CCACHE_DIR=$CACHE/ccache CCACHE_MAXSIZE=200M CCACHE_NOHASHDIR=1
	mkdir -p "$CCACHE_DIR" "$root/var/cache/ccache"
	share_with_root "$CCACHE_DIR" /var/cache/ccache
}

# Sets release. The rig has pointed the headers' Makefile at its cache, which is undone here.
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
}

# in_root SCRIPT: run it with "sh -e".
in_root()
{
	"${CONFINED[@]}" unshare --root="$root" --wd=/mnt env -i \
		PATH=/usr/lib/ccache:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root \
		CCACHE_DIR=/var/cache/ccache CCACHE_MAXSIZE="$CCACHE_MAXSIZE" \
		DEBIAN_FRONTEND=noninteractive release="${release:-}" version="$(<VERSION)" \
		sh -exc "$1"
}

# make_packages deb|rpm [MAKE-ARGUMENT...]: they land in the scratch folder.
make_packages()
{
	PATH=/usr/lib/ccache:$PATH make "$@" && cp "$BUILD"/packages/*"$(<VERSION)"*".$1" "$scratch"
}

# Lists what an installation of ours could have left behind.
our_files()
{
	find "$root"/{etc,usr,var/lib/dkms} \( -name '*neuron[-_]tpb*' -o -name tpb -o -name 'tpb-*' \) \
		! -type d -print -o -path '*/dkms/tpb' -print
	grep -s neuron_tpb "$root/lib/modules/$release/modules.dep" || true
}

nothing_is_left()
{
	! our_files | grep .
}

# A user's first program, found through pkg-config and linked with the shared library.
program_links()
{
	cp tools/examples/{bring_up.c,example.h} "$scratch" && in_root '
		test "$(pkg-config --modversion neuron-tpb)" = "$version"
		cc -o bring_up bring_up.c $(pkg-config --cflags --libs neuron-tpb)
		ldd bring_up | grep "libneuron-tpb.so.1 => /"
		neuron-tpb --version | grep -F "$version"'
}

module_is_installed()
{
	in_root '
		test "$(modinfo -k "$release" -F version neuron_tpb)" = "$version"
		modprobe -S "$release" --show-depends neuron_tpb | grep /updates/'
}
