# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Fetches Debian's packages through a private apt state, without installing them.

# Prints "LABEL MIRROR" for each Debian archive that this machine is configured with.
host_archives()
{
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(LABEL) $(REPO_URI)' 'Origin: Debian'
}

write_sources()
{
	local suite=$1 archives main security
	local key='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'

	archives=$(host_archives)
	main=$(awk '$1 == "Debian" && NF == 2 { print $2; exit }' <<<"$archives")
	security=$(awk '$1 == "Debian-Security" { print $2; exit }' <<<"$archives")
	[[ $main ]] || die "apt knows no Debian mirror; run 'apt-get update' as root"
	printf "%s $key $main $suite main\n" deb deb-src
	# Debian 12 has Linux 6.12 only there. A root from debootstrap lists no such source.
	security=${security:-${main%/}-security}
	if [[ $suite != *-backports ]]; then
		printf "%s $key $security $suite-security main\n" deb deb-src
	fi
}

# private_apt STATE PROGRAM ARGUMENT...
private_apt()
{
	APT_CONFIG=$1/apt.conf "${@:2}"
}

fill_apt_state()
{
	mkdir -p "$1"/{lists/partial,cache/archives/partial,empty}
	touch "$1/status"
	write_sources "$2" >"$1/sources.list"
	cat >"$1/apt.conf" <<-EOF
		Dir::State "$1";
		Dir::State::status "$1/status";
		Dir::Cache "$1/cache";
		Dir::Etc::SourceList "$1/sources.list";
		Dir::Etc::SourceParts "$1/empty";
		APT::Architectures { "amd64"; "arm64"; };
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
	EOF
	# The machine's hooks, which clean the machine's own cache, are read after apt.conf.
	echo '#clear APT::Update::Post-Invoke; #clear APT::Update::Post-Invoke-Success;' >"$1/no-hooks.conf"
	private_apt "$1" apt-get -c "$1/no-hooks.conf" update --error-on=any
}

# suite_apt SUITE PROGRAM ARGUMENT...: run apt-get or apt-cache on a Debian suite.
# Mirrors drop superseded packages, so a download never uses an index from an earlier day.
suite_apt()
{
	local state

	state=$(cached "apt/$1-$(date +%F)" "reading Debian's index of $1" fill_apt_state "$1")
	private_apt "$state" "${@:2}"
}

# newest_package SUITE REGEX: the name that matches with the highest version in it.
newest_package()
{
	suite_apt "$1" apt-cache pkgnames | grep -Ex "$2" | sort -V | tail -n 1
}

# unpack_packages DIRECTORY SUITE PACKAGE...
unpack_packages()
(
	cd "$1" || exit
	suite_apt "$2" apt-get download "${@:3}"
	for deb in *.deb; do
		dpkg -x "$deb" .
		echo "${deb%.deb}" >>versions
		rm "$deb"
	done
)
