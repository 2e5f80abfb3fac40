#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The library as its users get it: installed, found by pkg-config, and run on each generation.
# needs: g++ pkgconf

set -uo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL
. tools/testing/rig/tap.sh
. tools/testing/rig/pages.sh

build=$PWD/build/library
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/root
prefix=/opt/tpb
library=$root$prefix/lib64/libneuron-tpb.so.1

make_tools()
{
	make -s -j"$(nproc)" -C tools O="$build" DESTDIR="$root" PREFIX="$prefix" \
		LIBDIR="$prefix/lib64" "$@"
}

with_installed()
{
	PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=${library%/*}/pkgconfig "$@"
}

# The compiler lists the header's functions, the inline ones too.
exports_match_the_header()
{
	gcc -Iinclude/uapi -aux-info "$scratch/functions" -fsyntax-only -x c tools/lib/neuron-tpb.h &&
		diff <(grep -oP 'neuron-tpb\.h:[^(]*\b\K\w+(?= \()' "$scratch/functions" | sort -u) \
			<(nm -D --defined-only "$library" |
				sed -n 's/.* [^A] //p' |
				sed 's/@@NEURON_TPB_[0-9.]*$//;t;s/$/ has no version/' | sort)
}

# break_is_noticed FACT SED-SCRIPT [LIBRARY]: the comparison misses FACT once the uAPI is so edited.
break_is_noticed()
(
	local compare=$PWD/tools/testing/abi/compare header=include/uapi/linux/neuron_tpb.h

	mkdir -p "$scratch/broken" && cp --parents "$header" tools/lib/neuron-tpb.h "$scratch/broken" &&
		cd "$scratch/broken" && sed -i "$2" "$header" || exit
	! "$compare" "${3:-$library}" >missing && grep "^$1" missing
)

removed_symbol_is_noticed()
{
	grep -v 'ntpb_core_name;' tools/lib/libneuron-tpb.map >"$scratch/map" &&
		gcc -shared -o "$scratch/less.so" -Wl,--version-script="$scratch/map" "$build"/lib/*.o &&
		break_is_noticed 'symbol ntpb_core_name@' '' "$scratch/less.so"
}

needs_only_libc()
{
	[[ $(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^ld-/ { print $2 }') == libc.so.6 ]]
}

cannot_print()
{
	local imports

	imports=$(nm -D --undefined-only "$library") &&
		! grep -E ' (_*v?[fd]?printf(_chk)?|f?puts|f?write|perror|v?syslog|v?(err|warn)x?)@' <<<"$imports"
}

# Each request and mapping of the kernel's header is used by a wrapper.
covers_the_interface()
{
	local name

	while read -r name; do
		grep -qw --exclude=explain.c "$name" tools/lib/*.[ch] ||
			{ echo "$name has no wrapper" && return 1; }
	done < <(grep -oP '^#define \KNEURON_TPB_(MMAP_\w+|\w+(?= +NEURON_TPB_IOCTL\())' \
		include/uapi/linux/neuron_tpb.h)
}

version_is_the_projects()
{
	[[ $(with_installed pkg-config --modversion neuron-tpb) == "$(<VERSION)" ]]
}

# builds_outside EXAMPLE COMPILER [FLAG...]
builds_outside()
(
	local flags

	cp "tools/examples/$1" tools/examples/example.h "$scratch" && cd "$scratch" || exit
	read -ra flags < <(with_installed pkg-config --cflags --libs neuron-tpb)
	"${@:2}" -Wall -Wextra -Wpedantic -Wshadow -Werror -o example "$1" "${flags[@]}" || exit
	LD_LIBRARY_PATH=${library%/*} ./example tpb99c0 2>output
	grep 'cannot open /dev/tpb99c0: no such core' output
)

refuses_a_relative_prefix()
{
	! make_tools install PREFIX=opt && [[ ! -e $root && ! -e ${root}opt ]]
}

# Split at its space, the prefix would name the file "my".
takes_a_prefix_with_a_space()
{
	local prefix='/my tools'

	mkdir "$root" && touch "$root/my" && make_tools install &&
		PKG_CONFIG_LIBDIR=$root$prefix/lib64/pkgconfig pkg-config --cflags neuron-tpb |
		grep -F 'my\ tools/include' && make_tools uninstall && rm "$root/my" &&
		! find "$root" ! -type d | grep .
}

uninstall_leaves_nothing()
{
	make_tools uninstall && ! find "$root" ! -type d | grep .
}

tap_check "a relative PREFIX is refused" refuses_a_relative_prefix
tap_check "a PREFIX may have a space" takes_a_prefix_with_a_space
tap_check "make install honours DESTDIR, PREFIX and LIBDIR" make_tools install install-examples
tap_check "the library exports the header's calls, versioned, and no more" exports_match_the_header
tap_check "each published layout, constant, call and symbol is unchanged" \
	tools/testing/abi/compare "$library"
tap_check "a moved member would be noticed" \
	break_is_noticed 'member neuron_tpb_info .* windows' 's/__u32 part_size.6.;/& __u32 new[2];/'
tap_check "so would a larger element of an array" \
	break_is_noticed 'size neuron_tpb_window ' '/^struct neuron_tpb_window {/,/^}/ s/^}/__u64 new; }/'
tap_check "so would a removed symbol" removed_symbol_is_noticed
tap_check "it needs only libc" needs_only_libc
tap_check "it cannot print" cannot_print
tap_check "it wraps each ioctl and mapping" covers_the_interface
tap_check "pkg-config gives the project's version" version_is_the_projects
tap_check "a C example builds outside the tree" builds_outside tensor.c cc -std=c11
tap_check "it links statically too" builds_outside tensor.c cc -static
tap_check "a C++ example builds outside the tree" builds_outside semaphores.cpp c++ -std=c++11
tap_check "the tests build" with_installed tools/testing/library/build "$build"
cp -r "$root$prefix/libexec/neuron-tpb/examples" "$scratch"
tap_check "make uninstall leaves no file" uninstall_leaves_nothing
tap_done || exit

neuron-tpb-cc -O2 -o "$scratch/examples/kernel.elf" tools/testing/cli/kernel.c || exit
neuron-tpb-cc -O2 -o "$scratch/examples/saxpy.elf" tools/examples/kernels/saxpy.c || exit
cp tools/examples/saxpy.py "$scratch/examples"
examples Documentation/library.rst Errors >"$scratch/message"
# The guest has its own copy of the library, from the same source.
tools/testing/vm --device sunda --device cayman --device mariana --timeout 900 --python \
	--copy "$scratch/examples" --copy "$build/tests" --copy tools/testing/rig/tap.sh \
	--copy "$scratch/message" --copy tools/testing/library/guest.sh -- sh guest.sh </dev/null
