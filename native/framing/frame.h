/* Writes and reads frames in memory: an eight-byte header, then fields of a tag, a length and a value. */
#pragma once

#include "framing/wire.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_HEADER_BYTES = 8,
    FIELD_HEADER_BYTES = 5
};

/* A view of bytes that something else owns. */
struct bytes {
    const uint8_t *data;
    size_t length;
};

/* A whole frame, header included. After a failed write, later ones do nothing and frame_finish says so. */
struct frame {
    uint8_t *data;
    size_t length;
    size_t capacity;
    bool failed;
};

struct field {
    uint8_t tag;
    struct bytes value;
};

enum header_status {
    HEADER_OK,
    HEADER_NOT_A_FRAME,
    HEADER_OTHER_VERSION,
    HEADER_TOO_LARGE
};

void frame_begin(struct frame *frame, enum frame_kind kind);
void frame_put(struct frame *frame, enum field_tag tag, const void *data, size_t length);
void frame_put_text(struct frame *frame, enum field_tag tag, const char *text);
void frame_put_number(struct frame *frame, enum field_tag tag, int64_t number);
/* The fields put between these two calls become the value of one field. */
size_t frame_open_group(struct frame *frame, enum field_tag tag);
void frame_close_group(struct frame *frame, size_t group);
bool frame_finish(struct frame *frame);
void frame_free(struct frame *frame);

enum header_status frame_check_header(const uint8_t *header, size_t limit_bytes);
/* The length of the whole frame, as its header claims. */
size_t frame_length(const uint8_t *header);
uint8_t frame_kind(const uint8_t *header);

/* Takes the next field off rest. False at the end, and at a field cut short, which leaves rest not empty. */
bool field_next(struct bytes *rest, struct field *field);
bool field_number(const struct field *field, int64_t *number);
/* Copies a value as a C string. False if it holds a NUL or does not fit. */
bool bytes_to_text(struct bytes bytes, char *text, size_t size);
