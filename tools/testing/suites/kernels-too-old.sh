#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A kernel that is too old is refused by name, and DKMS leaves it out.
# shellcheck disable=SC2317,SC2329 # tap_check calls
. tools/testing/rig/tap.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Debian serves no such kernel, so this takes the missing header out of a newer one.
build_without_cleanup_h()
{
	local kernel

	kernel=$(tools/testing/rig/path 6.1) &&
		cp -as "$kernel"/usr/src/*-common "$scratch/linux" &&
		cp --remove-destination "$kernel"/usr/src/*-common/Makefile "$scratch/linux" &&
		ln -sfn "$(realpath "$kernel"/usr/src/*-common/scripts)" "$scratch/linux/scripts" &&
		rm "$scratch/linux/include/linux/cleanup.h" &&
		mkdir "$scratch/module" && cp -r Kbuild VERSION drivers include "$scratch/module" &&
		make -C "$kernel/build" -f "$scratch/linux/Makefile" M="$scratch/module" modules
}

dkms_builds_for()
{
	local BUILD_EXCLUSIVE_KERNEL

	# shellcheck disable=SC1091
	. ./dkms.conf
	[[ $(printf '%s\n' 5.15.0-1070-aws 6.0.0 6.1.0-31-amd64 6.2.0-1018-aws 6.4.16 6.5.0 \
		6.12.40-63.amzn2023 7.3 | grep -E "$BUILD_EXCLUSIVE_KERNEL" | xargs) == "$*" ]]
}

tap_check "the build names the oldest kernel that works" \
	tap_ends_with 2 'needs Linux 6.5 or later, or 6.1.79' build_without_cleanup_h
tap_check "DKMS leaves older kernels out" \
	dkms_builds_for 6.1.0-31-amd64 6.5.0 6.12.40-63.amzn2023 7.3
tap_done
