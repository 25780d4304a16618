/* Gathers what the host is told about a submission. */
#pragma once

#include "shim/files.h"

/* A guess at the argument that names sbatch's script, or null. The host checks it. */
const char *request_likely_script(void);
/* The command line, the working directory, the terminal, and the variables that the host reads. */
void request_put_process(struct frame *call);
/* The same with only the script among the arguments and the reason among the variables, and asking for no advice. */
void request_put_process_briefly(struct frame *call);
/* The arguments and variables that a full call holds. */
size_t request_word_count(void);
/* Adds one NAME=VALUE, if it is among those that a host may see. */
void request_put_variable(struct frame *call, const char *variable);
void request_put_file(struct frame *call, enum field_tag tag, const struct file *file);
