#include "host/server.h"

#include "framing/channel.h"
#include "framing/host_socket.h"
#include "framing/limits.h"
#include "host/jvm.h"
#include "host/log.h"
#include "host/quota.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    WORKER_STACK_BYTES = 1 * MIB,
    SPARE_WORKERS = 2,
    RETRY_MS = 5,
    REJECTION_LOG_INTERVAL_MS = 10000
};

static struct server_options server;
static atomic_int workers;
static atomic_int accepting_workers;
static atomic_bool warm;
static atomic_bool draining;
static _Atomic int64_t last_answer_ms;
static _Atomic int64_t next_rejection_log_ms;
static _Atomic int64_t next_recovery_ms;

/* True for one caller in each interval. */
static bool is_due(_Atomic int64_t *next_ms, int64_t interval_ms) {
    int64_t due_ms = atomic_load(next_ms);
    return now_ms() >= due_ms && atomic_compare_exchange_strong(next_ms, &due_ms, now_ms() + interval_ms);
}

/* Tells the caller why, if that takes no waiting. Always false. */
static bool reject(int fd, uid_t uid, const char *reason) {
    struct frame rejection;
    frame_begin(&rejection, KIND_REJECTION);
    frame_put_text(&rejection, TAG_TEXT, reason);
    if (frame_finish(&rejection)) {
        channel_send(fd, &rejection, 0);
    }
    frame_free(&rejection);
    /* A flood must not become a flood of log lines. */
    if (is_due(&next_rejection_log_ms, REJECTION_LOG_INTERVAL_MS)) {
        log_line("rejected a call from uid %u: %s", uid, reason);
    }
    return false;
}

void server_end_back_off(void) {
    /* Shims disregard a missed deadline that is older than the socket. */
    utimensat(AT_FDCWD, server.socket_path, NULL, 0);
}

void server_declare_warm(void) {
    if (!atomic_exchange(&warm, true)) {
        marker_clear(server.socket_path, MARKER_STARTING);
        server_end_back_off();
    }
}

/* One slow answer is no hang. Once a minute at most, so that a host that is always slow is seldom waited for. */
static void recover_from_timeout(void) {
    if (is_due(&next_recovery_ms, BACK_OFF_S * 1000)) {
        server_end_back_off();
    }
}

static bool has_hung_up(int fd) {
    struct pollfd state = {.fd = fd};
    return poll(&state, 1, 0) > 0 && (state.revents & POLLHUP);
}

/* The advisor has recorded the job as advised, and must hear that nothing was shown or changed. */
static void report_undelivered(uid_t uid, const struct frame *verdict) {
    struct bytes rest = {verdict->data + FRAME_HEADER_BYTES, verdict->length - FRAME_HEADER_BYTES};
    for (struct field field; field_next(&rest, &field);) {
        if (field.tag == TAG_TICKET && field.value.length > 0) {
            struct frame outcome, reply = {0};
            frame_begin(&outcome, KIND_OUTCOME);
            frame_put(&outcome, TAG_TICKET, field.value.data, field.value.length);
            frame_put_number(&outcome, TAG_CHOICE, CHOICE_UNDELIVERED);
            if (frame_finish(&outcome)) {
                jvm_answer(uid, &outcome, 0, &reply);
            }
            frame_free(&reply);
            frame_free(&outcome);
        }
    }
}

/* Sets settled once the advisor has given its verdict. */
static bool answer_call(int fd, uid_t uid, struct user_quota *quota, const struct frame *call, bool *settled) {
    int64_t received_ms = now_ms();
    bool was_warm = atomic_load(&warm);
    /* It outlasts any shim's wait, so that the shim backs off from a start that hangs. */
    int64_t start_by_ms = received_ms + FRAME_WAIT_MS + EXTRA_WAIT_MAX_MS;
    if (!jvm_await_start(start_by_ms) || !quota_acquire_slot(quota, received_ms + FRAME_WAIT_MS)) {
        return reject(fd, uid, "the advisor is busy");
    }
    /* A shim that has given up shows nothing, and the advisor must not count a warning as shown. */
    bool unwanted = frame_kind(call->data) == KIND_SUBMIT && has_hung_up(fd);
    struct frame reply = {0};
    bool answered = !unwanted && jvm_answer(uid, call, now_ms() - received_ms, &reply);
    quota_release_slot(quota);
    if (answered) {
        atomic_store(&last_answer_ms, now_ms());
        if (frame_kind(reply.data) == KIND_VERDICT) {
            server_declare_warm();
        }
        answered = channel_send(fd, &reply, now_ms() + FRAME_WAIT_MS) == CHANNEL_OK;
        *settled = frame_kind(reply.data) != KIND_NEED;
        if (!answered) {
            report_undelivered(uid, &reply);
        }
    }
    if (!answered && was_warm && has_hung_up(fd)) {
        recover_from_timeout();
    }
    frame_free(&reply);
    return answered;
}

