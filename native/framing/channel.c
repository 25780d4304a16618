#include "framing/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool channel_await(int fd, short events, int64_t deadline_ms) {
    struct pollfd waiting = {.fd = fd, .events = events};
    int ready;
    do {
        int64_t left_ms = deadline_ms - now_ms();
        ready = poll(&waiting, 1, left_ms > 0 ? (int)left_ms : 0);
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

enum channel_status channel_send(int fd, const struct frame *frame, int64_t deadline_ms) {
    for (size_t sent = 0; sent < frame->length;) {
        ssize_t count = send(fd, frame->data + sent, frame->length - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0) {
            sent += (size_t)count;
        } else if (errno != EAGAIN) {
            return CHANNEL_CLOSED;
        } else if (!channel_await(fd, POLLOUT, deadline_ms)) {
            return CHANNEL_TIMEOUT;
        }
    }
    return CHANNEL_OK;
}

static enum channel_status fill(int fd, uint8_t *data, size_t length, int64_t deadline_ms) {
    for (size_t filled = 0; filled < length;) {
        ssize_t count = recv(fd, data + filled, length - filled, MSG_DONTWAIT);
        if (count > 0) {
            filled += (size_t)count;
        } else if (count == 0 || errno != EAGAIN) {
            return CHANNEL_CLOSED;
        } else if (!channel_await(fd, POLLIN, deadline_ms)) {
            return CHANNEL_TIMEOUT;
        }
    }
    return CHANNEL_OK;
}

enum channel_status channel_receive(int fd, struct frame *frame, size_t limit_bytes, int64_t deadline_ms) {
    *frame = (struct frame){0};
    uint8_t header[FRAME_HEADER_BYTES];
    enum channel_status status = fill(fd, header, sizeof header, deadline_ms);
    if (status != CHANNEL_OK) {
        return status;
    }
    switch (frame_check_header(header, limit_bytes)) {
    case HEADER_NOT_A_FRAME:
        return CHANNEL_NOT_A_FRAME;
    case HEADER_OTHER_VERSION:
        return CHANNEL_OTHER_VERSION;
    case HEADER_TOO_LARGE:
        return CHANNEL_TOO_LARGE;
    case HEADER_OK:
        break;
    }
    size_t length = frame_length(header);
    frame->data = malloc(length);
    if (!frame->data) {
        return CHANNEL_TOO_LARGE;
    }
    frame->length = frame->capacity = length;
    memcpy(frame->data, header, sizeof header);
    return fill(fd, frame->data + sizeof header, length - sizeof header, deadline_ms);
}

const char *channel_problem(enum channel_status status) {
    switch (status) {
    case CHANNEL_CLOSED:
        return "closed the connection";
    case CHANNEL_TIMEOUT:
        return "missed the deadline";
    case CHANNEL_NOT_A_FRAME:
        return "sent something that is not a frame";
    case CHANNEL_OTHER_VERSION:
        return "speaks another version of the protocol";
    case CHANNEL_TOO_LARGE:
        return "sent a frame over the size limit";
    case CHANNEL_OK:
        break;
    }
    return "did nothing wrong";
}
