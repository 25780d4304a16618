#include "framing/channel.h"
#include "shim/reply.h"
#include "shim/request.h"
#include "tests/check.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static struct reply reply;

static bool decodes(struct frame *frame) {
    CHECK(frame_finish(frame));
    return reply_decode((struct bytes){frame->data, frame->length}, &reply);
}

static void put_setting(struct frame *frame, const char *name, const char *value) {
    size_t group = frame_open_group(frame, TAG_OPTION);
    frame_put_text(frame, TAG_NAME, name);
    frame_put_text(frame, (enum field_tag)201, "from a later version");
    frame_put_text(frame, TAG_VALUE, value);
    frame_close_group(frame, group);
}

TEST(a_frame_has_the_documented_bytes) {
    struct frame frame;
    frame_begin(&frame, KIND_QUERY);
    frame_put_text(&frame, TAG_TEXT, "hi");
    CHECK(frame_finish(&frame));
    CHECK(frame.length == 15 && memcmp(frame.data, "SV\1\3\0\0\0\7\22\0\0\0\2hi", 15) == 0);
    frame_free(&frame);
}

TEST(a_verdict_is_read_past_unknown_fields) {
    struct frame frame;
    frame_begin(&frame, KIND_VERDICT);
    frame_put_text(&frame, (enum field_tag)200, "from a later version");
    frame_put_number(&frame, TAG_ACTION, ACTION_ASK);
    frame_put_text(&frame, TAG_TEXT, "advice");
    put_setting(&frame, "mem", "4G");
    frame_put_text(&frame, TAG_TICKET, "t1");
    CHECK(decodes(&frame));
    CHECK(reply.action == ACTION_ASK && bytes_are(reply.text, "advice") && strcmp(reply.ticket, "t1") == 0);
    CHECK(reply.setting_count == 1 && strcmp(reply.settings[0].name, "mem") == 0 &&
          strcmp(reply.settings[0].value, "4G") == 0);
    frame_free(&frame);
}

TEST(a_field_cut_anywhere_is_malformed) {
    struct frame frame;
    frame_begin(&frame, KIND_VERDICT);
    put_setting(&frame, "mem", "4G");
    while (--frame.length > FRAME_HEADER_BYTES) {
        CHECK(!decodes(&frame));
    }
    frame_free(&frame);
}

TEST(an_unknown_action_is_not_taken_for_a_refusal) {
    struct frame frame;
    frame_begin(&frame, KIND_VERDICT);
    frame_put_number(&frame, TAG_ACTION, ACTION_REFUSE + 1);
    CHECK(!decodes(&frame));
    frame_free(&frame);
}

TEST(too_many_settings_are_malformed) {
    struct frame frame;
    frame_begin(&frame, KIND_VERDICT);
    for (int i = 0; i < SETTINGS_MAX; i++) {
        put_setting(&frame, "mem", "4G");
    }
    CHECK(decodes(&frame));
    put_setting(&frame, "mem", "4G");
    CHECK(!decodes(&frame));
    frame_free(&frame);
}

TEST(paths_past_the_limit_are_left_out_and_a_nul_is_malformed) {
    struct frame frame;
    frame_begin(&frame, KIND_NEED);
    for (int i = 0; i <= NEED_MAX_SIZES; i++) {
        frame_put_text(&frame, TAG_READ, "a");
        frame_put_text(&frame, TAG_SIZE, "b");
    }
    CHECK(decodes(&frame) && reply.read_count == NEED_MAX_READS && reply.size_count == NEED_MAX_SIZES);
    frame_put(&frame, TAG_READ, "a\0b", 3);
    CHECK(!decodes(&frame));
    frame_free(&frame);
}

TEST(a_frame_over_the_limit_is_not_written) {
    struct frame frame;
    char *large = calloc(CALL_MAX_BYTES, 1);
    frame_begin(&frame, KIND_SUBMIT);
    frame_put(&frame, TAG_TEXT, large, CALL_MAX_BYTES);
    CHECK(!frame_finish(&frame));
    frame_free(&frame);
    free(large);
}

static enum channel_status receiving(const char *bytes, size_t length, bool then_close) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && write(ends[0], bytes, length) == (ssize_t)length);
    if (then_close) {
        close(ends[0]);
    }
    struct frame frame;
    enum channel_status status = channel_receive(ends[1], &frame, KIB, now_ms() + 20);
    frame_free(&frame);
    return status;
}

TEST(the_channel_names_each_fault) {
    CHECK(receiving("SV\1\3\0\0\0\0", 8, false) == CHANNEL_OK);
    CHECK(receiving("HTTP/1.1", 8, false) == CHANNEL_NOT_A_FRAME);
    CHECK(receiving("SV\2\3\0\0\0\0", 8, false) == CHANNEL_OTHER_VERSION);
    CHECK(receiving("SV\1\3\377\377\377\377", 8, false) == CHANNEL_TOO_LARGE);
    CHECK(receiving("SV\1\3\0\0\0\11abc", 11, false) == CHANNEL_TIMEOUT);
    CHECK(receiving("SV\1\3\0\0\0\11abc", 11, true) == CHANNEL_CLOSED);
}

TEST(sending_stops_at_the_deadline_and_raises_no_sigpipe) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    struct frame frame = {.data = calloc(CALL_MAX_BYTES, 1), .length = CALL_MAX_BYTES};
    CHECK(channel_send(ends[0], &frame, now_ms() + 20) == CHANNEL_TIMEOUT);
    close(ends[1]);
    CHECK(channel_send(ends[0], &frame, now_ms() + 20) == CHANNEL_CLOSED);
    frame_free(&frame);
}

static bool is_sent(const char *variable) {
    struct frame call;
    frame_begin(&call, KIND_SUBMIT);
    request_put_variable(&call, variable);
    bool sent = call.length > FRAME_HEADER_BYTES;
    frame_free(&call);
    return sent;
}

TEST(only_variables_that_the_host_reads_are_sent) {
    CHECK(is_sent("SBATCH_PARTITION=a") && is_sent("SADVISE=off") && is_sent("TERM=xterm") && is_sent("HOME="));
    CHECK(!is_sent("NXF_TOKEN=a") && !is_sent("SNAKEMAKE_KEY=a") && !is_sent("CROMWELL_A=a") &&
          !is_sent("SUBMITIT_A=a"));
    CHECK(!is_sent("SLURM_JWT=secret") && !is_sent("API_TOKEN=secret") && !is_sent("TERMINAL_KEY=secret"));
    CHECK(!is_sent("SBATCH_WITHOUT_VALUE"));
}
