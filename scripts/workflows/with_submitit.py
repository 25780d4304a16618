"""A submitit program, which uses sadvise's export once there is one."""
import os

import submitit
from task import hold

sizes = [int(size) for size in os.environ["SIZES"].split()]
executor = submitit.AutoExecutor(folder="logs", cluster="slurm")
executor.update_parameters(name="align", mem_gb=8, timeout_min=600)
if os.path.exists("sadvise_submitit.py"):
    import sadvise_submitit

    results = sadvise_submitit.map_array(executor, "align", hold, sizes)
else:
    results = [job.result() for job in executor.map_array(hold, sizes)]
assert results == sizes, results
