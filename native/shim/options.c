#include "shim/options.h"

#include "shim/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Weak, so that the library still loads into slurmd, and into commands that do not export them. */
#define FROM_SLURM extern __attribute__((weak, visibility("default")))
FROM_SLURM char opt[];
FROM_SLURM bool slurm_option_isset(void *options, const char *name);
FROM_SLURM char *slurm_option_get(void *options, const char *name);
FROM_SLURM bool slurm_option_get_next_set(void *options, char **name, char **value, size_t *state);
FROM_SLURM int slurm_option_set(void *options, const char *name, const char *value, bool early);
FROM_SLURM bool slurm_option_reset(void *options, const char *name);
FROM_SLURM void slurm_xfree(char **pointer);

static void *if_accessible(void *options) {
    bool accessible = slurm_option_isset && slurm_option_get && slurm_option_get_next_set && slurm_option_set &&
                      slurm_option_reset && slurm_xfree;
    return accessible ? options : NULL;
}

struct options options_after_validation(void *from_filter) {
    return (struct options){.slurm = if_accessible(opt ? opt : from_filter), .validated = true};
}

struct options options_before_validation(void *from_filter) {
    return (struct options){.slurm = if_accessible(from_filter)};
}

bool options_has(struct options options, const char *name) {
    return options.slurm && slurm_option_isset(options.slurm, name);
}

void options_put(struct options options, struct frame *call, size_t value_max_bytes) {
    if (!options.slurm) {
        return;
    }
    frame_put_number(call, TAG_RESOLVED, true);
    char *name = NULL;
    char *value = NULL;
    size_t state = 0;
    while (slurm_option_get_next_set(options.slurm, &name, &value, &state)) {
        size_t group = frame_open_group(call, TAG_OPTION);
        frame_put_text(call, TAG_NAME, name ? name : "");
        frame_put(call, TAG_VALUE, value ? value : "", value ? strnlen(value, value_max_bytes) : 0);
        frame_close_group(call, group);
        slurm_xfree(&name);
        slurm_xfree(&value);
    }
}

static bool asks_for_gpus(struct options options) {
    static const char *const NAMES[] = {"mem-per-gpu",   "gres",          "gpus",
                                        "gpus-per-node", "gpus-per-task", "gpus-per-socket"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (options_has(options, NAMES[i])) {
            return true;
        }
    }
    return false;
}

/* What a time option will be once the settings are made, or -1 for none. */
static int64_t minutes_after(struct options options, const char *name, const struct setting *settings, size_t count) {
    for (size_t i = count; i > 0; i--) {
        if (strcmp(settings[i - 1].name, name) == 0) {
            return setting_minutes(settings[i - 1].value);
        }
    }
    char *value = options_has(options, name) ? slurm_option_get(options.slurm, name) : NULL;
    int64_t minutes = value ? setting_minutes(value) : -1;
    slurm_xfree(&value);
    return minutes;
}

/* A setting that is well formed can still make a request that Slurm refuses, which would cost the submission. */
static bool suits_request(struct options options, const char *name, const struct setting *settings, size_t count) {
    if (strcmp(name, "array") == 0) {
        return options_has(options, "array");
    }
    if (strcmp(name, "mem-per-gpu") == 0) {
        return asks_for_gpus(options);
    }
    if (strcmp(name, "cpus-per-task") == 0) {
        return !options_has(options, "cpus-per-gpu");
    }
    if (strcmp(name, "time") == 0 || strcmp(name, "time-min") == 0) {
        int64_t limit = minutes_after(options, "time", settings, count);
        return limit < 0 || minutes_after(options, "time-min", settings, count) <= limit;
    }
    return true;
}

const struct setting *options_first_forbidden(struct options options, const struct setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!options.slurm || !setting_is_allowed(&settings[i]) ||
            !suits_request(options, settings[i].name, settings, count)) {
            return &settings[i];
        }
    }
    return NULL;
}

/* Two kinds at once are fatal before validation, and after it --mem wins. */
static void reset_memory(struct options options) {
    static const char *const KINDS[] = {"mem", "mem-per-cpu", "mem-per-gpu"};
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        slurm_option_reset(options.slurm, KINDS[i]);
    }
}

/*
 * Validation has raised mincpus to the old count, and the job would still get that many (22.05, 24.11). It has
 * overwritten a user's own --mincpus in the same way, so that one is left high, never guessed too low.
 */
static void follow_cpus(struct options options, const char *cpus) {
    if (!options_has(options, "mincpus")) {
        slurm_option_set(options.slurm, "mincpus", cpus, false);
    }
    /* sbatch exports it during validation. salloc and srun do so later, from the new value. */
    if (options.batch || getenv("SLURM_CPUS_PER_TASK")) {
        setenv("SLURM_CPUS_PER_TASK", cpus, true);
    }
}

/*
 * From 23.11 the count of CPUs is in tres-per-task too, as cpu:N or cpu=N, and an srun in the job aborts if the two
 * differ. Gives whether there was such a count to replace.
 */
static bool replace_tres_cpus(struct options options, const char *cpus) {
    char *list = slurm_option_get(options.slurm, "tres-per-task");
    const char *entry = list;
    while (entry && strncasecmp(entry, "cpu=", 4) != 0 && strncasecmp(entry, "cpu:", 4) != 0) {
        entry = strchr(entry, ',');
        entry = entry ? entry + 1 : NULL;
    }
    char *changed = NULL;
    bool replaced =
        entry && asprintf(&changed, "%.*s%s%s", (int)(entry + 4 - list), list, cpus, strchrnul(entry, ',')) >= 0;
    if (replaced) {
        slurm_option_set(options.slurm, "tres-per-task", changed, false);
        free(changed);
    }
    slurm_xfree(&list);
    return replaced;
}

static void set_cpus(struct options options, const char *cpus) {
    bool in_tres = replace_tres_cpus(options, cpus);
    /* Validation refuses the two options together, and itself derives one from the other. */
    if (options.validated || !in_tres || options_has(options, "cpus-per-task")) {
        slurm_option_set(options.slurm, "cpus-per-task", cpus, false);
    }
    if (options.validated) {
        follow_cpus(options, cpus);
    }
}

void options_apply(struct options options, const struct setting *settings, size_t count) {
    for (const struct setting *setting = settings; setting < settings + count; setting++) {
        if (setting_is_memory(setting->name)) {
            reset_memory(options);
        }
        if (strcmp(setting->name, "cpus-per-task") == 0) {
            set_cpus(options, setting->value);
        } else {
            slurm_option_set(options.slurm, setting->name, setting->value, false);
        }
    }
}
