/* Gathers what the host is told about a submission. */
#pragma once

#include "shim/files.h"

/* A guess at the argument that names sbatch's script, or null. The host checks it. */
const char *call_likely_script(void);
/* The command line, the working directory, the terminal, and the variables that bear on advice. */
void call_put_process(struct frame *call);
/* Adds one NAME=VALUE, if it is among those that a host may see. */
void call_put_variable(struct frame *call, const char *variable);
void call_put_file(struct frame *call, enum field_tag tag, const struct file *file);
