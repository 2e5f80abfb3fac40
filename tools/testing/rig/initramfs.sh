# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The guest's files. Each part is a cpio archive of its own, and the kernel unpacks them in turn.

# new_root DIRECTORY: an empty tree with Debian's links into /usr.
new_root()
{
	rm -rf "$1"
	mkdir -p "$1"/{etc,root,tmp,usr/{bin,sbin,lib/firmware,lib64}}
	ln -s usr/{bin,sbin,lib,lib64} "$1"
}

# Adds the host's copy of each shared library that a program in the tree needs.
add_libraries()
{
	local root=$1 library

	{ find "$root" -type f \( -perm -u+x -o -name '*.so*' \) -exec ldd {} + 2>/dev/null || true; } |
		sed -n 's|^\t\(.* => \)\?\(/.*\) (0x.*|\2|p' | sort -u |
		while read -r library; do
			[[ $library == "$root"/* ]] || install -D "$library" "$root$library"
		done
}

# pack DIRECTORY: DIRECTORY/root becomes DIRECTORY/root.cpio.
pack()
(
	cd "$1/root" || exit
	add_libraries "$PWD"
	# Unprivileged users of the guest must get through, whatever the host's umask.
	chmod -R go+rX .
	chmod 1777 tmp
	find . -print0 | cpio --quiet -0 -o -H newc -R 0:0 >../root.new
	mv ../root.new ../root.cpio
)

pack_base()
{
	local root=$1/root busybox=$2/bin/busybox applet

	new_root "$root"
	mkdir "$root"/{dev,proc,run,sys}
	for applet in $("$busybox" --list); do
		ln -s busybox "$root/bin/$applet"
	done
	install "$busybox" /usr/bin/{jq,lspci,setpci} "$root/bin"
	install "$RIG/init" "$root"
	gcc -O2 -Wall -o "$root/bin/qmp" "$RIG/qmp.c" -ljson-c
	echo 'root:x:0:0::/root:/bin/sh' >"$root/etc/passwd"
	echo 'root:x:0:' >"$root/etc/group"
	pack "$1"
}

# pack_python DIRECTORY PROGRAM: without what only serves to develop or to test Python itself.
pack_python()
{
	local library=/usr/lib/${2##*/}

	new_root "$1/root"
	install "$2" "$1/root/usr/bin/python3"
	# The compiled modules count only while their sources keep their times.
	rsync -a --copy-links --exclude={'config-*',test,ensurepip,lib2to3,distutils,pydoc_data} \
		--exclude=sitecustomize.py "$library" "$1/root/usr/lib"
	pack "$1"
}

# pack_installed DIRECTORY SOURCE [MAKE-ARGUMENT...]: what SOURCE's Makefile installs.
pack_installed()
{
	new_root "$1/root"
	mkdir -p "$1/objects"
	make -s -j"$JOBS" -C "$2" O="$1/objects" DESTDIR="$1/root" PREFIX=/usr "${@:3}" install
	pack "$1"
}

# pack_driver DIRECTORY KERNEL RELEASE [MAKE-ARGUMENT...]
pack_driver()
{
	local kernel=$2 release=$3 modules=$1/root/lib/modules

	make_module "$1/objects" "$kernel/build" "${@:4}"
	new_root "$1/root"
	mkdir -p "$modules/$release"
	cp -r "$kernel/modules" "$modules/boot"
	strip -g -o "$modules/$release/neuron_tpb.ko" "$1/objects/drivers/neuron_tpb/neuron_tpb.ko"
	echo neuron_tpb.ko: >"$modules/$release/modules.dep"
	pack "$1"
}

base_part()
{
	local busybox

	busybox=$(cached busybox "fetching busybox" unpack_packages bookworm busybox-static)
	refreshed guest/base "" pack_base "$busybox"
}

python_part()
{
	local program

	program=$(realpath /usr/bin/python3)
	cached "guest-python-$(digest <"$program")" "packing Python" pack_python "$program"
}

make_toolkit()
{
	make -s -j"$JOBS" -C "$TOP/tools" O="$BUILD/guest/tools/objects" toolkit
}

# Prints the folder of neuron-tpb-cc. The guest's tools are built there too, so it is built once.
toolkit()
{
	refreshed toolkit "VERSION tools/Makefile tools/firmware" make_toolkit >/dev/null
	echo "$BUILD/guest/tools/objects/firmware"
}

# installed_part DIRECTORY [MAKE-ARGUMENT...], with DIRECTORY relative to the checkout.
installed_part()
{
	local toolkit

	toolkit=$(toolkit)
	PATH=$toolkit:$PATH refreshed "guest/${1##*/}" "VERSION include kunit tools" pack_installed "$TOP/$1" "${@:2}"
}

# driver_part VARIANT KERNEL [MAKE-ARGUMENT...]
driver_part()
{
	refreshed "guest/driver-$1" "${DRIVER_FILES[*]}" pack_driver "$2" \
		"$(kernel_release "$2")" "${@:3}"
}

# copy_in ROOT FILE[:GUEST_PATH]
copy_in()
{
	local file=$2 target=

	if [[ ! -e $file && $file == *:* ]]; then
		target=${file##*:}
		file=${file%:*}
	fi
	[[ -r $file ]] || die "--copy: cannot read '$file'"
	[[ $target == /* ]] || target=/root/$target
	[[ $target/ != */../* ]] || die "--copy: give '$target' without '..'"
	mkdir -p "$1${target%/*}"
	cp -RL -- "$file" "$1$target"
}
