#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A kernel that enforces module signatures. The debug kernel is the one whose key we have.

# shellcheck source-path=SCRIPTDIR/../rig
. tools/testing/rig/common.sh
. "$RIG/packages.sh"
. "$RIG/kernel.sh"
. "$RIG/module.sh"
. "$RIG/initramfs.sh"

# sign NAME KEY CERTIFICATE
sign()
{
	"$kernel/build/scripts/sign-file" sha256 "$2" "$3" "$files/unsigned.ko" "$files/$1.ko"
}

need "${GUEST_PACKAGES[@]}"
kernel=$(guest_kernel debug)
driver=$(driver_part debug "$kernel")
files=$(mktemp -d)
trap 'rm -r "$files"' EXIT

cp "$driver"/root/lib/modules/*/neuron_tpb.ko "$files/unsigned.ko"
sign trusted "$kernel"/build/certs/signing_key.{pem,x509}
openssl req -x509 -newkey rsa:2048 -nodes -subj '/CN=Unknown key' -outform DER \
	-keyout "$files/key" -out "$files/certificate" 2>/dev/null
sign unknown "$files"/{key,certificate}

tools/testing/vm --kernel debug --no-driver --append module.sig_enforce=1 --copy "$files:modules" \
	--copy tools/testing/rig/tap.sh --copy tools/testing/demo.sh \
	--copy tools/testing/packaging/signed.sh -- sh signed.sh </dev/null