/* The job went in with no verdict. A call with no time left has the advisor put its advice in the inbox. */
static void pass_on_abandoned(uid_t uid, struct user_quota *quota, const struct frame *call) {
    int64_t deadline_ms = now_ms() + LATE_WAIT_MS;
    if (jvm_await_start(deadline_ms) && quota_acquire_slot(quota, deadline_ms)) {
        struct frame reply;
        jvm_answer(uid, call, INT32_MAX, &reply);
        quota_release_slot(quota);
        frame_free(&reply);
    }
}

/*
 * False when the connection is finished with. Its admission has paid for its first call. A submission that is not
 * settled is kept in unsettled, in place of its earlier round.
 */
static bool serve_call(int fd, uid_t uid, struct user_quota *quota, bool first, struct frame *unsettled) {
    struct frame call;
    enum channel_status status = channel_receive(fd, &call, CALL_MAX_BYTES, now_ms() + FRAME_WAIT_MS);
    bool served = false;
    if (status == CHANNEL_OK) {
        bool settled = frame_kind(call.data) != KIND_SUBMIT;
        served = first || quota_count_call(quota, now_ms()) ? answer_call(fd, uid, quota, &call, &settled)
                                                            : reject(fd, uid, "you are calling too often");
        frame_free(unsettled);
        *unsettled = (struct frame){0};
        if (!settled) {
            *unsettled = call;
            call = (struct frame){0};
        }
    } else if (status != CHANNEL_CLOSED) {
        char reason[PATH_MAX];
        path_format(reason, "the caller %s", channel_problem(status));
        reject(fd, uid, reason);
    }
    frame_free(&call);
    return served;
}

static bool add_worker(void);

static void serve_connection(int fd) {
    uid_t uid;
    if (!host_socket_peer(fd, &uid)) {
        return;
    }
    const char *reason = "this is another user's personal host";
    struct user_quota *quota = server.service || uid == geteuid() ? quota_admit(uid, now_ms(), &reason) : NULL;
    if (!quota) {
        reject(fd, uid, reason);
        return;
    }
    /* This thread may now be held for seconds, so another must be left to accept. The quota bounds their number. */
    if (atomic_fetch_sub(&accepting_workers, 1) == 1) {
        add_worker();
    }
    struct frame unsettled = {0};
    for (int calls = 0; calls < CALLS_PER_CONNECTION && serve_call(fd, uid, quota, calls == 0, &unsettled); calls++) {
    }
    if (unsettled.data) {
        shutdown(fd, SHUT_RDWR);
        pass_on_abandoned(uid, quota, &unsettled);
    }
    frame_free(&unsettled);
    atomic_fetch_add(&accepting_workers, 1);
    quota_leave(quota);
}

static bool retire_if_spare(void) {
    int accepting = atomic_load(&accepting_workers);
    return accepting > SPARE_WORKERS && atomic_compare_exchange_strong(&accepting_workers, &accepting, accepting - 1);
}

static void *worker_main(void *unused) {
    for (;;) {
        int fd = accept4(server.listener, NULL, NULL, SOCK_CLOEXEC);
        if (fd >= 0) {
            serve_connection(fd);
            close(fd);
        } else if (atomic_load(&draining) || (errno == EAGAIN && retire_if_spare())) {
            break;
        } else if (errno != EAGAIN && errno != EINTR) {
            /* Out of descriptors or memory, which will pass. */
            poll(NULL, 0, RETRY_MS);
        }
    }
    jvm_release_thread();
    atomic_fetch_sub(&workers, 1);
    return unused;
}

static bool add_worker(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    atomic_fetch_add(&workers, 1);
    atomic_fetch_add(&accepting_workers, 1);
    pthread_t thread;
    bool added = pthread_create(&thread, &attributes, worker_main, NULL) == 0;
    if (!added) {
        atomic_fetch_sub(&accepting_workers, 1);
        atomic_fetch_sub(&workers, 1);
    }
    pthread_attr_destroy(&attributes);
    return added;
}

bool server_start(const struct server_options *options) {
    server = *options;
    atomic_store(&last_answer_ms, now_ms());
    /* accept honours this, which is how the workers left from a burst come to retire. */
    struct timeval idle = {.tv_sec = WORKER_IDLE_S};
    return setsockopt(server.listener, SOL_SOCKET, SO_RCVTIMEO, &idle, sizeof idle) == 0 && add_worker();
}

int64_t server_last_answer_ms(void) {
    return atomic_load(&last_answer_ms);
}

void server_drain(void) {
    atomic_store(&draining, true);
    /* On Linux, accept still hands out the queued connections, and fails only after them. */
    shutdown(server.listener, SHUT_RD);
    int64_t deadline_ms = now_ms() + DRAIN_WAIT_MS;
    while (atomic_load(&workers) > 0 && now_ms() < deadline_ms) {
        poll(NULL, 0, RETRY_MS);
    }
}
