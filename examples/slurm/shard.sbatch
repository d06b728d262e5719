#!/bin/sh
#SBATCH --job-name=morphsim-shard
#SBATCH --ntasks=1
#SBATCH --requeue
#
# One task of the array that submit.sh starts: shard.sbatch STUDY OUT SHARDS.
# SHARDS is an argument, not the array's size, so that one task can be run again alone.
set -eu
exec "${MORPHSIM:-morphsim}" run "$1" \
	--out "$2/shard-$SLURM_ARRAY_TASK_ID" \
	--shard "$SLURM_ARRAY_TASK_ID/$3" \
	--jobs "${SLURM_CPUS_PER_TASK:-1}"
