#!/usr/bin/env bash
# Runs a scenario as a Slurm job array, one shard to a task, and merges the shards once all have succeeded.
#
#   scripts/slurm-array.sh run|size SCENARIO SHARDS OUTPUT
#
# indexsim must be on the nodes' PATH, and the working directory on a file system that they share.
# sbatch takes its options from the environment, as in SBATCH_PARTITION=short. CORES sets the cores of each task.
set -euo pipefail

if [ $# -ne 4 ]; then
  echo "usage: $0 run|size SCENARIO SHARDS OUTPUT" >&2
  exit 2
fi
command=$1 scenario=$2 shards=$3 output=$4 cores=${CORES:-1}
parts="$output.shards"

# A mistake in the scenario shows now, and not after a wait in the queue.
indexsim check "$scenario" >/dev/null
mkdir -p "$parts"

array=$(sbatch --parsable --job-name indexsim --array "1-$shards" --cpus-per-task "$cores" --requeue \
  --output "$parts/%a.log" /dev/stdin "$command" "$scenario" "$shards" "$parts" "$cores" <<'TASK'
#!/usr/bin/env bash
exec indexsim "$1" "$2" --shard "$SLURM_ARRAY_TASK_ID/$3" --jobs "$5" --output "$4/$SLURM_ARRAY_TASK_ID-of-$3.json"
TASK
)

merge=$(sbatch --parsable --job-name indexsim-merge --dependency "afterok:${array%%;*}" --kill-on-invalid-dep yes \
  --output "$parts/merge.log" /dev/stdin "$parts" "$shards" "$output" <<'TASK'
#!/usr/bin/env bash
exec indexsim merge "$1"/*-of-"$2".json --output "$3"
TASK
)

echo "Job $array runs $shards shards, and job $merge then writes $output. Logs are in $parts."
