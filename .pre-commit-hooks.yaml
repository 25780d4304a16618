# For https://pre-commit.com. The hook runs the sadvise that is on the PATH.
- id: sadvise
  name: sadvise check
  description: Check Slurm, PBS and LSF job scripts.
  language: system
  entry: sadvise check --only-jobs --format lines
  types: [text]
  files: '\.(sh|bash|sbatch|slurm|sl|job|batch|sub|pbs|qsub|lsf|bsub)$'
  require_serial: true
