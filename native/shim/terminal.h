/* All that the user sees of the shim. Nothing here touches stdin or stdout. */
#pragma once

#include "framing/frame.h"

struct terminal {
    bool on_stderr;
    bool can_ask;
    int columns;
};

struct terminal terminal_describe(void);
/* Writes to stderr, and survives its being a closed pipe. */
void terminal_print(struct bytes text);
/* Asks on the controlling terminal. With none, in the background, or with no answer in time, the choice is to keep. */
enum choice terminal_ask(int wait_ms);
/* Reads one line there, which is a reason. False for none, and when input was waiting, as that is not an answer. */
bool terminal_ask_reason(int wait_ms, char *reason, size_t size);
