# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What "run", "profile" and "sweep" share: finding rows, and booting their guests.

BENCH=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source-path=SCRIPTDIR/../rig
. "$BENCH/../rig/common.sh"

# The guest's usual security modules, less one that warns when AWS's driver probes
LSMS_BUT_IPE=landlock,lockdown,yama,loadpin,safesetid,integrity,apparmor,selinux,smack,tomoyo,bpf

# chosen_rows [KEY-OR-GROUP...]: the headings, and those rows or all. Each row gets two more
# fields: its guest, and its key as the group knows it.
chosen_rows()
{
	awk -F ' *[|] *' -v OFS='|' -v names="$*" '
		BEGIN { for (n = split(names, list, " "); n; n--) found[list[n]] = 0 }
		/^(#|$)/ { next }
		NF == 1 { print; next }
		NF != 8 { print "line " NR " of rows does not have eight fields" >"/dev/stderr"; exit 1 }
		{
			$9 = split($2, place, "@") > 1 ? place[2] : "cayman"
			$2 = place[1]
			$10 = $1
			sub("_" $9 "$", "", $10)
		}
		$1 in found { found[$1]++ }
		$2 in found { found[$2]++ }
		names == "" || $1 in found || $2 in found
		END {
			for (name in found)
				if (!found[name]) {
					print "there is no row or group " name >"/dev/stderr"
					exit 1
				}
		}' "$BENCH/rows"
}

# boot GUEST COMMAND...: replaces its subshell with the guest, so that it can be stopped.
boot()
{
	local arch=cayman properties=dma-at-doorbell devices=1 options=() word

	for word in ${1//_/ }; do
		case $word in
		sunda | cayman | mariana) arch=$word ;;
		poll) properties+=,msix=none ;;
		iommu) options+=(--iommu) ;;
		big) options+=(--memory 4G) ;;
		python) options+=(--python --copy "$BENCH/sweep.py" --memory 2G) ;;
		unloaded) options+=(--no-driver) ;;
		peer) options+=(--copy "$PEER_KO:peer.ko" --append "lsm=$LSMS_BUT_IPE") ;;
		x16) devices=16 ;;
		*) die "'$word' describes no guest" ;;
		esac
	done
	while ((devices--)); do
		options+=(--device "$arch,$properties")
	done
	exec "$TOP/tools/testing/vm" --with bench --icount --append norandmaps --timeout 1800 \
		"${options[@]}" -- "${@:2}" </dev/null
}
