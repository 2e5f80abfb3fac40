# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# What the rig installs on the host. A suite names anything further in a "# needs:" line.

GUEST_PACKAGES=(
	bc bison cpio debian-archive-keyring dpkg-dev flex gcc "$KERNEL_CC" gcc-xtensa-lx106 jq kmod
	libc6-dev libdw-dev libelf-dev libfdt-dev libglib2.0-dev libjson-c-dev libpixman-1-dev
	libssl-dev lz4 make meson ninja-build openssl pahole pciutils picolibc-xtensa-lx106-elf
	pkg-config python3 rsync xz-utils zlib1g-dev zstd
)
CLANG_PACKAGES=(clang-19 lld-19 llvm-19)
LINT_PACKAGES=(clang-tidy-19 mypy perl shellcheck sparse)

check_system()
{
	local system

	# shellcheck disable=SC1091
	system=$(. /etc/os-release && echo "$ID ${VERSION_ID:-} $(uname -m)")
	[[ $system == debian\ 1[23]\ x86_64 ]] && return
	die "the rig needs Debian 12 or 13 on x86-64, and this is $system. Use a container, and" \
		$'install make in it:\n  podman run -it --platform linux/amd64' \
		"-v ${TOP@Q}:/src:z -v neuron_tpb:/root/.cache -w /src debian:13" \
		$'\n'"The module and the tools need no rig: run 'make' and 'make -C tools'."
}

# Neither make nor kbuild can build in a directory with such a name.
check_paths()
{
	local path special=$'[][[:space:]:,=#$%&;|()<>*?\\\'"`]'

	for path in "$TOP" "$CACHE"; do
		[[ ! $path =~ $special ]] ||
			die "make cannot work in $path, because of the '${BASH_REMATCH[0]}' in it." \
				"Move the checkout, or the cache with XDG_CACHE_HOME, to a plainer path."
	done
}

install_packages()
{
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)

	say "installing with apt: $*"
	if ((EUID)); then
		sudo true || die "ask root to run: apt-get install --no-install-recommends $*"
		apt=(sudo "${apt[@]}")
	fi
	# A broken third-party source fails the update but not the installation.
	"${apt[@]}" update >&2 || true
	logged "$CACHE/install.log" "${apt[@]}" install -y --no-install-recommends "$@"
}

# need PACKAGE...: install those that are missing.
need()
{
	local installed package missing=()

	check_system
	check_paths
	installed=$(dpkg-query -W -f '<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
	for package; do
		[[ $installed == *"<$package installed>"* ]] || missing+=("$package")
	done
	((${#missing[@]} == 0)) || locked "$CACHE/install.lock" install_packages "${missing[@]}"
}
