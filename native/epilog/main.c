/*
 * sadvise-epilog, for slurm.conf's EpilogSlurmctld: tells the service on this host that a job has ended. Until it exits
 * the job is still completing, so the memory guard can requeue it before its dependents are lost. It always exits 0.
 */
#include "framing/channel.h"
#include "framing/host_socket.h"
#include "framing/limits.h"
#include "site/site_config.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* A job that succeeded is reported only to show that the epilog is in place. */
    SUCCEEDED_WAIT_MS = 100,
    FAILED_WAIT_MS = 1000,
    ASK_AGAIN_MS = 300,
    TOTAL_WAIT_S = 10,
    QUERY_MAX_BYTES = 1024
};

/* slurmctld discards this. It is for an admin who runs the program by hand. */
static bool fail(const char *what, const char *cause) {
    fprintf(stderr, "sadvise-epilog: %s: %s\n", what, cause);
    return false;
}

static void give_up(int number) {
    (void)number;
    _exit(EXIT_SUCCESS);
}

static bool read_site_config(const char *path, struct site_config *site) {
    static char text[FILE_MAX_BYTES];
    FILE *file = fopen(path, "re");
    if (!file) {
        return fail(path, strerror(errno));
    }
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    if (!site_config_parse(text, length, site)) {
        return fail(path, site->problem);
    }
    return site->service_socket[0] || fail(path, "it names no service_socket");
}

/* Whether the service is still at work on the job. */
static bool is_asked_to_wait(struct bytes fields) {
    static char answer[QUERY_MAX_BYTES];
    struct field field;
    while (field_next(&fields, &field)) {
        if (field.tag == TAG_TEXT && bytes_to_text(field.value, answer, sizeof answer)) {
            return strcmp(answer, "{\"answer\":true}") == 0 ||
                   (strcmp(answer, "{\"answer\":false}") != 0 && fail("the service said", answer));
        }
    }
    return false;
}

/* True if it should be asked again. */
static bool ask(const char *socket_path, const char *query, int64_t deadline_ms) {
    int fd = host_socket_connect(socket_path);
    if (fd < 0) {
        return fail(socket_path, strerror(errno));
    }
    struct frame call = {0};
    struct frame reply = {0};
    frame_begin(&call, KIND_QUERY);
    frame_put_text(&call, TAG_TEXT, query);
    enum channel_status status = frame_finish(&call) ? channel_send(fd, &call, deadline_ms) : CHANNEL_TOO_LARGE;
    if (status == CHANNEL_OK) {
        status = channel_receive(fd, &reply, SHIM_REPLY_MAX_BYTES, deadline_ms);
    }
    bool again =
        status == CHANNEL_OK
            ? is_asked_to_wait((struct bytes){reply.data + FRAME_HEADER_BYTES, reply.length - FRAME_HEADER_BYTES})
            : fail("the service", channel_problem(status));
    frame_free(&call);
    frame_free(&reply);
    close(fd);
    return again;
}

static bool format_query(char *query, bool failed) {
    const char *job = getenv("SLURM_JOB_ID");
    const char *user = getenv("SLURM_JOB_USER");
    if (!job || !user || strpbrk(job, "\"\\") || strpbrk(user, "\"\\")) {
        return fail("SLURM_JOB_ID and SLURM_JOB_USER", "they must be set, with no quote or backslash");
    }
    int length = snprintf(query, QUERY_MAX_BYTES,
                          "{\"ask\":\"JobEnded\",\"with\":{\"user\":\"%s\",\"job\":\"%s\",\"failed\":%s}}", user, job,
                          failed ? "true" : "false");
    return length < QUERY_MAX_BYTES || fail("SLURM_JOB_ID and SLURM_JOB_USER", "too long");
}

int main(int count, char **arguments) {
    signal(SIGALRM, give_up);
    alarm(TOTAL_WAIT_S);
    bool has_config = count == 3 && strcmp(arguments[1], "--config") == 0;
    if (count > 1 && !has_config) {
        fail("usage", "sadvise-epilog [--config SITE_TOML]");
        return EXIT_SUCCESS;
    }
    const char *status = getenv("SLURM_JOB_EXIT_CODE");
    bool failed = status && strcmp(status, "0") != 0;
    static struct site_config site;
    char query[QUERY_MAX_BYTES];
    if (read_site_config(has_config ? arguments[2] : SITE_CONFIG_DEFAULT, &site) && format_query(query, failed)) {
        while (ask(site.service_socket, query, now_ms() + (failed ? FAILED_WAIT_MS : SUCCEEDED_WAIT_MS))) {
            poll(NULL, 0, ASK_AGAIN_MS);
        }
    }
    return EXIT_SUCCESS;
}
