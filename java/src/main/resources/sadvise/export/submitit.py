# Settings from "sadvise history --export submitit". Save them as sadvise_submitit.py, and in place of
# executor.map_array(function, inputs) and job.result():
#   import sadvise_submitit
#   results = sadvise_submitit.map_array(executor, "NAME", function, inputs)
# Give each function a NAME of its own: sadvise takes all jobs of one name for the same work.
import logging

from submitit.core.utils import UncompletedJobError

# For each job name and parameter: the first attempt's value, and a retry's.
SADVISE_REQUESTS = {}


def parameters(name, retry=False):
    """Arguments for the update_parameters of an AutoExecutor."""
    chosen = {key: values[retry] for key, values in SADVISE_REQUESTS.get(name, {}).items()}
    if "mem_gb" in chosen:
        # Slurm takes only one kind of memory option.
        chosen.update(slurm_mem_per_cpu=None, slurm_mem_per_gpu=None)
    return {"slurm_job_name": name, **chosen}


def map_array(executor, name, function, *iterables):
    """Calls the function on each set of arguments, and returns the results. A call that fails is retried once."""
    calls = list(zip(*iterables))
    results = {}
    for retry in (False, True):
        waiting = [index for index in range(len(calls)) if index not in results]
        if not waiting:
            break
        executor.update_parameters(**parameters(name, retry))
        jobs = executor.map_array(function, *zip(*(calls[index] for index in waiting)))
        for index, job in zip(waiting, jobs):
            try:
                results[index] = job.result() if job.num_tasks == 1 else job.results()
            except UncompletedJobError:
                if retry or name not in SADVISE_REQUESTS:
                    raise
                logging.warning("job %s failed, and will be retried with %s", job.job_id, parameters(name, True))
    return [results[index] for index in range(len(calls))]
