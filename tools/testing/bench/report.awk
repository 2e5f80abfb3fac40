# SPDX-License-Identifier: GPL-2.0-only
# Reads each guest's figures and then the chosen rows; prints the table, writes JSON and the
# tables of the manual, and fails on an excess.

# Three digits for small numbers, and commas for large ones
function shown(value,    text)
{
	if (value == "")
		return ""
	if (value + 0 < 100)
		return sprintf("%.3g", value)
	for (text = sprintf("%.0f", value); text ~ /[0-9][0-9][0-9][0-9]/;)
		sub(/[0-9][0-9][0-9](,|$)/, ",&", text)
	return text
}

function note(key, value)
{
	if (value != "")
		members = members sprintf("%s\n  \"%s\": %.10g", members ? "," : "", key, value)
}

function fail(text)
{
	failures = failures text "\n"
}

function limit(what, value, most, kind)
{
	if (most != "" && value == "")
		fail(what " was not measured")
	else if (most != "" && value + 0 > most + 0)
		fail(what " is " shown(value) ", over its " kind " of " shown(most))
}

function rise(key, alone, crowded)
{
	if (crowded == "" || alone + 0 == 0)
		return ""
	if (crowded > 1.05 * alone)
		fail(key " rises by more than 5 % among sixteen devices")
	return sprintf("%+.1f%%", 100 * (crowded / alone - 1))
}

# How many times our figure AWS's is, if that was measured
function ratio(peer, ours)
{
	return peer == "" || ours + 0 == 0 ? "" : shown(peer / ours) "x"
}

# The present row, for the figure that its group calls "name"
function judge(key, name,    at, floor, crowded, peer, cells)
{
	at = $9 SUBSEP name
	floor = figure[$9, "floor_" name]
	crowded = figure[$9 "_x16", name]
	peer = figure["cayman", "peer_" name]
	if (figure[at] == "") {
		fail(key " was not measured")
		return
	}

	if ($3 == "" || $4 + 0 <= $3 + 0)
		limit(key, figure[at], $3, "target")
	else if (figure[at] + 0 > $3 + 0)
		misses = misses key " misses its target of " shown($3) ", as the manual says.\n"
	limit(key, figure[at], $4, "budget")
	limit(key "_reads", reads[at], $5, "limit")
	limit(key "_accesses", reads[at] == "" ? "" : reads[at] + writes[at], $6, "limit")
	note(key, figure[at])
	note(key "_reads", reads[at])
	note(key "_writes", writes[at])
	note(key "_x16", crowded)
	note("floor_" key, floor)
	note("peer_" key, peer)

	if (heading)
		printf "\n" LINE, "key", "ours", "reads", "writes", "floor", "AWS", "ratio", "target",
		       "budget", "x16", heading
	heading = ""
	printf LINE, key, shown(figure[at]), shown(reads[at]), shown(writes[at]), shown(floor),
	       shown(peer == "" ? $7 : peer), ratio(peer, figure[at]), shown($3), shown($4),
	       rise(key, figure[at], crowded), $8

	cells = "``" key "``|" shown(figure[at]) "|" shown(reads[at]) "|" shown(writes[at]) "|"
	if ($3 != "" || $7 != "")
		print cells shown($3) "|" shown(peer) "|" ratio(peer, figure[at]) "|" $8 >(tables "/main")
	else if ($1 !~ /\*/)
		print cells $8 >(tables "/other")
}

BEGIN {
	LINE = "%-24s %11s %6s %9s %10s %10s %7s %9s %10s %6s  %s\n"
}

!judging {
	guest = FILENAME
	sub(/.*\//, "", guest)
	names[guest, ++count[guest]] = $1
	figure[guest, $1] = $2
	reads[guest, $1] = $3
	writes[guest, $1] = $4
	next
}

NF == 1 {
	heading = $1
	next
}

$10 !~ /\*/ {
	judge($1, $10)
	next
}

{
	pattern = "^" $10 "$"
	gsub(/\*/, ".*", pattern)
	matches = 0
	for (i = 1; i <= count[$9]; i++)
		if (names[$9, i] ~ pattern && ++matches)
			judge(names[$9, i] substr($1, length($10) + 1), names[$9, i])
	if (!matches)
		fail($1 " was not measured")
}

END {
	print "{" members "\n}" >json
	printf "\n%s%s", misses, failures ? failures : "Every row keeps to its limits.\n"
	exit failures != ""
}
