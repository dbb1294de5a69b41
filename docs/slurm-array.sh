#!/bin/sh
# Runs one shard of a suite for each task of a Slurm array, which must count from 1:
#
#     sbatch --array=1-8 slurm-array.sh SUITE FOLDER [OPTIONS OF run...]
#
# To repeat some of the tasks, give the whole count too: SHARDS=8 sbatch --array=3,5 ...
#
#SBATCH --job-name=swarmbench
#SBATCH --exclusive
#SBATCH --mem=0
set -eu
suite=$1 folder=$2
shift 2
mkdir -p "$folder"
exec "${SWARMBENCH:-swarmbench}" run "$suite" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --out "$folder/shard-$SLURM_ARRAY_TASK_ID.json" --resume "$@"
