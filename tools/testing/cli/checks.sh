# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Assertions on the command. Each runs neuron-tpb with its last arguments, and a miss ends the test.

fail()
{
	printf '%s\n' "$@" >&2
	exit 1
}

tpb()
{
	neuron-tpb "$@" || fail "neuron-tpb $* gave status $?"
}

same()
{
	[ "$1" = "$2" ] || fail "expected: $1" "but got:  $2"
}

# contains PATTERN TEXT, where * in PATTERN stands for anything
contains()
{
	# shellcheck disable=SC2254
	case $2 in
	*$1*) ;;
	*) fail "expected to find: $1" "in: $2" ;;
	esac
}

# prints TEXT ARGUMENT...
prints()
{
	expected=$1
	shift
	output=$(tpb "$@") || exit
	same "$expected" "$output"
}

# shows PATTERN ARGUMENT...
shows()
{
	expected=$1
	shift
	output=$(tpb "$@") || exit
	contains "$expected" "$output"
}

# The same with --json. jq starts slowly in a guest, so one run checks the syntax of all answers.
shows_json()
{
	shows "$@" --json
	printf '%s\n' "$output" >>answers.json
}

# refuses STATUS PATTERN ARGUMENT...: with the message on standard error, and no other output
refuses()
{
	status=$1 expected=$2
	shift 2
	neuron-tpb "$@" >stdout 2>stderr
	same "neuron-tpb $*: status $status" "neuron-tpb $*: status $?"
	[ ! -s stdout ] || fail "neuron-tpb $* printed: $(cat stdout)"
	contains "$expected" "$(cat stderr)"
}

eventually()
{
	tries=600
	until "$@"; do
		[ $((tries -= 1)) -gt 0 ] || fail "still false after a minute: $*"
		sleep 0.1
	done
}

# run_tests PREFIX FUNCTION...: each function's name says what it shows.
run_tests()
{
	prefix=$1
	shift
	for test; do
		tap_check "$prefix$(echo "$test" | tr _ ' ')" "$test"
	done
}
