#include "shim/client.h"

#include "framing/channel.h"
#include "framing/host_socket.h"
#include "shim/launch.h"
#include "shim/paths.h"
#include "shim/report.h"

#include <errno.h>
#include <paths.h>
#include <poll.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>

static bool uses_service(const struct client *client) {
    return client->site.service_socket[0];
}

void client_resume(struct client *client) {
    client->resumed_ms = now_ms();
    client->fd = -1;
}

void client_pause(struct client *client) {
    if (client->fd >= 0) {
        close(client->fd);
        client->fd = -1;
    }
    client->spent_ms += now_ms() - client->resumed_ms;
}

int64_t client_deadline_ms(const struct client *client) {
    return client->resumed_ms + (client->cold ? COLD_WAIT_MS : WARM_WAIT_MS) + client->extra_wait_ms - client->spent_ms;
}

int64_t client_timeout_ms(const struct client *client) {
    int64_t margin_ms = (client->cold ? COLD_MARGIN_MS : WARM_MARGIN_MS) + client->extra_wait_ms / 10;
    int64_t timeout_ms = client_deadline_ms(client) - now_ms() - margin_ms;
    return timeout_ms > 0 && !client->backing_off ? timeout_ms : 0;
}

bool client_fail(struct client *client, const char *format, ...) {
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    client->broken = true;
    report_trace(message);
    /* Compute nodes run no host, so that is not reported. A loop of submissions is reported once a minute. */
    if (!client->inside_job &&
        !(client->marker_prefix[0] && marker_is_recent(client->marker_prefix, MARKER_REPORTED, NULL))) {
        report_syslog(_PATH_LOG, message);
        if (client->marker_prefix[0]) {
            marker_set(client->marker_prefix, MARKER_REPORTED);
        }
    }
    return false;
}

static bool fail_timeout(struct client *client) {
    if (client->marker_prefix[0]) {
        marker_set(client->marker_prefix, MARKER_SLOW);
    }
    return client_fail(client, "the host at %s missed the deadline", client->socket_path);
}

