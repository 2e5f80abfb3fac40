# SPDX-License-Identifier: GPL-2.0-only
# Reads the guests' figures and then "rows"; prints the table, writes JSON and fails on an excess.

function note(key, value)
{
	if (!(key in figure))
		keys[++count] = key
	figure[key] = value + 0
}

function ratio(key, dividend, divisor)
{
	if (figure[divisor])
		note(key, figure[dividend] / figure[divisor])
}

function derive(suffix)
{
	note("cam_writes" suffix, figure["cam_memory_writes" suffix])
	note("burst_mmio" suffix, figure["burst_reads" suffix] + figure["burst_writes" suffix])
}

# Three digits for small numbers, and commas for large ones
function shown(value,    text)
{
	if (value == "")
		return ""
	if (value < 100)
		return sprintf("%.3g", value)
	for (text = sprintf("%.0f", value); text ~ /[0-9][0-9][0-9][0-9]/;)
		sub(/[0-9][0-9][0-9](,|$)/, ",&", text)
	return text
}

function known(key)
{
	return key in figure ? shown(figure[key]) : ""
}

function limit(key, most, kind)
{
	if (most == "")
		return
	if (!(key in figure))
		failures = failures key " was not measured\n"
	else if (figure[key] > most + 0)
		failures = failures key " is " known(key) ", over its " kind " of " shown(most + 0) "\n"
}

function compare(key,    rise)
{
	if (!((key "_x16") in figure) || !figure[key])
		return ""
	rise = 100 * (figure[key "_x16"] / figure[key] - 1)
	if (rise > 5)
		failures = failures key " rises by more than 5 % among sixteen devices\n"
	return sprintf("%+.1f%%", rise)
}

BEGIN {
	LINE = "%-17s %10s %6s %9s %10s %10s %9s %10s %6s  %s\n"
}

!judging {
	note($1 suffix, $2)
	if (NF == 4) {
		note($1 "_reads" suffix, $3)
		note($1 "_writes" suffix, $4)
	}
	next
}

FNR == 1 {
	derive("")
	derive("_x16")
	note("interrupt_reads", figure["wake_reads"])
	ratio("scrub_ratio", "close_used", "floor_close_used")
	if (figure["cores_x16"] != 128)
		failures = "the sixteen devices do not have 128 cores\n"
}

/^(#|$)/ {
	next
}

NF == 1 {
	printf "\n" LINE, "key", "ours", "reads", "writes", "floor", "AWS", "target", "budget", "x16", $1
	next
}

{
	limit($1, $2, "budget")
	limit($1 "_reads", $3, "budget")
	limit($1 "_writes", $4, "budget")
	if ($2 == "")
		limit($1, $5, "target")
	else if ($5 != "" && figure[$1] > $5 + 0)
		missed = missed $1 " is " known($1) ", and misses its target of " shown($5 + 0) "\n"
	printf LINE, $1, known($1), known($1 "_reads"), known($1 "_writes"), known("floor_" $1),
	       shown($6), shown($5), shown($2), $5 == "" ? "" : compare($1), $7
}

END {
	for (i = 1; i <= count; i++)
		printf "%s\n  \"%s\": %.10g", (i > 1 ? "," : "{"), keys[i], figure[keys[i]] >json
	print "\n}" >json
	printf "\n%s%s", missed, failures ? failures : "Every row is within its budget.\n"
	exit failures != ""
}
