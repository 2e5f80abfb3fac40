# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds the module, with every warning an error, for a TARGET such as 6.12-clang-arm64.

# shellcheck source=tools/testing/rig/kernel.sh
. "$RIG/kernel.sh"
# shellcheck source=tools/testing/rig/module.sh
. "$RIG/module.sh"

# split_target TARGET: sets version, compiler, arch and toolchain.
split_target()
{
	[[ $1 =~ ^(6\.1|6\.12|newest)-(gcc-amd64|clang-amd64|clang-arm64)$ ]] ||
		die "'$1' is not (6.1|6.12|newest)-(gcc-amd64|clang-amd64|clang-arm64)"
	IFS=- read -r version compiler arch <<<"$1"
	toolchain=(ARCH="${arch/amd64/x86_64}" CC="$KERNEL_CC")
	[[ $compiler == gcc ]] || toolchain+=(LLVM=-19 CC=clang-19)
}

# Debian's headers serve only Debian's compiler. With their configuration and list of exported
# symbols, the source serves any, and needs no kernel build.
fill_prepared_kernel()
{
	local dir=$1 source=$2 suite series headers

	locate_kernel "$version"
	headers=$(newest_package "$suite" "linux-headers-$series\..*-cloud-$arch")
	unpack_packages "$dir" "$suite" "$headers:$arch"
	mkdir "$dir/build"
	cd "$dir/build" || exit
	cp ../usr/src/"$headers"/{.config,Module.symvers} .
	"$source/scripts/config" -d DEBUG_INFO_DWARF_TOOLCHAIN_DEFAULT -d DEBUG_INFO_DWARF5 \
		-e DEBUG_INFO_NONE -d MODVERSIONS
	make -C "$source" O="$PWD" "${toolchain[@]}" -j"$JOBS" olddefconfig modules_prepare
}

# target_kernel TARGET: prints the directory whose build/ is the KDIR.
target_kernel()
{
	local version compiler arch toolchain source

	split_target "$1"
	case $1 in
	6.12-gcc-amd64) guest_kernel stock ;;
	6.1-gcc-amd64) guest_kernel 6.1 ;;
	*)
		source=$(kernel_source "$version")
		cached "prepared-$1" "preparing Linux for $1" fill_prepared_kernel "$source"
		;;
	esac
}

# Some warnings, such as modpost's, fail nothing, so any output counts as a failure.
# The objects go then: with them up to date, the next run would be silent and pass.
make_quiet_module()
{
	local output

	output=$(make_module "$@" -k W=1 KCFLAGS=-Werror KDOC_WERROR=1) && [[ ! $output ]] && return
	echo "$output"
	rm -rf "$1"
	return 1
}

# strict_build TARGET: prints the directory of the build. Sparse joins in where it can parse
# the kernel's headers.
strict_build()
{
	local version compiler arch toolchain kernel

	split_target "$1"
	[[ $1 != 6.12-gcc-amd64 ]] || toolchain+=(C=1 CF=-Wsparse-error)
	kernel=$(target_kernel "$1")
	refreshed "kernels/$1" "${DRIVER_FILES[*]}" make_quiet_module "$kernel/build" "${toolchain[@]}"
}

# unless_passed COMMAND...: runs a check of the driver, unless it has passed on these very sources.
unless_passed()
{
	local key

	key=$(cd "$TOP" && echo "$*" && find "${DRIVER_FILES[@]}" .clang-tidy tools/testing/rig -type f \
		-exec sha256sum {} + | sort) || return
	key=$CACHE/lint/driver/$(digest <<<"$key")
	[[ -e $key ]] || { "$@" && install -D /dev/null "$key"; }
}
