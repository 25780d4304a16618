/* One command's connection to its host: which host, whether to trust or start it, and how long it may still be waited
 * for. */
#pragma once

#include "framing/frame.h"
#include "shim/reply.h"
#include "site/site_config.h"

struct client {
    struct site_config site;
    char site_config_path[PATH_MAX];
    bool inside_job;

    char install[PATH_MAX];
    char socket_path[PATH_MAX];
    /* The path prefix of this user's marker files about the host. Empty when there is nowhere to keep them. */
    char marker_prefix[PATH_MAX];
    int fd;
    /* After one fault, the command's other components do not try again. */
    bool broken;
    /* The host has lately been too slow, so it is sent the submission, for the inbox, and not waited for. */
    bool backing_off;
    /* It has answered since, whatever the marker file says. */
    bool service_is_back;

    /* One timeout covers all components and rounds. It runs only between client_resume and client_pause. */
    bool cold;
    int64_t extra_wait_ms;
    int64_t spent_ms;
    int64_t resumed_ms;
};

void client_resume(struct client *client);
/* Also hangs up. */
void client_pause(struct client *client);
int64_t client_deadline_ms(const struct client *client);
/* How long the host may take over the next round. */
int64_t client_timeout_ms(const struct client *client);

/* Chooses the host, once the site config is known. False when there is none to use. */
bool client_locate(struct client *client);
bool client_connect(struct client *client, bool may_start);
/* One call and its reply, which points into the frame. The caller frees the frame, whatever the result. */
bool client_exchange(struct client *client, struct frame *call, struct frame *frame, struct reply *reply);
/* Gives up on the host for this command, and records why. Always false. */
__attribute__((format(printf, 2, 3))) bool client_fail(struct client *client, const char *format, ...);
