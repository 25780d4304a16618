/* The options that a host may set, and the values that they may take. Some of Slurm's setters exit on a bad one. */
#pragma once

#include "shim/reply.h"

bool setting_is_allowed(const struct setting *setting);
bool setting_is_memory(const char *name);
/* A time limit in whole minutes, rounded up as Slurm does, or -1 for anything else. */
int64_t setting_minutes(const char *text);
