#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Debian's gdb on the model's Q7s: one session through most of what it can do.
# needs: gdb-multiarch
. tools/testing/interpreter/sessions.sh

# The first Q7 to get to main stops the others before they do. Then one at a time runs.
debug --device sunda <<'END'
set scheduler-locking on
thread 3
tbreak total
continue
bt
next 3
print *values@count
finish
print $r2 + 1000
next
print sbuf[2] = 1234
print sbuf[2] + 1
print sbuf[2] = 60
thread 7
print victim = 6
tbreak ntpb_sbuf
continue
watch number
continue
delete 5
continue
info threads
thread 6
print victim = 8
thread 7
set scheduler-locking off
delete
continue
END

said "it stops at main" 'hit Temporary breakpoint 2, main ()'
said "a breakpoint in another Q7, with arguments" '"q7:2" hit Temporary breakpoint 3, total (values=*<weights>, count=*3)'
said "a backtrace" '#1 * in main () at *debugged.c:27'
said "steps, and an array through a pointer" '= {10, 20, 30}'
said "finish, and a register" '= 1060'
said "a watchpoint on a Q7's own variable" 'New value = 6'
said "SBUF is written and read through a window" '= 1235'
said "a changed variable leads to a fault" '"q7:6" received signal SIGSEGV'
said "it stops at the instruction at fault" 'in total (values=0x70000000*debugged.c:18'
said "the fault's cause" 'q7:6: a load at 0x70000000 hits no memory and no window'
said "the Q7s are threads" 'Thread 8 "q7:7"'
said "the fault is passed on" 'Program terminated with signal SIGSEGV'
said "the guest's command finishes" 'q7:6 faulted in total'
tap_check "a file that is no program is refused" \
	tap_ends_with 125 "not a program from neuron-tpb-cc" tools/testing/gdb README.md
tap_done
