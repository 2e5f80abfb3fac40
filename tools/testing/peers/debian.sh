# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# In a guest's own mount namespace

# enter_debian SCRIPT [PATH...]: makes the system in root.tar the root, with these paths of the
# guest's own, and runs SCRIPT there. Podman cannot pivot away from an initramfs, nor make a user
# namespace in a plain chroot.
enter_debian()
{
	script=$1
	shift
	mkdir /debian
	mount -t tmpfs -o mode=755,size=100% debian /debian
	tar -C /debian -xf root.tar
	rm root.tar
	for path; do
		cp -a "$path" "/debian$path"
	done
	cp -R ./* /debian/srv
	for folder in dev proc sys; do
		mount --rbind /$folder /debian/$folder
	done
	cd /debian || exit
	mount --move . /
	exec chroot . /usr/bin/env -C /srv sh "$script"
}
