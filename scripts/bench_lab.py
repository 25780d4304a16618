"""What the benchmarks of the hook and the service share: a private Slurm, logins on it, and a table of results."""
import contextlib
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
# 128G just misses the private cluster's middle tier, so every advised submission has a finding.
SCRIPT = "#!/bin/sh\n#SBATCH --mem=128G --time=10\ntrue\n"
SBATCH = ["sbatch", "--parsable", "--hold", "job.sh"]
# Jobs of ten minutes, spread evenly over the 80 days before `now`, each with a batch step.
SACCT = r"""#!/bin/bash
for word; do
  case $word in
    --delimiter=*) delimiter=${word#*=} ;;
    --starttime=*) from=$(date -ud "${word#*=}" +%s) ;;
    --endtime=*) to=$(date -ud "${word#*=}" +%s) ;;
    --user=*) only=${word#*=} ;;
  esac
done
exec awk -v d="$delimiter" -v from="$from" -v to="$to" -v only="$only" -v jobs=JOBS -v users=USERS -v now=NOW 'BEGIN {
  job = "%d|%d|lab|%s|lab|compute|normal|COMPLETED|0:0|None|%d|%d|%d|%d|600|10|1|1|1||131072M|"
  job = job "cpu=1,mem=131072M,node=1|cpu=1,mem=131072M,node=1|09:00.000||||n1|%s|HOME|sbatch %s in%d.dat|\n"
  step = "%d.batch|%d.batch|lab||lab|||COMPLETED|0:0||%d|%d|%d|%d|600||1|1|1|1|||cpu=1,mem=131072M,node=1|09:00.000|%dM|"
  step = step "cpu=00:09:00,mem=%dM||n1|batch|||\n"
  gsub(/\|/, d, job); gsub(/\|/, d, step)
  first = now - 80 * 86400; gap = (80 * 86400 - 3600) / jobs
  for (i = from - 600 > first ? int((from - 600 - first) / gap) : 0; i < jobs && (t = int(first + i * gap)) < to; i++) {
    user = only == "" ? "u" (i * 7919 % users) : only; name = i % 5 ? "task_" substr("abcdefg", i % 7 + 1, 1) ".sh" : "job.sh"
    peak = 3000 + i * 31 % 900
    printf job, i + 1, i + 1, user, t, t, t, t + 600, name, name, i
    printf step, i + 1, i + 1, t, t, t, t + 600, peak, peak
  }
}'
"""
missed = []


def heading():
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}\n\n| | Measured | Target |\n|---|---|---|")


def row(what, figure, target="", met=True):
    print(f"| {what} | {figure} | {target}{'' if met else ' (missed)'} |", flush=True)
    if not met:
        missed.append(what)


def p99(values):
    return statistics.quantiles(values, n=100, method="inclusive")[98]


def await_that(what, condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"benchmark: gave up waiting until {what}")
        time.sleep(0.02)


