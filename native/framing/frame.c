#include "framing/frame.h"

#include "framing/limits.h"

#include <stdlib.h>
#include <string.h>

enum {
    VERSION_AT = 2,
    KIND_AT = 3,
    LENGTH_AT = 4,
    LENGTH_BYTES = 4,
    NUMBER_BYTES = 8
};

static void store(uint8_t *at, uint64_t value, size_t width) {
    for (size_t i = width; i > 0; i--, value >>= 8) {
        at[i - 1] = (uint8_t)value;
    }
}

static uint64_t load(const uint8_t *at, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 8 | at[i];
    }
    return value;
}

static void append(struct frame *frame, const void *data, size_t length) {
    if (frame->failed || length > CALL_MAX_BYTES - frame->length) {
        frame->failed = true;
        return;
    }
    if (length == 0) {
        return;
    }
    if (frame->length + length > frame->capacity) {
        size_t capacity = 2 * (frame->length + length) + 2 * KIB;
        uint8_t *grown = realloc(frame->data, capacity);
        if (!grown) {
            frame->failed = true;
            return;
        }
        frame->data = grown;
        frame->capacity = capacity;
    }
    memcpy(frame->data + frame->length, data, length);
    frame->length += length;
}

void frame_begin(struct frame *frame, enum frame_kind kind) {
    const uint8_t header[FRAME_HEADER_BYTES] = {'S', 'V', WIRE_VERSION, (uint8_t)kind};
    *frame = (struct frame){0};
    append(frame, header, sizeof header);
}

size_t frame_open_group(struct frame *frame, enum field_tag tag) {
    const uint8_t header[FIELD_HEADER_BYTES] = {(uint8_t)tag};
    append(frame, header, sizeof header);
    return frame->length;
}

void frame_close_group(struct frame *frame, size_t group) {
    if (!frame->failed) {
        store(frame->data + group - LENGTH_BYTES, frame->length - group, LENGTH_BYTES);
    }
}

void frame_put(struct frame *frame, enum field_tag tag, const void *data, size_t length) {
    size_t group = frame_open_group(frame, tag);
    append(frame, data, length);
    frame_close_group(frame, group);
}

void frame_put_text(struct frame *frame, enum field_tag tag, const char *text) {
    frame_put(frame, tag, text, strlen(text));
}

void frame_put_number(struct frame *frame, enum field_tag tag, int64_t number) {
    uint8_t value[NUMBER_BYTES];
    store(value, (uint64_t)number, sizeof value);
    frame_put(frame, tag, value, sizeof value);
}

bool frame_finish(struct frame *frame) {
    frame_close_group(frame, FRAME_HEADER_BYTES);
    return !frame->failed;
}

void frame_free(struct frame *frame) {
    free(frame->data);
    *frame = (struct frame){0};
}

enum header_status frame_check_header(const uint8_t *header, size_t limit_bytes) {
    if (header[0] != 'S' || header[1] != 'V') {
        return HEADER_NOT_A_FRAME;
    }
    if (header[VERSION_AT] != WIRE_VERSION) {
        return HEADER_OTHER_VERSION;
    }
    return load(header + LENGTH_AT, LENGTH_BYTES) + FRAME_HEADER_BYTES > limit_bytes ? HEADER_TOO_LARGE : HEADER_OK;
}

size_t frame_length(const uint8_t *header) {
    return FRAME_HEADER_BYTES + (size_t)load(header + LENGTH_AT, LENGTH_BYTES);
}

uint8_t frame_kind(const uint8_t *header) {
    return header[KIND_AT];
}

bool field_next(struct bytes *rest, struct field *field) {
    if (rest->length < FIELD_HEADER_BYTES) {
        return false;
    }
    size_t length = (size_t)load(rest->data + 1, LENGTH_BYTES);
    if (length > rest->length - FIELD_HEADER_BYTES) {
        return false;
    }
    *field = (struct field){rest->data[0], {rest->data + FIELD_HEADER_BYTES, length}};
    rest->data += FIELD_HEADER_BYTES + length;
    rest->length -= FIELD_HEADER_BYTES + length;
    return true;
}

bool field_number(const struct field *field, int64_t *number) {
    if (field->value.length != NUMBER_BYTES) {
        return false;
    }
    *number = (int64_t)load(field->value.data, NUMBER_BYTES);
    return true;
}

bool bytes_to_text(struct bytes bytes, char *text, size_t size) {
    if (bytes.length >= size || memchr(bytes.data, '\0', bytes.length)) {
        return false;
    }
    memcpy(text, bytes.data, bytes.length);
    text[bytes.length] = '\0';
    return true;
}
