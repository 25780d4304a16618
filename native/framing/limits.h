/* Every limit of the shim and the host. docs/protocol.md lists them for admins. */
#pragma once

enum {
    KIB = 1024,
    MIB = 1024 * KIB,

    /* Frames. */
    CALL_MAX_BYTES = 4 * MIB,
    SHIM_REPLY_MAX_BYTES = 256 * KIB,

    /* The shim's waits. Each stays a little under its promise (300 ms, 2 s), to leave time for giving up. */
    WARM_WAIT_MS = 285,
    COLD_WAIT_MS = 1950,
    /* The host is told to answer this long before the shim gives up. */
    WARM_MARGIN_MS = 30,
    COLD_MARGIN_MS = 200,
    FILES_WAIT_MS = 140,
    /* The most that the plugstack line may add to both waits. Half of it goes to files, within FRAME_WAIT_MS. */
    EXTRA_WAIT_MAX_MS = 2000,
    CONNECT_RETRY_MS = 3,
    BACK_OFF_S = 60,
    /* For a service that has missed a deadline to show that it is back. */
    PROBE_WAIT_MS = 50,
    ASK_WAIT_MS = 30000,
    REASON_WAIT_MS = 60000,

    /* What the shim does for one submission. */
    NEED_MAX_ROUNDS = 3,
    NEED_MAX_READS = 16,
    NEED_MAX_SIZES = 512,
    /* Over all the directories and patterns of one submission. */
    INPUT_MAX_ENTRIES = 2000,
    INPUT_MAX_DEPTH = 8,
    FILE_MAX_BYTES = 1 * MIB,
    FILES_MAX_BYTES = 2 * MIB,
    /* A larger first call could not take the files that the host asks for, so it is sent with its options only. */
    FIRST_CALL_MAX_BYTES = CALL_MAX_BYTES - FILES_MAX_BYTES - 2 * SHIM_REPLY_MAX_BYTES,
    /* Likewise, as more arguments and variables than this take the host too long to decode. */
    FIRST_CALL_MAX_WORDS = 8192,
    BRIEF_VALUE_MAX_BYTES = 16 * KIB,
    EARLIER_VALUE_MAX_BYTES = 1 * KIB,
    /* A terminal passes on no longer line. */
    REASON_MAX_BYTES = 4 * KIB,
    SETTINGS_MAX = 16,
    TICKET_MAX_BYTES = 255,
    COMPONENTS_MAX = 128,

    /* The host. */
    LOCK_WAIT_MS = 2000,
    FRAME_WAIT_MS = 2500,
    /* How long a submission that got no verdict waits for Java, for the sake of the inbox. */
    LATE_WAIT_MS = 60000,
    CALLS_PER_CONNECTION = 1000,
    CONNECTIONS_MAX = 768,
    USER_CONNECTIONS_MAX = 64,
    /* Once half of all connections are in use. */
    USER_CONNECTIONS_CROWDED_MAX = 4,
    USER_ANSWERS_AT_ONCE = 8,
    USER_CALLS_PER_S = 5000,
    WORKER_IDLE_S = 10,
    HOST_IDLE_S = 300,
    DRAIN_WAIT_MS = 2000,
    CLOSE_WAIT_S = 15,
    LOG_MAX_BYTES = 512 * KIB,
    JAVA_OLDEST = 17,
};
