#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Podman of Debian 12 and of Debian 13 hands out cores by the spec of "neuron-tpb cdi".
# needs: mmdebstrap uidmap

. tools/testing/packaging/root.sh

ROOT_PACKAGES=crun,passwd,podman,runc,uidmap

need mmdebstrap uidmap
status=0
for suite in trixie bookworm; do
	system=$(cached "podman-$suite-$(digest <<<"$ROOT_PACKAGES")" \
		"making a Debian $suite system with Podman, once (about a minute)" fill_system "$suite")
	tools/testing/vm --memory 2G --copy "$system/root.tar" --copy Documentation/first-steps.rst \
		--copy tools/testing/rig/tap.sh --copy tools/testing/cli/checks.sh \
		--copy tools/testing/peers/. --device cayman --device sunda --timeout 1800 \
		-- unshare -m sh podman.sh </dev/null || status=1
done
exit "$status"
