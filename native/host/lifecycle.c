#include "host/lifecycle.h"

#include "framing/channel.h"
#include "framing/host_socket.h"
#include "framing/limits.h"
#include "host/log.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    TICK_MS = 1000,
    STARTER_STACK_BYTES = 2 * MIB
};

static int stop_fd;

/* A handler, not a blocked signal and sigwait, because sacct would inherit the mask and could not be ended. */
static void request_stop(int number) {
    (void)number;
    int cause = errno;
    eventfd_write(stop_fd, 1);
    errno = cause;
}

static bool handle_signals(void) {
    stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct sigaction stop = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    /* The config reloads by itself, so a SIGHUP sent out of habit should do no harm. */
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return stop_fd >= 0 && sigaction(SIGTERM, &stop, NULL) == 0 && sigaction(SIGINT, &stop, NULL) == 0;
}

static void *starter_main(void *options) {
    if (!jvm_start(options)) {
        /* This lets waiting callers go at once. The marker file of a start stays, and keeps shims from retrying. */
        _exit(EXIT_FAILURE);
    }
    return NULL;
}

static bool start_jvm(const struct jvm_options *options) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STARTER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    errno = pthread_create(&thread, &attributes, starter_main, (void *)options);
    pthread_attr_destroy(&attributes);
    return errno == 0;
}

/* Logging out removes XDG_RUNTIME_DIR, and /tmp is cleaned. A host that nobody can reach must exit. */
static bool still_bound(const char *socket_path, const struct statx *bound) {
    struct statx now;
    return path_status(socket_path, 0, &now) && now.stx_ino == bound->stx_ino;
}

/* False if the socket was lost. */
static bool watch(const struct server_options *server, const struct statx *bound, long idle_s) {
    const char *socket_path = server->socket_path;
    int64_t started_ms = 0;
    while (!channel_await(stop_fd, POLLIN, now_ms() + TICK_MS)) {
        if (!still_bound(socket_path, bound)) {
            log_line("stopping, because %s was removed", socket_path);
            return false;
        }
        /* Answers count, not calls, so that a host whose advisor is stuck ends too. */
        if (idle_s > 0 && (now_ms() - server_last_answer_ms()) / 1000 >= idle_s) {
            break;
        }
        if (started_ms == 0 && jvm_await_start(0)) {
            started_ms = now_ms();
            server_end_back_off();
        } else if (server->service && started_ms != 0 && now_ms() - started_ms >= COLD_WAIT_MS) {
            /* A personal host stays cold until its first verdict, which has most of Java still to load. */
            server_declare_warm();
        }
        log_rotate();
    }
    return true;
}

int lifecycle_run(const struct server_options *server, const struct jvm_options *jvm, long idle_s) {
    struct statx bound;
    if (!path_status(server->socket_path, 0, &bound) || !handle_signals() || !start_jvm(jvm) || !server_start(server)) {
        log_line("cannot serve at %s: %s", server->socket_path, strerror(errno));
        return EXIT_FAILURE;
    }
    bool reachable = watch(server, &bound, idle_s);
    /* If closing hangs, SIGALRM ends the process and frees the lock. */
    alarm(CLOSE_WAIT_S);
    if (reachable) {
        unlink(server->socket_path);
        marker_clear(server->socket_path, MARKER_STARTING);
    }
    server_drain();
    jvm_close();
    return reachable ? EXIT_SUCCESS : EXIT_FAILURE;
}