class Login:
    """A home, a copy of slurm.conf with or without the plugin, and a terminal for stderr."""

    def __init__(self, lab, name, plugin=True):
        self.home = lab / name
        (self.home / "run").mkdir(parents=True, mode=0o700)
        self.write("job.sh", SCRIPT)
        self.user_config = self.write("config/sadvise/config.toml", 'repeat = "always"\n')
        self.site_config = self.write("site.toml", "# Defaults.\n")
        line = f"optional {PROJECT}/build/lib/sadvise.so config={self.site_config}" if plugin else "# None."
        plugstack = self.write("plugstack.conf", line + "\n")
        conf = (lab / "slurm/slurm.conf").read_text().replace(str(lab / "slurm/plugstack.conf"), str(plugstack))
        self.sacct_calls = self.write("sacct-calls", "")
        self.use_real_sacct()
        self.environment = {
            "PATH": f"{self.home}/bin:{os.environ['PATH']}",
            "HOME": str(self.home),
            "SLURM_CONF": str(self.write("slurm.conf", conf)),
            "XDG_CONFIG_HOME": f"{self.home}/config",
            "XDG_STATE_HOME": f"{self.home}/state",
            "XDG_RUNTIME_DIR": f"{self.home}/run",
        }
        self.screen, self.tty = os.openpty()
        self.screen_text = ""
        os.set_blocking(self.screen, False)

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def use_real_sacct(self):
        self.write("bin/sacct", f'#!/bin/sh\necho >>{self.sacct_calls}\nexec {shutil.which("sacct")} "$@"\n').chmod(
            0o755
        )

    def invent_history(self, jobs, users):
        text = SACCT.replace("JOBS", str(jobs)).replace("USERS", str(users)).replace("NOW", str(int(time.time())))
        self.write(
            "bin/sacct",
            text.replace("HOME", str(self.home)).replace("for word;", f"echo >>{self.sacct_calls}\nfor word;"),
        )

    def read_invented_history(self, jobs):
        """Has this login's host read so many jobs of its own user, a fifth of them runs of job.sh."""
        self.invent_history(jobs, 1)
        await_that("the history is read", lambda: self.run_unpaused(SBATCH) and "judged on your" in self.screen_text)

    def run_unpaused(self, command):
        for mark in self.home.glob("run/sadvise/*.slow"):
            mark.unlink()
        return self.run(command)

    def sadvise(self, *words):
        subprocess.run([PROJECT / "build/bin/sadvise", *words], env=self.environment, capture_output=True, check=True)

    def run(self, command, **variables):
        """Gives the milliseconds from spawn to exit, and whether advice was shown."""
        program = shutil.which(command[0])
        streams = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0), (os.POSIX_SPAWN_DUP2, self.tty, 2)]
        environment = self.environment | variables
        os.chdir(self.home)
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(program, command, environment, file_actions=streams), 0)
        elapsed = (time.perf_counter() - start) * 1000
        shown = b""
        with contextlib.suppress(BlockingIOError):
            shown = os.read(self.screen, 65536)
        self.screen_text = shown.decode()
        if status != 0:
            sys.exit(f"benchmark: {command[0]} failed: {self.screen_text}")
        return elapsed, b"--mem=" in shown

    def host(self):
        """The pid of the host that this login started, if it is running."""
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                words = (process / "cmdline").read_text().split("\0")
                if words[0].endswith("/sadvised") and str(self.site_config) in words:
                    return int(process.name)
        return None

    def stop_host(self, how=signal.SIGTERM):
        if pid := self.host():
            os.kill(pid, how)
            await_that("the host has ended", lambda: not Path(f"/proc/{pid}/task").is_dir() or self.is_dead(pid))
        for mark in self.home.glob("run/sadvise/*.s*"):
            mark.unlink()

    @staticmethod
    def is_dead(pid):
        with contextlib.suppress(OSError):
            return "State:\tZ" in (status := Path(f"/proc/{pid}/status").read_text()) and "Threads:\t1\n" in status
        return True

    def resident_mb(self):
        return int(Path(f"/proc/{self.host()}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def use_service(self):
        path = self.home / "socket"
        self.site_config.write_text(f'service_socket = "{path}"\n')
        return str(path)


def interleave(plain, advised, command, pairs, varied=False, **variables):
    """Times both logins in a seeded random order. Submissions during which sacct started are kept apart.

    A varied command names another input file, of another size, each time.
    """
    order = random.Random(1)
    base, warm, refreshing, shown = [], [], [], 0
    for pair in range(pairs):
        for login in order.sample([plain, advised], 2):
            if varied:
                login.write(f"in{pair}.dat", "x" * pair)
            calls = login.sacct_calls.stat().st_size
            elapsed, advice = login.run(command + [f"in{pair}.dat"] * varied, **variables)
            shown += advice
            (base if login is plain else warm if login.sacct_calls.stat().st_size == calls else refreshing).append(
                elapsed
            )
    return base, warm, refreshing, shown


def clear_queue(login):
    login.run(["scancel", "--state=pending", f"--user={os.getuid()}"])
    await_that("the queue is empty", lambda: not subprocess.check_output(["squeue", "-h"], env=login.environment))


def stop_hosts(lab):
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            words = (process / "cmdline").read_text().split("\0")
            if words[0].endswith("/sadvised") and any(word.startswith(f"{lab}/") for word in words):
                os.kill(int(process.name), signal.SIGKILL)


@contextlib.contextmanager
def private_lab():
    """A folder with a private Slurm in it. Both are gone afterwards, with any host that was started there."""
    if not (PROJECT / "build/lib/sadvise.so").exists():
        sys.exit("nothing is built; run make")
    lab = Path(tempfile.mkdtemp(prefix="sadvise-bench"))
    private_slurm = PROJECT / "scripts/private-slurm"
    try:
        subprocess.run([private_slurm, "up", lab / "slurm"], check=True)
        yield lab
    finally:
        os.chdir(PROJECT)
        stop_hosts(lab)
        subprocess.run([private_slurm, "down", lab / "slurm"], check=False)
        shutil.rmtree(lab)
