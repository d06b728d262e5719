#!/bin/sh
# Tests submit.sh against a real one-node Slurm: test.sh PATH/TO/morphsim
#
# It needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
# The daemons run in namespaces of their own, which hold only a loopback
# interface, and every process in them ends when this script does.
set -eu

if [ "${1:-}" != --inside ]; then
	for program in slurmctld slurmd sbatch munged ip unshare; do
		command -v "$program" >/dev/null || {
			echo "$program is missing: apt-get install slurmctld slurmd slurm-client munge iproute2" >&2
			exit 3
		}
	done
	[ "$(id -u)" = 0 ] || {
		echo "slurmd runs only as root" >&2
		exit 3
	}
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	trap 'exit 3' INT TERM
	unshare --net --uts --pid --fork --kill-child --mount-proc \
		"$0" --inside "$(realpath "$1")" "$work"
	exit
fi

export MORPHSIM="$2" SLURM_CONF="$3/slurm.conf"
work=$3
submit=$(realpath "$(dirname "$0")/submit.sh")
cd "$work"

fail() {
	echo "FAIL: $*" >&2
	tail -n 20 ./*.log ./*/logs/*.log >&2 || true
	exit 1
}

# await DESCRIPTION COMMAND... gives a condition five minutes.
await() {
	what=$1 tries=0
	shift
	until "$@"; do
		[ $((tries += 1)) -lt 600 ] || fail "timed out waiting for $what"
		sleep 0.5
	done
}
node_is_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
queue_is_empty() { jobs=$(squeue --noheader) && [ -z "$jobs" ]; }

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # name look-ups fail while 127.0.0.1 is the only address
mkdir state spool
chmod 755 "$work"
mungekey --create --keyfile="$work/munge.key"
munged --force --socket="$work/munge.socket" --key-file="$work/munge.key" \
	--pid-file="$work/munge.pid" --log-file="$work/munge.log" --seed-file="$work/munge.seed"
cat >slurm.conf <<CONF
ClusterName=morphsim
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
CONF
slurmctld
slurmd -N localhost
await "the node" node_is_idle

"$MORPHSIM" run mission --out whole >/dev/null
out="100% array"

echo "A task that fails leaves a gap, which the merge names."
mkdir -p "$out/shard-2"
echo mine >"$out/shard-2/notes.txt"
"$submit" mission "$out" 4 >/dev/null
await "the first submission" queue_is_empty
grep -q "gap: shard 2/4" "$out/logs/merge.log" || fail "the merge did not name the gap"
[ ! -e "$out/merged" ] || fail "the merge wrote a bundle with a gap"

echo "Submitting again finishes the study, with the bytes of one run."
rm "$out/shard-2/notes.txt"
merge=$("$submit" mission "$out" 004 --cpus-per-task=2 --array=0-3%1)
scontrol show job "$merge" | grep -q ArrayJobId && fail "the merge was submitted as an array"
scontrol show job | grep -q ArrayTaskThrottle=1 || fail "the shards were not throttled"
await "the second submission" queue_is_empty
grep -q "^Resumed" "$out/logs/shard-0.log" || fail "a finished shard was run again"
grep -q "Every published figure is matched" "$out/logs/merge.log" || fail "the merge did not evaluate the claims"
diff -r --exclude=provenance.json whole "$out/merged" || fail "the merged bundle differs from one run"
"$MORPHSIM" verify "$out/merged"

scontrol shutdown
echo PASS
