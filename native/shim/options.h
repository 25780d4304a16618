/* Slurm's parsed options, through accessors that take an opaque pointer and are the same from 22.05 to 26.05. */
#pragma once

#include "shim/reply.h"

struct options {
    /* Null where this build of Slurm hides its symbols. */
    void *slurm;
    /* Whether Slurm has already derived other values from them, as it has by the time of SPANK's post_opt. */
    bool validated;
    /* Whether the command is sbatch. */
    bool batch;
};

/* The options in the submitting command's global, or else in the one that a cli_filter was handed, which may be null.
 */
struct options options_after_validation(void *from_filter);
struct options options_before_validation(void *from_filter);

bool options_has(struct options options, const char *name);
/* Adds every option that is set to a call. */
void options_put(struct options options, struct frame *call, size_t value_max_bytes);
/* Gives the first setting that may not be made on this request, or null when all may. */
const struct setting *options_first_forbidden(struct options options, const struct setting *settings, size_t count);
void options_apply(struct options options, const struct setting *settings, size_t count);
