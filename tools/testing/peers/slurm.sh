#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest's own mount namespace: enters the Debian system in root.tar, and makes it a cluster of
# one node. The guest's devices are a sunda and a cayman, and its only network is the loopback.
# shellcheck disable=SC2016,SC2317,SC2329 source-path=SCRIPTDIR # run_tests calls

# The command keeps the guest's libraries, since that Debian may be another release.
pack_command()
{
	mkdir /opt
	cp -a /usr/bin/neuron-tpb /usr/lib64/ld-* /usr/lib/x86_64-linux-gnu/* /opt
	printf '#!/bin/sh\nexec /opt/ld-* --library-path /opt /opt/neuron-tpb "$@"\n' \
		>/usr/bin/neuron-tpb
}

if [ ! -e /etc/debian_version ]; then
	set -e
	neuron-tpb install hello.elf --set hello >/dev/null
	pack_command
	hostname node
	ip link set lo up
	# Slurm resolves no IPv4 name while 127.0.0.1 is the only address.
	ip address add 127.0.0.2/8 dev lo
	# shellcheck source=debian.sh
	. ./debian.sh
	enter_debian slurm.sh /opt/. /usr/bin/neuron-tpb /usr/lib/firmware
fi

# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=../cli/checks.sh
. ./checks.sh

# shown PATTERN: the commands in the manual that start with it
shown()
{
	sed -n "s/^    \(sudo \)\?\($1.*\)/\2/p" watching.rst
}

# settings FILE: what the comments in gres.conf ask for there
settings()
{
	sed -n "s/^# $1: //p" /etc/slurm/gres.conf
}

# The nodes become what the udev rule makes them.
set_up()
{
	echo '127.0.0.1 localhost node' >/etc/hosts &&
		groupadd neuron_tpb && chgrp neuron_tpb /dev/tpb* && chmod 660 /dev/tpb* &&
		useradd --groups neuron_tpb ann && useradd --groups neuron_tpb bob &&
		chmod 1777 . && install -d -o munge /run/munge && mkdir -p /var/spool/slurmd &&
		mkdir /sys/fs/cgroup/system.slice && as munge munged
}

as()
{
	user=$1
	shift
	setpriv --reuid="$user" --regid="$user" --init-groups "$@"
}

# All that concerns the cores comes from gres.conf. The guest has no systemd, and may be slow.
configure()
{
	cat >/etc/slurm/slurm.conf <<-EOF
		ClusterName=guest
		SlurmctldHost=node
		SlurmctldLogFile=/srv/slurmctld.log
		SlurmdLogFile=/srv/slurmd.log
		StateSaveLocation=$(mktemp -d)
		MessageTimeout=90
		MpiDefault=none
		SelectTypeParameters=CR_CPU
		SlurmdParameters=config_overrides
		$(settings slurm.conf)
		NodeName=node CPUs=2 $(settings "slurm.conf, in this node's line")
		PartitionName=all Nodes=node Default=yes
	EOF
	printf '%s\n' IgnoreSystemd=yes "$(settings cgroup.conf)" >/etc/slurm/cgroup.conf
}

node_is_idle()
{
	for daemon in $daemons; do
		grep -q '^State:.[^Z]' "/proc/$daemon/status" || fail "a daemon has ended"
	done
	[ "$(sinfo --noheader --format %T)" = idle ]
}

start_slurm()
{
	configure
	slurmctld -D >/dev/null 2>&1 &
	daemons=$!
	slurmd -D >/dev/null 2>&1 &
	daemons="$daemons $!"
	(eventually node_is_idle) && return
	cat slurmctld.log slurmd.log
	exit 1
}

stop_slurm()
{
	[ "$tap_failures" = 0 ] || sed 's/^/# /' slurmctld.log slurmd.log
	# shellcheck disable=SC2086
	kill $daemons && wait $daemons
	rm slurmctld.log slurmd.log
}

slurm_accepts_the_configuration()
{
	same "$(settings "slurm.conf, in this node's line")" "Gres=$(sinfo --noheader --format %G)"
}

# In a job: the cores that it can open. All others must be denied by the cgroup.
openable()
{
	for node in /dev/tpb*; do
		if error=$({ true <"$node"; } 2>&1); then
			echo "${node#/dev/}"
		else
			contains 'Operation not permitted' "$error"
		fi
	done
}

# can_open USER OPTION...: what such a job can open
can_open()
{
	user=$1
	shift
	cores=$(as "$user" srun "$@" sh slurm.sh openable) || exit
	echo "$cores" | xargs
}

# In a job's claim: says which core it has, and tries the other job's while both run.
meet()
{
	me=$(id -un)
	other=$(echo ann bob | sed "s/ *$me *//")
	echo "$NEURON_TPB_CORE" >"$me.core"
	eventually test -s "$other.core"
	same "$NEURON_TPB_CORE" "$(openable)"
	neuron-tpb claim "$(cat "$other.core")" -- true 2>"$me.error"
	same 4 $?
	contains 'not permitted' "$(cat "$me.error")"
	neuron-tpb top --once --interval 10ms >"$me.top"
	touch "$me.done"
	eventually test -e "$other.done"
}

