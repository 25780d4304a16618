"""A dask-jobqueue program, which uses sadvise's export once there is one."""
import os

from dask_jobqueue import SLURMCluster
from distributed import Client
from task import hold

sizes = [int(size) for size in os.environ["SIZES"].split()]
options = {
    "cores": 1,
    "memory": "8GiB",
    "scheduler_options": {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"},
    "worker_extra_args": ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
}


def work(client):
    return client.gather(client.map(hold, sizes))


if os.path.exists("sadvise_dask.py"):
    import sadvise_dask

    results = sadvise_dask.run("align", work, jobs=2, **options)
else:
    with SLURMCluster(job_name="align", **options) as cluster, Client(cluster) as client:
        cluster.scale(jobs=2)
        results = work(client)
assert results == sizes, results
