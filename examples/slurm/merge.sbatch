#!/bin/sh
#SBATCH --job-name=morphsim-merge
#SBATCH --ntasks=1
#
# The job that submit.sh runs after the array: merge.sbatch OUT SHARDS.
set -eu
out=$1 shards=$2
set --
for shard in $(seq 0 $((shards - 1))); do
	set -- "$@" "$out/shard-$shard"
done
exec "${MORPHSIM:-morphsim}" merge --out "$out/merged" "$@"
