# Settings for Snakemake 7, from "sadvise history --export snakemake7". Save them as sadvise.smk
# beside the Snakefile, and make this the Snakefile's last line:
#   include: "sadvise.smk"
# Under --cluster, the sbatch command must use {resources.mem_mb}, {resources.runtime} and {threads}.

# For each rule and resource: the first attempt's amount, and a retry's.
SADVISE_REQUESTS = {}


def sadvise_apply():
    def by_attempt(first, retry):
        return lambda wildcards, attempt: first if attempt == 1 else retry

    for each in workflow.rules:
        request = SADVISE_REQUESTS.get(each.name, {})
        for name, (first, retry) in request.items():
            if name == "threads":
                each.resources["_cores"] = first
            else:
                each.resources[name] = by_attempt(first, retry)
        # Inside a job, where the mode is not 0, a retry would get no more memory.
        if request and workflow.mode == 0:
            each.restart_times = max(each.restart_times or 0, 2)


sadvise_apply()
