/* Decodes a host's reply. The result points into the frame. */
#pragma once

#include "framing/frame.h"
#include "framing/limits.h"

struct setting {
    char name[32];
    char value[256];
};

struct reply {
    enum frame_kind kind;

    /* A need. Paths past the limits are left out. */
    struct bytes reads[NEED_MAX_READS];
    size_t read_count;
    struct bytes sizes[NEED_MAX_SIZES];
    size_t size_count;

    /* A verdict. The text is also a rejection's reason. */
    enum action action;
    enum reason reason;
    struct bytes text;
    struct setting settings[SETTINGS_MAX];
    size_t setting_count;
    char ticket[TICKET_MAX_BYTES + 1];
};

/* False for anything that is not a whole, well-formed reply. Unknown fields are skipped. */
bool reply_decode(struct bytes frame, struct reply *reply);
