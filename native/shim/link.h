/* One command's link to its host: which host, whether to trust or start it, and how long it may still be waited for. */
#pragma once

#include "framing/frame.h"
#include "shim/reply.h"
#include "site/site_config.h"

struct link {
    struct site_config site;
    char site_config_path[PATH_MAX];
    bool inside_job;

    char install[PATH_MAX];
    char socket_path[PATH_MAX];
    /* The stem of this user's marks about the host. Empty when there is nowhere to keep them. */
    char marks[PATH_MAX];
    int fd;
    /* After one fault, the command's other components do not try again. */
    bool broken;

    /* One allowance covers all components and rounds. It runs only between link_resume and link_pause. */
    bool cold;
    int64_t spent_ms;
    int64_t resumed_ms;
};

void link_resume(struct link *link);
/* Also hangs up. */
void link_pause(struct link *link);
int64_t link_deadline_ms(const struct link *link);
/* How long the host may take over the next round. */
int64_t link_patience_ms(const struct link *link);

/* Chooses the host, once the site config is known. False when there is none to use. */
bool link_locate(struct link *link);
bool link_connect(struct link *link, bool may_start);
/* One call and its reply, which points into the frame. The caller frees the frame, whatever the result. */
bool link_exchange(struct link *link, struct frame *call, struct frame *frame, struct reply *reply);
/* Gives up on the host for this command, and records why. Always false. */
__attribute__((format(printf, 2, 3))) bool link_fail(struct link *link, const char *format, ...);
