/* One submission: sends the request, adds the files that the host asks for, and applies its verdict. */
#pragma once

#include "shim/options.h"

/* The arguments of the plugstack line. One that is absent is null. */
struct plugstack_arguments {
    const char *config;
    const char *extra_wait_ms;
};

struct submission {
    /* sbatch, salloc or srun. */
    const char *program;
    struct plugstack_arguments plugstack;
    struct options options;
    int component;
};

/* Returns whatever goes wrong. Exits only when the host refuses the job or the user cancels it. */
void submission_advise(const struct submission *submission);
/* The reason for exceeding a limit that the job has, as far as it is known here; or null. */
const char *submission_reason(void);
/* Tells the host the job's id, if it asked to hear about this component. */
void submission_accepted(int component, uint32_t job_id);
