#include "shim/launch.h"

#include "framing/host_socket.h"
#include "shim/descriptors.h"
#include "shim/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    VARIABLES_MAX = 64
};

static bool is_kept(const char *variable) {
    static const char *const KEPT[] = {"XDG_", "HOME=", "PATH=", "TZ=", "SLURM_CONF_SERVER=", "SADVISE_IDLE_SECONDS="};
    for (size_t i = 0; i < sizeof KEPT / sizeof *KEPT; i++) {
        if (strncmp(variable, KEPT[i], strlen(KEPT[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* Between fork and exec, so only calls that are safe in a signal handler. */
static _Noreturn void exec_host(char *const *arguments, char *const *variables, int listener, int lock) {
    /* Move both clear of their targets first: either may be sitting on one. */
    listener = fcntl(listener, F_DUPFD, INHERITED_LOCK_FD + 1);
    lock = fcntl(lock, F_DUPFD, INHERITED_LOCK_FD + 1);
    descriptors_close(0, INHERITED_LOCK_FD);
    bool ready = listener >= 0 && lock >= 0 && open("/dev/null", O_RDWR) == STDIN_FILENO &&
                 dup2(STDIN_FILENO, STDOUT_FILENO) >= 0 && dup2(STDIN_FILENO, STDERR_FILENO) >= 0 &&
                 dup2(listener, INHERITED_LISTENER_FD) >= 0 && dup2(lock, INHERITED_LOCK_FD) >= 0 && chdir("/") == 0;
    descriptors_close(INHERITED_LOCK_FD + 1, INT_MAX);
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    umask(077);
    if (ready) {
        execve(arguments[0], arguments, variables);
    }
    _exit(EXIT_FAILURE);
}

bool launch_host(const char *install, const char *socket_path, const char *site_config, int listener, int lock) {
    char program[PATH_MAX], absolute[PATH_MAX], slurm_conf[PATH_MAX];
    if (!path_format(program, "%s/bin/sadvised", install) || access(program, X_OK) != 0) {
        return false;
    }
    char *arguments[] = {program, "--personal", (char *)socket_path, "--config", (char *)site_config, NULL};
    char *variables[VARIABLES_MAX + 1] = {0};
    size_t count = 0;
    const char *given = getenv("SLURM_CONF");
    if (given && path_absolute(absolute, given) && path_format(slurm_conf, "SLURM_CONF=%s", absolute)) {
        variables[count++] = slurm_conf;
    }
    for (char **variable = environ; *variable && count < VARIABLES_MAX; variable++) {
        if (is_kept(*variable)) {
            variables[count++] = *variable;
        }
    }

    /* Twice, so that the host is nobody's child and can never gain a terminal. */
    pid_t child = fork();
    if (child == 0) {
        if (setsid() >= 0 && fork() == 0) {
            exec_host(arguments, variables, listener, lock);
        }
        _exit(EXIT_SUCCESS);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return child > 0;
}
