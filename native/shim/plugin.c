/* What Slurm looks up in the library, as a SPANK plugin and as a cli_filter. */
#include "shim/submission.h"

#include <errno.h>
#include <slurm/slurm_version.h>
#include <slurm/spank.h>
#include <stdlib.h>
#include <string.h>

/* The cli_filter loader ignores the type, and "spank" needs only Slurm's major and minor version to match. */
const char plugin_name[] = "sadvise";
const char plugin_type[] = "spank";
const unsigned int plugin_version = SLURM_VERSION_NUMBER;

/* Slurm installs no header for these. */
int cli_filter_p_setup_defaults(void *options, bool early);
int cli_filter_p_pre_submit(void *options, int component);
void cli_filter_p_post_submit(int component, uint32_t job_id, uint32_t step_id);

/* Both roles share these, because the cli_filter is a link to the same file. */
static bool loaded_as_spank;
static void *options_from_filter;

/* scrontab and scrun load plugins too. A prefix, because sites that wrap sbatch rename it to sbatch.real or the like.
 */
static const char *submitting_program(void) {
    static const char *const PROGRAMS[] = {"sbatch", "salloc", "srun"};
    for (size_t i = 0; i < sizeof PROGRAMS / sizeof *PROGRAMS; i++) {
        if (strncmp(program_invocation_short_name, PROGRAMS[i], strlen(PROGRAMS[i])) == 0) {
            return PROGRAMS[i];
        }
    }
    return NULL;
}

static bool is_step(const char *program, struct options options) {
    return strcmp(program, "srun") == 0 &&
           (getenv("SLURM_JOB_ID") || getenv("SLURM_JOBID") || options_has(options, "jobid"));
}

static void advise(struct options options, int component, struct plugstack_arguments plugstack) {
    const char *program = submitting_program();
    if (program && !is_step(program, options)) {
        options.batch = strcmp(program, "sbatch") == 0;
        submission_advise(&(struct submission){program, plugstack, options, component});
    }
}

/* The value of the last argument that starts with a prefix, or null. */
static const char *argument_value(int count, char **arguments, const char *prefix) {
    while (count-- > 0) {
        if (strncmp(arguments[count], prefix, strlen(prefix)) == 0) {
            return arguments[count] + strlen(prefix);
        }
    }
    return NULL;
}

int slurm_spank_init(spank_t spank, int count, char **arguments) {
    (void)spank, (void)count, (void)arguments;
    loaded_as_spank = true;
    return ESPANK_SUCCESS;
}

/* Called once for each heterogeneous component, in order. */
int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments) {
    static int component;
    if (spank_context() != S_CTX_ALLOCATOR && spank_context() != S_CTX_LOCAL) {
        return ESPANK_SUCCESS;
    }
    struct plugstack_arguments plugstack = {argument_value(count, arguments, "config="),
                                            argument_value(count, arguments, "extra_wait_ms=")};
    advise(options_after_validation(options_from_filter), component++, plugstack);
    /* For the exported job_submit.lua: salloc, srun and --export=NONE send the controller no environment. */
    const char *reason = submission_reason();
    if (reason) {
        spank_job_control_setenv(spank, "SADVISE_REASON", reason, true);
    }
    return ESPANK_SUCCESS;
}

int cli_filter_p_setup_defaults(void *options, bool early) {
    (void)options, (void)early;
    return 0;
}

/* With both roles on, SPANK advises: it has the plugstack line's config, and sees only requests that are valid. */
int cli_filter_p_pre_submit(void *options, int component) {
    options_from_filter = options;
    if (!loaded_as_spank) {
        advise(options_before_validation(options), component, (struct plugstack_arguments){0});
    }
    return 0;
}

void cli_filter_p_post_submit(int component, uint32_t job_id, uint32_t step_id) {
    (void)step_id;
    submission_accepted(component, job_id);
}
