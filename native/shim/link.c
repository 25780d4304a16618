#include "shim/link.h"

#include "framing/channel.h"
#include "framing/rendezvous.h"
#include "shim/launch.h"
#include "shim/places.h"
#include "shim/report.h"

#include <errno.h>
#include <paths.h>
#include <poll.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

static bool uses_service(const struct link *link) {
    return link->site.service_socket[0];
}

void link_resume(struct link *link) {
    link->resumed_ms = now_ms();
    link->fd = -1;
}

void link_pause(struct link *link) {
    if (link->fd >= 0) {
        close(link->fd);
        link->fd = -1;
    }
    link->spent_ms += now_ms() - link->resumed_ms;
}

int64_t link_deadline_ms(const struct link *link) {
    return link->resumed_ms + (link->cold ? COLD_WAIT_MS : WARM_WAIT_MS) - link->spent_ms;
}

int64_t link_patience_ms(const struct link *link) {
    int64_t patience_ms = link_deadline_ms(link) - now_ms() - (link->cold ? COLD_MARGIN_MS : WARM_MARGIN_MS);
    return patience_ms > 0 ? patience_ms : 0;
}

bool link_fail(struct link *link, const char *format, ...) {
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    link->broken = true;
    report_trace(message);
    /* Compute nodes run no host, which is no news. A loop of submissions is reported once a minute. */
    if (!link->inside_job && !(link->marks[0] && mark_is_recent(link->marks, MARK_REPORTED, NULL))) {
        report_syslog(_PATH_LOG, message);
        if (link->marks[0]) {
            mark_set(link->marks, MARK_REPORTED);
        }
    }
    return false;
}

static bool fail_late(struct link *link) {
    if (link->marks[0]) {
        mark_set(link->marks, MARK_SLOW);
    }
    return link_fail(link, "the host at %s missed the deadline", link->socket_path);
}

bool link_locate(struct link *link) {
    if (!uses_service(link) && !link->site.personal_host) {
        report_trace("the site config names no service and forbids personal hosts");
        return false;
    }
    char runtime[PATH_MAX];
    bool has_runtime = place_runtime(runtime, !link->inside_job);
    if (uses_service(link)) {
        if (has_runtime) {
            place_service_marks(link->marks, runtime, link->site.service_socket);
        }
        return path_format(link->socket_path, "%s", link->site.service_socket);
    }
    if (!has_runtime) {
        return link->inside_job ? link_fail(link, "no host is running, and none is started inside a job")
                                : link_fail(link, "there is no private folder for a socket; set XDG_RUNTIME_DIR");
    }
    if (!place_install(link->install) ||
        !place_personal_socket(link->socket_path, runtime, link->install, link->site_config_path)) {
        return link_fail(link, "cannot find where sadvise is installed: %s", strerror(errno));
    }
    return path_format(link->marks, "%s", link->socket_path);
}

static bool is_service_account(const char *account, uid_t uid) {
    char number[16];
    snprintf(number, sizeof number, "%u", uid);
    if (strspn(account, "0123456789") == strlen(account)) {
        return strcmp(account, number) == 0;
    }
    struct passwd entry, *found = NULL;
    char buffer[4 * KIB];
    return getpwnam_r(account, &entry, buffer, sizeof buffer, &found) == 0 && found && found->pw_uid == uid;
}

static bool check_trust(struct link *link) {
    uid_t uid;
    if (!rendezvous_peer(link->fd, &uid)) {
        return link_fail(link, "cannot tell who runs the host at %s: %s", link->socket_path, strerror(errno));
    }
    return uid == geteuid() || uid == 0 || is_service_account(link->site.service_account, uid) ||
           link_fail(link, "the host at %s is run by uid %u, which is not the service_account", link->socket_path, uid);
}

static bool start_under_lock(struct link *link, int lock) {
    if (mark_is_recent(link->socket_path, MARK_STARTING, NULL)) {
        return link_fail(link, "a host failed to start within the last minute; see its log in the state folder");
    }
    int listener = rendezvous_listen(link->socket_path, 0600);
    if (listener < 0) {
        return link_fail(link, "cannot listen at %s: %s", link->socket_path, strerror(errno));
    }
    link->fd = rendezvous_connect(link->socket_path);
    bool started = launch_host(link->install, link->socket_path, link->site_config_path, listener, lock) ||
                   link_fail(link, "cannot start %s/bin/sadvised: %s", link->install, strerror(errno));
    close(listener);
    return started;
}

/* True also when another process holds the lock, and so is about to listen or about to exit. */
static bool try_start(struct link *link) {
    link->cold = true;
    int lock = rendezvous_lock(link->socket_path);
    if (lock < 0) {
        return errno == EWOULDBLOCK || link_fail(link, "cannot lock %s.lock: %s", link->socket_path, strerror(errno));
    }
    bool started = start_under_lock(link, lock);
    close(lock);
    return started;
}

/* A host that has started since the miss gets a new chance. */
static bool is_backing_off(const struct link *link) {
    return link->marks[0] && mark_is_recent(link->marks, MARK_SLOW, link->socket_path);
}

bool link_connect(struct link *link, bool may_start) {
    may_start = may_start && !uses_service(link) && !link->inside_job;
    for (;;) {
        link->fd = rendezvous_connect(link->socket_path);
        if (link->fd < 0 && errno != EAGAIN) {
            if (!may_start || (errno != ENOENT && errno != ECONNREFUSED)) {
                return link_fail(link, "no host answers at %s: %s", link->socket_path, strerror(errno));
            }
            if (!try_start(link)) {
                return false;
            }
        }
        if (is_backing_off(link)) {
            return link_fail(link, "the host at %s missed a deadline within the last minute", link->socket_path);
        }
        if (link->fd >= 0) {
            link->cold = link->cold || mark_is_recent(link->socket_path, MARK_STARTING, NULL);
            return check_trust(link);
        }
        if (now_ms() >= link_deadline_ms(link)) {
            return fail_late(link);
        }
        poll(NULL, 0, CONNECT_RETRY_MS);
    }
}

bool link_exchange(struct link *link, struct frame *call, struct frame *frame, struct reply *reply) {
    *frame = (struct frame){0};
    if (!frame_finish(call)) {
        return link_fail(link, "the request is larger than %d MiB", CALL_MAX_BYTES / MIB);
    }
    enum channel_status status = channel_send(link->fd, call, link_deadline_ms(link));
    /* A host that hangs up early has often said why. */
    if (status != CHANNEL_LATE) {
        status = channel_receive(link->fd, frame, SHIM_REPLY_MAX_BYTES, link_deadline_ms(link));
    }
    if (status == CHANNEL_LATE) {
        return fail_late(link);
    }
    if (status != CHANNEL_OK) {
        return link_fail(link, "the host at %s %s", link->socket_path, channel_problem(status));
    }
    if (!reply_decode((struct bytes){frame->data, frame->length}, reply)) {
        return link_fail(link, "the host at %s sent a malformed reply", link->socket_path);
    }
    if (reply->kind == KIND_REJECTION) {
        return link_fail(link, "the host at %s turned the call away: %.*s", link->socket_path, (int)reply->text.length,
                         reply->text.data ? (const char *)reply->text.data : "");
    }
    return true;
}
