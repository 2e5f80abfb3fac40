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
