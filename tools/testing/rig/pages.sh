# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Takes commands out of the manual, so that tests run them as they are written there.

# examples PAGE [SECTION]: the blocks that follow a "::", unindented and with continued lines
# joined. A section ends at the next heading of any level. Fails if there is no block.
examples()
{
	awk -v wanted="${2-}" '
		/^(===+|---+)$/ && previous ~ /^[[:alpha:]]/ { section = previous }
		/^[^ ]/ { literal = 0 }
		literal && NF && (wanted == "" || section == wanted) {
			sub(continued ? "^ +" : "^    ", "")
			continued = sub(/\\$/, "")
			printf "%s%s", $0, continued ? "" : "\n"
			found = 1
		}
		/::$/ && !/^\.\. / { literal = 1 }
		{ previous = $0 }
		END { exit !found }
	' "$1"
}

# session PAGE: a script that writes the page's blocks that have a caption to files of that name,
# and runs the commands of its console blocks, all in the page's order.
session()
{
	awk '
		/^[^ ]/ {
			if (file) print "END_OF_FILE"
			file = 0
			console = /^\.\. code-block:: console/
		}
		$1 == ":caption:" { print "cat >" $2 " <<\\END_OF_FILE"; file = 1; getline; next }
		file { sub(/^    /, ""); print }
		console && sub(/^    \$ /, "")
		END { if (file) print "END_OF_FILE" }
	' "$1"
}

# shows_session PAGE <OUTPUT: the output has each line that the page shows after its commands.
shows_session()
{
	local output missing

	output=$(cat)
	missing=$(sed -n '/^\.\. code-block:: console/,/^[^ ]/ { /^    \(\$ \|\.\.\.$\)/d; s/^    //p }' "$1" |
		grep -vxFf <(echo "$output"))
	printf '%s\n' "$output" "${missing:+Missing:}" "$missing"
	[[ ! $missing ]]
}
