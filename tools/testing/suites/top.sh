#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# neuron-tpb top and gres in a guest; then Prometheus's own parser reads what top wrote.
# needs: bsdutils python3-prometheus-client
# shellcheck disable=SC2317,SC2329 # tap_check calls
. tools/testing/rig/tap.sh

log=$(mktemp)
trap 'rm -f "$log"' EXIT

metrics_are_parsed()
{
	sed -n 's/^# metrics: //p' "$log" | /usr/bin/python3 tools/testing/cli/metrics.py
}

tools/testing/vm --device sunda --device cayman --device mariana --copy tools/testing/rig/tap.sh \
	--copy tools/testing/cli/checks.sh --copy tools/testing/cli/top.sh \
	--copy Documentation/watching.rst --copy "$(command -v script)" \
	-- sh top.sh </dev/null >"$log"
status=$?
cat "$log"
tap_check "Prometheus's parser finds each figure, and the owner's name whole" metrics_are_parsed
tap_done && exit "$status"
