# SPDX-License-Identifier: GPL-2.0-only
# For "layers". Reads "file FILE", "includes FILE HEADER", "defines FILE SYMBOL" and "uses FILE SYMBOL".

function depth(file,    folder)
{
	folder = file
	if (sub(/\/.*/, "", folder))
		return folder in rank ? rank[folder] : layers + 1
	return file ~ /\.c$/ ? 0 : layers + 1
}

function complain(text)
{
	print text
	failed = 1
}

function report_circle(first,    other, members, size)
{
	for (other in objects) {
		if ((first, other) in leads && (other, first) in leads) {
			members = members " " other
			size++
			reported[other]
		}
	}
	if (size > LARGEST_CIRCLE)
		complain(size " objects call each other in a circle:" members)
}

BEGIN {
	LARGEST_CIRCLE = 3
	layers = split(folders, names)
	for (i = 1; i <= layers; i++)
		rank[names[i]] = i
}

$1 == "file" && $2 ~ /\// && depth($2) > layers {
	complain($2 " is in no layer")
}

$1 == "includes" && depth($3) < depth($2) {
	complain($2 " includes " $3 ", which is above it")
}

$1 == "defines" {
	home[$3] = $2
	objects[$2]
}

$1 == "uses" {
	uses[$2 " " $3]
	objects[$2]
}

END {
	for (use in uses) {
		split(use, word)
		if (!(word[2] in home))
			continue
		calls++
		leads[word[1], home[word[2]]]
		if (depth(home[word[2]]) < depth(word[1]))
			complain(word[1] " uses " word[2] " of " home[word[2]] ", which is above it")
	}
	if (!calls)
		complain("no object calls another, so these are the wrong objects")

	for (via in objects)
		for (from in objects)
			if ((from, via) in leads)
				for (to in objects)
					if ((via, to) in leads)
						leads[from, to]
	for (from in objects)
		if (!(from in reported))
			report_circle(from)
	exit failed
}
