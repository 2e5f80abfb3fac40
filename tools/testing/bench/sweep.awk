# SPDX-License-Identifier: GPL-2.0-only
# Reads a guest's points from sweep.c. Prints each path's dearest kind of copy at some sizes, and
# fails where a curve bends.

BEGIN {
	# What silicon is assumed to pay beside the instructions, in nanoseconds
	READ = 1000
	WRITE = 100
	DMA = 3000 # the trips for descriptors, data and marker
	# An IOMMU maps 2 MiB with one entry and 1 MiB with 256, and is flushed now and then.
	TOLERANCE = guest ~ /iommu/ ? 1.35 : 1.15
	sizes = split("4 4096 1048576 67108864 1073741824", shown)
}

function fail(text)
{
	failures = failures guest ": " text "\n"
}

function limit(ratio, text)
{
	if (ratio > TOLERANCE)
		fail(sprintf("%s %s %s, %d bytes: %.2f times %s", $1, $2, $3, $4, ratio, text))
}

{
	price = $5 + READ * $6 + WRITE * $7 + ($8 ? DMA : 0)
	curve = $1 " " $2 " " $3
	if ($8 + 4 * ($6 + $7) < $4)
		fail(curve ", " $4 " bytes: they were not copied")
	if (curve in last) {
		limit(price / $4 / (last[curve] / size[curve]), "as dear a byte as the size before")
		limit(last[curve] / price, "as cheap as the size before")
	}
	if ($3 == "unaligned")
		limit(price / (last[$1 " " $2 " aligned"] + DMA), "as dear as aligned")
	last[curve] = price
	size[curve] = $4
	if ($5 > dearest[$1, $4] + 0)
		dearest[$1, $4] = $5
}

END {
	printf "\n%-14s %11s %11s %11s %11s %11s\n", guest, "4 B", "4 KiB", "1 MiB", "64 MiB", "1 GiB"
	for (n = 1; n <= split(paths, path); n++) {
		printf "%-14s", path[n]
		for (i = 1; i <= sizes; i++) {
			printf " %11d", dearest[path[n], shown[i]]
			if (!dearest[path[n], shown[i]])
				fail(path[n] " was not measured for " shown[i] " bytes")
		}
		print ""
	}
	printf "%s", failures
	exit failures != ""
}
