# Settings from "sadvise history --export dask". Save them as sadvise_dask.py, and in place of
# SLURMCluster(cores=4, ...), scale(jobs=8) and Client(cluster):
#   import sadvise_dask
#   result = sadvise_dask.run("NAME", work, jobs=8, cores=4, ...)    # calls work(client)
# Give each kind of work a NAME of its own: sadvise takes all workers of one name for the same work.
import logging

import dask
from dask_jobqueue import SLURMCluster
from distributed import Client, KilledWorker

# For each job name and option: the first attempt's value, and a retry's.
SADVISE_REQUESTS = {}


def options(name, retry=False):
    """Arguments for SLURMCluster."""
    chosen = {key: values[retry] for key, values in SADVISE_REQUESTS.get(name, {}).items()}
    if "memory" in chosen:
        # It would keep the new memory from reaching Slurm.
        chosen["job_mem"] = None
    return {"job_name": name, **chosen}


def run(name, work, jobs=1, **cluster_options):
    """Returns work(client). If a worker dies during a task, all of the work runs again on larger workers."""

    def attempt(retry):
        with SLURMCluster(**{**cluster_options, **options(name, retry)}) as cluster, Client(cluster) as client:
            # Unlike scale, this replaces a job that Slurm has killed.
            cluster.adapt(minimum_jobs=jobs, maximum_jobs=jobs)
            return work(client)

    if name in SADVISE_REQUESTS:
        try:
            with dask.config.set({"distributed.scheduler.allowed-failures": 0}):
                return attempt(retry=False)
        except KilledWorker:
            logging.warning("a worker died, and the work will be retried with %s", options(name, True))
    return attempt(retry=True)