bool client_locate(struct client *client) {
    if (!uses_service(client) && !client->site.personal_host) {
        report_trace("the site config names no service and forbids personal hosts");
        return false;
    }
    char runtime[PATH_MAX];
    bool has_runtime = path_of_runtime(runtime, !client->inside_job);
    if (uses_service(client)) {
        if (has_runtime) {
            path_of_service_markers(client->marker_prefix, runtime, client->site.service_socket);
        }
        return path_format(client->socket_path, "%s", client->site.service_socket);
    }
    if (!has_runtime) {
        return client->inside_job
                   ? client_fail(client, "no host is running, and none is started inside a job")
                   : client_fail(client, "there is no private directory for a socket; set XDG_RUNTIME_DIR");
    }
    if (!path_of_install(client->install) ||
        !path_of_personal_socket(client->socket_path, runtime, client->install, client->site_config_path)) {
        return client_fail(client, "cannot find where sadvise is installed: %s", strerror(errno));
    }
    return path_format(client->marker_prefix, "%s", client->socket_path);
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

static bool check_trust(struct client *client) {
    uid_t uid;
    if (!host_socket_peer(client->fd, &uid)) {
        return client_fail(client, "cannot tell who runs the host at %s: %s", client->socket_path, strerror(errno));
    }
    return uid == geteuid() || uid == 0 || is_service_account(client->site.service_account, uid) ||
           client_fail(client, "the host at %s is run by uid %u, which is not the service_account", client->socket_path,
                       uid);
}

static bool start_under_lock(struct client *client, int lock) {
    if (marker_is_recent(client->socket_path, MARKER_STARTING, NULL)) {
        return client_fail(client, "a host failed to start within the last minute; see its log in the state directory");
    }
    int listener = host_socket_listen(client->socket_path, 0600);
    if (listener < 0) {
        return client_fail(client, "cannot listen at %s: %s", client->socket_path, strerror(errno));
    }
    client->fd = host_socket_connect(client->socket_path);
    bool started = launch_host(client->install, client->socket_path, client->site_config_path, listener, lock) ||
                   client_fail(client, "cannot start %s/bin/sadvised: %s", client->install, strerror(errno));
    close(listener);
    return started;
}

/* True also when another process holds the lock, and so is about to listen or about to exit. */
static bool try_start(struct client *client) {
    client->cold = true;
    int lock = host_socket_lock(client->socket_path);
    if (lock < 0) {
        return errno == EWOULDBLOCK ||
               client_fail(client, "cannot lock %s.lock: %s", client->socket_path, strerror(errno));
    }
    bool started = start_under_lock(client, lock);
    close(lock);
    return started;
}

/* A host that has started since the miss gets a new chance. */
static bool is_backing_off(const struct client *client) {
    return client->marker_prefix[0] && marker_is_recent(client->marker_prefix, MARKER_SLOW, client->socket_path);
}

/* An outcome with no ticket changes nothing, and is answered only by a service that is at work again. */
static bool service_answers(const struct client *client) {
    int fd = host_socket_connect(client->socket_path);
    if (fd < 0) {
        return false;
    }
    struct frame call, reply = {0};
    frame_begin(&call, KIND_OUTCOME);
    frame_put_text(&call, TAG_TICKET, "");
    frame_put_number(&call, TAG_CHOICE, CHOICE_NONE);
    frame_put_text(&call, TAG_JOB_ID, "");
    int64_t deadline_ms = now_ms() + PROBE_WAIT_MS;
    deadline_ms = deadline_ms < client_deadline_ms(client) ? deadline_ms : client_deadline_ms(client);
    bool answers = frame_finish(&call) && channel_send(fd, &call, deadline_ms) == CHANNEL_OK &&
                   channel_receive(fd, &reply, SHIM_REPLY_MAX_BYTES, deadline_ms) == CHANNEL_OK;
    frame_free(&reply);
    frame_free(&call);
    close(fd);
    return answers;
}

static bool fail_backing_off(struct client *client) {
    return client_fail(client, "the host at %s missed a deadline within the last minute", client->socket_path);
}

bool client_connect(struct client *client, bool may_start) {
    may_start = may_start && !uses_service(client) && !client->inside_job;
    /* The site's limits depend on the service, and the marker is the user's own file. */
    if (uses_service(client) && is_backing_off(client) && service_answers(client)) {
        marker_clear(client->marker_prefix, MARKER_SLOW);
        client->service_is_back = true;
    }
    for (;;) {
        client->fd = host_socket_connect(client->socket_path);
        if (client->fd < 0 && errno != EAGAIN) {
            if (!may_start || (errno != ENOENT && errno != ECONNREFUSED)) {
                return client_fail(client, "no host answers at %s: %s", client->socket_path, strerror(errno));
            }
            if (!try_start(client)) {
                return false;
            }
        }
        client->backing_off = !client->service_is_back && is_backing_off(client);
        if (client->backing_off && client->fd < 0) {
            return fail_backing_off(client);
        }
        if (client->fd >= 0) {
            client->cold = client->cold || marker_is_recent(client->socket_path, MARKER_STARTING, NULL);
            return check_trust(client);
        }
        if (now_ms() >= client_deadline_ms(client)) {
            return fail_timeout(client);
        }
        poll(NULL, 0, CONNECT_RETRY_MS);
    }
}

/* At the deadline the host's send is made to fail, so a reply is either read here or known there to be undelivered. */
static enum channel_status receive_or_refuse(const struct client *client, struct frame *frame) {
    bool late = !channel_await(client->fd, POLLIN, client_deadline_ms(client));
    if (late) {
        shutdown(client->fd, SHUT_RD);
    }
    enum channel_status status = channel_receive(client->fd, frame, SHIM_REPLY_MAX_BYTES, client_deadline_ms(client));
    return late && status == CHANNEL_CLOSED ? CHANNEL_TIMEOUT : status;
}

bool client_exchange(struct client *client, struct frame *call, struct frame *frame, struct reply *reply) {
    *frame = (struct frame){0};
    if (!frame_finish(call)) {
        return client_fail(client, "the request is larger than %d MiB", CALL_MAX_BYTES / MIB);
    }
    if (client->backing_off) {
        channel_send(client->fd, call, 0);
        return fail_backing_off(client);
    }
    enum channel_status status = channel_send(client->fd, call, client_deadline_ms(client));
    /* A host that hangs up early has often said why. */
    if (status != CHANNEL_TIMEOUT) {
        status = receive_or_refuse(client, frame);
    }
    if (status == CHANNEL_TIMEOUT) {
        return fail_timeout(client);
    }
    if (status != CHANNEL_OK) {
        return client_fail(client, "the host at %s %s", client->socket_path, channel_problem(status));
    }
    if (!reply_decode((struct bytes){frame->data, frame->length}, reply)) {
        return client_fail(client, "the host at %s sent a malformed reply", client->socket_path);
    }
    if (reply->kind == KIND_REJECTION) {
        return client_fail(client, "the host at %s rejected the call: %.*s", client->socket_path,
                           (int)reply->text.length, reply->text.data ? (const char *)reply->text.data : "");
    }
    return true;
}
