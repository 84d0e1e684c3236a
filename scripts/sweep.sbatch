#!/usr/bin/env bash
# One shard of a sweep for each task of a Slurm job array.
#
#   sbatch --array=0-63 --cpus-per-task=4 scripts/sweep.sbatch FOLDER 0.xxxx --max 2^20
#   nimbers merge FOLDER/shard-*.csv -o all.csv
#
# The array must run from 0 without gaps. To run single tasks again, say how many shards there are:
#
#   SHARDS=64 sbatch --array=7,12 scripts/sweep.sbatch FOLDER 0.xxxx --max 2^20
#
# A task that is preempted, requeued or submitted again resumes its shard. NIMBERS names the
# program if it is not on the PATH.
#SBATCH --job-name=nimbers-sweep
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

folder=${1:?usage: sbatch --array=0-N sweep.sbatch FOLDER FAMILY [FLAG]...}
shift
task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-N}
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
mkdir -p "$folder"

# exec lets Slurm's SIGTERM reach the sweep, which then saves its rows.
exec "${NIMBERS:-nimbers}" sweep "$@" --shard "$task/$shards" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" -o "$folder/shard-$task.csv"
