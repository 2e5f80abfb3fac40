# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the linters and the formatter share.

# project_files [PATH...]: the files at or under these paths, or all, relative to the checkout.
project_files()
{
	local path

	for path; do
		[[ -e $path ]] || die "there is no file '$path'"
	done
	realpath --relative-to="$TOP" -- "${@:-$TOP}" | (
		cd "$TOP" || exit
		xargs -d '\n' -I PATH find PATH \( -path ./build -o -name .git \) -prune -o \
			-type f ! -name '*.mod.c' -print
	) | sed 's|^\./||' | sort -u
}

c_files()
{
	grep -E '\.(c|h|cc|cpp)$' || true
}

python_files()
{
	grep '\.py$' || true
}

# Debian has no ruff, so it comes from conda-forge. Prints its path.
ruff_program()
{
	local version=0.16.9 dir

	dir=$(cached "ruff-$version" "fetching ruff" fill_ruff "$version")
	echo "$dir/env/bin/ruff"
}

fill_ruff()
{
	command -v micromamba || die "ruff comes from conda-forge; put micromamba on the PATH"
	micromamba create -y -q -r "$1/mamba" -p "$1/env" --override-channels -c conda-forge \
		--no-deps "ruff=$2"
	rm -r "$1/mamba"
}

# Versions of clang-format disagree, so every system runs Debian 12's. Prints its path.
clang_format()
{
	local dir

	need libedit2 libxml2 libz3-4
	dir=$(cached clang-format-14-wrapped "fetching clang-format 14" fill_clang_format)
	echo "$dir/clang-format"
}

fill_clang_format()
{
	unpack_packages "$1" bookworm clang-format-14 libclang-cpp14 libllvm14
	# The program has no run path, and the host need not have these libraries.
	cat >"$1/clang-format" <<-EOF
		#!/bin/sh
		LD_LIBRARY_PATH="$1/usr/lib/x86_64-linux-gnu" exec "$1/usr/lib/llvm-14/bin/clang-format" "\$@"
	EOF
	chmod +x "$1/clang-format"
}
