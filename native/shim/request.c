#include "shim/request.h"

#include "framing/limits.h"
#include "shim/terminal.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_read_by_host(const char *variable) {
    static const char *const SENT[] = {"SBATCH_", "SADVISE", "NO_COLOR=", "TERM=", "HOME="};
    for (size_t i = 0; i < sizeof SENT / sizeof *SENT; i++) {
        if (starts_with(variable, SENT[i])) {
            return true;
        }
    }
    return false;
}

void request_put_variable(struct frame *call, const char *variable) {
    const char *equals = is_read_by_host(variable) ? strchr(variable, '=') : NULL;
    if (equals) {
        size_t group = frame_open_group(call, TAG_VARIABLE);
        frame_put(call, TAG_NAME, variable, (size_t)(equals - variable));
        frame_put_text(call, TAG_VALUE, equals + 1);
        frame_close_group(call, group);
    }
}

/* Slurm has no accessor for the script's path or its arguments, but glibc hands main's to every constructor. */
static int argument_count;
static char **arguments;

__attribute__((constructor)) static void keep_arguments(int count, char **values) {
    argument_count = count;
    arguments = values;
}

/* sbatch reads its command line last, with getopt, which stops at the script or at a component's colon. */
const char *request_likely_script(void) {
    return optind > 0 && optind < argument_count && strcmp(arguments[optind], ":") != 0 ? arguments[optind] : NULL;
}

static void put_directory_and_terminal(struct frame *call) {
    char here[PATH_MAX];
    frame_put_text(call, TAG_WORK_DIR, getcwd(here, sizeof here) ? here : "");
    struct terminal terminal = terminal_describe();
    frame_put_number(call, TAG_TERMINAL, terminal.on_stderr);
    frame_put_number(call, TAG_CAN_ASK, terminal.can_ask);
    frame_put_number(call, TAG_COLUMNS, terminal.columns);
}

void request_put_process(struct frame *call) {
    for (int i = 0; i < argument_count; i++) {
        frame_put_text(call, TAG_ARGUMENT, arguments[i]);
    }
    for (char **variable = environ; variable && *variable; variable++) {
        request_put_variable(call, *variable);
    }
    put_directory_and_terminal(call);
}

size_t request_word_count(void) {
    size_t count = (size_t)argument_count;
    for (char **variable = environ; variable && *variable; variable++) {
        count += is_read_by_host(*variable);
    }
    return count;
}

void request_put_process_briefly(struct frame *call) {
    const char *script = request_likely_script();
    frame_put_text(call, TAG_ARGUMENT, argument_count > 0 ? arguments[0] : "");
    if (script) {
        frame_put_text(call, TAG_ARGUMENT, script);
    }
    for (char **variable = environ; variable && *variable; variable++) {
        if (starts_with(*variable, "SADVISE_REASON=")) {
            request_put_variable(call, *variable);
            break;
        }
    }
    request_put_variable(call, "SADVISE_ADVISED=");
    put_directory_and_terminal(call);
}

void request_put_file(struct frame *call, enum field_tag tag, const struct file *file) {
    size_t group = frame_open_group(call, tag);
    frame_put_text(call, TAG_PATH, file->path);
    if (file->size_only) {
        frame_put_number(call, TAG_BYTES, file->size_bytes);
        frame_put_number(call, TAG_MODIFIED, file->modified_s);
    }
    if (file->problem) {
        frame_put_text(call, TAG_PROBLEM, file->problem);
    } else if (file->text.data) {
        frame_put(call, TAG_TEXT, file->text.data, file->text.length);
    }
    frame_close_group(call, group);
}
