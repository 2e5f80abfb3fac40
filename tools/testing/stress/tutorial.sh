#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The tutorial's files and commands, taken from the page, give the output that it shows.
# needs: gdb-multiarch
# shellcheck disable=SC2317,SC2329 # tap_check calls
. tools/testing/rig/tap.sh
. tools/testing/rig/pages.sh

page=Documentation/tutorial.rst

follow_the_page()
{
	rm -rf build/tutorial
	bash <(session $page) </dev/null 2>&1 | shows_session $page
}

tap_check "the tutorial works as it is written" follow_the_page
tap_done
