# shellcheck shell=bash
# For the tests of installing to source, inside Debian 13. They define remove_packages, which is called at exit.
work=$(mktemp -d)
chmod 755 "$work"
cp scripts/private-slurm "$work"
cd "$work" || exit
export SLURM_CONF=$work/slurm/slurm.conf
drop_in=/etc/slurm/plugstack.conf.d/sadvise.conf
service=

clean_up() {
  [[ -z $service ]] || kill "$service"
  ./private-slurm down slurm
  remove_packages >/dev/null 2>&1 || true
  rm -rf "$work" "$drop_in" /etc/sadvise
}
trap clean_up EXIT
fail() {
  echo "FAILED: $1" >&2
  exit 1
}
as() {
  setpriv --reuid="$1" --regid="$(id -g "$1")" --init-groups env HOME="$work/$1" XDG_RUNTIME_DIR="$work/$1" "${@:2}"
}
# Prints what a submission wrote to stderr.
submit() { { as games env SADVISE_IDLE_SECONDS=10 sbatch --hold --mem=128G --wrap true >job; } 2>&1 && grep -q '^Submitted' job; }
expect_silence() {
  if ! said=$(submit) || [[ $said ]]; then fail "$1: $said"; fi
  echo "ok: $1, sbatch works and says nothing"
}
# On a loaded machine, the first jobs may go in before the host is up.
expect_advice() {
  for _ in $(seq 20); do
    said=$(submit) || fail "$1: $said"
    [[ $said != *--mem=* ]] || { echo "ok: $1, sbatch is advised"; return; }
    sleep 2
    rm -f games/sadvise/*.slow
  done
  fail "$1: no advice"
}

start_slurm() {
  ./private-slurm up slurm
  echo "include /etc/slurm/plugstack.conf.d/*.conf" >slurm/plugstack.conf
  mkdir -p "${drop_in%/*}" games/.config/sadvise
  printf 'output = "always"\nrepeat = "always"\n' >games/.config/sadvise/config.toml
  chown -R games games
}
# start_service ACCOUNT: starts the installed service, and links the installed drop-in.
start_service() {
  mkdir -p /etc/sadvise service
  chown "$1" service
  printf 'service_socket = "%s"\nservice_account = "%s"\nstore.directory = "%s"\n' \
    "$work/service/socket" "$1" "$work/service/store" >/etc/sadvise/site.toml
  setpriv --reuid="$1" --regid="$(id -g "$1")" --init-groups sadvised --service &
  service=$!
  ln -sf /usr/share/sadvise/plugstack.conf "$drop_in"
}
stop_service() {
  kill "$service"
  wait "$service" || true
  service=
}
expect_healthy() {
  report=$(as games sadvise doctor) || true
  [[ $report == *"ok    socket"* && $report != *FAIL* && $report != *class-data* ]] || fail "$1: $report"
  man -w sadvise sadvise-doctor sadvised >/dev/null
  echo "ok: $1, doctor finds no fault and the class-data archive is in use"
}
