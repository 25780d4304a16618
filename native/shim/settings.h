/* The options that a host may set, and the values that they may take. Some of Slurm's setters exit on a bad one. */
#pragma once

#include "shim/reply.h"

/* Gives the first setting that may not be made, or null when all may. */
const struct setting *settings_first_forbidden(const struct setting *settings, size_t count);
bool setting_is_memory(const char *name);
