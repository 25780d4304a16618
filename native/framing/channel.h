/* Moves frames over a connected socket, never past a deadline and never raising SIGPIPE. */
#pragma once

#include "framing/frame.h"

enum channel_status {
    CHANNEL_OK,
    CHANNEL_CLOSED,
    CHANNEL_TIMEOUT,
    CHANNEL_NOT_A_FRAME,
    CHANNEL_OTHER_VERSION,
    CHANNEL_TOO_LARGE,
};

/* The clock of every deadline. Setting the date does not move it. */
int64_t now_ms(void);
/* Waits for poll events, or a hang-up. False once the deadline has passed. */
bool channel_await(int fd, short events, int64_t deadline_ms);
enum channel_status channel_send(int fd, const struct frame *frame, int64_t deadline_ms);
/* The caller frees the frame, whatever the status. */
enum channel_status channel_receive(int fd, struct frame *frame, size_t limit_bytes, int64_t deadline_ms);
/* What the other end did, as the end of a sentence. */
const char *channel_problem(enum channel_status status);
