# shellcheck shell=bash
# For scripts to source, with $project set: a private Slurm and empty home folders in $work, removed at exit.
: "${project:?}"
work=$(mktemp -d /tmp/sadvise-lab.XXXXXX)

unset "${!SLURM_@}" "${!SBATCH_@}" "${!SACCT_@}" "${!SADVISE_@}"
export SLURM_CONF=$work/slurm/slurm.conf PATH=$project/build/bin:$PATH
export XDG_CONFIG_HOME=$work/config XDG_STATE_HOME=$work/state XDG_RUNTIME_DIR=$work/run

clean_up() {
  trap '' INT TERM
  # The host that this lab started is the one with this lab's SLURM_CONF.
  for process in /proc/[0-9]*; do
    if [[ $(cat "$process/comm" 2>/dev/null) == sadvised ]] && grep -qzxF "SLURM_CONF=$SLURM_CONF" "$process/environ" 2>/dev/null; then
      kill -KILL "${process#/proc/}"
    fi
  done
  "$project/scripts/private-slurm" down "$work/slurm"
  rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

start_lab() {
  "$project/scripts/private-slurm" up "$work/slurm"
  mkdir -m 700 "$work/run"
  mkdir -p "$work/config/sadvise" "$work/jobs"
  cd "$work/jobs" || exit
}

plugin_on() {
  echo "optional $project/build/lib/sadvise.so config=$work/site.toml" >"$work/slurm/plugstack.conf"
}
