# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Run by "make install", and copied into the packages' scripts: makes the group, and applies the
# udev rule to the nodes that exist. In a chroot or an image, no udev is there to be told.
groupadd --system --force neuron_tpb
if [ -S /run/udev/control ]; then
	udevadm control --reload || true
	udevadm trigger --subsystem-match=neuron_tpb || true
fi
