package sadvise.bridge;

/** A field's number on the wire. {@code native/framing/wire.h} has the same list, and no number is ever reused. */
enum FieldTag {
    PROGRAM(1),
    ARGUMENT(2),
    RESOLVED(3),
    OPTION(4),
    COMPONENT(5),
    WORK_DIR(6),
    VARIABLE(7),
    TERMINAL(8),
    CAN_ASK(9),
    COLUMNS(10),
    USER_CONFIG(11),
    FILE_TEXT(12),
    FILE_SIZE(13),
    TIMEOUT_MS(14),
    NAME(15),
    VALUE(16),
    PATH(17),
    TEXT(18),
    PROBLEM(19),
    BYTES(20),
    TICKET(21),
    CHOICE(22),
    JOB_ID(23),
    READ(24),
    SIZE(25),
    ACTION(26),
    LIKELY_SCRIPT(27),
    EARLIER_COMPONENT(28),
    REASON(29),
    MODIFIED(30);

    final byte number;

    FieldTag(int number) {
        this.number = (byte) number;
    }
}
