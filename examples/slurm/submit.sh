#!/bin/sh
# Runs a study as a Slurm job array, one shard to a task, and then merges them.
#
#   examples/slurm/submit.sh STUDY OUT SHARDS [SBATCH OPTION]...
#
# The shards go to OUT/shard-I, the logs to OUT/logs and the result to
# OUT/merged. Every node must see OUT, STUDY and the same morphsim, which is
# $MORPHSIM or the one on the PATH. If a task fails or runs out of time, submit
# the same command again: each shard resumes where it stopped.
# It prints the id of the merging job.
set -eu

if [ $# -lt 3 ]; then
	echo "usage: $0 STUDY OUT SHARDS [SBATCH OPTION]..." >&2
	exit 2
fi
study=$1 out=$2 shards=$3
shift 3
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

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.log" "$@" \
	"$here/shard.sbatch" "$study" "$out" "$shards")
# The merge runs however the tasks end, so that its log lists any shard that is missing.
sbatch --parsable --dependency="afterany:${array%%;*}" --output="$logs/merge.log" "$@" \
	"$here/merge.sbatch" "$out" "$shards"
