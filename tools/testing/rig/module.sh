# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds the driver from copies of its source, so that builds for different kernels can coexist.

DRIVER_FILES=(Kbuild VERSION drivers include kunit)

# copy_driver DIRECTORY: only files whose contents differ get a new time, and objects stay.
copy_driver()
{
	rsync -rlpc --delete --exclude-from="$TOP/.gitignore" "${DRIVER_FILES[@]/#/$TOP/}" "$1"
}

# make_module DIRECTORY KDIR [MAKE-ARGUMENT...]: diagnostics name the checkout's files.
make_module()
{
	copy_driver "$1" || return
	make -s -j"$JOBS" -C "$2" M="$1" CC="$KERNEL_CC" CONFIG_DEBUG_INFO_BTF_MODULES= "${@:3}" \
		modules 2>&1 | sed "s|$1/||g"
}
