/* libFuzzer's way into all C that reads what others wrote: frames, option values and the site config. */
#include "framing/channel.h"
#include "shim/reply.h"
#include "shim/settings.h"
#include "site/site_config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static void require_inside(struct bytes part, struct bytes whole) {
    require(part.length == 0 || (part.data >= whole.data && part.data + part.length <= whole.data + whole.length));
}

static void decode(struct bytes frame) {
    static struct reply reply;
    if (!reply_decode(frame, &reply)) {
        return;
    }
    require(reply.read_count <= NEED_MAX_READS && reply.size_count <= NEED_MAX_SIZES);
    require(reply.setting_count <= SETTINGS_MAX && strlen(reply.ticket) <= TICKET_MAX_BYTES);
    require_inside(reply.text, frame);
    for (size_t i = 0; i < reply.read_count; i++) {
        require_inside(reply.reads[i], frame);
    }
    for (size_t i = 0; i < reply.size_count; i++) {
        require_inside(reply.sizes[i], frame);
    }
    for (size_t i = 0; i < reply.setting_count; i++) {
        setting_is_allowed(&reply.settings[i]);
    }
}

/* As the shim and the host both receive. */
static void receive(const uint8_t *data, size_t size) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && write(ends[0], data, size) == (ssize_t)size);
    close(ends[0]);
    struct frame frame;
    if (channel_receive(ends[1], &frame, SHIM_REPLY_MAX_BYTES, 0) == CHANNEL_OK) {
        require(frame.length <= size && memcmp(frame.data, data, frame.length) == 0);
        decode((struct bytes){frame.data, frame.length});
    }
    frame_free(&frame);
    close(ends[1]);
}

/* Under a correct header, which mutation alone would seldom keep correct. */
static void decode_as_body(const uint8_t *data, size_t size) {
    uint8_t *frame = malloc(FRAME_HEADER_BYTES + size);
    require(frame != NULL);
    const uint8_t header[] = {
        'S', 'V', WIRE_VERSION, KIND_VERDICT, 0, (uint8_t)(size >> 16), (uint8_t)(size >> 8), (uint8_t)size};
    memcpy(frame, header, sizeof header);
    memcpy(frame + sizeof header, data, size);
    decode((struct bytes){frame, sizeof header + size});
    free(frame);
}

static void check_as_value(struct bytes value) {
    struct setting settings[] = {{.name = "mem"}, {.name = "time"}, {.name = "cpus-per-task"}, {.name = "array"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (bytes_to_text(value, settings[i].value, sizeof settings[i].value) && setting_is_allowed(&settings[i])) {
            require(strspn(settings[i].value, "0123456789MGT:-,%") == value.length);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decode((struct bytes){data, size});
    decode_as_body(data, size);
    receive(data, size);
    check_as_value((struct bytes){data, size});
    static struct site_config site;
    if (site_config_parse((const char *)data, size, &site)) {
        require(site.service_socket[0] == '/' || site.service_socket[0] == '\0');
    }
    return 0;
}
