#include "shim/reply.h"

#include <string.h>

static bool add_setting(struct reply *reply, struct bytes group) {
    if (reply->setting_count == SETTINGS_MAX) {
        return false;
    }
    struct setting *setting = &reply->settings[reply->setting_count++];
    struct field field;
    while (field_next(&group, &field)) {
        if ((field.tag == TAG_NAME && !bytes_to_text(field.value, setting->name, sizeof setting->name)) ||
            (field.tag == TAG_VALUE && !bytes_to_text(field.value, setting->value, sizeof setting->value))) {
            return false;
        }
    }
    return group.length == 0;
}

static bool add_path(struct bytes *paths, size_t *count, size_t limit, struct bytes path) {
    if (*count < limit) {
        paths[(*count)++] = path;
    }
    return !memchr(path.data, '\0', path.length);
}

static bool set_action(struct reply *reply, const struct field *field) {
    int64_t action;
    if (!field_number(field, &action) || action < ACTION_PROCEED || action > ACTION_REFUSE) {
        return false;
    }
    reply->action = (enum action)action;
    return true;
}

static bool set_reason(struct reply *reply, const struct field *field) {
    int64_t reason;
    if (!field_number(field, &reason) || reason < REASON_NONE || reason > REASON_ACCEPTED) {
        return false;
    }
    reply->reason = (enum reason)reason;
    return true;
}

static bool add_field(struct reply *reply, const struct field *field) {
    switch (field->tag) {
    case TAG_READ:
        return add_path(reply->reads, &reply->read_count, NEED_MAX_READS, field->value);
    case TAG_SIZE:
        return add_path(reply->sizes, &reply->size_count, NEED_MAX_SIZES, field->value);
    case TAG_ACTION:
        return set_action(reply, field);
    case TAG_REASON:
        return set_reason(reply, field);
    case TAG_TEXT:
        reply->text = field->value;
        return true;
    case TAG_OPTION:
        return add_setting(reply, field->value);
    case TAG_TICKET:
        return bytes_to_text(field->value, reply->ticket, sizeof reply->ticket);
    default:
        return true;
    }
}

bool reply_decode(struct bytes frame, struct reply *reply) {
    memset(reply, 0, sizeof *reply);
    if (frame.length < FRAME_HEADER_BYTES || frame_check_header(frame.data, SHIM_REPLY_MAX_BYTES) != HEADER_OK ||
        frame_length(frame.data) != frame.length) {
        return false;
    }
    uint8_t kind = frame_kind(frame.data);
    if (kind != KIND_NEED && kind != KIND_VERDICT && kind != KIND_ANSWER && kind != KIND_REJECTION) {
        return false;
    }
    reply->kind = (enum frame_kind)kind;
    struct bytes rest = {frame.data + FRAME_HEADER_BYTES, frame.length - FRAME_HEADER_BYTES};
    struct field field;
    while (field_next(&rest, &field)) {
        if (!add_field(reply, &field)) {
            return false;
        }
    }
    return rest.length == 0;
}
