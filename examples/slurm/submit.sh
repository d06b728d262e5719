#!/bin/sh
# Runs a study as a Slurm job array, one shard to a task, and then merges them.
#
#   examples/slurm/submit.sh STUDY OUT SHARDS [SBATCH OPTION]...
#
# The shards go to OUT/shard-I, the logs to OUT/logs and the result to
# OUT/merged. Every node must see OUT, STUDY and the same morphsim, which is
# $MORPHSIM or the one on the PATH. If a task fails or runs out of time, submit
# the same command again: each shard resumes where it stopped.
# To run at most N tasks at a time, give the option --array=%N.
# It prints the id of the merging job.
set -eu

if [ $# -lt 3 ]; then
	echo "usage: $0 STUDY OUT SHARDS [SBATCH OPTION]..." >&2
	exit 2
fi
study=$1 out=$2 shards=$3
shift 3

# The shell's arithmetic would read 010 as eight.
case $shards in
'' | *[!0-9]*)
	echo "$0: SHARDS must be a whole number, not '$shards'" >&2
	exit 2
	;;
esac
shards=$(printf %s "$shards" | sed 's/^0*\(.\)/\1/')

# --array is for the shards alone, and every other option for the merge too.
tasks=${SBATCH_ARRAY_INX:-} left=$#
unset SBATCH_ARRAY_INX
while [ $((left -= 1)) -ge 0 ]; do
	option=$1
	shift
	case $option in
	-a | --ar | --arr | --arra | --array)
		[ $((left -= 1)) -ge 0 ] || {
			echo "$0: $option needs a value" >&2
			exit 2
		}
		tasks=$1
		shift
		;;
	--ar=* | --arr=* | --arra=* | --array=*) tasks=${option#*=} ;;
	-a*) tasks=${option#-a} ;;
	*) set -- "$@" "$option" ;;
	esac
done
case $tasks in
'' | %*) tasks=0-$((shards - 1))$tasks ;;
esac

here=$(dirname "$0")
MORPHSIM=$(command -v "${MORPHSIM:-morphsim}") || {
	echo "$0: morphsim was not found; put it on the PATH or set MORPHSIM" >&2
	exit 2
}
export MORPHSIM

# A mistake in the study or the count is found here, not after a wait in the queue.
"$MORPHSIM" run "$study" --shard "0/$shards" --dry-run >&2
mkdir -p "$out/logs"
logs=$(printf %s "$out/logs" | sed 's/%/%%/g')

array=$(sbatch --parsable --array="$tasks" --output="$logs/shard-%a.log" "$@" \
	"$here/shard.sbatch" "$study" "$out" "$shards")
# The merge runs however the tasks end, so that its log lists any shard that is missing.
# Of two dependencies sbatch takes the last, and the array already waits for one that was given.
sbatch --parsable --output="$logs/merge.log" "$@" --dependency="afterany:${array%%;*}" \
	"$here/merge.sbatch" "$out" "$shards"