two_jobs_get_different_cores_and_cannot_open_each_others()
{
	as ann srun --gres=gpu:cayman:1 neuron-tpb claim any -- sh slurm.sh meet &
	as bob srun --gres=gpu:cayman:1 neuron-tpb claim any -- sh slurm.sh meet || exit
	wait $! || exit
	contains 'tpb1c? tpb1c?' "$(cat ann.core bob.core | xargs)"
	[ "$(cat ann.core)" != "$(cat bob.core)" ] || fail "both jobs had $(cat ann.core)"
	grep "^$(cat ann.core)  *claimed .* uid $(id -u ann)," ann.top &&
		grep "^$(cat bob.core)~ *claimed .* uid $(id -u bob)," ann.top
}

a_job_that_asks_for_no_core_gets_none()
{
	same '' "$(can_open ann)"
	contains 'cgroup' "$(as ann srun neuron-tpb run --set hello 2>&1)"
}

a_job_gets_as_many_cores_as_it_asks_for_and_of_that_type()
{
	same 'tpb0c0 tpb0c1' "$(can_open ann --gres=gpu:sunda:2)"
	same 10 "$(can_open ann --gres=gpu:10 | wc -w)"
	same '' "$(as ann srun --gpus=1 printenv CUDA_VISIBLE_DEVICES 2>/dev/null)"
	contains 'not available' "$(as ann srun --gres=gpu:11 true 2>&1)"
}

the_manuals_job_runs_on_a_core()
{
	same 8 "$(as ann sh -ec "$(shown 'srun .*hello')" | grep -c '^q7:.: hello')"
}

a_job_gets_all_cores_of_one_chip()
{
	same 'tpb0c0 tpb0c1' "$(can_open ann --gres=gpu:sunda_chip:1)"
	same "$(cd /dev && echo tpb1*)" "$(can_open bob --gres=gpu:cayman_chip:1)"
	same '' "$(can_open ann)"
}

the_manuals_job_claims_a_whole_chip()
{
	printf '#!/bin/sh\necho $NEURON_TPB_CORES\n' >all-reduce && chmod +x all-reduce
	same "$(cd /dev && echo tpb1*)" "$(as ann sh -ec "$(shown 'srun .*_chip')")"
}

only_the_newer_slurm_confines_under_another_name()
{
	case $version in
	*22.05*) wanted=10 ;;
	*) wanted=1 ;;
	esac
	same $wanted "$(can_open ann --gres=neuroncore:1 | wc -w)"
}

promtool_accepts_the_metrics()
{
	neuron-tpb claim tpb0c1 -- sh -c 'printf %s "a\"\\" >/proc/$$/comm
		neuron-tpb top --prometheus --output top.prom; true' || exit
	contains 'command="a' "$(cat top.prom)"
	promtool check metrics <top.prom
}

# A job runs part of this script.
[ $# = 0 ] || { "$1"; exit; }

set_up || exit
version=$(slurmd -V)
shown 'neuron-tpb gres --output' | sh -e || exit
start_slurm
run_tests "$version: " slurm_accepts_the_configuration \
	two_jobs_get_different_cores_and_cannot_open_each_others \
	a_job_that_asks_for_no_core_gets_none a_job_gets_as_many_cores_as_it_asks_for_and_of_that_type \
	the_manuals_job_runs_on_a_core
stop_slurm

neuron-tpb gres --chips --output /etc/slurm/gres.conf || exit
start_slurm
run_tests "$version, chips: " slurm_accepts_the_configuration a_job_gets_all_cores_of_one_chip \
	the_manuals_job_claims_a_whole_chip
stop_slurm

neuron-tpb gres --name neuroncore --output /etc/slurm/gres.conf || exit
start_slurm
run_tests "$version: " only_the_newer_slurm_confines_under_another_name
stop_slurm
run_tests "$(promtool --version 2>&1 | head -n 1): " promtool_accepts_the_metrics
tap_done
