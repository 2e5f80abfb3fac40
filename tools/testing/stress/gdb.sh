#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The other ways into and out of a session with gdb, and the manual's example.
# needs: gdb-multiarch
. tools/testing/interpreter/sessions.sh
. tools/testing/rig/pages.sh

debug --stop reset --device mariana -- neuron-tpb run --q7 1 k.elf <<'END'
print $pc
stepi
print $pc > 0
tbreak total
continue
print weights[0] = 0
continue
bt
detach
END
said "it stops at the first instruction" '= (void (\*)()) 0x0 <_start>'
said "stepi" '2 = 1'
said "abort() stops, and its caller shows" 'in main () at *debugged.c:29'
said "the program goes on after a detach" 'q7:0 faulted in main'

debug --stop fault <<'END'
print number
END
said "it runs until a fault" '"q7:5" received signal SIGSEGV'

debug <<'END'
set scheduler-locking on
continue
set scheduler-locking off
thread 6
print victim = 8
continue
END
said "a Q7 that ends while the others are held does not hang gdb" 'q7:0: it has ended'
said "a clean end" 'exited normally'
said "the output arrives" 'q7:5: total 60'

# The Q7 waits for a semaphore that nobody posts.
printf '#include <neuron-tpb/device.h>\nint main(void) { return ntpb_sem_wait(0, 1); }\n' |
	"$toolkit/neuron-tpb-cc" -Og -xc - -o "$scratch/k.elf"
debug -- neuron-tpb claim tpb0c0 -- sh -c 'neuron-tpb run k.elf & sleep 600' <<'END'
shell (sleep 2; kill -INT $PPID) &
continue
bt
END
said "Ctrl-C stops a Q7 that waits, and quitting ends the guest" 'in ntpb_sem_wait '

# shellcheck disable=SC2317,SC2329 # tap_check calls it
example_works()
{
	examples Documentation/debugging.rst >"$scratch/page.sh" && ln -s "$PWD/tools" "$scratch" &&
		sed -n '/^\.\. code-block/,/^[^ .]/ s/^    //p' Documentation/debugging.rst |
		tr -s ' ' >"$scratch/shown" && cd "$scratch" &&
		bash -e page.sh 2>&1 | tr -s ' \t' ' ' >printed && [[ -s shown ]] &&
		! grep -vxFf printed shown
}

tap_check "the manual's example prints what it shows" example_works
tap_done
