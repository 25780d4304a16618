/* The numbers on the wire, which docs/protocol.md explains and FieldTag.java and Frame.java repeat. None is ever
 * reused. */
#pragma once

enum {
    WIRE_VERSION = 1
};

enum frame_kind {
    KIND_SUBMIT = 1,
    KIND_OUTCOME = 2,
    KIND_QUERY = 3,
    KIND_NEED = 64,
    KIND_VERDICT = 65,
    KIND_ANSWER = 66,
    KIND_REJECTION = 127,
};

enum field_tag {
    TAG_PROGRAM = 1,
    TAG_ARGUMENT = 2,
    TAG_RESOLVED = 3,
    TAG_OPTION = 4,
    TAG_COMPONENT = 5,
    TAG_WORK_DIR = 6,
    TAG_VARIABLE = 7,
    TAG_TERMINAL = 8,
    TAG_CAN_ASK = 9,
    TAG_COLUMNS = 10,
    TAG_USER_CONFIG = 11,
    TAG_FILE_TEXT = 12,
    TAG_FILE_SIZE = 13,
    TAG_TIMEOUT_MS = 14,
    TAG_NAME = 15,
    TAG_VALUE = 16,
    TAG_PATH = 17,
    TAG_TEXT = 18,
    TAG_PROBLEM = 19,
    TAG_BYTES = 20,
    TAG_TICKET = 21,
    TAG_CHOICE = 22,
    TAG_JOB_ID = 23,
    TAG_READ = 24,
    TAG_SIZE = 25,
    TAG_ACTION = 26,
    TAG_LIKELY_SCRIPT = 27,
    TAG_EARLIER_COMPONENT = 28,
    TAG_REASON = 29,
    TAG_MODIFIED = 30,
};

enum action {
    ACTION_PROCEED = 0,
    ACTION_ASK = 1,
    ACTION_REFUSE = 2
};

enum reason {
    REASON_NONE = 0,
    REASON_WANTED = 1,
    REASON_ACCEPTED = 2
};

enum choice {
    CHOICE_NONE = 0,
    CHOICE_APPLY = 1,
    CHOICE_KEEP = 2,
    CHOICE_CANCEL = 3,
    CHOICE_UNDELIVERED = 4
};
