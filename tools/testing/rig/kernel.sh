# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# The guests' kernels. Each is a cache entry with vmlinux, bzImage, build/ (to build modules
# against) and modules/ (what the guest loads at boot, in the order of their names).

# shellcheck source=tools/testing/rig/debian.sh
. "$RIG/debian.sh"

# The first line of a kernel's report of a problem
KERNEL_REPORT='^\[[ 0-9.]+\] (WARNING:|BUG:|kernel BUG|Oops|UBSAN:|Kernel panic|watchdog: BUG'
KERNEL_REPORT+='|INFO: (task|trying to register)|rcu: INFO|irq [0-9]+: nobody cared|DMAR: .*fault)'
KERNEL_REPORT+='|sysfs: cannot create duplicate|iounmap: bad address|Trying to free nonexistent'
KERNEL_REPORT+='|^unreferenced object'

# QEMU boots an ELF kernel directly, which spares the emulated CPU the decompression.
extract_vmlinux()
{
	local sectors offset length

	read -r sectors < <(od -An -tu1 -j $((0x1f1)) -N 1 bzImage)
	read -r offset length < <(od -An -tu4 -j $((0x248)) -N 8 bzImage)
	dd if=bzImage iflag=skip_bytes,count_bytes bs=1M \
		skip=$(((sectors + 1) * 512 + offset)) count=$((length - 4)) |
		"$(sed -n 's/^CONFIG_KERNEL_\(ZSTD\|XZ\|LZ4\)=y/\L\1/p' build/.config)" -dc >vmlinux
}

collect_modules()
{
	local root=$1 release=$2 n=10 file

	mkdir modules
	/sbin/depmod -b "$root" "$release"
	/sbin/modprobe -d "$root" -S "$release" -C /dev/null -a --show-depends \
		virtio_pci virtio_console | awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
		while read -r file; do
			n=$((n + 1))
			xz -dcf "$file" >"modules/$n.ko"
		done
}

fill_stock_kernel()
{
	local dir=$1 series=$2 headers release parts

	headers=$(newest_package bookworm "linux-headers-$series\..*-cloud-amd64")
	release=${headers#linux-headers-}
	mapfile -t parts < <(suite_apt bookworm apt-cache depends "$headers" |
		grep -Eo 'linux-(headers-.*-common|kbuild-[^:]*)' | sort -u)
	unpack_packages "$dir" bookworm "$headers" "${parts[@]}" "linux-image-$release-unsigned"

	cd "$dir" || exit
	ln -s "usr/src/$headers" build
	sed -i "s|/usr/src/|$dir/usr/src/|" build/Makefile
	ln -s "boot/vmlinuz-$release" bzImage
	extract_vmlinux
	collect_modules "$dir" "$release"
}

# locate_kernel 6.1|6.12|newest: sets suite, and series to a pattern for the version.
locate_kernel()
{
	suite=bookworm series=$1
	[[ $1 != newest ]] || suite=trixie-backports series='[0-9]+\.[0-9]+'
}

fill_kernel_source()
{
	local dir=$1 suite series package

	locate_kernel "$2"
	package=$(newest_package "$suite" "linux-source-$series")
	unpack_packages "$dir" "$suite" "$package"
	mkdir "$dir/linux"
	tar -C "$dir/linux" --strip-components=1 -I 'xz -T0' -xf "$dir/usr/src/$package.tar.xz"
	rm -r "${dir:?}/usr"
}

# kernel_source 6.1|6.12|newest
kernel_source()
{
	local dir

	dir=$(cached "source-$1" "fetching the source of Linux ($1)" fill_kernel_source "$1")
	echo "$dir/linux"
}

fill_debug_kernel()
{
	local dir=$1 source=$2
	local make=(make -C "$source" O="$dir/build" CC="$KERNEL_CC" -j"$JOBS")

	cd "$dir" || exit
	"${make[@]}" tinyconfig
	"$source/scripts/kconfig/merge_config.sh" -m -O build build/.config "$RIG/debug.config"
	"${make[@]}" olddefconfig
	if grep ^CONFIG "$RIG/debug.config" | grep -vxFf build/.config; then
		die "the kernel's configuration dropped the options above"
	fi
	"${make[@]}" bzImage modules
	strip -o vmlinux build/vmlinux
	ln -s build/arch/x86/boot/bzImage .
	mkdir modules
}

# guest_kernel stock|6.1|debug
guest_kernel()
{
	local source

	case $1 in
	stock)
		cached stock-6.12 "fetching Debian's Linux 6.12" fill_stock_kernel 6.12
		;;
	6.1)
		cached stock-6.1 "fetching Debian's Linux 6.1" fill_stock_kernel 6.1
		;;
	debug)
		source=$(kernel_source 6.12)
		cached "debug-6.12-$(grep CONFIG_ "$RIG/debug.config" | digest)" \
			"building the debug kernel, once (about 10 minutes)" fill_debug_kernel "$source"
		;;
	*)
		die "there is no kernel '$1': choose stock, 6.1 or debug"
		;;
	esac
}

# kernel_release DIRECTORY
kernel_release()
{
	cut -d'"' -f2 "$1/build/include/generated/utsrelease.h"
}
