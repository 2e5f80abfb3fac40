# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Follows a page of the manual, in a chroot or a guest. The file $PAGE has the lines still to come,
# so a test cannot pass over one.

# as USER COMMAND...: as after a login, so without sbin in the path.
as()
{
	user=$1
	shift
	HOME=/home/$user PATH=/usr/lib/ccache:/usr/local/bin:/usr/bin \
		setpriv --reuid="$user" --regid="$user" --init-groups "$@"
}

# take PATTERN: prints the coming lines up to the first that matches.
take()
{
	last=$(grep -En -m 1 -- "$1" "$PAGE") || { echo "no line matches '$1'" >&2 && return 1; }
	head -n "${last%%:*}" "$PAGE" && sed -i "1,${last%%:*}d" "$PAGE"
}

# type_in: runs the lines of its input as the user "member", or as root where they say sudo. As on
# a terminal, a shell that one of them opens reads those that follow.
type_in()
{
	while read -r line; do
		case $line in
		'sudo '*) USER=member sh -exc "${line#sudo }" </dev/null ;;
		*) as member sh -exc "$line" ;;
		esac || return
	done
}

# follow PATTERN: runs the coming lines up to the first that matches.
follow()
{
	take "$1" >"$PAGE.taken" && type_in <"$PAGE.taken"
}

page_is_finished()
{
	[ -f "$PAGE" ] && ! grep . "$PAGE"
}
