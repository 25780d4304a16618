#include "host/log.h"

#include "framing/host_socket.h"
#include "framing/limits.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* Empty while the log is the stderr that the host was given. */
static char log_path[PATH_MAX];

void log_line(const char *format, ...) {
    char message[PATH_MAX + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    char stamp[32] = "";
    time_t now = time(NULL);
    struct tm utc;
    if (log_path[0] && gmtime_r(&now, &utc)) {
        strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ ", &utc);
    }
    dprintf(STDERR_FILENO, "%ssadvised: %s\n", stamp, message);
}

static void reopen(void) {
    int fd = open(log_path, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd >= 0) {
        dup2(fd, STDOUT_FILENO);
        dup2(fd, STDERR_FILENO);
        close(fd);
    }
}

void log_to_state_directory(void) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    bool has_state = state && state[0] == '/';
    /* Login nodes share home directories, so each has a file of its own. */
    struct utsname node;
    if ((!has_state && !home) || uname(&node) != 0 ||
        !path_format(log_path, "%s%s/sadvise/host-%s.log", has_state ? state : home, has_state ? "" : "/.local/state",
                     node.nodename)) {
        return;
    }
    for (char *slash = strchr(log_path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(log_path, 0700);
        *slash = '/';
    }
    reopen();
    log_rotate();
}

void log_rotate(void) {
    struct stat written, named;
    char older[PATH_MAX];
    if (!log_path[0] || fstat(STDERR_FILENO, &written) != 0 || written.st_size <= LOG_MAX_BYTES ||
        !path_format(older, "%s.1", log_path)) {
        return;
    }
    /* The user's host for another cluster may have set the file aside already. */
    bool still_named = stat(log_path, &named) == 0 && named.st_ino == written.st_ino;
    if (still_named && rename(log_path, older) != 0 && ftruncate(STDERR_FILENO, 0) != 0) {
        return;
    }
    reopen();
}
