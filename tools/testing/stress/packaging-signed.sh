#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A kernel that enforces module signatures. The debug kernel is the one whose key we have.

# shellcheck source-path=SCRIPTDIR/../rig
. tools/testing/rig/common.sh
. "$RIG/packages.sh"
. "$RIG/kernel.sh"
. tools/testing/packaging/sections.sh

need "${GUEST_PACKAGES[@]}"
kernel=$(guest_kernel debug)
files=$(mktemp -d)
trap 'rm -r "$files"' EXIT

mkdir "$files"/{trusted,unknown}
cp "$kernel/build/certs/signing_key.pem" "$files/trusted/KEY"
cp "$kernel/build/certs/signing_key.x509" "$files/trusted/CERTIFICATE"
openssl req -x509 -newkey rsa:2048 -nodes -subj '/CN=Unknown key' -outform DER \
	-keyout "$files/unknown/KEY" -out "$files/unknown/CERTIFICATE" 2>/dev/null
page_for signed >"$files/page"
cp tools/testing/{demo.sh,rig/tap.sh,packaging/{reader,signed}.sh} "$files"
neuron-tpb-cc -O2 -o "$files/add.elf" tools/examples/kernels/add.c

tools/testing/vm --kernel debug --no-driver --append module.sig_enforce=1 --copy "$files:signed" \
	--copy "$kernel/build/scripts/sign-file:/lib/modules/$(kernel_release "$kernel")/build/scripts/" \
	-- sh -c 'cd signed && sh signed.sh' </dev/null
