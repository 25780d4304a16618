/* The Java advisor: one JVM, started through JNI and called through a JNA callback. */
#pragma once

#include "framing/frame.h"

#include <sys/types.h>

struct jvm_options {
    bool service;
    const char *site_config;
    const char *java_home;
};

/* Takes as long as Java does. Not for the process's first thread, whose stack the JVM cannot guard. Logs any failure.
 */
bool jvm_start(const struct jvm_options *options);
bool jvm_await_start(int64_t deadline_ms);
/* Gives the reply to a call that has already waited so long. The caller frees it. */
bool jvm_answer(uid_t uid, const struct frame *call, int64_t waited_ms, struct frame *reply);
/* A thread that has called the advisor calls this before it ends. */
void jvm_release_thread(void);
/* Has the advisor write out what is pending. Does nothing if it never started. */
void jvm_close(void);
