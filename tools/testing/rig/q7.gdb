# SPDX-License-Identifier: GPL-2.0-only
# gdb's settings for a Q7 of the model, which it takes for a PowerPC.

set osabi none
set can-use-hw-watchpoints 0
set print thread-events off
# These would follow PowerPC's rules, and be wrong.
set print finish off
set may-call-functions off

# abort(), a failed assert() and a division by zero end here.
break __ntpb_fail
