# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Bash completion for neuron-tpb. Commands, options and arguments come from its own help.

_neuron_tpb_commands() {
	"$1" help | sed -n 's/^  \([a-z]\+\( [a-z]\+\)\?\)  \+[A-Z].*/\1/p'
}

# The words that a placeholder or a list of choices in the help stands for
_neuron_tpb_values() {
	local node set

	[[ $1 == *ENGINE* ]] && echo pe act pool dve sp
	[[ $1 == *@(TARGET|ADDR)* ]] && echo sbuf evt_sem hbm:0
	[[ $1 == *PLACE* ]] && echo sbuf hbm:0 pe act pool dve sp q7:{0..7}
	[[ $1 == *BUFFER* ]] && echo hbm:0
	[[ $1 == *ARRAY* ]] && echo rdwr inc dec add_if_zero
	if [[ $1 == NAME ]]; then
		for set in /lib/firmware/neuron_tpb/*/*/; do
			[[ -d $set ]] && basename "$set"
		done
	fi
	grep -oE '[a-z][a-z0-9]*(\|[a-z][a-z0-9]*)+' <<<"$1" | tr '|' ' '
	if [[ $1 == *CORE* ]]; then
		for node in /dev/tpb[0-9]*c[0-9]*; do
			[[ -e $node ]] && echo "${node#/dev/}"
		done
	elif [[ $1 == *DEVICE* ]]; then
		echo all
		"$2" list 2>/dev/null | grep -oE '^tpb[0-9]+|[0-9a-f]{4}:[0-9a-f:.]{7}'
	fi
}

_neuron_tpb() {
	local program=$1 line=${COMP_LINE:0:COMP_POINT}
	local current=${line##*[[:space:]]} previous commands words="" help value
	local -a typed command

	# Bash also ends a word at : and =, which PCI addresses, hbm:0 and --for=nx contain.
	read -ra typed <<<"${line%"$current"}"
	[[ $current == --*=* ]] && typed+=("${current%%=*}") current=${current#*=}
	previous=${typed[-1]}
	typed=("${typed[@]:1}")

	COMPREPLY=()
	if [[ $previous == -- ]]; then
		mapfile -t COMPREPLY < <(compgen -c -- "$current")
		return
	fi
	[[ " ${typed[*]} " == *" -- "* ]] && return
	[[ ${typed[0]-} == help ]] && typed=("${typed[@]:1}")

	commands=$(_neuron_tpb_commands "$program")
	case ${#typed[@]} in
	0) words="help $(cut -d' ' -f1 <<<"$commands")" ;;
	1) words=$(awk -v first="${typed[0]}" '$1 == first { print $2 }' <<<"$commands") ;;
	esac

	command=("${typed[@]:0:2}")
	grep -qxF -- "${command[*]}" <<<"$commands" || command=("${typed[@]:0:1}")
	if grep -qxF -- "${command[*]}" <<<"$commands"; then
		help=$("$program" help "${command[@]}")
		value=$(grep -E '^ +--' <<<"$help" | grep -oE -- '--[a-z0-9-]+=[^ ]+' |
			awk -F= -v option="$previous" '$1 == option { print $2; exit }')
		if [[ -n $value ]]; then
			words=$(_neuron_tpb_values "$value" "$program")
		elif [[ $current == -* ]]; then
			words=$(sed -n 's/^ \{6\}\(--[a-z0-9-]\+\).*/\1/p' <<<"$help")
		else
			help=$(sed '/^[A-Z][a-z]* [a-z]/q' <<<"$help")
			words+=" $(_neuron_tpb_values "${help%% --*}" "$program")"
		fi
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" | sort -u)
	COMPREPLY=("${COMPREPLY[@]#"${current%"$2"}"}")
}

complete -o default -F _neuron_tpb neuron-tpb
